"""The count that bounds a proof, so that its verdict does not depend on the machine's speed."""

from __future__ import annotations

STEPS = 400_000
"""A step is an op followed, a node of a condition built, or a pair of accesses compared."""
SOLVER_UNITS_A_STEP = 25
SOLVER_UNITS_A_QUESTION = 1_000_000
"""Of z3's `rlimit`."""


class OutOfEffort(Exception):
    pass


class Effort:
    def __init__(self, steps: int = STEPS) -> None:
        self.left = steps

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfEffort
