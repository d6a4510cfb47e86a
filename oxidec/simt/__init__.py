"""The SIMT dialect: which functions are kernels, and the rules for them and their contracts."""
