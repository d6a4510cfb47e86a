"""The rules for associated types, besides their agreement with the trait."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import error
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import (
    fn_sig,
    generics_of,
    impl_trait_ref,
    item_bounds,
    trait_of,
    type_of,
)
from oxidec.typeck.collect.outlives import components
from oxidec.typeck.collect.syntax import parent_of
from oxidec.typeck.items.regions import OutlivesEnv
from oxidec.typeck.items.well_formed import ItemChecker
from oxidec.typeck.printing import show
from oxidec.typeck.traits import param_env
from oxidec.typeck.ty import STATIC, Adt, Outlives, Projection, RegionParam, Term


def check_associated_type(checker: ItemChecker) -> None:
    item = checker.definition
    if trait_of(item) is not None:
        checker.check_clauses(item_bounds(item))
        return
    ty, trait_ref = type_of(item), impl_trait_ref(parent_of(item))
    if trait_ref is None:
        return
    # The value can be named wherever the trait and all the types in the header can.
    header = [trait_ref.definition, *_adts_in(trait_ref)]
    for adt in _adts_in(ty):
        if not any(_is_within(part.visibility, adt.visibility) for part in header):
            message = f"private type `{adt.name}` in public interface"
            diagnostic = error("E0446", message, item.span, "can't leak private type")
            checker.emit(diagnostic.label(adt.span, f"`{adt.name}` declared as private"))


def _adts_in(term: Term) -> list[Def]:
    return [part.definition for part in term.walk() if type(part) is Adt]


def _is_within(inner: Def | None, outer: Def | None) -> bool:
    """Whether one visibility reaches no further than another."""
    return outer is None or (inner is not None and inner.can_see(outer))


def check_required_bounds(trait: Def) -> None:
    """A generic associated type must state the outlives bounds that all methods using it imply."""
    for item in trait.children:
        if item.kind is not DefKind.ASSOC_TYPE or not generics_of(item).own:
            continue
        methods = [method for method in trait.children if method.kind is DefKind.ASSOC_FN]
        implied = [bounds for m in methods if (bounds := _implied_by(m, item)) is not None]
        stated = OutlivesEnv.of(item, param_env(item))
        missing = [
            f"`{show(bound)}`"
            for bound in (implied[0] if implied else ())
            if all(bound in others for others in implied) and stated.failing_component(*bound.args)
        ]
        if missing:
            diagnostic = error(None, f"missing required bound on `{item.name}`", item.span)
            trait.crate.sink.emit(
                diagnostic.help(f"add a `where` clause with {', '.join(missing)}")
            )


def _implied_by(method: Def, item: Def) -> list[Term] | None:
    """The bounds between the item's parameters that hold wherever the method mentions it."""
    uses = [p for p in fn_sig(method).walk() if type(p) is Projection and p.definition is item]
    if not uses:
        return None
    known = OutlivesEnv(param_env(method), fn_sig(method).inputs)
    params = generics_of(item).params
    return [
        Outlives.make(None, (longer.term, shorter.term))
        for use in uses
        for shorter, region in zip(params, use.args, strict=True)
        if type(region) is RegionParam
        for longer, arg in zip(params, use.args, strict=True)
        if longer.kind != "const" and arg is not region and components(arg)
        if arg is not STATIC and known.failing_component(arg, region) is None
    ]
