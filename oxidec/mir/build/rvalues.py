"""Lowers the expressions that one assignment computes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.build import closures, exprs, operands, places, promotion
from oxidec.mir.build.builder import Builder
from oxidec.mir.types import field_types, is_enum, is_union
from oxidec.typeck import thir
from oxidec.typeck.collect import adt_def
from oxidec.typeck.ty import BOOL, Int, Ty


def _unary(b: Builder, expr: thir.Unary) -> mir.Rvalue:
    return mir.UnaryOp(expr.op, operands.as_operand(b, expr.operand))


def _binary(b: Builder, expr: thir.Binary) -> mir.Rvalue:
    left, right = operands.as_operands(b, (expr.left, expr.right))
    return binary_op(b, expr.op, left, right, expr.left.ty, expr.span)


def binary_op(
    b: Builder, op: str, left: mir.Operand, right: mir.Operand, ty: Ty, span: Span
) -> mir.Rvalue:
    if op in ("/", "%") and type(ty) is Int:
        _check_division(b, "division" if op == "/" else "remainder", left, right, ty, span)
    return mir.BinaryOp(op, left, right)


def _check_division(
    b: Builder, name: str, left: mir.Operand, right: mir.Operand, ty: Int, span: Span
) -> None:
    cfg = b.cfg

    def equals(operand: mir.Operand, value: int) -> mir.Operand:
        return cfg.compute(BOOL, span, mir.BinaryOp("==", operand, mir.Scalar(ty, span, value)))

    divisor = right.value if type(right) is mir.Scalar else None
    if divisor in (None, 0):
        cfg.check(span, equals(right, 0), False, f"{name}_by_zero", left)
    if divisor in (None, -1) and ty.is_signed:
        overflows = cfg.compute(
            BOOL, span, mir.BinaryOp("&", equals(right, -1), equals(left, ty.min))
        )
        cfg.check(span, overflows, False, f"{name}_overflow", left, right)


def _cast(b: Builder, expr: thir.Cast) -> mir.Rvalue:
    source = expr.operand
    if source.ty is expr.ty:
        return mir.Use(operands.as_operand(b, source))
    if not is_enum(source.ty):
        return mir.Cast("as", operands.as_operand(b, source), expr.ty)
    tag_ty = adt_def(source.ty.head).discriminant_type
    read = _sibling_discriminant(b, source, tag_ty) or mir.Discriminant(operands.as_temp(b, source))
    tag = b.cfg.compute(tag_ty, expr.span, read)
    return mir.Use(tag) if tag_ty is expr.ty else mir.Cast("as", tag, expr.ty)


def _sibling_discriminant(b: Builder, source: thir.Expr, ty: Ty) -> mir.Rvalue | None:
    """In `Last = Op::Add as isize + 1` the enum has no layout yet: count from what is written."""
    while type(source) is thir.Ascribe:
        source = source.operand
    if type(source) is not thir.AdtExpr or source.ty.head not in b.definition.ancestors():
        return None
    span, variants = source.span, adt_def(source.ty.head).variants
    for index in range(source.variant, -1, -1):
        if written := variants[index].definition.node.discriminant:
            base = mir.ConstItem(ty, span, written.definition, ())
            return mir.BinaryOp("+", base, mir.Scalar(ty, span, source.variant - index))
    return mir.Use(mir.Scalar(ty, span, source.variant))


def _borrow(b: Builder, expr: thir.Borrow) -> mir.Rvalue:
    target = expr.place
    if type(target) is thir.Deref and target.base.ty is expr.ty and not expr.is_two_phase:
        # Reborrowing a reference that was made on the spot adds nothing.
        if type(target.base) is thir.Borrow:
            return _borrow(b, target.base)
        if type(target.base) is thir.Literal:
            return mir.Use(operands.as_operand(b, target.base))
    promotion.promote_borrowed(b, expr)
    kind = "shared" if not expr.is_mutable else "two_phase" if expr.is_two_phase else "mutable"
    return mir.Borrow(kind, places.as_place(b, target))


def _raw_borrow(b: Builder, expr: thir.RawBorrow) -> mir.Rvalue:
    return mir.RawBorrow(expr.is_mutable, places.as_place(b, expr.place))


def _tuple(b: Builder, expr: thir.TupleExpr) -> mir.Rvalue:
    return mir.Aggregate(expr.ty, 0, operands.as_operands(b, expr.fields))


def _array(b: Builder, expr: thir.ArrayExpr) -> mir.Rvalue:
    if promotion.is_table(b, expr):
        return mir.Use(mir.Copy(promotion.promoted_place(b, expr), expr.span))
    return mir.Aggregate(expr.ty, 0, operands.as_operands(b, expr.elements))


def _repeat(b: Builder, expr: thir.Repeat) -> mir.Rvalue:
    if places.known_length(expr.ty) != 0:
        return mir.Repeat(expr.ty, operands.as_operand(b, expr.value))
    if type(expr.value) not in operands.CONSTANT_EXPRS:
        exprs.lower_and_drop(b, expr.value)
    return mir.Aggregate(expr.ty, 0, [])


def _adt(b: Builder, expr: thir.AdtExpr) -> mir.Rvalue:
    """Fields are evaluated as written, then the base, and are stored as declared."""
    given: dict[int, mir.Operand] = {}

    def take_rest_from_base() -> None:
        assert expr.base is not None
        base = places.as_place(b, expr.base)
        written = {index for index, _ in expr.fields}
        for index, ty in enumerate(field_types(expr.ty, expr.variant, b.env)):
            if index not in written:
                field = places.project(b, base, mir.Field(ty, index))
                given[index] = b.consume(field, ty, expr.span)

    parts = [value for _, value in expr.fields]
    values = operands.as_operands(b, parts, then=take_rest_from_base if expr.base else None)
    if is_union(expr.ty):
        return mir.Aggregate(expr.ty, expr.fields[0][0], values)
    given.update(zip([index for index, _ in expr.fields], values, strict=True))
    return mir.Aggregate(expr.ty, expr.variant, [given[index] for index in range(len(given))])


RVALUES: dict[type, Callable[[Builder, Any], mir.Rvalue]] = {
    thir.Unary: _unary,
    thir.Binary: _binary,
    thir.Cast: _cast,
    thir.Borrow: _borrow,
    thir.RawBorrow: _raw_borrow,
    thir.TupleExpr: _tuple,
    thir.ArrayExpr: _array,
    thir.Repeat: _repeat,
    thir.AdtExpr: _adt,
    thir.ClosureExpr: closures.make_closure,
}
