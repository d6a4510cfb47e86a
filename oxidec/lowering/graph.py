"""The shape of a body's control flow, and where its locals' values can change.

None of this depends on the instance. Pruning a branch only adds to what dominates a block, so
what holds here holds of the blocks that are lowered.
"""

from __future__ import annotations

from bisect import bisect_right
from functools import cache

from oxidec.mir.body import Body
from oxidec.mir.instance.usage import usage_of

ENTRY = -1
"""Stands before block 0, and is where the arguments are written."""


class Graph:
    def __init__(self, body: Body) -> None:
        successors = {i: block.terminator.successors() for i, block in enumerate(body.blocks)}
        successors[ENTRY] = (0,)
        self.order = _reverse_postorder(successors)
        rank = {block: position for position, block in enumerate(self.order)}
        self._predecessors: dict[int, list[int]] = {block: [] for block in self.order}
        self.loop_headers = set()
        for block in self.order:
            for target in successors[block]:
                if rank[target] <= rank[block]:
                    self.loop_headers.add(target)
                self._predecessors[target].append(block)
        self.dominator = _immediate_dominators(self._predecessors, rank)
        self.frontiers = self._dominance_frontiers()
        self.first, self.after = self._dominator_intervals()
        self.rewritten = _rewritten_locals(body)
        self._writers = usage_of(body).writers
        self._changes: dict[int, Changes] = {}

    def changes(self, local: int) -> Changes:
        if local not in self._changes:
            writers = [block for block in self._writers.get(local, ()) if block in self.first]
            self._changes[local] = Changes(self, writers)
        return self._changes[local]

    def dominates(self, upper: int, lower: int) -> bool:
        return self.first[upper] <= self.first[lower] < self.after[upper]

    def _dominance_frontiers(self) -> dict[int, list[int]]:
        frontiers: dict[int, list[int]] = {block: [] for block in self.order}
        for block in self.order[1:]:
            for runner in self._predecessors[block]:
                while runner != self.dominator[block] and frontiers[runner][-1:] != [block]:
                    frontiers[runner].append(block)
                    runner = self.dominator[runner]
        return frontiers

    def _dominator_intervals(self) -> tuple[dict[int, int], dict[int, int]]:
        """Numbers the dominator tree in preorder: a block dominates `first` up to `after`."""
        sizes = dict.fromkeys(self.order, 1)
        for block in reversed(self.order[1:]):
            sizes[self.dominator[block]] += sizes[block]
        first, after = {ENTRY: 0}, {ENTRY: 1}
        for block in self.order[1:]:
            parent = self.dominator[block]
            first[block], after[block] = after[parent], after[parent] + 1
            after[parent] += sizes[block]
        return first, after


graph_of = cache(Graph)


class Changes:
    """The blocks that write one local, and the `merges` where different values of it can meet."""

    def __init__(self, graph: Graph, writers: list[int]) -> None:
        self._graph = graph
        self.merges: set[int] = set()
        pending = list(set(writers))
        while pending:
            fresh = [block for block in graph.frontiers[pending.pop()] if block not in self.merges]
            self.merges.update(fresh)
            pending += fresh
        self._blocks = sorted({ENTRY, *writers, *self.merges}, key=graph.first.__getitem__)
        self._above: dict[int, int] = {}
        for previous, block in zip(self._blocks, self._blocks[1:], strict=False):
            self._above[block] = self._climb(previous, block)

    def nearest(self, block: int) -> int:
        """The last of these blocks that every path to the end of `block` passes."""
        first = self._graph.first
        position = bisect_right(self._blocks, first[block], key=first.__getitem__)
        return self._climb(self._blocks[position - 1], block)

    def _climb(self, candidate: int, block: int) -> int:
        while not self._graph.dominates(candidate, block):
            candidate = self._above[candidate]
        return candidate


def _reverse_postorder(successors: dict[int, tuple[int, ...]]) -> list[int]:
    finished, seen = [], {ENTRY}
    stack = [(ENTRY, reversed(successors[ENTRY]))]
    while stack:
        block, rest = stack[-1]
        following = next((target for target in rest if target not in seen), None)
        if following is None:
            finished.append(block)
            stack.pop()
        else:
            seen.add(following)
            stack.append((following, reversed(successors[following])))
    return finished[::-1]


def _immediate_dominators(
    predecessors: dict[int, list[int]], rank: dict[int, int]
) -> dict[int, int]:
    """One pass in reverse postorder is enough, because Rust's control flow is reducible."""
    dominator: dict[int, int] = {}
    for block in list(rank)[1:]:
        *others, common = [source for source in predecessors[block] if rank[source] < rank[block]]
        for other in reversed(others):
            while other != common:
                if rank[other] > rank[common]:
                    other = dominator[other]
                else:
                    common = dominator[common]
        dominator[block] = common
    return dominator


def _rewritten_locals(body: Body) -> set[int]:
    """Any other local has one write, which dominates all that read it."""
    usage = usage_of(body)
    rewritten = {
        local
        for local, blocks in usage.writers.items()
        if len(blocks) > 1 or 0 < local <= body.arg_count
    }
    if any(decl.role == "drop_flag" for decl in body.locals):
        # Drop elaboration reads a variant where only a flag says that it has been written.
        rewritten |= usage.inspected
    return rewritten | usage.partly_written
