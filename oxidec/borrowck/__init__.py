"""The borrow checker: moves, mutability, regions and loans, on MIR.

It follows rustc's non-lexical lifetimes, so that both accept the same programs:

1. `accesses` lists what each body does to its places.
2. `moves` and `mutability` find the accesses that are wrong whatever is borrowed.
3. `regions` gives every reference a region, and works out how long each must last.
4. `loans` finds the accesses that a borrow forbids while its region lasts.

Those modules yield findings as data; `errors` words them. Nothing later depends on regions.
"""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.borrowck.accesses import BodyFacts
from oxidec.borrowck.errors.moves import illegal_moves, missing_value, unsized_move
from oxidec.borrowck.errors.mutability import illegal_mutations
from oxidec.borrowck.lints import lint_variables
from oxidec.borrowck.moves import check_moves, unsized_moves
from oxidec.borrowck.mutability import check_mutability
from oxidec.borrowck.nll import check_regions
from oxidec.borrowck.variables import Variables
from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.mir.build import mir_built
from oxidec.resolve.defs import Def

__all__ = ["check_body"]


def check_body(root: Def) -> None:
    """Checks a function or constant, with the closures and inline constants inside it."""
    variables = Variables(root)
    if any(mir_built(definition).has_errors for definition in variables.bodies):
        return
    bodies = {each: BodyFacts(mir_built(each), variables) for each in variables.bodies}
    diagnostics = [each for facts in bodies.values() for each in _check_places(facts)]
    diagnostics += check_regions(root, bodies)
    diagnostics += lint_variables(root, variables, list(bodies.values()))
    for diagnostic in diagnostics:
        root.crate.sink.emit(diagnostic)


def _check_places(facts: BodyFacts) -> Iterator[Diagnostic]:
    missing, illegal = check_moves(facts)
    yield from (missing_value(facts, each) for each in missing)
    yield from illegal_moves(facts, illegal)
    yield from (unsized_move(facts, each) for each in unsized_moves(facts))
    yield from illegal_mutations(facts, list(check_mutability(facts)))
