"""The errors of kernels and their attributes."""

from __future__ import annotations

from collections.abc import Collection

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.diagnostics.suggest import closest

BAD_SIGNATURE = "OX0101"
BAD_ATTRIBUTE = "OX0102"
IMPOSSIBLE_LAUNCH = "OX0103"
BAD_PARAMETER = "OX0104"
DUPLICATE_KERNEL = "OX0105"
BAD_INSTANCE = "OX0106"


def bad_attribute(message: str, span: Span, label: str = "") -> Diagnostic:
    return error(BAD_ATTRIBUTE, message, span, label)


def unknown_key(attribute: str, key: str, known: Collection[str], span: Span) -> Diagnostic:
    diagnostic = bad_attribute(f"`#[{attribute}]` has no key `{key}`", span, "unknown key")
    if meant := closest(key, known):
        return diagnostic.help(f"did you mean `{meant}`?")
    return diagnostic.note("the keys are " + ", ".join(f"`{name}`" for name in known))


def repeated(what: str, span: Span, first: Span) -> Diagnostic:
    return bad_attribute(f"{what} is given twice", span, "again here").label(first, "first here")


def outside_domain(what: str, axis: str, extent: int, domain: int, span: Span) -> Diagnostic:
    message = f"the {what} is {extent} on the {axis} axis, which is outside `domain = {domain}`"
    return error(IMPOSSIBLE_LAUNCH, message, span).note("axes above the domain have an extent of 1")


def empty_extent(what: str, axis: str, span: Span) -> Diagnostic:
    return error(IMPOSSIBLE_LAUNCH, f"the {what} is 0 on the {axis} axis", span)


def block_too_large(threads: int, limit: int, span: Span, bounds: Span | None) -> Diagnostic:
    source = "`#[launch_bounds]` allows" if bounds else "a GPU allows"
    message = f"the block has {threads} threads, but {source} at most {limit}"
    diagnostic = error(IMPOSSIBLE_LAUNCH, message, span)
    return diagnostic.label(bounds, "the bound is set here") if bounds else diagnostic


def unbounded_block(span: Span) -> Diagnostic:
    return error(IMPOSSIBLE_LAUNCH, "this contract does not bound the block's size", span).help(
        "add `block = (x, y, z)` to it, or `#[launch_bounds(N)]` to the kernel"
    )


def unmet_context(name: str, domain: int, span: Span, kernel: Span) -> Diagnostic:
    message = f"the kernel `{name}` reaches a launch context that its own contract does not meet"
    needs = f"this needs `domain = {domain}` and `coordinates = u32`"
    return (
        error(IMPOSSIBLE_LAUNCH, message, span, needs)
        .label(kernel, "this is the kernel that is launched")
        .note("a called kernel runs in its caller's launch, where two threads could get one index")
    )


def zero_launch_bound(span: Span) -> Diagnostic:
    return error(IMPOSSIBLE_LAUNCH, "`#[launch_bounds]` must allow at least one thread", span)


def bad_signature(message: str, span: Span) -> Diagnostic:
    return error(BAD_SIGNATURE, message, span)


def returns_a_value(name: str, returned: str, span: Span) -> Diagnostic:
    message = f"the kernel `{name}` returns `{returned}`, but a kernel must return `()`"
    return bad_signature(message, span).help("write the result to a `DisjointSlice` parameter")


def shared_mutable_slice(element: str, span: Span) -> Diagnostic:
    message = "a kernel with a launch contract cannot take a `&mut` slice"
    return error(BAD_PARAMETER, message, span, "every thread would hold this same slice").help(
        f"take a `DisjointSlice<{element}>`, which gives each thread its own element"
    )


def reference_parameter(ty: str, span: Span) -> Diagnostic:
    return error(BAD_PARAMETER, f"a kernel cannot take a `{ty}`", span).help(
        "pass the value itself, a slice, or a raw pointer"
    )


def uncopyable_parameter(ty: str, span: Span) -> Diagnostic:
    message = f"the kernel parameter's type `{ty}` is not `Copy`"
    return error(BAD_PARAMETER, message, span, "every thread gets its own copy of this")


def space_outside_domain(space: str, suits: list[int], domain: int, span: Span) -> Diagnostic:
    message = f"the index space `{space}` does not suit `domain = {domain}`"
    listed = " or ".join(map(str, suits))
    return error(BAD_PARAMETER, message, span).note(f"it needs a domain of {listed}")


def duplicate_kernel(name: str, span: Span, first: Span) -> Diagnostic:
    return (
        error(DUPLICATE_KERNEL, f"there are two kernels called `{name}`", span)
        .label(first, "the first is here")
        .note("a kernel is launched by its bare name, whatever module it is in")
    )


def bad_instance(text: str, problem: str) -> Diagnostic:
    return error(BAD_INSTANCE, f"cannot build the instance `{text}`: {problem}", None)
