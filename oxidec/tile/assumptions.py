"""What a variant of a kernel takes for granted about its arguments, for its launcher to test.

Questions are asked backwards: for this address to be aligned, what must hold of the parameters?
A variant is bound only by the answers that it goes on to use.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from math import gcd

from oxidec.pliron_like.core.values import BlockArgument, Constant, Value, constant
from oxidec.pliron_like.dialects import gpu, mir, tile
from oxidec.support.node import Node
from oxidec.tile.layout import VECTOR_BYTES, memory_order
from oxidec.tile.variants import Condition, Quantity, Relation

Needs = tuple[Condition, ...] | None
"""Conditions under which something holds, or `None` if none are known."""

_CHOOSES_OR_ADDS = (mir.Add, mir.Sub, mir.SMin, mir.SMax, mir.UMin, mir.UMax)


class Contiguity(Node):
    """Along `axis`, aligned runs of `width` elements are adjacent, and in or out together."""

    axis: int | None
    width: int
    order: list[int]


def accessed_type(access: tile.ViewAccess) -> tile.TileType:
    return access.type if isinstance(access, tile.Load) else tile.type_of(access.operands[0])


def all_of(parts: Iterable[Needs]) -> Needs:
    found: list[Condition] = []
    for part in parts:
        if part is None:
            return None
        found += part
    return tuple(found)


class Assumptions:
    def __init__(self, kernel: gpu.Kernel, unit_strides: Collection[int], is_general: bool) -> None:
        self._positions: dict[Value, int] = {
            v: n for n, v in enumerate(kernel.body.entry.arguments)
        }
        self._unit_strides = unit_strides
        self._is_general = is_general
        self._relied_on: dict[tuple[int, Relation], int] = {}
        self._answers: dict[tuple[Value, int], Needs] = {}
        self._hypotheses: dict[tuple[Value, int], bool] = {}
        """The multiples that are being proved, and whether each has been taken for granted."""
        for parameter, position in self._positions.items():
            if position in unit_strides and parameter.users and not is_general:
                parameter.replace_with(constant(parameter.type, 1))
                self.rely_on((Condition(position, "equals", 1),))

    def rely_on(self, needs: Needs) -> None:
        assert needs is not None
        for need in needs:
            key, strictest = (need.parameter, need.relation), max
            if need.relation == "at_most":
                strictest = min
            self._relied_on[key] = strictest(self._relied_on.get(key, need.value), need.value)

    def conditions(self) -> tuple[Condition, ...]:
        return tuple(Condition(*key, value) for key, value in sorted(self._relied_on.items()))

    def quantity(self, value: Value, scale: int = 1) -> Quantity | None:
        """`value` times `scale`, if the launcher can tell what that is."""
        while isinstance(value.producer, (mir.SignExtend, tile.MultipleOf)):
            value = value.producer.source
        if isinstance(value, Constant):
            return Quantity(None, value.signed * scale)
        return Quantity(self._positions[value], scale) if value in self._positions else None

    def within(self, value: Value, least: int, most: int) -> Needs:
        known = self.quantity(value)
        if known is not None and known.parameter is None:
            return () if least <= known.scale <= most else None
        if known is None or known.parameter is None or self._is_general:
            return None
        at = known.parameter
        return Condition(at, "at_least", least), Condition(at, "at_most", most)

    def contiguity(self, access: tile.ViewAccess) -> Contiguity:
        type = accessed_type(access)
        long_axes = [axis for axis, extent in enumerate(type.shape) if extent > 1]
        likely = [axis for axis in long_axes if self._is_likely_unit(access.strides[axis])]
        axis = max(likely or long_axes, default=None)
        width = 1
        if likely and axis is not None and access.ordering == "weak":
            width = min(VECTOR_BYTES // type.element.size, type.shape[axis])
            while self.for_vectors(access, axis, width) is None:
                width //= 2
        return Contiguity(axis, width, memory_order(type.shape, axis))

    def _is_likely_unit(self, stride: Value) -> bool:
        known = self.quantity(stride)
        if known is None:
            return False
        return (
            known.scale == 1 if known.parameter is None else known.parameter in self._unit_strides
        )

    def for_vectors(self, access: tile.ViewAccess, axis: int | None, width: int) -> Needs:
        if width == 1 or axis is None:
            return ()
        whole = self.multiple(access.extents[axis], width)
        return all_of([whole, self.for_aligned_rows(access, axis, width)])

    def for_aligned_rows(self, access: tile.ViewAccess, axis: int, width: int) -> Needs:
        unit = self.quantity(access.strides[axis])
        if unit is None or unit.parameter is not None or unit.scale != 1:
            return None
        start = self.multiple(access.base, width * accessed_type(access).element.size)
        others = [stride for n, stride in enumerate(access.strides) if n != axis]
        return all_of([start, *(self.multiple(stride, width) for stride in others)])

    def multiple(self, value: Value, divisor: int) -> Needs:
        """`divisor` is a power of two, so wrapping does not matter."""
        self._answers = {}
        return self._multiple(value, divisor)

    def _multiple(self, value: Value, divisor: int) -> Needs:
        if divisor == 1:
            return ()
        if (value, divisor) in self._hypotheses:
            self._hypotheses[value, divisor] = True
            return ()
        if (value, divisor) not in self._answers:
            self._answers[value, divisor] = self._derive(value, divisor)
        return self._answers[value, divisor]

    def _derive(self, value: Value, divisor: int) -> Needs:
        op = value.producer
        if isinstance(value, Constant):
            return None if value.bits % divisor else ()
        if value in self._positions:
            condition = Condition(self._positions[value], "multiple_of", divisor)
            return None if self._is_general or value.type.kind == "float" else (condition,)
        if isinstance(value, BlockArgument):
            return self._of_argument(value, divisor)
        if isinstance(op, tile.MultipleOf) and op.divisor % divisor == 0:
            return ()
        if isinstance(op, (tile.MultipleOf, mir.Extend, mir.Truncate, mir.Bitcast)):
            return self._multiple(op.source, divisor)
        if isinstance(op, (*_CHOOSES_OR_ADDS, mir.Select)):
            return all_of(self._multiple(part, divisor) for part in op.operands[-2:])
        if isinstance(op, mir.Offset):
            steps = self._multiple(op.index, divisor // gcd(divisor, op.scale))
            return all_of([self._multiple(op.base, divisor), steps])
        if isinstance(op, mir.Shl) and isinstance(op.rhs, Constant):
            return self._multiple(op.lhs, max(1, divisor >> op.rhs.bits))
        if isinstance(op, mir.Mul):
            return self._of_product(op, divisor)
        return None

    def _of_product(self, op: mir.Mul, divisor: int) -> Needs:
        for factor, other in (op.operands, op.operands[::-1]):
            if isinstance(factor, Constant):
                return self._multiple(other, divisor // gcd(divisor, factor.bits))
        options = [self._multiple(factor, divisor) for factor in op.operands[::-1]]
        return min((needs for needs in options if needs is not None), key=len, default=None)

    def _of_argument(self, argument: BlockArgument, divisor: int) -> Needs:
        """By induction over a loop's trips. Answers that rest on the hypothesis are not kept."""
        earlier = dict(self._answers)
        self._hypotheses[argument, divisor] = False
        needs = all_of(self._multiple(value, divisor) for value in argument.passed())
        if self._hypotheses.pop((argument, divisor)):
            self._answers = earlier
        return needs
