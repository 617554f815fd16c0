"""Numbers and dates, as people write them in the cells of a table."""
