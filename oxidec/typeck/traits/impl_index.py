"""Narrows a trait's impls to those worth trying, without binding a variable."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.resolve.defs import Crate, Def
from oxidec.support.node import Node
from oxidec.typeck.collect import impl_trait_ref
from oxidec.typeck.collect.impls import impl_keys
from oxidec.typeck.query import query
from oxidec.typeck.traits.env import ParamEnv, empty_env
from oxidec.typeck.ty import (
    ALIASES,
    HAS_ERROR,
    Float,
    Infer,
    Int,
    Item,
    Param,
    Term,
    erase_regions,
)

_SMALL_BUCKET = 32
_NUMERIC = {"int": Int, "float": Float}


class _Bucket(Node):
    """The impls for one head of self type. A macro can write thousands, for one type each."""

    impls: list[Def]
    by_arg: dict[tuple[int, Term | None], list[Def]] | None = None
    """By an argument's position and its value, which is `None` where that is not concrete."""

    def candidates(self, goal: Term) -> list[Def]:
        concrete = [(position, arg) for position, arg in enumerate(goal.args) if not arg.flags]
        if len(self.impls) <= _SMALL_BUCKET or not concrete:
            return self.impls
        index = self._index()
        options = (index.get(key, []) + index.get((key[0], None), []) for key in concrete)
        return min(options, key=len)

    def _index(self) -> dict[tuple[int, Term | None], list[Def]]:
        if self.by_arg is None:
            index: dict[tuple[int, Term | None], list[Def]] = {}
            for impl in self.impls:
                header = impl_header(impl)
                for position, arg in enumerate(header.args if header else ()):
                    index.setdefault((position, None if arg.flags else arg), []).append(impl)
            self.by_arg = index
        return self.by_arg


@query
def impl_header(impl: Def) -> Term | None:
    trait_ref = impl_trait_ref(impl)
    return None if trait_ref is None else erase_regions(trait_ref)


def _visible_impls(goal: Term, crate: Crate) -> list[Def]:
    facts = empty_env(crate).facts
    keys = impl_keys(goal.args[0])
    bucket: _Bucket | None = facts.get((goal.head, keys))
    if bucket is None:
        bucket = facts[goal.head, keys] = _Bucket(crate.impls_of(goal.head, *keys))
    return bucket.candidates(goal)


def relevant_impls(goal: Term, env: ParamEnv) -> list[Def]:
    """By the orphan rule, an impl is in the crate of its trait or of one of its types."""
    impls = _visible_impls(goal, env.crate)
    if env.reveal_all:
        visible = env.crate.visible_crates()
        mentioned = [part.head for part in goal.walk() if isinstance(part, Item)]
        for crate in dict.fromkeys(d.crate for d in mentioned if d.crate not in visible):
            impls = list(dict.fromkeys(impls + _visible_impls(goal, crate)))
    return impls


def plausible_impls(goal: Term, env: ParamEnv) -> Iterator[Def]:
    """An erroneous header matches anything, so it comes last, and never shows an overlap."""
    erroneous = []
    for impl in relevant_impls(goal, env):
        header = impl_header(impl)
        if header is not None and may_match(header, goal):
            if header.flags & HAS_ERROR:
                erroneous.append(impl)
            else:
                yield impl
    yield from () if env.is_intercrate else erroneous


def may_match(pattern: Term, term: Term, binds_params: bool = True) -> bool:
    """Whether the arguments of two erased terms could unify, once `pattern` is normalised."""
    for ours, theirs in zip(pattern.args, term.args, strict=True):
        if ours is theirs:
            continue
        kind = type(ours)
        if (kind is Param and binds_params) or kind in ALIASES or kind is Infer:
            continue
        if type(theirs) is Infer:
            if kind is not _NUMERIC.get(theirs.head[0], kind) and not ours.flags & HAS_ERROR:
                return False
        elif kind is type(theirs) and ours.head == theirs.head:
            if len(ours.args) != len(theirs.args) or not may_match(ours, theirs, binds_params):
                return False
        elif not (ours.flags | theirs.flags) & HAS_ERROR:
            return False
    return True
