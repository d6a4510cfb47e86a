"""Host programs: a `fn main`, compiled for this machine and run in this process.

`compile` makes object files of it, `process` links and runs them, and `system` answers what the
library asks of the operating system. Nothing here knows of kernels: their launches arrive as
calls of the `extern "C"` symbols that the caller of `process.run` supplies.
"""
