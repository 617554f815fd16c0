"""Files, folders, archives, pipes and URLs, as Documents."""
