"""Expressions that name or borrow memory: fields, indexing, `*` and `&`."""

from __future__ import annotations

from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind, Local, Unresolved
from oxidec.typeck import thir
from oxidec.typeck.body.autoderef import (
    apply_derefs,
    autoderef,
    autoref,
    deref,
    deref_target,
    make_mutable,
    project,
)
from oxidec.typeck.body.coercion import coerce, rvalue_hint
from oxidec.typeck.body.context import FnCtxt, is_integral
from oxidec.typeck.body.errors import exprs as errors
from oxidec.typeck.body.errors import fields as field_errors
from oxidec.typeck.body.expectation import Expectation, required_type
from oxidec.typeck.body.probe import has_method
from oxidec.typeck.collect import FieldDef, adt_def
from oxidec.typeck.traits import Cause
from oxidec.typeck.ty import (
    ERROR,
    USIZE,
    Adt,
    Array,
    Infer,
    Pointer,
    RawPtr,
    Ref,
    Slice,
    TraitRef,
    Tuple,
    Ty,
    is_type_var,
    raw_ptr,
    ref,
    slice_of,
)


def is_place(expr: ast.Expr) -> bool:
    """Whether `expr` may stand on the left of `=`. An error counts, to keep quiet about it."""
    if type(expr) is ast.PathExpr:
        res = expr.path.res
        return isinstance(res, Local | Unresolved) or (
            type(res) is Def and res.kind is DefKind.STATIC
        )
    if type(expr) is ast.UnaryExpr:
        return expr.op == "*"
    return isinstance(expr, ast.FieldExpr | ast.IndexExpr | ast.ErrorExpr)


def check_borrow(fcx: FnCtxt, expr: ast.BorrowExpr, expected: Expectation) -> thir.Expr:
    hint: Expectation = None
    required = required_type(expected)
    if required is not None and isinstance(pointer := fcx.shallow(required), Pointer):
        hint = pointer.pointee if is_place(expr.operand) else rvalue_hint(fcx, pointer.pointee)
    place = fcx.check(expr.operand, hint)
    if place.ty is ERROR:
        return fcx.error_expr(expr.span)
    if expr.is_mut:
        make_mutable(fcx, place)
    if not expr.is_raw:
        return thir.Borrow(expr.span, ref(place.ty, expr.is_mut), place, expr.is_mut)
    if _is_temporary(place):
        return fcx.error_expr(expr.span, errors.address_of_temporary(expr.operand.span))
    return thir.RawBorrow(expr.span, raw_ptr(place.ty, expr.is_mut), place, expr.is_mut)


def _is_temporary(place: thir.Expr) -> bool:
    while isinstance(place, thir.Field | thir.Index):
        place = place.base
    return not isinstance(place, thir.VarRef | thir.StaticRef | thir.Deref)


def check_deref(fcx: FnCtxt, expr: ast.UnaryExpr) -> thir.Expr:
    base = fcx.check(expr.operand)
    ty = fcx.structurally_resolve(base.ty, expr.span)
    if isinstance(ty, Pointer):
        return thir.Deref(expr.span, fcx.shallow(ty.pointee), base)
    if fcx.is_erroneous(ty):
        return fcx.error_expr(expr.span)
    target = deref_target(fcx, ty, expr.span)
    if target is None:
        return fcx.error_expr(expr.span, errors.cannot_deref(fcx.show(ty), expr))
    return deref(fcx, base, target, expr.span)


def field_type(fcx: FnCtxt, field: FieldDef, adt: Ty, ident: ast.Ident) -> Ty:
    return fcx.shallow(fcx.normalize(field.ty_with(adt.args), ident.span))


def _field_of(ty: Ty, name: str) -> FieldDef | None:
    if type(ty) is not Adt or ty.head.kind is DefKind.ENUM:
        return None
    return adt_def(ty.head).variants[0].field_named(name)


def _tuple_index(ty: Ty, name: str) -> int | None:
    if type(ty) is Tuple and name in map(str, range(len(ty.args))):
        return int(name)
    return None


def check_field(fcx: FnCtxt, expr: ast.FieldExpr, expected: Expectation) -> thir.Expr:
    base, ident = fcx.check(expr.base), expr.ident
    steps: list[Ty] = []
    private_in = None
    for ty in autoderef(fcx, base.ty, expr.span):
        steps.append(ty)
        field = _field_of(ty, ident.name)
        if field is not None and fcx.owner.can_see(field.visibility):
            found = field_type(fcx, field, ty, ident)
            return thir.Field(expr.span, found, apply_derefs(fcx, base, steps[1:]), field.index)
        if field is not None:
            private_in = private_in or ty
        index = _tuple_index(ty, ident.name)
        if index is not None:
            found = fcx.shallow(ty.args[index])
            return thir.Field(expr.span, found, apply_derefs(fcx, base, steps[1:]), index)
    if fcx.is_erroneous(fcx.structurally_resolve(steps[-1], expr.base.span)):
        return fcx.error_expr(expr.span)
    is_method = has_method(fcx, base.ty, ident)
    if private_in is not None:
        return fcx.error_expr(expr.span, field_errors.private_field(private_in, ident, is_method))
    if is_method:
        return fcx.error_expr(expr.span, field_errors.method_as_value(fcx.show(base.ty), ident))
    return fcx.error_expr(expr.span, field_errors.no_field(fcx, expr, steps))


def check_offset_of(fcx: FnCtxt, expr: ast.OffsetOfExpr, expected: Expectation) -> thir.Expr:
    container, _ = fcx.lower_type(expr.ty)
    ty, indexes = container, []
    for ident in expr.fields:
        ty = fcx.structurally_resolve(ty, ident.span)
        field, index = _field_of(ty, ident.name), _tuple_index(ty, ident.name)
        if field is not None:
            if not fcx.owner.can_see(field.visibility):
                fcx.emit(field_errors.private_field(ty, ident, False))
            ty, index = field_type(fcx, field, ty, ident), field.index
        elif index is not None:
            ty = ty.args[index]
        elif fcx.is_erroneous(ty):
            return fcx.error_expr(expr.span)
        else:
            return fcx.error_expr(expr.span, field_errors.unknown_field(fcx.show(ty), ident))
        indexes.append(index)
    return thir.OffsetOf(expr.span, USIZE, container, indexes)


def check_index(fcx: FnCtxt, expr: ast.IndexExpr, expected: Expectation) -> thir.Expr:
    base, index = fcx.check(expr.base), fcx.check(expr.index)
    index_ty = fcx.known(index.ty)
    if index_ty is ERROR:
        return fcx.error_expr(expr.span)
    may_be_usize = index_ty is USIZE or (type(index_ty) is Infer and is_integral(index_ty))
    steps: list[Ty] = []
    for ty in autoderef(fcx, base.ty, expr.span):
        steps.append(ty)
        if may_be_usize and isinstance(ty, Array | Slice):
            if _is_negative_literal(expr.index):
                return fcx.error_expr(expr.span, errors.negative_index(expr.index.span))
            fcx.unify(index_ty, USIZE)
            place = apply_derefs(fcx, base, steps[1:])
            return thir.Index(expr.span, fcx.shallow(ty.element), place, index)
        trait_ref = _index_trait(fcx, ty, expr)
        if trait_ref is not None:
            return _overloaded_index(
                fcx, expr, trait_ref, apply_derefs(fcx, base, steps[1:]), index
            )
    if fcx.is_erroneous(fcx.structurally_resolve(steps[-1], expr.base.span)):
        return fcx.error_expr(expr.span)
    return fcx.error_expr(expr.span, errors.cannot_index(fcx.resolve(base.ty), expr))


def _is_negative_literal(expr: ast.Expr) -> bool:
    return type(expr) is ast.UnaryExpr and expr.op == "-" and type(expr.operand) is ast.LitExpr


def _index_trait(fcx: FnCtxt, ty: Ty, expr: ast.IndexExpr) -> TraitRef | None:
    """The `Index` bound that could serve `ty` itself, whatever the index is."""
    if type(ty) is Ref and type(fcx.shallow(ty.pointee)) in (Array, Slice):
        return None
    if is_type_var(ty) or ty is ERROR or type(ty) is RawPtr:
        return None
    index_var = fcx.infcx.new_var(expr.index.span)
    for self_ty in (ty, slice_of(ty.element)) if type(ty) is Array else (ty,):
        trait_ref = fcx.trait_ref("index", self_ty, index_var)
        if fcx.may_hold(trait_ref):
            return trait_ref
    return None


def _overloaded_index(
    fcx: FnCtxt, expr: ast.IndexExpr, trait_ref: TraitRef, base: thir.Expr, index: thir.Expr
) -> thir.Expr:
    self_ty, index_var = trait_ref.args
    fcx.obligations.register(trait_ref, Cause(expr.index.span))
    index = coerce(fcx, index, index_var)
    fcx.select()
    if index.ty is ERROR or not fcx.may_hold(trait_ref):
        return fcx.error_expr(expr.span)
    receiver: thir.Expr = autoref(fcx, base, False)
    if type(self_ty) is Slice and type(fcx.shallow(base.ty)) is Array:
        receiver = thir.Coerce(base.span, ref(self_ty), "unsize", receiver)
    element = project(fcx, trait_ref, "Output", expr.index.span)
    callee = fcx.trait_method(trait_ref, "index", expr.span)
    call = thir.Call(
        expr.span, ref(element), callee, [receiver, index], "index", expr.brackets_span
    )
    return thir.Deref(expr.span, element, call, "index")


def lower_index_if_builtin(place: thir.Deref) -> thir.Expr:
    """Built-in indexing, for an index whose type was learned only later to be `usize`."""
    assert type(place.base) is thir.Call
    receiver, index = place.base.args
    if type(receiver) is thir.Coerce:
        receiver = receiver.operand
    assert type(receiver) is thir.Borrow
    if index.ty is USIZE and isinstance(receiver.place.ty, Array | Slice):
        return thir.Index(place.span, place.ty, receiver.place, index)
    return place
