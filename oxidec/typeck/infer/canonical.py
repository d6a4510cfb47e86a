"""Canonical terms: variables renumbered by first appearance, so that answers can be shared.

Canonical variables have negative numbers, so no context ever binds one.
"""

from __future__ import annotations

from oxidec.typeck.infer.context import InferCtxt
from oxidec.typeck.ty import HAS_INFER, Infer, Term


class Canonicalizer:
    """Renumbers resolved terms, consistently across calls."""

    __slots__ = ("_renamed", "vars")

    def __init__(self) -> None:
        self.vars: list[Term] = []
        self._renamed: dict[Term, Term] = {}

    def canonical(self, term: Term) -> Term:
        if not term.flags & HAS_INFER:
            return term
        renamed = self._renamed.get(term)
        if renamed is None:
            if type(term) is Infer:
                self.vars.append(term)
                renamed = Infer.make((term.head[0], -len(self.vars)))
            else:
                renamed = term.make(term.head, tuple([self.canonical(arg) for arg in term.args]))
            self._renamed[term] = renamed
        return renamed


def instantiate(infcx: InferCtxt, term: Term, known: dict[Term, Term]) -> Term:
    """Turns canonical variables into those of `infcx`, adding fresh ones to `known`."""
    if not term.flags & HAS_INFER:
        return term
    result = known.get(term)
    if result is None:
        if type(term) is Infer:
            result = infcx.new_var_of_kind(term.head[0])
        else:
            result = term.with_args(tuple([instantiate(infcx, arg, known) for arg in term.args]))
        known[term] = result
    return result
