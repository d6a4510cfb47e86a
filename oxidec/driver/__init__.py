"""The order of the phases. `check` stops after `device.lower`, and so never loads LLVM."""
