"""Solves "may" dataflow problems whose state is a set of bits, held in an `int`.

A block's effect is `state & ~kill | gen`, and paths join by union. Blocks are numbered in reverse
postorder, so taking the lowest pending one (the highest, going backwards) settles code without
loops in one pass. A "must" problem is solved as its complement.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush

from oxidec.mir.body import Body


def successors_of(body: Body) -> list[tuple[int, ...]]:
    return [block.terminator.successors() for block in body.blocks]


def predecessors_of(body: Body) -> list[list[int]]:
    predecessors: list[list[int]] = [[] for _ in body.blocks]
    for index, block in enumerate(body.blocks):
        for successor in block.terminator.successors():
            predecessors[successor].append(index)
    return predecessors


def solve_forward(body: Body, entry: int, gen: Sequence[int], kill: Sequence[int]) -> list[int]:
    """The state at the start of each block."""
    states = [0] * len(body.blocks)
    states[0] = entry
    _propagate(states, successors_of(body), gen, kill, 1)
    return states


def solve_backward(body: Body, gen: Sequence[int], kill: Sequence[int]) -> list[int]:
    """The state at the end of each block."""
    states = [0] * len(body.blocks)
    _propagate(states, predecessors_of(body), gen, kill, -1)
    return states


def _propagate(
    states: list[int],
    edges: Sequence[Sequence[int]],
    gen: Sequence[int],
    kill: Sequence[int],
    direction: int,
) -> None:
    pending = sorted(direction * block for block in range(len(states)))
    is_pending = [True] * len(states)
    while pending:
        block = direction * heappop(pending)
        is_pending[block] = False
        state = states[block]
        if kill[block]:
            state &= ~kill[block]
        if gen[block]:
            state |= gen[block]
        for neighbour in edges[block]:
            before = states[neighbour]
            joined = before | state if before else state
            if joined != before:
                states[neighbour] = joined
                if not is_pending[neighbour]:
                    is_pending[neighbour] = True
                    heappush(pending, direction * neighbour)


def members(bits: int) -> Iterator[int]:
    """The positions of the set bits, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
