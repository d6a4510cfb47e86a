"""The methods of each derived impl."""

from __future__ import annotations

from collections.abc import Callable

from oxidec.diagnostics.diagnostic import FatalError, error
from oxidec.parser import ast
from oxidec.parser.derive.subject import Field, Subject
from oxidec.parser.literals import INT_SUFFIXES
from oxidec.parser.quote import Quoter, Trees

_PLAIN_TYPES = INT_SUFFIXES | {"bool", "char"}
"""These have every trait that a derive of `core` asserts, so a check would only take time."""


def _assertions(subject: Subject, function: str, plain: frozenset[str] = _PLAIN_TYPES) -> Trees:
    """Statements that compile only if `function` takes every field. They do nothing.

    It is known to take the types named in `plain`.
    """

    def each_field(variant: ast.Variant, fields: list[Field]) -> Trees:
        template = f"{function}(&$own);"
        checked = [field for field in fields if not _is_plain(field.ty, plain)]
        return [tree for field in checked for tree in field.quote(template, own=field.own)]

    types = [field.ty for variant in subject.variants for field in variant.fields]
    if subject.item.span.file.is_library or all(_is_plain(ty, plain) for ty in types):
        return []
    is_union = isinstance(subject.item, ast.Union)
    template = "if false { unsafe { $checks } }" if is_union else "if false { $checks }"
    return subject.quote(template, checks=subject.for_each_variant(each_field))


def _is_plain(ty: ast.Type, plain: frozenset[str]) -> bool:
    return isinstance(ty, ast.PathType) and ty.path.qself is None and ty.path.text in plain


def _clone(subject: Subject) -> Trees:
    def each_field(variant: ast.Variant, fields: list[Field]) -> Trees:
        clones = [f.quote("$crate::clone::Clone::clone(&$own)", own=f.own) for f in fields]
        return subject.construct(variant, clones)

    quote = subject.quote
    is_generic = any(isinstance(param, ast.TypeParam) for param in subject.item.generics.params)
    if isinstance(subject.item, ast.Union):
        body = quote("*self")
    elif subject.is_copy and not is_generic:
        body = quote("$checks *self", checks=_assertions(subject, "$crate::clone::assert_is_clone"))
    else:
        body = subject.for_each_variant(each_field)
    return quote("#[inline] fn clone(&self) -> Self { $body }", body=body)


def _marker(function: str, plain: frozenset[str] = _PLAIN_TYPES) -> Callable[[Subject], Trees]:
    def methods(subject: Subject) -> Trees:
        checks = _assertions(subject, function, plain)
        return checks and subject.quote("fn assert_fields(&self) { $checks }", checks=checks)

    return methods


def _partial_eq(subject: Subject) -> Trees:
    quote = subject.quote

    def each_field(variant: ast.Variant, fields: list[Field]) -> Trees:
        tests = [f.quote("($own == $other)", own=f.own, other=f.other) for f in fields]
        return quote.joined("&&", tests) or quote("true")

    same_tag = quote("$own == $other", own=subject.tag("self"), other=subject.tag("other"))
    body = subject.for_each_pair(each_field, same_tag)
    return quote("#[inline] fn eq(&self, other: &Self) -> bool { $body }", body=body)


def _lexicographic(subject: Subject, compare: str, equal: str) -> Trees:
    quote = subject.quote

    def comparison(here: Quoter, own: Trees, other: Trees) -> Trees:
        return here(f"{compare}(&$own, &$other)", own=own, other=other)

    def each_field(variant: ast.Variant, fields: list[Field]) -> Trees:
        steps = [comparison(field.quote, field.own, field.other) for field in fields]
        template = f"match $step {{ {equal} => {{}} __order => return __order }}"
        earlier = [tree for step in steps[:-1] for tree in quote(template, step=step)]
        return earlier + steps[-1] if steps else quote(equal)

    by_tag = comparison(quote, subject.tag("self"), subject.tag("other"))
    return subject.for_each_pair(each_field, by_tag)


def _partial_ord(subject: Subject) -> Trees:
    equal = "$crate::option::Option::Some($crate::cmp::Ordering::Equal)"
    return subject.quote(
        """#[inline]
        fn partial_cmp(&self, other: &Self) -> $crate::option::Option<$crate::cmp::Ordering> {
            $body
        }""",
        body=_lexicographic(subject, "$crate::cmp::PartialOrd::partial_cmp", equal),
    )


def _ord(subject: Subject) -> Trees:
    return subject.quote(
        "#[inline] fn cmp(&self, other: &Self) -> $crate::cmp::Ordering { $body }",
        body=_lexicographic(subject, "$crate::cmp::Ord::cmp", "$crate::cmp::Ordering::Equal"),
    )


def _hash(subject: Subject) -> Trees:
    feed = "$crate::hash::Hash::hash(&$value, state);"

    def each_field(variant: ast.Variant, fields: list[Field]) -> Trees:
        return [tree for field in fields for tree in field.quote(feed, value=field.own)]

    quote = subject.quote
    return quote(
        "#[inline] fn hash<__H: $crate::hash::Hasher>(&self, state: &mut __H) { $tag $fields }",
        tag=quote(feed, value=subject.tag("self")) if len(subject.variants) > 1 else [],
        fields=subject.for_each_variant(each_field),
    )


def _debug(subject: Subject) -> Trees:
    quote = subject.quote

    def each_field(variant: ast.Variant, fields: list[Field]) -> Trees:
        name = quote.string(variant.ident.name)
        if not fields:
            return quote("$crate::fmt::Formatter::write_str(f, $name)", name=name)
        is_named = variant.shape == "named"
        # Paths and not methods, which a trait of the user's could take over.
        start, builder = (
            ("debug_struct", "DebugStruct") if is_named else ("debug_tuple", "DebugTuple")
        )
        steps = quote(f"let __shown = &mut $crate::fmt::Formatter::{start}(f, $name);", name=name)
        for field in fields:
            # The last field may be unsized, and then only a reference to it is a `dyn Debug`.
            value = "& &$own" if field is fields[-1] else "&$own"
            template = f"$crate::fmt::{builder}::field(__shown, {'$name, ' * is_named}{value});"
            steps += field.quote(template, name=quote.string(field.name), own=field.own)
        return quote(f"{{ $steps $crate::fmt::{builder}::finish(__shown) }}", steps=steps)

    return quote(
        "fn fmt(&self, f: &mut $crate::fmt::Formatter<'_>) -> $crate::fmt::Result { $body }",
        body=subject.for_each_variant(each_field),
    )


def _default(subject: Subject) -> Trees:
    variant = _default_variant(subject) if subject.is_enum else subject.variants[0]
    values = [f.quote("$crate::default::Default::default()") for f in subject.fields(variant)]
    body = subject.construct(variant, values)
    return subject.quote("#[inline] fn default() -> Self { $body }", body=body)


def _default_variant(subject: Subject) -> ast.Variant:
    span = subject.quote.span
    marked = [v for v in subject.variants if ast.find_attribute(v.attrs, "default")]
    if not marked:
        diagnostic = error("E0665", "this enum has no default variant", span)
        raise FatalError(diagnostic.help("put `#[default]` on a variant without fields"))
    if len(marked) > 1:
        raise FatalError(error(None, "more than one variant is marked `#[default]`", span))
    if marked[0].shape != "unit":
        message = "only a variant without fields can be `#[default]`"
        raise FatalError(error(None, message, marked[0].ident.span))
    return marked[0]


DERIVES: dict[str, tuple[str, Callable[[Subject], Trees]]] = {
    "Clone": ("$crate::clone::Clone", _clone),
    "Copy": ("$crate::marker::Copy", lambda subject: []),
    "Debug": ("$crate::fmt::Debug", _debug),
    "Default": ("$crate::default::Default", _default),
    "DeviceCopy": ("$crate::DeviceCopy", _marker("$crate::assert_is_device_copy", frozenset())),
    "Eq": ("$crate::cmp::Eq", _marker("$crate::cmp::assert_is_eq")),
    "Hash": ("$crate::hash::Hash", _hash),
    "Ord": ("$crate::cmp::Ord", _ord),
    "PartialEq": ("$crate::cmp::PartialEq", _partial_eq),
    "PartialOrd": ("$crate::cmp::PartialOrd", _partial_ord),
}
"""Each derive's trait, and what writes its methods."""
