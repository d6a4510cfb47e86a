"""Removes the checks that follow from the branches above them, from ranges and from axioms."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from oxidec.pliron_like.analysis.conditions import comparison, conjuncts, integer_test
from oxidec.pliron_like.analysis.exits import passing_outcome, returning_blocks
from oxidec.pliron_like.analysis.inequalities import Prover
from oxidec.pliron_like.analysis.polynomials import Polynomial, Polynomials, number, plus, times
from oxidec.pliron_like.analysis.ranges import Ranges
from oxidec.pliron_like.core.ir import Block, Op
from oxidec.pliron_like.core.types import I1
from oxidec.pliron_like.core.values import Constant, Value, constant
from oxidec.pliron_like.dialects import cf, mir

Axioms = Callable[[Callable[[Value], Polynomial]], Iterable[Polynomial]]
"""Gives polynomials that are never negative, from those of the function's parameters."""


def prove_checks(function: mir.Function, axioms: Axioms | None = None) -> int:
    """Returns how many branches it has made constant, for `fold` to remove."""
    returning = returning_blocks(function.body)
    if len(returning) == len(function.body.blocks):
        return 0
    ranges = Ranges(function)
    knowledge = _Knowledge(ranges)
    knowledge.prover.axioms += axioms(knowledge.exact) if axioms else ()
    facts, proved = knowledge.prover.facts, []
    heights: dict[Block | None, int] = {}
    for block in ranges.dominators.preorder():
        parent = ranges.dominators.parent(block)
        del facts[heights.get(parent, 0) :]
        if block in returning:
            knowledge.enter(block)
            outcome = passing_outcome(block, returning)
            if outcome is not None and knowledge.implies(block.terminator.operands[0], outcome):
                proved.append((block.terminator, outcome))
        heights[block] = len(facts)
    for branch, outcome in proved:
        branch.set_operand(0, constant(I1, outcome))
    return len(proved)


class _Knowledge(Polynomials):
    """What is known at one point of a walk down the dominator tree."""

    def __init__(self, ranges: Ranges) -> None:
        super().__init__()
        self._ranges = ranges
        self._widened: dict[Op, Polynomial | None] = {}
        self.prover = Prover(lambda atom: ranges.largest(self.atoms[atom]))

    def enter(self, block: Block) -> None:
        if len(block.incoming) == 1:
            (edge,) = block.incoming
            if isinstance(branch := edge.owner, cf.Branch):
                for part, outcome in conjuncts(branch.condition, edge is branch.if_true):
                    if test := integer_test(part):
                        self.prover.facts += self._facts_of(*comparison(test, outcome))
        for op in block:
            if isinstance(op, mir.Extend):
                # Only what is known where it is defined holds for all of its uses.
                is_signed = isinstance(op, mir.SignExtend)
                self._widened[op] = self._within(op.source, op.source.type.mask >> is_signed)
                if self._widened[op] is None and not is_signed:
                    self._widened[op] = self.atom(op.source)
            elif isinstance(op, (mir.URem, mir.UDiv, mir.UMin)):
                self.prover.facts += self._facts_of_result(op)

    def extended(self, op: mir.Extend) -> Polynomial | None:
        return self._widened.get(op)

    def exact(self, value: Value) -> Polynomial:
        """Equal here to the value, read as unsigned."""
        if isinstance(value, Constant):
            return number(value.bits)
        found = self._within(value, value.type.mask)
        return self.atom(value) if found is None else found

    def implies(self, condition: Value, outcome: bool) -> bool:
        return all(
            (test := integer_test(part)) is not None and self._shows(*comparison(test, wanted))
            for part, wanted in conjuncts(condition, outcome)
        )

    def _within(self, value: Value, limit: int) -> Polynomial | None:
        ideal, proves = self.of(value), self.prover.proves
        return ideal if proves(ideal) and proves(plus(number(limit), ideal, -1)) else None

    def _is_unsigned(self, predicate: str, *values: Value) -> bool:
        return predicate[0] != "s" or all(map(self._ranges.is_natural, values))

    def _facts_of(self, predicate: str, low: Value, high: Value) -> list[Polynomial]:
        if not self._is_unsigned(predicate, low, high):
            return []
        gap = plus(self.exact(high), self.exact(low), -1)
        if predicate == "eq":
            return [gap, plus({}, gap, -1)]
        if predicate == "ne":
            return [plus(number(-1), gap, -1)] if high is constant(high.type, 0) else []
        return [plus(gap, number(-(predicate[1:] == "lt")))]

    def _facts_of_result(self, op: mir.IntegerBinary) -> list[Polynomial]:
        result, left, right = self.atom(op.value), self.exact(op.lhs), self.exact(op.rhs)
        if isinstance(op, mir.UDiv):
            return [plus(left, times(result, right), -1)]
        gap = number(-isinstance(op, mir.URem))
        return [plus(left, result, -1), plus(plus(right, result, -1), gap)]

    def _shows(self, predicate: str, low: Value, high: Value) -> bool:
        if predicate == "ne":
            return self._shows("ult", high, low)
        if predicate == "eq":
            return self._shows("ule", low, high) and self._shows("ule", high, low)
        if not self._is_unsigned(predicate, low, high):
            return False
        ceiling = plus(self.exact(high), number(-(predicate[1:] == "lt")))
        # A polynomial that lies between 0 and the ceiling has not wrapped.
        forms = [self.exact(low)] if isinstance(low, Constant) else [self.of(low), self.atom(low)]
        proves = self.prover.proves
        return any(proves(form) and proves(plus(ceiling, form, -1)) for form in forms)
