"""Types that inference could not determine, reported where an annotation would settle them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.typeck import thir
from oxidec.typeck.printing import show
from oxidec.typeck.traits import Obligation
from oxidec.typeck.ty import (
    Closure,
    FnDef,
    Infer,
    Term,
    Ty,
)

if TYPE_CHECKING:
    from oxidec.typeck.body.context import FnCtxt


def _open_variables(term: Term) -> list[Term]:
    return [part for part in term.walk() if type(part) is Infer]


def _declaration_of(fcx: FnCtxt, variables: list[Term]) -> thir.Pat | None:
    """The first `let` or closure parameter whose type holds one of `variables`."""
    for pattern in fcx.declarations:
        ty = fcx.resolve(pattern.ty)
        is_written = not pattern.span.file.is_library or fcx.crate.is_library
        if is_written and type(ty) not in (Closure, FnDef) and set(variables) & set(ty.walk()):
            return pattern
    return None


def _suggest_annotation(fcx: FnCtxt, diagnostic: Diagnostic, pattern: thir.Pat) -> Diagnostic:
    ty = fcx.resolve(pattern.ty)
    shown = "/* Type */" if type(ty) is Infer else show(ty)
    annotated = f"{pattern.span.snippet()}: {shown}"
    return diagnostic.suggest("give it an explicit type", pattern.span, annotated)


def annotations_needed(fcx: FnCtxt, ty: Ty, span: Span) -> Diagnostic:
    variable = _open_variables(ty)[0]
    code, what = ("E0284", "constant") if variable.head[0] == "const" else ("E0282", "type")
    pattern = _declaration_of(fcx, [variable])
    if pattern is None:
        return error(code, "type annotations needed", span, f"cannot infer this {what}")
    diagnostic = error(code, "type annotations needed", pattern.span)
    if not pattern.span.contains(span):
        diagnostic.label(span, "the type must be known by this point")
    return _suggest_annotation(fcx, diagnostic, pattern)


def point_at_declaration(fcx: FnCtxt, diagnostic: Diagnostic, stuck: list[Obligation]) -> None:
    """Moves the primary span of an ambiguous bound to the variable that it leaves open."""
    if diagnostic.code not in ("E0282", "E0283", "E0284"):
        return
    predicates = [each.predicate for each in stuck if each.cause.span is diagnostic.span]
    variables = [var for each in predicates for var in _open_variables(fcx.resolve(each))]
    pattern = _declaration_of(fcx, variables)
    if pattern is not None:
        for label in diagnostic.labels:
            label.is_primary = False
        _suggest_annotation(fcx, diagnostic.label(pattern.span, primary=True), pattern)
