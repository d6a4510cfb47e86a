"""Follows one arbitrary thread along every path, and records its accesses and its barriers.

A check that leads to a panic adds a fact, and leaves the guard alone: a panic ends the launch, so
it parts no threads. A short loop is unrolled, and any other is left to `loops`.
"""

from __future__ import annotations

from heapq import heappop, heappush

from oxidec.pliron_like.analysis.loops import Loop
from oxidec.pliron_like.analysis.polynomials import Polynomial, number
from oxidec.pliron_like.core.fields import PURE
from oxidec.pliron_like.core.ir import Block, Edge, Op
from oxidec.pliron_like.core.types import I1, PTR
from oxidec.pliron_like.core.values import Constant, Undefined, Value
from oxidec.pliron_like.dialects import cf, gpu, mir
from oxidec.simt.proof.arithmetic import Arithmetic
from oxidec.simt.proof.conditions import ALWAYS, NEVER, Condition
from oxidec.simt.proof.constants import constant_entry
from oxidec.simt.proof.launch import AnyLaunch
from oxidec.simt.proof.loops import Exits, Round, Summary
from oxidec.simt.proof.memory import HIGHEST_ADDRESS, Memory
from oxidec.simt.proof.paths import (
    Access,
    Arrival,
    Divergence,
    Path,
    Setting,
    any_of,
    merge,
    select_values,
)
from oxidec.simt.proof.shape import Shape
from oxidec.simt.proof.tactics import Tactic
from oxidec.simt.proof.terms import PRIVATE, Terms, shifted
from oxidec.simt.proof.touches import is_barrier, touches

_MOST_OPEN_ITERATIONS = 2
"""How often an unrolled loop without a barrier may go round without its test being settled."""
_MOST_UNROLLING_STEPS = 20_000


class Walk:
    def __init__(
        self, terms: Terms, launch: AnyLaunch, memory: Memory, shape: Shape, tactic: Tactic
    ) -> None:
        self.accesses: list[Access] = []
        self.divergences: list[Divergence] = []
        self.branches: list[tuple[Condition, Op]] = []
        """Each branch that may part the threads of a block, with its condition."""
        self.summaries: dict[Loop, Summary] = {}
        self._terms = terms
        self._launch = launch
        self._memory = memory
        self._shape = shape
        self._tactic = tactic
        self._rolled = set(
            filter(shape.only_fills_slices, () if tactic.is_thorough else shape.loops.values())
        )
        self._values: dict[Value, Polynomial] = {}

    def run(self) -> None:
        entry, values = self._memory.kernel.body.entry, dict(self._launch.arguments)
        for position, argument in enumerate(entry.arguments):
            if argument.type is PTR:
                values[argument] = number(self._memory.base(position))
        start = Arrival(None, entry, Path(ALWAYS, self._launch.facts, {}), values)
        self._follow(start, None, Setting())

    def _follow(self, start: Arrival, loop: Loop | None, setting: Setting) -> Round:
        """To the end of the kernel, or of one iteration of `loop`."""
        terms, shape = self._terms, self._shape
        waiting, queue = {start.target: [start]}, [shape.dominators.number[start.target]]
        again: list[Arrival] = []
        exits: list[tuple[Arrival, dict[Value, Polynomial]]] = []
        while queue:
            block = shape.dominators.order[heappop(queue)]
            arrival, inner = merge(terms, waiting.pop(block)), shape.loops.get(block)
            if inner is None or inner is loop:
                departures = self._block(arrival, setting)
            else:
                departures = self._loop(arrival, inner, setting)
            for each in departures:
                if loop and each.target is loop.header:
                    again.append(each)
                elif loop and each.target not in loop.blocks:
                    assert each.source is not None
                    kept = shape.leaving(loop, each.source)
                    exits.append((each, {v: self._values[v] for v in kept if v in self._values}))
                else:
                    if each.target not in waiting:
                        heappush(queue, shape.dominators.number[each.target])
                    waiting.setdefault(each.target, []).append(each)
        return Round(merge(terms, again) if again else None, exits)

    def _loop(self, entry: Arrival, loop: Loop, setting: Setting) -> list[Arrival]:
        exits = None if loop in self._rolled else self._unrolled(entry, loop, setting)
        if exits is None:
            self._rolled.add(loop)
            exits = self._summarised(entry, loop, setting)
        options = [(arrival.path.guard, kept) for arrival, kept in exits]
        self._values.update(select_values(self._terms, options))
        return [arrival for arrival, _ in exits]

    def _summarised(self, entry: Arrival, loop: Loop, setting: Setting) -> Exits:
        if loop not in self.summaries:
            parts = self._shape, self._launch.block, self._follow, self.accesses, self._tactic
            self.summaries[loop] = Summary(self._terms, loop, *parts)
        # A summary counts from 0, and what is loaded in an iteration is named after its count.
        first = self._round(entry, loop, setting, -1) if self._tactic.peels else Round(entry, [])
        return first.exits + (self.summaries[loop].run(first.again, setting) if first.again else [])

    def _round(self, entry: Arrival, loop: Loop, setting: Setting, iteration: int) -> Round:
        counters = (*setting.counters, number(iteration))
        inside = Setting(counters, setting.depth, setting.is_recorded, setting.parting)
        return self._follow(entry, loop, inside)

    def _unrolled(self, entry: Arrival, loop: Loop, setting: Setting) -> Exits | None:
        accesses, divergences = len(self.accesses), len(self.divergences)
        least_left = self._terms.effort.left - _MOST_UNROLLING_STEPS
        exits, still_open, most_open = [], 0, _MOST_OPEN_ITERATIONS
        if self._shape.has_barrier(loop):
            most_open = self._tactic.most_open_iterations
        for iteration in range(self._tactic.most_iterations):
            round = self._round(entry, loop, setting, iteration)
            exits += round.exits
            if round.again is None:
                return exits
            still_open += round.again.path.guard != entry.path.guard
            if still_open > most_open or self._terms.effort.left < least_left:
                break
            entry = round.again
        del self.accesses[accesses:], self.divergences[divergences:]
        return None

    def _block(self, arrival: Arrival, setting: Setting) -> list[Arrival]:
        block, path, ops = arrival.target, arrival.path, self._shape.ops[arrival.target]
        self._terms.effort.spend(1 + len(ops))
        for argument in block.arguments:
            self._values.pop(argument, None)
        self._values.update(arrival.values)
        arithmetic = Arithmetic(self._terms, path.given)
        for op in ops:
            if is_barrier(op):
                self._note_barrier(op, path, setting)
                path = Path(
                    path.guard, path.facts, shifted(path.epoch, int(isinstance(op, gpu.Barrier)))
                )
                continue
            if setting.is_recorded and op in self._shape.events:
                self._note_accesses(op, path, arithmetic, setting)
            if self._shape.needed.intersection(op.results):
                results = self._results(op, arithmetic, setting)
                self._values.update(zip(op.results, results, strict=True))
        return self._leave(block, path, arithmetic, setting)

    def _leave(
        self, block: Block, path: Path, arithmetic: Arithmetic, setting: Setting
    ) -> list[Arrival]:
        logic, panicking, facts = self._terms.logic, self._shape.panicking, path.facts
        ways: list[tuple[Edge, Condition]] = []
        for edge, condition in self._ways(block.terminator, arithmetic, setting):
            if edge.target not in panicking or block in panicking:
                ways.append((edge, condition))
                continue
            if panicking[edge.target] and setting.is_recorded and condition != NEVER:
                failing = Path(path.guard, (*path.facts, condition), path.epoch)
                self._follow(self._along(edge, failing), None, setting)
            if condition != NEVER:
                facts += (logic.negated(condition),)
        if ways and len(ways) < len(block.terminator.edges):
            others = any_of(self._terms, [condition for _, condition in ways[:-1]])
            ways[-1] = ways[-1][0], logic.negated(others)
        self.branches += [(c, block.terminator) for _, c in ways if self._terms.condition_varies(c)]
        guards = [(edge, logic.both(condition, path.guard)) for edge, condition in ways]
        return [self._along(e, Path(g, facts, path.epoch)) for e, g in guards if g != NEVER]

    def _ways(
        self, last: Op, arithmetic: Arithmetic, setting: Setting
    ) -> list[tuple[Edge, Condition]]:
        terms = self._terms
        if isinstance(last, cf.Branch):
            taken = arithmetic.truth(self._term(last.condition, setting))
            return [(last.if_true, taken), (last.if_false, terms.logic.negated(taken))]
        if isinstance(last, cf.Switch):
            key = arithmetic.unsigned(self._term(last.selector, setting), last.selector.type.bits)
            ways, rest = [], ALWAYS
            for edge, wanted in zip(last.cases, last.keys, strict=True):
                matches = terms.equal(key, number(wanted))
                ways.append((edge, terms.logic.both(rest, matches)))
                rest = terms.logic.both(rest, terms.logic.negated(matches))
            return [*ways, (last.otherwise, rest)]
        return [(edge, ALWAYS) for edge in last.edges]

    def _along(self, edge: Edge, path: Path) -> Arrival:
        values: dict[Value, Polynomial] = {
            argument: term
            for argument, passed in zip(edge.target.arguments, edge.operands, strict=True)
            if argument in self._shape.needed and (term := self._defined(passed)) is not None
        }
        return Arrival(edge.source, edge.target, path, values)

    def _defined(self, value: Value) -> Polynomial | None:
        if isinstance(value, Constant):
            return number(value.bits if value.type in (I1, PTR) else value.signed)
        return None if isinstance(value, Undefined) else self._values.get(value)

    def _term(self, value: Value, setting: Setting) -> Polynomial:
        term = self._defined(value)
        return self._unknown(value, setting) if term is None else term

    def _unknown(self, value: Value, setting: Setting) -> Polynomial:
        high = HIGHEST_ADDRESS if value.type is PTR else value.type.mask
        return self._terms.free(0, high, PRIVATE, setting.depth)

    def _results(self, op: Op, arithmetic: Arithmetic, setting: Setting) -> list[Polynomial]:
        memory = self._memory
        if isinstance(op, gpu.Register):
            return [self._launch.register(op.register)]
        if isinstance(op, (mir.Slot, mir.AddressOf, gpu.SharedArray)):
            return [number(memory.base(next(iter(memory.roots(op.address)))))]
        if isinstance(op, mir.Load) and not op.volatile and op.type is not PTR:
            return [self._loaded(op, setting)]
        if _is_function_of_terms(op, memory):
            return arithmetic.results(op, [self._term(value, setting) for value in op.operands])
        return [self._unknown(value, setting) for value in op.results]

    def _loaded(self, load: mir.Load, setting: Setting) -> Polynomial:
        """Until the first race, threads that read one address between two barriers read alike."""
        roots, address = self._memory.roots(load.address), self._term(load.address, setting)
        if len(roots) == 1 and isinstance(table := next(iter(roots)), mir.Global):
            offset = shifted(address, -self._memory.base(table))
            if (entry := constant_entry(self._terms, table, offset, load.type)) is not None:
                return entry
        if roots and all(map(self._memory.is_constant, roots)):
            return self._terms.compound("apply", load.type, (address,), 0, load.type.mask)
        if roots and all(root in self._memory.proved for root in roots):
            parts = (address, *self._launch.block, *setting.counters)
            return self._terms.compound("apply", load, parts, 0, load.type.mask)
        return self._unknown(load.value, setting)

    def _note_barrier(self, barrier: Op, path: Path, setting: Setting) -> None:
        deciding = filter(self._terms.condition_varies, (*setting.parting, path.guard))
        if setting.is_recorded:
            self.divergences += [Divergence(barrier, each, path.given) for each in deciding]

    def _note_accesses(self, op: Op, path: Path, arithmetic: Arithmetic, setting: Setting) -> None:
        for touch in touches(op):
            if roots := self._memory.proved_roots(touch.address):
                if isinstance(touch.size, int):
                    size = number(touch.size)
                else:
                    size = arithmetic.unsigned(self._term(touch.size, setting), 64)
                address = self._term(touch.address, setting)
                self.accesses.append(
                    Access(op, roots, address, size, touch.writes, path.given, path.epoch)
                )


def _is_function_of_terms(op: Op, memory: Memory) -> bool:
    """A pointer's term is not its address, and an instruction may read any register."""
    if isinstance(op, (mir.Offset, mir.Select)):
        return True
    if isinstance(op, mir.ICmp) and op.lhs.type is PTR:
        return memory.can_compare(op.lhs, op.rhs)
    if any(value.type is PTR for value in (*op.operands, *op.results)):
        return False
    return bool(op.spec.libdevice) if isinstance(op, gpu.Instruction) else bool(op.traits & PURE)
