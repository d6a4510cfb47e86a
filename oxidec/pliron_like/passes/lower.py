"""Replaces ops by rule until no rule applies. A rule may emit ops that other rules then lower."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from oxidec.pliron_like.analysis.loops import Loop
from oxidec.pliron_like.core.ir import Block, Op, Region
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import mir

Lowered = Sequence[Value] | None
"""What replaces an op's results, or `None` to keep the op, in which case nothing was emitted."""
Rules = Mapping[type[Op], Callable[[mir.FunctionBuilder, Any], Lowered]]


def lower(region: Region, rules: Rules) -> None:
    for block in region.blocks:
        op = block.first
        while op is not None:
            rule = rules.get(type(op))
            previous = op.previous
            values = rule(mir.FunctionBuilder.before(op), op) if rule else None
            if values is None:
                op = op.next
            else:
                op.replace_with(values)
                op = previous.next if previous else block.first


def insert_latch(loop: Loop) -> Block:
    """Leads all of a loop's back edges through one new block."""
    latch = loop.header.region.add_block(argument.type for argument in loop.header.arguments)
    location = loop.back_edges[0].owner.location
    for edge in loop.back_edges:
        edge.redirect(latch, edge.operands)
    mir.FunctionBuilder(latch, location).jump(loop.header, latch.arguments)
    loop.back_edges = list(latch.terminator.edges)
    return latch
