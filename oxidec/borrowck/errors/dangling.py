"""Explains borrows that last longer than what they borrow."""

from __future__ import annotations

from oxidec.borrowck.accesses import Access, BodyFacts
from oxidec.borrowck.errors.explain import Explainer, LaterUse, Outlasts, Reason
from oxidec.borrowck.errors.naming import body_noun, name_of, quoted
from oxidec.borrowck.errors.regions import demander, note_bound
from oxidec.borrowck.loans import Conflict
from oxidec.borrowck.places import is_prefix, type_before
from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.mir import body as mir
from oxidec.mir.types import has_destructor, is_box
from oxidec.typeck.printing import show
from oxidec.typeck.ty import Closure, Ty


def dangling_borrow(explainer: Explainer, conflict: Conflict) -> Diagnostic:
    facts, borrow = explainer.facts, conflict.loan.borrow
    reason = explainer.reason(conflict)
    owner = _owner_with_destructor(facts.body, borrow.place)
    if owner is not None and not is_prefix(borrow.place, conflict.access.place):
        return _borrowed_during_drop(explainer, conflict, reason, owner)
    name = name_of(facts, borrow.place)
    is_capture = name is not None and facts.capturing_use(borrow.point)
    if is_capture and type(reason) is LaterUse and _makes_closure(facts, reason.access):
        diagnostic = _outliving_closure(facts, borrow, "block")
        return explainer.explain(diagnostic, conflict, reason)
    if type(reason) is Outlasts and not reason.cause.is_from_closure:
        category = reason.cause.category
        if is_capture and category in ("return", "opaque", "argument", "capture"):
            return _escaping_closure(explainer, conflict, reason)
        if category == "return":
            return _returned_borrow(explainer, conflict, reason)
        carrier = explainer.names.carrier(reason.region)
        is_captured = carrier is not None and carrier.argument is None
        if category == "assignment" and is_captured and not _is_named(explainer, reason):
            return _escaping_local(explainer, conflict, reason)
    if name is None:
        return _dropped_temporary(explainer, conflict, reason)
    span = facts.capturing_use(borrow.point) or borrow.span
    diagnostic = error("E0597", f"`{name}` does not live long enough", span, "borrowed here")
    if span is not borrow.span:
        diagnostic.label(borrow.span, "this closure captures it")
    declaration = facts.body.locals[borrow.place.local]
    if declaration.variable is not None:
        diagnostic.label(declaration.span, f"`{declaration.variable.name}` is declared here")
    diagnostic.label(conflict.access.span, f"`{name}` is dropped here while still borrowed")
    return explainer.explain(diagnostic, conflict, reason)


def _is_named(explainer: Explainer, reason: Outlasts) -> bool:
    return explainer.names.written_name(reason.region) is not None


def _owner_with_destructor(body: mir.Body, place: mir.Place) -> Ty | None:
    """The outermost type with a destructor that `place` is a part of."""
    for depth, projection in enumerate(place.projections):
        base = type_before(body, place, depth)
        if type(projection) is mir.Field and has_destructor(base) and not is_box(base):
            return base
    return None


def _borrowed_during_drop(
    explainer: Explainer, conflict: Conflict, reason: Reason, owner: Ty
) -> Diagnostic:
    borrow, access = conflict.loan.borrow, conflict.access
    message = "borrow may still be in use when destructor runs"
    diagnostic = error("E0713", message, borrow.span, "borrowed here")
    dropped = quoted(explainer.facts, access.place, "the temporary")
    text = f"{dropped} is dropped here, and the destructor of `{show(owner)}` needs sole access"
    return explainer.explain(diagnostic.label(access.span, text), conflict, reason)


def _makes_closure(facts: BodyFacts, use: Access) -> bool:
    """Whether `use` is a capture, or the `let` that stores a closure."""
    here = facts.points.at(use.point)
    if type(here) is mir.FakeRead and here.cause == "let":
        return type(facts.body.type_of(here.place)) is Closure
    return facts.capturing_use(use.point) is not None


def _outliving_closure(facts: BodyFacts, borrow: Access, noun: str) -> Diagnostic:
    name = quoted(facts, borrow.place)
    message = (
        f"closure may outlive the current {noun}, but it borrows {name}, which the {noun} owns"
    )
    diagnostic = error("E0373", message, borrow.span, f"may outlive {name}")
    diagnostic.label(facts.capturing_use(borrow.point) or borrow.span, f"{name} is borrowed here")
    return diagnostic.suggest("let the closure own what it uses", borrow.span.start(), "move ")


def _escaping_closure(explainer: Explainer, conflict: Conflict, reason: Outlasts) -> Diagnostic:
    facts = explainer.facts
    diagnostic = _outliving_closure(facts, conflict.loan.borrow, body_noun(facts))
    if reason.cause.category in ("return", "opaque"):
        diagnostic.note("the closure is returned here", reason.cause.span)
    else:
        region = explainer.names.introduce(diagnostic, reason.region)
        text = f"{demander(reason.cause)} requires the closure to outlive {region}"
        note_bound(diagnostic.note(text, reason.cause.span), reason.cause)
    return diagnostic


def _returned_borrow(explainer: Explainer, conflict: Conflict, reason: Outlasts) -> Diagnostic:
    facts, borrow = explainer.facts, conflict.loan.borrow
    name, returned = name_of(facts, borrow.place), reason.cause.span
    if name is None:
        what = "temporary value"
    elif borrow.place.projections:
        what = f"local data `{name}`"
    else:
        kind = "function parameter" if facts.is_argument(borrow.place.local) else "local variable"
        what = f"{kind} `{name}`"
    is_direct = returned.lo == borrow.span.lo and returned.hi == borrow.span.hi
    message = f"cannot return {'reference to' if is_direct else 'value referencing'} {what}"
    label = f"this refers to data that the {body_noun(facts)} drops when it returns"
    diagnostic = error("E0515", message, returned, label)
    if name is None:
        diagnostic.label(facts.body.locals[borrow.place.local].span, "the temporary is made here")
    elif not is_direct:
        diagnostic.label(borrow.span, f"`{name}` is borrowed here")
    return diagnostic.help("return an owned value, or borrow from something that the caller keeps")


def _escaping_local(explainer: Explainer, conflict: Conflict, reason: Outlasts) -> Diagnostic:
    borrow = conflict.loan.borrow
    message = "borrowed data escapes outside of closure"
    diagnostic = error("E0521", message, reason.cause.span, "the borrow escapes the closure here")
    if carrier := explainer.names.carrier(reason.region):
        diagnostic.label(carrier.span, "this is declared outside the closure")
    return diagnostic.label(borrow.span, "this borrow is valid only inside the closure")


def _dropped_temporary(explainer: Explainer, conflict: Conflict, reason: Reason) -> Diagnostic:
    span = explainer.facts.body.locals[conflict.loan.borrow.place.local].span
    message = "temporary value dropped while borrowed"
    diagnostic = error("E0716", message, span, "this makes a temporary value")
    diagnostic.label(conflict.access.span, "the temporary is dropped here")
    if type(reason) is LaterUse:
        diagnostic.help("keep the value in a variable, with `let`, so that it lives longer")
    return explainer.explain(diagnostic, conflict, reason)
