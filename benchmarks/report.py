"""What a benchmark yields, and the table that shows it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass


class Unavailable(Exception):
    """This machine lacks something that a suite needs."""


@dataclass
class Ratio:
    """`ours / peer`, both in `unit`, and the bound that it should keep."""

    name: str
    ours: float
    peer_name: str
    peer: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def value(self) -> float:
        return self.ours / self.peer

    @property
    def holds(self) -> bool:
        is_high_enough = self.at_least is None or self.value >= self.at_least
        return is_high_enough and (self.at_most is None or self.value <= self.at_most)

    @property
    def target(self) -> str:
        if self.at_least is None and self.at_most is None:
            return ""
        bound = f"≤ {self.at_most:g}" if self.at_least is None else f"≥ {self.at_least:g}"
        return bound if self.holds else f"{bound}, missed"


HEADER = "| Measure | oxidec | Peer | Ratio | Target |\n|---|---|---|---|---|"


def row(ratio: Ratio) -> str:
    ours, peer = (f"{_figure(value)} {ratio.unit}" for value in (ratio.ours, ratio.peer))
    cells = (ratio.name, ours, f"{ratio.peer_name}: {peer}", f"{ratio.value:.2f}", ratio.target)
    return f"| {' | '.join(cells)} |"


def table(ratios: Iterable[Ratio]) -> str:
    return "\n".join([HEADER, *map(row, ratios)])


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
