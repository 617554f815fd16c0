"""Search: an index of segments, and the postings that rank them."""
