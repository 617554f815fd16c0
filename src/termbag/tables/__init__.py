"""Results as tables, and the writers that every command shares."""
