"""Lowers paths that name types, `T::Item` included.

To find the trait that `T::Item` means, only the bounds on `T` whose traits could declare `Item`
are lowered. So one bound may use the associated types of another.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import error, unsupported
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind, PrimitiveType, SelfType
from oxidec.typeck import printing
from oxidec.typeck.collect import bounds, errors, signatures
from oxidec.typeck.collect.generics import SELF_PARAM, generics_of
from oxidec.typeck.collect.syntax import (
    associated_item,
    bound_trait,
    declared_generics,
    parent_of,
    plain_res,
    supertrait_defs,
)
from oxidec.typeck.query import QueryCycle
from oxidec.typeck.ty import (
    ERROR,
    HAS_ERROR,
    PRIMITIVES,
    Adt,
    BoundRegion,
    Dynamic,
    FnPtr,
    Projection,
    Term,
    TraitRef,
    Ty,
    substitute,
)

if TYPE_CHECKING:
    from oxidec.typeck.collect.lowerer import TypeLowerer

_ADTS = (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION)


def lower_path(lowerer: TypeLowerer, path: ast.Path, drop_last: int, infer: bool) -> Ty:
    segments, qself = path.segments, path.qself
    res: object
    if qself is None:
        resolved = len(segments) - path.unresolved
        ty, res = _lower_resolved(lowerer, path, resolved, infer), path.res
    elif qself.position == 0:
        resolved, ty, res = 0, lowerer.lower_type(qself.ty), plain_res(qself.ty)
    else:
        resolved, ty, res = qself.position + 1, _lower_qualified(lowerer, path, qself), None
    for segment in segments[resolved : len(segments) - drop_last]:
        ty, res = _lower_shorthand(lowerer, ty, res, segment, path), None
    return ty


def _lower_resolved(lowerer: TypeLowerer, path: ast.Path, resolved: int, infer: bool) -> Ty:
    res = path.res
    if not isinstance(res, Def | PrimitiveType | SelfType):
        return ERROR
    segment = path.segments[resolved - 1]
    if isinstance(res, PrimitiveType):
        lowerer.prohibit_generic_args([segment], f"builtin type `{res.name}`")
        if res.name not in PRIMITIVES:
            return lowerer.fail(unsupported(f"the type `{res.name}`", path.span))
        return PRIMITIVES[res.name]
    if isinstance(res, SelfType):
        lowerer.prohibit_generic_args([segment], "self type")
        return _self_type(lowerer, res.owner, path)
    if res.kind is DefKind.TYPE_PARAM:
        lowerer.prohibit_generic_args([segment], f"type parameter `{res.name}`")
        param = lowerer.generics.by_source.get(res)
        return ERROR if param is None else param.term
    if res.kind in _ADTS or res.kind is DefKind.TYPE_ALIAS:
        lowerer.prohibit_generic_args(path.segments[: resolved - 1], "modules")
        sink = lowerer.owner.crate.sink
        errors_before = sink.error_count
        args = lowerer.lower_generic_args(res, segment, infer=infer, span=path.span)
        if sink.error_count > errors_before:
            return ERROR
        if res.kind is not DefKind.TYPE_ALIAS:
            return Adt.make(res, args)
        try:
            return substitute(signatures.type_of(res), args)
        except QueryCycle:
            return lowerer.fail(errors.cycle(f"expanding type alias `{res.name}`", path.span))
    if res.kind is DefKind.ASSOC_TYPE:
        qualified = f"<Type as {parent_of(res).name}>::{res.name}"
        return lowerer.fail(errors.unqualified_associated_type(qualified, path.span))
    if res.kind is DefKind.TRAIT:
        return lowerer.fail(errors.trait_as_type(path.span))
    message = f"expected type, found {res.kind.value} `{path.text}`"
    return lowerer.fail(error("E0573", message, path.span, "not a type"))


def _self_type(lowerer: TypeLowerer, owner: Def, path: ast.Path) -> Ty:
    if owner.kind is DefKind.TRAIT:
        return SELF_PARAM
    try:
        return signatures.type_of(owner)
    except QueryCycle:
        message = "`Self` is not valid in the self type of an impl block"
        return lowerer.fail(error(None, message, path.span))


def qualified_item(
    lowerer: TypeLowerer, path: ast.Path, qself: ast.QSelf, is_type: bool
) -> tuple[Def, TraitRef] | None:
    """The item and trait of `<T as Trait>::item`."""
    self_ty = lowerer.lower_type(qself.ty)
    res, name = path.res, path.segments[qself.position].ident
    if not isinstance(res, Def):
        return None
    trait = res if res.kind is DefKind.TRAIT else parent_of(res)
    if trait.kind is not DefKind.TRAIT:
        return None
    item = associated_item(trait, name.name, is_type)
    if item is None:
        message = f"cannot find associated item `{name.name}` in trait `{trait.name}`"
        lowerer.emit(error("E0576", message, name.span, f"not found in `{trait.name}`"))
        return None
    args = lowerer.lower_generic_args(trait, path.segments[qself.position - 1], self_ty=self_ty)
    return item, TraitRef.make(trait, args)


def _lower_qualified(lowerer: TypeLowerer, path: ast.Path, qself: ast.QSelf) -> Ty:
    found = qualified_item(lowerer, path, qself, is_type=True)
    if found is None:
        return ERROR
    item, trait_ref = found
    args = lowerer.lower_generic_args(item, path.segments[qself.position], trait_ref.args)
    return Projection.make(item, args)


def _lower_shorthand(
    lowerer: TypeLowerer, ty: Ty, res: object, segment: ast.PathSegment, path: ast.Path
) -> Ty:
    """Lowers the `Item` of `T::Item`, where `res` is what `T` resolved to."""
    if ty.flags & HAS_ERROR:
        return ERROR
    ident = segment.ident
    try:
        candidates = shorthand_candidates(lowerer, ty, res, ident.name, is_type=True)
    except QueryCycle:
        return lowerer.fail(errors.cycle(f"computing the bounds for `{path.text}`", path.span))
    if not candidates and type(ty) is Adt and ty.definition.child(ident.name, DefKind.VARIANT):
        message = f"expected type, found variant `{path.text}`"
        return lowerer.fail(error(None, message, path.span, "not a type"))
    if candidates is None:
        qualified = f"<{printing.show(ty)} as Trait>::{ident.name}"
        return lowerer.fail(errors.unqualified_associated_type(qualified, path.span))
    if not candidates:
        if _has_unresolved_bound(lowerer.owner, res):
            return ERROR
        return lowerer.fail(errors.no_associated_type(ident, path.segments[0].ident.name))
    if len(candidates) > 1:
        lowerer.emit(errors.ambiguous_associated_type(ident.name, candidates, path.span, "E0221"))
    item, trait_ref = candidates[0]
    if not lowerer.infers_omitted_args and _is_higher_ranked(trait_ref):
        return lowerer.fail(errors.higher_ranked_shorthand(path.span))
    return Projection.make(item, lowerer.lower_generic_args(item, segment, trait_ref.args))


def _is_higher_ranked(term: Term) -> bool:
    """Whether a `for<'a>` lifetime occurs outside the types that could bind it themselves."""
    if type(term) is FnPtr or type(term) is Dynamic:
        return False
    return type(term) is BoundRegion or any(map(_is_higher_ranked, term.args))


def shorthand_candidates(
    lowerer: TypeLowerer, ty: Ty, res: object, name: str, is_type: bool
) -> list[tuple[Def, TraitRef]] | None:
    """The items that `ty::name` could mean; `None` if such a type needs `<ty as Trait>::`."""
    roots: list[TraitRef] = []
    if isinstance(res, SelfType) and res.owner.kind is DefKind.IMPL:
        trait_ref = signatures.impl_trait_ref(res.owner)
        if trait_ref is None:
            return None if res.owner.node.trait_ref is None else []
        return bounds.declaring_traits([trait_ref], name, is_type)
    if isinstance(res, SelfType) and res.owner.kind is DefKind.TRAIT:
        roots.append(TraitRef.make(res.owner, generics_of(res.owner).identity))
    elif not (isinstance(res, Def) and res.kind is DefKind.TYPE_PARAM):
        return None
    for item, binder, bound in _bounds_on(lowerer.owner, res):
        trait = bound_trait(bound)
        if trait is not None and may_declare(trait, name, is_type):
            assert isinstance(bound, ast.TraitBound)
            roots.append(bounds.bare_trait_ref(item, binder, bound, ty))
    return bounds.declaring_traits(roots, name, is_type)


def may_declare(trait: Def, name: str, is_type: bool) -> bool:
    return any(associated_item(each, name, is_type) for each in (trait, *supertrait_defs(trait)))


def _bounds_on(owner: Def, res: object) -> Iterator[tuple[Def, list[ast.GenericParam], ast.Bound]]:
    """The bounds in scope on a parameter or on `Self`, each with its item and its `for<..>`."""
    item: Def | None = parent_of(owner) if owner.kind is DefKind.VARIANT else owner
    while item is not None:
        declared = declared_generics(item)
        for param in declared.params if declared else ():
            if param.definition is res and type(param) is ast.TypeParam:
                yield from ((item, [], bound) for bound in param.bounds)
        for predicate in declared.predicates if declared else ():
            if type(predicate) is ast.BoundPredicate:
                bounded = plain_res(predicate.ty)
                if bounded is res or (type(bounded) is SelfType and type(res) is SelfType):
                    yield from ((item, predicate.bound_params, b) for b in predicate.bounds)
        item = generics_of(item).parent


def _has_unresolved_bound(owner: Def, res: object) -> bool:
    """Whether a trait that could have declared the item has been reported as unknown."""
    if isinstance(res, SelfType) and res.owner.kind is DefKind.IMPL:
        return signatures.impl_trait_ref(res.owner) is None
    return any(
        type(bound) is ast.TraitBound and not isinstance(bound.path.res, Def)
        for _, _, bound in _bounds_on(owner, res)
    )
