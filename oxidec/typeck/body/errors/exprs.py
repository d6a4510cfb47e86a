"""Errors in paths, places and other simple expressions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.diagnostics.suggest import closest
from oxidec.parser import ast
from oxidec.resolve.defs import Def
from oxidec.typeck.printing import describe, show
from oxidec.typeck.ty import (
    RawPtr,
    Tuple,
    Ty,
)

if TYPE_CHECKING:
    pass


def endless_autoderef(ty: str, span: Span) -> Diagnostic:
    return error("E0055", f"dereferencing `{ty}` never comes to an end", span)


def address_of_temporary(span: Span) -> Diagnostic:
    return error("E0745", "cannot take the raw address of a temporary", span)


def cannot_deref(ty: str, expr: ast.UnaryExpr) -> Diagnostic:
    diagnostic = error("E0614", f"type `{ty}` cannot be dereferenced", expr.span)
    return diagnostic.suggest("use the value itself", expr.span, expr.operand.span.snippet())


def negative_index(span: Span) -> Diagnostic:
    diagnostic = error(None, "an index cannot be negative", span)
    return diagnostic.help("to count from the end, subtract from `len()`")


def cannot_index(ty: Ty, expr: ast.IndexExpr) -> Diagnostic:
    message = f"cannot index into a value of type `{show(ty)}`"
    diagnostic = error("E0608", message, expr.brackets_span)
    base, index = expr.base.span.snippet(), expr.index.span.snippet()
    if type(ty) is Tuple and type(expr.index) is ast.LitExpr:
        diagnostic.suggest("a tuple's elements are fields", expr.span, f"{base}.{index}")
    elif type(ty) is RawPtr:
        diagnostic.suggest("offset the pointer instead", expr.span, f"*{base}.add({index})")
    return diagnostic


def assignment_as_condition(expr: ast.AssignExpr) -> Diagnostic:
    diagnostic = error("E0308", "mismatched types", expr.span, "expected `bool`, found `()`")
    return diagnostic.suggest("to compare, write `==`", expr.op_span, "==")


def base_in_assignee(span: Span) -> Diagnostic:
    return error("E0797", "`..base` is not allowed on the left of an assignment", span)


def base_missing(span: Span) -> Diagnostic:
    return error("E0797", "an expression must follow `..`, to supply the other fields", span)


def underscore_as_value(span: Span) -> Diagnostic:
    return error(None, "in an expression, `_` can only be on the left of an assignment", span)


def struct_variant_as_value(variant: Def, span: Span) -> Diagnostic:
    diagnostic = error("E0533", f"expected a value, found struct variant `{variant.name}`", span)
    return diagnostic.help(f"give its fields: `{variant.name} {{ .. }}`")


def explicit_destructor_call(span: Span) -> Diagnostic:
    diagnostic = error("E0040", "a destructor cannot be called directly", span)
    return diagnostic.help("pass the value to the function `drop` instead")


def private_constructor(name: str, span: Span) -> Diagnostic:
    return error("E0603", f"the constructor of `{name}` is private, as some field is", span)


def self_is_no_constructor(span: Span) -> Diagnostic:
    return error(None, "`Self` is a constructor only for a tuple or unit struct", span)


def no_such_variant(enum: Def, ident: ast.Ident) -> Diagnostic:
    message = f"no variant named `{ident.name}` found for enum `{enum.name}`"
    diagnostic = error("E0599", message, ident.span)
    if similar := closest(ident.name, (variant.name for variant in enum.children)):
        diagnostic.suggest("a variant has a similar name", ident.span, similar)
    return diagnostic


def not_a_struct(ty: Ty, span: Span) -> Diagnostic:
    return error("E0071", f"expected a struct, variant or union, found {describe(ty)}", span)


def private_type(ty: Ty, span: Span) -> Diagnostic:
    diagnostic = error(None, f"type `{show(ty)}` is private", span, "this has a private type")
    return diagnostic.note(f"`{ty.head.name}` is defined here", ty.head.span)


def recursive_opaque(span: Span) -> Diagnostic:
    return error("E0720", "this `impl Trait` would stand for a type that contains itself", span)


def unsized_value(ty: Ty, span: Span, *, is_variable: bool) -> Diagnostic:
    message = f"the size of a value of type `{show(ty)}` is not known at compile time"
    holder = "a variable" if is_variable else "a value that is moved"
    diagnostic = error("E0277", message, span, f"{holder} must have a fixed size")
    return diagnostic.help("borrow it with `&` instead")
