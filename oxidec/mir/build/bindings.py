"""Declares a pattern's variables, and gives them their values once it has matched."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.build.builder import Builder
from oxidec.mir.build.scopes import Scope
from oxidec.mir.thir_walk import bindings_of
from oxidec.support.node import Node
from oxidec.typeck import thir
from oxidec.typeck.collect import adt_def
from oxidec.typeck.ty import HAS_REGION, Adt, Tuple, Ty


class Binding(Node):
    pattern: thir.BindingPat
    source: mir.Place


def is_simple(binding: thir.BindingPat) -> bool:
    return binding.by_ref is None and binding.subpattern is None


def declare(
    b: Builder, binding: thir.BindingPat, matched_span: Span | None, is_initialized: bool = True
) -> int:
    """A guard is lowered once for each alternative before it, and its variables declared once."""
    variable = binding.variable
    if variable in b.variables:
        return b.variables[variable].local
    declaration = mir.LocalDecl(binding.variable_ty, binding.span, binding.is_mutable, variable)
    declaration.matched_span = matched_span
    local = b.cfg.new_local(declaration)
    b.variables[variable] = mir.Place(local)
    if is_initialized and not binding.is_mutable:
        b.fixed.add(local)
    return local


def declare_all(b: Builder, pattern: thir.Pat, matched_span: Span, scope: Scope) -> None:
    """Schedules the drops in declaration order, whichever order the variables are bound in."""
    for binding in bindings_of(pattern):
        local = declare(b, binding, matched_span)
        scope.releases.append((local, False))
        b.schedule_drop(local, scope)


def bind(b: Builder, binding: Binding) -> mir.Place:
    pattern, span = binding.pattern, binding.pattern.span
    variable = b.variables[pattern.variable]
    value: mir.Rvalue
    if pattern.by_ref is None:
        value = mir.Use(b.consume(binding.source, pattern.ty, span))
    else:
        value = mir.Borrow("mutable" if pattern.by_ref else "shared", binding.source)
    b.cfg.push(mir.StorageLive(span, variable.local))
    b.cfg.assign(span, variable, value)
    return variable


def bind_all(b: Builder, bound: Sequence[Binding]) -> None:
    for binding in bound:
        bind(b, binding)


def annotate_place(b: Builder, annotation: Ty | None, place: mir.Place, span: Span) -> None:
    if annotation is not None and annotation.flags & HAS_REGION and place.local >= 0:
        b.cfg.push(mir.AscribeType(span, place, annotation, False))


def annotate_variables(b: Builder, let: thir.LetStmt) -> None:
    """A variable has just the written type, so later assignments to it must fit that too."""
    if let.annotation is None:
        return
    span = let.annotation_span or let.span
    for binding, annotation in _annotated(let.pattern, let.annotation):
        place = b.variables[binding.variable]
        declaration = b.cfg.locals[place.local]
        declaration.annotation, declaration.annotation_span = annotation, span
        b.cfg.push(mir.AscribeType(span, place, annotation, True))


def _annotated(pattern: thir.Pat, annotation: Ty) -> Iterator[tuple[thir.BindingPat, Ty]]:
    if not annotation.flags & HAS_REGION:
        return
    if type(pattern) is thir.BindingPat and pattern.by_ref is None:
        yield pattern, annotation
    elif type(pattern) is thir.FieldsPat and type(annotation) is Tuple:
        for index, field in pattern.fields:
            yield from _annotated(field, annotation.args[index])
    elif type(pattern) is thir.FieldsPat and type(annotation) is Adt:
        declared = adt_def(annotation.head).variants[pattern.variant or 0].fields
        for index, field in pattern.fields:
            yield from _annotated(field, declared[index].ty_with(annotation.args))
