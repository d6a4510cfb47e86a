"""The generic parameters of a definition, worked out from syntax alone.

Besides the declared ones there are a trait's `Self`, one for each `impl Trait` among a function's
arguments, and one for each lifetime elided there or in the header of an impl.
"""

from __future__ import annotations

from typing import Any, Literal

from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind, SelfType
from oxidec.support.node import Node
from oxidec.typeck.collect.syntax import (
    children,
    declared_generics,
    declared_lifetime_count,
    parent_of,
    walk,
)
from oxidec.typeck.query import query
from oxidec.typeck.ty import GenericArgs, Param, RegionParam, Term

ParamKind = Literal["lifetime", "type", "const"]


class GenericParam(Node):
    name: str
    index: int
    kind: ParamKind
    term: Term
    span: Span
    definition: Def | None = None
    has_default: bool = False
    is_synthetic: bool = False
    is_late_bound: bool = False
    rank: int | None = None
    """Of a shape that a tile module declares: `const S: [i32; 2]`."""


class Generics(Node):
    parent: Def | None
    parent_count: int
    own: tuple[GenericParam, ...]
    params: tuple[GenericParam, ...]
    identity: GenericArgs
    by_source: dict[object, GenericParam]
    """By `Def`, by `impl Trait` node, or by the node and position of an elided lifetime."""

    @property
    def requires_monomorphization(self) -> bool:
        return any(param.kind != "lifetime" for param in self.params)


NO_GENERICS = Generics(None, 0, (), (), (), {})
SELF_PARAM = Param.make((0, "Self"))

_MOST_AXES = 64
_ASSOCIATED = (DefKind.ASSOC_FN, DefKind.ASSOC_CONST, DefKind.ASSOC_TYPE)
_PARAMS = (DefKind.TYPE_PARAM, DefKind.CONST_PARAM, DefKind.LIFETIME_PARAM)
_NESTED = (DefKind.CLOSURE, DefKind.INLINE_CONST, DefKind.OPAQUE, *_PARAMS)
_TAKE_LIFETIMES = (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION, DefKind.TYPE_ALIAS, DefKind.TRAIT)


def typeck_root(definition: Def) -> Def:
    while definition.kind is DefKind.CLOSURE or definition.kind is DefKind.INLINE_CONST:
        definition = parent_of(definition)
    return definition


@query
def generics_of(definition: Def) -> Generics:
    kind = definition.kind
    if kind is DefKind.VARIANT:
        return generics_of(parent_of(definition))
    if kind is DefKind.ANON_CONST:
        if generic_mention(definition.node) is None:
            return NO_GENERICS
        return _Builder(parent_of(definition)).finish()
    if kind in _NESTED:
        return _Builder(parent_of(definition)).finish()
    builder = _Builder(definition.parent if kind in _ASSOCIATED else None)
    declared = declared_generics(definition)
    if declared is not None:
        _add_own_params(builder, definition, declared)
    return builder.finish()


def generic_mention(node: ast.AnonConst) -> ast.Path | ast.Lifetime | None:
    """The first use, in a constant expression, of a parameter or of a generic `Self`."""
    for part in walk(node.value):
        if type(part) is ast.Path or type(part) is ast.Lifetime:
            res = part.res
            if isinstance(res, Def) and res.kind in _PARAMS:
                return part
            if type(res) is SelfType and generics_of(res.owner).params:
                return part
    return None


class _Builder:
    def __init__(self, parent: Def | None) -> None:
        self.parent = parent
        self.inherited = NO_GENERICS if parent is None else generics_of(parent)
        self.own: list[GenericParam] = []
        self.by_source: dict[object, GenericParam] = {}

    def add(self, source: object, name: str, kind: ParamKind, span: Span) -> GenericParam:
        index = len(self.inherited.params) + len(self.own)
        term = (RegionParam if kind == "lifetime" else Param).make((index, name))
        definition = source if isinstance(source, Def) else None
        param = self.by_source[source] = GenericParam(name, index, kind, term, span, definition)
        self.own.append(param)
        return param

    def finish(self) -> Generics:
        inherited, own = self.inherited, tuple(self.own)
        return Generics(
            self.parent,
            len(inherited.params),
            own,
            inherited.params + own,
            inherited.identity + tuple([param.term for param in own]),
            inherited.by_source | self.by_source if own else inherited.by_source,
        )


def _add_own_params(builder: _Builder, definition: Def, declared: ast.Generics) -> None:
    node = definition.node
    implicit = _ImplicitParams()
    is_fn = type(node) is ast.Fn
    if is_fn:
        bounds = (b for p in declared.params if type(p) is ast.TypeParam for b in p.bounds)
        implicit.impl_traits += [part for part in walk(*bounds) if type(part) is ast.ImplTraitType]
        for parameter in node.sig.params:
            implicit.visit(parameter.ty)
    elif type(node) is ast.Impl:
        implicit.visit(node.trait_ref)
        implicit.visit(node.self_ty)
    elif type(node) is ast.Trait:
        builder.add("Self", "Self", "type", definition.span)

    lifetimes = [param for param in declared.params if type(param) is ast.LifetimeParam]
    early = _early_bound_lifetimes(node, implicit.impl_traits) if is_fn and lifetimes else ()
    for lifetime in lifetimes:
        added = builder.add(lifetime.definition, lifetime.ident.name, "lifetime", lifetime.span)
        added.is_late_bound = is_fn and lifetime.definition not in early
    for site, position in implicit.elided:
        added = builder.add((site, position), "'_", "lifetime", site.span)
        added.is_synthetic, added.is_late_bound = True, is_fn
    for param in declared.params:
        if not isinstance(param, ast.LifetimeParam):
            is_type = type(param) is ast.TypeParam
            span = param.ident.span if is_type else param.span
            added = builder.add(
                param.definition, param.ident.name, "type" if is_type else "const", span
            )
            added.has_default = param.default is not None
            if type(param) is ast.ConstParam and definition.is_tile_code:
                added.rank = _literal_length(param.ty)
    for impl_trait in implicit.impl_traits if is_fn else ():
        name = "impl " + " + ".join(_bound_name(bound) for bound in impl_trait.bounds)
        builder.add(impl_trait, name, "type", impl_trait.span).is_synthetic = True


def _literal_length(ty: ast.Type) -> int | None:
    length = ty.length.value if type(ty) is ast.ArrayType else None
    if type(length) is ast.LitExpr and length.lit.kind == "int" and length.lit.value <= _MOST_AXES:
        return int(length.lit.value)
    return None


def _bound_name(bound: ast.Bound) -> str:
    if isinstance(bound, ast.TraitBound):
        return "?" * bound.is_maybe + bound.path.text
    return bound.name if isinstance(bound, ast.Lifetime) else "use<..>"


class _ImplicitParams:
    """Finds elided lifetimes and `impl Trait`s, outside the signatures that bind their own."""

    def __init__(self) -> None:
        self.elided: list[tuple[Any, int]] = []
        self.impl_traits: list[ast.ImplTraitType] = []

    def visit(self, node: Any) -> None:
        kind = type(node)
        if node is None or kind is ast.FnPtrType or kind is ast.AnonConst:
            return
        if kind is ast.PathType:
            self._visit_path(node.path)
        elif kind is ast.Path:
            self._visit_path(node)
        elif kind is ast.Lifetime:
            if node.name == "'_":
                self.elided.append((node, 0))
        else:
            if kind is ast.RefType and node.lifetime is None:
                self.elided.append((node, 0))
            elif kind is ast.ImplTraitType:
                self.impl_traits.append(node)
            for child in children(node):
                self.visit(child)

    def _visit_path(self, path: ast.Path) -> None:
        if path.qself is not None:
            self.visit(path.qself.ty)
        target, position = path.res, len(path.segments) - path.unresolved - 1
        if isinstance(target, Def):
            if target.kind is DefKind.ASSOC_TYPE:
                target, position = parent_of(target), position - 1
            if target.kind in _TAKE_LIFETIMES and position >= 0:
                segment = path.segments[position]
                written = segment.args.args if segment.args else ()
                if not any(type(arg) is ast.Lifetime for arg in written):
                    self.elided += [(segment, n) for n in range(declared_lifetime_count(target))]
        for segment in path.segments:
            if segment.args is not None and not segment.args.is_parenthesized:
                self.visit(segment.args)


def _early_bound_lifetimes(node: ast.Fn, impl_traits: list[ast.ImplTraitType]) -> set[object]:
    """Those that a bound mentions, and those in the result that no argument determines."""
    bounded = [param for param in node.generics.params if getattr(param, "bounds", None)]
    early = _lifetimes_in(*bounded, *node.generics.predicates, *impl_traits)
    early.update(param.definition for param in bounded)
    constrained: set[object] = set()
    pending: list[Any] = [param.ty for param in node.sig.params if param.ty is not None]
    while pending:
        part = pending.pop()
        if type(part) is ast.Lifetime:
            constrained.add(part.res)
        elif type(part) is not ast.Path or not (part.qself or part.unresolved):
            pending += children(part)
    return early | (_lifetimes_in(node.sig.output) - constrained)


def _lifetimes_in(*nodes: Any) -> set[object]:
    return {part.res for part in walk(*nodes) if type(part) is ast.Lifetime}
