# Vector kernels.
