"""Topics: finding them, assigning texts to them, and saving them."""
