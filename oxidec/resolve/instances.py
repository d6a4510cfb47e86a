"""Resolves the generic arguments that choose an instance of a kernel, after its crate is loaded.

Whoever names an instance stands outside the program, so privacy does not apply, and a name that
the kernel's module lacks is looked for at the crate's root and then among all items.
"""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.diagnostics.diagnostic import FatalError, error
from oxidec.diagnostics.span import SourceFile, Span
from oxidec.parser import ast
from oxidec.parser.lexer import tokenize
from oxidec.parser.parse import parse_fragment
from oxidec.parser.tokens import IDENT, Token, TokenTree, name_of, span_of
from oxidec.resolve.context import CrateContext, Site
from oxidec.resolve.defs import Crate, Def, DefKind
from oxidec.resolve.late import ribs, types
from oxidec.resolve.scopes import TYPES, VALUES, Binding, Scope


def resolve_generic_args(
    function: Def, text: str, origin: str, crate: Crate | None = None
) -> ast.PathSegment:
    """Reads `text`, such as `<f32, 4>`, as a file called `origin`.

    `crate` is the one being built, if `function` is in a dependency. Errors go to its sink.
    """
    crate = crate or function.crate
    span = Span(SourceFile(origin, text), 0, len(text))
    segment = ast.PathSegment(span, ast.Ident(span, function.name))
    try:
        trees = tokenize(span.file, crate.sink)
    except FatalError as failure:
        crate.sink.emit(failure.diagnostic)
        return segment
    parsed = parse_fragment("ty", [Token(span.start(), IDENT, "k"), *trees], span, crate.sink)
    if type(parsed) is ast.PathType and len(parsed.path.segments) == 1:
        segment.args = parsed.path.segments[0].args
    elif type(parsed) is not ast.ErrorType:
        crate.sink.emit(error(None, "expected generic arguments, such as `<f32, 4>`", span))
    if segment.args is not None:
        types.resolve_generic_args(segment.args, _rib(function, trees, crate))
    return segment


def resolve_type_tokens(function: Def, trees: list[TokenTree]) -> ast.Type:
    """For the types of `#[kernel(f32, u32)]`. `trees` must not be empty."""
    crate = function.crate
    parsed = parse_fragment("ty", trees, span_of(trees), crate.sink)
    return types.resolve_type(parsed, _rib(function, trees, crate))


def _rib(function: Def, trees: list[TokenTree], crate: Crate) -> ribs.Rib:
    cx: CrateContext = crate.resolver
    cx.checks_privacy = False
    home: Site = function.crate.resolver.sites[function]
    scope = Scope(crate.root, home.scope)
    for name in _names(trees):
        for namespace in (TYPES, VALUES):
            is_known = cx.names.lexical(home.scope, name, namespace) is not None
            if not is_known and (binding := _search(cx, name, namespace)):
                scope.items[namespace][name] = binding
    site = Site(crate.root, scope, home.macros, home.folder, home.path_folder)
    return ribs.module_rib(cx, site).inner(ribs.ITEM)


def _names(trees: list[TokenTree]) -> Iterator[str]:
    for tree in trees:
        if not isinstance(tree, Token):
            yield from _names(tree.trees)
        elif name := name_of(tree):
            yield name


def _search(cx: CrateContext, name: str, namespace: int) -> Binding | None:
    if binding := cx.names.member(cx.crate.root.scope, name, namespace):
        return binding
    found = [
        binding
        for crate in cx.crate.visible_crates()
        if not crate.is_library
        for module in crate.defs
        if module.kind is DefKind.MODULE and (binding := module.scope.item(name, namespace))
    ]
    return found[0] if len(found) == 1 else None
