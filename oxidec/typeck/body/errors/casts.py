"""Casts that `as` does not allow."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.typeck import thir
from oxidec.typeck.printing import show
from oxidec.typeck.ty import (
    BOOL,
    CHAR,
    Adt,
    Float,
    Int,
    Ref,
    Ty,
)

if TYPE_CHECKING:
    pass


def _casting(source: Ty, target: Ty) -> str:
    return f"`{show(source)}` as `{show(target)}`"


def non_primitive(source: Ty, target: Ty, span: Span) -> Diagnostic:
    label = "`as` converts only between primitive types, or as a coercion would"
    return error("E0605", f"non-primitive cast: {_casting(source, target)}", span, label)


def invalid(source: Ty, target: Ty, cast: thir.Cast) -> Diagnostic:
    diagnostic = error("E0606", f"casting {_casting(source, target)} is invalid", cast.span)
    span = cast.operand.span
    if type(source) is Ref and isinstance(target, Int | Float):
        return diagnostic.suggest("dereference it first", span, f"*{span.snippet()}")
    if type(target) is Float and (source is BOOL or source is CHAR or type(source) is Adt):
        return diagnostic.suggest("go through an integer", span, f"{span.snippet()} as u32")
    return diagnostic


def to_bool(source: Ty, cast: thir.Cast) -> Diagnostic:
    diagnostic = error("E0054", f"cannot cast {_casting(source, BOOL)}", cast.span)
    if isinstance(source, Int | Float):
        comparison = f"{cast.operand.span.snippet()} != {'0' if type(source) is Int else '0.0'}"
        diagnostic.suggest("compare with zero instead", cast.span, comparison)
    return diagnostic


def to_char(source: Ty, span: Span) -> Diagnostic:
    diagnostic = error("E0604", f"only `u8` can be cast as `char`, not `{show(source)}`", span)
    return diagnostic.help("try `char::from_u32`") if type(source) is Int else diagnostic


def to_unsized(source: Ty, target: Ty, span: Span) -> Diagnostic:
    diagnostic = error("E0620", f"cast to an unsized type: {_casting(source, target)}", span)
    return diagnostic.help(f"cast to a pointer such as `&{show(target)}` instead")


def thin_to_wide(source: Ty, target: Ty, span: Span) -> Diagnostic:
    return error(
        "E0607", f"cannot cast a thin pointer to a wide one: {_casting(source, target)}", span
    )


def unknown_pointer_kind(span: Span) -> Diagnostic:
    return error("E0641", "cannot cast to a pointer of an unknown kind", span, "needs a full type")


def enum_with_drop(source: Ty, target: Ty, span: Span) -> Diagnostic:
    return error(None, f"cannot cast {_casting(source, target)}: the enum implements `Drop`", span)
