"""Resolves each kind of item."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from oxidec.parser import ast
from oxidec.resolve import attributes, device
from oxidec.resolve.context import CrateContext
from oxidec.resolve.defs import Def, DefKind
from oxidec.resolve.late import exprs, impls, paths, patterns, ribs, types
from oxidec.resolve.late.ribs import Rib


def resolve_crate(cx: CrateContext) -> None:
    root = cx.crate.root
    _resolve_item(root, ribs.module_rib(cx, cx.sites[root]))
    resolve_generated(cx)


def resolve_generated(cx: CrateContext) -> None:
    """One generated item may name another, and so add to the queue."""
    cx.is_resolved = False
    while cx.unresolved:
        definition = cx.unresolved.pop(0)
        _resolve_item(definition, ribs.module_rib(cx, cx.sites[definition]))
    cx.is_resolved = True


def resolve_item_statement(item: ast.Item, rib: Rib) -> None:
    members = item.items if type(item) is ast.ForeignMod else [item]
    for definition in [member.definition for member in members if member.definition]:
        if definition.kind is DefKind.MACRO:
            rib.declare_macro(definition)
        else:
            for each in (definition, *rib.cx.derived.get(definition, ())):
                _resolve_item(each, rib)


def _resolve_item(definition: Def, outer: Rib) -> None:
    cx = outer.cx
    checkpoint = cx.checkpoint()
    declared_at = cx.sites[definition]
    site = outer.site.with_macros(declared_at.macros)
    is_member = outer.owner is definition.parent and outer.kind is ribs.ITEM
    kind = ribs.PLAIN if is_member else ribs.ITEM
    rib = Rib(cx, outer, kind, definition, site, outer.trait if is_member else None)
    outer_depth = cx.macro_depth
    cx.macro_depth = cx.item_depths.get(definition, outer_depth)
    attributes.check_attributes(cx, definition.node.attrs, site, definition)
    if _is_declared_unsafe(definition.node):
        attributes.note_unsafe_code(cx, definition.kind.value, definition.span)
    _RESOLVERS[type(definition.node)](definition.node, rib)
    cx.macro_depth = outer_depth
    cx.blame(definition, checkpoint)


def _is_declared_unsafe(item: ast.Item) -> bool:
    if type(item) is ast.Fn:
        return item.sig.is_unsafe
    return isinstance(item, ast.Trait | ast.Impl) and item.is_unsafe


def _module(module: ast.Mod, rib: Rib) -> None:
    for child in rib.owner.children:
        if child not in rib.cx.generated:
            _resolve_item(child, ribs.module_rib(rib.cx, rib.cx.sites[child]))


def _generics(generics: ast.Generics, rib: Rib, *, has_self: bool = False) -> None:
    types.declare_generics(generics.params, rib, has_self=has_self)
    types.resolve_generics(generics, rib)


def _function(function: ast.Fn, rib: Rib) -> None:
    signature = function.sig
    _generics(function.generics, rib)
    exprs.resolve_attribute_constants(function.attrs, rib)
    arguments = rib.inner(ribs.ARGUMENT_TYPE)
    for param in signature.params:
        exprs.resolve_attributes(param.attrs, param.span, rib)
        param.ty = param.ty and types.resolve_type(param.ty, arguments)
    if signature.output is not None:
        signature.output = types.resolve_type(signature.output, rib.inner(ribs.RETURN_TYPE))
    if function.body is not None:
        inside = rib.inner()
        patterns.resolve_parameters(signature.params, inside)
        _declare_launch_context(function.body, inside)
        exprs.resolve_block(function.body, inside)


def _declare_launch_context(body: ast.Block, rib: Rib) -> None:
    kernel = rib.owner.attribute("kernel")
    if kernel is None or not kernel.args:
        return
    library = rib.cx.preludes.crate_named("cuda_device")
    if library and type(library.res) is Def:
        statement = device.launch_context_statement(rib.owner, kernel, library.res)
        body.stmts[:0] = [statement] if statement else []


def _constant(item: ast.Const | ast.Static, rib: Rib) -> None:
    item.ty = types.resolve_type(item.ty, rib)
    item.value = item.value and exprs.resolve_expr(item.value, rib.inner(ribs.CONSTANT))


def _type_alias(alias: ast.TyAlias, rib: Rib) -> None:
    _generics(alias.generics, rib)
    types.resolve_bounds(alias.bounds, rib)
    alias.ty = alias.ty and types.resolve_type(alias.ty, rib)


def _fields(fields: list[ast.FieldDef], rib: Rib) -> None:
    for field in fields:
        exprs.resolve_attributes(field.attrs, field.span, rib)
        field.ty = types.resolve_type(field.ty, rib)


def _struct(item: ast.Struct | ast.Union, rib: Rib) -> None:
    _generics(item.generics, rib, has_self=True)
    _fields(item.fields, rib)


def _enum(enum: ast.Enum, rib: Rib) -> None:
    _generics(enum.generics, rib, has_self=True)
    for variant in enum.variants:
        exprs.resolve_attributes(variant.attrs, variant.span, rib)
        _fields(variant.fields, rib)
        if variant.discriminant is not None:
            inner = rib.inner(ribs.CONCRETE_CONSTANT, variant.definition)
            exprs.resolve_anon_const(variant.discriminant, inner, ribs.CONCRETE_CONSTANT)


def _trait(trait: ast.Trait, rib: Rib) -> None:
    _generics(trait.generics, rib, has_self=True)
    types.resolve_bounds(trait.supertraits, rib)
    impls.index_trait(rib.owner)
    for member in rib.owner.children:
        _resolve_item(member, rib)


def _impl(impl: ast.Impl, rib: Rib) -> None:
    _generics(impl.generics, rib, has_self=True)
    if impl.trait_ref is not None:
        paths.resolve_path(impl.trait_ref, paths.TRAIT, rib)
        rib.trait = impl.trait_ref.res if type(impl.trait_ref.res) is Def else None
    impl.self_ty = types.resolve_type(impl.self_ty, rib)
    impls.index_impl(rib.owner, rib.trait)
    if rib.trait is not None:
        impls.check_members(rib.cx, rib.owner, rib.trait)
    for member in rib.owner.children:
        _resolve_item(member, rib)


_RESOLVERS: dict[type, Callable[[Any, Rib], None]] = {
    ast.Mod: _module,
    ast.Fn: _function,
    ast.Const: _constant,
    ast.Static: _constant,
    ast.TyAlias: _type_alias,
    ast.Struct: _struct,
    ast.Union: _struct,
    ast.Enum: _enum,
    ast.Trait: _trait,
    ast.Impl: _impl,
}
