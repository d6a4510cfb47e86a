"""Finds the writes and mutable borrows of places that may not be changed.

On the way it notes the variables that do need their `mut`.
"""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.borrowck.accesses import ASSIGNMENTS, MUTABLE_BORROWS, Access, BodyFacts
from oxidec.borrowck.places import path_key, prefix, type_before
from oxidec.borrowck.points import Change, Ranges, covers
from oxidec.mir import body as mir
from oxidec.resolve.defs import Local
from oxidec.support.node import Node
from oxidec.typeck import thir
from oxidec.typeck.ty import Pointer, RawPtr


class IllegalMutation(Node):
    """`culprit` is a prefix of the accessed place: a variable, a capture or a pointer's target."""

    access: Access
    culprit: mir.Place


def check_mutability(facts: BodyFacts) -> Iterator[IllegalMutation]:
    assigned = _ever_assigned(facts)
    reported = facts.immutable_accesses
    for access in facts.accesses:
        if access.kind not in ASSIGNMENTS and access.kind not in MUTABLE_BORROWS:
            continue
        place = access.place
        if place.local in assigned:
            # Before its first value, an assignment is the initialisation and all else is E0381.
            if not covers(assigned[place.local], access.point):
                continue
        elif access.kind in ASSIGNMENTS and not place.projections:
            continue
        culprit = _immutable_prefix(facts, place, needs_only_uniqueness=access.kind == "unique")
        if culprit is not None and (key := (path_key(place), access.span)) not in reported:
            reported.add(key)
            yield IllegalMutation(access, culprit)


def _ever_assigned(facts: BodyFacts) -> dict[int, Ranges]:
    """Where variables may have had a value, but for those that get just one, when declared."""
    locals_: list[int] = []
    changes: list[Change] = []
    for local, accesses in facts.by_local.items():
        declaration = facts.body.locals[local]
        if declaration.variable is None or declaration.role is not None:
            continue
        own = [(a.point, local, a.kind == "assign") for a in accesses if a.is_definition]
        count = facts.is_argument(local) + sum(value for _, _, value in own)
        if count > 1 or declaration.variable in facts.variables.without_initializer:
            locals_.append(local)
            changes += own
    ranges = facts.points.since(sorted(changes), filter(facts.is_argument, locals_))
    return {local: ranges.get(local, []) for local in locals_}


def _immutable_prefix(
    facts: BodyFacts, place: mir.Place, needs_only_uniqueness: bool
) -> mir.Place | None:
    """Past a `&mut`, what holds it need not be mutable, but must still not be shared."""
    body = facts.body
    capture, capture_depth = facts.capture_in(place) or (None, -1)
    for depth in range(len(place.projections), 0, -1):
        is_captured_place = depth == capture_depth and not needs_only_uniqueness
        if capture is not None and is_captured_place and _is_owned(facts, capture):
            _note_mutated(facts, capture.variable)
            if not capture.is_mutable:
                return prefix(place, depth)
        base = type_before(body, place, depth - 1)
        if isinstance(base, Pointer):
            if not base.is_mutable:
                return prefix(place, depth)
            if type(base) is RawPtr:
                return None
            needs_only_uniqueness = True
    declaration = body.locals[place.local]
    if needs_only_uniqueness:
        return None
    _note_mutated(facts, declaration.variable)
    return None if declaration.is_mutable else mir.Place(place.local)


def _is_owned(facts: BodyFacts, capture: thir.Capture) -> bool:
    """If not, whether the pointers on the way allow a change is checked where it is captured."""
    return not any(isinstance(ty, Pointer) for ty in facts.variables.types_along(capture))


def _note_mutated(facts: BodyFacts, variable: Local | None) -> None:
    if variable is not None:
        facts.variables.mutated.add(variable)
