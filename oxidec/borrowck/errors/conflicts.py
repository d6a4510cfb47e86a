"""Explains accesses that break a loan: the borrow, the access, and why the borrow still matters."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.borrowck.accesses import ASSIGNMENTS, Access, BodyFacts
from oxidec.borrowck.errors.dangling import dangling_borrow
from oxidec.borrowck.errors.explain import Explainer
from oxidec.borrowck.errors.naming import consuming_call, quoted
from oxidec.borrowck.loans import Conflict
from oxidec.borrowck.places import path_key
from oxidec.borrowck.regions.terms import has_regions
from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.mir import body as mir
from oxidec.mir.types import pointee_of
from oxidec.typeck.body import thir_body
from oxidec.typeck.ty import Ref

_ADJECTIVES = {"shared": "immutable", "raw": "immutable", "unique": "unique"}
"""Any other borrow is "mutable"."""


def conflict_errors(explainer: Explainer, conflicts: list[Conflict]) -> Iterator[Diagnostic]:
    """One for each access, and one for each borrow that outlives the function."""
    reported: set[object] = set()
    bad_reservations: set[object] = set()
    for conflict in conflicts:
        access, borrow = conflict.access, conflict.loan.borrow
        path = path_key(access.place)
        if access.kind == "activation" and path in bad_reservations:
            continue
        is_end = access.kind in ("dead", "drop")
        site = (path, access.span, access.kind in ASSIGNMENTS and _is_told_apart(access.place))
        is_repeat = site in reported
        reported.add(site)
        if is_end:
            key = (path_key(mir.Place(borrow.place.local)), borrow.span)
            is_faulted = (*key, False) in reported or key in explainer.facts.immutable_accesses
            if not is_faulted and (not is_repeat or conflict.is_at_exit):
                reported.add((*key, False))
                yield dangling_borrow(explainer, conflict)
        elif not is_repeat:
            if access.kind == "two_phase":
                bad_reservations.add(path)
            yield _conflict_error(explainer, conflict)


def _is_told_apart(place: mir.Place) -> bool:
    """Behind a field that has regions, rustc reports both the read and the write of a `+=`."""
    return any(type(step) is mir.Field and has_regions(step.ty) for step in place.projections)


def _conflict_error(explainer: Explainer, conflict: Conflict) -> Diagnostic:
    facts, access, borrow = explainer.facts, conflict.access, conflict.loan.borrow
    if borrow.kind == "fake":
        return _changed_under_test(explainer, conflict)
    name, borrowed = quoted(facts, access.place), quoted(facts, borrow.place, "the value")
    noun = "borrow"
    if access.kind in ASSIGNMENTS:
        message = f"cannot assign to {name} because it is borrowed"
        diagnostic = error("E0506", message, access.span, "this would change the borrowed value")
    elif access.kind == "move":
        message = f"cannot move out of {name} because it is borrowed"
        diagnostic = error("E0505", message, access.span, f"{name} is moved here")
    elif _is_reborrow(facts, access):
        target = access.place.project(mir.Deref(pointee_of(facts.body.type_of(access.place))))
        reborrow = Access("shared", target, access.span, access.point)
        diagnostic, noun = _second_borrow(explainer, reborrow, borrow)
    elif access.kind in ("copy", "discriminant", "length"):
        message = f"cannot use {name} because it was mutably borrowed"
        span = facts.capturing_use(access.point) or access.span
        diagnostic = error("E0503", message, span, "this reads the borrowed value")
    else:
        diagnostic, noun = _second_borrow(explainer, access, borrow)
    if access is borrow:
        diagnostic.labels[
            0
        ].text = f"{name} was borrowed here in the previous iteration of the loop"
    else:
        text = f"{borrowed} is borrowed here" if noun == "borrow" else f"the {noun} starts here"
        diagnostic.label(borrow.span, text)
    for each in dict.fromkeys([borrow, access]):
        if (use := facts.capturing_use(each.point)) and use is not diagnostic.span:
            diagnostic.label(use, f"the closure captures {quoted(facts, each.place)} for this")
    return explainer.explain(diagnostic, conflict, explainer.reason(conflict), noun)


def _is_reborrow(facts: BodyFacts, access: Access) -> bool:
    is_reference = access.kind == "copy" and type(facts.body.type_of(access.place)) is Ref
    return is_reference and access.span in thir_body(facts.body.definition).elided_reborrows


def _second_borrow(explainer: Explainer, access: Access, borrow: Access) -> tuple[Diagnostic, str]:
    """Also says what to call the first one."""
    name = quoted(explainer.facts, access.place)
    first, second = (_ADJECTIVES.get(each.kind, "mutable") for each in (borrow, access))
    if first == second == "unique":
        code, message = "E0524", f"two closures require unique access to {name} at the same time"
    elif second == "unique":
        code, message = (
            "E0500",
            f"closure requires unique access to {name} but it is already borrowed",
        )
    elif first == "unique":
        code = "E0501"
        message = f"cannot borrow {name} as {second} because a closure requires unique access"
    elif first == second:
        code, message = "E0499", f"cannot borrow {name} as mutable more than once at a time"
    else:
        code = "E0502"
        message = f"cannot borrow {name} as {second} because it is also borrowed as {first}"
    label = f"a second {second} borrow" if first == second else f"the {second} borrow"
    diagnostic = error(code, message, access.span, f"{label} happens here")
    if code in ("E0499", "E0502") and _are_elements(explainer, access, borrow):
        diagnostic.help(
            "indexes are not compared: `split_at_mut` gives two parts that are disjoint"
        )
    return diagnostic, "first borrow" if first == second else f"{first} borrow"


def _are_elements(explainer: Explainer, *accesses: Access) -> bool:
    def is_element(access: Access) -> bool:
        call = consuming_call(explainer.facts, access.point)
        is_overloaded = call is not None and call.origin == "index"
        return is_overloaded or any(type(step) is mir.Index for step in access.place.projections)

    return accesses[0] is not accesses[1] and all(map(is_element, accesses))


def _changed_under_test(explainer: Explainer, conflict: Conflict) -> Diagnostic:
    facts, access, borrow = explainer.facts, conflict.access, conflict.loan.borrow
    holder = facts.assigned_local(borrow.point)
    where = "indexing expression" if holder and holder.role == "fake_index" else "match guard"
    action = "assign" if access.kind in ASSIGNMENTS else "mutably borrow"
    message = f"cannot {action} {quoted(facts, access.place)} in {where}"
    diagnostic = error("E0510", message, access.span, f"cannot {action}")
    return diagnostic.label(borrow.span, f"this has been tested, so the {where} may not change it")
