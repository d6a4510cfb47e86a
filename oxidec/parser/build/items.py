"""Builders for items. Each kind is built bare, and `item` adds its attributes and visibility."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import DiagnosticSink, error, unsupported
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.parser.build.common import Attrs, join, name_path, reports
from oxidec.parser.tokens import Group, Token

Params = ast.Generics | None
Where = list[ast.WherePredicate] | None


def file(span: Span, attrs: Attrs, items: list[ast.Item]) -> ast.File:
    return ast.File(span, attrs or [], items)


def item(span: Span, attrs: Attrs, vis: ast.Visibility | None, bare: ast.Item) -> ast.Item:
    if attrs:
        bare.attrs[:0] = attrs
    bare.span = span
    bare.vis = vis
    if vis is not None and type(bare) is ast.Fn and vis.span.context is bare.sig.span.context:
        bare.sig.span = vis.span.to(bare.sig.span)
    return bare


def macro_item(span: Span, attrs: Attrs, call: ast.MacroCall) -> ast.MacroItem:
    return ast.MacroItem(span, attrs or [], None, call)


def macro_rules(span: Span, keyword: Token, ident: ast.Ident, body: Group) -> ast.MacroRules:
    return ast.MacroRules(span, [], None, ident, body)


def restricted_visibility(span: Span, keyword: Token, path: ast.Path) -> ast.Visibility:
    return ast.Visibility(span, path)


def _generics(before: Span, params: Params, predicates: Where) -> ast.Generics:
    generics = params or ast.Generics(
        Span(before.file, before.hi, before.hi, before.context), [], []
    )
    if predicates:
        generics.predicates += predicates
    return generics


# Functions


def fn_head(
    span: Span,
    const: Token | None,
    asynchronous: Token | None,
    safety: Token | None,
    abi: str | None,
) -> ast.FnSig:
    word = safety.text if safety else None
    is_const, is_async = const is not None, asynchronous is not None
    return ast.FnSig(span, [], None, is_const, is_async, word == "unsafe", word == "safe", abi)


@reports
def signature(
    sink: DiagnosticSink, span: Span, entries: list[ast.Param | Token], output: ast.Type | None
) -> ast.FnSig:
    sig = ast.FnSig(span, [], output)
    for position, entry in enumerate(entries):
        if isinstance(entry, Token):
            sig.is_variadic = True
        elif entry.is_self and position > 0:
            sink.emit(error(None, "`self` must be the first parameter", entry.span))
            sig.params.append(entry)
            entry.is_self = False
        else:
            sig.params.append(entry)
    return sig


def variadic_param(span: Span, attrs: Attrs, pat: ast.Pat | None, ellipsis: Token) -> Token:
    return ellipsis


def attributed_param(span: Span, attrs: Attrs, param: ast.Param) -> ast.Param:
    param.attrs = attrs or []
    return param


def _self_type(ident: ast.Ident) -> ast.Type:
    return ast.PathType(ident.span, name_path(ast.Ident(ident.span, "Self")))


def value_self(span: Span, mut: Token | None, ident: ast.Ident, ty: ast.Type | None) -> ast.Param:
    pat_span = join(mut.span, ident.span) if mut else ident.span
    pat = ast.IdentPat(pat_span, ident, False, mut is not None)
    return ast.Param(span, [], pat, ty or _self_type(ident), True)


def reference_self(
    span: Span, lifetime: ast.Lifetime | None, mut: Token | None, ident: ast.Ident
) -> ast.Param:
    ty = ast.RefType(span, lifetime, mut is not None, _self_type(ident))
    return ast.Param(span, [], ast.IdentPat(span, ident), ty, True)


def fn_item(
    span: Span,
    sig: ast.FnSig,
    ident: ast.Ident,
    params: Params,
    inputs: ast.FnSig,
    where: Where,
    body: ast.Block | None,
) -> ast.Fn:
    sig.span = sig.span.to(inputs.span)
    sig.params, sig.output, sig.is_variadic = inputs.params, inputs.output, inputs.is_variadic
    attrs: list[ast.Attribute] = []
    if body is not None:
        attrs, body.attrs = body.attrs, []
    return ast.Fn(span, attrs, None, ident, _generics(ident.span, params, where), sig, body)


# Data types


def named_field(
    span: Span, attrs: Attrs, vis: ast.Visibility | None, ident: ast.Ident, ty: ast.Type
) -> ast.FieldDef:
    return ast.FieldDef(span, attrs or [], vis, ident, ty)


def tuple_field(span: Span, attrs: Attrs, vis: ast.Visibility | None, ty: ast.Type) -> ast.FieldDef:
    return ast.FieldDef(span, attrs or [], vis, None, ty)


def named_struct(
    span: Span, ident: ast.Ident, params: Params, where: Where, fields: list[ast.FieldDef]
) -> ast.Struct:
    return ast.Struct(span, [], None, ident, _generics(ident.span, params, where), "named", fields)


def tuple_struct(
    span: Span, ident: ast.Ident, params: Params, fields: list[ast.FieldDef] | None, where: Where
) -> ast.Struct:
    shape: ast.Shape = "unit" if fields is None else "tuple"
    generics = _generics(ident.span, params, where)
    return ast.Struct(span, [], None, ident, generics, shape, fields or [])


def union_item(
    span: Span,
    keyword: Token,
    ident: ast.Ident,
    params: Params,
    where: Where,
    fields: list[ast.FieldDef],
) -> ast.Union:
    return ast.Union(span, [], None, ident, _generics(ident.span, params, where), fields)


def enum_item(
    span: Span, ident: ast.Ident, params: Params, where: Where, variants: list[ast.Variant]
) -> ast.Enum:
    return ast.Enum(span, [], None, ident, _generics(ident.span, params, where), variants)


def tuple_variant(
    span: Span,
    attrs: Attrs,
    vis: ast.Visibility | None,
    ident: ast.Ident,
    fields: list[ast.FieldDef] | None,
    discriminant: ast.AnonConst | None,
) -> ast.Variant:
    variant = named_variant(span, attrs, vis, ident, fields or [], discriminant)
    variant.shape = "unit" if fields is None else "tuple"
    return variant


def named_variant(
    span: Span,
    attrs: Attrs,
    vis: ast.Visibility | None,
    ident: ast.Ident,
    fields: list[ast.FieldDef],
    discriminant: ast.AnonConst | None,
) -> ast.Variant:
    return ast.Variant(span, attrs or [], ident, "named", fields, discriminant, vis)


# Constants and aliases


def const_item(span: Span, ident: ast.Ident, ty: ast.Type, value: ast.Expr | None) -> ast.Const:
    return ast.Const(span, [], None, ident, ty, value)


def static_item(
    span: Span,
    safety: Token | None,
    mut: Token | None,
    ident: ast.Ident,
    ty: ast.Type,
    value: ast.Expr | None,
) -> ast.Static:
    is_safe = safety is not None and safety.text == "safe"
    return ast.Static(span, [], None, ident, mut is not None, ty, value, is_safe)


def type_alias(
    span: Span,
    ident: ast.Ident,
    params: Params,
    bounds: list[ast.Bound] | None,
    where: Where,
    value: tuple[ast.Type, Where] | None,
) -> ast.TyAlias:
    ty, later = value or (None, None)
    generics = _generics(ident.span, params, [*(where or ()), *(later or ())])
    return ast.TyAlias(span, [], None, ident, generics, bounds or [], ty)


# Traits and impls


def trait_item(
    span: Span,
    head: tuple[Token | None, Token | None],
    ident: ast.Ident,
    params: Params,
    supertraits: list[ast.Bound] | None,
    where: Where,
    body: ast.File,
) -> ast.Trait:
    generics = _generics(ident.span, params, where)
    trait = ast.Trait(span, body.attrs, None, ident, generics, supertraits or [], body.items)
    trait.is_unsafe, trait.is_auto = (word is not None for word in head)
    return trait


def inherent_impl_head(span: Span, unsafe: Token | None, params: Params, ty: ast.Type) -> ast.Impl:
    generics = _generics(span.start(), params, None)
    return ast.Impl(span, [], None, span, generics, None, ty, [], unsafe is not None)


@reports
def trait_impl_head(
    sink: DiagnosticSink,
    span: Span,
    unsafe: Token | None,
    params: Params,
    trait: ast.Type,
    ty: ast.Type,
) -> ast.Item:
    if isinstance(trait, ast.PathType) and trait.path.qself is None:
        impl = inherent_impl_head(span, unsafe, params, ty)
        impl.trait_ref = trait.path
        return impl
    if isinstance(trait, ast.MacroType):
        sink.emit(unsupported("a macro call as the trait of an `impl`", trait.span))
    elif not isinstance(trait, ast.ErrorType):
        sink.emit(error(None, "expected a trait, found a type", trait.span))
    return ast.ErrorItem(span, [], None, None)


def negative_impl_head(
    span: Span, unsafe: Token | None, params: Params, bang: Token, trait: ast.Path, ty: ast.Type
) -> ast.Impl:
    impl = inherent_impl_head(span, unsafe, params, ty)
    impl.trait_ref, impl.is_negative = trait, True
    return impl


def impl_item(span: Span, head: ast.Item, where: Where, body: ast.File) -> ast.Item:
    if isinstance(head, ast.Impl):
        head.attrs, head.items = body.attrs, body.items
        head.generics.predicates += where or ()
    return head


# Modules and imports


def file_module(span: Span, ident: ast.Ident) -> ast.Mod:
    return ast.Mod(span, [], None, ident, None)


def inline_module(span: Span, ident: ast.Ident, body: ast.File) -> ast.Mod:
    return ast.Mod(span, body.attrs, None, ident, body.items)


def foreign_module(span: Span, unsafe: Token | None, abi: str, body: ast.File) -> ast.ForeignMod:
    return ast.ForeignMod(span, body.attrs, None, abi, body.items, unsafe is not None)


def extern_crate(
    span: Span, keyword: Token, ident: ast.Ident, rename: ast.Ident | None
) -> ast.ExternCrate:
    return ast.ExternCrate(span, [], None, ident, rename)


def use_item(span: Span, tree: ast.UseTree) -> ast.Use:
    return ast.Use(span, [], None, tree)


def simple_use(span: Span, path: ast.Path, rename: ast.Ident | None) -> ast.UseTree:
    return ast.UseTree(span, path, "simple", rename, [])


def glob_use(span: Span, prefix: ast.Path | None) -> ast.UseTree:
    return ast.UseTree(span, prefix or ast.Path(span.start(), []), "glob", None, [])


def nested_use(span: Span, prefix: ast.Path | None, children: list[ast.UseTree]) -> ast.UseTree:
    return ast.UseTree(span, prefix or ast.Path(span.start(), []), "nested", None, children)


def global_prefix(span: Span) -> ast.Path:
    return ast.Path(span, [], True)
