"""oxidec: an ahead-of-time compiler for GPU kernels written in Rust."""

__version__ = "0.1.0"
