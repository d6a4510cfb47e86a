"""Resolves the paths in types, expressions and patterns, as far as names alone can."""

from __future__ import annotations

from functools import partial

from oxidec.diagnostics.diagnostic import Diagnostic, unsupported
from oxidec.diagnostics.suggest import closest
from oxidec.parser import ast
from oxidec.resolve import errors as path_errors
from oxidec.resolve import suggestions
from oxidec.resolve.defs import UNRESOLVED, Def, DefKind, Local, Res, SelfType
from oxidec.resolve.late import errors, types
from oxidec.resolve.late.ribs import NO_IMPL_TRAIT, Rib, find, find_usable
from oxidec.resolve.lookup import Walk
from oxidec.resolve.scopes import (
    NAMESPACES,
    PRIMITIVES,
    TYPES,
    VALUES,
    Binding,
    Gap,
    Outside,
    Scope,
)
from oxidec.resolve.traits import TraitCandidates
from oxidec.resolve.uses import record_use
from oxidec.support.node import Node


class PathSource(Node):
    """What a place in the syntax wants of its path, and the codes for not getting it."""

    expected: str
    namespace: int
    missing_code: str
    wrong_code: str
    kinds: tuple[DefKind, ...]
    shapes: tuple[str, ...] = ("named", "tuple", "unit")

    def accepts(self, res: object) -> bool:
        if type(res) is Def:
            if res.kind not in self.kinds:
                return False
            is_constructor = res.kind is DefKind.STRUCT or res.kind is DefKind.VARIANT
            return self.namespace == TYPES or not is_constructor or res.node.shape in self.shapes
        if type(res) is SelfType:
            return self is not TRAIT
        if type(res) is Local:
            return self is VALUE or self is CALLEE
        return self is TYPE


_CONSTRUCTORS = (DefKind.STRUCT, DefKind.VARIANT)
_NAMED_TYPES = (DefKind.STRUCT, DefKind.UNION, DefKind.TYPE_ALIAS, DefKind.ASSOC_TYPE)
_CONSTANTS = (DefKind.CONST, DefKind.ASSOC_CONST)
_FUNCTIONS = (DefKind.FN, DefKind.ASSOC_FN)
_TYPES = (*_NAMED_TYPES, DefKind.ENUM, DefKind.TRAIT, DefKind.TYPE_PARAM)
_VALUES = (*_CONSTRUCTORS, *_CONSTANTS, *_FUNCTIONS, DefKind.STATIC, DefKind.CONST_PARAM)

TYPE = PathSource("type", TYPES, "E0425", "E0573", _TYPES)
TRAIT = PathSource("trait", TYPES, "E0405", "E0404", (DefKind.TRAIT,))
STRUCT = PathSource(
    "struct, variant or union type", TYPES, "E0422", "E0574", (*_NAMED_TYPES, DefKind.VARIANT)
)
VALUE = PathSource("value", VALUES, "E0425", "E0423", _VALUES, ("tuple", "unit"))
CALLEE = PathSource("function", VALUES, "E0425", "E0423", _VALUES, ("tuple", "unit"))
UNIT_PATTERN = PathSource(
    "unit struct, unit variant or constant",
    VALUES,
    "E0531",
    "E0532",
    (*_CONSTRUCTORS, *_CONSTANTS),
    ("unit",),
)
TUPLE_PATTERN = PathSource(
    "tuple struct or tuple variant", VALUES, "E0531", "E0532", _CONSTRUCTORS, ("tuple",)
)


def resolve_path(path: ast.Path, source: PathSource, rib: Rib) -> None:
    segments = path.segments
    for segment in segments:
        if segment.args is not None:
            types.resolve_generic_args(segment.args, rib)
    if path.qself is None:
        path.res, path.unresolved = _resolve_plain(path, source, rib)
    else:
        path.qself.ty = types.resolve_type(path.qself.ty, rib.inner(NO_IMPL_TRAIT))
        path.res, path.unresolved = _resolve_qualified(path, path.qself.position, source, rib)
    if path.unresolved and source.namespace == VALUES:
        record_traits(segments[-1], rib)


def _resolve_plain(path: ast.Path, source: PathSource, rib: Rib) -> tuple[Res, int]:
    cx = rib.cx
    idents = [segment.ident for segment in path.segments]
    if len(idents) == 1 and source.namespace == VALUES and not path.is_global:
        binding = find_usable(rib, idents[0], VALUES)
        if binding is not None and type(binding.res) is Local and source.accepts(binding.res):
            return binding.res, 0
        walk = Walk([binding] if binding else [], binding is not None)
    else:
        walk = _walk(path, idents, source.namespace, rib)
    if idents[0].name in PRIMITIVES and _means_primitive(walk, source):
        record_use(cx, idents, walk.trail[:1], rib.site.scope.module)
        return PRIMITIVES[idents[0].name], len(idents) - 1
    record_use(cx, idents, walk.trail, rib.site.scope.module)
    res = walk.trail[-1].res if walk.trail else None
    if type(res) is Def and res.unsupported is not None:
        res = Outside(res.unsupported)
    if isinstance(res, Gap):
        return report_gap(res, path, rib), 0
    if res is not None and walk.is_complete:
        if source.accepts(res):
            return res, 0
        cx.emit(errors.wrong_kind(path, source, res))
    elif res is not None and not _is_module(res) and source is not TRAIT:
        return res, len(idents) - len(walk.trail)
    elif problem := _explain_absence(path, idents, walk, source, rib):
        cx.emit(problem)
    return UNRESOLVED, 0


def _walk(path: ast.Path, idents: list[ast.Ident], namespace: int, rib: Rib) -> Walk:
    first = partial(find_usable, rib)
    return rib.cx.names.walk(idents, path.is_global, namespace, rib.site.scope, first)


def _is_module(res: object) -> bool:
    return type(res) is Def and res.kind is DefKind.MODULE


def _means_primitive(walk: Walk, source: PathSource) -> bool:
    """A module called `f32` hides the type only for the names that it has."""
    trail = walk.trail
    if not trail or not _is_module(trail[0].res):
        return False
    if len(trail) > 1:
        return trail[1].is_gap
    return source is TYPE or not walk.is_complete


def _resolve_qualified(
    path: ast.Path, position: int, source: PathSource, rib: Rib
) -> tuple[Res | None, int]:
    if position == 0:
        return None, len(path.segments)
    leading = path.segments[:position]
    trait_path = ast.Path(leading[0].span.to(leading[-1].span), leading, path.is_global)
    trait, _ = _resolve_plain(trait_path, TRAIT, rib)
    if type(trait) is not Def:
        return UNRESOLVED, 0
    ident = path.segments[position].ident
    remaining = len(path.segments) - position - 1
    namespace = TYPES if remaining else source.namespace
    binding = trait.scope.item(ident.name, namespace)
    if binding is not None and binding.res.unsupported is not None:
        return report_gap(Outside(binding.res.unsupported), path, rib), 0
    if binding is not None:
        return binding.res, remaining
    if not trait.has_errors:
        rib.cx.emit(errors.not_in_trait(path, ident, trait, namespace))
    return UNRESOLVED, 0


def report_gap(gap: Gap, path: ast.Path | ast.Ident, rib: Rib) -> Res:
    if type(gap) is Outside:
        rib.cx.emit(unsupported(gap.feature, path.span))
    else:
        rib.cx.note_earlier_error()
    return UNRESOLVED


def _explain_absence(
    path: ast.Path, idents: list[ast.Ident], walk: Walk, source: PathSource, rib: Rib
) -> Diagnostic | None:
    cx, scope = rib.cx, rib.site.scope
    position = len(walk.trail)
    ident = idents[position]
    is_last = position == len(idents) - 1
    namespace = source.namespace if is_last else TYPES
    if is_last and ident.name == "self" and not position:
        return errors.no_self_value(ident, rib.owner)
    if is_last and ident.name == "Self" and namespace == TYPES:
        return errors.no_self_type(ident)
    if is_last and (other := _in_another_namespace(path, idents, source, rib)):
        record_use(cx, idents[-1:], [other], scope.module)
        return errors.wrong_kind(path, source, other.res)
    nearby = rib.names(namespace)
    if not position and not path.is_global:
        nearby += suggestions.names_around(cx, scope, namespace)
        gap = cx.names.lexical_gap(scope)
        if gap and isinstance(gap.res, Gap) and not _is_likely_typo(gap, ident, nearby):
            report_gap(gap.res, ident, rib)
            return None
    if not is_last:
        return suggestions.missing_segment(cx, idents, walk, scope, nearby)
    container = walk.trail[-1].res if position else None
    diagnostic = path_errors.missing_name(source.missing_code, source.expected, ident, container)
    if type(container) is Def and container.scope is not None:
        suggestions.suggest_member(cx, diagnostic, ident, container, namespace)
    elif not errors.suggest_member_of_self(diagnostic, ident, rib.owner):
        suggestions.add_remedy(cx, diagnostic, ident, namespace, nearby, scope, source.accepts)
    return diagnostic


def _is_likely_typo(gap: Binding, ident: ast.Ident, nearby: list[str]) -> bool:
    is_distinctive = len(ident.name) > 3
    return gap.res is not UNRESOLVED and is_distinctive and closest(ident.name, nearby) is not None


def _in_another_namespace(
    path: ast.Path, idents: list[ast.Ident], source: PathSource, rib: Rib
) -> Binding | None:
    def first(ident: ast.Ident, namespace: int) -> Binding | None:
        if namespace in (TYPES, VALUES):
            return find(rib, ident, namespace)[0]
        macro = rib.site.macros.find(ident.name)
        return (
            Binding(macro) if macro else rib.cx.names.lexical(rib.site.scope, ident.name, namespace)
        )

    for namespace in NAMESPACES:
        if namespace != source.namespace:
            walk = rib.cx.names.walk(idents, path.is_global, namespace, rib.site.scope, first)
            if walk.binding and not walk.binding.is_gap:
                return walk.binding
    return None


def record_traits(segment: ast.PathSegment, rib: Rib) -> None:
    key = (rib.site.scope, rib.trait, segment.ident.name)
    known = rib.cx.trait_candidates
    if key not in known:
        known[key] = _trait_candidates(segment.ident.name, rib)
    segment.traits = known[key]


def _trait_candidates(name: str, rib: Rib) -> TraitCandidates | None:
    names = rib.cx.names
    in_scope = [Binding(rib.trait)] if rib.trait else []
    scope: Scope | None = rib.site.scope
    while scope is not None:
        in_scope += names.traits_in(scope)
        scope = scope.parent
    if prelude := rib.cx.preludes.prelude:
        in_scope += names.traits_in(prelude)
    traits: dict[Def, Binding] = {}
    outside = None
    for binding in in_scope:
        res = binding.res
        if type(res) is Outside:
            outside = res.feature
        elif type(res) is Def and name in res.scope.item_names(VALUES):
            traits.setdefault(res, binding)
    if not traits and outside is None:
        return None
    return TraitCandidates(tuple(traits), tuple(traits.values()), outside)
