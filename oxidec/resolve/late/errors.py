"""The diagnostics about names in signatures and bodies."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import Diagnostic, error, unsupported
from oxidec.diagnostics.span import Span
from oxidec.diagnostics.suggest import closest
from oxidec.parser import ast
from oxidec.resolve import errors
from oxidec.resolve.defs import Def, DefKind, Local, SelfType
from oxidec.resolve.scopes import TYPES, VALUES
from oxidec.resolve.suggestions import suggest_similar

if TYPE_CHECKING:
    from oxidec.resolve.late.paths import PathSource

Name = ast.Ident | ast.Lifetime

_MEMBER_CODES = {
    DefKind.ASSOC_FN: ("method", "E0407", "E0324"),
    DefKind.ASSOC_TYPE: ("type", "E0437", "E0325"),
    DefKind.ASSOC_CONST: ("const", "E0438", "E0323"),
}

# Paths


def wrong_kind(path: ast.Path, source: PathSource, res: object) -> Diagnostic:
    kind = res.kind if type(res) is Def else None
    shape = getattr(res.node, "shape", None) if type(res) is Def else None
    is_value = source.namespace == VALUES
    if is_value and kind is DefKind.STRUCT and shape == "tuple" and "tuple" in source.shapes:
        message = f"cannot use the constructor of `{path.text}`, which has private fields"
        return error(source.wrong_code, message, path.span, "the constructor is not visible here")
    diagnostic = errors.wrong_kind(source.wrong_code, source.expected, errors.describe(res), path)
    if kind is DefKind.MACRO:
        diagnostic.suggest("call the macro with `!`", path.span, f"{path.text}!")
    elif is_value and shape is not None:
        form = {"named": " { .. }", "tuple": "(..)", "unit": ""}[shape]
        diagnostic.help(f"it is written `{path.text}{form}`")
    elif is_value and kind is DefKind.MODULE:
        diagnostic.help("the items of a module are named with `::`")
    return diagnostic


def not_in_trait(path: ast.Path, ident: ast.Ident, trait: Def, namespace: int) -> Diagnostic:
    expected = "associated type" if namespace == TYPES else "method or associated constant"
    if other := trait.child(ident.name):
        return errors.wrong_kind("E0575", expected, other.kind.value, path)
    diagnostic = errors.missing_name("E0576", expected, ident, trait)
    suggest_similar(diagnostic, ident, trait.scope.item_names(namespace))
    return diagnostic


def no_self_value(ident: ast.Ident, owner: Def) -> Diagnostic:
    label = "`self` is a value only in a method with a `self` parameter"
    diagnostic = error("E0424", "expected value, found module `self`", ident.span, label)
    function = next((d for d in owner.ancestors() if type(d.node) is ast.Fn), None)
    if function is not None and function.node.sig.has_self:
        return diagnostic.note("a macro sees `self` only if it is passed as an argument")
    if function is not None:
        diagnostic.label(function.node.ident.span, "this function has no `self` parameter")
    return diagnostic


def no_self_type(ident: ast.Ident) -> Diagnostic:
    label = "`Self` exists only in impls, traits and type definitions"
    return error("E0411", "cannot find type `Self` in this scope", ident.span, label)


def suggest_member_of_self(diagnostic: Diagnostic, ident: ast.Ident, owner: Def) -> bool:
    """Notices a field or an associated item that was named without `self.` or `Self::`."""
    holders = (d for d in owner.ancestors() if d.kind in (DefKind.IMPL, DefKind.TRAIT))
    holder = next(holders, None)
    if holder is None:
        return False
    self_ty = getattr(holder.node, "self_ty", None)
    adt = self_ty.path.res if type(self_ty) is ast.PathType else None
    fields = getattr(adt.node, "fields", ()) if type(adt) is Def else ()
    member = holder.child(ident.name)
    is_method = member is not None and type(member.node) is ast.Fn and member.node.sig.has_self
    if is_method or any(field.ident and field.ident.name == ident.name for field in fields):
        replacement = f"self.{ident.name}"
    elif member is not None:
        replacement = f"Self::{ident.name}"
    else:
        return False
    diagnostic.suggest(f"did you mean `{replacement}`?", ident.span, replacement)
    return True


# Names that are out of reach


def local_in_constant(ident: ast.Ident, local: Local) -> Diagnostic:
    message = f"a constant cannot use the variable `{ident.name}`"
    diagnostic = error("E0435", message, ident.span, "not known at compile time")
    return diagnostic.help("declare it with `const`, or as a const parameter", local.span)


def local_in_inner_item(ident: ast.Ident) -> Diagnostic:
    message = f"a nested function cannot capture the variable `{ident.name}`"
    return error("E0434", message, ident.span).help("use a closure, or pass it as an argument")


def parameter_of_outer_item(name: Name, param: Def | SelfType) -> Diagnostic:
    what = "`Self`" if isinstance(param, SelfType) else "generic parameters"
    label = f"`{name.name}` belongs to the outer item"
    diagnostic = error("E0401", f"can't use {what} from outer item", name.span, label)
    home = param.owner if isinstance(param, SelfType) else param
    return diagnostic.label(home.span, f"`{name.name}` is declared here")


def parameter_not_yet_declared(name: Name) -> Diagnostic:
    if name.name == "Self":
        return error("E0735", "the default of a generic parameter cannot use `Self`", name.span)
    return error("E0128", f"a default cannot use `{name.name}` before it is declared", name.span)


def generic_const_parameter_type(name: Name) -> Diagnostic:
    message = "the type of a const parameter must not depend on other generic parameters"
    return error("E0770", message, name.span, f"it depends on `{name.name}`")


def parameter_in_const_operation(name: Name) -> Diagnostic:
    message = "generic parameters may not be used in const operations"
    diagnostic = error(None, message, name.span, f"cannot compute with `{name.name}` here")
    return diagnostic.help("a const parameter may stand here only alone, as in `[T; N]`")


# Generic parameters and lifetimes


def parameter_twice(ident: ast.Ident, earlier: Def) -> Diagnostic:
    message = f"the name `{ident.name}` is already used for a generic parameter"
    return error("E0403", message, ident.span, "used again").label(earlier.span, "first used here")


def shadowed_lifetime(ident: ast.Ident, earlier: Def) -> Diagnostic:
    message = f"lifetime name `{ident.name}` shadows a lifetime that is already in scope"
    return error("E0496", message, ident.span).label(earlier.span, "first declared here")


def reserved_lifetime_name(ident: ast.Ident) -> Diagnostic:
    code = "E0262" if ident.name == "'static" else "E0637"
    return error(code, f"`{ident.name}` cannot be the name of a lifetime parameter", ident.span)


def undeclared_lifetime(lifetime: ast.Lifetime, owner: Def) -> Diagnostic:
    name = lifetime.name
    message = f"use of undeclared lifetime name `{name}`"
    diagnostic = error("E0261", message, lifetime.span, "undeclared lifetime")
    generic = next((d for d in owner.ancestors() if hasattr(d.node, "generics")), None)
    if generic is not None:
        params = generic.node.generics.params
        span = params[0].span.start() if params else generic.node.generics.span
        diagnostic.suggest(f"declare `{name}`", span, f"{name}, " if params else f"<{name}>")
    return diagnostic


def misplaced_impl_trait(ty: ast.ImplTraitType, owner: Def) -> Diagnostic:
    if owner.kind in (DefKind.TYPE_ALIAS, DefKind.ASSOC_TYPE):
        if any(
            feature.startswith(("type_alias_", "impl_trait_")) for feature in owner.crate.features
        ):
            return unsupported("`impl Trait` in type aliases", ty.span)
        return error("E0658", "`impl Trait` in type aliases is unstable", ty.span)
    diagnostic = error("E0562", "`impl Trait` is not allowed here", ty.span)
    return diagnostic.note("it is allowed only in the argument and return types of functions")


def nested_impl_trait(ty: ast.ImplTraitType) -> Diagnostic:
    return error("E0666", "nested `impl Trait` is not allowed", ty.span)


# Patterns


def bound_twice(ident: ast.Ident, in_parameters: bool) -> Diagnostic:
    code, place = ("E0415", "parameter list") if in_parameters else ("E0416", "pattern")
    message = f"identifier `{ident.name}` is bound more than once in this {place}"
    return error(code, message, ident.span, "bound again here")


def not_bound_everywhere(binding: ast.IdentPat, lacking: list[Span]) -> Diagnostic:
    name = binding.ident.name
    diagnostic = error("E0408", f"variable `{name}` is not bound in all patterns", None)
    for span in lacking:
        diagnostic.label(span, f"this pattern does not bind `{name}`", primary=True)
    diagnostic.label(binding.ident.span, "bound here")
    if name[0].isupper():
        diagnostic.help(f"if `{name}` is meant as a variant or a constant, write its full path")
    return diagnostic


def bound_inconsistently(binding: ast.IdentPat, first: ast.IdentPat) -> Diagnostic:
    message = f"variable `{first.ident.name}` is bound inconsistently across `|` patterns"
    diagnostic = error("E0409", message, binding.ident.span, "bound in a different way")
    return diagnostic.label(first.ident.span, "first bound here")


def binding_shadows_item(ident: ast.Ident, item: Def) -> Diagnostic:
    kind = errors.describe(item)
    message = f"a binding cannot shadow the {kind} `{ident.name}`"
    diagnostic = error("E0530", message, ident.span, f"cannot have the same name as a {kind}")
    if not item.crate.is_library:
        diagnostic.label(item.span, f"the {kind} is defined here")
    return diagnostic


# Jumps


def undeclared_label(label: ast.Label, nearby: list[str]) -> Diagnostic:
    diagnostic = error("E0426", f"use of undeclared label `{label.name}`", label.span)
    if similar := closest(label.name, nearby):
        diagnostic.suggest(f"did you mean `{similar}`?", label.span, similar)
    return diagnostic


def unreachable_label(label: ast.Label, declared: ast.Label) -> Diagnostic:
    diagnostic = error("E0767", f"use of unreachable label `{label.name}`", label.span)
    diagnostic.label(declared.span, "declared here")
    return diagnostic.note("a jump cannot leave a function, a closure or a constant")


def continue_in_block(jump: ast.ContinueExpr, block: ast.BlockExpr) -> Diagnostic:
    diagnostic = error("E0696", "`continue` names a labeled block", jump.span, "needs a loop")
    return diagnostic.label(block.span, "this is not a loop")


def jump_without_loop(jump: ast.BreakExpr | ast.ContinueExpr, place: str) -> Diagnostic:
    """`place` is the kind of the rib that stopped the search."""
    word = "`break`" if type(jump) is ast.BreakExpr else "`continue`"
    code, message = {
        "closure": ("E0267", f"{word} inside of a closure"),
        "`async` block": ("E0267", f"{word} inside of an `async` block"),
        "loop condition": ("E0590", f"{word} in the condition of a `while` needs a label"),
        "labeled block": ("E0695", f"{word} inside of a labeled block needs a label"),
    }.get(place, ("E0268", f"{word} outside of a loop"))
    return error(code, message, jump.span)


# Items


def not_a_trait_member(member: Def, trait: Def) -> Diagnostic:
    word, code, _ = _MEMBER_CODES[member.kind]
    message = f"{word} `{member.name}` is not a member of trait `{trait.name}`"
    diagnostic = error(code, message, member.node.span, f"not a member of `{trait.name}`")
    declared = [child.name for child in trait.children if child.kind is member.kind]
    suggest_similar(diagnostic, member.node.ident, declared)
    return diagnostic


def member_of_wrong_kind(member: Def, declared: Def) -> Diagnostic:
    message = (
        f"`{member.name}` is an {member.kind.value}, but its trait has an {declared.kind.value}"
    )
    return error(_MEMBER_CODES[member.kind][2], message, member.node.span, "does not match")


def member_twice(member: Def, earlier: Def) -> Diagnostic:
    message = f"duplicate definitions with name `{member.name}`"
    diagnostic = error("E0201", message, member.node.span, "duplicate definition")
    return diagnostic.label(earlier.span, "previous definition here")


def required_expression_removed(expr: ast.AttributedExpr) -> Diagnostic:
    return error(None, "`cfg` cannot remove an expression in this position", expr.span)
