"""Coercions: the conversions that happen unasked where a value meets an expected type."""

from __future__ import annotations

from collections.abc import Callable

from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.typeck import thir
from oxidec.typeck.body.autoderef import (
    apply_derefs,
    autoderef,
    autoref,
    make_mutable,
    raw_reborrow,
)
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.body.errors.mismatch import mismatched_expr, mismatched_types
from oxidec.typeck.body.expectation import Expectation, Hint
from oxidec.typeck.collect import generics_of
from oxidec.typeck.traits import Cause, callable_signature, unsize
from oxidec.typeck.ty import (
    ERASED,
    ERROR,
    HAS_INFER,
    NEVER,
    STR,
    Adt,
    Closure,
    Dynamic,
    FnDef,
    FnPtr,
    Infer,
    Opaque,
    Pointer,
    RawPtr,
    Ref,
    Slice,
    Ty,
    is_type_var,
    raw_ptr,
)


def check_coercible(fcx: FnCtxt, expr: ast.Expr, target: Ty) -> thir.Expr:
    return coerce(fcx, fcx.check(expr, target), target)


def coerce(fcx: FnCtxt, expr: thir.Expr, target: Ty) -> thir.Expr:
    coerced = try_coerce(fcx, expr, target)
    if coerced is not None:
        return coerced
    if fcx.is_erroneous(expr.ty, target):
        return fcx.error_expr(expr.span)
    return fcx.error_expr(expr.span, mismatched_expr(fcx, expr, target))


def demand_equal(fcx: FnCtxt, expected: Ty, found: Ty, span: Span) -> bool:
    if expected is found or fcx.unify(expected, found):
        return True
    if not fcx.is_erroneous(expected, found):
        fcx.emit(mismatched_types(fcx, expected, found, span))
    return False


def as_value(fcx: FnCtxt, expr: thir.Expr) -> thir.Expr:
    """Coerces to a type that nothing constrains yet, which only affects `!`."""
    if fcx.shallow(expr.ty) is NEVER:
        return coerce(fcx, expr, fcx.infcx.new_var(expr.span))
    return expr


def try_coerce(
    fcx: FnCtxt, expr: thir.Expr, target: Ty, two_phase: bool = False
) -> thir.Expr | None:
    """`expr` converted to `target`. On failure nothing has been inferred from the attempt."""
    source = expr.ty
    if source is target and type(source) is not Ref and type(source) is not Infer:
        return expr
    if (source.flags | target.flags) & HAS_INFER:
        fcx.select()
        source, target = fcx.shallow(source), fcx.shallow(target)
    if source is NEVER and target is not NEVER:
        if is_type_var(target):
            fcx.diverging_vars.append(target)
        return thir.Coerce(expr.span, target, "never", expr)
    if (type(source) is Opaque or type(target) is Opaque) and source is not target:
        revealed = _hidden_type(fcx, source), _hidden_type(fcx, target)
        is_defining = not is_type_var(target) or target is revealed[0]
        if revealed != (source, target) and is_defining and not is_type_var(source):
            is_same = fcx.unify(*revealed)
            return thir.Coerce(expr.span, target, "opaque", expr) if is_same else None
    if isinstance(source, Pointer) and isinstance(target, Pointer):
        return _coerce_pointer(fcx, expr, source, target, two_phase)
    if type(target) is FnPtr and type(source) in (FnDef, FnPtr, Closure):
        return _coerce_to_fn_pointer(fcx, expr, source, target)
    if fcx.unify(source, target):
        return expr
    if type(source) is Adt and type(target) is Adt and source.head is target.head:
        return _coerce_smart_pointer(fcx, expr, source, target)
    return None


def _hidden_type(fcx: FnCtxt, ty: Ty) -> Ty:
    """Inside its own function, the `impl Trait` of a recursive call is the type behind it.

    One that captures a lifetime stays opaque, since the cast would lose its regions.
    """
    if type(ty) is not Opaque or ty.head not in fcx.hidden_types or ERASED in ty.args:
        return ty
    is_own = fcx.unify(ty, Opaque.make(ty.head, generics_of(ty.head).identity))
    return fcx.shallow(fcx.hidden_types[ty.head]) if is_own else ty


def _coerce_pointer(
    fcx: FnCtxt, expr: thir.Expr, source: Pointer, target: Pointer, two_phase: bool
) -> thir.Expr | None:
    if target.is_mutable and not source.is_mutable:
        return None
    if type(source) is RawPtr and type(target) is Ref:
        return None
    if _unsizes(fcx, source.pointee, target.pointee, expr.span):
        thin = _convert_pointer(fcx, expr, source, target, False)
        return thir.Coerce(_value_span(expr), target, "unsize", thin)
    if type(target) is RawPtr:
        if not fcx.unify(source.pointee, target.pointee):
            return None
        return _convert_pointer(fcx, expr, source, target, False)
    if fcx.unify(source.pointee, target.pointee):
        return _convert_pointer(fcx, expr, source, target, two_phase)
    steps = []
    for pointee in autoderef(fcx, source.pointee, expr.span):
        steps.append(pointee)
        if fcx.unify(pointee, target.pointee):
            return autoref(fcx, apply_derefs(fcx, expr, steps), target.is_mutable, two_phase)
    return None


def _convert_pointer(
    fcx: FnCtxt, expr: thir.Expr, source: Pointer, target: Pointer, two_phase: bool
) -> thir.Expr:
    """Gives `expr` the kind and mutability of `target`, keeping its pointee."""
    if type(source) is RawPtr:
        if source.is_mutable == target.is_mutable:
            return expr
        return thir.Coerce(expr.span, raw_ptr(source.pointee), "mut_to_const", expr)
    if type(target) is RawPtr:
        if target.is_mutable:
            make_mutable(fcx, expr)
        return raw_reborrow(expr, source.pointee, target.is_mutable)
    return reborrow(fcx, expr, source, target.is_mutable, two_phase)


def reborrow(
    fcx: FnCtxt, expr: thir.Expr, source: Pointer, mutable: bool, two_phase: bool
) -> thir.Expr:
    """`&*expr`. Of a shared reference that is a copy, except in what a closure captures."""
    may_capture = fcx.frame.mentioned and type(expr) in (thir.VarRef, thir.Field, thir.Deref)
    if not (source.is_mutable or may_capture or _merges_lifetimes(expr)):
        fcx.elided_reborrows.add(expr.span)
        return expr
    return autoref(fcx, thir.Deref(_value_span(expr), source.pointee, expr), mutable, two_phase)


def _merges_lifetimes(expr: thir.Expr) -> bool:
    """Whether rustc gives a `match` a lifetime of its own, and so blames it rather than an arm."""
    coerced_in_place = (thir.Block, thir.If)
    return type(expr) is thir.Match and any(
        type(arm.body) not in coerced_in_place and getattr(arm.body, "kind", None) != "never"
        for arm in expr.arms[1:]
    )


def _value_span(expr: thir.Expr) -> Span:
    """A block's value is its tail, which is where an error about its lifetime belongs."""
    while type(expr) is thir.Block and expr.tail is not None:
        expr = expr.tail
    return expr.span


def _mentions_unsized(fcx: FnCtxt, ty: Ty) -> bool:
    """A cheap test that every possible target of unsizing passes."""
    ty = fcx.shallow(ty)
    if type(ty) is Adt:
        return any(_mentions_unsized(fcx, arg) for arg in ty.args)
    return type(ty) is Slice or type(ty) is Dynamic


def _unsizes(fcx: FnCtxt, source: Ty, target: Ty, span: Span) -> bool:
    if not _mentions_unsized(fcx, target) or is_type_var(fcx.shallow(source)):
        return False
    predicates = unsize(fcx.infcx, fcx.env, fcx.resolve(source), fcx.resolve(target))
    for predicate in predicates or ():
        fcx.obligations.register(predicate, Cause(span))
    return predicates is not None


def _coerce_smart_pointer(fcx: FnCtxt, expr: thir.Expr, source: Ty, target: Ty) -> thir.Expr | None:
    if fcx.crate.find_lang("coerce_unsized") is None or not _mentions_unsized(fcx, target):
        return None
    goal = fcx.trait_ref("coerce_unsized", source, target)
    if not fcx.may_hold(goal):
        return None
    fcx.obligations.register(goal, Cause(expr.span))
    return thir.Coerce(_value_span(expr), target, "unsize", expr)


def signature_of(fcx: FnCtxt, ty: Ty, span: Span) -> FnPtr:
    signature = callable_signature(ty)
    assert signature is not None
    return fcx.normalize(signature, span)


def _coerce_to_fn_pointer(
    fcx: FnCtxt, expr: thir.Expr, source: Ty, target: FnPtr
) -> thir.Expr | None:
    if type(source) is Closure and _captures_anything(fcx, source):
        return None
    signature = signature_of(fcx, source, expr.span)
    if signature.is_unsafe and not target.is_unsafe:
        return None
    if not fcx.unify(FnPtr.make((target.is_unsafe, signature.head[1]), signature.args), target):
        return None
    if type(source) is Closure:
        return thir.Coerce(expr.span, target, "closure_to_fn", expr)
    if type(source) is FnDef:
        expr = thir.Coerce(expr.span, signature, "reify_fn", expr)
    if signature.is_unsafe != target.is_unsafe:
        expr = thir.Coerce(expr.span, target, "unsafe_fn", expr)
    return expr


def _captures_anything(fcx: FnCtxt, closure: Closure) -> bool:
    pending = fcx.closures.get(closure.definition)
    return pending is None or bool(pending.mentioned)


def rvalue_hint(fcx: FnCtxt, ty: Ty) -> Expectation:
    """No value has an unsized type, so such a type can only hint at the value's own."""
    ty = fcx.shallow(ty)
    return Hint(ty) if ty is STR or _is_unsized_form(fcx, ty) else ty


def _is_unsized_form(fcx: FnCtxt, ty: Ty) -> bool:
    if type(ty) is Adt and ty.args and _mentions_unsized(fcx, ty):
        return not fcx.may_hold(fcx.trait_ref("sized", ty))
    return type(ty) is Slice or type(ty) is Dynamic


class CoerceMany:
    """Finds one type for several expressions: the arms of a `match`, an array's elements.

    A later expression may widen the type, so read `exprs` only after the last `add`. Among
    `break`s, the first decides.
    """

    def __init__(self, fcx: FnCtxt, expected: Ty, *, widens: bool = True) -> None:
        self.fcx = fcx
        self.widens = widens
        self.ty = expected
        self.exprs: list[thir.Expr] = []

    def add(self, expr: thir.Expr, explain: Callable[[], Diagnostic] | None = None) -> None:
        """`explain` words the error if `expr` disagrees with those before it."""
        fcx = self.fcx
        if expr.ty is ERROR:
            self.ty = ERROR
        coerced = try_coerce(fcx, expr, self.ty)
        if coerced is None and self.exprs and self.widens:
            coerced = self._widen(expr)
        if coerced is None:
            if not fcx.is_erroneous(expr.ty, self.ty):
                use_own = explain is not None and self.exprs
                fcx.emit(explain() if explain and use_own else mismatched_expr(fcx, expr, self.ty))
            coerced, self.ty = expr, ERROR
        self.exprs.append(coerced)

    def _widen(self, expr: thir.Expr) -> thir.Expr | None:
        fcx = self.fcx
        previous, found = fcx.shallow(self.ty), fcx.shallow(expr.ty)
        wider = found
        if type(previous) in (FnDef, Closure) and type(found) in (FnDef, Closure):
            signatures = [signature_of(fcx, ty, expr.span) for ty in (previous, found)]
            wider = max(signatures, key=lambda signature: signature.is_unsafe)
        widened = []
        for each in (*self.exprs, expr):
            # What never yields a value goes straight to the new type.
            origin = each.operand if type(each) is thir.Coerce and each.kind == "never" else each
            coerced = try_coerce(fcx, origin, wider)
            if coerced is None:
                return None
            widened.append(coerced)
        self.ty, self.exprs = wider, widened[:-1]
        return widened[-1]
