"""The obligations of one body, solved as inference makes that possible.

An obligation that cannot be decided waits on its variables, and is looked at again only once one
of them is bound. Asking for progress therefore costs nothing when nothing has changed.
"""

from __future__ import annotations

from collections.abc import Callable

from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import Def
from oxidec.typeck.collect import elaborate, predicates_of
from oxidec.typeck.collect.predicates import subject_of
from oxidec.typeck.infer import InferCtxt
from oxidec.typeck.infer.context import free_vars
from oxidec.typeck.traits.blame import find_leaf
from oxidec.typeck.traits.dyn_compatibility import dyn_violations
from oxidec.typeck.traits.env import ParamEnv
from oxidec.typeck.traits.obligation import MAYBE, NO, Cause, FulfillmentError, Obligation
from oxidec.typeck.traits.solver import Overflow, Solver
from oxidec.typeck.traits.well_formed import requirements
from oxidec.typeck.ty import (
    ERROR,
    HAS_ALIAS,
    HAS_INFER,
    HAS_REGION,
    Dynamic,
    GenericArgs,
    Outlives,
    Projection,
    ProjectionEq,
    Term,
    TraitRef,
    Ty,
    erase_regions,
    has_bound_region,
    is_type_var,
    substitute,
)


def _projects_bound_region(term: Term) -> bool:
    return any(type(part) is Projection and has_bound_region(part) for part in term.walk())


class FulfillmentContext:
    def __init__(self, infcx: InferCtxt, env: ParamEnv) -> None:
        self.infcx = infcx
        self.env = env
        self._solver = Solver(infcx, env)
        self._ready: list[Obligation] = []
        self._stalled: dict[Obligation, int] = {}
        """Each with its place in the order of first stalling."""
        self._order: dict[Obligation, int] = {}
        self._waiting: dict[Term, list[Obligation]] = {}
        self._as_written: dict[Term, Term] = {}
        """For an equality that lost a bound region in being normalised."""
        self._trail_seen = len(infcx.trail)
        self._errors: list[FulfillmentError] = []

    def register(self, predicate: Term, cause: Cause) -> None:
        if type(predicate) is Outlives:
            return
        if type(predicate) is ProjectionEq:
            written, (alias, value) = predicate, predicate.args
            args = tuple([self._normalize(arg, cause) for arg in alias.args])
            predicate = predicate.with_args((alias.with_args(args), self._normalize(value, cause)))
            if written.flags & HAS_REGION and any(
                map(_projects_bound_region, (*alias.args, value))
            ):
                self._as_written[predicate] = written
        elif predicate.flags & HAS_ALIAS:
            predicate = self._normalize(predicate, cause)
        self._ready.append(Obligation(predicate, cause))

    def register_bound(self, ty: Ty, trait: Def, cause: Cause, *args: Term) -> None:
        self.register(TraitRef.make(trait, (ty, *args)), cause)

    def register_predicates(
        self,
        definition: Def,
        args: GenericArgs,
        span: Span,
        blame: Callable[[Term], Span | None] | None = None,
    ) -> None:
        """Requires a definition's clauses. `blame` may give a better span for one of them."""
        for clause in predicates_of(definition):
            predicate = clause.predicate
            if type(predicate) is not Outlives:
                place = (blame and blame(predicate)) or span
                self.register(substitute(predicate, args), Cause(place, definition, clause.span))

    def register_well_formed(self, ty: Ty, span: Span) -> None:
        if ty.args:
            for predicate, cause in requirements(ty, self.env.crate, span):
                self.register(predicate, cause)
            for part in ty.walk():
                if type(part) is Dynamic and part.head[0] and dyn_violations(part.head[0]):
                    self._errors.append(FulfillmentError(Obligation(part, Cause(span)), "not_dyn"))

    def normalize(self, term: Term, cause: Cause | Span) -> Term:
        """Erases regions and replaces aliases; one not yet known becomes a variable."""
        term = erase_regions(term)
        if not term.flags & HAS_ALIAS:
            return term
        return self._normalize(term, cause if isinstance(cause, Cause) else Cause(cause))

    def _normalize(self, term: Term, cause: Cause) -> Term:
        goals: list[Term] = []
        try:
            term = self._solver.normalize(term, goals)
        except Overflow as overflow:
            self._errors.append(FulfillmentError(Obligation(overflow.goal, cause), "overflow"))
            return term if type(term) is TraitRef else ERROR
        self._ready += [Obligation(goal, cause) for goal in goals]
        return term

    def select_where_possible(self) -> list[FulfillmentError]:
        self._wake()
        while self._ready:
            ready, self._ready = self._ready, []
            for obligation in ready:
                self._process(obligation)
            self._wake()
        errors, self._errors = self._errors, []
        return errors

    def select_all(self) -> list[FulfillmentError]:
        """Also fails whatever is still undecided."""
        errors = self.select_where_possible()
        for obligation in self.pending():
            goal = self.infcx.resolve(obligation.predicate)
            is_cyclic = not (goal.args[0] if type(goal) is ProjectionEq else goal).flags & HAS_INFER
            errors.append(FulfillmentError(obligation, "overflow" if is_cyclic else "ambiguous"))
        self._stalled.clear()
        self._waiting.clear()
        return errors

    def pending(self) -> list[Obligation]:
        """The undecided obligations, oldest first."""
        return sorted(self._stalled, key=self._stalled.__getitem__) + self._ready

    def pending_on(self, var: Term) -> list[Term]:
        """All that is required of a variable as `Self`, with bound regions as they were written."""
        self._errors = self.select_where_possible()
        var = self.infcx.shallow(var)
        waiting = [o.predicate for o in self._waiting.get(var, ()) if o in self._stalled]
        waiting = [self._as_written.get(predicate, predicate) for predicate in waiting]
        return [p for p in elaborate(waiting) if self.infcx.shallow(subject_of(p)) is var]

    def _wake(self) -> None:
        trail = self.infcx.trail
        if len(trail) > self._trail_seen:
            for var in trail[self._trail_seen :]:
                for obligation in self._waiting.pop(var, ()):
                    if self._stalled.pop(obligation, None) is not None:
                        self._ready.append(obligation)
        self._trail_seen = len(trail)

    def _process(self, obligation: Obligation) -> None:
        try:
            certainty, current = self._solver.solve_fully(obligation.predicate)
            if certainty == NO:
                self._fail(obligation)
        except Overflow as overflow:
            inner = Obligation(overflow.goal, obligation.cause, obligation)
            self._errors.append(FulfillmentError(inner, "overflow"))
            return
        if certainty == MAYBE:
            self._stalled[obligation] = self._order.setdefault(obligation, len(self._order))
            # Until `Self` is known, nothing else can decide a goal.
            subject = subject_of(current)
            for var in (subject,) if is_type_var(subject) else free_vars(current):
                self._waiting.setdefault(var, []).append(obligation)

    def _fail(self, obligation: Obligation) -> None:
        self._errors.append(find_leaf(self._solver, obligation))
        if type(obligation.predicate) is ProjectionEq:
            value = self.infcx.shallow(obligation.predicate.args[1])
            if is_type_var(value):
                self.infcx.unify(value, ERROR)
