"""Finds the macro that a call names, and runs it. What it made is the caller's to resolve."""

from __future__ import annotations

import os
from typing import Any

from oxidec.diagnostics.diagnostic import Diagnostic, FatalError, limit_passed, unsupported
from oxidec.diagnostics.span import Expansion, SourceFile
from oxidec.parser import ast, macro_rules
from oxidec.parser.parse import parse_fragment
from oxidec.parser.tokens import TokenTree
from oxidec.resolve import errors, suggestions
from oxidec.resolve.context import CrateContext, Site
from oxidec.resolve.defs import UNRESOLVED, Def, Unresolved
from oxidec.resolve.lookup import Walk
from oxidec.resolve.scopes import MACROS, TYPES, Binding, Outside, Scope
from oxidec.resolve.uses import outer_rival, record_use
from oxidec.support.limits import MACRO_DEPTH

BANG, ATTRIBUTE, DERIVE = "macro", "attribute", "derive macro"

_ERROR_NODES = {"expr": ast.ErrorExpr, "pat": ast.ErrorPat, "ty": ast.ErrorType}


def flavor_of(macro: Def) -> str:
    flavor: str | None = macro.memo.get("flavor")
    if flavor is None:
        flavor = DERIVE if macro.attribute("builtin_derive") else BANG
        flavor = macro.memo["flavor"] = (
            ATTRIBUTE if macro.attribute("builtin_attribute") else flavor
        )
    return flavor


def walk_macro_path(cx: CrateContext, path: ast.Path, site: Site, flavor: str) -> Walk:
    names = cx.names

    def suits(binding: Binding | None) -> bool:
        res = binding.res if binding else None
        return res is not None and (type(res) is not Def or flavor_of(res) == flavor)

    def first(ident: ast.Ident, namespace: int) -> Binding | None:
        if namespace != MACROS:
            return names.lexical(site.scope, ident.name, namespace) or names.lexical_gap(site.scope)
        if flavor == BANG and (macro := site.macros.find(ident.name)):
            return Binding(macro)
        scope: Scope | None = site.scope
        while scope is not None:
            if suits(binding := names.member(scope, ident.name, MACROS)):
                return binding
            scope = scope.parent
        if suits(binding := names.prelude(ident.name, MACROS)):
            return binding
        gap = cx.preludes.macro_gap if names.is_settled or names.admits_gaps else None
        return Binding(gap) if gap else names.lexical_gap(site.scope)

    idents = [segment.ident for segment in path.segments]
    return names.walk(idents, path.is_global, MACROS, site.scope, first)


def resolve_macro(
    cx: CrateContext, path: ast.Path, site: Site, flavor: str
) -> Def | Outside | Unresolved:
    """Reports any failure but an `Outside`, since only the caller knows what that spoils."""
    walk = walk_macro_path(cx, path, site, flavor)
    idents = [segment.ident for segment in path.segments]
    record_use(cx, idents, walk.trail, site.scope.module)
    for first in walk.trail[:1]:
        rival = outer_rival(cx, idents[0].name, first, TYPES if idents[1:] else MACROS)
        if rival and (idents[1:] or (type(rival.res) is Def and flavor_of(rival.res) == flavor)):
            cx.emit(errors.glob_hides_outer_name(idents[0], first, rival))
    res = walk.binding.res if walk.binding else None
    if res is None:
        cx.emit(_missing_macro(cx, idents, walk, site, flavor))
    elif type(res) is Outside:
        return res
    elif type(res) is Def:
        if res.unsupported is not None:
            return Outside(res.unsupported)
        if flavor_of(res) == flavor:
            if path.as_ident and (hidden := _hidden_by_expansion(cx, res, site)):
                cx.emit(errors.expansion_hides_macro(idents[0], res, hidden))
            return res
        cx.emit(errors.wrong_kind(None, flavor, flavor_of(res), path))
    return UNRESOLVED


def _hidden_by_expansion(cx: CrateContext, macro: Def, site: Site) -> Def | None:
    """A macro that a call defines may not hide another from code outside that call."""
    before = site.macros.before_call_that_made(macro)
    if before is None:
        return None
    standard = cx.names.prelude(macro.name, MACROS)
    hidden = before.find(macro.name) or (standard.res if standard else None)
    if type(hidden) is Def and hidden is not macro and flavor_of(hidden) == BANG:
        return hidden
    return None


def _missing_macro(
    cx: CrateContext, idents: list[ast.Ident], walk: Walk, site: Site, flavor: str
) -> Diagnostic:
    if len(idents) > 1:
        return suggestions.missing_segment(cx, idents, walk, site.scope)
    diagnostic = errors.missing_macro(idents[0], flavor)
    nearby = [*site.macros.names(), *suggestions.names_around(cx, site.scope, MACROS)]
    suggestions.add_remedy(cx, diagnostic, idents[0], MACROS, nearby, site.scope, lambda _: True)
    return diagnostic


def run_macro(
    cx: CrateContext, macro: Def, call: ast.MacroCall, site: Site, depth: int
) -> list[TokenTree] | None:
    """`depth` counts the expansions that enclose this one. `None` is a reported failure."""
    if cx.budget.is_spent:
        return None
    expansion = Expansion(macro.name, call.span, macro, depth + 1)
    if cx.crate.is_library:
        cx.budget = macro_rules.TokenBudget()
    try:
        if depth >= MACRO_DEPTH:
            cx.budget.is_spent = True
            raise FatalError(limit_passed("the depth of macro calls", MACRO_DEPTH, call.span))
        if macro.crate.is_library and macro.attribute("builtin_macro"):
            from oxidec.parser.builtin_macros import expand_builtin

            return expand_builtin(macro.name, call.args, expansion, _Host(cx, site, depth + 1))
        return macro_rules.expand(compiled(macro), call.args, expansion, cx.budget)
    except FatalError as failure:
        cx.emit(failure.diagnostic)
        return None


def compiled(macro: Def) -> macro_rules.Macro:
    rules: macro_rules.Macro | None = macro.memo.get("rules")
    if rules is None:
        crate = macro.crate
        rules = macro.memo["rules"] = macro_rules.compile_macro(
            macro.node, crate.sink, crate.edition
        )
    return rules


def expand_tokens(
    cx: CrateContext, call: ast.MacroCall, site: Site, depth: int
) -> list[TokenTree] | None:
    macro = resolve_macro(cx, call.path, site, BANG)
    if type(macro) is Outside:
        cx.emit(unsupported(macro.feature, call.path.span))
    trees = run_macro(cx, macro, call, site, depth) if type(macro) is Def else None
    if trees is None:
        cx.unexpanded.append(call)
    return trees


def expand_fragment(cx: CrateContext, kind: str, call: ast.MacroCall, site: Site) -> Any:
    """Expands a call that stands for an expression, a pattern or a type."""
    trees = expand_tokens(cx, call, site, cx.macro_depth)
    if trees is None:
        return _ERROR_NODES[kind](call.span)
    return parse_fragment(kind, trees, call.span, cx.sink)


class _Host:
    """What the built-in macros may ask about the place of their call."""

    def __init__(self, cx: CrateContext, site: Site, depth: int) -> None:
        self.config = cx.spec.config
        self.sink = cx.sink
        self._cx, self._site, self._depth = cx, site, depth

    def module_path(self) -> str:
        modules = [d.name for d in self._site.scope.module.ancestors() if d is d.module]
        return "::".join(reversed(modules))

    def env(self, name: str) -> str | None:
        spec = self._cx.spec
        if name in spec.environment:
            return spec.files.package_variable(spec.name, name, spec.environment[name])
        return spec.files.variable(name)

    def read_file(self, path: str, relative_to: SourceFile) -> tuple[str, bytes]:
        name = os.path.join(os.path.dirname(relative_to.name), path)
        return name, self._cx.spec.files.read(name)

    def expand_eagerly(self, call: ast.MacroCall) -> list[TokenTree] | None:
        context = call.path.span.context
        depth = max(self._depth, context.expansion.depth if context else 0)
        return expand_tokens(self._cx, call, self._site, depth)
