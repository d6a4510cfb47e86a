"""The launches that a contract admits, as terms."""

from __future__ import annotations

from oxidec.pliron_like.analysis.polynomials import Polynomial, number, plus
from oxidec.pliron_like.core.types import PTR
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu
from oxidec.simt.proof.subject import Subject
from oxidec.simt.proof.terms import ARGUMENT, BLOCK, POSITION, Terms

_MOST_BYTES = 2**63 - 1


class AnyLaunch:
    """One arbitrary thread of any admitted launch."""

    def __init__(self, subject: Subject, terms: Terms) -> None:
        kernel = subject.kernel
        assert kernel.block_shape is not None
        self.shape = kernel.block_shape
        self.position = [terms.free(0, extent - 1, POSITION) for extent in self.shape]
        self.grid = [terms.free(1, most, ARGUMENT) for most in subject.most_blocks]
        self.block = [terms.free(0, most - 1, BLOCK) for most in subject.most_blocks]
        self.arguments: dict[Value, Polynomial] = {}
        for position, argument in enumerate(kernel.body.entry.arguments):
            if argument.type is not PTR:
                size = subject.signature.element_bytes.get(position - 1)
                most = _MOST_BYTES // size if size else argument.type.mask
                self.arguments[argument] = terms.free(0, most, ARGUMENT)
        required = list(subject.signature.axioms(kernel, self.arguments.__getitem__))
        _narrow(terms, required)
        self.facts = (*map(terms.below, self.block, self.grid), *map(terms.is_natural, required))
        x, y, z = self.position
        self.rank = plus(plus(x, y, self.shape[0]), z, self.shape[0] * self.shape[1])
        self._terms = terms

    def register(self, register: str) -> Polynomial:
        name, _, axis = register.partition(".")
        if name == "laneid":
            return self._terms.remainder(self.rank, gpu.WARP_SIZE)
        if not axis:
            return self._terms.compound("apply", register, (), 0, 2**32 - 1)
        sizes = [number(extent) for extent in self.shape]
        by_name = {"tid": self.position, "ntid": sizes, "ctaid": self.block, "nctaid": self.grid}
        return by_name[name]["xyz".index(axis)]


def _narrow(terms: Terms, required: list[Polynomial]) -> None:
    """Makes `n <= 1000` part of the range of `n`, before any term has been built on it."""
    for fact in required:
        match [monomial for monomial in fact if monomial]:
            case [(position,)] if fact[position,] < 0:
                atom = terms.atoms[position]
                atom.high = max(min(atom.high, fact.get((), 0) // -fact[position,]), atom.low)
