"""The arguments of `#[cutile::entry(..)]`."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from oxidec.bundle.manifest import Dimension, Precondition
from oxidec.diagnostics.diagnostic import FatalError
from oxidec.parser import ast
from oxidec.parser.literals import single_literal
from oxidec.parser.tokens import Group, TokenTree, name_of, span_of, split_at_commas, unwrapped
from oxidec.support.node import Node
from oxidec.tile.front import errors

_FLAGS = ("print_ir", "unchecked_accesses", "deny_in_kernel_checks")
_KEYS = (*_FLAGS, "optimization_hints", "preconditions", "dump_mlir_dir")
_HINTS = ("occupancy", "num_cta_in_cga", "num_worker_warps_per_cta", "max_divisibility")

Trees = list[TokenTree]


class Settings(Node):
    """The other arguments change no result, so they are checked and dropped."""

    is_unchecked: bool = False
    denies_checks: bool = False
    preconditions: tuple[Precondition, ...] = ()


def read_settings(attribute: ast.Attribute, ranks: Mapping[str, int]) -> Settings:
    """`ranks` has that of each tensor parameter."""
    given = _pairs(attribute.meta().tokens, _KEYS)
    flags = {
        key: _literal(given[key], "bool", "`true` or `false`") for key in _FLAGS if key in given
    }
    if "dump_mlir_dir" in given:
        _literal(given["dump_mlir_dir"], "str", "a string")
    for hints in _pairs(_inside(given.get("optimization_hints")), None).values():
        for hint in _pairs(_inside(hints), _HINTS).values():
            _literal(hint, "int", "an integer")
    stated = split_at_commas(_inside(given.get("preconditions")))
    return Settings(
        bool(flags.get("unchecked_accesses")),
        bool(flags.get("deny_in_kernel_checks")),
        tuple([_precondition(trees, ranks) for trees in stated if trees]),
    )


def _mistake(message: str, trees: Trees) -> FatalError:
    return FatalError(errors.bad_attribute(message, span_of(trees)))


def _pairs(trees: Trees, known: Collection[str] | None) -> dict[str, Trees]:
    pairs: dict[str, Trees] = {}
    for entry in filter(None, split_at_commas(unwrapped(trees))):
        key = name_of(entry[0])
        if key is not None and known is not None and key not in known:
            raise FatalError(errors.unknown_key(key, known, entry[0].span))
        if key is None or len(entry) < 3 or entry[1].kind != "=":
            raise _mistake("expected `key = value`", entry)
        if key in pairs:
            raise _mistake(f"`{key}` is given twice", entry)
        pairs[key] = unwrapped(entry[2:])
    return pairs


def _inside(trees: Trees | None) -> Trees:
    if trees is None:
        return []
    if len(trees) != 1 or not isinstance(trees[0], Group):
        raise _mistake("expected a list in parentheses", trees)
    return list(trees[0].trees)


def _literal(trees: Trees, kind: str, wanted: str) -> int:
    literal = single_literal(trees)
    if literal is None or literal.kind != kind:
        raise _mistake(f"expected {wanted}", trees)
    value: int = literal.value
    return value


def _precondition(trees: Trees, ranks: Mapping[str, int]) -> Precondition:
    kinds = [tree.kind for tree in trees]
    if len(trees) == 5 and kinds[2] == "==":
        return Precondition(_dimension(trees[:2], ranks), _dimension(trees[3:], ranks))
    if len(trees) != 6 or (kinds[2], kinds[4]) != ("%", "==") or _literal(trees[5:], "int", "0"):
        raise _mistake("expected `dim(a, i) == dim(b, j)` or `dim(a, i) % d == 0`", trees)
    divisor = _literal(trees[3:4], "int", "an integer")
    if divisor < 1:
        raise _mistake("the divisor must be at least 1", trees[3:4])
    return Precondition(_dimension(trees[:2], ranks), None, divisor)


def _dimension(trees: Trees, ranks: Mapping[str, int]) -> Dimension:
    parts = [part for part in split_at_commas(_inside(trees[1:])) if part]
    if name_of(trees[0]) != "dim" or len(parts) != 2 or len(parts[0]) != 1:
        raise _mistake("expected `dim(parameter, axis)`", trees)
    name, axis = name_of(parts[0][0]) or "", _literal(parts[1], "int", "an axis")
    if name not in ranks:
        raise _mistake(f"the entry has no tensor called `{name}`", parts[0])
    if axis >= ranks[name]:
        raise _mistake(f"`{name}` has rank {ranks[name]}, so it has no axis {axis}", parts[1])
    return Dimension(name, axis)
