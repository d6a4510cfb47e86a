"""`as`. A cast constrains no number's type, so an open one is checked only after fallback."""

from __future__ import annotations

from functools import partial

from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.parser import ast
from oxidec.typeck import thir
from oxidec.typeck.body.autoderef import raw_reborrow
from oxidec.typeck.body.coercion import signature_of, try_coerce
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.body.errors import casts as errors
from oxidec.typeck.body.expectation import Expectation, Hint
from oxidec.typeck.body.paths import ascribe
from oxidec.typeck.collect import adt_def, destructor_of
from oxidec.typeck.traits import struct_tail
from oxidec.typeck.ty import (
    BOOL,
    CHAR,
    ERROR,
    HAS_INFER,
    STR,
    U8,
    Adt,
    Array,
    Dynamic,
    Float,
    FnDef,
    FnPtr,
    Int,
    RawPtr,
    Ref,
    Slice,
    Ty,
    is_type_var,
)

_NUMBERS = (Int, Float)
_THIN, _LENGTH = "thin", "length"


def check_cast(fcx: FnCtxt, expr: ast.CastExpr, expected: Expectation) -> thir.Expr:
    target, written = fcx.lower_type(expr.ty)
    operand = fcx.check(expr.operand, Hint(target))
    cast = thir.Cast(expr.span, target, operand)
    source = fcx.shallow(operand.ty)
    if type(source) in _NUMBERS and type(target) in _NUMBERS:
        return cast
    if fcx.is_erroneous(source, target):
        return fcx.error_expr(expr.span)
    if isinstance(target, Slice | Dynamic) or target is STR:
        return fcx.error_expr(expr.span, errors.to_unsized(fcx.resolve(source), target, expr.span))
    fcx.deferred_checks.append(partial(_finish_cast, fcx, cast))
    return ascribe(cast, written)


def _finish_cast(fcx: FnCtxt, cast: thir.Cast) -> None:
    operand = cast.operand
    fcx.structurally_resolve(operand.ty, operand.span)
    coerced = try_coerce(fcx, operand, cast.ty)
    if coerced is not None:
        cast.operand = coerced
        return
    source, target = fcx.resolve(operand.ty), fcx.resolve(cast.ty)
    if fcx.is_erroneous(source, target):
        return
    if type(source) is FnDef and isinstance(target, Int | Float | RawPtr):
        source = signature_of(fcx, source, cast.span)
        cast.operand = thir.Coerce(operand.span, source, "reify_fn", operand)
    if type(source) is Ref and type(target) is RawPtr and _decays(fcx, source, target):
        pointer = raw_reborrow(operand, source.pointee, target.is_mutable)
        cast.operand = thir.Coerce(cast.span, target, "array_to_pointer", pointer)
    elif (problem := _problem(fcx, cast, source, target)) is not None:
        fcx.emit(problem)


def _decays(fcx: FnCtxt, source: Ref, target: RawPtr) -> bool:
    """`&[T; N] as *const T`"""
    array = source.pointee
    keeps_access = source.is_mutable or not target.is_mutable
    return keeps_access and type(array) is Array and fcx.unify(array.element, target.pointee)


def _is_castable_enum(ty: Ty) -> bool:
    if type(ty) is not Adt:
        return False
    adt = adt_def(ty.definition)
    return adt.is_enum and adt.is_fieldless and bool(adt.variants)


def _is_int_like(ty: Ty) -> bool:
    return type(ty) is Int or ty is BOOL or ty is CHAR or _is_castable_enum(ty)


def _problem(fcx: FnCtxt, cast: thir.Cast, source: Ty, target: Ty) -> Diagnostic | None:
    to_primitive = isinstance(target, Int | Float | RawPtr) or target is BOOL or target is CHAR
    from_primitive = isinstance(source, Float | RawPtr | FnPtr | Ref) or _is_int_like(source)
    if not (from_primitive and to_primitive):
        return errors.non_primitive(source, target, cast.span)
    if type(source) is Ref:
        return errors.invalid(source, target, cast)
    if target is BOOL:
        is_number = type(source) in _NUMBERS or _is_int_like(source)
        return errors.to_bool(source, cast) if is_number else errors.invalid(source, target, cast)
    if target is CHAR:
        return None if source is U8 else errors.to_char(source, cast.span)
    if type(target) is RawPtr:
        return _pointer_problem(fcx, cast, source, target)
    if type(target) is Float:
        return None if type(source) in _NUMBERS else errors.invalid(source, target, cast)
    if type(source) is RawPtr and _metadata(fcx, source) not in (_THIN, None):
        return errors.invalid(source, target, cast)
    if type(source) is Adt and destructor_of(source.definition) is not None:
        return errors.enum_with_drop(source, target, cast.span)
    return None


def _pointer_problem(fcx: FnCtxt, cast: thir.Cast, source: Ty, target: RawPtr) -> Diagnostic | None:
    if not isinstance(source, Int | RawPtr | FnPtr):
        return errors.invalid(source, target, cast)
    if is_type_var(target.pointee):
        return errors.unknown_pointer_kind(cast.span)
    wanted = _metadata(fcx, target)
    if wanted in (_THIN, None):
        return None
    if type(source) is not RawPtr:
        return errors.invalid(source, target, cast)
    found = _metadata(fcx, source)
    if type(found) is Dynamic and type(wanted) is Dynamic:
        return None if _share_vtable(fcx, found, wanted) else errors.invalid(source, target, cast)
    if found in (wanted, None):
        return None
    if found == _THIN:
        return errors.thin_to_wide(source, target, cast.span)
    return errors.invalid(source, target, cast)


def _metadata(fcx: FnCtxt, pointer: RawPtr) -> object:
    """What a pointer carries beside its address, comparably; `None` after an error."""
    pointee = pointer.pointee
    if fcx.may_hold(fcx.trait_ref("sized", pointee)):
        return _THIN
    tail = pointee if pointee.flags & HAS_INFER else struct_tail(pointee, fcx.env)
    if type(tail) is Slice or tail is STR:
        return _LENGTH
    return None if tail is ERROR else tail


def _share_vtable(fcx: FnCtxt, source: Dynamic, target: Dynamic) -> bool:
    if source.head[:2] != target.head[:2]:
        return False
    return all(map(fcx.unify, source.args[1:], target.args[1:]))
