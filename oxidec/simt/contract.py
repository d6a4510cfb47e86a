"""Reads `#[launch_contract]` and `#[cluster_launch]`. Each reader raises `FatalError`."""

from __future__ import annotations

from collections.abc import Mapping

from oxidec.bundle.manifest import Contract, Relation
from oxidec.diagnostics.diagnostic import FatalError
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.parser.literals import single_literal
from oxidec.parser.tokens import Group, TokenTree, is_word, span_of, split_at_commas, unwrapped
from oxidec.simt import errors
from oxidec.simt.requires import parse_relation

Extents = tuple[int, int, int]

KEYS = (
    "domain",
    "block",
    "coordinates",
    "dynamic_shared",
    "dynamic_shared_range",
    "dynamic_shared_alignment",
    "min_compute_capability",
    "requires",
)
_U32_MAX = 2**32 - 1
_DEFAULT_SHARED_ALIGNMENT = 16


def read_contract(attribute: ast.Attribute, parameters: Mapping[str, str]) -> Contract:
    settings = _settings(attribute)
    if "domain" not in settings:
        problem = errors.bad_attribute("a launch contract needs a `domain`", attribute.span)
        raise FatalError(problem.help("add `domain = 1`, or 2 or 3: the axes that it launches on"))
    contract = Contract(_integer(settings["domain"].tokens, settings["domain"].span))
    if contract.domain not in (1, 2, 3):
        raise FatalError(errors.bad_attribute("`domain` is 1, 2 or 3", settings["domain"].span))
    if item := settings.get("block"):
        x, y, z = _integers(item, "(x, y, z)")
        contract.block = (x, y, z)
        check_extents("block", contract.block, contract.domain, item.span)
    if item := settings.get("coordinates"):
        trees = unwrapped(item.tokens)
        if len(trees) != 1 or not is_word(trees[0], "u32"):
            raise FatalError(errors.bad_attribute("`coordinates` can only be `u32`", item.span))
        contract.has_u32_coordinates = True
    if item := settings.get("min_compute_capability"):
        major, minor = _integers(item, "(major, minor)")
        contract.min_compute_capability = (major, minor)
    if item := settings.get("requires"):
        contract.requires = _relations(item, parameters)
    contract.dynamic_shared = _shared_range(settings)
    contract.dynamic_shared_alignment = _shared_alignment(settings, contract.dynamic_shared[1])
    return contract


def read_cluster(attribute: ast.Attribute) -> Extents:
    entries = split_at_commas(attribute.meta().tokens)
    if not 1 <= len(entries) <= 3:
        message = "`#[cluster_launch]` takes one to three extents"
        raise FatalError(errors.bad_attribute(message, attribute.span))
    x, y, z, *_ = [_integer(entry, attribute.span) for entry in entries] + [1, 1]
    return x, y, z


def check_extents(what: str, extents: Extents, domain: int, span: Span) -> None:
    for rank, (axis, extent) in enumerate(zip("xyz", extents, strict=True), 1):
        if extent == 0:
            raise FatalError(errors.empty_extent(what, axis, span))
        if extent != 1 and rank > domain:
            raise FatalError(errors.outside_domain(what, axis, extent, domain, span))


def _settings(attribute: ast.Attribute) -> dict[str, ast.MetaItem]:
    settings: dict[str, ast.MetaItem] = {}
    for item in attribute.items():
        if item.name and item.name not in KEYS:
            raise FatalError(errors.unknown_key("launch_contract", item.name, KEYS, item.span))
        if not item.name or item.items is not None or not item.tokens:
            raise FatalError(errors.bad_attribute("expected `key = value`", item.span))
        if item.name in settings:
            raise FatalError(errors.repeated(f"`{item.name}`", item.span, settings[item.name].span))
        settings[item.name] = item
    return settings


def _integer(trees: list[TokenTree], fallback: Span) -> int:
    span = span_of(trees) if trees else fallback
    literal = single_literal(unwrapped(trees))
    if literal is None or literal.kind != "int":
        raise FatalError(errors.bad_attribute("expected an integer literal", span))
    if not 0 <= literal.value <= _U32_MAX:
        raise FatalError(errors.bad_attribute("this number does not fit a `u32`", span))
    return int(literal.value)


def _entries(item: ast.MetaItem) -> list[list[TokenTree]]:
    match unwrapped(item.tokens):
        case [Group(kind="(") as group]:
            return split_at_commas(group.trees)
    return []


def _integers(item: ast.MetaItem, form: str) -> list[int]:
    entries = _entries(item)
    if len(entries) != form.count(",") + 1:
        raise FatalError(errors.bad_attribute(f"`{item.name}` is written `{form}`", item.span))
    return [_integer(entry, item.span) for entry in entries]


def _relations(item: ast.MetaItem, parameters: Mapping[str, str]) -> tuple[Relation, ...]:
    entries = _entries(item)
    if not entries:
        message = "`requires` is a list of comparisons in parentheses: `(a.len() >= n, ...)`"
        raise FatalError(errors.bad_attribute(message, item.span))
    return tuple(parse_relation(entry, parameters, item.span) for entry in entries)


def _shared_range(settings: dict[str, ast.MetaItem]) -> tuple[int, int]:
    exact, ranged = settings.get("dynamic_shared"), settings.get("dynamic_shared_range")
    if exact and ranged:
        raise FatalError(errors.repeated("the dynamic shared size", ranged.span, exact.span))
    if ranged:
        least, most = _integers(ranged, "(min, max)")
        if least > most:
            message = f"the range starts at {least}, above its end of {most}"
            raise FatalError(errors.bad_attribute(message, ranged.span))
        return least, most
    size = _integer(exact.tokens, exact.span) if exact else 0
    return size, size


def _shared_alignment(settings: dict[str, ast.MetaItem], most_bytes: int) -> int:
    item = settings.get("dynamic_shared_alignment")
    if item is None:
        return _DEFAULT_SHARED_ALIGNMENT if most_bytes else 1
    alignment = _integer(item.tokens, item.span)
    if alignment.bit_count() != 1:
        message = f"an alignment is a power of two, and {alignment} is not"
        raise FatalError(errors.bad_attribute(message, item.span))
    return alignment
