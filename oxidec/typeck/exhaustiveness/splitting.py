"""Splits the values of one column into cases that each of its patterns takes whole or not at all.

The work is proportional to the answer: a pattern is never compared with a case that it misses.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence

from oxidec.resolve.defs import Def
from oxidec.support.node import Node
from oxidec.typeck.collect import adt_def
from oxidec.typeck.exhaustiveness import witnesses
from oxidec.typeck.exhaustiveness.constructors import WILDCARD, Pattern, value_ranges
from oxidec.typeck.exhaustiveness.inhabitedness import (
    is_inhabited,
    is_open_enum,
    is_variant_inhabited,
)
from oxidec.typeck.traits import ParamEnv, field_type
from oxidec.typeck.ty import BOOL, CHAR, NEVER, Adt, Array, Float, Int, Ref, Slice, Tuple, Ty, Value


class Column(Node):
    """A place that is matched. Unless it `is_valid`, even a type without values needs an arm."""

    ty: Ty
    is_valid: bool


class Case(Node):
    columns: list[Column]
    show: Callable[[Sequence[str]], str]
    rows: Mapping[int, Sequence[Pattern]]
    """The fields of each pattern that names this case, by its row."""


class Split(Node):
    cases: list[Case]
    missing: list[str]
    """Examples of what only a wildcard would match."""


class Splitter:
    def __init__(self, viewer: Def, env: ParamEnv) -> None:
        self._viewer = viewer
        self._env = env

    def is_empty(self, column: Column) -> bool:
        return column.is_valid and not is_inhabited(column.ty, self._viewer, self._env)

    def split(self, column: Column, heads: dict[int, Pattern], decisive: set[int]) -> Split:
        """`heads` are the patterns other than wildcards, by row.

        A `decisive` row matches whenever its head does, so later rows may be left out of its cases.
        """
        ty = column.ty
        if type(ty) is Adt:
            return self._split_adt(column, heads)
        if type(ty) is Tuple:
            columns = [Column(field, column.is_valid) for field in ty.args]
            rows = {row: _all_fields(head, len(columns)) for row, head in heads.items()}
            return Split([Case(columns, witnesses.show_tuple, rows)], [])
        if type(ty) in (Int, Float) or ty is BOOL or ty is CHAR:
            return _split_scalars(ty, heads, decisive)
        if type(ty) is Array or type(ty) is Slice:
            return self._split_sequences(column, heads)
        if type(ty) is Ref and all(head.kind == "deref" for head in heads.values()):
            inner = {row: head.fields for row, head in heads.items()}
            return Split([Case([Column(ty.pointee, False)], witnesses.show_reference, inner)], [])
        return Split([], []) if ty is NEVER else _split_strings(heads)

    def _split_adt(self, column: Column, heads: dict[int, Pattern]) -> Split:
        ty, adt = column.ty, adt_def(column.ty.head)
        named: dict[int, dict[int, Sequence[Pattern]]] = {}
        for row, head in heads.items():
            variant = adt.variants[head.head[0]]
            named.setdefault(variant.index, {})[row] = _all_fields(head, len(variant.fields))
        split = Split([], [])
        for variant in adt.variants:
            show = witnesses.variant_printer(adt, variant)
            if variant.index in named:
                columns = [
                    Column(
                        field_type(field, ty.args, self._env),
                        column.is_valid
                        and not adt.is_union
                        and self._viewer.can_see(field.visibility),
                    )
                    for field in variant.fields
                ]
                split.cases.append(Case(columns, show, named[variant.index]))
            elif (
                not column.is_valid
                or adt.is_union
                or is_variant_inhabited(variant, ty, self._viewer, self._env)
            ):
                split.missing.append(show(["_"] * len(variant.fields)))
        if adt.is_enum and not split.missing and is_open_enum(ty, self._viewer):
            split.missing.append("_")
        return split

    def _split_sequences(self, column: Column, heads: dict[int, Pattern]) -> Split:
        """Each length below some bound is a case, and so are all the longer ones together."""
        ty = column.ty
        element = Column(ty.args[0], column.is_valid)
        exact = [len(head.fields) for head in heads.values() if head.head is None]
        open_ended = [head for head in heads.values() if head.head is not None]
        after = max([len(head.fields) - head.head for head in open_ended], default=0)
        before = max([head.head for head in open_ended], default=0)
        bound = max(before + after, max(exact, default=-1) + 1)
        shapes: list[tuple[int, int | None]] = [(bound, bound - after)]
        if type(ty) is Slice:
            shapes[:0] = [(length, None) for length in range(bound)]
        elif type(ty.args[1]) is Value and bound >= ty.args[1].head:
            shapes = [(ty.args[1].head, None)]
        split = Split([], [])
        for length, gap in shapes:
            rows = {
                row: _all_elements(head, length)
                for row, head in heads.items()
                if len(head.fields) == length
                or (head.head is not None and len(head.fields) < length)
            }
            show = witnesses.slice_printer(gap)
            if rows:
                split.cases.append(Case([element] * length, show, rows))
            elif not (self.is_empty(column) or (length and self.is_empty(element))):
                split.missing.append(show(["_"] * length))
        return split


def _all_fields(head: Pattern, count: int) -> list[Pattern]:
    fields = [WILDCARD] * count
    for position, field in zip(head.head[1], head.fields, strict=True):
        fields[position] = field
    return fields


def _all_elements(head: Pattern, length: int) -> list[Pattern]:
    before = head.head or 0
    gap = [WILDCARD] * (length - len(head.fields))
    return [*head.fields[:before], *gap, *head.fields[before:]]


def _split_scalars(ty: Ty, heads: dict[int, Pattern], decisive: set[int]) -> Split:
    values = value_ranges(ty)
    ranges = [*values, *[head.head for head in heads.values()]]
    starts = sorted({edge for low, high in ranges for edge in (low, high + 1)})
    rows: list[dict[int, Sequence[Pattern]]] = [{} for _ in starts[1:]]
    undecided = starts[:-1]
    by_start = dict(zip(undecided, rows, strict=True))
    for row, head in heads.items():
        low, high = head.head
        covered = slice(bisect_left(undecided, low), bisect_left(undecided, high + 1))
        for start in undecided[covered]:
            by_start[start][row] = ()
        if row in decisive:
            del undecided[covered]
    split = Split([], ["_"] if type(ty) is Float else [])
    for low, beyond, named in zip(starts, starts[1:], rows, strict=False):
        if not any(first <= low <= last for first, last in values):
            continue
        show = witnesses.range_printer(ty, low, beyond - 1)
        if named:
            split.cases.append(Case([], show, named))
        elif type(ty) is not Float:
            split.missing.append(show(()))
    return split


def _split_strings(heads: dict[int, Pattern]) -> Split:
    """Also serves the types that no pattern can look into. `&_` covers every string."""
    named: dict[object, dict[int, Sequence[Pattern]]] = {}
    for row, head in heads.items():
        named.setdefault(head.head, {})[row] = ()
    catch_all = named.pop(None, {})
    cases = [Case([], lambda _: "&_", rows | catch_all) for rows in named.values()]
    if catch_all:
        return Split([*cases, Case([], lambda _: "&_", catch_all)], [])
    return Split(cases, ["&_" if heads else "_"])
