"""The borrow checker: moves, mutability, regions and loans, on MIR."""

from __future__ import annotations

from oxidec.borrowck.accesses import BodyFacts
from oxidec.borrowck.errors.moves import illegal_moves, missing_value
from oxidec.borrowck.errors.mutability import illegal_mutations
from oxidec.borrowck.moves import check_moves
from oxidec.borrowck.mutability import check_mutability
from oxidec.borrowck.variables import Variables
from oxidec.mir.build import mir_built
from oxidec.resolve.defs import Def

__all__ = ["check_body"]


def check_body(root: Def) -> None:
    """Checks a function or constant, with the closures and inline constants inside it."""
    variables = Variables(root)
    if any(mir_built(definition).has_errors for definition in variables.bodies):
        return
    for definition in variables.bodies:
        facts = BodyFacts(mir_built(definition), variables)
        missing, illegal = check_moves(facts)
        for diagnostic in (
            *[missing_value(facts, each) for each in missing],
            *illegal_moves(facts, illegal),
            *illegal_mutations(facts, list(check_mutability(facts))),
        ):
            root.crate.sink.emit(diagnostic)
