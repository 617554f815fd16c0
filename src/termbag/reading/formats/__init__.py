"""One reader for each format. A table becomes pages of columns; anything else becomes text."""
