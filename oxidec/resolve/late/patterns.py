"""Resolves patterns: which names are constants, and which declare variables."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind, Local, Res
from oxidec.resolve.late import errors, exprs, paths, ribs
from oxidec.resolve.late.ribs import LocalKey, Rib
from oxidec.resolve.scopes import VALUES, Gap
from oxidec.resolve.uses import record_use

Bound = dict[LocalKey, ast.IdentPat]


def resolve_pattern(pat: ast.Pat, rib: Rib) -> ast.Pat:
    """Declares the pattern's variables in `rib`, and returns what should stand in its place."""
    binder = _Binder(rib)
    pat = binder.pattern(pat)
    binder.declare()
    return pat


def resolve_parameters(params: list[ast.Param], rib: Rib) -> None:
    binder = _Binder(rib, is_parameter_list=True)
    for param in params:
        param.pat = binder.pattern(param.pat)
    binder.declare()


class _Binder:
    def __init__(self, rib: Rib, is_parameter_list: bool = False) -> None:
        self.rib = rib
        self.is_parameter_list = is_parameter_list
        self.locals: dict[LocalKey, Local] = {}
        self.bound: list[Bound] = [{}]
        """What is bound so far, with one more entry inside each alternative."""

    def declare(self) -> None:
        for key, local in self.locals.items():
            self.rib.declare_local(key, local)

    def pattern(self, pat: ast.Pat) -> ast.Pat:
        resolver = _RESOLVERS.get(type(pat))
        return (resolver and resolver(self, pat)) or pat

    def _ident(self, pat: ast.IdentPat) -> None:
        pat.res = self._existing_meaning(pat) or self._bind(pat)
        if pat.subpattern is not None:
            pat.subpattern = self.pattern(pat.subpattern)

    def _existing_meaning(self, pat: ast.IdentPat) -> Res | None:
        rib, ident = self.rib, pat.ident
        is_bare = not (pat.by_ref or pat.is_mut or pat.subpattern)
        looks_constant = is_bare and ident.name[0].isupper()
        binding = ribs.find(rib, ident, VALUES)[0]
        if binding is None and looks_constant:
            binding = rib.cx.names.lexical_gap(rib.site.scope)
        if binding is None:
            return None
        res = binding.res
        if isinstance(res, Gap):
            return paths.report_gap(res, ident, rib) if looks_constant else None
        if type(res) is not Def or res.kind is DefKind.FN:
            return None
        record_use(rib.cx, [ident], [binding], rib.site.scope.module)
        if is_bare and (res.kind is DefKind.CONST_PARAM or paths.UNIT_PATTERN.accepts(res)):
            path = ast.Path(ident.span, [ast.PathSegment(ident.span, ident)])
            paths.resolve_path(path, paths.VALUE, rib)
            meaning: Res = path.res
            return meaning
        rib.cx.emit(errors.binding_shadows_item(ident, res))
        return None

    def _bind(self, pat: ast.IdentPat) -> Local:
        ident = pat.ident
        key = (ident.name, ident.span.context)
        if any(key in bound for bound in self.bound):
            self.rib.cx.emit(errors.bound_twice(ident, self.is_parameter_list))
            del self.locals[key]
        self.bound[-1][key] = pat
        local = self.locals.get(key)
        if local is None:
            local = self.locals[key] = Local(ident.name, ident.span, self.rib.owner)
        return local

    def _or(self, pat: ast.OrPat) -> None:
        bound_by_each = []
        for position, alternative in enumerate(pat.alternatives):
            self.bound.append({})
            pat.alternatives[position] = self.pattern(alternative)
            bound_by_each.append(self.bound.pop())
        every: Bound = {}
        for bound in reversed(bound_by_each):
            every.update(bound)
        for key, first in every.items():
            self._check_alternatives(first, pat, [bound.get(key) for bound in bound_by_each])
        self.bound[-1].update(every)

    def _check_alternatives(
        self, first: ast.IdentPat, pat: ast.OrPat, bindings: list[ast.IdentPat | None]
    ) -> None:
        lacking: list[Span] = []
        for alternative, binding in zip(pat.alternatives, bindings, strict=True):
            if binding is None:
                lacking.append(alternative.span)
            elif (binding.by_ref, binding.is_mut) != (first.by_ref, first.is_mut):
                self.rib.cx.emit(errors.bound_inconsistently(binding, first))
        if lacking:
            self.rib.cx.emit(errors.not_bound_everywhere(first, lacking))

    def _literal(self, pat: ast.LitPat) -> ast.Pat | None:
        pat.expr = exprs.resolve_expr(pat.expr, self.rib)
        if type(pat.expr) is ast.ErrorExpr:
            return ast.ErrorPat(pat.span)
        return ast.PathPat(pat.span, pat.expr.path) if type(pat.expr) is ast.PathExpr else None

    def _range(self, pat: ast.RangePat) -> None:
        pat.start = pat.start and exprs.resolve_expr(pat.start, self.rib)
        pat.end = pat.end and exprs.resolve_expr(pat.end, self.rib)

    def _path(self, pat: ast.PathPat) -> None:
        paths.resolve_path(pat.path, paths.UNIT_PATTERN, self.rib)

    def _tuple_struct(self, pat: ast.TupleStructPat) -> None:
        paths.resolve_path(pat.path, paths.TUPLE_PATTERN, self.rib)
        self._elements(pat)

    def _elements(self, pat: ast.TuplePat | ast.SlicePat | ast.TupleStructPat) -> None:
        pat.elements = [self.pattern(element) for element in pat.elements]

    def _struct(self, pat: ast.StructPat) -> None:
        paths.resolve_path(pat.path, paths.STRUCT, self.rib)
        pat.fields = self.rib.cx.enabled(pat.fields)
        for field in pat.fields:
            exprs.resolve_attributes(field.attrs, field.span, self.rib)
            field.pat = self.pattern(field.pat)

    def _reference(self, pat: ast.RefPat) -> None:
        pat.pat = self.pattern(pat.pat)

    def _macro(self, pat: ast.MacroPat) -> ast.Pat:
        return exprs.expand_and_resolve("pat", pat.call, self.rib, lambda p, _: self.pattern(p))


_RESOLVERS: dict[type, Callable[[_Binder, Any], ast.Pat | None]] = {
    ast.IdentPat: _Binder._ident,
    ast.OrPat: _Binder._or,
    ast.LitPat: _Binder._literal,
    ast.RangePat: _Binder._range,
    ast.PathPat: _Binder._path,
    ast.TupleStructPat: _Binder._tuple_struct,
    ast.TuplePat: _Binder._elements,
    ast.SlicePat: _Binder._elements,
    ast.StructPat: _Binder._struct,
    ast.RefPat: _Binder._reference,
    ast.MacroPat: _Binder._macro,
    ast.ErrorPat: lambda binder, _: binder.rib.cx.note_earlier_error(),
}
