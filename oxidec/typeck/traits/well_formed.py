"""What must hold for a type, or a bound, to make sense at all. Regions are checked elsewhere."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import Crate, DefKind
from oxidec.typeck.collect import predicates_of, trait_of
from oxidec.typeck.traits.obligation import Cause
from oxidec.typeck.ty import (
    Adt,
    Array,
    Outlives,
    Projection,
    Slice,
    Term,
    TraitRef,
    Tuple,
    substitute,
)


def own_requirements(term: Term, crate: Crate, span: Span) -> Iterator[tuple[Term, Cause]]:
    """What the outermost constructor requires of its arguments."""
    kind = type(term)
    if kind is Adt or kind is TraitRef or kind is Projection:
        definition = term.head
        owner = trait_of(definition) if definition.kind is DefKind.OPAQUE else definition
        assert owner is not None
        for clause in predicates_of(owner):
            predicate = substitute(clause.predicate, term.args)
            if type(predicate) is not Outlives and predicate is not term:
                is_own_trait = kind is Projection and predicate.head is definition.parent
                yield predicate, Cause(span) if is_own_trait else Cause(span, owner, clause.span)
    elif kind is Array or kind is Slice:
        note = "slice and array elements must have `Sized` type"
        yield TraitRef.make(crate.lang("sized"), term.args[:1]), Cause(span, note=note)
    elif kind is Tuple:
        note = "only the last element of a tuple may have a dynamically sized type"
        for element in term.args[:-1]:
            yield TraitRef.make(crate.lang("sized"), (element,)), Cause(span, note=note)


def requirements(term: Term, crate: Crate, span: Span) -> Iterator[tuple[Term, Cause]]:
    for part in term.walk():
        if part.args:
            yield from own_requirements(part, crate, span)
