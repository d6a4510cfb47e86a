"""The rules for an `impl Trait` in a return type."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def
from oxidec.typeck.collect import generics_of, item_bounds, opaque_captures, opaque_owner
from oxidec.typeck.collect.syntax import walk
from oxidec.typeck.items.well_formed import ItemChecker
from oxidec.typeck.query import providers
from oxidec.typeck.ty import Opaque


def check_opaque(checker: ItemChecker) -> None:
    opaque = checker.definition
    checker.check_clauses(item_bounds(opaque))
    for diagnostic in _capture_errors(opaque):
        checker.emit(diagnostic)
    if _is_recursive(opaque):
        label = "this type would contain itself"
        checker.emit(error("E0720", "cannot resolve opaque type", opaque.span, label))


def _capture_errors(opaque: Def) -> Iterator[Diagnostic]:
    """`use<..>` must name every type and const parameter, and each lifetime in the bounds."""
    generics = generics_of(opaque)
    parts = list(walk(*opaque.node.bounds))
    declared = {part.definition for part in parts if type(part) is ast.LifetimeParam}
    for part in parts:
        if type(part) is not ast.Lifetime or not isinstance(part.res, Def) or part.res in declared:
            continue
        param = generics.by_source.get(part.res)
        if param is None:
            message = "`impl Trait` cannot capture a higher-ranked lifetime from an outer bound"
            yield error("E0657", message, part.span)
        elif param.index not in opaque_captures(opaque):
            yield _not_captured(param.name, param.span)
    for listed in (bound for bound in opaque.node.bounds if type(bound) is ast.UseBound):
        named = [arg.res for arg in listed.args if type(arg) is ast.Path]
        for param in generics.params:
            if param.kind != "lifetime" and param.name != "Self" and param.definition not in named:
                yield _not_captured(param.name, opaque.span)


def _not_captured(name: str, span: Span) -> Diagnostic:
    return error(None, f"`impl Trait` must mention `{name}` in its `use<...>`", span)


def _is_recursive(opaque: Def) -> bool:
    """Another crate's hidden types are sound already, and cannot name ours."""
    reached = [opaque]
    for each in reached:
        if each.crate is opaque.crate and opaque_owner(each).node.body is not None:
            inner = [p.definition for p in providers.hidden_type(each).walk() if type(p) is Opaque]
            if opaque in inner:
                return True
            reached += [other for other in dict.fromkeys(inner) if other not in reached]
    return False
