"""The CPU device's own machine code: its scheduler and its sanitizer.

They run between any two instructions of a kernel, on the kernel's stacks and without the GIL, so
they cannot be interpreted. They are written in the small subset of Python that `language`
describes, and `translate` compiles that to the IR.
"""
