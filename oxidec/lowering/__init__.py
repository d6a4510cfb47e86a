"""From instances to the dialect IR. Only what the entries reach is lowered.

Nothing here knows LLVM, and the targets differ only in what an `#[instruction]` becomes and in
what is refused: a device has no vtables and no C library.
"""

from oxidec.lowering.options import Entry, LoweringOptions
from oxidec.lowering.program import Program, lower_program

__all__ = ["Entry", "LoweringOptions", "Program", "lower_program"]
