"""All that touches the insides of Numba or LLVM, so that the kernels can be plain Python."""
