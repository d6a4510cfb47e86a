"""Explains a failed obligation by retracing it to the innermost goal that fails."""

from __future__ import annotations

from oxidec.typeck.collect import trait_of
from oxidec.typeck.infer.canonical import Canonicalizer
from oxidec.typeck.traits import builtin, projection, selection
from oxidec.typeck.traits.obligation import AMBIGUOUS, NO, ErrorKind, FulfillmentError, Obligation
from oxidec.typeck.traits.solver import RECURSION_LIMIT, Solver
from oxidec.typeck.ty import Closure, ConstExpr, ProjectionEq, Term, erase_regions, tuple_of


def find_leaf(solver: Solver, obligation: Obligation) -> FulfillmentError:
    """The terms of the result are detached from the inference context, which is left as it was."""
    snapshot = solver.infcx.snapshot()
    try:
        return _descend(solver, obligation.predicate, obligation, None)
    finally:
        solver.infcx.rollback(snapshot)


def _detach(solver: Solver, term: Term) -> Term:
    return Canonicalizer().canonical(solver.infcx.resolve(erase_regions(term)))


def _descend(
    solver: Solver, goal: Term, root: Obligation, parent: Obligation | None
) -> FulfillmentError:
    goal = solver.infcx.resolve(erase_regions(goal))
    nested: list[Term] = []
    expected = found = None
    kind: ErrorKind = "unimplemented"
    if type(goal) is ProjectionEq:
        alias = goal.args[0]
        if type(alias) is not ConstExpr and trait_of(alias.head) is not None:
            trait_ref = projection.trait_ref_of(alias)
            if solver.solve(trait_ref) == NO:
                return _descend(solver, trait_ref, root, parent)
        alias = alias.with_args(tuple([solver.normalize(arg, nested) for arg in alias.args]))
        found = projection.project(solver, solver.infcx.resolve(alias), nested)
        kind, expected = "mismatch", solver.normalize(goal.args[1], [])
    else:
        goal = solver.normalize(goal, nested, keep_failed=True)
        if selection.select_candidate(solver, goal, nested) is None:
            kind, expected, found = _why_not_callable(solver, solver.infcx.resolve(goal))

    depth = 0 if parent is None else parent.depth + 1
    here = Obligation(_detach(solver, goal), root.cause, parent, depth)
    for inner in nested * 2 if depth < RECURSION_LIMIT else ():
        if solver.solve_fully(inner)[0] == NO:
            return _descend(solver, inner, root, here)
    if expected is None or found is None or found is AMBIGUOUS:
        return FulfillmentError(here, kind)
    return FulfillmentError(here, kind, _detach(solver, expected), _detach(solver, found))


def _why_not_callable(solver: Solver, goal: Term) -> tuple[ErrorKind, Term | None, Term | None]:
    ty, needed = goal.args[0], builtin.fn_trait_kind(goal.head)
    signature = None if needed is None else builtin.callable_as(solver, ty, [])
    if signature is None:
        return "unimplemented", None, None
    inputs = tuple_of(signature.inputs)
    if type(ty) is Closure and solver.infcx.can_unify(inputs, goal.args[1]):
        return "closure_kind", needed, ty.kind
    return "signature", goal.args[1], inputs
