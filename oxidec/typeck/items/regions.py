"""Outlives relations between the named lifetimes and parameters of a signature."""

from __future__ import annotations

from collections.abc import Iterable

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import fn_sig, generics_of, impl_trait_ref, implied_outlives, type_of
from oxidec.typeck.collect.outlives import components
from oxidec.typeck.printing import show
from oxidec.typeck.traits import ParamEnv, alias_bounds, normalize
from oxidec.typeck.ty import (
    STATIC,
    Opaque,
    Outlives,
    Param,
    Projection,
    Region,
    RegionParam,
    Term,
    erase_regions,
)


def assumed_well_formed(definition: Def) -> list[Term]:
    """The types that users of an item have already shown to be well formed."""
    parent = generics_of(definition).parent
    assumed = [] if parent is None else assumed_well_formed(parent)
    if definition.kind is DefKind.IMPL:
        trait_ref = impl_trait_ref(definition)
        return [type_of(definition)] if trait_ref is None else list(trait_ref.args)
    if definition.kind is DefKind.FN or definition.kind is DefKind.ASSOC_FN:
        return [*assumed, *fn_sig(definition).args]
    return assumed


class OutlivesEnv:
    def __init__(self, env: ParamEnv, assumed: Iterable[Term], consts: Iterable[Term] = ()) -> None:
        self._env = env
        self._longer_than: dict[Term, list[Term]] = {const: [STATIC] for const in consts}
        facts = [clause for clause in env.clauses if type(clause) is Outlives]
        for fact in facts + [implied for ty in assumed for implied in implied_outlives(ty)]:
            for component in components(fact.args[0]):
                self._longer_than.setdefault(component, []).append(fact.args[1])

    @classmethod
    def of(cls, definition: Def, env: ParamEnv, assumed: Iterable[Term] = ()) -> OutlivesEnv:
        consts = [param.term for param in generics_of(definition).params if param.kind == "const"]
        return cls(env, [*assumed_well_formed(definition), *assumed], consts)

    def failing_component(self, term: Term, region: Term) -> Term | None:
        """The part of `term` that is not known to outlive `region`, if any."""
        if type(region) is not RegionParam and region is not STATIC:
            return None
        return next((part for part in components(term) if not self._outlives(part, region)), None)

    def _outlives(self, component: Term, region: Term) -> bool:
        reached = [component]
        if type(component) is Projection or type(component) is Opaque:
            if all(self.failing_component(arg, region) is None for arg in component.args):
                return True
            if normalize(component, self._env) is not erase_regions(component):
                return True
            declared = [
                bound for bound in alias_bounds(component, self._env) if type(bound) is Outlives
            ]
            reached += [bound.args[1] for bound in declared if bound.args[0] is component]
        for longer in reached:
            is_unnamed = isinstance(longer, Region) and type(longer) is not RegionParam
            if longer is region or is_unnamed:
                return True
            reached += [r for r in self._longer_than.get(longer, ()) if r not in reached]
        return False


def does_not_outlive(component: Term, region: Term, span: Span, region_code: str) -> Diagnostic:
    """`region_code` is rustc's code for this place when the component is itself a lifetime."""
    advice = f"consider adding the bound `{show(component)}: {show(region)}`"
    if isinstance(component, Region):
        message = {
            "E0491": "a reference has a longer lifetime than the data it references",
            "E0477": "the type does not fulfill the required lifetime",
            "E0478": "lifetime bound not satisfied",
        }[region_code]
        label = f"`{show(component)}` must outlive `{show(region)}`"
        return error(region_code, message, span, label).help(advice)
    code = "E0310" if region is STATIC else "E0311" if show(region) == "'_" else "E0309"
    kind = "parameter" if type(component) is Param else "associated"
    message = f"the {kind} type `{show(component)}` may not live long enough"
    return error(code, message, span, f"it must be valid for `{show(region)}`").help(advice)
