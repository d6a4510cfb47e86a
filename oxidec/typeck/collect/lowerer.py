"""Turns the syntax of types into terms.

Lowering keeps regions and leaves aliases as written. It may ask for another item's generics,
defaults and aliased type, but never for predicates: those are made of types themselves.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def
from oxidec.typeck import ty as types
from oxidec.typeck.collect import consts, errors, generic_args, objects, paths
from oxidec.typeck.collect.generics import generics_of
from oxidec.typeck.collect.syntax import trait_of
from oxidec.typeck.ty import ERROR, STATIC, BoundRegion, GenericArgs, Term, Ty

Elision = Callable[[Span], Term]
"""Gives an elided lifetime its meaning."""


class TypeLowerer:
    """Lowers what is written inside `owner`. A body overrides the hooks to infer omissions."""

    infers_omitted_args = False

    def __init__(self, owner: Def) -> None:
        self.owner = owner
        self.generics = generics_of(owner)
        self.allows_opaque = False
        self.elision: Elision | None = None
        self.mentioned_regions: list[Term] = []
        self._bound_regions: dict[object, Term] = {}

    # Hooks.

    def infer_type(self, span: Span) -> Ty:
        return self.fail(errors.placeholder_in_signature(span))

    def infer_const(self, span: Span) -> Term:
        return self.fail(errors.placeholder_in_signature(span))

    def elided_region(self, span: Span) -> Term:
        return self.fail(errors.missing_lifetime(span))

    def record_type(self, node: ast.Type, ty: Ty) -> None:
        """Sees each type once it is lowered, inner ones first."""

    # Services.

    def emit(self, diagnostic: Diagnostic) -> None:
        self.owner.crate.sink.emit(diagnostic)

    def fail(self, diagnostic: Diagnostic) -> Term:
        self.emit(diagnostic)
        return ERROR

    def lower_type(self, node: ast.Type, object_region: Term | None = None) -> Ty:
        """`object_region` is what a trait object here outlives if it does not say."""
        if type(node) is ast.TraitObjectType:
            ty = objects.lower_trait_object(self, node, object_region)
        else:
            ty = _LOWER_TYPE[type(node)](self, node)
        self.record_type(node, ty)
        return ty

    def lower_const(self, node: ast.AnonConst, ty: Ty) -> Term:
        return consts.lower_anon_const(self, node, ty)

    def lower_path(self, path: ast.Path, drop_last: int = 0, infer: bool = False) -> Ty:
        """The type that `path` names, less its last `drop_last` unresolved segments."""
        return paths.lower_path(self, path, drop_last, infer)

    def lower_generic_args(
        self,
        definition: Def,
        segment: ast.PathSegment | None,
        parent_args: GenericArgs = (),
        *,
        self_ty: Ty | None = None,
        infer: bool = False,
        span: Span | None = None,
    ) -> GenericArgs:
        """`parent_args`, then the definition's own. With `infer`, any may be left out."""
        if segment is not None and segment.args is not None:
            generic_args.prohibit_constraints(self, segment.args)
        known = parent_args if self_ty is None else (*parent_args, self_ty)
        return generic_args.lower_args(self, definition, segment, known, infer, span)

    def prohibit_generic_args(self, segments: Iterable[ast.PathSegment], what: str) -> None:
        for segment in segments:
            if segment.args is not None:
                generic_args.prohibit_args(self, segment.args, what)

    # Regions.

    def lower_region(self, lifetime: ast.Lifetime | None, span: Span) -> Term:
        if lifetime is None:
            return self.elide(None, 0, span)
        if lifetime.name == "'_":
            return self.elide(lifetime, 0, lifetime.span)
        region: Term
        if lifetime.name == "'static":
            region = STATIC
        elif lifetime.res in self.generics.by_source:
            region = self.generics.by_source[lifetime.res].term
        else:
            region = self._bound_regions.get(lifetime.res, ERROR)
        self.mentioned_regions.append(region)
        return region

    def elide(self, site: object, position: int, span: Span) -> Term:
        """The lifetime left out at the node `site`; a path's segment may leave out several."""
        param = self.generics.by_source.get((site, position))
        region = (self.elision or self.elided_region)(span) if param is None else param.term
        self.mentioned_regions.append(region)
        return region

    def bind_regions(self, params: Sequence[ast.GenericParam]) -> None:
        """Declares the lifetimes of a `for<..>`."""
        for position, param in enumerate(params):
            head = (params[0].span.lo, position, param.ident.name)
            self._bound_regions[param.definition] = BoundRegion.make(head)

    def lower_inputs(self, inputs: Sequence[ast.Type]) -> tuple[list[Ty], list[list[Term]]]:
        """The types of a signature's parameters, and the distinct lifetimes written in each."""
        outer, lowered, regions = self.mentioned_regions, [], []
        for node in inputs:
            self.mentioned_regions = []
            lowered.append(self.lower_type(node))
            regions.append(list(dict.fromkeys(self.mentioned_regions)))
        self.mentioned_regions = outer
        return lowered, regions

    def output_elision(self, inputs: Sequence[ast.Type], regions: list[list[Term]]) -> Elision:
        """An elided lifetime in a result is that of the parameters, if they have just one."""
        candidates = [region for mentioned in regions for region in mentioned]
        reported: list[Diagnostic] = []

        def elision(span: Span) -> Term:
            if len(candidates) == 1:
                return candidates[0]
            if not reported:
                sources = [node.span for node, found in zip(inputs, regions, strict=True) if found]
                reported.append(errors.missing_output_lifetime(span, sources))
                self.emit(reported[0])
            return ERROR

        return elision

    def lower_binding_signature(
        self, binder: Span, inputs: Sequence[ast.Type], output: ast.Type | None
    ) -> tuple[list[Ty], Ty]:
        """Lowers `fn(A) -> B` or `Fn(A) -> B`, which binds the lifetimes that it elides."""
        outer = self.elision, self.allows_opaque, self.mentioned_regions
        bound: list[Term] = []

        def fresh(_: Span) -> Term:
            bound.append(BoundRegion.make((binder.lo, len(bound), "'_")))
            return bound[-1]

        self.elision, self.allows_opaque, self.mentioned_regions = fresh, False, []
        lowered, regions = self.lower_inputs(inputs)
        self.elision = self.output_elision(inputs, regions)
        result = types.UNIT if output is None else self.lower_type(output)
        self.elision, self.allows_opaque, self.mentioned_regions = outer
        return lowered, result


def _lower_reference(lowerer: TypeLowerer, node: ast.RefType) -> Ty:
    if node.lifetime is None:
        span = node.span
        region = lowerer.elide(node, 0, Span(span.file, span.lo, span.lo + 1, span.context))
    else:
        region = lowerer.lower_region(node.lifetime, node.span)
    return types.ref(
        lowerer.lower_type(node.ty, STATIC if region is ERROR else region), node.is_mut, region
    )


def _lower_array(lowerer: TypeLowerer, node: ast.ArrayType) -> Ty:
    element = lowerer.lower_type(node.element)
    return types.array_of(element, lowerer.lower_const(node.length, types.USIZE))


def _lower_fn_pointer(lowerer: TypeLowerer, node: ast.FnPtrType) -> Ty:
    lowerer.bind_regions(node.bound_params)
    inputs, output = lowerer.lower_binding_signature(node.span, node.inputs, node.output)
    unconstrained = unconstrained_bound_region(inputs, output, node.bound_params)
    if unconstrained is not None and node.output is not None:
        message = f"the return type uses `{unconstrained}`, which no parameter's type determines"
        lowerer.emit(error("E0581", message, node.output.span))
    return types.fn_ptr(inputs, output, node.is_unsafe, node.abi or "Rust")


def unconstrained_bound_region(
    inputs: Sequence[Term], output: Term, params: Sequence[ast.GenericParam]
) -> str | None:
    """The name of a lifetime of this `for<..>` that only `output` has."""
    if not params:
        return None
    constrained = determined_by(types.tuple_of(inputs))
    for part in output.walk():
        is_ours = type(part) is BoundRegion and part.head[0] == params[0].span.lo
        if is_ours and part not in constrained:
            return str(part.head[2])
    return None


def determined_by(term: Term) -> set[Term]:
    """The leaves that can be read off a term: not those that only an alias mentions."""
    if type(term) in types.ALIASES:
        return set()
    return {leaf for arg in term.args for leaf in determined_by(arg)} if term.args else {term}


def _lower_impl_trait(lowerer: TypeLowerer, node: ast.ImplTraitType) -> Ty:
    param = lowerer.generics.by_source.get(node)
    if param is not None:
        return param.term
    if not lowerer.allows_opaque:
        return lowerer.fail(errors.misplaced_impl_trait(node.span))
    alias = types.Opaque if trait_of(node.definition) is None else types.Projection
    return alias.make(node.definition, lowerer.generics.identity)


_LOWER_TYPE: dict[type, Callable[[TypeLowerer, Any], Ty]] = {
    ast.PathType: lambda lowerer, node: paths.lower_path(lowerer, node.path, 0, False),
    ast.RefType: _lower_reference,
    ast.PtrType: lambda lowerer, node: types.raw_ptr(lowerer.lower_type(node.ty), node.is_mut),
    ast.SliceType: lambda lowerer, node: types.slice_of(lowerer.lower_type(node.element)),
    ast.ArrayType: _lower_array,
    ast.TupleType: lambda lowerer, node: types.tuple_of(
        [lowerer.lower_type(element) for element in node.elements]
    ),
    ast.FnPtrType: _lower_fn_pointer,
    ast.ImplTraitType: _lower_impl_trait,
    ast.NeverType: lambda lowerer, node: types.NEVER,
    ast.InferType: lambda lowerer, node: lowerer.infer_type(node.span),
    ast.ErrorType: lambda lowerer, node: ERROR,
}
