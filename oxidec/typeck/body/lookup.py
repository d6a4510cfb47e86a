"""Looks up a method or an associated item, and explains it when there is none or several."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from oxidec.diagnostics.diagnostic import Diagnostic, unsupported
from oxidec.diagnostics.suggest import closest
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind
from oxidec.resolve.traits import mark_trait_used, traits_in_scope, unknown_trait_in_scope
from oxidec.typeck.body.context import FnCtxt, is_floating, is_numeric
from oxidec.typeck.body.errors import methods as errors
from oxidec.typeck.body.probe import Candidate, Pick, Probe
from oxidec.typeck.collect import inherent_impls
from oxidec.typeck.ty import (
    F32,
    HAS_INFER,
    I32,
    U32,
    Adt,
    Array,
    Infer,
    Param,
    Ref,
    TraitRef,
    Ty,
    ref,
    slice_of,
)


def lookup_method(fcx: FnCtxt, steps: Sequence[Ty], segment: ast.PathSegment) -> Pick | None:
    """A pick with exactly one candidate, or `None` once an error has been reported."""
    return _lookup(fcx, steps, segment, True)


def lookup_associated_item(fcx: FnCtxt, ty: Ty, segment: ast.PathSegment) -> Candidate | None:
    pick = _lookup(fcx, [ty], segment, False)
    return pick.candidates[0] if pick else None


def _lookup(
    fcx: FnCtxt, steps: Sequence[Ty], segment: ast.PathSegment, is_call: bool
) -> Pick | None:
    ident, traits = segment.ident, traits_in_scope(segment)
    steps = [fcx.resolve(ty) for ty in steps]
    key = (steps[0], ident.name, traits, is_call)
    pick: Pick | None = fcx.method_picks.get(key)
    if pick is None:
        probe = Probe(fcx, ident.name, steps, traits, is_call)
        pick = probe.pick()
        if pick is None:
            if not fcx.is_erroneous(*steps):
                fcx.emit(_explain_absence(fcx, probe, segment))
            return None
        if not steps[0].flags & HAS_INFER:
            fcx.method_picks[key] = pick
    item = pick.candidates[0].item
    assert item.parent is not None
    for candidate in pick.candidates if traits else ():
        mark_trait_used(segment, candidate.item.parent or item.parent)
    if len(pick.candidates) > 1:
        if not fcx.is_erroneous(*steps):
            fcx.emit(errors.ambiguous(ident, [candidate.item for candidate in pick.candidates]))
        return None
    if phrase := item.unsupported or item.parent.unsupported:
        fcx.emit(unsupported(phrase, ident.span))
        return None
    return pick


def _explain_absence(fcx: FnCtxt, probe: Probe, segment: ast.PathSegment) -> Diagnostic:
    ident, steps = segment.ident, probe.steps
    unsatisfied = list(dict.fromkeys(probe.unsatisfied))
    if private := probe.pick(see_private=True):
        return errors.private(ident, private.candidates[0].item)
    if phrase := unknown_trait_in_scope(segment):
        return unsupported(phrase, ident.span)
    types = [*steps, slice_of(steps[-1].args[0])] if type(steps[-1]) is Array else steps
    if _is_known_gap(fcx, types, ident.name):
        return errors.not_in_library(ident, steps[0])
    similar = _similar_name(fcx, types, ident.name, probe.is_call)
    if not similar and any(map(_is_incomplete, types)):
        return errors.not_in_library(ident, steps[0])

    all_traits = fcx.crate.traits_with_item(ident.name)
    if type(steps[0]) is Infer and is_numeric(steps[0]):
        for example in (F32, I32) if is_floating(steps[-1]) else (I32, U32, F32):
            if Probe(fcx, ident.name, [example], all_traits, probe.is_call).pick():
                return errors.ambiguous_number(ident, steps[-1], example)
    elsewhere = Probe(fcx, ident.name, steps, all_traits, probe.is_call).pick()
    diagnostic = errors.not_found(ident, steps, probe.is_call, unsatisfied)
    if elsewhere is not None:
        return errors.suggest_import(diagnostic, [each.item for each in elsewhere.candidates])
    if probe.without_self:
        return errors.suggest_path_call(diagnostic, probe.without_self[0])
    if type(steps[-1]) is Param and all_traits:
        errors.suggest_bound(diagnostic, steps[-1], all_traits)
    return errors.suggest_name(diagnostic, ident, similar)


def _impls_of(fcx: FnCtxt, types: Sequence[Ty]) -> Iterator[Def]:
    for ty in types:
        if type(ty) not in (Param, Infer, Ref):
            yield from inherent_impls(ty, fcx.crate)


def _all_traits(fcx: FnCtxt) -> Iterator[Def]:
    for crate in fcx.crate.visible_crates():
        indexes = {index for each in crate.traits_by_item.values() for index in each}
        yield from (crate.defs[index] for index in sorted(indexes))


def _is_implemented(fcx: FnCtxt, trait: Def, types: Sequence[Ty]) -> bool:
    return any(
        fcx.may_hold(TraitRef.make(trait, fcx.infcx.fresh_args(trait, None, (self_ty,))))
        for ty in types
        for self_ty in (ty, ref(ty))
    )


def _similar_name(fcx: FnCtxt, types: Sequence[Ty], name: str, is_call: bool) -> str | None:
    """The name that a misspelling most likely meant."""
    kinds = (DefKind.ASSOC_FN, DefKind.ASSOC_CONST, DefKind.VARIANT)[: 1 if is_call else 3]

    def names_in(container: Def) -> list[str]:
        return [item.name for item in container.children if item.kind in kinds]

    containers = [*_impls_of(fcx, types), *(ty.head for ty in types if type(ty) is Adt)]
    containers += [
        trait
        for trait in _all_traits(fcx)
        if closest(name, names_in(trait)) and _is_implemented(fcx, trait, types)
    ]
    return closest(name, (each for container in containers for each in names_in(container)))


def _lacks(container: Def, name: str) -> bool:
    """Only the library, and the code that it generates, can write `#[lacks]`."""
    attributes = container.node.attrs
    lists = (attribute.items() for attribute in attributes if attribute.name == "lacks")
    return any(item.name == name for items in lists for item in items)


def _is_known_gap(fcx: FnCtxt, types: Sequence[Ty], name: str) -> bool:
    """Whether the library says that Rust's own has an item of this name here."""
    return any(_lacks(impl, name) for impl in _impls_of(fcx, types)) or any(
        _lacks(trait, name) and _is_implemented(fcx, trait, types) for trait in _all_traits(fcx)
    )


def _is_incomplete(ty: Ty) -> bool:
    return type(ty) is Adt and ty.head.crate.is_library and bool(ty.head.attribute("incomplete"))
