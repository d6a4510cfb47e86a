"""Errors in patterns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.diagnostics.suggest import closest
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.body.errors.fields import describe_variant, suggest_field
from oxidec.typeck.body.errors.wording import counted, fields_named, listed
from oxidec.typeck.collect import FieldDef, VariantDef

if TYPE_CHECKING:
    from oxidec.typeck.body.context import FnCtxt


def misplaced_rest(span: Span) -> Diagnostic:
    return error(None, "`..` is allowed only in tuple, tuple struct and slice patterns", span)


def second_rest(span: Span) -> Diagnostic:
    return error(None, "`..` can be used only once in a pattern's list", span)


def not_a_constant(definition: Def | None, span: Span) -> Diagnostic:
    if definition is not None and definition.kind in (DefKind.CONST_PARAM, DefKind.STATIC):
        return error("E0158", f"a {definition.kind.value} cannot be used in a pattern", span)
    return error("E0080", "a value known only at run time cannot be used in a pattern", span)


def not_a_literal(span: Span) -> Diagnostic:
    return error(None, "only literals and constants can be used in a pattern", span)


def range_of_non_numbers(ty: str, span: Span) -> Diagnostic:
    return error("E0029", "a range pattern needs numbers or `char`s", span, f"this is a `{ty}`")


def not_a_unit_variant(definition: Def, path: ast.Path) -> Diagnostic:
    found = f"{definition.kind.value} `{path.text}`"
    message = f"expected a unit struct, unit variant or constant, found {found}"
    return error("E0533", message, path.span)


def not_a_tuple_variant(definition: Def, pat: ast.TupleStructPat) -> Diagnostic:
    found = f"{definition.kind.value} `{pat.path.text}`"
    message = f"expected a tuple struct or tuple variant, found {found}"
    return error("E0164", message, pat.span)


def wrong_field_count(variant: VariantDef, pat: ast.TupleStructPat) -> Diagnostic:
    written = [element for element in pat.elements if type(element) is not ast.RestPat]
    has, needs = counted(len(written), "field"), len(variant.fields)
    message = f"this pattern has {has}, but {describe_variant(variant)} has {needs}"
    span = written[0].span.to(written[-1].span) if written else pat.span
    diagnostic = error("E0023", message, span, f"expected {counted(needs, 'field')}")
    return diagnostic.help("use `..` to ignore the rest") if len(written) < needs else diagnostic


def non_exhaustive_without_rest(variant: VariantDef, span: Span) -> Diagnostic:
    return error("E0638", f"the non-exhaustive {describe_variant(variant)} needs a `..`", span)


def field_bound_twice(ident: ast.Ident) -> Diagnostic:
    return error("E0025", f"field `{ident.name}` appears more than once in the pattern", ident.span)


def field_set_errors(
    fcx: FnCtxt,
    variant: VariantDef,
    pat: ast.StructPat,
    unknown: Sequence[ast.Ident],
    missing: Sequence[FieldDef],
) -> Iterator[Diagnostic]:
    """What is wrong with the set of fields that a struct pattern names."""
    names = [field.name for field in missing]
    if unknown and variant.shape == "tuple":
        yield error("E0769", f"tuple {describe_variant(variant)} is written as a struct", pat.span)
        return
    if unknown:
        message = f"{describe_variant(variant)} has no {fields_named([i.name for i in unknown])}"
        diagnostic = error("E0026", message, unknown[0].span, "unknown field")
        yield suggest_field(diagnostic, unknown[0], names)
        meant = closest(unknown[0].name, names) if len(unknown) == 1 else None
        names = [name for name in names if name != meant]
    if variant.definition.kind is DefKind.UNION:
        if len(pat.fields) != 1 or pat.has_rest:
            yield error(None, "a union pattern must have exactly one field, and no `..`", pat.span)
    elif names and not pat.has_rest:
        if not any(fcx.owner.can_see(field.visibility) for field in missing):
            yield error(None, "this pattern needs `..`, as some fields are private", pat.span)
            return
        message = f"the pattern does not mention {fields_named(names)}"
        diagnostic = error("E0027", message, pat.span, f"missing {listed(names)}")
        yield diagnostic.help("add `..` to ignore the other fields")


def not_a_slice(ty: str, span: Span) -> Diagnostic:
    return error("E0529", f"expected an array or slice, found `{ty}`", span)


def unknown_array_length(span: Span) -> Diagnostic:
    return error("E0730", "cannot match an array whose length is not fixed", span)


def wrong_array_length(fixed: int, has_rest: bool, length: int, span: Span) -> Diagnostic:
    needs = f"{'at least ' if has_rest else ''}{counted(fixed, 'element')}"
    message = f"the pattern needs {needs}, but the array has {length}"
    return error("E0528" if has_rest else "E0527", message, span)
