"""Rules for items that the grammar leaves open, since macros and `cfg` may still change them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from oxidec.diagnostics.diagnostic import Diagnostic, DiagnosticSink, error, unsupported
from oxidec.parser import ast

Place = Literal["module", "trait", "impl", "trait_impl", "foreign"]

_ANYWHERE = (ast.Fn, ast.TyAlias, ast.MacroItem, ast.ErrorItem)
_PLACE_NAMES = {
    "trait": "a trait",
    "impl": "an `impl`",
    "trait_impl": "an `impl`",
    "foreign": "an `extern` block",
}


def validate_item(item: ast.Item, place: Place, sink: DiagnosticSink) -> None:
    """Checks `item` itself, and not the items inside it."""
    for diagnostic in _problems(item, place):
        sink.emit(diagnostic)


def _problems(item: ast.Item, place: Place) -> Iterator[Diagnostic]:
    own_kind = ast.Static if place == "foreign" else ast.Const
    if place != "module" and not isinstance(item, (*_ANYWHERE, own_kind)):
        yield error(None, f"this kind of item cannot stand in {_PLACE_NAMES[place]}", item.span)
        return
    if item.vis is not None:
        if place in ("trait", "trait_impl") or isinstance(item, ast.Impl | ast.ForeignMod):
            yield error("E0449", "no visibility is allowed here", item.vis.span, "remove this")
        elif isinstance(item, ast.MacroRules):
            diagnostic = error(None, "a `macro_rules!` takes no visibility", item.vis.span)
            yield diagnostic.help("export it with `#[macro_export]`, or with a `use`")
    match item:
        case ast.Fn():
            yield from _definition(item, item.body, "a body", place)
            yield from _qualifiers(item.sig, place)
            yield from _parameters(item, place)
        case ast.Const() | ast.Static():
            yield from _definition(item, item.value, "a value", place)
            if item.ident.name == "_" and place != "module":
                yield error(None, "an associated constant needs a name", item.ident.span)
        case ast.TyAlias():
            yield from _type_alias(item, place)
        case ast.Struct() | ast.Enum() | ast.Union() | ast.Trait():
            yield from _declaration(item)
        case ast.Impl(is_negative=True):
            yield unsupported("negative impls", item.header_span)
        case ast.Impl(is_unsafe=True, trait_ref=None):
            yield error("E0197", "only the impl of a trait can be `unsafe`", item.self_ty.span)


def _definition(item: ast.Item, given: object, what: str, place: Place) -> Iterator[Diagnostic]:
    if given is not None and place == "foreign":
        yield error(None, f"an item in an `extern` block cannot have {what}", item.span)
    elif given is None and place not in ("trait", "foreign"):
        yield error(None, f"this item needs {what}", item.span)


def _qualifiers(sig: ast.FnSig, place: Place) -> Iterator[Diagnostic]:
    if sig.is_const and place in ("trait", "trait_impl"):
        yield error("E0379", "a trait's functions cannot be `const`", sig.span)
    if sig.is_const and sig.is_async:
        yield error(None, "a function cannot be both `const` and `async`", sig.span)
    if place == "foreign":
        if sig.is_const or sig.is_async or sig.abi is not None:
            yield error(None, "a foreign function can only be `safe` or `unsafe`", sig.span)
    elif sig.is_safe:
        yield error(None, "only an item in an `unsafe extern` block can be `safe`", sig.span)
    elif sig.is_variadic:
        yield unsupported("defining a C-variadic function", sig.span)


def _parameters(function: ast.Fn, place: Place) -> Iterator[Diagnostic]:
    for param in function.sig.params:
        pat = param.pat
        if param.is_self and place in ("module", "foreign"):
            yield error(None, "only a function of an `impl` or a trait takes `self`", param.span)
            param.ty = ast.ErrorType(param.span)
        if function.body is not None or isinstance(pat, ast.WildPat):
            continue
        is_name = isinstance(pat, ast.IdentPat) and not pat.by_ref and pat.subpattern is None
        is_mut = isinstance(pat, ast.IdentPat) and pat.is_mut
        if not is_name or is_mut:
            in_trait = "patterns_in_fns_without_body" if is_name else "E0642"
            code = "E0130" if place == "foreign" else in_trait
            yield error(code, "a function without a body takes only plain names", pat.span)


def _type_alias(alias: ast.TyAlias, place: Place) -> Iterator[Diagnostic]:
    if place == "foreign":
        yield unsupported("`extern` types", alias.span)
    elif place == "impl":
        yield unsupported("associated types in an inherent `impl`", alias.span)
    elif place == "trait":
        if alias.ty is not None:
            yield unsupported("defaults for associated types", alias.span)
    else:
        yield from _definition(alias, alias.ty, "`= Type`", place)
        yield from _defaults_trail(alias.generics)
        if alias.bounds:
            yield error(None, "only a trait's types take bounds", alias.bounds[0].span)


def _declaration(item: ast.Struct | ast.Enum | ast.Union | ast.Trait) -> Iterator[Diagnostic]:
    yield from _defaults_trail(item.generics)
    if isinstance(item, ast.Union) and not item.fields:
        yield error(None, "a union needs at least one field", item.span)
    for variant in item.variants if isinstance(item, ast.Enum) else ():
        for written in (variant.vis, *(field.vis for field in variant.fields)):
            if written is not None:
                message = "a variant and its fields are always as visible as their enum"
                yield error("E0449", message, written.span, "remove this")
    if isinstance(item, ast.Trait):
        if item.is_auto:
            yield unsupported("`auto` traits", item.ident.span)
        for bound in item.supertraits:
            if isinstance(bound, ast.TraitBound) and bound.is_maybe:
                yield error(None, "a supertrait cannot be relaxed with `?`", bound.span)


def _defaults_trail(generics: ast.Generics) -> Iterator[Diagnostic]:
    with_default = None
    for param in generics.params:
        if not isinstance(param, ast.LifetimeParam) and param.default is not None:
            with_default = param
        elif with_default is not None:
            yield error(None, "parameters with a default go last", with_default.ident.span)
            return
