"""The compiled loops. They are plain Python: only `jit` knows Numba."""
