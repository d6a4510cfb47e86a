"""Removes what nothing needs: ops, block arguments and symbols."""

from __future__ import annotations

from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.core.ir import Module, Op
from oxidec.pliron_like.core.values import BlockArgument, Value
from oxidec.pliron_like.dialects import mir


def remove_dead_code(function: mir.Function) -> bool:
    """Marks from the ops that have effects, so values that only feed each other go too."""
    blocks = function.body.blocks
    pending: list[Value] = []
    removable: list[Op] = []
    for op in function.body.ops():
        if op.is_removable():
            removable.append(op)
        else:
            pending += op.operands
    positions = {a: n for block in blocks[1:] for n, a in enumerate(block.arguments)}
    live: set[Value] = set()
    while pending:
        value = pending.pop()
        if value in live:
            continue
        live.add(value)
        if value.producer is not None:
            pending += value.producer.operands
        elif isinstance(value, BlockArgument) and value in positions:
            pending += [edge.operands[positions[value]] for edge in value.block.incoming]
    changed = False
    for op in removable:
        if live.isdisjoint(op.results):
            op.erase()
            changed = True
    for block in blocks[1:]:
        if not live.issuperset(block.arguments):
            block.keep_arguments([n for n, value in enumerate(block.arguments) if value in live])
            changed = True
    return changed


def remove_dead_symbols(module: Module) -> None:
    reached = CallGraph(s for s in module.symbols.values() if s.is_root()).references
    module.symbols = {name: symbol for name, symbol in module.symbols.items() if symbol in reached}
