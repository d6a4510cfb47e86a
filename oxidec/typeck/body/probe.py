"""The search for the item that `receiver.name(..)` or `Type::name` means, in rustc's order.

For each type that the receiver dereferences to, first by value, then by `&`, then by `&mut`;
and at each of those, inherent items and the bounds in scope before other traits. A search
leaves no trace in the inference state and reports nothing.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from oxidec.diagnostics.span import NO_SPAN, Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind
from oxidec.support.node import Node
from oxidec.typeck.body.autoderef import autoderef
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.body.trait_filter import plausible_traits
from oxidec.typeck.collect import (
    fn_sig,
    inherent_impls,
    predicates_of,
    principal_of,
    supertraits,
    type_of,
)
from oxidec.typeck.collect.predicates import subject_of
from oxidec.typeck.query import query
from oxidec.typeck.traits import FulfillmentContext
from oxidec.typeck.ty import (
    HAS_ALIAS,
    Array,
    Dynamic,
    GenericArgs,
    Infer,
    Outlives,
    Param,
    RawPtr,
    Ref,
    Term,
    TraitRef,
    Ty,
    erase_regions,
    raw_ptr,
    ref,
    slice_of,
    substitute,
)


class Candidate(Node):
    item: Def
    bound: TraitRef | None = None
    """The bound in scope, or of a trait object, that offers a trait's item."""


class Pick(Node):
    """More than one candidate means that the name is ambiguous."""

    candidates: list[Candidate]
    derefs: int = 0
    autoref: bool | None = None
    """Whether the reference to take is mutable, if one is to be taken."""
    unsizes: bool = False
    to_const_pointer: bool = False


def takes_self(item: Def) -> bool:
    return item.kind is DefKind.ASSOC_FN and bool(item.node.sig.has_self)


def _value_items(container: Def, name: str) -> list[Def]:
    return [item for item in container.children_named(name) if item.kind is not DefKind.ASSOC_TYPE]


@query
def _receiver_type(method: Def) -> Ty:
    return erase_regions(fn_sig(method).inputs[0])


def container_args(fcx: FnCtxt, candidate: Candidate, span: Span) -> GenericArgs:
    """The generic arguments of the candidate's impl or trait, as far as they are known."""
    if candidate.bound is not None:
        return candidate.bound.args
    assert candidate.item.parent is not None
    return fcx.infcx.fresh_args(candidate.item.parent, span)


class Probe:
    """`steps` are the receiver's type and its dereferences, or else a path's self type."""

    def __init__(
        self, fcx: FnCtxt, name: str, steps: Sequence[Ty], traits: Sequence[Def], is_call: bool
    ) -> None:
        self.fcx = fcx
        self.steps = steps
        self.is_call = is_call
        self.unsatisfied: list[Term] = []
        """The bounds that ruled out candidates whose type did match."""
        types = [*steps, slice_of(steps[-1].args[0])] if self._ends_in_array() else steps
        inherent = [each for ty in types for each in self._inherent_candidates(ty, name)]
        if len(traits) > 1 and all(type(subject_of(c)) is Param for c in fcx.env.clauses):
            traits = plausible_traits(traits, steps, fcx.crate)
        extension = [Candidate(item) for trait in traits for item in _value_items(trait, name)]
        self.inherent = [each for each in inherent if not is_call or takes_self(each.item)]
        self.extension = [each for each in extension if not is_call or takes_self(each.item)]
        self.without_self = [each.item for each in inherent if each not in self.inherent]

    def _ends_in_array(self) -> bool:
        return self.is_call and type(self.steps[-1]) is Array

    def _inherent_candidates(self, ty: Ty, name: str) -> Iterator[Candidate]:
        bounds: Sequence[TraitRef] = ()
        if type(ty) is Param:
            bounds = self.fcx.env.bounds_on(ty)
        elif type(ty) is Dynamic and (principal := principal_of(ty)):
            bounds = [self.fcx.normalize(bound, NO_SPAN) for bound in supertraits(principal)]
        for bound in bounds:
            yield from (Candidate(item, bound) for item in _value_items(bound.definition, name))
        if type(ty) not in (Param, Infer, Ref):
            for impl in inherent_impls(ty, self.fcx.crate):
                yield from map(Candidate, _value_items(impl, name))

    def _adjustments(self) -> Iterator[tuple[Ty, Pick]]:
        if not self.is_call:
            yield self.steps[0], Pick([])
            return
        for derefs, ty in enumerate(self.steps):
            yield ty, Pick([], derefs)
            yield ref(ty), Pick([], derefs, False)
            yield ref(ty, True), Pick([], derefs, True)
            if type(ty) is RawPtr and ty.is_mutable:
                yield raw_ptr(ty.pointee), Pick([], derefs, to_const_pointer=True)
        if self._ends_in_array():
            unsized = slice_of(self.steps[-1].args[0])
            for mutable in (False, True):
                yield ref(unsized, mutable), Pick([], len(self.steps) - 1, mutable, unsizes=True)

    def pick(self, *, see_private: bool = False) -> Pick | None:
        can_see = self.fcx.owner.can_see
        visible = [
            each
            for each in self.inherent
            if see_private or each.bound is not None or can_see(each.item.visibility)
        ]
        groups = [group for group in (visible, self.extension) if group]
        for ty, pick in self._adjustments() if groups else ():
            for group in groups:
                found = [candidate for candidate in group if self._applies(candidate, ty)]
                if found:
                    is_one_item = len(found) > 1 and len({each.item for each in found}) == 1
                    pick.candidates = [Candidate(found[0].item)] if is_one_item else found
                    return pick
        return None

    def _self_type(self, item: Def) -> Ty:
        """What the receiver, or the path's type, must be."""
        if self.is_call:
            return _receiver_type(item)
        assert item.parent is not None
        is_trait = item.parent.kind is DefKind.TRAIT
        return Param.make((0, "Self")) if is_trait else erase_regions(type_of(item.parent))

    def _applies(self, candidate: Candidate, ty: Ty) -> bool:
        formal = self._self_type(candidate.item)
        is_rigid = type(formal) is not Param and not formal.flags & HAS_ALIAS
        if (
            is_rigid
            and type(ty) is not Infer
            and (type(formal), formal.head) != (type(ty), ty.head)
        ):
            return False
        infcx = self.fcx.infcx
        snapshot = infcx.snapshot()
        try:
            args = container_args(self.fcx, candidate, NO_SPAN)
            return self._matches(candidate, formal, args, ty) and self._holds(candidate, args)
        finally:
            infcx.rollback(snapshot)

    def _matches(self, candidate: Candidate, formal: Ty, args: GenericArgs, ty: Ty) -> bool:
        fcx = self.fcx
        formal = substitute(formal, fcx.infcx.fresh_args(candidate.item, None, args))
        if formal.flags & HAS_ALIAS:
            formal = FulfillmentContext(fcx.infcx, fcx.env).normalize(formal, NO_SPAN)
        return fcx.unify(formal, ty)

    def _holds(self, candidate: Candidate, args: GenericArgs) -> bool:
        container = candidate.item.parent
        assert container is not None
        if candidate.bound is not None:
            return True
        if container.kind is DefKind.TRAIT:
            predicates: list[Term] = [TraitRef.make(container, args)]
        else:
            predicates = [substitute(clause.predicate, args) for clause in predicates_of(container)]
        for predicate in predicates:
            if type(predicate) is not Outlives and not self.fcx.may_hold(predicate):
                self.unsatisfied.append(self.fcx.resolve(predicate))
                return False
        return True


def has_method(fcx: FnCtxt, ty: Ty, ident: ast.Ident) -> bool:
    """Whether `ident` would name a method of `ty` with every trait in scope. For diagnostics."""
    steps = list(autoderef(fcx, ty, ident.span))
    traits = fcx.crate.traits_with_item(ident.name)
    return Probe(fcx, ident.name, steps, traits, True).pick() is not None
