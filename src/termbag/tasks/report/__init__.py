"""One HTML page that shows a corpus."""
