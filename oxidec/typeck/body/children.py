"""Which fields of each THIR node hold other nodes, in the order of evaluation."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.typeck import thir

CHILD_FIELDS: dict[type, tuple[str, ...]] = {
    thir.BindingPat: ("subpattern",),
    thir.FieldsPat: ("fields",),
    thir.DerefPat: ("inner",),
    thir.ConstPat: ("value",),
    thir.RangePat: ("low", "high"),
    thir.SlicePat: ("prefix", "rest", "suffix"),
    thir.OrPat: ("alternatives",),
    thir.TupleExpr: ("fields",),
    thir.ArrayExpr: ("elements",),
    thir.Repeat: ("value",),
    thir.AdtExpr: ("fields", "base"),
    thir.Field: ("base",),
    thir.Index: ("base", "index"),
    thir.Deref: ("base",),
    thir.Borrow: ("place",),
    thir.RawBorrow: ("place",),
    thir.Unary: ("operand",),
    thir.Binary: ("left", "right"),
    thir.Logical: ("left", "right"),
    thir.Cast: ("operand",),
    thir.Coerce: ("operand",),
    thir.Ascribe: ("operand",),
    thir.Assign: ("value", "place"),
    thir.AssignOp: ("value", "place"),
    thir.Call: ("callee", "args"),
    thir.Let: ("scrutinee", "pattern"),
    thir.If: ("condition", "then", "otherwise"),
    thir.Arm: ("pattern", "guard", "body"),
    thir.Match: ("scrutinee", "arms"),
    thir.Loop: ("body",),
    thir.LetStmt: ("value", "pattern", "otherwise"),
    thir.Block: ("statements", "tail"),
    thir.Break: ("value",),
    thir.Return: ("value",),
}
"""A field holds a node, `None`, a list of nodes, or a list of indexes paired with nodes."""


def subexpressions(expr: thir.Expr) -> Iterator[thir.Expr]:
    """The operands of an expression that holds neither patterns nor numbered fields."""
    for field in CHILD_FIELDS.get(type(expr), ()):
        child = getattr(expr, field)
        if type(child) is list:
            yield from child
        elif child is not None:
            yield child
