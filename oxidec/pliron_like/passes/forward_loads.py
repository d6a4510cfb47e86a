"""Reads an address once, where nothing is written in between, as in `if *x < 0.0 { *x *= a }`."""

from __future__ import annotations

from oxidec.pliron_like.core.dominators import reverse_postorder
from oxidec.pliron_like.core.ir import Block
from oxidec.pliron_like.core.types import Type
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import mir


def forward_loads(function: mir.Function) -> bool:
    """Knows nothing after a join."""
    at_end: dict[Block, dict[tuple[Value, Type], Value]] = {}
    changed = False
    for block in reverse_postorder(function.body):
        sources = block.predecessors()
        known = at_end[block] = dict(at_end.get(sources[0], {})) if len(sources) == 1 else {}
        for op in block:
            if isinstance(op, mir.Load) and not op.volatile:
                if (held := known.setdefault((op.address, op.type), op.value)) is not op.value:
                    op.replace_with([held])
                    changed = True
            elif not (op.is_removable() or op.edges or isinstance(op, mir.Assume)):
                known.clear()
    return changed
