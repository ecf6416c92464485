"""Word lists, the index and its compiled kernels."""
