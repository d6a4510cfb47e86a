"""Builders for a thread's code. `ptx` and `emulation` differ only in single instructions."""
