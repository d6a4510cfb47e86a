"""Simplifies differences such as `(i + n) - i`, which is the length of `a[i..i + n]`."""

from __future__ import annotations

from functools import cache

from oxidec.pliron_like.analysis.polynomials import Residues, plus
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import mir


class Difference:
    def __init__(self, high: Value, low: Value, residues: Residues | None = None) -> None:
        self._type, self._residues = high.type, residues or Residues(high.type.bits)
        lower = self._residues.of(low)
        self._terms = self._residues.reduced(plus(self._residues.of(high), lower, -1))
        has_cancelled = any(monomial and monomial not in self._terms for monomial in lower)
        self.is_simpler = has_cancelled and all(c > 0 for m, c in self._terms.items() if m)

    def emit(self, b: mir.FunctionBuilder) -> Value:
        """Where both `high` and `low` are at hand."""
        total: Value = constant(self._type, self._terms.get((), 0))
        for monomial, coefficient in self._terms.items():
            term: Value = constant(self._type, coefficient)
            for atom in monomial:
                term = b.value(mir.Mul(b.resize(self._residues.atoms[atom], self._type), term))
            total = b.value(mir.Add(term, total)) if monomial else total
        return total


def cancel_terms(function: mir.Function) -> bool:
    """Of blocks in reverse postorder. Leaves sums with 0 and products with 1, for `fold`."""
    changed, residues = False, cache(Residues)
    for op in [op for op in function.body.ops() if isinstance(op, mir.Sub)]:
        difference = Difference(op.lhs, op.rhs, residues(op.lhs.type.bits))
        if difference.is_simpler:
            op.replace_with([difference.emit(mir.FunctionBuilder.before(op))])
            changed = True
    return changed
