"""Resolves types, lifetimes, bounds and generic parameters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from oxidec.parser import ast
from oxidec.resolve.defs import UNRESOLVED, Def, DefKind, SelfType
from oxidec.resolve.late import errors, exprs, paths, ribs
from oxidec.resolve.late.ribs import Rib
from oxidec.resolve.scopes import TYPES, VALUES

_PARAM_KINDS = {
    ast.LifetimeParam: DefKind.LIFETIME_PARAM,
    ast.TypeParam: DefKind.TYPE_PARAM,
    ast.ConstParam: DefKind.CONST_PARAM,
}
_BUILT_IN_LIFETIMES = ("'static", "'_")


def resolve_type(ty: ast.Type, rib: Rib) -> ast.Type:
    """Returns what should stand in place of `ty`."""
    resolver = _RESOLVERS.get(type(ty))
    return (resolver and resolver(ty, rib)) or ty


def _path(ty: ast.PathType, rib: Rib) -> None:
    paths.resolve_path(ty.path, paths.TYPE, rib)


def _reference(ty: ast.RefType, rib: Rib) -> None:
    if ty.lifetime is not None:
        resolve_lifetime(ty.lifetime, rib)
    ty.ty = resolve_type(ty.ty, rib)


def _pointer(ty: ast.PtrType, rib: Rib) -> None:
    ty.ty = resolve_type(ty.ty, rib)


def _slice(ty: ast.SliceType, rib: Rib) -> None:
    ty.element = resolve_type(ty.element, rib)


def _array(ty: ast.ArrayType, rib: Rib) -> None:
    ty.element = resolve_type(ty.element, rib)
    exprs.resolve_anon_const(ty.length, rib, ribs.CONCRETE_CONSTANT, "usize")


def _tuple(ty: ast.TupleType, rib: Rib) -> None:
    ty.elements = [resolve_type(element, rib) for element in ty.elements]


def _function_pointer(ty: ast.FnPtrType, rib: Rib) -> None:
    inner = _with_binder(ty.bound_params, rib).inner(ribs.NO_IMPL_TRAIT)
    ty.inputs = [resolve_type(each, inner) for each in ty.inputs]
    ty.output = ty.output and resolve_type(ty.output, inner)


def _trait_object(ty: ast.TraitObjectType, rib: Rib) -> None:
    resolve_bounds(ty.bounds, rib)


def _impl_trait(ty: ast.ImplTraitType, rib: Rib) -> ast.Type | None:
    place = _impl_trait_place(rib)
    is_allowed = place in (ribs.ARGUMENT_TYPE, ribs.RETURN_TYPE)
    if is_allowed:
        kind = DefKind.TYPE_PARAM if place is ribs.ARGUMENT_TYPE else DefKind.OPAQUE
        rib.owner.children.append(rib.cx.define(kind, "", rib.owner, ty, ty.span))
    elif place is ribs.IMPL_BOUNDS:
        rib.cx.emit(errors.nested_impl_trait(ty))
    else:
        rib.cx.emit(errors.misplaced_impl_trait(ty, rib.owner))
    resolve_bounds(ty.bounds, rib.inner(ribs.IMPL_BOUNDS))
    return None if is_allowed else ast.ErrorType(ty.span)


def _impl_trait_place(start: Rib) -> str:
    """One `impl Trait` may be inside another only as the value of an associated type."""
    is_constraint = False
    for rib in start.outwards():
        if rib.kind is ribs.CONSTRAINT:
            is_constraint = True
        elif rib.kind is not ribs.PLAIN and not (is_constraint and rib.kind is ribs.IMPL_BOUNDS):
            return rib.kind
    return ribs.NO_IMPL_TRAIT


def _macro(ty: ast.MacroType, rib: Rib) -> ast.Type:
    return exprs.expand_and_resolve("ty", ty.call, rib, resolve_type)


_RESOLVERS: dict[type, Callable[[Any, Rib], ast.Type | None]] = {
    ast.PathType: _path,
    ast.RefType: _reference,
    ast.PtrType: _pointer,
    ast.SliceType: _slice,
    ast.ArrayType: _array,
    ast.TupleType: _tuple,
    ast.FnPtrType: _function_pointer,
    ast.TraitObjectType: _trait_object,
    ast.ImplTraitType: _impl_trait,
    ast.MacroType: _macro,
    ast.ErrorType: lambda _, rib: rib.cx.note_earlier_error(),
}


def resolve_lifetime(lifetime: ast.Lifetime, start: Rib) -> None:
    if lifetime.name in _BUILT_IN_LIFETIMES:
        return
    for rib in start.outwards():
        if rib.generics and (param := rib.generics.get(lifetime.name)):
            problem = ribs.parameter_out_of_reach(lifetime, param, start, rib)
            break
    else:
        problem = errors.undeclared_lifetime(lifetime, start.owner)
    if problem:
        start.cx.emit(problem)
    lifetime.res = UNRESOLVED if problem else param


def resolve_generic_args(generic_args: ast.GenericArgs, rib: Rib) -> None:
    if generic_args.is_parenthesized:
        rib = rib.inner(ribs.NO_IMPL_TRAIT)
    generic_args.args = [_resolve_generic_arg(arg, rib) for arg in generic_args.args]
    for constraint in generic_args.constraints:
        inner = rib.inner(ribs.CONSTRAINT)
        if constraint.args is not None:
            resolve_generic_args(constraint.args, rib)
        constraint.ty = constraint.ty and resolve_type(constraint.ty, inner)
        resolve_bounds(constraint.bounds, inner)


def _resolve_generic_arg(arg: ast.GenericArg, rib: Rib) -> ast.GenericArg:
    if isinstance(arg, ast.Lifetime):
        resolve_lifetime(arg, rib)
    elif isinstance(arg, ast.AnonConst):
        exprs.resolve_anon_const(arg, rib, ribs.CONCRETE_CONSTANT)
    elif type(arg) is ast.PathType and _names_a_value(arg.path, rib):
        paths.resolve_path(arg.path, paths.VALUE, rib.inner(ribs.CONSTANT, rib.owner.module))
        return ast.ErrorType(arg.span) if arg.path.res is UNRESOLVED else arg
    else:
        return resolve_type(arg, rib)
    return arg


def _names_a_value(path: ast.Path, rib: Rib) -> bool:
    """The parser cannot tell a bare constant from a type. A type wins."""
    ident = path.as_ident
    if ident is None or ribs.find(rib, ident, TYPES)[0] is not None:
        return False
    return ribs.find(rib, ident, VALUES)[0] is not None


def resolve_bounds(bounds: list[ast.Bound], rib: Rib) -> None:
    for bound in bounds:
        if isinstance(bound, ast.TraitBound):
            paths.resolve_path(bound.path, paths.TRAIT, _with_binder(bound.bound_params, rib))
        elif isinstance(bound, ast.Lifetime):
            resolve_lifetime(bound, rib)
        else:
            for arg in bound.args:
                if isinstance(arg, ast.Lifetime):
                    resolve_lifetime(arg, rib)
                else:
                    source = paths.VALUE if _names_a_value(arg, rib) else paths.TYPE
                    paths.resolve_path(arg, source, rib)


# Generic parameters


def _with_binder(params: list[ast.GenericParam], rib: Rib) -> Rib:
    return declare_generics(params, rib.inner()) if params else rib


def declare_generics(params: list[ast.GenericParam], rib: Rib, *, has_self: bool = False) -> Rib:
    """Puts `params` into `rib`, which is new, and returns it."""
    declared: dict[str, Def | SelfType] = {"Self": SelfType(rib.owner)} if has_self else {}
    rib.generics = declared
    for param in params:
        ident = param.ident
        earlier, is_sibling = _same_name_in_item(ident.name, rib)
        definition = rib.cx.define(
            _PARAM_KINDS[type(param)], ident.name, rib.owner, param, ident.span
        )
        if ident.name in _BUILT_IN_LIFETIMES:
            rib.cx.emit(errors.reserved_lifetime_name(ident))
        elif type(earlier) is Def:
            is_shadowed_lifetime = type(param) is ast.LifetimeParam and not is_sibling
            build = errors.shadowed_lifetime if is_shadowed_lifetime else errors.parameter_twice
            rib.cx.emit(build(ident, earlier))
        declared.setdefault(ident.name, definition)
    return rib


def _same_name_in_item(name: str, start: Rib) -> tuple[Def | SelfType | None, bool]:
    for rib in start.outwards():
        if rib.generics and name in rib.generics:
            return rib.generics[name], rib is start
        if rib.kind is ribs.ITEM:
            break
    return None, False


def resolve_generics(generics: ast.Generics, rib: Rib) -> None:
    """Resolves the bounds and defaults of parameters that `rib` already declares."""
    for position, param in enumerate(generics.params):
        exprs.resolve_attributes(param.attrs, param.span, rib)
        if isinstance(param, ast.ConstParam):
            param.ty = resolve_type(param.ty, rib.inner(ribs.CONST_PARAM_TYPE))
        else:
            is_function = type(rib.owner.node) is ast.Fn
            resolve_bounds(param.bounds, rib.inner(ribs.ARGUMENT_TYPE) if is_function else rib)
        if not isinstance(param, ast.LifetimeParam) and param.default is not None:
            _resolve_default(param, generics.params[position:], rib)
    for predicate in generics.predicates:
        if isinstance(predicate, ast.RegionPredicate):
            resolve_lifetime(predicate.lifetime, rib)
            resolve_bounds(predicate.bounds, rib)
        else:
            inner = _with_binder(predicate.bound_params, rib)
            predicate.ty = resolve_type(predicate.ty, inner)
            resolve_bounds(predicate.bounds, inner)


def _resolve_default(param: Any, undeclared: list[ast.GenericParam], rib: Rib) -> None:
    banned = [later.definition for later in undeclared]
    if rib.owner.kind is not DefKind.TRAIT and rib.generics and "Self" in rib.generics:
        banned.append(rib.generics["Self"])
    inner = rib.inner(ribs.PARAM_DEFAULT, subject=banned)
    if type(param) is ast.ConstParam and param.default is not None:
        exprs.resolve_anon_const(param.default, inner, ribs.CONCRETE_CONSTANT)
    else:
        param.default = resolve_type(param.default, inner)
