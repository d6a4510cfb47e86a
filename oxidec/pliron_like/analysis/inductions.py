"""The variables that a loop moves by a fixed step, and the tests on them that end it."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.pliron_like.analysis.conditions import Comparison, comparison, conjuncts, integer_test
from oxidec.pliron_like.analysis.loops import Loop
from oxidec.pliron_like.core.ir import Edge, Op
from oxidec.pliron_like.core.types import I1
from oxidec.pliron_like.core.values import BlockArgument, Constant, Value, constant
from oxidec.pliron_like.dialects import cf, gpu, mir
from oxidec.support.node import Node

_DEEPEST_INVARIANT = 6


class Induction(Node):
    value: BlockArgument
    start: Value
    step: Value
    falls: bool

    @property
    def is_by_one(self) -> bool:
        return self.step is constant(self.step.type, 1)


class Bound(Node):
    """The loop goes on while `induction + offset` has not reached `limit`, on its way there."""

    induction: Induction
    offset: Value
    limit: Value
    predicate: mir.IntegerPredicate
    """`ne`, or one that holds of the lower of the two and the higher."""
    stay: Edge
    stops_at_limit: bool = False
    """As `..=` does, even at its type's last value, past which a plain `<=` would wrap."""

    @property
    def is_signed(self) -> bool:
        return self.predicate[0] == "s"


class Inductions:
    """Of a loop that is entered by one edge."""

    def __init__(self, loop: Loop, entry: Edge) -> None:
        self.loop, self.entry = loop, entry
        self.positions: dict[Value, int] = {a: n for n, a in enumerate(loop.header.arguments)}
        found = map(self._induction, loop.header.arguments)
        self.all: dict[Value, Induction] = {each.value: each for each in found if each}

    def following(self, argument: Value) -> Value | None:
        """What a header's argument is in the next round."""
        if (position := self.positions.get(argument)) is None:
            return None
        first, *others = dict.fromkeys(edge.operands[position] for edge in self.loop.back_edges)
        return None if others else first

    def is_invariant(self, value: Value, depth: int = _DEEPEST_INVARIANT) -> bool:
        """Whether it could be computed before the loop, even if the loop would never reach it."""
        if not self.loop.defines(value):
            return True
        op = value.producer
        if not (op and depth and _is_total(op)):
            return False
        return all(self.is_invariant(operand, depth - 1) for operand in op.operands)

    def bounds(self) -> Iterator[Bound]:
        """Those that each round begins with, and that all leave the loop in the same way."""
        block, way_out = self.loop.header, None
        while isinstance(branch := block.terminator, cf.Branch):
            stay, leave = sorted(branch.edges, key=lambda e: e.target not in self.loop.blocks)
            way_out = way_out or leave
            is_alike = (leave.target, leave.operands) == (way_out.target, way_out.operands)
            if leave.target in self.loop.blocks or not is_alike:
                return
            parts = [*conjuncts(branch.condition, stay is branch.if_true)]
            if not (bound := self._bound(parts, stay)):
                return
            yield bound
            block = stay.target
            *ops, _ = block
            if len(block.incoming) > 1 or not all(op.is_removable() for op in ops):
                return

    def _start(self, argument: Value) -> Value:
        return self.entry.operands[self.positions[argument]]

    def _induction(self, argument: BlockArgument) -> Induction | None:
        following = self.following(argument)
        if following is None or not (moved := self._moved(following)) or moved[0] is not argument:
            return None
        _, step, falls = moved
        if isinstance(step, Constant) and step.signed < 0:
            step, falls = constant(step.type, -step.signed), not falls
        return Induction(argument, self._start(argument), step, falls)

    def _moved(self, value: Value) -> tuple[Value, Value, bool] | None:
        """A value, an invariant, and whether `value` is their difference rather than their sum."""
        op = value.producer
        if isinstance(op, (mir.Add, mir.Sub)) and self.is_invariant(op.rhs):
            return op.lhs, op.rhs, isinstance(op, mir.Sub)
        if isinstance(op, mir.Add) and self.is_invariant(op.lhs):
            return op.rhs, op.lhs, False
        return None

    def _bound(self, parts: list[tuple[Value, bool]], stay: Edge) -> Bound | None:
        if len(parts) == 2:
            return self._of_inclusive_range(parts[0], parts[1], stay)
        test = integer_test(parts[0][0]) if len(parts) == 1 else None
        return self._of_comparison(comparison(test, parts[0][1]), stay) if test else None

    def _of_comparison(self, compared: Comparison, stay: Edge) -> Bound | None:
        predicate, low, high = compared
        for moving, limit in ((low, high), (high, low)):
            offset: Value = constant(moving.type, 0)
            if (moved := self._moved(moving)) and not moved[2]:
                moving, offset, _ = moved
            induction = self.all.get(moving)
            if induction and predicate != "eq" and self.is_invariant(limit):
                is_on_its_way = predicate == "ne" or induction.falls == (limit is low)
                return Bound(induction, offset, limit, predicate, stay) if is_on_its_way else None
        return None

    def _of_inclusive_range(
        self, first: tuple[Value, bool], second: tuple[Value, bool], stay: Edge
    ) -> Bound | None:
        """`!is_spent & (is_in_order | k <= n)`, where each round sets `is_spent = !(k < n)`."""
        spent, either = self._cleared_flag(first[0]), second[0].producer
        if first[1] or not (spent and second[1] and isinstance(either, mir.Or)):
            return None
        widened = (self.following(spent) or spent).producer
        test = integer_test(either.rhs)
        if not (test and self._cleared_flag(either.lhs) and isinstance(widened, mir.ZeroExtend)):
            return None
        (last, outcome), *rest = conjuncts(widened.source, False)
        has_more = integer_test(last) if widened.source.type is I1 and not rest else None
        predicate, low, high = compared = comparison(test, True)
        if not has_more or comparison(has_more, outcome) != (predicate[0] + "lt", low, high):
            return None
        bound = self._of_comparison(compared, stay) if predicate[1:] == "le" else None
        if not (bound and bound.induction.is_by_one and bound.induction.value in (low, high)):
            return None
        bound.stops_at_limit = True
        return bound

    def _cleared_flag(self, condition: Value) -> Value | None:
        """The header's argument that holds this `bool`, if the loop begins with it false."""
        op = condition.producer
        if not isinstance(op, mir.Truncate) or op.source not in self.positions:
            return None
        return op.source if self._start(op.source) is constant(op.source.type, 0) else None


def _is_total(op: Op) -> bool:
    if isinstance(op, (mir.Division, mir.Shift)):
        return isinstance(op.rhs, Constant) and op.rhs.signed > 0
    return isinstance(op, (mir.IntegerBinary, mir.Extend, mir.Truncate, gpu.Register))
