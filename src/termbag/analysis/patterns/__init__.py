"""Token patterns, from the parse that `re` makes of them to what the scanner runs."""
