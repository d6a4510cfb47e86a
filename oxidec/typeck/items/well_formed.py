"""Checks that the types and bounds written in a signature meet their own requirements."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import Def
from oxidec.typeck.collect import Clause, dynamic_predicates, elaborate, predicates_of
from oxidec.typeck.collect.outlives import direct_requirements
from oxidec.typeck.collect.signatures import written_types
from oxidec.typeck.infer import InferCtxt
from oxidec.typeck.items.regions import OutlivesEnv, does_not_outlive
from oxidec.typeck.traits import (
    Cause,
    FulfillmentContext,
    FulfillmentError,
    ParamEnv,
    impl_args_with_regions,
    param_env,
    projection_rule,
    report_errors,
)
from oxidec.typeck.traits.dyn_compatibility import dyn_violations
from oxidec.typeck.traits.errors import not_dyn_compatible
from oxidec.typeck.traits.well_formed import own_requirements
from oxidec.typeck.ty import (
    ALIASES,
    HAS_PARAM,
    HAS_REGION,
    Dynamic,
    Outlives,
    Projection,
    Ref,
    Region,
    Term,
    TraitRef,
    Ty,
    has_bound_region,
    substitute,
)


class ItemChecker:
    """Gathers what one item must prove, in its own environment unless given another."""

    def __init__(self, definition: Def, env: ParamEnv | None = None) -> None:
        self.definition = definition
        self.env = env or param_env(definition)
        self.infcx = InferCtxt()
        self.fulfillment = FulfillmentContext(self.infcx, self.env)
        self._checked: set[Term] = set()

    @cached_property
    def outlives(self) -> OutlivesEnv:
        return OutlivesEnv.of(self.definition, self.env)

    def emit(self, diagnostic: Diagnostic) -> None:
        self.definition.crate.sink.emit(diagnostic)

    def require(self, predicate: Term, cause: Cause, region_code: str = "E0477") -> None:
        if type(predicate) is Outlives:
            longer, region = predicate.args
            code = "E0478" if isinstance(longer, Region) and region_code == "E0477" else region_code
            self._require_outlives(longer, region, cause.span, code)
        else:
            self.fulfillment.register(predicate, cause)

    def require_trait(self, lang: str, ty: Ty, span: Span, note: str) -> None:
        trait = self.definition.crate.lang(lang)
        self.fulfillment.register(TraitRef.make(trait, (ty,)), Cause(span, note=note))

    def _require_outlives(self, longer: Term, region: Term, span: Span, code: str) -> None:
        component = self.outlives.failing_component(longer, region)
        if component is not None:
            self.emit(does_not_outlive(component, region, span, code))

    def check_term(self, term: Term, span: Span) -> None:
        """Requires a type, a constant or a trait reference to be well formed throughout."""
        if term in self._checked or not (term.args or type(term) in ALIASES):
            return
        self._checked.add(term)
        for arg in term.args:
            self.check_term(arg, span)
        if type(term) is Dynamic:
            self._check_object(term, span)
        # What a `for<'a>` lifetime must satisfy is only known where it is instantiated.
        if has_bound_region(term):
            return
        if term.flags & (HAS_REGION | HAS_PARAM):
            code = "E0491" if type(term) is Ref else "E0477"
            for pair in direct_requirements(term):
                self.require(Outlives.make(None, pair), Cause(span), code)
            if type(term) is Projection:
                self._require_impl_outlives(term, span)
        for predicate, cause in own_requirements(term, self.env.crate, span):
            self.fulfillment.register(predicate, cause)
        if type(term) in ALIASES:
            self.fulfillment.normalize(term, span)

    def _require_impl_outlives(self, projection: Term, span: Span) -> None:
        """The impl that gives a projection its value may have lifetime bounds of its own."""
        rule = projection_rule(projection, self.env)
        if rule is None or rule.definition is None:
            return
        args = impl_args_with_regions(rule, projection)
        for clause in predicates_of(rule.definition):
            if type(clause.predicate) is Outlives:
                self.require(substitute(clause.predicate, args), Cause(span))

    def _check_object(self, ty: Ty, span: Span) -> None:
        principal = ty.head[0]
        if principal is not None and dyn_violations(principal):
            self.emit(not_dyn_compatible(principal, span))
        for bound in elaborate(dynamic_predicates(ty)):
            if type(bound) is Outlives and bound.args[0] is ty:
                self._require_outlives(ty.args[0], bound.args[1], span, "E0478")

    def check_written_types(self, owner: Def | None = None) -> None:
        """Call once the signature has been lowered."""
        for ty, span in list(written_types(owner or self.definition).items()):
            self.check_term(ty, span)

    def check_clauses(self, clauses: Iterable[Clause]) -> None:
        for clause in clauses:
            self.check_term(clause.predicate, clause.span)

    def failures(self) -> list[FulfillmentError]:
        return self.fulfillment.select_all()

    def finish(self) -> None:
        report_errors(self.failures(), self.infcx, self.env, self.definition.crate.sink)
