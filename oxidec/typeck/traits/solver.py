"""Proves goals: `T: Trait`, and that an alias is equal to a term.

Solving a goal picks the one candidate that can apply, solves that candidate's own goals to a
fixed point, and binds whatever variables this decides. With several candidates left the answer
is `MAYBE` and nothing is bound. Answers are cached on the environment in canonical form, so a
chain of iterator adapters costs one step a link however often its prefixes are asked about.

A goal met again while it is being solved holds if it is for `Sized` or an auto trait. Otherwise
it stays `MAYBE`, which for a goal without variables is reported as an overflow.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from oxidec.typeck.collect.syntax import is_auto_trait
from oxidec.typeck.infer import InferCtxt
from oxidec.typeck.infer.canonical import Canonicalizer, instantiate
from oxidec.typeck.traits import builtin, projection, selection
from oxidec.typeck.traits.env import ParamEnv, empty_env
from oxidec.typeck.traits.obligation import AMBIGUOUS, MAYBE, NO, YES
from oxidec.typeck.ty import (
    ALIASES,
    ERROR,
    HAS_ALIAS,
    HAS_ERROR,
    HAS_INFER,
    HAS_PARAM,
    Opaque,
    Outlives,
    Projection,
    ProjectionEq,
    Term,
    TraitRef,
    erase_regions,
    is_type_var,
)

RECURSION_LIMIT: Final = 128
_MAX_ROUNDS = 8
_NO_CYCLE = RECURSION_LIMIT + 1

_Answer = tuple[int, tuple[Term, ...] | None]
"""A certainty, and the canonical values of the goal's variables if any was bound."""


class Overflow(Exception):
    """Goals nested deeper than the recursion limit."""

    def __init__(self, goal: Term) -> None:
        super().__init__("overflow")
        self.goal = goal


def _is_coinductive(goal: Term) -> bool:
    return type(goal) is TraitRef and (goal.head.lang == "sized" or is_auto_trait(goal.head))


def _is_same_kind(var: Term, value: Term) -> bool:
    """Whether `value` says no more than `var` did."""
    return type(value) is type(var) and value.head[0] == var.head[0]


class Solver:
    __slots__ = ("_lowest_cycle", "_stack", "env", "infcx")

    def __init__(self, infcx: InferCtxt, env: ParamEnv) -> None:
        self.infcx = infcx
        self.env = env
        self._stack: dict[Term, int] = {}
        self._lowest_cycle = _NO_CYCLE

    def solve(self, goal: Term) -> int:
        """Binds what the goal decides, unless the answer is `NO`. May raise `Overflow`."""
        if type(goal) is Outlives:
            return YES
        infcx = self.infcx
        goal = infcx.resolve(erase_regions(goal))
        if goal.flags & HAS_ERROR:
            if type(goal) is ProjectionEq:
                infcx.unify(goal.args[1], ERROR)
            return YES
        if type(goal) is TraitRef:
            if is_type_var(goal.args[0]):
                return MAYBE
            if builtin.holds_trivially(goal):
                return YES
        if not goal.flags & HAS_INFER:
            return self._answer(goal, goal, [])[0]
        canonicalizer = Canonicalizer()
        key = canonicalizer.canonical(goal)
        certainty, values = self._answer(goal, key, canonicalizer.vars)
        if values is not None:
            known = {canonicalizer.canonical(var): var for var in canonicalizer.vars}
            for var, value in zip(canonicalizer.vars, values, strict=True):
                infcx.unify(var, instantiate(infcx, value, known))
        return certainty

    def solve_fully(self, goal: Term) -> tuple[int, Term]:
        """Solves again while that binds more. Also gives the goal as it then stands."""
        trail = self.infcx.trail
        for _ in range(_MAX_ROUNDS):
            bound = len(trail)
            certainty = self.solve(goal)
            if certainty != MAYBE or len(trail) == bound:
                break
        return certainty, self.infcx.resolve(goal) if certainty == MAYBE else goal

    def solve_all(self, goals: Iterable[Term]) -> int:
        """Solves goals together. After `NO`, the caller must roll back."""
        stalled: list[Term] = []
        changed = list(goals)
        for _ in range(_MAX_ROUNDS):
            for goal in changed:
                certainty, current = self.solve_fully(goal)
                if certainty == NO:
                    return NO
                if certainty == MAYBE:
                    stalled.append(current)
            changed = [goal for goal in stalled if self.infcx.resolve(goal) is not goal]
            if not changed:
                break
            stalled = [goal for goal in stalled if goal not in changed]
        return MAYBE if stalled or changed else YES

    def _answer(self, goal: Term, key: Term, variables: list[Term]) -> _Answer:
        env = self.env
        if env.clauses and not key.flags & (HAS_PARAM | HAS_INFER) and not env.reveal_all:
            # What holds everywhere has often been proved already, in another function.
            shared: _Answer | None = empty_env(env.crate).answers.get(key)
            if shared is not None and shared[0] == YES:
                return shared
        answer: _Answer | None = env.answers.get(key)
        if answer is not None:
            return answer
        stack = self._stack
        if key in stack:
            self._lowest_cycle = min(self._lowest_cycle, stack[key])
            return YES if _is_coinductive(key) else MAYBE, None
        depth = len(stack)
        if depth > RECURSION_LIMIT:
            raise Overflow(key)
        stack[key] = depth
        outer_cycle, self._lowest_cycle = self._lowest_cycle, _NO_CYCLE
        snapshot = self.infcx.snapshot()
        try:
            answer = self._record(self._compute(goal), variables)
            # An answer that leaned on a goal still being solved is only provisional.
            if self._lowest_cycle >= depth:
                env.answers[key] = answer
                self._lowest_cycle = _NO_CYCLE
        finally:
            self.infcx.rollback(snapshot)
            self._lowest_cycle = min(self._lowest_cycle, outer_cycle)
            del stack[key]
        return answer

    def _record(self, certainty: int, variables: list[Term]) -> _Answer:
        if certainty == NO:
            return NO, None
        values = [self.infcx.resolve(var) for var in variables]
        if len(set(values)) == len(values) and all(map(_is_same_kind, variables, values)):
            return certainty, None
        canonicalizer = Canonicalizer()
        for var in variables:
            canonicalizer.canonical(var)
        return certainty, tuple([canonicalizer.canonical(value) for value in values])

    def _compute(self, goal: Term) -> int:
        nested: list[Term] = []
        if type(goal) is TraitRef:
            goal = self.normalize(goal, nested)
            if goal.flags & HAS_ERROR:
                return self.solve_all(nested)
            chosen = selection.select_candidate(self, goal, nested)
            if chosen is None:
                return NO
            certainty = self.solve_all(nested)
            return min(certainty, MAYBE) if chosen is AMBIGUOUS else certainty
        alias, expected = goal.args
        alias = alias.with_args(tuple([self.normalize(arg, nested) for arg in alias.args]))
        value = projection.project(self, self.infcx.resolve(alias), nested)
        if value is None:
            return NO
        if value is AMBIGUOUS:
            return min(self.solve_all(nested), MAYBE)
        if expected is not goal.args[0]:
            expected = self.normalize(expected, nested)
            if not self.infcx.unify(expected, value):
                return NO
        return self.solve_all(nested)

    def normalize(self, term: Term, goals: list[Term], keep_failed: bool = False) -> Term:
        """Replaces aliases by their values, and adds to `goals` what remains to be proved.

        One that is not yet known becomes a variable. One whose trait does not hold becomes
        `ERROR`, or stays with `keep_failed`. Regions outside aliases are left alone.
        """
        if not term.flags & HAS_ALIAS:
            return term
        known = self.env.normalized.get(term)
        if known is not None:
            return known
        pending, is_provisional = len(goals), self._lowest_cycle != _NO_CYCLE
        result = term.with_args(tuple([self.normalize(a, goals, keep_failed) for a in term.args]))
        if type(result) in ALIASES and (type(result) is not Opaque or self.env.reveal_all):
            result = self._normalize_alias(erase_regions(result), goals, keep_failed)
        is_final = not is_provisional and self._lowest_cycle == _NO_CYCLE
        if is_final and len(goals) == pending and not (term.flags | result.flags) & HAS_INFER:
            self.env.normalized[term] = result
        return result

    def _normalize_alias(self, alias: Term, goals: list[Term], keep_failed: bool) -> Term:
        is_type = type(alias) is Projection or type(alias) is Opaque
        snapshot = self.infcx.snapshot()
        value = self.infcx.new_var_of_kind("type" if is_type else "const")
        goal = ProjectionEq.make(None, (alias, value))
        certainty = self.solve(goal)
        if certainty == NO:
            self.infcx.rollback(snapshot)
            goals.append(ProjectionEq.make(None, (alias, alias)))
            return alias if keep_failed else ERROR
        if certainty == MAYBE:
            goals.append(goal)
        return self.infcx.resolve(value)
