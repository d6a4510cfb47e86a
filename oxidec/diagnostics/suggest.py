"""Finds the name that a misspelling most likely meant."""

from __future__ import annotations

from collections.abc import Iterable


def edit_distance(left: str, right: str) -> int:
    """Counts insertions, deletions, substitutions and swaps of neighbours."""
    before: list[int] = []
    previous = list(range(len(right) + 1))
    for i, a in enumerate(left, 1):
        row = [i]
        for j, b in enumerate(right, 1):
            cost = min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a != b))
            if i > 1 and j > 1 and a == right[j - 2] and left[i - 2] == b:
                cost = min(cost, before[j - 2] + 1)
            row.append(cost)
        before, previous = previous, row
    return previous[-1]


def closest(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate nearest to `name`, if at most a third of its characters differ."""
    allowed = max(len(name), 3) // 3
    ranked = [
        (0 if other.lower() == name.lower() else edit_distance(name, other), other)
        for other in set(candidates)
        if other != name and abs(len(other) - len(name)) <= allowed
    ]
    distance, best = min(ranked, default=(allowed + 1, ""))
    return best if distance <= allowed else None
