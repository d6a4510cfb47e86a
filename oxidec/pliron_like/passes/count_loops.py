"""Rewrites loops into the one form whose rounds later passes can count: `k < limit`, `k += step`.

    for k in (0..n).rev()                    for t in 0..n, with k = n - 1 - t
    for (x, y) in a.iter().zip(b)            for t in 0..min(a.len(), b.len())
    for k in i - r..=i + r                   for t in 0..2 * r + 1, with k = i - r + t
    for k in (i..n).step_by(s)               k = i; while k < n { ..; k += s }

The last two are right only if the counter cannot wrap. Ranges may show that, or the caller may.
"""

from __future__ import annotations

from collections.abc import Callable

from oxidec.pliron_like.analysis.conditions import comparison, integer_test
from oxidec.pliron_like.analysis.inductions import Bound, Induction, Inductions
from oxidec.pliron_like.analysis.loops import Loop
from oxidec.pliron_like.analysis.polynomials import Residues
from oxidec.pliron_like.analysis.ranges import Ranges
from oxidec.pliron_like.core.ir import Block, Edge
from oxidec.pliron_like.core.types import I1, Type
from oxidec.pliron_like.core.values import Constant, Value, constant
from oxidec.pliron_like.dialects import cf, mir
from oxidec.pliron_like.passes import evaluate
from oxidec.pliron_like.passes.cancel_terms import Difference, cancel_terms
from oxidec.pliron_like.passes.flatten_branches import choice_of
from oxidec.pliron_like.passes.promote_slots import op_of

HasRoom = Callable[[Value, Value, bool, Block], bool]
"""Whether, in a block, a value plus an unsigned distance fits the value's type, signed or not."""


def count_loops(function: mir.Function, oracle: Callable[[], HasRoom] | None = None) -> bool:
    """Changes no edges, and leaves constant branches and dead code for `tidy`.

    `oracle` is called after terms have been cancelled, so that it knows of no erased value.
    """
    ranges = Ranges(function)
    changed = bool(ranges.loops.loops) and cancel_terms(function)
    ranges = Ranges(function) if changed else ranges
    has_room = oracle() if oracle and ranges.loops.loops else None
    for loop in reversed(ranges.loops.loops):
        entries = ranges.loops.entries(loop.header)
        if len(entries) == 1:
            changed |= _Counting(loop, entries[0], ranges, has_room).run()
    return changed


class _Counting:
    def __init__(self, loop: Loop, entry: Edge, ranges: Ranges, has_room: HasRoom | None) -> None:
        self._loop, self._entry, self._ranges, self._asked = loop, entry, ranges, has_room
        self._before = mir.FunctionBuilder.before(entry.owner)
        self._found = Inductions(loop, entry)

    def run(self) -> bool:
        changed = self._step_plainly()
        if not (bounds := list(self._found.bounds())):
            return changed
        first = bounds[0]
        is_rising = not first.induction.falls and first.predicate != "ne"
        if is_rising and (width := self._width(first)):
            self._count_from_zero([first], [width])
        elif counts := self._counts(bounds, fewest=1 + is_rising):
            self._count_from_zero(bounds, counts)
        elif is_rising:
            return self._keep_counter(first) or changed
        else:
            return changed
        return True

    # Values before the loop.

    def _early(self, value: Value) -> Value:
        """An invariant, computed before the loop. Its promises not to wrap may not hold there."""
        if not (self._loop.defines(value) and value.producer):
            return value
        op = value.producer.copy([self._early(operand) for operand in value.producer.operands])
        if isinstance(op, mir.Wrapping):
            op.no_wrap = ""
        return self._before.value(op)

    def _binary(self, kind: type[mir.IntegerBinary], left: Value, right: Value | int) -> Value:
        right = constant(left.type, right) if isinstance(right, int) else right
        if kind in (mir.Add, mir.Sub, mir.UMax) and right is constant(left.type, 0):
            return left
        op = kind(left, right)
        return evaluate.result(op, op.operands) or self._before.value(op)

    def _has_room(self, value: Value, distance: Value, signed: bool) -> bool:
        largest = self._ranges.largest
        top = value.signed if signed and isinstance(value, Constant) else largest(value)
        if top + largest(distance) <= value.type.mask >> signed:
            return True
        return bool(self._asked and self._asked(value, distance, signed, self._entry.source))

    def _ends(self, bound: Bound) -> tuple[Value, Value] | None:
        """The lower end and the higher: one is the first value tested, the other the first out."""
        first = self._binary(mir.Add, bound.induction.start, self._early(bound.offset))
        low, high = first, self._early(bound.limit)
        low, high = (high, low) if bound.induction.falls else (low, high)
        if bound.predicate[1:] != "le":
            return low, high
        one, lowest = constant(low.type, 1), bound.is_signed << low.type.bits - 1
        if bound.induction.falls and isinstance(low, Constant) and low.bits != lowest:
            return self._binary(mir.Sub, low, one), high
        may_end = bound.stops_at_limit or not bound.induction.falls
        if may_end and self._has_room(high, one, bound.is_signed):
            return low, self._binary(mir.Add, high, one)
        return None

    def _counts(self, bounds: list[Bound], fewest: int) -> list[Value]:
        """How many rounds each of the first bounds allows, if that is known of enough of them."""
        counts: list[Value] = []
        for bound in bounds if len(bounds) >= fewest else ():
            if not (bound.induction.is_by_one and (ends := self._ends(bound))):
                break
            low, high = ends
            if bound.predicate != "ne":
                high = self._binary(mir.SMax if bound.is_signed else mir.UMax, high, low)
            counts.append(self._binary(mir.Sub, high, low))
        if any(isinstance(count, Constant) for count in counts):
            del counts[1:]  # The least of several counts would hide that one from the unroller.
        return counts if len(counts) >= fewest else []

    def _width(self, bound: Bound) -> Value | None:
        """The rounds of a loop over a window, which do not depend on where that lies."""
        start = bound.induction.start
        is_plain = bound.induction.is_by_one and bound.offset is constant(start.type, 0)
        if not (is_plain and Difference(bound.limit, start).is_simpler):
            return None
        if not (ends := self._ends(bound)):
            return None
        width = Difference(ends[1], start).emit(self._before)
        return width if self._has_room(start, width, bound.is_signed) else None

    # Rewrites.

    def _step_plainly(self) -> bool:
        """`step_by` goes on to `if n - k > s { k + s } else { n }`, so as not to wrap."""
        branch = self._loop.header.terminator
        test = integer_test(branch.condition) if isinstance(branch, cf.Branch) else None
        if not test or test.predicate[1:] != "lt" or branch.edges[1].target in self._loop.blocks:
            return False
        counter, limit = test.operands
        following = self._found.following(counter)
        if not following or not (step := _stride(following, counter, limit)):
            return False
        # Past the end, the counter will no longer be the limit, so only the body may see it.
        body, dominates = branch.edges[0].target, self._ranges.dominators.dominates
        places = (op_of(user).block for user in counter.users if user is not test)
        if not all(
            place and dominates(body, place) for place in places
        ) or self._ranges.loops.entries(body) != [branch.edges[0]]:
            return False
        if not (self._found.is_invariant(step) and self._found.is_invariant(limit)):
            return False
        step = self._early(step)
        if not self._has_room(self._early(limit), step, test.predicate[0] == "s"):
            return False
        step = self._before.resize(step, counter.type)
        plain = mir.FunctionBuilder.before(branch).value(mir.Add(counter, step))
        for edge in self._loop.back_edges:
            edge.set_operand(self._found.positions[counter], plain)
        self._found = Inductions(self._loop, self._entry)
        return True

    def _keep_counter(self, bound: Bound) -> bool:
        """For a bound that rises, by any step."""
        counter, predicate, limit = bound.induction, bound.predicate, bound.limit
        if bound.stops_at_limit:
            if not (ends := self._ends(bound)):
                return False
            predicate, limit = "slt" if bound.is_signed else "ult", ends[1]
        is_new = counter.value not in self._ranges.counters
        if is_new:
            start = self._binary(mir.Add, counter.start, self._early(bound.offset))
            counter = self._new_counter(start, counter.step)
            self._test(bound, predicate, counter.value, self._early(limit))
        return self._derive_others(counter, may_wrap=predicate[1:] == "le") or is_new

    def _count_from_zero(self, bounds: list[Bound], counts: list[Value]) -> None:
        type: Type = max((count.type for count in counts), key=lambda each: each.bits)
        least, *others = (self._before.resize(count, type) for count in counts)
        for count, bound in zip(others, bounds[1:], strict=False):
            least = self._binary(mir.UMin, least, count)
            branch = bound.stay.owner
            branch.set_operand(0, constant(I1, bound.stay is branch.edges[0]))
        counter = self._new_counter(constant(type, 0), constant(type, 1))
        self._test(bounds[0], "ult", counter.value, least)
        self._derive_others(counter, may_wrap=False)

    def _new_counter(self, start: Value, step: Value) -> Induction:
        header = self._loop.header
        value = header.add_argument(start.type)
        b = mir.FunctionBuilder.before(header.terminator)
        following = b.value(mir.Add(value, self._early(step)))
        for edge in header.incoming:
            edge.append_operand(start if edge is self._entry else following)
        return Induction(value, start, step, False)

    def _test(self, old: Bound, predicate: mir.IntegerPredicate, low: Value, high: Value) -> None:
        branch = self._loop.header.terminator
        test = mir.FunctionBuilder.before(branch).value(mir.ICmp(predicate, low, high))
        branch.set_operand(0, test)
        branch.edges = sorted(branch.edges, key=lambda edge: edge is not old.stay)

    def _derive_others(self, counter: Induction, *, may_wrap: bool) -> bool:
        """Computes from the counter each other induction that keeps pace with it."""
        b, changed = mir.FunctionBuilder.before(next(iter(self._loop.header))), False
        for other in self._found.all.values():
            type = other.value.type
            is_in_step = other.step is counter.step
            is_scaled = counter.is_by_one and not (may_wrap and type.bits > counter.value.type.bits)
            if other.value is counter.value or not (is_in_step or is_scaled):
                continue
            moved = b.resize(b.value(mir.Sub(counter.value, counter.start)), type)
            if not is_in_step:
                moved = b.value(mir.Mul(moved, self._early(other.step)))
            move = mir.Sub if other.falls else mir.Add
            other.value.replace_with(b.value(move(other.start, moved)))
            changed = True
        return changed


def _stride(following: Value, counter: Value, limit: Value) -> Value | None:
    """`s`, which may be wider than the counter, in `if n - k > s { k + s } else { n }`."""
    choice = choice_of(following)
    test = choice and integer_test(choice[0])
    if not (choice and test and choice[2] is limit):
        return None
    predicate, step, distance = comparison(test, True)
    if isinstance(distance.producer, mir.ZeroExtend):
        distance = distance.producer.source
    gap, move = distance.producer, choice[1].producer
    if predicate != "ult" or not (isinstance(gap, mir.Sub) and isinstance(move, mir.Add)):
        return None
    is_step = _is_cut_from(move.rhs, step)
    return step if gap.operands == [limit, counter] and move.lhs is counter and is_step else None


def _is_cut_from(narrow: Value, wide: Value) -> bool:
    residues = Residues(narrow.type.bits)
    return residues.of(narrow) == residues.of(wide)
