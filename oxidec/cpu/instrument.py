"""Tells the sanitizer of each access, before it is made, and of each acquire and release."""

from __future__ import annotations

from oxidec.cpu.context import Sites, call_native, context
from oxidec.cpu.native import sanitizer
from oxidec.cpu.native.state import ATOMIC, BLOCK_SCOPE, READ, WRITE
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import I64
from oxidec.pliron_like.core.values import Constant, Value, constant
from oxidec.pliron_like.dialects import gpu, mir

_LARGEST_GRANULE = 8


def instrument(function: mir.Function, sites: Sites) -> int:
    """Returns the size of the largest granule that no access here covers in part."""
    granule = _LARGEST_GRANULE
    for op in list(function.body.ops()):
        b = mir.FunctionBuilder.before(op)
        for action, address, size, align in _accesses(op):
            base = _base(address)
            if isinstance(slot := base.producer, mir.Slot) and address is not base:
                details = [sites.add(op.location), constant(I64, action), base, address, size]
                details.append(constant(I64, slot.size))
                call_native(b, sanitizer.check_local_access, context(b), *details)
            if base is context(b) or isinstance(base.producer, (mir.Slot, gpu.WarpExchange)):
                continue
            granule = min(
                granule, align, size.bits & -size.bits if isinstance(size, Constant) else align
            )
            origin = base if _starts_an_allocation(base, function) else address
            details = [sites.add(op.location), constant(I64, action), origin, address, size]
            call_native(b, sanitizer.check_access, context(b), *details)
        if isinstance(op, (mir.Atomic, mir.Fence)) and op.ordering not in ("relaxed", "acquire"):
            call_native(b, sanitizer.release, context(b), constant(I64, op.scope != "block"))
        if any(action & ATOMIC and action & READ for action, _, _, _ in _accesses(op)):
            call_native(b, sanitizer.acquire, context(b))
    return max(granule, 1)


def _accesses(op: Op) -> list[tuple[int, Value, Value, int]]:
    """The action, address, size and alignment of each. A volatile one counts as atomic."""
    if isinstance(op, (mir.Load, mir.Store)):
        action = (READ if isinstance(op, mir.Load) else WRITE) | ATOMIC * op.volatile
        return [(action, op.address, constant(I64, op.value.type.size), op.align)]
    if isinstance(op, mir.Atomic):
        action = {mir.AtomicLoad: READ, mir.AtomicStore: WRITE}.get(type(op), READ | WRITE)
        size = (op.results or op.operands[1:])[0].type.size
        action |= ATOMIC | BLOCK_SCOPE * (op.scope == "block")
        return [(action, op.address, constant(I64, size), size)]
    if isinstance(op, mir.Copy):
        return [(READ, op.source, op.size, op.align), (WRITE, op.destination, op.size, op.align)]
    return [(WRITE, op.destination, op.size, op.align)] if isinstance(op, mir.Fill) else []


def _base(address: Value) -> Value:
    while isinstance(address.producer, mir.Offset):
        address = address.producer.base
    return address


def _starts_an_allocation(base: Value, function: mir.Function) -> bool:
    is_parameter = isinstance(function, gpu.Kernel) and base in function.body.entry.arguments
    return is_parameter or isinstance(base.producer, mir.AddressOf)
