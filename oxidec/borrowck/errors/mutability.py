"""Explains why a place may not be changed, and what would allow it."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.borrowck.accesses import ASSIGNMENTS, BodyFacts
from oxidec.borrowck.errors.naming import binding_of, name_of, overloaded_source, quoted
from oxidec.borrowck.mutability import IllegalMutation
from oxidec.borrowck.places import prefix
from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.typeck import thir
from oxidec.typeck.printing import show
from oxidec.typeck.ty import RawPtr


def illegal_mutations(facts: BodyFacts, found: list[IllegalMutation]) -> Iterator[Diagnostic]:
    """All mutable borrows of a variable that lacks `mut` are one error, at its declaration."""
    borrows: dict[int, list[IllegalMutation]] = {}
    for each in found:
        if each.access.kind in ASSIGNMENTS and not each.access.place.projections:
            yield _reassignment(facts, each)
        elif each.access.kind in ASSIGNMENTS or not _lacks_mut(facts, each.culprit):
            yield _mutation(facts, each)
        else:
            borrows.setdefault(each.culprit.local, []).append(each)
    for local, group in borrows.items():
        diagnostic = _mutation(facts, group[0])
        if len(group) > 1:
            diagnostic.labels.clear()
            diagnostic.label(facts.body.locals[local].span, "not mutable", primary=True)
            for each in group[:10]:
                diagnostic.label(each.access.span, "cannot borrow as mutable")
        yield diagnostic


def _lacks_mut(facts: BodyFacts, place: mir.Place) -> bool:
    binding = binding_of(facts, place)
    return not place.projections and binding is not None and binding.by_ref is None


def _reassignment(facts: BodyFacts, found: IllegalMutation) -> Diagnostic:
    access = found.access
    local, name = access.place.local, quoted(facts, access.place)
    if facts.is_argument(local):
        message = f"cannot assign to immutable argument {name}"
        diagnostic = error("E0384", message, access.span, "this would change it")
    else:
        message = f"cannot assign twice to immutable variable {name}"
        first = next(each for each in facts.by_local[local] if each.kind == "assign")
        if first.span is access.span:
            diagnostic = error("E0384", message, access.span, "the loop may run this again")
        else:
            diagnostic = error("E0384", message, access.span, "it is assigned again here")
            declaration = facts.body.locals[local]
            is_late = declaration.variable in facts.variables.without_initializer
            diagnostic.label(first.span if is_late else declaration.span, "its first value")
    _suggest_mut(diagnostic, binding_of(facts, access.place))
    return diagnostic


def _suggest_mut(diagnostic: Diagnostic, binding: thir.BindingPat | None) -> None:
    if binding is None or binding.span.context is not None:
        return
    if binding.by_ref is None:
        diagnostic.suggest("make the variable mutable", binding.span.start(), "mut ")
    else:
        diagnostic.help("this variable is a reference: write `*` before it to change the value")


def _mutation(facts: BodyFacts, found: IllegalMutation) -> Diagnostic:
    access = found.access
    name = quoted(facts, access.place, "data")
    if access.kind in ASSIGNMENTS:
        diagnostic = error("E0594", f"cannot assign to {name}", access.span, "cannot assign")
    else:
        message = f"cannot borrow {name} as mutable"
        diagnostic = error("E0596", message, access.span, "cannot borrow as mutable")
    diagnostic.message += _explain(facts, diagnostic, found)
    if use := facts.capturing_use(access.point):
        diagnostic.label(use, "the closure changes it here")
    return diagnostic


def _explain(facts: BodyFacts, diagnostic: Diagnostic, found: IllegalMutation) -> str:
    """Adds advice, and returns the reason as the end of a sentence."""
    culprit, place = found.culprit, found.access.place
    depth, declaration = len(culprit.projections), facts.body.locals[culprit.local]
    capture, capture_depth = facts.capture_in(place) or (None, -1)
    is_whole = name_of(facts, culprit) == name_of(facts, place)
    subject = "it" if is_whole else quoted(facts, culprit)
    if depth == 0 or (capture and depth == capture_depth and None not in capture.projections):
        _suggest_mut(diagnostic, binding_of(facts, culprit))
        return f", as {subject} is not declared as mutable"
    if capture is not None and depth == 1:
        diagnostic.label(facts.body.definition.span, "this closure must be `Fn`")
        diagnostic.help("take the closure as `FnMut`, or keep the value in a `Cell`")
        return ", as it is a captured variable in a `Fn` closure"
    if declaration.static is not None and depth == 1:
        diagnostic.note("this `static` is not `mut`", declaration.static.span)
        return f", as {subject} is an immutable static item"
    if declaration.role == "guard_ref" and depth == 1:
        return ", as it is immutable for the pattern guard"
    if depth == 1 and (source := overloaded_source(facts, culprit.local)):
        noun, trait = ("an index", "Index") if source[0] == "index" else ("a dereference", "Deref")
        diagnostic.help(f"that needs `{trait}Mut`, which `{show(source[1])}` does not implement")
        return f", as it is in {noun} of `{show(source[1])}`"
    pointer = prefix(culprit, depth - 1)
    if type(facts.body.type_of(pointer)) is RawPtr:
        return ", as it is behind a `*const` pointer"
    _suggest_mutable_reference(facts, diagnostic, pointer)
    return ", as it is behind a `&` reference"


def _suggest_mutable_reference(
    facts: BodyFacts, diagnostic: Diagnostic, pointer: mir.Place
) -> None:
    if name := name_of(facts, pointer):
        diagnostic.labels[0].text = f"`{name}` is a `&` reference, which only allows reading"
    declaration = facts.body.locals[pointer.local]
    if pointer.projections or declaration.variable is None:
        return
    written = declaration.annotation_span
    if written is None and declaration.matched_span is None:
        first = next((a for a in facts.by_local[pointer.local] if a.kind == "assign"), None)
        written = first.span if first else None
    if written is not None and (position := _after_ampersand(written)):
        diagnostic.suggest("make it a mutable reference", position, "mut ")


def _after_ampersand(written: Span) -> Span | None:
    """Where `mut` would go in a type or expression that starts with `&` or `&'a`."""
    text = written.snippet()
    if written.context is not None or not text.startswith("&"):
        return None
    offset = written.lo + (text.find(" ") + 1 if text.startswith("&'") else 1)
    return Span(written.file, offset, offset)
