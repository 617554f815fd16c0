"""Mail: a table with a row for each message."""
