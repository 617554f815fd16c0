"""PDF: the text of each page, without what printing added to it."""
