"""Keeps a block's accesses to global memory in order, though different threads make them.

Two accesses conflict if one writes and they may reach the same memory. The launch has checked that
an exclusive parameter overlaps no other tensor; any other two addresses may be the same.
"""

from __future__ import annotations

from collections.abc import Collection

from oxidec.pliron_like.core.dominators import reverse_postorder
from oxidec.pliron_like.core.ir import Block, Op
from oxidec.pliron_like.core.values import Constant, Value
from oxidec.pliron_like.dialects import gpu, mir, tile
from oxidec.support.node import Node
from oxidec.tile.prepare import roots_of


class _Effect(Node):
    writes: bool
    tensors: frozenset[int] | None
    """The positions of the tensor parameters that it stays within, if it does."""


class Hazards:
    def __init__(self, kernel: gpu.Kernel) -> None:
        self._kernel = kernel
        self._tensors: dict[Value, int] = {
            argument: position
            for position, argument in enumerate(kernel.body.entry.arguments)
            if kernel.descriptions[position].kind in ("shared", "exclusive")
        }
        found = ((op, self._effect(op)) for op in kernel.body.ops())
        self._effects = {op: effect for op, effect in found if effect}

    def _effect(self, op: Op) -> _Effect | None:
        if isinstance(op, tile.Access):
            # One that synchronises stands for all that other blocks write.
            is_plain = op.ordering == "weak" and isinstance(op, (tile.Load, tile.Gather))
            if isinstance(op, tile.ViewAccess) and op.ordering == "weak":
                return _Effect(not is_plain, self._within(op.base))
            return _Effect(not is_plain, None)
        if isinstance(op, (mir.Load, mir.Copy)):
            address = op.address if isinstance(op, mir.Load) else op.source
            if not all(map(_is_private_or_constant, roots_of(address))):
                return _Effect(False, self._within(address))
        return None

    def _within(self, address: Value) -> frozenset[int] | None:
        roots = roots_of(address)
        if all(root in self._tensors for root in roots):
            return frozenset(self._tensors[root] for root in roots)
        return None

    def _conflict(self, one: Op, other: Op) -> bool:
        a, b = self._effects[one], self._effects[other]
        if not (a.writes or b.writes) or (one is other and self._keeps_to_own_elements(one)):
            return False
        if a.tensors is None or b.tensors is None or a.tensors & b.tensors:
            return True
        return all(map(self._any_shared, (a.tensors, b.tensors)))

    def _keeps_to_own_elements(self, op: Op) -> bool:
        """Whether, each time that it is run, a store gives an element to the same thread."""
        if not isinstance(op, tile.Store) or op.ordering != "weak" or op.base not in self._tensors:
            return False
        parameters = self._kernel.body.entry.arguments
        is_fixed = all(isinstance(v, Constant) or v in parameters for v in op.strides)
        return is_fixed and not self._any_shared(frozenset([self._tensors[op.base]]))

    def _any_shared(self, tensors: frozenset[int]) -> bool:
        return any(self._kernel.descriptions[at].kind == "shared" for at in tensors)

    def reads_fixed_memory(self, load: Op) -> bool:
        return load in self._effects and not any(self._conflict(load, op) for op in self._effects)

    def conflicts_within(self, access: Op, blocks: Collection[Block]) -> bool:
        return any(self._conflict(access, op) and op.block in blocks for op in self._effects)

    def may_be_overwritten(self, op: Op) -> bool:
        return op in self._effects and not self.reads_fixed_memory(op)

    def following_conflicts(self, *, barriers: bool) -> set[Op]:
        """The accesses that a conflicting one may precede; with `barriers`, since the last such."""
        order = reverse_postorder(self._kernel.body)
        leaving: dict[Block, frozenset[Op]] = dict.fromkeys(order, frozenset())
        found: set[Op] = set()
        is_settled = False
        while not is_settled:
            is_settled = True
            for block in order:
                pending = {op for source in block.predecessors() for op in leaving.get(source, ())}
                for op in filter(self._effects.__contains__, block):
                    if op in found or any(self._conflict(op, earlier) for earlier in pending):
                        found.add(op)
                        pending = set() if barriers else pending
                    pending.add(op)
                is_settled &= pending <= leaving[block]
                leaving[block] |= pending
        return found


def _is_private_or_constant(root: Value) -> bool:
    op = root.producer
    if isinstance(op, mir.AddressOf):
        return not isinstance(op.symbol, mir.Global) or op.symbol.never_changes
    return isinstance(op, mir.Slot)
