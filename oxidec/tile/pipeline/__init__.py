"""Loads the operands of products ahead of their use.

The block is split in two. Producer warps run a copy of the kernel that keeps only its control flow
and those loads, and fill rings of buffers in shared memory. The other threads run the kernel
itself, in which each such load only waits for the next buffer. Both follow the same path, so loops
may nest, branch and end early, and no loop has to be recognised.
"""
