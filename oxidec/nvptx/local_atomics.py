"""Atomics on a thread's own variables, which PTX cannot address and no other thread can see."""

from __future__ import annotations

from collections.abc import Callable

from oxidec.pliron_like.analysis.effects import atomics_on_slots
from oxidec.pliron_like.core.ir import Module, Op
from oxidec.pliron_like.core.types import integer_type
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import gpu, mir

_COMBINERS: dict[str, Callable[[Value, Value], Op]] = {
    "add": mir.Add,
    "sub": mir.Sub,
    "and": mir.And,
    "nand": mir.And,
    "or": mir.Or,
    "xor": mir.Xor,
    "smin": mir.SMin,
    "smax": mir.SMax,
    "umin": mir.UMin,
    "umax": mir.UMax,
    "fadd": mir.FAdd,
    "fsub": mir.FSub,
}


def inexpressible_atomics(kernel: gpu.Kernel) -> set[Op]:
    """Those that may be given other memory too, as any may in a function that was not inlined."""
    found = atomics_on_slots(kernel)
    own = set(kernel.body.ops()) if found else set()
    return {op for op, is_certain in found.items() if not (is_certain and op in own)}


def make_local_atomics_plain(module: Module) -> None:
    """`requirements` has refused the inexpressible ones."""
    for kernel in module.all(gpu.Kernel):
        for atomic in atomics_on_slots(kernel):
            atomic.replace_with(_plain(mir.FunctionBuilder.before(atomic), atomic))


def _plain(b: mir.FunctionBuilder, op: mir.Atomic) -> list[Value]:
    if isinstance(op, mir.AtomicStore):
        b.store(op.address, op.value)
        return []
    old = b.load(op.results[0].type, op.address)
    if isinstance(op, mir.CompareExchange):
        bits = [b.bitcast(each, integer_type(each.type.bits)) for each in (old, op.expected)]
        is_expected = b.value(mir.ICmp("eq", bits[0], bits[1]))
        b.store(op.address, b.value(mir.Select(is_expected, op.replacement, old)))
        return [old, is_expected]
    if isinstance(op, mir.AtomicUpdate):
        combine = _COMBINERS.get(op.operation)
        new = b.value(combine(old, op.value)) if combine else op.value
        if op.operation == "nand":
            new = b.value(mir.Xor(new, constant(new.type, 2**new.type.bits - 1)))
        b.store(op.address, new)
    return [old]
