"""Settles comparisons ahead of time, behind one guard that shows that they come out as predicted.

Checks are predicted to pass, and a thread to be far from every edge of its data: above small
constants, below limits, and equal to neither. Predictions only steer speed. The guard is computed
from spans, and where it fails the caller runs the code as it was.
"""

from __future__ import annotations

from functools import partial

from oxidec.pliron_like.analysis.conditions import comparison, conjuncts
from oxidec.pliron_like.analysis.exits import passing_outcome, returning_blocks
from oxidec.pliron_like.analysis.ranges import Ranges
from oxidec.pliron_like.core.ir import Block, Op
from oxidec.pliron_like.core.types import I1, I32
from oxidec.pliron_like.core.values import FALSE, TRUE, Constant, Value, constant
from oxidec.pliron_like.dialects import cf, gpu, mir
from oxidec.pliron_like.passes.count_loops import count_loops
from oxidec.pliron_like.passes.lower import Lowered, lower
from oxidec.pliron_like.passes.pipeline import tidy
from oxidec.simt.tuning.spans import LOCAL, TRAVELS, GuardBuilder, Span, Spans

_ROUNDS = 8
"""Each round sees through the joins that the last has removed."""
_NEAR = 64
_CHOICES: dict[type[Op], mir.IntegerPredicate] = {
    mir.UMin: "ult",
    mir.SMin: "slt",
    mir.UMax: "ugt",
    mir.SMax: "sgt",
}


class Guard:
    """Rewrites `body` in place. With several `lanes`, its last parameter is the lane."""

    def __init__(self, body: gpu.Kernel, *, lanes: int = 1, whole_block: bool = False) -> None:
        self._body, self._lanes, self._whole_block = body, lanes, whole_block
        self._function = mir.Function("guard", body.parameters, (I1,))
        self._b = GuardBuilder(self._function.define(), body.location)
        self._conditions: list[Value] = []
        self.spares_an_edge = False
        """Whether it fails for some of the threads that have work, however the data is sized."""

    def settle(self) -> None:
        """Replaces every comparison that it can predict with a constant."""
        _spell_out_choices(self._body)
        for _ in range(_ROUNDS):
            is_recounted = count_loops(self._body, lambda: partial(self._has_room, self._spans()))
            if is_recounted:
                tidy(self._body)
                _spell_out_choices(self._body)
            spans = self._spans()
            outcomes = dict(checks := self._checks(spans))
            for op in self._body.body.ops():
                if isinstance(op, mir.ICmp) and op.value not in outcomes and _decides(op):
                    outcomes[op.value] = _away_from_edges(op, spans)
            settled = [
                (value, outcome)
                for value, outcome in outcomes.items()
                if outcome is not None and self._require(always(self._b, value, outcome, spans))
            ]
            if not (settled or is_recounted):
                return
            for value, outcome in settled:
                self.spares_an_edge |= value not in checks and _is_interior(value)
                value.replace_with(constant(I1, outcome))
            tidy(self._body)

    def agree(self, varying: set[Value]) -> set[Op]:
        """Finds comparisons that neighbours all but always answer alike, and requires that."""
        spans, agreed = self._spans(), set()
        for op in self._body.body.ops():
            if not (isinstance(op, mir.ICmp) and op.value in varying and op.block and _decides(op)):
                continue
            sides = [span for value in op.operands if (span := spans.at(value, op.block))]
            is_tight = len(sides) == 2 and all(_is_near(side.extent) for side in sides)
            if is_tight and sum(side.reach == TRAVELS for side in sides) == 1:
                ways = [always(self._b, op.value, outcome, spans) for outcome in (True, False)]
                if self._require(self._b.fold(mir.Or(*ways))):
                    agreed.add(op)
        return set(agreed)

    def finish(self) -> mir.Function:
        """Takes the body's parameters, and says whether the body may run."""
        self._b.ret([self._b.all(*self._conditions)])
        tidy(self._function)
        return self._function

    def _spans(self) -> Spans:
        own, given = self._body.body.entry.arguments, self._function.body.entry.arguments
        known: dict[Value, Span] = {
            a: Span(b, constant(b.type, 0)) for a, b in zip(own, given, strict=True)
        }
        if self._lanes > 1:
            known[own[-1]] = Span(constant(I32, 0), constant(I32, self._lanes - 1), reach=LOCAL)
        return Spans(self._body, self._b, Ranges(self._body), known, whole_block=self._whole_block)

    def _require(self, condition: Value) -> bool:
        if condition is not FALSE:
            self._conditions.append(condition)
        return condition is not FALSE

    def _has_room(
        self, spans: Spans, value: Value, distance: Value, signed: bool, block: Block
    ) -> bool:
        b, start, way = self._b, spans.at(value, block), spans.at(distance, block)
        if not (start and way):
            return False
        (top, top_holds), (longest, longest_holds) = b.last(start, signed=signed), b.last(way)
        room = b.fold(mir.Sub(constant(value.type, value.type.mask >> signed), top))
        fits = b.fold(mir.ICmp("ule", longest, b.resize(room, longest.type)))
        return self._require(b.all(top_holds, longest_holds, fits))

    def _checks(self, spans: Spans) -> dict[Value, bool | None]:
        """A check that only some threads reach may well fail for the others. Merged threads
        would then be slower than plain ones, so for them such a check has no prediction.
        """
        returning = returning_blocks(self._body.body)
        outcomes: dict[Value, bool | None] = {}
        for block in spans.ranges.dominators.order:
            if (passes := passing_outcome(block, returning)) is None:
                continue
            is_certain = _is_always_reached(block, spans)
            for part, outcome in conjuncts(block.terminator.operands[0], passes):
                is_wanted = is_certain or (self._lanes == 1 and _may_be_an_edge(part))
                if not isinstance(part, Constant) and (is_wanted or part not in outcomes):
                    outcomes[part] = outcome if is_wanted else None
        return outcomes


def always(b: GuardBuilder, condition: Value, outcome: bool, spans: Spans) -> Value:
    """A test that `condition` will have this outcome each time that it is computed."""
    test = condition.producer
    if (whole := spans.of(condition)) and whole.is_exact and not whole.inside:
        return b.all(whole.holds, b.fold(mir.Xor(whole.first, FALSE if outcome else TRUE)))
    if not isinstance(test, mir.ICmp) or test.block is None:
        return FALSE
    predicate, *sides = comparison(test, outcome)
    low, high = (spans.at(side, test.block) for side in sides)
    if low is None or high is None or predicate == "eq":
        return FALSE
    if predicate == "ne":
        width, fits = b.checked("uadd", low.extent, high.extent)
        gap = b.fold(mir.Sub(b.fold(mir.Add(high.first, high.extent)), low.first))
        return b.all(low.holds, high.holds, fits, b.fold(mir.ICmp("ugt", gap, width)))
    top, low_holds = b.last(low, signed=predicate[0] == "s")
    high_holds = b.last(high, signed=predicate[0] == "s")[1]
    return b.all(low_holds, high_holds, b.fold(mir.ICmp(predicate, top, high.first)))


def may_meet(op: Op) -> bool:
    """Threads that reach such an op together must all be in one copy of it."""
    return op.is_convergent() or (isinstance(op, gpu.Instruction) and not op.spec.pure)


def _decides(test: mir.ICmp) -> bool:
    return not all(isinstance(user, mir.Assume) for user in test.value.users)


def _is_near(value: Value) -> bool:
    return isinstance(value, Constant) and abs(value.signed) <= _NEAR


def _may_be_an_edge(condition: Value) -> bool:
    """An index into an array of fixed size is in range, or out of it, in every block alike."""
    test = condition.producer
    return isinstance(test, mir.ICmp) and not any(isinstance(v, Constant) for v in test.operands)


def _is_always_reached(block: Block, spans: Spans) -> bool:
    """In every run that returns, if each loop goes round at least once."""
    dominators, loop = spans.ranges.dominators, spans.ranges.loops.innermost.get(block)
    if loop is None:
        ends = [end for end in block.region.blocks if isinstance(end.last, cf.Return)]
        return all(dominators.dominates(block, end) for end in ends)
    before = dominators.parent(loop.header)
    is_in_every_round = all(dominators.dominates(block, edge.source) for edge in loop.back_edges)
    return is_in_every_round and before is not None and _is_always_reached(before, spans)


def _away_from_edges(test: mir.ICmp, spans: Spans) -> bool | None:
    left, right = map(spans.of, test.operands)
    if not (left and right) or (left.reach == TRAVELS) == (right.reach == TRAVELS):
        return None
    moving, edge = (left, right) if left.reach == TRAVELS else (right, left)
    is_tight = _is_near(moving.extent) and _is_near(edge.extent)
    if test.predicate in ("eq", "ne"):
        return test.predicate == "ne" if is_tight else None
    is_above = _is_near(edge.first) or _is_plenty(test, moving is left)
    if not _is_near(edge.extent) or (not is_above and _splits_the_work(test)):
        return None
    return (test.predicate[1] == "l") == ((moving is left) != is_above)


def _is_interior(condition: Value) -> bool:
    """Whether it compares with a number near 0, or a neighbour's place with a limit."""
    sides = condition.producer.operands if condition.producer else ()
    return any(_is_near(side) or _is_neighbour(side) for side in sides)


def _is_neighbour(place: Value) -> bool:
    step = place.producer
    return isinstance(step, (mir.Add, mir.Sub)) and _is_near(step.rhs)


def _is_plenty(test: mir.ICmp, moves_on_left: bool) -> bool:
    """Whether the side that moves is likely to be above an edge that is not a constant.

    It is if it is what remains, as in `len - i`, if it is subtracted from with saturation, or
    if only above a parameter is there work to do, as in `if i >= radius`.
    """
    moving, edge = test.operands if moves_on_left else test.operands[::-1]
    is_true_above = (test.predicate[1] == "g") == moves_on_left
    for user in test.value.users:
        if isinstance(user, cf.Branch) and _is_parameter(edge):
            on_true, on_false = (_has_work(way.target) for way in user.edges)
            if on_true != on_false:
                return on_true == is_true_above
        elif isinstance(user, mir.Select) and user.if_false is constant(edge.type, 0):
            return isinstance(user.if_true.producer, mir.Sub) and is_true_above
    return isinstance(moving.producer, mir.Sub) and _is_parameter(moving.producer.lhs)


def _is_parameter(value: Value) -> bool:
    op = value.producer
    return _is_parameter(op.source) if isinstance(op, mir.Extend) else op is None


def _splits_the_work(test: mir.ICmp) -> bool:
    """Whether it is like `if i < split`, with memory to visit on either side."""
    return not any(map(_is_neighbour, test.operands)) and any(
        isinstance(user, cf.Branch) and all(_has_work(edge.target) for edge in user.edges)
        for user in test.value.users
    )


def _has_work(block: Block) -> bool:
    if len(block.incoming) > 1 or isinstance(block.first, (cf.Return, cf.Jump)):
        return False
    return isinstance(block.last, cf.Branch) or any(
        isinstance(op, (mir.Load, mir.Store)) for op in block
    )


def _spell_out_choices(function: mir.Function) -> None:
    """A clamp is a comparison like any other. LLVM restores those that stay."""

    def choose(b: mir.FunctionBuilder, op: mir.IntegerBinary) -> Lowered:
        first = b.value(mir.ICmp(_CHOICES[type(op)], op.lhs, op.rhs))
        return [b.value(mir.Select(first, op.lhs, op.rhs))]

    def saturate(b: mir.FunctionBuilder, op: mir.USubSat) -> Lowered:
        fits, difference = b.value(mir.ICmp("uge", *op.operands)), b.value(mir.Sub(op.lhs, op.rhs))
        return [b.value(mir.Select(fits, difference, constant(op.lhs.type, 0)))]

    lower(function.body, {**dict.fromkeys(_CHOICES, choose), mir.USubSat: saturate})
