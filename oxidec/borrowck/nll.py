"""The region half of the borrow checker, for one body and those nested in it.

A closure is checked after its creator has been typed, which gives the closure's type its regions,
and before the creator's constraints are solved, since the closure adds to them.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from oxidec.borrowck.regions import relate  # isort: skip
from oxidec.borrowck.accesses import BodyFacts
from oxidec.borrowck.errors import regions as errors
from oxidec.borrowck.errors.conflicts import conflict_errors
from oxidec.borrowck.errors.explain import Explainer
from oxidec.borrowck.errors.region_names import RegionNames
from oxidec.borrowck.loans import ConflictFinder, gather_loans
from oxidec.borrowck.regions import prove, universal
from oxidec.borrowck.regions.constraints import Constraints
from oxidec.borrowck.regions.graph import RegionGraph
from oxidec.borrowck.regions.liveness import Liveness
from oxidec.borrowck.regions.opaques import HiddenTypes
from oxidec.borrowck.regions.type_check import TypeChecker
from oxidec.borrowck.regions.verify import Requirement, Verifier, settle_placeholders
from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.resolve.defs import Def
from oxidec.typeck.body import thir_body
from oxidec.typeck.traits import param_env
from oxidec.typeck.ty import Ty


def check_regions(root: Def, bodies: dict[Def, BodyFacts]) -> list[Diagnostic]:
    facts = bodies[root]
    cx = Constraints(param_env(root), count())
    regions, signature = universal.of_item(cx, facts.body)
    hidden = None
    if thir_body(root).hidden_types:
        hidden = HiddenTypes(cx, root, _returned_values(facts))
        signature.output = hidden.reveal(signature.output)
    check = _BodyCheck(cx, RegionNames(facts, regions, signature), bodies, [])
    check.run(hidden)
    return check.diagnostics


def _returned_values(facts: BodyFacts) -> list[Span]:
    return [access.span for access in facts.by_local.get(mir.RETURN_LOCAL, ())] or [facts.body.span]


class _BodyCheck:
    def __init__(
        self,
        cx: Constraints,
        names: RegionNames,
        bodies: dict[Def, BodyFacts],
        diagnostics: list[Diagnostic],
    ) -> None:
        self._cx = cx
        self._names = names
        self._bodies = bodies
        self.diagnostics = diagnostics

    def run(self, hidden: HiddenTypes | None = None) -> list[Requirement]:
        """Returns what a closure or an inline constant requires of the enclosing body."""
        cx, names = self._cx, self._names
        typed = TypeChecker(cx, names.facts, names.signature)
        typed.run()
        relate.finish(cx)
        for definition in thir_body(names.facts.body.definition).nested:
            for ty in typed.nested.get(definition) or [self._unused_type(definition)]:
                for needed in self._check_nested(definition, relate.resolve(cx, ty)):
                    prove.type_outlives(cx, needed.longer, needed.shorter, needed.cause)
        self.diagnostics += errors.placeholder_errors(settle_placeholders(cx))
        if hidden is not None:
            for found in hidden.choose_regions(names.universal):
                self.diagnostics.append(errors.uncaptured_region(names, found, hidden.span))
        graph = RegionGraph(cx, names.universal)
        verifier = Verifier(graph)
        for unmet in verifier.unmet_type_tests(cx.type_tests):
            self.diagnostics.append(errors.unmet_type_test(names, unmet))
        for unmet in verifier.unmet_relations():
            self.diagnostics.append(errors.unmet_relation(names, unmet))
        self.diagnostics += self._check_loans(typed, graph)
        return verifier.propagated

    def _unused_type(self, nested: Def) -> Ty:
        """For one in code that cannot run, or in a promoted constant."""
        body = thir_body(nested)
        return relate.renumber(self._cx, body.closure_ty or body.return_ty)

    def _check_nested(self, definition: Def, ty: Ty) -> list[Requirement]:
        facts = self._bodies[definition]
        cx = Constraints(self._cx.env, self._cx.numbers)
        regions, signature = universal.of_nested(cx, facts.body, self._names.universal, ty)
        names = RegionNames(facts, regions, signature)
        return _BodyCheck(cx, names, self._bodies, self.diagnostics).run()

    def _check_loans(self, typed: TypeChecker, graph: RegionGraph) -> Iterator[Diagnostic]:
        cx, facts = self._cx, self._names.facts
        if loans := gather_loans(facts, typed.borrow_regions):
            types = {local: relate.resolve(cx, ty) for local, ty in typed.types.items()}
            liveness = Liveness(facts, types, cx.env)
            conflicts = ConflictFinder(facts, graph, liveness, loans).run()
            yield from conflict_errors(Explainer(graph, liveness, self._names), conflicts)
