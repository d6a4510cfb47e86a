"""Why a trait cannot be made into an object: its items could not be reached through a table."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import (
    fn_sig,
    generics_of,
    item_bounds,
    opaques_of,
    super_predicates_of,
    trait_of,
)
from oxidec.typeck.collect.generics import SELF_PARAM
from oxidec.typeck.collect.predicates import requires_sized_self, written_predicates_of
from oxidec.typeck.collect.syntax import is_auto_trait, supertrait_defs
from oxidec.typeck.query import query
from oxidec.typeck.ty import Outlives, Projection, Term, TraitRef


@query
def dyn_violations(trait: Def) -> list[tuple[str, Span]]:
    if requires_sized_self(trait):
        return [("it requires `Self: Sized`", trait.span)]
    family = dict.fromkeys([trait, *supertrait_defs(trait)])
    return [violation for member in family for violation in _own_violations(member)]


def _own_violations(trait: Def) -> Iterator[tuple[str, Span]]:
    usable = [item for item in trait.children if not requires_sized_self(item)]
    clauses = [*super_predicates_of(trait), *written_predicates_of(trait)]
    clauses += [c for item in usable if item.kind is DefKind.ASSOC_TYPE for c in item_bounds(item)]
    for clause in clauses:
        predicate = clause.predicate
        if type(predicate) is TraitRef and any(_uses_self(a, trait) for a in predicate.args[1:]):
            yield "it uses `Self` as a type parameter", clause.span
    for item in usable:
        reason = _item_violation(trait, item)
        if reason is not None:
            yield reason, item.span


def _item_violation(trait: Def, item: Def) -> str | None:
    own = generics_of(item).own
    if item.kind is DefKind.ASSOC_CONST:
        return f"it contains the associated `const` `{item.name}`"
    if item.kind is DefKind.ASSOC_TYPE:
        return f"it contains the generic associated type `{item.name}`" if own else None
    if item.kind is not DefKind.ASSOC_FN:
        return None
    if not item.node.sig.has_self:
        return f"associated function `{item.name}` has no `self` parameter"
    if any(param.kind != "lifetime" for param in own):
        return f"method `{item.name}` has generic type parameters"
    if opaques_of(item) or item.node.sig.is_async:
        return f"method `{item.name}` references an `impl Trait` type in its return type"
    if any(_uses_self(ty, trait) for ty in fn_sig(item).args[1:]):
        return f"method `{item.name}` references the `Self` type"
    for clause in written_predicates_of(item):
        bound = clause.predicate
        is_harmless = type(bound) is Outlives or (
            type(bound) is TraitRef and is_auto_trait(bound.head)
        )
        if not is_harmless and _uses_self(bound, trait):
            return f"method `{item.name}` references the `Self` type in its `where` clause"
    return None


def _uses_self(term: Term, trait: Def) -> bool:
    """`Self::Item` does not count: an object's type says what that is."""
    if type(term) is Projection and trait_of(term.head) in (trait, *supertrait_defs(trait)):
        return term.args[0] is not SELF_PARAM and _uses_self(term.args[0], trait)
    return term is SELF_PARAM or any(_uses_self(arg, trait) for arg in term.args)
