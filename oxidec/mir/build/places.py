"""Lowers expressions to places.

A closure may name a variable of which it captures only parts. Such a place has a negative local,
which stands for the variable, until projections lead it to a captured part. One that never gets
there is only ever mentioned, as by `let _ = x`, and must not reach the MIR.
"""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import FatalError, unsupported
from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.build import exprs, operands, promotion
from oxidec.mir.build.builder import Builder
from oxidec.resolve.defs import Local
from oxidec.typeck import thir
from oxidec.typeck.ty import BOOL, USIZE, Array, Pointer, Slice, Ty, Value, raw_ptr, ref

PLACE_EXPRS = frozenset([thir.VarRef, thir.StaticRef, thir.Field, thir.Index, thir.Deref])


def as_place(b: Builder, expr: thir.Expr, fake_borrows: list[mir.Place] | None = None) -> mir.Place:
    """`fake_borrows` is given under an index that could change what an inner one has checked."""
    if type(expr) is thir.VarRef:
        return variable_place(b, expr.variable)
    if type(expr) is thir.Field:
        return project(b, as_place(b, expr.base, fake_borrows), mir.Field(expr.ty, expr.index))
    if type(expr) is thir.Deref:
        base = expr.base
        if type(base) not in PLACE_EXPRS and isinstance(base.ty, Pointer):
            return operands.as_temp(b, base).project(mir.Deref(expr.ty))
        return project(b, as_place(b, base, fake_borrows), mir.Deref(expr.ty))
    if type(expr) is thir.Index:
        return _index(b, expr, fake_borrows)
    if type(expr) is thir.StaticRef:
        return _static(b, expr)
    return _temporary(b, expr)


def is_captured(place: mir.Place) -> bool:
    """False for what a closure only mentions."""
    return place.local >= 0


def variable_place(b: Builder, variable: Local) -> mir.Place:
    place = b.variables.get(variable)
    if place is None:
        b.outer_variables.append(variable)
        place = b.captures.get((variable, ())) or mir.Place(-len(b.outer_variables))
        b.variables[variable] = place
    return place


def project(b: Builder, base: mir.Place, projection: mir.Projection) -> mir.Place:
    place = mir.Place(base.local, (*base.projections, projection))
    if is_captured(place):
        return place
    path = tuple(step.index if type(step) is mir.Field else None for step in place.projections)
    return b.captures.get((b.outer_variables[~place.local], path), place)


def mention(b: Builder, cause: str, place: mir.Place, span: Span) -> None:
    if is_captured(place):
        b.cfg.push(mir.FakeRead(span, cause, place))


def known_length(ty: Ty) -> int | None:
    return ty.length.head if type(ty) is Array and type(ty.length) is Value else None


def _temporary(b: Builder, expr: thir.Expr) -> mir.Place:
    if expr in b.promotions:
        return promotion.promoted_place(b, expr, b.promotions.pop(expr))
    scope = None if b.is_promoted else b.extended.get(expr, b.scopes.temporaries)
    place = b.cfg.new_temp(expr.ty, expr.span, "eternal" if scope is None else None)
    if scope is not None:
        b.begin_storage(place.local, scope, expr.span)
    exprs.lower_into(b, place, expr)
    if scope is not None:
        b.schedule_drop(place.local, scope)
    return place


def _static(b: Builder, expr: thir.StaticRef) -> mir.Place:
    ty = raw_ptr(expr.ty, True) if expr.definition.node.is_mut else ref(expr.ty)
    address = b.cfg.new_temp(ty, expr.span, "static_ref")
    b.cfg.locals[address.local].static = expr.definition
    b.cfg.assign(expr.span, address, mir.Use(mir.StaticAddress(ty, expr.span, expr.definition)))
    return address.project(mir.Deref(expr.ty))


def _index(b: Builder, expr: thir.Index, outer_fakes: list[mir.Place] | None) -> mir.Place:
    fakes = outer_fakes
    if fakes is None and not operands.only_reads(b, expr.index):
        fakes = []
    base = as_place(b, expr.base, fakes)
    index = _index_local(b, expr.index)
    _check_bounds(b, expr, base, index)
    if outer_fakes is not None:
        outer_fakes += _freeze_pointers(b, base, expr.span)
    else:
        for fake in fakes or ():
            b.cfg.push(mir.FakeRead(expr.span, "index", fake))
    return base.project(mir.Index(expr.ty, index.local))


def _index_local(b: Builder, index: thir.Expr) -> mir.Place:
    """A local that keeps the checked value until the place is used."""
    if type(index) is thir.VarRef:
        place = variable_place(b, index.variable)
        if place.local in b.fixed and not place.projections:
            return place
    return operands.as_temp(b, index)


def _check_bounds(b: Builder, expr: thir.Index, base: mir.Place, index: mir.Place) -> None:
    cfg, span = b.cfg, expr.span
    count = known_length(expr.base.ty)
    length: mir.Operand
    if count is None:
        if not is_captured(base):
            raise FatalError(unsupported("indexing a slice that a closure does not capture", span))
        length = cfg.compute(USIZE, span, mir.Len(base))
    else:
        length = mir.Scalar(USIZE, span, count)
        if not base.is_indirect:
            mention(b, "index", base, span)
        literal = expr.index.value if type(expr.index) is thir.Literal else None
        if isinstance(literal, int) and literal < count:
            return
    position = mir.Copy(index, expr.index.span)
    is_inside = cfg.compute(BOOL, span, mir.BinaryOp("<", position, length))
    cfg.check(span, is_inside, True, "bounds", length, position)


def _freeze_pointers(b: Builder, base: mir.Place, span: Span) -> list[mir.Place]:
    """Fake borrows of the pointers that lead to a slice, whose length has just been checked."""
    fakes: list[mir.Place] = []
    if type(b.cfg.type_of(base)) is not Slice:
        return fakes
    for depth in reversed(range(len(base.projections))):
        prefix = mir.Place(base.local, base.projections[:depth])
        ty = b.cfg.type_of(prefix)
        if type(base.projections[depth]) is mir.Deref:
            fakes.append(b.cfg.new_temp(ref(ty), span, "fake_index"))
            b.cfg.assign(span, fakes[-1], mir.Borrow("fake", prefix))
        elif type(ty) is Slice:
            break
    return fakes
