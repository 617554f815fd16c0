"""Keywords: of documents, by weight or as keyphrases, and of groups, by keyness."""
