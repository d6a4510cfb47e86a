"""The rules for the signatures of functions, constants, statics and associated types."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import (
    associated_item,
    fn_sig,
    generics_of,
    type_of,
)
from oxidec.typeck.collect.generics import SELF_PARAM
from oxidec.typeck.collect.syntax import has_feature, parent_of, walk
from oxidec.typeck.items.well_formed import ItemChecker
from oxidec.typeck.printing import show
from oxidec.typeck.traits import implements, normalize
from oxidec.typeck.traits.solver import RECURSION_LIMIT
from oxidec.typeck.ty import HAS_ERROR, Adt, Param, Projection, RawPtr, Ref, Ty

_ABIS = ("Rust", "C", "system", "cdecl", "sysv64", "win64", "efiapi", "ptx-kernel", "gpu-kernel")


def check_fn(checker: ItemChecker) -> None:
    function = checker.definition
    sig: ast.FnSig = function.node.sig
    signature = fn_sig(function)
    container = parent_of(function)
    if function.kind is DefKind.ASSOC_FN:
        if sig.has_self:
            _check_receiver(checker, signature.inputs[0], (sig.params[0].ty or sig).span)
    elif function.node.body is None and sig.abi is not None:
        if generics_of(function).requires_monomorphization:
            message = "foreign items may not have type or const parameters"
            checker.emit(error("E0044", message, function.span))
    elif function.name == "main" and container is function.crate.root:
        _check_main(checker)
    if sig.abi is not None and sig.abi.removesuffix("-unwind") not in _ABIS:
        checker.emit(error("E0703", f"invalid ABI: found `{sig.abi}`", sig.span))
    _check_impl_trait_lifetimes(checker)
    track_caller = function.attribute("track_caller")
    if track_caller is not None and sig.abi not in (None, "Rust"):
        checker.emit(error("E0737", "`#[track_caller]` requires Rust ABI", track_caller.span))
    if sig.is_variadic and sig.abi not in ("C", "cdecl", "system"):
        message = "a C-variadic function must have a compatible calling convention, such as `C`"
        checker.emit(error("E0045", message, function.span))


def _check_impl_trait_lifetimes(checker: ItemChecker) -> None:
    generics = generics_of(checker.definition)
    written = [key for key in generics.by_source if type(key) is ast.ImplTraitType]
    if not written or has_feature(checker.definition.crate, "anonymous_lifetime_in_impl_trait"):
        return
    for part in walk(*written):
        if (part, 0) in generics.by_source:
            checker.emit(error("E0658", "a lifetime in `impl Trait` must have a name", part.span))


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
    elif not (main.node.vis or main.node.attrs) and (wrong_type := main_type_error(main)):
        # One that is public or marked may be a library's, until the file is run.
        checker.emit(wrong_type)
    elif main.node.sig.output is not None and main.crate.find_lang("termination"):
        note = "`main` can only return types that implement `Termination`"
        checker.require_trait("termination", fn_sig(main).output, main.node.sig.output.span, note)


def main_type_error(main: Def) -> Diagnostic | None:
    sig: ast.FnSig = main.node.sig
    if not sig.params and not sig.is_unsafe and sig.abi in (None, "Rust"):
        return None
    diagnostic = error("E0580", "`main` function has the wrong type", sig.span)
    return diagnostic.help("write `fn main()`; `std::env::args()` has the arguments")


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
