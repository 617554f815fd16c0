"""Words in context: concordances, collocations and co-occurrences."""
