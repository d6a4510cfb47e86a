"""Keeps the reads of a `wgmma` accumulator after the wait that makes it valid.

To LLVM a product's results exist as soon as it is issued, so it may move arithmetic on them above
the wait. Each read therefore takes the value through an empty instruction with effects, which
keeps its order with the wait. To pass one to the next product, or along an edge, is no read.
"""

from __future__ import annotations

from oxidec.pliron_like.core.builder import Builder
from oxidec.pliron_like.core.ir import Block, Edge, Module, Op
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu, mir

_PIN = gpu.InstructionSpec("accumulator", ptx=" ", constraints="=r,0")


def pin_accumulators(module: Module) -> None:
    """Comes after `optimize`, once accumulators are values."""
    for function in module.all(mir.Function):
        if accumulators := _accumulators(function):
            for block in function.body.blocks:
                _pin_reads(block, accumulators)


def _is_product(op: Op) -> bool:
    return isinstance(op, gpu.Instruction) and "wgmma.mma_async" in op.spec.ptx


def _accumulators(function: mir.Function) -> set[Value]:
    pending = [value for op in function.body.ops() if _is_product(op) for value in op.results]
    found: set[Value] = set()
    while pending:
        value = pending.pop()
        if value not in found:
            found.add(value)
            for edge in (user for user in value.users if isinstance(user, Edge)):
                passed = zip(edge.operands, edge.target.arguments, strict=True)
                pending += [argument for operand, argument in passed if operand is value]
    return found


def _pin_reads(block: Block, accumulators: set[Value]) -> None:
    """Pins stand together, right after what may be a wait, so that stores can still merge."""
    builder: Builder | None = None
    pinned: dict[Value, Value] = {}
    for op in list(block):
        builder = builder or Builder.before(op)
        for position, value in enumerate([] if _is_product(op) else op.operands):
            if value in accumulators:
                if value not in pinned:
                    pinned[value] = builder.value(gpu.Instruction(_PIN, [value], (value.type,)))
                op.set_operand(position, pinned[value])
        if op.is_convergent() or isinstance(op, (mir.Call, mir.CallIndirect)):
            builder, pinned = None, {}
