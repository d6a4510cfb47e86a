"""What to call places, and the calls that they take part in."""

from __future__ import annotations

from oxidec.borrowck.accesses import BodyFacts
from oxidec.borrowck.places import type_before
from oxidec.mir import body as mir
from oxidec.mir.types import pointee_of
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck import thir
from oxidec.typeck.collect import adt_def
from oxidec.typeck.ty import Adt, FnDef, Ty

_Step = str | None
"""A field or an index as it is written, or `None` for a dereference."""


def name_of(facts: BodyFacts, place: mir.Place) -> str | None:
    """`None` for a temporary and for any part of one."""
    declaration = facts.body.locals[place.local]
    steps: list[_Step] = []
    if found := facts.capture_in(place):
        capture, skipped = found
        root, steps = capture.variable.name, _captured_steps(facts, capture)
    elif declaration.static is not None:
        root, skipped = declaration.static.name, 1
    elif declaration.variable in facts.variables.declared:
        assert declaration.variable is not None
        root, skipped = declaration.variable.name, declaration.role == "guard_ref"
    else:
        return None
    for depth in range(skipped, len(place.projections)):
        steps.append(_step(type_before(facts.body, place, depth), place.projections[depth]))
    stars = 0
    for step in steps:
        root, stars = (root, stars + 1) if step is None else (root + step, 0)
    return "*" * stars + root


def quoted(facts: BodyFacts, place: mir.Place, otherwise: str = "a value") -> str:
    name = name_of(facts, place)
    return otherwise if name is None else f"`{name}`"


def _step(base: Ty, projection: mir.Projection) -> _Step:
    if type(projection) is mir.Field:
        return _field(base, projection.variant or 0, projection.index)
    if type(projection) is mir.Deref:
        return None
    return "[_]" if type(projection) is mir.Index else "[..]"


def _field(base: Ty, variant: int, index: int) -> str:
    if type(base) is Adt:
        return "." + adt_def(base.definition).variants[variant].fields[index].name
    return f".{index}"


def _captured_steps(facts: BodyFacts, capture: thir.Capture) -> list[_Step]:
    steps = zip(facts.variables.types_along(capture), capture.projections, strict=True)
    return [None if index is None else _field(base, 0, index) for base, index in steps]


def binding_of(facts: BodyFacts, place: mir.Place) -> thir.BindingPat | None:
    """The declaration of the variable that `place` lies in, be it a captured one."""
    found = facts.capture_in(place)
    variable = found[0].variable if found else facts.body.locals[place.local].variable
    return None if variable is None else facts.variables.declared.get(variable)


def consuming_call(facts: BodyFacts, point: int) -> mir.Call | None:
    """The call at `point`, or the one that takes the temporary which is made there."""
    here = facts.points.at(point)
    if type(here) is mir.Assign and (consumer := facts.consumer_of(point)) is not None:
        here = facts.points.at(consumer)
    return here if type(here) is mir.Call else None


def called_function(facts: BodyFacts, call: mir.Call) -> Def | None:
    callee = facts.body.operand_type(call.callee)
    return callee.definition if type(callee) is FnDef else None


def overloaded_source(facts: BodyFacts, local: int) -> tuple[str, Ty] | None:
    """If `local` is the result of an overloaded `*` or `[]`: which, and the operand's type."""
    for access in facts.by_local.get(local, ())[:1]:
        call = facts.points.at(access.point)
        if type(call) is mir.Call and call.origin in ("deref", "index"):
            return call.origin, pointee_of(facts.body.operand_type(call.args[0]))
    return None


def body_noun(facts: BodyFacts) -> str:
    kind = facts.body.definition.kind
    return "function" if kind is DefKind.ASSOC_FN else kind.value
