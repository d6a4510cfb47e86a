"""Drop elaboration: from MIR as the borrow checker reads it to MIR as it runs."""

from __future__ import annotations

from oxidec.mir import body as mir
from oxidec.mir.build import mir_built
from oxidec.mir.drops.elaborate import elaborate_drops
from oxidec.mir.simplify import simplify_cfg
from oxidec.resolve.defs import Def
from oxidec.typeck.query import query

__all__ = ["mir_elaborated"]


@query
def mir_elaborated(definition: Def) -> mir.Body:
    """MIR in which each `Drop` is of a whole, initialised value, and nothing is fake."""
    built = mir_built(definition)
    return built if built.has_errors else _elaborated(built)


def _elaborated(built: mir.Body) -> mir.Body:
    blocks = simplify_cfg([_without_fakes(block) for block in built.blocks])
    promoted = [_elaborated(each) for each in built.promoted]
    body = mir.Body(
        built.definition,
        built.span,
        list(built.locals),
        built.arg_count,
        blocks,
        promoted,
        built.captures,
    )
    if any(type(block.terminator) is mir.Drop for block in blocks):
        elaborate_drops(body)
        body.blocks = simplify_cfg(body.blocks)
    return body


def _without_fakes(block: mir.BasicBlock) -> mir.BasicBlock:
    end = block.terminator
    if type(end) is mir.FalseEdge:
        end = mir.Goto(end.span, end.target)
    return mir.BasicBlock([each for each in block.statements if not _is_fake(each)], end)


def _is_fake(statement: mir.Statement) -> bool:
    if type(statement) is mir.Assign:
        return type(statement.value) is mir.Borrow and statement.value.kind == "fake"
    return type(statement) is mir.FakeRead or type(statement) is mir.AscribeType
