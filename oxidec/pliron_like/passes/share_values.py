"""Computes each pure value once, so that analyses can tell equal values by identity."""

from __future__ import annotations

from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.fields import PURE
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.dialects import gpu, mir


def share_values(function: mir.Function) -> bool:
    dominators = Dominators(function.body)
    latest: dict[tuple[object, ...], Op] = {}
    changed = False
    for block in dominators.preorder():
        for op in block:
            # A `Here` stands for its own location.
            if not op.traits & PURE or type(op) is gpu.Here:
                continue
            key = (type(op), *op.operands, *[getattr(op, f.name) for f in op.declared_attributes])
            earlier = latest.get(key)
            if earlier and earlier.block and dominators.dominates(earlier.block, block):
                op.replace_with(earlier.results)
                changed = True
            else:
                latest[key] = op
    return changed
