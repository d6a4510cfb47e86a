"""Which memory each pointer may point into, and the ways in which a proof could lose track.

An address of proved memory must stay in values: once it is stored, made a number or given to
code that the proof cannot see, any access might reach that memory. So every other pointer,
wherever it came from, points elsewhere.

As a term, a pointer is its root's `base` plus a number of bytes. Bases are so far apart that two
addresses are equal only if their roots are.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.analysis.effects import kernel_effects
from oxidec.pliron_like.core.ir import Edge, Op
from oxidec.pliron_like.core.types import PTR
from oxidec.pliron_like.core.values import Constant, Value
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.simt.proof import errors
from oxidec.simt.proof.subject import FOREIGN, Root, Subject
from oxidec.simt.proof.touches import is_barrier

_BASE_BITS = 80
HIGHEST_ADDRESS = 2**110
_MAY_DO_ANYTHING = r"\[|\b(bar|barrier|exit|ret|call)\b"


class Memory:
    def __init__(self, kernel: gpu.Kernel) -> None:
        self.kernel = kernel
        self._roots: dict[Value, dict[Root, None]] = {}
        self._numbers: dict[Root, int] = {}
        for position, argument in enumerate(kernel.body.entry.arguments):
            if argument.type is PTR:
                self._spread(argument, position)
        ops = list(kernel.body.ops())
        for op in ops:
            for value in op.results:
                if value.type is PTR and not isinstance(op, (mir.Offset, mir.Select)):
                    self._spread(value, _root_of(op))
        marked = [op.address for op in ops if isinstance(op, (gpu.SharedArray, gpu.Proved))]
        self.proved = {r: None for value in marked for r in self.roots(value) if not _is_own(r)}
        self._written: frozenset[int] | None = None

    def roots(self, pointer: Value) -> dict[Root, None]:
        return self._roots.get(pointer) or {}

    def proved_roots(self, pointer: Value) -> list[Root]:
        return [root for root in self.roots(pointer) if root in self.proved]

    def base(self, root: Root) -> int:
        return self._numbers[root] << _BASE_BITS

    def is_located(self, pointer: Value) -> bool:
        """Whether its term is a base and an offset, and so is not null."""
        return not any(root is FOREIGN or self._is_raw(root) for root in self.roots(pointer))

    def can_compare(self, left: Value, right: Value) -> bool:
        """Whether the terms of two pointers compare as their addresses do."""
        if isinstance(right, Constant):
            return right.bits == 0 and self.is_located(left) and bool(self.roots(left))
        return len(self.roots(left) | self.roots(right)) == 1 and all(
            self.roots(pointer) and self.is_located(pointer) for pointer in (left, right)
        )

    def is_constant(self, root: Root) -> bool:
        """Whether every thread reads the same there, throughout the launch."""
        if isinstance(root, mir.Global):
            return root.never_changes or root.space == "constant"
        if not isinstance(root, int):
            return False
        descriptions = self.kernel.descriptions
        if self._written is None:
            effects = kernel_effects(self.kernel)
            written = {descriptions[position].kind for position in effects.written}
            may_alias = effects.uses_foreign_pointers or written & {"shared", "raw"}
            shared = [n for n, each in enumerate(descriptions) if each.kind != "aggregate"]
            self._written = effects.written | frozenset(shared if may_alias else ())
        return root not in self._written and descriptions[root].kind not in ("interior", "raw")

    def _is_raw(self, root: Root) -> bool:
        return isinstance(root, int) and self.kernel.descriptions[root].kind == "raw"

    def _spread(self, pointer: Value, root: Root) -> None:
        self._numbers.setdefault(root, len(self._numbers) + 1)
        pending = [pointer]
        for value in pending:
            if root in self._roots.setdefault(value, {}):
                continue
            self._roots[value][root] = None
            for user in value.users:
                if isinstance(user, Edge):
                    pairs = zip(user.operands, user.target.arguments, strict=True)
                    pending += [argument for passed, argument in pairs if passed is value]
                elif isinstance(user, (mir.Offset, mir.Select)):
                    pending += user.results


def _root_of(op: Op) -> Root:
    if isinstance(op, mir.AddressOf):
        return op.symbol
    return op if isinstance(op, (mir.Slot, gpu.SharedArray)) else FOREIGN


def _is_own(root: Root) -> bool:
    return isinstance(root, mir.Slot)


def blind_spots(subject: Subject, memory: Memory) -> Iterator[Diagnostic]:
    for op in subject.kernel.body.ops():
        if isinstance(op, gpu.Proved):
            if not all(_can_be_proved(root, memory) for root in memory.roots(op.address)):
                yield errors.slice_of_unknown_origin(op)
        elif isinstance(op, gpu.Unchecked):
            if reached := _may_reach(op.address, memory):
                yield errors.unchecked_access(op, subject.name_of(reached[0]))
        elif reached := [root for value in _let_go(op) for root in memory.proved_roots(value)]:
            yield errors.lost_address(op, subject.name_of(reached[0]))
        elif _is_opaque_assembly(op):
            yield errors.opaque_assembly(op)
        elif isinstance(op, (mir.Call, mir.CallIndirect)) and _hides_something(op, memory):
            yield errors.opaque_call(op)


def _can_be_proved(root: Root, memory: Memory) -> bool:
    if isinstance(root, int):
        return memory.kernel.descriptions[root].kind == "exclusive"
    return isinstance(root, (mir.Slot, gpu.SharedArray))


def _may_reach(pointer: Value, memory: Memory) -> list[Root]:
    """The launch checks no raw address against the other arguments."""
    slices: list[Root] = [root for root in memory.proved if isinstance(root, int)]
    return memory.proved_roots(pointer) or ([] if memory.is_located(pointer) else slices)


def _let_go(op: Op) -> list[Value]:
    """The operands of which the op may keep a copy, or make a number."""
    if isinstance(op, (mir.Store, mir.Atomic)):
        return op.operands[1:]
    followed = (mir.Offset, mir.Select, mir.ICmp, mir.Load, mir.Copy, mir.Fill, gpu.Panic)
    return [] if isinstance(op, followed) else op.operands


def _is_opaque_assembly(op: Op) -> bool:
    """The library's own instructions reach only the addresses that they are given."""
    if not isinstance(op, gpu.Instruction):
        return False
    spec = op.spec
    if spec.name == "ptx_asm!":
        return re.search(_MAY_DO_ANYTHING, spec.ptx) is not None
    return spec.name == spec.llvm and ".read.ptx.sreg." not in spec.llvm


def _hides_something(call: mir.Call | mir.CallIndirect, memory: Memory) -> bool:
    """All other calls have been inlined, so this one is recursive or indirect."""
    kernel = memory.kernel
    graph = CallGraph([call.callee if isinstance(call, mir.Call) else kernel])
    proves_slices = any(isinstance(root, int) for root in memory.proved)
    return any(
        isinstance(op, (gpu.SharedArray, gpu.Proved))
        or is_barrier(op)
        or _is_opaque_assembly(op)
        or (proves_slices and isinstance(op, gpu.Unchecked))
        for function in graph.functions()
        if function is not kernel
        for op in function.body.ops()
    )
