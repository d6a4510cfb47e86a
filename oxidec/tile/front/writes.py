"""Which parameters a settled tile kernel may write through."""

from __future__ import annotations

from oxidec.pliron_like.core.types import PTR
from oxidec.pliron_like.core.values import BlockArgument, Value
from oxidec.pliron_like.dialects import gpu, tile


def written_parameters(kernel: gpu.Kernel) -> set[int]:
    """Their positions. An address that was loaded from a table belongs to no parameter."""
    pending: list[Value] = []
    for op in kernel.body.ops():
        if isinstance(op, tile.Store):
            pending.append(op.base)
        elif isinstance(op, tile.PointerAccess) and not isinstance(op, tile.Gather):
            pending.append(op.addresses)
    seen = set(pending)
    for value in pending:
        sources = [source for source in dict.fromkeys(_sources(value)) if source not in seen]
        seen.update(sources)
        pending += sources
    parameters = enumerate(kernel.body.entry.arguments)
    return {position for position, value in parameters if value in seen and value.type is PTR}


def _sources(value: Value) -> list[Value]:
    if isinstance(value, BlockArgument):
        return value.passed()
    producer = value.producer
    return [] if producer is None or isinstance(producer, tile.Access) else producer.operands
