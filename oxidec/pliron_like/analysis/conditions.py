"""What the outcome of a condition says about the values in it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from oxidec.pliron_like.core.values import TRUE, Value
from oxidec.pliron_like.dialects import mir

Comparison = tuple[mir.IntegerPredicate, Value, Value]
"""Its predicate is `eq`, `ne`, or one of the four that say that the first value is the lower."""

_NEGATED = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}


def comparison(test: mir.ICmp, outcome: bool) -> Comparison:
    """What holds if `test` has this outcome."""
    sign, relation = test.predicate[:-2], test.predicate[-2:]
    relation = relation if outcome else _NEGATED[relation]
    predicate = cast(mir.IntegerPredicate, sign + relation.replace("g", "l"))
    return (predicate, test.rhs, test.lhs) if "g" in relation else (predicate, test.lhs, test.rhs)


def conjuncts(condition: Value, outcome: bool) -> Iterator[tuple[Value, bool]]:
    """The simplest conditions that together say that `condition` has this outcome."""
    op = condition.producer
    if isinstance(op, mir.And if outcome else mir.Or):
        for part in op.operands:
            yield from conjuncts(part, outcome)
    elif isinstance(op, mir.Xor) and op.rhs is TRUE:
        yield from conjuncts(op.lhs, not outcome)
    else:
        yield condition, outcome


def integer_test(condition: Value) -> mir.ICmp | None:
    test = condition.producer
    return test if isinstance(test, mir.ICmp) and test.lhs.type.kind == "integer" else None
