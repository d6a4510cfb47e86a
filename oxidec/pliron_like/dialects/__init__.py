"""The ops: `cf` branches, `mir` computes, `gpu` is the device, and `llvm` is the way out."""
