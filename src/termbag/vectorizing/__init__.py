"""The Vectorizer, what it learns, and the Bag that it makes."""
