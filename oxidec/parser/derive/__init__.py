"""The built-in derives. Each writes an impl whose paths start at `$crate`.

The code for a field points at that field, so a field that lacks the trait is reported there.
"""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError, error
from oxidec.diagnostics.span import Expansion
from oxidec.parser import ast
from oxidec.parser.derive.generics import impl_generics
from oxidec.parser.derive.methods import DERIVES
from oxidec.parser.derive.subject import Subject
from oxidec.parser.meta import split_path
from oxidec.parser.parse import parse_fragment
from oxidec.parser.quote import Quoter, Trees
from oxidec.parser.tokens import Group, span_of, split_at_commas, unwrapped

_FOR_UNIONS = ("Clone", "Copy", "Eq", "DeviceCopy")


def derive_paths(attr: ast.Attribute, sink: DiagnosticSink) -> list[ast.Path]:
    """The macros that a `#[derive(...)]` names."""
    if len(attr.args) != 1 or not isinstance(group := attr.args[0], Group):
        sink.emit(error(None, "write `#[derive(Trait, ...)]`", attr.span))
        return []
    paths = []
    for entry in split_at_commas(group.trees):
        path, rest = split_path(unwrapped(entry))
        if path is not None and not rest:
            paths.append(path)
        else:
            code = "E0777" if path is None and entry else None
            sink.emit(error(code, "expected a trait's name", span_of(entry or [group])))
    return paths


def derive(
    name: str, item: ast.Item, expansion: Expansion, sink: DiagnosticSink, is_copy: bool = False
) -> list[ast.Item]:
    """`item` has been through `cfg`, and `is_copy` if it also derives `Copy`."""
    span = expansion.call_site
    if not isinstance(item, ast.Struct | ast.Enum | ast.Union):
        sink.emit(error("E0774", "only a struct, enum or union can derive a trait", span))
        return []
    if isinstance(item, ast.Union) and name not in _FOR_UNIONS:
        sink.emit(error(None, f"a union cannot derive `{name}`", span))
        return []
    subject = Subject(item, Quoter.of(expansion), is_copy)
    trait, write_methods = DERIVES[name]
    try:
        methods = write_methods(subject)
    except FatalError as failure:
        sink.emit(failure.diagnostic)
        return []
    safety = "unsafe" if name == "DeviceCopy" else ""
    impls = [_impl(subject, f"{safety} impl {trait}", _bounds(name, trait, subject), methods, sink)]
    if name == "PartialEq":
        impls.append(_impl(subject, "impl $crate::marker::StructuralPartialEq", [], [], sink))
    return impls


def _impl(
    subject: Subject, head: str, bounds: list[str], methods: Trees, sink: DiagnosticSink
) -> ast.Item:
    quote = subject.quote
    template = f"#[automatically_derived] {head} for $ty {{ $methods }}"
    trees = quote(template, ty=subject.self_type(), methods=methods)
    impl: ast.Item = parse_fragment("item", trees, quote.span, sink)
    if isinstance(impl, ast.Impl):
        impl.generics = impl_generics(subject.item, bounds, quote)
    return impl


def _bounds(name: str, trait_path: str, subject: Subject) -> list[str]:
    """The traits that each type parameter must have."""
    if name == "Default" and isinstance(subject.item, ast.Enum):
        return []
    copies_fields = subject.is_packed and name not in ("Copy", "Default", "DeviceCopy")
    copies_whole = name == "Clone" and isinstance(subject.item, ast.Union)
    return [trait_path, "$crate::marker::Copy"] if copies_fields or copies_whole else [trait_path]
