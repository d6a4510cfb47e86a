"""The errors of tile entries. Those of shapes and elements are worded where they are lowered."""

from __future__ import annotations

from collections.abc import Collection

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.diagnostics.suggest import closest

BAD_TILE = "OX0201"
BAD_CONSTANT = "OX0204"
OUT_OF_RANGE = "OX0205"
BAD_ENTRY = "OX0206"
BAD_ATTRIBUTE = "OX0207"


def bad_attribute(message: str, span: Span) -> Diagnostic:
    return error(BAD_ATTRIBUTE, message, span)


def unknown_key(key: str, known: Collection[str], span: Span) -> Diagnostic:
    diagnostic = error(BAD_ATTRIBUTE, f"there is no key `{key}` here", span, "unknown key")
    if meant := closest(key, known):
        return diagnostic.help(f"did you mean `{meant}`?")
    return diagnostic.note("the keys are " + ", ".join(f"`{name}`" for name in known))


def bad_entry(message: str, span: Span) -> Diagnostic:
    return error(BAD_ENTRY, message, span)


def bad_parameter(ty: str, span: Span) -> Diagnostic:
    return bad_entry(f"a tile entry cannot take a `{ty}`", span).note(
        "it takes `&Tensor`, `&mut Tensor`, `MappedPartitionMut`, numbers and raw pointers"
    )


def needs_unsafe(what: str, span: Span) -> Diagnostic:
    return bad_entry(f"an entry with {what} must be an `unsafe fn`", span)


def not_constant(what: str, span: Span) -> Diagnostic:
    return error(BAD_CONSTANT, f"{what} must be known when the kernel is compiled", span)


def index_out_of_range(axis: int, count: int, index: int, span: Span) -> Diagnostic:
    message = f"index out of bounds: axis {axis} has {count} tiles but the index is {index}"
    return error(OUT_OF_RANGE, message, span).note("an index counts tiles, not elements")


def negative_index(axis: int, index: int, span: Span) -> Diagnostic:
    message = f"index out of bounds: the index on axis {axis} is {index}"
    return error(OUT_OF_RANGE, message, span).note("indices count from 0, and never from the end")


def check_stays_in_kernel(axis: int, span: Span) -> Diagnostic:
    message = f"the index on axis {axis} can only be checked while the kernel runs"
    return error(OUT_OF_RANGE, message, span).note("the entry has `deny_in_kernel_checks = true`")
