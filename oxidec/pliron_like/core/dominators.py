"""Block orders and dominators. Blocks that the entry does not reach are in neither."""

from __future__ import annotations

from oxidec.pliron_like.core.ir import Block, Region


def reverse_postorder(region: Region) -> list[Block]:
    """Each block comes after its dominators, and after its predecessors outside loops."""
    entry = region.entry
    order = []
    seen = {entry}
    stack = [(entry, reversed(entry.terminator.edges))]
    while stack:
        block, edges = stack[-1]
        for edge in edges:
            target = edge.target
            if target not in seen:
                seen.add(target)
                stack.append((target, reversed(target.terminator.edges)))
                break
        else:
            stack.pop()
            order.append(block)
    order.reverse()
    return order


class Dominators:
    """By the iteration of Cooper, Harvey and Kennedy."""

    def __init__(self, region: Region) -> None:
        self.order = reverse_postorder(region)
        self.number = {block: number for number, block in enumerate(self.order)}
        self._predecessors = [
            sorted((self.number[p] for p in block.predecessors() if p in self.number), reverse=True)
            for block in self.order
        ]
        self._parents = _immediate_dominators(self._predecessors)
        self._sizes = [1] * len(self.order)
        for number in range(len(self.order) - 1, 0, -1):
            self._sizes[self._parents[number]] += self._sizes[number]
        self._starts = [0] * len(self.order)
        next_free = [1] * len(self.order)
        for number in range(1, len(self.order)):
            parent = self._parents[number]
            self._starts[number] = next_free[parent]
            next_free[parent] += self._sizes[number]
            next_free[number] = self._starts[number] + 1

    def parent(self, block: Block) -> Block | None:
        number = self.number[block]
        return self.order[self._parents[number]] if number else None

    def dominates(self, upper: Block, lower: Block) -> bool:
        number = self.number[upper]
        return 0 <= self._starts[self.number[lower]] - self._starts[number] < self._sizes[number]

    def preorder(self) -> list[Block]:
        """The blocks in a walk of the dominator tree, each followed by all that it dominates."""
        return sorted(self.order, key=lambda block: self._starts[self.number[block]])

    def frontiers(self) -> dict[Block, list[Block]]:
        """For each block, the joins at which its dominance ends."""
        found: list[list[Block]] = [[] for _ in self.order]
        for number, predecessors in enumerate(self._predecessors):
            join = self.order[number]
            for runner in predecessors:
                while runner != self._parents[number] and join not in found[runner][-1:]:
                    found[runner].append(join)
                    runner = self._parents[runner]
        return dict(zip(self.order, found, strict=True))


def _immediate_dominators(predecessors: list[list[int]]) -> list[int]:
    """Predecessors come latest first, so that a join after a long chain climbs it only once."""
    parents = [0] + [-1] * (len(predecessors) - 1)
    has_loops = any(sources[0] >= number for number, sources in enumerate(predecessors) if sources)
    changed = True
    while changed:
        changed = False
        for number in range(1, len(predecessors)):
            parent = -1
            for other in predecessors[number]:
                if parents[other] < 0:
                    continue
                while parent >= 0 and other != parent:
                    if other > parent:
                        other = parents[other]
                    else:
                        parent = parents[parent]
                parent = other
            if parents[number] != parent:
                parents[number] = parent
                changed = has_loops
    return parents
