"""Errors about the fields of a struct, in accesses and literals."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.diagnostics.suggest import closest
from oxidec.parser import ast
from oxidec.resolve.defs import DefKind
from oxidec.typeck.body.errors.wording import fields_named, listed
from oxidec.typeck.collect import FieldDef, VariantDef, adt_def
from oxidec.typeck.printing import show
from oxidec.typeck.ty import (
    BOOL,
    CHAR,
    Adt,
    Float,
    Infer,
    Int,
    RawPtr,
    Ty,
)

if TYPE_CHECKING:
    from oxidec.typeck.body.context import FnCtxt


def describe_variant(variant: VariantDef) -> str:
    return f"{variant.definition.kind.value} `{variant.name}`"


def private_field(ty: Ty, ident: ast.Ident, is_also_method: bool) -> Diagnostic:
    message = f"field `{ident.name}` of {ty.head.kind.value} `{ty.head.name}` is private"
    diagnostic = error("E0616", message, ident.span, "private field")
    if is_also_method:
        diagnostic.suggest("call the method of that name", ident.span, f"{ident.name}()")
    return diagnostic


def method_as_value(ty: str, ident: ast.Ident) -> Diagnostic:
    diagnostic = error("E0615", f"`{ident.name}` is a method of `{ty}`, not a field", ident.span)
    return diagnostic.suggest("call it", ident.span, f"{ident.name}()")


def unknown_field(ty: str, ident: ast.Ident) -> Diagnostic:
    return error("E0609", f"no field `{ident.name}` on type `{ty}`", ident.span, "unknown field")


def suggest_field(diagnostic: Diagnostic, ident: ast.Ident, names: Sequence[str]) -> Diagnostic:
    if not ident.name.isdigit() and (similar := closest(ident.name, names)):
        return diagnostic.suggest("a field has a similar name", ident.span, similar)
    return diagnostic.note(f"it has the {fields_named(names)}") if names else diagnostic


def no_field(fcx: FnCtxt, expr: ast.FieldExpr, steps: Sequence[Ty]) -> Diagnostic:
    ident, ty = expr.ident, fcx.resolve(steps[0])
    if isinstance(ty, Int | Float | Infer) or ty is BOOL or ty is CHAR:
        return error("E0610", f"`{show(ty)}` is a primitive type, and has no fields", ident.span)
    diagnostic = unknown_field(show(ty), ident)
    if type(ty) is RawPtr:
        base = expr.base.span
        return diagnostic.suggest("dereference the pointer", base, f"(*{base.snippet()})")
    structs = [adt_def(step.head) for step in steps if type(step) is Adt]
    fields = [field for adt in structs if not adt.is_enum for field in adt.all_fields()]
    return suggest_field(
        diagnostic, ident, [f.name for f in fields if fcx.owner.can_see(f.visibility)]
    )


def private_in_literal(variant: VariantDef, name: str, span: Span) -> Diagnostic:
    message = f"field `{name}` of {describe_variant(variant)} is private"
    return error("E0451", message, span, "private field")


def unknown_in_literal(variant: VariantDef, expr: ast.StructExpr, ident: ast.Ident) -> Diagnostic:
    code = "E0559" if variant.definition.kind is DefKind.VARIANT else "E0560"
    message = f"{describe_variant(variant)} has no field named `{ident.name}`"
    given = {field.ident.name for field in expr.fields}
    left = [field.name for field in variant.fields if field.name not in given]
    return suggest_field(error(code, message, ident.span, "unknown field"), ident, left)


def repeated_in_literal(ident: ast.Ident) -> Diagnostic:
    return error("E0062", f"field `{ident.name}` is given more than once", ident.span)


def missing_in_literal(fcx: FnCtxt, ty: Ty, missing: Sequence[FieldDef], span: Span) -> Diagnostic:
    if not all(fcx.owner.can_see(field.visibility) for field in missing):
        return error(None, f"`{fcx.show(ty)}` has private fields, so no literal can build it", span)
    names = [field.name for field in missing]
    message = f"missing {fields_named(names)} in this `{fcx.show(ty)}`"
    return error("E0063", message, span, f"missing {listed(names)}")


def non_exhaustive_literal(variant: VariantDef, span: Span) -> Diagnostic:
    message = f"only its own crate can build the non-exhaustive {describe_variant(variant)}"
    return error("E0639", message, span)


def base_needs_struct(span: Span) -> Diagnostic:
    return error("E0436", "`..base` can only complete a struct", span)


def union_needs_one_field(span: Span) -> Diagnostic:
    return error("E0784", "a union literal must give exactly one field", span)
