"""Writes code that, at the start of a kernel or a loop, bounds what a value will be.

A span says that a value stays within `first + 0 ..= first + extent`, modulo its type's range, in
every round of the counted loops around it and in every thread that the guard speaks for. Wrapping
is harmless to sums and products; each op that it would harm adds a condition to `holds`. The code
is safe to run whatever the parameters are, and reads no memory.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

from oxidec.pliron_like.analysis.loops import Loop
from oxidec.pliron_like.analysis.ranges import Counter, Ranges
from oxidec.pliron_like.core.ir import Block, Op
from oxidec.pliron_like.core.types import I32, Type
from oxidec.pliron_like.core.values import FALSE, TRUE, Constant, Value, constant
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.pliron_like.passes import evaluate
from oxidec.pliron_like.passes.flatten_branches import choice_of
from oxidec.support.node import Node

FIXED, LOCAL, TRAVELS = range(3)
"""A value comes from the parameters alone, or stays near zero, or moves with the block."""

_WIDE_PERIOD = 1024
_SAFE_ANYWHERE = (
    *(mir.And, mir.Or, mir.Xor, mir.UMin, mir.UMax, mir.SMin, mir.SMax, mir.USubSat),
    *(mir.ICmp, mir.Select),
)


class Span(Node):
    first: Value
    extent: Value
    holds: Value = TRUE
    inside: tuple[Block, ...] = ()
    """It is true only in blocks that all of these dominate."""
    reach: int = FIXED

    @property
    def is_exact(self) -> bool:
        return isinstance(self.extent, Constant) and not self.extent.bits


class GuardBuilder(mir.FunctionBuilder):
    def fold(self, op: Op) -> Value:
        """Keeps constant extents constant, so that they can be judged here."""
        if isinstance(op, (mir.Add, mir.Sub)) and op.rhs is constant(op.rhs.type, 0):
            return op.lhs
        if isinstance(op, mir.Add) and op.lhs is constant(op.rhs.type, 0):
            return op.rhs
        return evaluate.result(op, op.operands) or self.value(op)

    def all(self, *conditions: Value) -> Value:
        result: Value = TRUE
        for condition in dict.fromkeys(conditions):
            if condition is FALSE:
                return FALSE
            if condition is not TRUE:
                result = condition if result is TRUE else self.value(mir.And(result, condition))
        return result

    def checked(
        self, operation: Literal["uadd", "umul"], a: Value, b: Value
    ) -> tuple[Value, Value]:
        """The result, and whether it fits."""
        if isinstance(a, Constant) and isinstance(b, Constant):
            exact, overflowed = evaluate.with_overflow(operation, a, b)
            return constant(a.type, exact), FALSE if overflowed else TRUE
        zero = constant(a.type, 0)
        if zero in (a, b):
            return zero if operation == "umul" else b if a is zero else a, TRUE
        op = self.emit(mir.WithOverflow(operation, a, b))
        return op.value, self.value(mir.Xor(op.overflowed, TRUE))

    def last(self, span: Span, *, signed: bool = False) -> tuple[Value, Value]:
        """The top of a span, and whether the span holds and reaches it without wrapping."""
        if span.is_exact:
            return span.first, span.holds
        last = self.fold(mir.Add(span.first, span.extent))
        rises = self.fold(mir.ICmp("sle" if signed else "ule", span.first, last))
        return last, self.all(span.holds, rises)


class Spans:
    def __init__(
        self,
        kernel: gpu.Kernel,
        builder: GuardBuilder,
        ranges: Ranges,
        given: dict[Value, Span],
        *,
        whole_block: bool = False,
        around: Loop | None = None,
    ) -> None:
        """`given` has the parameters. With `whole_block`, no span depends on the thread. If the
        code goes just before the loop `around`, it can use any value from outside that.
        """
        self.ranges, self._around = ranges, around
        self._kernel, self._b, self._whole_block = kernel, builder, whole_block
        self._known: dict[Value, Span | None] = dict(given)

    def at(self, value: Value, block: Block) -> Span | None:
        span, dominates = self.of(value), self.ranges.dominators.dominates
        return span if span and all(dominates(upper, block) for upper in span.inside) else None

    def of(self, value: Value) -> Span | None:
        if value.type.kind != "integer":
            return None
        if isinstance(value, Constant) or (self._around and not self._around.defines(value)):
            return Span(value, constant(value.type, 0))
        if value not in self._known:
            self._known[value] = None
            span = self._derive(value)
            self._known[value] = span if span and span.holds is not FALSE else self._static(value)
        return self._known[value]

    def _static(self, value: Value) -> Span | None:
        """Only a bound that the code itself imposes: data seldom fills its type's range."""
        largest = self.ranges.largest(value)
        if largest > 0xFFFF or not isinstance(value.producer, (mir.And, mir.URem)):
            return None
        return Span(constant(value.type, 0), constant(value.type, largest), reach=LOCAL)

    def _derive(self, value: Value) -> Span | None:
        if counter := self.ranges.counters.get(value):
            return self._of_counter(counter, value.type)
        choice = choice_of(value)
        op = mir.Select(*choice) if choice else value.producer
        if op is None:
            return None
        if isinstance(op, gpu.Register):
            return self._of_register(op)
        rule = _RULES.get(type(op))
        if rule is None and not isinstance(op, _SAFE_ANYWHERE):
            return None
        parts = [span for span in map(self.of, op.operands) if span]
        if len(parts) < len(op.operands):
            return None
        if isinstance(op, _SAFE_ANYWHERE) and all(part.is_exact for part in parts):
            rule = _exactly
        span = rule(self._b, op, *parts) if rule else None
        return span and self._resting_on(span, parts, _reach_of(op, parts))

    def _resting_on(self, span: Span, parts: list[Span], reach: int) -> Span:
        holds = self._b.all(span.holds, *(part.holds for part in parts))
        inside = dict.fromkeys(block for part in (span, *parts) for block in part.inside)
        return Span(span.first, span.extent, holds, tuple(inside), reach)

    def _of_register(self, op: gpu.Register) -> Span | None:
        name, _, axis = op.register.partition(".")
        zero, b = constant(I32, 0), self._b
        if self._whole_block and name == "laneid":
            return None
        if self._whole_block and name == "tid":
            shape = self._kernel.block_shape
            count = (
                constant(I32, shape["xyz".index(axis)])
                if shape
                else b.value(gpu.Register(f"ntid.{axis}"))
            )
            return Span(zero, b.fold(mir.Sub(count, constant(I32, 1))), reach=LOCAL)
        return Span(b.value(op.copy([])), zero, reach=TRAVELS if name == "ctaid" else LOCAL)

    def _of_counter(self, counter: Counter, type: Type) -> Span | None:
        start, step, limit = map(self.of, (counter.start, counter.step, counter.limit))
        if not (start and step and limit):
            return None
        b, signed = self._b, counter.is_signed
        top, limit_holds = b.last(limit, signed=signed)
        top = b.fold(mir.Sub(top, constant(type, not counter.is_inclusive)))
        # A step past the top must not wrap round to below the start.
        stride, step_holds = b.last(step)
        beyond = b.fold(mir.Add(top, stride))
        rises = b.fold(mir.ICmp("sle" if signed else "ule", top, beyond))
        extent = b.fold(mir.Sub(top, start.first))
        if start.is_exact and step.is_exact and isinstance(stride, Constant) and stride.bits > 1:
            extent = b.fold(mir.Sub(extent, b.fold(mir.URem(extent, stride))))
        holds = b.all(limit_holds, step_holds, rises, b.last(start, signed=signed)[1])
        span = Span(start.first, extent, holds, (counter.body,))
        return self._resting_on(span, [start, step, limit], max(start.reach, LOCAL))


def _reach_of(op: Op, parts: list[Span]) -> int:
    reach = max(part.reach for part in parts)
    if isinstance(op, (mir.URem, mir.SRem, mir.And)):
        period = parts[1].first
        is_wide = period.bits >= _WIDE_PERIOD - 1 if isinstance(period, Constant) else True
        return reach if is_wide and parts[1].reach == FIXED else min(reach, LOCAL)
    return min(reach, LOCAL) if isinstance(op, (mir.ICmp, mir.Xor)) else reach


def _exactly(b: GuardBuilder, op: Op, *parts: Span) -> Span:
    value = b.fold(op.copy([part.first for part in parts]))
    return Span(value, constant(value.type, 0))


def _sum(b: GuardBuilder, op: Op, left: Span, right: Span) -> Span:
    extent, fits = b.checked("uadd", left.extent, right.extent)
    if isinstance(op, mir.Add):
        return Span(b.fold(mir.Add(left.first, right.first)), extent, fits)
    return Span(
        b.fold(mir.Sub(left.first, b.fold(mir.Add(right.first, right.extent)))), extent, fits
    )


def _product(b: GuardBuilder, op: Op, left: Span, right: Span) -> Span | None:
    if not right.is_exact:
        left, right = right, left
    if not right.is_exact:
        return None
    first, factor = left.first, right.first
    size = factor
    if isinstance(factor, Constant) and factor.signed < 0:
        first, size = b.fold(mir.Add(first, left.extent)), constant(factor.type, -factor.signed)
    return Span(b.fold(mir.Mul(first, factor)), *b.checked("umul", left.extent, size))


def _shift(b: GuardBuilder, op: Op, value: Span, amount: Span) -> Span | None:
    count = amount.first
    if not (amount.is_exact and isinstance(count, Constant) and count.bits < count.type.bits - 1):
        return None
    power = Span(constant(count.type, 1 << count.bits), amount.extent)
    return (_product if isinstance(op, mir.Shl) else _quotient)(b, op, value, power)


def _division(b: GuardBuilder, op: Op, value: Span, divisor: Span) -> tuple[Value, Value, Value]:
    """The top of `value`, a divisor that is not zero, and whether dividing unsigned is right."""
    last, holds = b.last(value)
    if isinstance(op, (mir.SDiv, mir.SRem, mir.AShr)):
        signs = b.fold(mir.Or(last, divisor.first))
        holds = b.all(holds, b.fold(mir.ICmp("sge", signs, constant(last.type, 0))))
    return last, b.fold(mir.UMax(divisor.first, constant(last.type, 1))), holds


def _quotient(b: GuardBuilder, op: Op, value: Span, divisor: Span) -> Span | None:
    if not divisor.is_exact:
        return None
    last, by, holds = _division(b, op, value, divisor)
    first = b.fold(mir.UDiv(value.first, by))
    if value.is_exact:
        return Span(first, value.extent, holds)
    return Span(first, b.fold(mir.Sub(b.fold(mir.UDiv(last, by)), first)), holds)


def _remainder(b: GuardBuilder, op: Op, value: Span, divisor: Span) -> Span | None:
    if not divisor.is_exact:
        return None
    _, by, holds = _division(b, op, value, divisor)
    if value.is_exact:
        return Span(b.fold(mir.URem(value.first, by)), value.extent, holds)
    return Span(divisor.extent, b.fold(mir.Sub(by, constant(by.type, 1))), holds)


def _extension(b: GuardBuilder, op: mir.Extend, source: Span) -> Span:
    holds = b.last(source, signed=isinstance(op, mir.SignExtend))[1]
    extent = b.fold(mir.ZeroExtend(source.extent, op.type))
    return Span(b.fold(op.copy([source.first])), extent, holds)


def _truncation(b: GuardBuilder, op: mir.Truncate, source: Span) -> Span:
    fits = b.fold(mir.ICmp("ule", source.extent, constant(op.source.type, op.type.mask)))
    return Span(b.fold(op.copy([source.first])), b.fold(op.copy([source.extent])), fits)


_RULES: dict[type[Op], Callable[..., Any]] = {
    mir.Add: _sum,
    mir.Sub: _sum,
    mir.Mul: _product,
    **dict.fromkeys((mir.Shl, mir.LShr, mir.AShr), _shift),
    **dict.fromkeys((mir.UDiv, mir.SDiv), _quotient),
    **dict.fromkeys((mir.URem, mir.SRem), _remainder),
    **dict.fromkeys((mir.ZeroExtend, mir.SignExtend), _extension),
    mir.Truncate: _truncation,
}
