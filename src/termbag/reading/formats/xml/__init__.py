"""XML files, and the parser that Word documents and EPUB books use too."""
