"""The ops: `cf` branches, `mir` computes, `gpu` is the device, and `llvm` is the way out."""

from oxidec.pliron_like.dialects import cf, gpu, mir

__all__ = ["cf", "gpu", "mir"]
