"""Points: the statements and terminators of a body, numbered in the order of its blocks.

Blocks are in reverse postorder, so control goes to a lower point only at the header of a loop.
A fact that holds "at" a point holds on entry to it.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from oxidec.mir import body as mir
from oxidec.mir.dataflow.engine import members, predecessors_of, solve_backward, solve_forward

Change = tuple[int, int, bool]
"""A point, a fact, and whether that point makes the fact true or false."""

Ranges = list[int]
"""A set of points: the ascending points at which it starts, ends, starts again, and so on."""


def covers(ranges: Sequence[int], point: int) -> bool:
    return bisect_right(ranges, point) & 1 == 1


class Points:
    def __init__(self, body: mir.Body) -> None:
        self.body = body
        self.starts = [0]
        """The first point of each block, and then the number of points."""
        for block in body.blocks:
            self.starts.append(self.starts[-1] + len(block.statements) + 1)

    @cached_property
    def predecessors(self) -> list[list[int]]:
        return predecessors_of(self.body)

    @cached_property
    def loop_headers(self) -> list[int]:
        pairs = enumerate(self.predecessors)
        return [self.starts[block] for block, before in pairs if before and max(before) >= block]

    def block_of(self, point: int) -> int:
        return bisect_right(self.starts, point) - 1

    def at(self, point: int) -> mir.Statement | mir.Terminator:
        index = self.block_of(point)
        block, position = self.body.blocks[index], point - self.starts[index]
        return block.statements[position] if position < len(block.statements) else block.terminator

    def after(self, point: int) -> list[int]:
        here = self.at(point)
        if isinstance(here, mir.Statement):
            return [point + 1]
        return [self.starts[block] for block in here.successors()]

    def before(self, point: int) -> list[int]:
        block = self.block_of(point)
        if point > self.starts[block]:
            return [point - 1]
        return [self.starts[other + 1] - 1 for other in self.predecessors[block]]

    def since(self, changes: list[Change], on_entry: Iterable[int] = ()) -> dict[int, Ranges]:
        """Where some path from the entry last made each fact true. `changes` are in order."""
        return _Sweep(self, changes, on_entry, is_forward=True).run()

    def until(self, changes: list[Change]) -> dict[int, Ranges]:
        """Where some path onwards next makes each fact true, as a use makes a variable live."""
        return _Sweep(self, changes[::-1], (), is_forward=False).run()


class _Sweep:
    """Solves a "may" problem for the blocks, and then reads off each fact's ranges in one pass.

    Only a fact that is true where some block ends gets a bit, which leaves out most temporaries.
    """

    def __init__(
        self, points: Points, changes: list[Change], on_entry: Iterable[int], is_forward: bool
    ) -> None:
        self._points = points
        self._is_forward = is_forward
        self._changes: dict[int, list[Change]] = {}
        for change in changes:
            self._changes.setdefault(points.block_of(change[0]), []).append(change)
        self._bits = {fact: bit for bit, fact in enumerate(on_entry)}
        self._entry = (1 << len(self._bits)) - 1
        self._ranges: dict[int, Ranges] = {}

    def run(self) -> dict[int, Ranges]:
        if not self._changes and not self._entry:
            return {}
        body, starts = self._points.body, self._points.starts
        gen, kill = self._effects()
        if self._is_forward:
            states = solve_forward(body, self._entry, gen, kill)
        else:
            states = solve_backward(body, gen, kill)
        facts, state = list(self._bits), 0
        for block, edge in self._blocks():
            if states[block] != state:
                for bit in members(states[block] ^ state):
                    self._toggle(facts[bit], edge)
                state = states[block]
            if block in self._changes:
                for point, fact, value in self._changes[block]:
                    if len(self._ranges.get(fact, ())) & 1 != value:
                        self._toggle(fact, point + 1)
                state = state & ~kill[block] | gen[block]
        for ranges in self._ranges.values():
            if len(ranges) & 1:
                ranges.append(starts[-1] if self._is_forward else 0)
            if not self._is_forward:
                ranges.reverse()
        return self._ranges

    def _blocks(self) -> Iterator[tuple[int, int]]:
        """Each block in the direction of the flow, with the end of it that is met first."""
        starts = self._points.starts
        if self._is_forward:
            return enumerate(starts[:-1])
        return ((block, starts[block + 1]) for block in reversed(range(len(starts) - 1)))

    def _effects(self) -> tuple[list[int], list[int]]:
        bits, count = self._bits, len(self._points.body.blocks)
        outcomes = {
            block: {fact: value for _, fact, value in changes}
            for block, changes in self._changes.items()
        }
        gen, kill = [0] * count, [0] * count
        for block, outcome in outcomes.items():
            for fact, value in outcome.items():
                if value:
                    gen[block] |= 1 << bits.setdefault(fact, len(bits))
        for block, outcome in outcomes.items():
            for fact, value in outcome.items():
                if not value and fact in bits:
                    kill[block] |= 1 << bits[fact]
        return gen, kill

    def _toggle(self, fact: int, point: int) -> None:
        ranges = self._ranges.setdefault(fact, [])
        if ranges and ranges[-1] == point:
            ranges.pop()
        else:
            ranges.append(point)
