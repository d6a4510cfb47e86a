"""Methods and associated items that cannot be found or used."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import Diagnostic, error, unsupported
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import adt_def
from oxidec.typeck.printing import describe, show
from oxidec.typeck.ty import (
    Adt,
    Array,
    Param,
    Slice,
    Term,
    TraitRef,
    Ty,
)

if TYPE_CHECKING:
    pass


def _container(item: Def) -> Def:
    assert item.parent is not None
    return item.parent


def ambiguous(ident: ast.Ident, items: Sequence[Def]) -> Diagnostic:
    label = f"more than one `{ident.name}` applies"
    diagnostic = error("E0034", "multiple applicable items in scope", ident.span, label)
    for number, item in enumerate(items[:4], 1):
        container = _container(item)
        place = f"the trait `{container.name}`" if container.name else "this impl"
        diagnostic.note(f"candidate {number} is in {place}", item.span)
    if name := _container(items[0]).name:
        diagnostic.help(f"name the trait, as in `{name}::{ident.name}(..)`")
    return diagnostic


def private(ident: ast.Ident, item: Def) -> Diagnostic:
    is_method = item.kind is DefKind.ASSOC_FN and item.node.sig.has_self
    kind = "method" if is_method else item.kind.value
    diagnostic = error("E0624", f"{kind} `{ident.name}` is private", ident.span, f"private {kind}")
    return diagnostic.note("it is defined here", item.span)


def not_in_library(ident: ast.Ident, ty: Ty) -> Diagnostic:
    return unsupported(f"`{ident.name}` on `{show(ty)}`", ident.span)


def ambiguous_number(ident: ast.Ident, ty: Ty, example: Ty) -> Diagnostic:
    message = f"cannot call method `{ident.name}` on the ambiguous numeric type `{show(ty)}`"
    diagnostic = error("E0689", message, ident.span)
    return diagnostic.help(
        f"give the number a type, such as `{show(example)}`, where it is written"
    )


def not_found(
    ident: ast.Ident, steps: Sequence[Ty], is_call: bool, unsatisfied: Sequence[Term]
) -> Diagnostic:
    ty = steps[0]
    is_enum = type(ty) is Adt and ty.head.kind is DefKind.ENUM
    kind = "method" if is_call else f"{'variant' if is_enum else 'function'} or associated item"
    message = f"no {kind} named `{ident.name}` found for {describe(ty)}"
    diagnostic = error("E0599", message, ident.span, f"not found in `{show(ty)}`")
    for predicate in [each for each in unsatisfied if type(each) is TraitRef][:1]:
        diagnostic.note(f"one exists, but it needs `{show(predicate)}`, which does not hold")
        if predicate.head.lang == "iterator" and isinstance(steps[-1], Array | Slice):
            diagnostic.suggest("iterate over it first", ident.span, f"iter().{ident.name}")
    structs = [adt_def(step.head) for step in steps if type(step) is Adt and is_call]
    if any(adt.is_struct and adt.variants[0].field_named(ident.name) for adt in structs):
        diagnostic.help(f"`{ident.name}` is a field: call it as `(x.{ident.name})(..)`")
    return diagnostic


def suggest_import(diagnostic: Diagnostic, items: Sequence[Def]) -> Diagnostic:
    for trait in map(_container, items):
        path = trait.path if trait.crate.is_library else f"crate::{trait.path.partition('::')[2]}"
        diagnostic.help(f"the trait `{trait.name}` has it, but is not in scope: add `use {path};`")
    return diagnostic


def suggest_path_call(diagnostic: Diagnostic, item: Def) -> Diagnostic:
    diagnostic.note(f"`{item.name}` is an {item.kind.value}, not a method", item.span)
    return diagnostic.help(f"name it through its type, as in `Type::{item.name}`")


def suggest_bound(diagnostic: Diagnostic, param: Param, traits: Sequence[Def]) -> Diagnostic:
    return diagnostic.help(f"the bound `{param.name}: {traits[-1].name}` would provide it")


def suggest_name(diagnostic: Diagnostic, ident: ast.Ident, similar: str | None) -> Diagnostic:
    if similar is not None:
        diagnostic.suggest("there is one with a similar name", ident.span, similar)
    return diagnostic
