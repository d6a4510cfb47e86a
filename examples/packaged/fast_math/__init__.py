"""A package whose wheel carries its kernels."""

from fast_math.kernels import square

__all__ = ["square"]
