"""Obligations, the verdicts on them, and the records of how they are met."""

from __future__ import annotations

from typing import Final, Literal

from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import Def
from oxidec.support.node import Node
from oxidec.typeck.ty import GenericArgs, Term

NO, MAYBE, YES = range(3)


class Ambiguous(Term):
    """Stands where the answer depends on variables that are still unknown."""

    __slots__ = ()


AMBIGUOUS: Final = Ambiguous.make()


class Cause(Node):
    """Why something must hold: at `span`, because of the bound at `bound_span` on `item`."""

    span: Span
    item: Def | None = None
    bound_span: Span | None = None
    kind: str = "misc"
    note: str | None = None


class Obligation(Node):
    predicate: Term
    cause: Cause
    parent: Obligation | None = None
    depth: int = 0

    @property
    def root(self) -> Obligation:
        return self if self.parent is None else self.parent.root


ErrorKind = Literal[
    "unimplemented", "mismatch", "closure_kind", "signature", "ambiguous", "overflow", "not_dyn"
]


class FulfillmentError(Node):
    """`obligation` is the innermost one that fails."""

    obligation: Obligation
    kind: ErrorKind
    expected: Term | None = None
    found: Term | None = None


class Selection(Node):
    """Why a trait is implemented. `clause` is the bound as written, with its regions."""

    kind: Literal["impl", "clause", "builtin"]
    impl: Def | None = None
    args: GenericArgs = ()
    clause: Term | None = None
