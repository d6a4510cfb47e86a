"""Lowers panics to calls that write the panic record, and numbers the places that can panic.

The record has a `u32` state, site and place, then a `u64` word for each value from byte 16; 128
bits take two. A string's word holds its length, and above that the offset of its text in the
record. The template comes from the site's entry in the table, and the line from the place's.

Each site costs its kernel one call, in a block of its own that never returns.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from oxidec.bundle.manifest import PanicSite
from oxidec.pliron_like.core.ir import Module, Op
from oxidec.pliron_like.core.location import Location, user_span
from oxidec.pliron_like.core.types import I1, I32, I64, I128, PTR, Type, integer_type
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.pliron_like.passes.lower import lower

RECORD_BYTES = 4096
STATE_WRITTEN = 2
_SITE_AT, _PLACE_AT, _WORDS_AT = 4, 8, 16
_MOST_WORDS = 64
_TEXT_AT = _WORDS_AT + 8 * _MOST_WORDS


class SiteTable:
    def __init__(self) -> None:
        self._numbers: dict[tuple[str, int, int, str, tuple[str, ...]], int] = {}

    def number(self, where: Location, template: str = "", arguments: Sequence[str] = ()) -> Value:
        span = user_span(where)
        key = (span.file.stable_name, *span.file.position(span.lo), template, tuple(arguments))
        return constant(I32, self._numbers.setdefault(key, len(self._numbers)))

    def sites(self) -> tuple[PanicSite, ...]:
        return tuple(PanicSite(*key) for key in self._numbers)


def lower_panics(
    module: Module,
    claim: Callable[[mir.FunctionBuilder], Value],
    finish: Callable[[mir.FunctionBuilder, Value], None],
) -> tuple[tuple[PanicSite, ...], list[mir.Function]]:
    """`claim` gives the record to the first thread to panic, and ends any other. `finish` marks
    the record written and ends the launch. Returns the table, and the functions that it added.
    """
    table = SiteTable()
    reporters: dict[tuple[str, ...], mir.Function] = {}

    def lower_panic(b: mir.FunctionBuilder, panic: gpu.Panic) -> Sequence[Value]:
        names, shapes, values = _arguments(b, panic)
        if shapes not in reporters:
            reporters[shapes] = module.add(_reporter(shapes, values, claim, finish))
        here = panic.place.producer
        is_fixed = isinstance(here, gpu.Here)
        site = table.number((here if here and is_fixed else panic).location, panic.template, names)
        b.call(reporters[shapes], [site, site if is_fixed else panic.place, *values])
        b.unreachable()
        return []

    def lower_here(b: mir.FunctionBuilder, here: Op) -> Sequence[Value]:
        is_used = bool(here.results[0].users)
        return [table.number(here.location) if is_used else constant(I32, 0)]

    for function in module.all(mir.Function):
        lower(function.body, {gpu.Panic: lower_panic})
        lower(function.body, {gpu.Here: lower_here})
    return table.sites(), list(reporters.values())


def _type_name(kind: str, type: Type) -> str:
    if kind in ("signed", "unsigned"):
        return f"{'i' if kind == 'signed' else 'u'}{max(type.bits, 8)}"
    return type.name if kind == "float" else kind


def _arguments(
    b: mir.FunctionBuilder, panic: gpu.Panic
) -> tuple[list[str], tuple[str, ...], list[Value]]:
    """The names for the table, whether each word is a `word` or a `str`, and the values."""
    names: list[str] = []
    shapes: list[str] = []
    values: list[Value] = []
    given = iter(panic.values)
    for kind in panic.kinds:
        value = next(given)
        length = next(given) if kind == "str" else None
        if len(shapes) + 2 > _MOST_WORDS:
            names.append("opaque")
            continue
        names.append(_type_name(kind, value.type))
        if length is not None:
            shapes.append("str")
            values += [value, length]
            continue
        bits = value if value.type is I1 else b.bitcast(value, integer_type(value.type.bits))
        halves = (
            [bits, b.value(mir.LShr(bits, constant(I128, 64)))] if bits.type is I128 else [bits]
        )
        shapes += ["word"] * len(halves)
        values += [b.resize(half, I64) for half in halves]
    return names, tuple(shapes), values


def _reporter(
    shapes: tuple[str, ...],
    values: list[Value],
    claim: Callable[[mir.FunctionBuilder], Value],
    finish: Callable[[mir.FunctionBuilder, Value], None],
) -> mir.Function:
    reporter = mir.Function("panic", (I32, I32, *(value.type for value in values)), inline="never")
    b = mir.FunctionBuilder(reporter.define())
    site, place, *rest = b.block.arguments
    record = claim(b)
    b.store(b.offset(record, _SITE_AT), site)
    b.store(b.offset(record, _PLACE_AT), place)
    room = (RECORD_BYTES - _TEXT_AT) // max(shapes.count("str"), 1)
    given, text_at = iter(rest), _TEXT_AT
    for position, shape in enumerate(shapes):
        word: Value = next(given)
        if word.type is PTR and shape == "str":
            length = b.value(mir.UMin(next(given), constant(I64, room)))
            b.emit(mir.Copy(b.offset(record, text_at), word, length, 1))
            word = b.value(mir.Or(length, constant(I64, text_at << 32)))
            text_at += room
        b.store(b.offset(record, _WORDS_AT + 8 * position), word)
    finish(b, record)
    b.unreachable()
    return reporter
