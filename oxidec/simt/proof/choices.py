"""Turns an access through a reference to one of several locals into a choice of accesses.

In `(from, to) = (to, from)`, two references to handles take turns, which keeps both handles in
slots. With a number in the place of each reference, the slots become values.
"""

from __future__ import annotations

from oxidec.pliron_like.core.types import I1, I8, I32
from oxidec.pliron_like.core.values import BlockArgument, Undefined, Value, constant
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.pliron_like.passes.fold import base_and_offset

_MOST_PLACES = 8

_Place = tuple[Value, int]
"""A slot's address, and a number of bytes."""


def expand_slot_choices(kernel: gpu.Kernel) -> bool:
    tags, changed = _Tags(), False
    for op in list(kernel.body.ops()):
        if isinstance(op, (mir.Load, mir.Store)) and not op.volatile:
            pointer, distance = base_and_offset(op.address)
            if _sources(pointer) and (places := _places(pointer)):
                options = {tags.of_place(p): (p[0], p[1] + distance) for p in places}
                _expand(op, tags.of(pointer), options)
                changed = True
    return changed


def _sources(pointer: Value) -> list[Value]:
    """What it is a choice of."""
    if isinstance(pointer, BlockArgument):
        return pointer.passed()
    return pointer.producer.operands[1:] if isinstance(pointer.producer, mir.Select) else []


def _places(pointer: Value) -> list[_Place]:
    """All that it may be, or none if they are not a few fixed places in slots."""
    reached, places = [pointer], []
    for value in reached:
        if sources := _sources(value):
            reached += [each for each in dict.fromkeys(sources) if each not in reached]
        elif not isinstance(value, Undefined):
            places.append(base_and_offset(value))
    is_fixed = all(isinstance(base.producer, mir.Slot) for base, _ in places)
    return places if is_fixed and len(set(places)) <= _MOST_PLACES else []


def _expand(op: mir.Load | mir.Store, tag: Value, options: dict[Value, _Place]) -> None:
    b, result = mir.FunctionBuilder.before(op), None
    value = op.value
    if isinstance(op, mir.Store) and value.type is I1:
        value = b.resize(value, I8)  # A place that is not chosen keeps its whole byte.
    for wanted, place in options.items():
        address, is_chosen = b.offset(*place), b.value(mir.ICmp("eq", tag, wanted))
        held = b.load(value.type, address, 1)
        if isinstance(op, mir.Store):
            b.store(address, b.value(mir.Select(is_chosen, value, held)), 1)
        else:
            result = held if result is None else b.value(mir.Select(is_chosen, held, result))
    op.replace_with([] if result is None else [result])


class _Tags:
    """For each pointer, a value that numbers the place to which it points."""

    def __init__(self) -> None:
        self._numbers: dict[_Place, int] = {}
        self._tags: dict[Value, Value] = {}

    def of_place(self, place: _Place) -> Value:
        return constant(I32, self._numbers.setdefault(place, len(self._numbers)))

    def of(self, pointer: Value) -> Value:
        if pointer in self._tags:
            return self._tags[pointer]
        if isinstance(pointer, BlockArgument):
            sources, edges = _sources(pointer), list(pointer.block.incoming)
            tag = self._tags[pointer] = pointer.block.add_argument(I32)
            position = len(pointer.block.arguments) - 1
            for edge in edges:
                edge.set_operands([*edge.operands, constant(I32, 0)])
            for edge, passed in zip(edges, [self.of(each) for each in sources], strict=True):
                before, after = edge.operands[:position], edge.operands[position + 1 :]
                edge.set_operands([*before, passed, *after])
            return tag
        if isinstance(select := pointer.producer, mir.Select):
            chosen = mir.Select(select.condition, *map(self.of, _sources(pointer)))
            return self._tags.setdefault(pointer, mir.FunctionBuilder.before(select).value(chosen))
        if isinstance(pointer, Undefined):
            return constant(I32, 0)
        return self.of_place(base_and_offset(pointer))
