"""The rules for the signatures of functions, constants, statics and associated types."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import DefKind
from oxidec.typeck.collect import (
    associated_item,
    fn_sig,
    generics_of,
    item_bounds,
    opaque_captures,
    trait_of,
    type_of,
)
from oxidec.typeck.collect.generics import SELF_PARAM
from oxidec.typeck.collect.syntax import parent_of, walk
from oxidec.typeck.items.well_formed import ItemChecker
from oxidec.typeck.printing import show
from oxidec.typeck.traits import implements, normalize
from oxidec.typeck.traits.solver import RECURSION_LIMIT
from oxidec.typeck.ty import HAS_ERROR, Adt, Param, Projection, RawPtr, Ref, Ty


def check_fn(checker: ItemChecker) -> None:
    function = checker.definition
    sig: ast.FnSig = function.node.sig
    signature = fn_sig(function)
    container = parent_of(function)
    if function.kind is DefKind.ASSOC_FN:
        is_for_trait = container.kind is DefKind.TRAIT or container.node.trait_ref is not None
        if sig.is_const and is_for_trait:
            where = "traits" if container.kind is DefKind.TRAIT else "trait impls"
            checker.emit(error("E0379", f"functions in {where} cannot be declared const", sig.span))
        if sig.has_self:
            _check_receiver(checker, signature.inputs[0], sig.params[0].span)
    elif function.node.body is None and sig.abi is not None:
        if generics_of(function).requires_monomorphization:
            message = "foreign items may not have type or const parameters"
            checker.emit(error("E0044", message, function.span))
    elif function.name == "main" and container is function.crate.root:
        _check_main(checker)
    if sig.is_variadic and sig.abi not in ("C", "cdecl", "system"):
        message = "a C-variadic function must have a compatible calling convention, such as `C`"
        checker.emit(error("E0045", message, function.span))


def _check_receiver(checker: ItemChecker, receiver: Ty, span: Span) -> None:
    """A receiver is `Self`, or leads to it through references and the library's smart pointers."""
    container, env = parent_of(checker.definition), checker.env
    self_ty = SELF_PARAM if container.kind is DefKind.TRAIT else normalize(type_of(container), env)
    deref = env.crate.lang("deref")
    ty = written = normalize(receiver, env)
    code = "E0307"
    for _ in range(RECURSION_LIMIT):
        if ty is self_ty or (ty.flags | self_ty.flags) & HAS_ERROR:
            if code == "E0307":
                return
            break
        if type(ty) is Ref:
            ty = ty.pointee
        elif implements(ty, deref, env):
            is_method_param = (
                type(ty) is Param and ty.index >= generics_of(checker.definition).parent_count
            )
            if type(ty) is not Adt or not ty.definition.crate.is_library:
                code = "E0801" if is_method_param else "E0658"
            ty = normalize(Projection.make(associated_item(deref, "Target", True), (ty,)), env)
        else:
            code = "E0658" if type(ty) is RawPtr and ty.pointee is self_ty else "E0307"
            break
    diagnostic = error(code, f"invalid `self` parameter type: `{show(written)}`", span)
    checker.emit(diagnostic.help("use `self`, `&self` or `&mut self`"))


def _check_main(checker: ItemChecker) -> None:
    main = checker.definition
    generics: ast.Generics = main.node.generics
    if main.attribute("kernel") is not None:
        return
    if generics_of(main).requires_monomorphization or generics.params:
        message = "`main` function is not allowed to have generic parameters"
        checker.emit(error("E0131", message, generics.span))
    elif generics.predicates:
        message = "`main` function is not allowed to have a `where` clause"
        checker.emit(error("E0646", message, generics.predicates[0].span))


def check_const_or_static(checker: ItemChecker) -> None:
    definition = checker.definition
    node, ty = definition.node, type_of(definition)
    if node.value is None:
        return
    note = "statics and constants must have a statically known size"
    checker.require_trait("sized", ty, node.ty.span, note)
    if definition.kind is DefKind.STATIC and not node.is_mut:
        note = "shared static variables must have a type that implements `Sync`"
        checker.require_trait("sync", ty, node.ty.span, note)


def check_associated_type(checker: ItemChecker) -> None:
    item = checker.definition
    type_of(item)
    if trait_of(item) is not None:
        checker.check_clauses(item_bounds(item))
        if item.node.ty is not None:
            checker.emit(error("E0658", "associated type defaults are unstable", item.span))
    elif parent_of(item).node.trait_ref is None:
        checker.emit(error("E0658", "inherent associated types are unstable", item.span))


def check_opaque(checker: ItemChecker) -> None:
    opaque = checker.definition
    checker.check_clauses(item_bounds(opaque))
    listed = next((bound for bound in opaque.node.bounds if type(bound) is ast.UseBound), None)
    if listed is not None:
        _check_captures(checker, listed)


def _check_captures(checker: ItemChecker, listed: ast.UseBound) -> None:
    """`use<..>` must name every type and const parameter, and each lifetime in the bounds."""
    opaque = checker.definition
    named = [arg.res for arg in listed.args if type(arg) is ast.Path]
    captured = opaque_captures(opaque)
    mentioned = {part.res for part in walk(*opaque.node.bounds) if type(part) is ast.Lifetime}
    for param in generics_of(opaque).params:
        if param.kind == "lifetime":
            if param.definition and param.definition in mentioned and param.index not in captured:
                checker.emit(_not_captured(param.name, param.span))
        elif param.name != "Self" and param.definition not in named:
            checker.emit(_not_captured(param.name, opaque.span))


def _not_captured(name: str, span: Span) -> Diagnostic:
    return error(None, f"`impl Trait` must mention `{name}` in its `use<...>`", span)
