"""Gives each call of `shared::array` an array of its own, by inlining the calls that lead to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.core.ir import Module, Op
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.pliron_like.passes.dead_code import remove_dead_symbols
from oxidec.pliron_like.passes.inline import inline_call, size_of
from oxidec.pliron_like.passes.pipeline import optimize
from oxidec.simt.proof import errors
from oxidec.simt.proof.choices import expand_slot_choices
from oxidec.simt.proof.memory import Memory
from oxidec.simt.proof.tables import expand_table_reads

if TYPE_CHECKING:
    from oxidec.simt.proof.shape import Shape

_LARGEST_FLATTENED = 50_000
_MOST_ROUNDS = 16
"""A function that is passed a pointer to itself brings a new direct call in every round."""


def flatten(kernel: gpu.Kernel) -> None:
    """Inlines all that it can, whatever the user has asked."""
    module = Module()
    module.symbols[kernel.name] = kernel
    for _ in range(_MOST_ROUNDS):
        changed = _inline(kernel, lambda callee: True) | _unmark_locals(kernel)
        if not changed | expand_table_reads(kernel) | expand_slot_choices(kernel):
            break
        optimize(module)


def _unmark_locals(kernel: gpu.Kernel) -> bool:
    """A mark keeps a slot in memory, and with it any address that the slot holds."""
    marks = [op for op in kernel.body.ops() if isinstance(op, (gpu.Unchecked, gpu.Proved))]
    roots = Memory(kernel).roots
    local = [m for m in marks if all(isinstance(root, mir.Slot) for root in roots(m.address))]
    for mark in local:
        mark.erase()
    return bool(local)


def _inline(function: mir.Function, is_wanted: Callable[[mir.Function], bool]) -> bool:
    recursive, size, changed = CallGraph([function]).recursive, size_of(function), False
    while calls := [
        op
        for op in function.body.ops()
        if isinstance(op, mir.Call)
        if not op.callee.is_external and op.callee not in recursive and is_wanted(op.callee)
    ]:
        size += sum(size_of(call.callee) for call in calls)
        if size > _LARGEST_FLATTENED:
            break
        for call in reversed(calls):
            inline_call(call)
        changed = True
    return changed


def _arrays_in_callees(root: mir.Function) -> Iterator[Op]:
    callees = (function for function in CallGraph([root]).functions() if function is not root)
    return (op for each in callees for op in each.body.ops() if isinstance(op, gpu.SharedArray))


def _inline_holders(root: mir.Function) -> bool:
    """Failing those, all other calls: that may turn a function pointer into a direct call."""
    holders: set[mir.Function] = set()
    for function in CallGraph([root]).functions():
        if any(
            isinstance(op, gpu.SharedArray) or (isinstance(op, mir.Call) and op.callee in holders)
            for op in function.body.ops()
        ):
            holders.add(function)
    if holders <= {root}:
        return False
    return _inline(root, holders.__contains__) or _inline(root, lambda callee: True)


def place_arrays(module: Module, variable_at: Callable[[Op], str | None]) -> dict[mir.Function, Op]:
    """Gives, for each function where that fails, an array that several calls might share.

    The proof has inlined a lowering of its own, and holds only if this one comes out alike.
    """
    roots = [function for function in module.all(mir.Function) if function.is_root()]
    for _ in range(_MOST_ROUNDS):
        if not sum(map(_inline_holders, roots)):
            break
        optimize(module)
    strays = {root: array for root in roots for array in _arrays_in_callees(root)}
    for function in module.all(mir.Function):
        for op in function.body.ops():
            if isinstance(op, gpu.SharedArray):
                name = f"{function.name}::{variable_at(op) or 'array'}"
                array = mir.Global(name, op.size, op.align, space="shared", is_mutable=True)
                array.location = op.location
                op.replace_with(
                    [mir.FunctionBuilder.before(op).value(mir.AddressOf(module.add(array)))]
                )
    remove_dead_symbols(module)
    return strays


def doubled_arrays(memory: Memory, shape: Shape) -> Iterator[Diagnostic]:
    """A call in a loop gives the same array each time, so no handle may outlive its iteration."""
    for loop in shape.loops.values():
        carried = (root for value in loop.header.arguments for root in memory.roots(value))
        for root in dict.fromkeys(carried):
            if isinstance(root, gpu.SharedArray) and root.block in loop.blocks:
                yield errors.two_live_handles(root)
