"""The compiled loops. Nothing outside this package knows Numba."""
