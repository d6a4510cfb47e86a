"""Both sides of a closure: making one from its captures, and finding them again in its body."""

from __future__ import annotations

from oxidec.mir import body as mir
from oxidec.mir.build import places
from oxidec.mir.build.builder import Builder
from oxidec.mir.thir_walk import bindings_of, patterns_of, walk
from oxidec.mir.types import field_types, is_enum, pointee_of
from oxidec.resolve.defs import Def, Local
from oxidec.typeck import thir
from oxidec.typeck.body import thir_body
from oxidec.typeck.query import query
from oxidec.typeck.ty import FN_MUT, FN_ONCE, Closure, Ty, ref


def make_closure(b: Builder, expr: thir.ClosureExpr) -> mir.Rvalue:
    assert type(expr.ty) is Closure
    head = expr.definition.span
    body = thir_body(expr.definition)
    for matched in body.matched:
        places.mention(b, "match", _captured_place(b, matched), matched.use_span)
    fields: list[mir.Operand] = []
    for capture, ty in zip(body.captures, expr.ty.upvars.args, strict=True):
        place = _captured_place(b, capture)
        value: mir.Rvalue
        if capture.mode == "value":
            value = mir.Use(b.consume(place, ty, head))
        else:
            value = mir.Borrow(_borrow_kind(capture), place)
        field = b.cfg.new_temp(ty, capture.use_span, "capture")
        b.cfg.assign(head, field, value)
        fields.append(mir.Move(field, head))
    return mir.Aggregate(expr.ty, 0, fields)


def _captured_place(b: Builder, capture: thir.Capture) -> mir.Place:
    place = places.variable_place(b, capture.variable)
    ty = _binding_of(capture).variable_ty
    for index in capture.projections:
        projection: mir.Projection
        if index is None:
            projection = mir.Deref(pointee_of(ty))
        else:
            variant = 0 if is_enum(ty) else None
            projection = mir.Field(field_types(ty, variant, b.env)[index], index, variant)
        place, ty = places.project(b, place, projection), projection.ty
    return place


def _borrow_kind(capture: thir.Capture) -> str:
    """An immutable variable is borrowed uniquely, which leaves the error to the closure's body."""
    if capture.mode == "mutable" and not _binding_of(capture).is_mutable:
        return "unique"
    return capture.mode


def _binding_of(capture: thir.Capture) -> thir.BindingPat:
    return _declared_variables(capture.variable.owner)[capture.variable]


@query
def _declared_variables(definition: Def) -> dict[Local, thir.BindingPat]:
    body = thir_body(definition)
    patterns = [param.pattern for param in body.params]
    patterns += [pattern for expr in walk(body.value) for pattern in patterns_of(expr)]
    return {each.variable: each for pattern in patterns for each in bindings_of(pattern)}


def declare_environment(b: Builder, body: thir.Body) -> None:
    """Declares a closure's first argument, through which its body reaches what it captured."""
    closure = body.closure_ty
    assert type(closure) is Closure
    ty: Ty = closure if closure.kind is FN_ONCE else ref(closure, closure.kind is FN_MUT)
    place = b.cfg.new_temp(ty, body.definition.span)
    b.schedule_drop(place.local, b.scopes.innermost)
    if ty is not closure:
        place = place.project(mir.Deref(closure))
    for index, capture in enumerate(body.captures):
        field = place.project(mir.Field(closure.upvars.args[index], index))
        if capture.mode != "value":
            field = field.project(mir.Deref(capture.ty))
        b.captures[capture.variable, capture.projections] = field
