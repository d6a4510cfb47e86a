"""What a kernel may do: which parameters it may write, and whether its threads cooperate.

Addresses are followed through every value, call and stack slot that the kernel reaches, without
regard to order or to the calling context. Slots are told apart by offset, so a struct that holds
both an input and an output does not make the input look written. Integers carry addresses too.
"""

from __future__ import annotations

import re

from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.core.ir import Edge, Op
from oxidec.pliron_like.core.types import I1, PTR
from oxidec.pliron_like.core.values import Constant, User, Value
from oxidec.pliron_like.dialects import cf, gpu, mir
from oxidec.support.node import Node

Root = int | mir.Slot | str
"""What an address points into: a parameter by position, a slot, or one of the three below."""
_CONSTANT, _STATIC, _FOREIGN = "constant", "static", "foreign"
Address = tuple[Root, int | None]

_OFFSETS_TOLD_APART = 8
_WRITING_INSTRUCTION = (
    r"\b(st|store|atom|atomic|red|reduce|multimem|sust|sured|tensormap|discard|call|s2g)\b"
    r"|\.global\.shared|\.shared\.cta\.to\.global"
)


class KernelEffects(Node):
    written: frozenset[int]
    """The positions of the pointer parameters through which it may write."""
    synchronizes: bool
    """Whether it reaches a barrier, a fence, an atomic, a volatile access or opaque code."""
    cooperates: bool
    """Whether it synchronizes, or its threads meet in shared memory or a warp collective."""
    uses_foreign_pointers: bool
    """Whether it follows an address that came from an integer or from memory."""


def kernel_effects(kernel: gpu.Kernel) -> KernelEffects:
    """More exact after `optimize`, and sound before it."""
    graph = CallGraph([kernel])
    ops = [op for function in graph.functions() for op in function.body.ops()]
    flow = _AddressFlow(kernel, graph, ops)
    synchronizes = any(map(_synchronizes, ops))
    meets = any(op.is_convergent() for op in ops) or any(g.is_shared for g in graph.globals())
    written = frozenset(root for root in flow.written if isinstance(root, int))
    return KernelEffects(written, synchronizes, synchronizes or meets, flow.follows_foreign)


def unaliased_parameters(kernel: gpu.Kernel, effects: KernelEffects) -> list[int]:
    """Those that may be `noalias`, which LLVM takes to exclude other threads as well.

    The promise rests on the launch's borrow check. That says nothing of raw pointers, nor of
    shared parameters, which may overlap, once one of them is written.
    """
    for position, parameter in enumerate(kernel.descriptions):
        is_written_shared = parameter.kind == "shared" and position in effects.written
        if parameter.kind == "raw" or parameter.holds_pointers or is_written_shared:
            return []
    if effects.uses_foreign_pointers:
        return []
    return [
        position
        for position, parameter in enumerate(kernel.descriptions)
        if parameter.kind in ("shared", "exclusive")
        and not (position in effects.written and effects.synchronizes)
    ]


def atomics_on_slots(kernel: gpu.Kernel) -> dict[mir.Atomic, bool]:
    """The atomics that may reach a stack slot, each with whether it can reach nothing else."""
    graph = CallGraph([kernel])
    ops = [op for function in graph.functions() for op in function.body.ops()]
    atomics = [op for op in ops if isinstance(op, mir.Atomic)]
    if not atomics or not any(isinstance(op, mir.Slot) for op in ops):
        return {}
    flow = _AddressFlow(kernel, graph, ops)
    on_slots = {op: [isinstance(r, mir.Slot) for r in flow.roots_of(op.address)] for op in atomics}
    return {op: all(each) for op, each in on_slots.items() if any(each)}


def static_shared_bytes(kernel: gpu.Kernel) -> int:
    total = 0
    for array in CallGraph([kernel]).globals():
        if array.space == "shared":
            total += -total % array.align + array.size
    return total


def _synchronizes(op: Op) -> bool:
    if isinstance(op, (mir.Load, mir.Store)):
        return op.volatile
    if isinstance(op, gpu.Instruction):
        return not op.spec.pure and not op.spec.libdevice
    if isinstance(op, mir.Call):
        return op.callee.is_external and not op.callee.name.startswith("__nv_")
    return isinstance(op, (mir.Atomic, mir.Fence, gpu.Barrier, gpu.WarpExchange))


def _may_write(spec: gpu.InstructionSpec) -> bool:
    if spec.pure:
        return False
    return bool(spec.libdevice or re.search(_WRITING_INSTRUCTION, spec.ptx or spec.llvm))


class _AddressFlow:
    def __init__(self, kernel: gpu.Kernel, graph: CallGraph, ops: list[Op]) -> None:
        self.written: set[Root] = set()
        self.follows_foreign = False
        self._addresses: dict[Value, set[Address]] = {}
        self._contents: dict[Root, dict[int | None, set[Address]]] = {}
        self._readers: dict[Root, set[Op]] = {}
        self._pending: set[User] = set()
        self._callers: dict[Op, list[Op]] = {}
        self._callable = [function for function in graph.functions() if function is not kernel]
        for position, argument in enumerate(kernel.body.entry.arguments):
            if argument.type is PTR:
                self._add(argument, {(position, None)})
        for op in ops:
            self._seed(op)
        while self._pending:
            self._visit(self._pending.pop())

    def roots_of(self, value: Value) -> set[Root]:
        return {root for root, _ in self._of(value)}

    def _seed(self, op: Op) -> None:
        if isinstance(op, mir.Slot):
            self._add(op.address, {(op, 0)})
        elif isinstance(op, mir.AddressOf):
            is_fixed = not isinstance(op.symbol, mir.Global) or op.symbol.never_changes
            self._add(op.address, {(_CONSTANT if is_fixed else _STATIC, None)})
        elif isinstance(op, mir.Bitcast) and op.type is PTR:
            self._add(op.value, {(_FOREIGN, None)})
        elif isinstance(op, gpu.WarpExchange):
            self._add(op.table, {(_STATIC, None)})
        elif isinstance(op, (mir.Call, mir.CallIndirect)):
            for callee in self._callees(op):
                self._callers.setdefault(callee, []).append(op)

    def _callees(self, call: mir.Call | mir.CallIndirect) -> list[mir.Function]:
        if isinstance(call, mir.Call):
            return [call.callee]
        signature = tuple(value.type for value in call.arguments), call.types
        return [f for f in self._callable if (f.parameters, f.returns) == signature]

    def _of(self, value: Value) -> set[Address]:
        return self._addresses.get(value) or set()

    def _add(self, value: Value, addresses: set[Address]) -> None:
        if value.type is not PTR:
            # Bytes of unknown origin matter only once they are used as a pointer.
            addresses = {a for a in addresses if value.type is not I1 and a[0] is not _FOREIGN}
        if addresses and _merge(self._addresses.setdefault(value, set()), addresses):
            self._pending.update(value.users)

    def _pass(self, sources: list[Value], targets: list[Value]) -> None:
        for source, target in zip(sources, targets, strict=True):
            self._add(target, self._of(source))

    def _visit(self, user: User) -> None:
        if isinstance(user, Edge):
            self._pass(user.operands, [*user.target.arguments])
        elif isinstance(user, mir.Offset):
            step = user.index.signed * user.scale if isinstance(user.index, Constant) else None
            self._add(user.address, {(root, _sum(at, step)) for root, at in self._of(user.base)})
        elif isinstance(user, mir.Select):
            self._add(user.value, self._of(user.if_true) | self._of(user.if_false))
        elif isinstance(user, cf.Return):
            assert user.block is not None
            for call in self._callers.get(user.block.region.owner, ()):
                self._pass(user.operands, [*call.results])
        elif isinstance(user, (mir.Call, mir.CallIndirect)):
            for callee in self._callees(user):
                if callee.is_external:
                    self._visit_opaque(user, writes=True)
                else:
                    self._pass([*user.arguments], [*callee.body.entry.arguments])
        elif isinstance(user, (mir.Load, mir.Store, mir.Atomic, mir.Fill)):
            self._visit_access(user)
        elif isinstance(user, mir.Copy):
            self._visit_copy(user)
        elif isinstance(user, gpu.WarpExchange):
            self._store((_STATIC, None), self._reachable(self._of(user.source), user))
        elif isinstance(user, Op):
            writes = isinstance(user, gpu.Instruction) and _may_write(user.spec)
            self._visit_opaque(user, writes=writes)

    def _visit_access(self, op: Op) -> None:
        stored = {address for value in op.operands[1:] for address in self._of(value)}
        for root, at in list(self._of(op.operands[0])):
            self.follows_foreign |= root is _FOREIGN
            if not isinstance(op, (mir.Load, mir.AtomicLoad)):
                # What is held at an offset covers eight bytes, so a wider value has no offset.
                is_wide = op.operands[-1].type.size > PTR.size
                self._store((root, None if is_wide else at), stored)
            for loaded in op.results[:1]:
                for held_at, held in self._read(root, op):
                    if at is None or held_at is None or -8 < held_at - at < loaded.type.size:
                        self._add(loaded, held)
                if loaded.type is PTR and not isinstance(root, mir.Slot):
                    self._add(loaded, {(_STATIC if root is _CONSTANT else _FOREIGN, None)})

    def _visit_copy(self, copy: mir.Copy) -> None:
        size = copy.size.bits if isinstance(copy.size, Constant) else None
        for target, target_at in list(self._of(copy.destination)):
            self._store((target, target_at), set())
            for root, at in list(self._of(copy.source)):
                self.follows_foreign |= _FOREIGN in (root, target)
                for held_at, held in self._read(root, copy):
                    if at is None or held_at is None or size is None:
                        self._store((target, None), held)
                    elif -8 < held_at - at < size:
                        self._store((target, _sum(target_at, held_at - at)), held)
                if not isinstance(root, mir.Slot) and (size is None or size >= PTR.size):
                    self._store(
                        (target, None), {(_STATIC if root is _CONSTANT else _FOREIGN, None)}
                    )

    def _visit_opaque(self, op: Op, *, writes: bool) -> None:
        given: set[Address] = {(root, None) for v in op.operands for root, _ in self._of(v)}
        if writes:
            given = self._reachable(given, op)
            for address in given:
                self._store(address, given)
        for value in op.results:
            self._add(value, given)

    def _reachable(self, addresses: set[Address], reader: Op) -> set[Address]:
        found = set(addresses)
        for root, _ in addresses:
            for _, held in self._read(root, reader):
                found.update((inner, None) for inner, _ in held)
        return found

    def _read(self, root: Root, reader: Op) -> list[tuple[int | None, set[Address]]]:
        self._readers.setdefault(root, set()).add(reader)
        return [(at, set(held)) for at, held in self._contents.get(root, {}).items()]

    def _store(self, address: Address, stored: set[Address]) -> None:
        root, at = address
        self.written.add(root)
        if stored and _merge(self._contents.setdefault(root, {}).setdefault(at, set()), stored):
            self._pending.update(self._readers.get(root, ()))


def _sum(left: int | None, right: int | None) -> int | None:
    return None if left is None or right is None else left + right


def _merge(known: set[Address], addresses: set[Address]) -> bool:
    """A pointer that walks through a slot soon stands for all of it, which bounds the work."""
    count = len(known)
    for root, at in addresses - known:
        if (root, None) not in known:
            is_walking = len(known) > _OFFSETS_TOLD_APART and any(r is root for r, _ in known)
            known.add((root, None if is_walking else at))
    return len(known) != count
