"""Names for universal regions. An elided one is given a number, and a label that defines it."""

from __future__ import annotations

from oxidec.borrowck.accesses import BodyFacts
from oxidec.borrowck.regions.terms import free_regions
from oxidec.borrowck.regions.universal import Signature, UniversalRegions
from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import DefKind
from oxidec.support.node import Node
from oxidec.typeck.collect import GenericParam, generics_of
from oxidec.typeck.printing import show
from oxidec.typeck.ty import STATIC, Closure, Pointer, RegionParam, Term, Ty


class Carrier(Node):
    """An argument or a captured variable whose type has some region."""

    name: str | None
    span: Span
    ty: Ty
    argument: int | None = None


class RegionNames:
    def __init__(self, facts: BodyFacts, universal: UniversalRegions, signature: Signature) -> None:
        self.facts = facts
        self.universal = universal
        self.signature = signature
        self._numbers: dict[Term, str] = {}

    def parameter(self, region: Term) -> GenericParam | None:
        if type(region) is not RegionParam:
            return None
        index: int = region.head[0]
        return generics_of(self.facts.body.definition).params[index]

    def written_name(self, region: Term) -> str | None:
        name = self.universal.names.get(region) or show(region)
        return None if name == "'_" else name

    def carrier(self, region: Term) -> Carrier | None:
        body, inputs = self.facts.body, list(enumerate(self.signature.inputs, 1))
        if body.definition.kind is DefKind.CLOSURE:
            _, environment = inputs.pop(0)
            closure = environment.pointee if isinstance(environment, Pointer) else environment
            assert type(closure) is Closure
            for capture, ty in zip(body.captures, closure.upvars.args, strict=True):
                if region in free_regions(ty):
                    return Carrier(capture.variable.name, capture.variable.span, ty)
        for local, ty in inputs:
            if region in free_regions(ty):
                declaration = body.locals[local]
                variable = declaration.variable
                return Carrier(variable.name if variable else None, declaration.span, ty, local)
        return None

    def introduce(self, diagnostic: Diagnostic, region: Term) -> str:
        """The region's name in quotes. Adds a label or a note that says where it comes from."""
        written, parameter = self.written_name(region), self.parameter(region)
        if written is None:
            self._numbers.setdefault(region, f"'{len(self._numbers) + 1}")
        name = f"`{written or self._numbers[region]}`"
        head = self.facts.body.definition.span
        if region is STATIC:
            return name
        if parameter is not None:
            text = f"lifetime {name} is declared here" if written else f"call this lifetime {name}"
            diagnostic.label(parameter.span, text)
        elif region is self.universal.environment:
            diagnostic.label(head, f"{name} is the length of one call of this closure")
        elif carrier := self.carrier(region):
            diagnostic.label(
                carrier.span, f"{name} is a lifetime in its type, `{show(carrier.ty)}`"
            )
        else:
            result = show(self.signature.output)
            diagnostic.label(head, f"{name} is a lifetime in the result's type, `{result}`")
        return name
