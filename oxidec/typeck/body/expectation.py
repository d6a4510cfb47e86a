"""What the surroundings of an expression suggest about its type."""

from __future__ import annotations

from oxidec.support.node import Node
from oxidec.typeck.ty import Ty


class Hint(Node):
    """A type that the expression need not coerce to: a cast's target, or an unsized type."""

    ty: Ty


Expectation = Ty | Hint | None
"""A bare type is one that the expression will be coerced to."""


def required_type(expected: Expectation) -> Ty | None:
    return None if isinstance(expected, Hint) else expected


def hinted_type(expected: Expectation) -> Ty | None:
    return expected.ty if isinstance(expected, Hint) else expected
