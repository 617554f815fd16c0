"""What every part needs. Nothing here knows about text, or about Numba."""
