"""The rules that are checked on THIR and MIR, apart from borrows."""

from __future__ import annotations

from oxidec.mir.checks.patterns import check_patterns
from oxidec.mir.checks.unsafety import check_unsafety
from oxidec.resolve.defs import Def
from oxidec.typeck import thir
from oxidec.typeck.body import thir_body
from oxidec.typeck.query import query

__all__ = ["check_source"]


@query
def check_source(root: Def) -> bool:
    """Checks the patterns and unsafe operations of a body and its closures.

    Returns whether MIR can be built for them, which a missing `unsafe` does not prevent.
    """
    body = thir_body(root)
    if body.has_errors or not _patterns_are_sound(body):
        return False
    check_unsafety(body)
    return True


def _patterns_are_sound(body: thir.Body) -> bool:
    nested = [thir_body(each) for each in body.nested]
    verdicts = [
        check_patterns(body),
        *[not b.has_errors and _patterns_are_sound(b) for b in nested],
    ]
    return all(verdicts)
