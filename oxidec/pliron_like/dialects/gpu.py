"""The device: kernels, thread coordinates, barriers, instructions, printing and panics."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from oxidec.pliron_like.core.fields import (
    CONVERGENT,
    PURE,
    TERMINATOR,
    Record,
    attribute,
    operand,
    operands,
    result,
    results,
)
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import I32, PTR, Type
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects.mir import Function

Extents = tuple[int, int, int]
ParameterKind = Literal["scalar", "shared", "interior", "exclusive", "raw", "aggregate"]
PanicValueKind = Literal["signed", "unsigned", "float", "bool", "char", "pointer", "str"]

WARP_SIZE = 32
EXCHANGE_BYTES = 256
"""The most that one lane can pass to `WarpExchange`."""
REGISTERS = (
    *(f"{name}.{axis}" for name in ("tid", "ntid", "ctaid", "nctaid") for axis in "xyz"),
    "laneid",
    "dynamic_smem_size",
    "total_smem_size",
    "shared",  # On the CPU alone: the low bits of the address of the block's shared memory.
)


class Parameter(Record):
    """One `.param` of a kernel; a slice is two, a pointer and a `scalar`.

    A pointer is `shared` (`&[T]`), `interior` (`&[T]` of atomics or cells), `exclusive`
    (`&mut [T]`, `DisjointSlice`) or `raw`, and `align` is that of what it points to. The launch
    has checked that `interior` and `exclusive` memory overlaps no other argument.

    An `aggregate` is `size` bytes passed by value. The body gets a pointer to its own copy.
    """

    name: str
    kind: ParameterKind = "scalar"
    align: int = 1
    size: int = 0
    holds_pointers: bool = False
    is_constant: bool = False
    """For an `aggregate`: the body only reads it, and gets a pointer to the `.param` itself."""


class Kernel(Function, name="gpu.kernel"):
    """An entry point. It returns nothing, is never called, and keeps its name in the PTX."""

    descriptions: tuple[Parameter, ...] = attribute(default=())
    """One for each of `parameters`."""
    block_shape: Extents | None = attribute(default=None)
    max_threads: int = attribute(default=0)
    min_blocks: int = attribute(default=0)
    cluster_shape: Extents | None = attribute(default=None)
    domain: int = attribute(default=0)
    """If not 0, the grid and the block are 1 on every axis past this many."""
    dynamic_shared_align: int = attribute(default=1)

    def is_root(self) -> bool:
        return True

    def problem(self) -> str | None:
        if len(self.descriptions) != len(self.parameters):
            return "each parameter needs a description"
        return "a kernel returns nothing" if self.returns else super().problem()


class Register(Op, name="gpu.register", traits=PURE):
    """One of `REGISTERS`, which are fixed for a thread. Any other is read by an `Instruction`."""

    register: str = attribute()
    value: Value = result(I32)

    def problem(self) -> str | None:
        return None if self.register in REGISTERS else f"`{self.register}` is not a register"


class Barrier(Op, name="gpu.barrier", traits=CONVERGENT):
    """Waits for the live threads of the block or grid, and orders their memory accesses."""

    scope: Literal["block", "grid"] = attribute(default="block")


class SharedArray(Op, name="gpu.shared_array"):
    """Shared memory of this op's own. It becomes a global once its function has been inlined."""

    size: int = attribute()
    align: int = attribute()
    element_bytes: int = attribute()
    address: Value = result(PTR)


class Proved(Op, name="gpu.proved"):
    """For the race proof only, which must cover all the memory that `address` points into."""

    address: Value = operand(PTR)


class Unchecked(Op, name="gpu.unchecked"):
    """For the race proof only: the user's `unsafe` code uses `address`."""

    address: Value = operand(PTR)


class InstructionSpec(Record):
    """What `#[instruction]`, or one use of `ptx_asm!`, states. `name` is for diagnostics.

    The GPU takes whichever of `llvm`, `libdevice` and `ptx` is given. `ptx` is LLVM's inline
    assembly: `$0` is the first result, operands follow the results, and `$$` is a dollar sign.
    `constraints` is LLVM's list, such as `=r,0,n`; left empty, it follows from the types. Unless
    `pure`, the instruction may read and write any memory. The CPU calls `host` in the C library.
    """

    name: str
    llvm: str = ""
    libdevice: str = ""
    ptx: str = ""
    constraints: str = ""
    host: str = ""
    sm: int = 0
    arch_specific: bool = False
    convergent: bool = False
    pure: bool = False
    isa: int = 0
    """The oldest PTX that has it, where that is newer than its architecture: 87 is 8.7."""


class Instruction(Op, name="gpu.instruction"):
    """Where the instruction has a Rust body, code for the CPU calls that instead of using this."""

    spec: InstructionSpec = attribute()
    arguments: Sequence[Value] = operands()
    types: tuple[Type, ...] = attribute(default=())
    values: Sequence[Value] = results(like="types")

    def is_removable(self) -> bool:
        return self.spec.pure and not self.spec.convergent

    def is_convergent(self) -> bool:
        return self.spec.convergent


class WarpExchange(Op, name="gpu.warp_exchange", traits=CONVERGENT):
    """The CPU's one warp collective: waits for the live lanes of `mask`, each giving `size` bytes.

    Lane `n`'s bytes are at `table + n * size`, zero for a lane that took no part, until this
    thread's next exchange. With a size of 0 it is a warp barrier.
    """

    mask: Value = operand(I32)
    source: Value = operand(PTR)
    size: int = attribute()
    table: Value = result(PTR)

    def problem(self) -> str | None:
        return None if self.size <= EXCHANGE_BYTES else f"passes over {EXCHANGE_BYTES} bytes"


class ActiveMask(Op, name="gpu.active_mask", traits=CONVERGENT):
    """The lanes of this warp that are here together."""

    mask: Value = result(I32)


class Printf(Op, name="gpu.printf"):
    """`format` is C's. Arguments are `i32`, `i64`, `f64`, or pointers to text that ends in NUL."""

    format: str = attribute()
    arguments: Sequence[Value] = operands()
    count: Value = result(I32)


class Here(Op, name="gpu.here", traits=PURE):
    """A number for this op's own place in the user's source: what `#[track_caller]` passes."""

    place: Value = result(I32)


class Panic(Op, name="gpu.panic", traits=TERMINATOR):
    """Ends the launch. `place` comes from a `Here`, and the host formats `template` as Rust does.

    There is one kind for each `{}` and each `*` of the template, in order. A `str` takes two
    values, its address and its length; every other kind takes one, of any width.
    """

    template: str = attribute()
    place: Value = operand(I32)
    values: Sequence[Value] = operands()
    kinds: tuple[PanicValueKind, ...] = attribute(default=())

    def problem(self) -> str | None:
        wanted = len(self.kinds) + self.kinds.count("str")
        return None if wanted == len(self.values) else f"its kinds need {wanted} values"
