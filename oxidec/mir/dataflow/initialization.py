"""Which move paths may hold a value, and which may not, at each point of a body."""

from __future__ import annotations

from oxidec.mir.dataflow.engine import solve_forward
from oxidec.mir.dataflow.move_paths import Event, MoveData


class Initialization:
    """The states at the start of each block. `after` steps them through the block's events."""

    def __init__(self, moves: MoveData) -> None:
        body = moves.body
        filled, emptied = [], []
        for events in moves.events:
            gen = kill = 0
            for event in events:
                gen, kill = after(event, gen, kill)
            filled.append(gen)
            emptied.append(kill)
        self.arguments = 0
        """The paths that hold a value on entry."""
        for root in moves.roots[1 : body.arg_count + 1]:
            if root is not None:
                self.arguments |= root.mask
        others = (1 << len(moves.paths)) - 1 & ~self.arguments
        self.maybe_init = solve_forward(body, self.arguments, filled, emptied)
        self.maybe_uninit = solve_forward(body, others, emptied, filled)


def after(event: Event, maybe_init: int, maybe_uninit: int) -> tuple[int, int]:
    mask = event.path.mask
    if event.kind == "init":
        return maybe_init | mask, maybe_uninit & ~mask
    return maybe_init & ~mask, maybe_uninit | mask
