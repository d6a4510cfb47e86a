"""How a walk treats loops. Each way is sound, and the next is tried only while there is doubt."""

from __future__ import annotations

from oxidec.support.node import Node


class Tactic(Node):
    is_thorough: bool = True
    """Whether to be more exact about loops, which leaves the solver more to do."""
    peels: bool = False
    """Whether a summary starts at the second iteration, from which `step_by` takes even steps."""
    most_iterations: int = 33
    """Of an unrolled loop."""
    most_open_iterations: int = 2
    """How often an unrolled loop with a barrier may go round without its test being settled."""
    most_suspects: int = 1
    """How many pairs in one memory are searched for a witness before the verdict is doubt."""


TACTICS = (
    Tactic(is_thorough=False, most_suspects=4),
    Tactic(most_suspects=4),
    # A stride that doubles or halves, up to a bound known only at run time, becomes constants.
    Tactic(most_iterations=257, most_open_iterations=33),
    Tactic(peels=True),
)
