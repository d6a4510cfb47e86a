"""What may be assumed inside an item, and the answers already found under those assumptions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from oxidec.resolve.defs import Crate, Def
from oxidec.typeck.ty import (
    HAS_ERROR,
    HAS_PARAM,
    ProjectionEq,
    Term,
    TraitRef,
    Ty,
    erase_regions,
)

Assumption = tuple[Term, Term]
"""A clause as the solver uses it, erased and normalised, and as it was written."""


class ParamEnv:
    """`reveal_all` looks through opaque types. `is_intercrate` allows for impls that other crates
    could add, as the overlap check must."""

    def __init__(
        self,
        crate: Crate,
        clauses: Iterable[Term] = (),
        *,
        reveal_all: bool = False,
        is_intercrate: bool = False,
    ) -> None:
        self.crate = crate
        self.clauses = tuple(clauses)
        self.reveal_all = reveal_all
        self.is_intercrate = is_intercrate
        self.has_errors = any(clause.flags & HAS_ERROR for clause in self.clauses)
        self._revealing: ParamEnv | None = self if reveal_all else None
        self.assume([(erase_regions(clause), clause) for clause in self.clauses])

    def assume(self, assumptions: list[Assumption]) -> None:
        """Replaces the solver's view of the clauses, and forgets all answers."""
        self.assumptions = assumptions
        self.by_head: dict[Def, list[Assumption]] = {}
        """By trait, or by associated type for an equality."""
        for usable, written in assumptions:
            if type(usable) is TraitRef or type(usable) is ProjectionEq:
                head = usable.head or usable.args[0].head
                known = self.by_head.setdefault(head, [])
                if all(usable is not other for other, _ in known):
                    known.append((usable, written))
        self.answers: dict[Term, Any] = {}
        self.normalized: dict[Term, Term] = {}
        self.facts: dict[tuple[object, ...], Any] = {}

    def bounds_on(self, ty: Ty) -> list[TraitRef]:
        usable = dict.fromkeys(clause for clause, _ in self.assumptions)
        return [clause for clause in usable if type(clause) is TraitRef and clause.self_ty is ty]

    def with_reveal_all(self) -> ParamEnv:
        if self._revealing is None:
            self._revealing = reveal_all_env(self.crate)
            if self.clauses:
                self._revealing = ParamEnv(self.crate, self.clauses, reveal_all=True)
                self._revealing.assume(self.assumptions)
        return self._revealing


def is_global(clause: Term) -> bool:
    return not clause.flags & HAS_PARAM


def empty_env(crate: Crate) -> ParamEnv:
    return _shared_env(crate, reveal_all=False)


def reveal_all_env(crate: Crate) -> ParamEnv:
    """For instantiated code. It also sees the impls in the crates of the types asked about."""
    return _shared_env(crate, reveal_all=True)


def _shared_env(crate: Crate, reveal_all: bool) -> ParamEnv:
    key = ("env", reveal_all)
    env: ParamEnv | None = crate.root.memo.get(key)
    if env is None:
        env = crate.root.memo[key] = ParamEnv(crate, reveal_all=reveal_all)
    return env
