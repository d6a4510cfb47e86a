"""The GPU, through CUDA's driver API. Nothing else in the runtime imports `cuda.bindings`."""
