"""Writes conditions as SMT-LIB, in linear arithmetic.

A product of atoms is a variable of its own, which weakens the formula and so keeps a refutation
sound. Lemmas put back what index arithmetic needs: if `row` differs from `row'`, then `row * width`
differs from `row' * width` by at least `width`.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import combinations
from math import gcd

from oxidec.pliron_like.analysis.polynomials import Monomial, Polynomial, plus, times
from oxidec.simt.proof.arithmetic import POWER_OF_TWO, WIDE_XOR
from oxidec.simt.proof.conditions import ALWAYS, Condition
from oxidec.simt.proof.loops import Rising
from oxidec.simt.proof.terms import Atom, Terms, atom_term, cofactor, constant_of, key_of

_MOST_COFACTORS = 16


def numeral(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


class Formula:
    def __init__(self, terms: Terms, conditions: Iterable[Condition], common: int) -> None:
        """`common` is what the two threads share. Only such an atom is taken for a stride."""
        self.lines: list[str] = []
        self.products: dict[Monomial, None] = {}
        self.powers: list[int] = []
        """The atoms that are powers of two, of which the formula knows only the range."""
        self._terms = terms
        self._common = common
        self._declared: set[str] = set()
        self._functions: dict[Hashable, str] = {}
        self._applications: dict[str, list[list[str]]] = {}
        self._seen: list[Polynomial] = []
        for condition in conditions:
            self._assert(self._condition(condition))
        self._add_lemmas()

    @property
    def strides(self) -> list[int]:
        found = (atom for monomial in self.products for atom in monomial)
        atoms = self._terms.atoms
        return [
            atom
            for atom in dict.fromkeys(found)
            if not atoms[atom].depends & ~self._common and atoms[atom].low >= 0
        ]

    def term(self, term: Polynomial) -> str:
        self._terms.effort.spend()
        if any(len(monomial) > 1 for monomial in term) or len(term) > 1:
            self._seen.append(term)
        parts = [
            numeral(c)
            if not m
            else self._monomial(m)
            if c == 1
            else f"(* {numeral(c)} {self._monomial(m)})"
            for m, c in term.items()
        ]
        return f"(+ {' '.join(parts)})" if len(parts) > 1 else parts[0] if parts else "0"

    def _assert(self, text: str) -> None:
        self.lines.append(f"(assert {text})")

    def _is_new(self, name: str, sort: str) -> bool:
        if name in self._declared:
            return False
        self._declared.add(name)
        self.lines.append(f"(declare-const {name} {sort})")
        return True

    def _condition(self, condition: Condition) -> str:
        if condition <= ALWAYS:
            return "true" if condition else "false"
        if self._is_new(name := f"c{condition}", "Bool"):
            test, *rest = self._terms.logic.nodes[condition]
            passed, failed = map(self._condition, rest)
            tested = self.term(self._terms.tests[test])
            self._assert(f"(= {name} (ite (>= {tested} 0) {passed} {failed}))")
        return name

    def _monomial(self, monomial: Monomial) -> str:
        if self._is_new(name := "a" + "_".join(map(str, monomial)), "Int"):
            low, high = self._terms.interval({monomial: 1})
            self._assert(f"(<= {numeral(low)} {name} {numeral(high)})")
            if len(monomial) == 1:
                self._define(monomial[0], name)
            else:
                self.products[monomial] = None
                for atom in monomial:
                    self._monomial((atom,))
        return name

    def _define(self, position: int, name: str) -> None:
        atom = self._terms.atoms[position]
        parts = [self.term(part) for part in atom.parts]
        if atom.detail == POWER_OF_TWO:
            self.powers.append(position)
        if atom.kind == "apply":
            self._define_application(atom, name, parts)
        elif atom.kind == "choice":
            assert isinstance(atom.detail, int)
            self._assert(f"(= {name} (ite {self._condition(atom.detail)} {parts[0]} {parts[1]}))")
        elif atom.kind in ("quotient", "remainder"):
            self._define_division(atom, name, *parts)
        elif atom.kind != "free":
            assert isinstance(atom.detail, int)
            bits = [
                self._bits(f"{name}{side}", part, atom.detail)
                for side, part in zip("lr", parts, strict=True)
            ]
            combined = [f"({atom.kind} {a} {b})" for a, b in zip(*bits, strict=True)]
            self._assert(f"(= {name} {_number_from(combined)})")

    def _bits(self, prefix: str, text: str, width: int) -> list[str]:
        bits = [f"{prefix}{bit}" for bit in range(width)]
        for bit in bits:
            self._is_new(bit, "Bool")
        self._assert(f"(= {text} {_number_from(bits)})")
        return bits

    def _define_application(self, atom: Atom, name: str, parts: list[str]) -> None:
        key = atom.detail, atom.low, atom.high, len(parts)
        if key not in self._functions:
            self._functions[key] = f"f{len(self._functions)}"
            self.lines.append(f"(declare-fun {self._functions[key]} ({' Int' * len(parts)}) Int)")
        function = self._functions[key]
        self._assert(
            f"(= {name} ({function} {' '.join(parts)}))" if parts else f"(= {name} {function})"
        )
        for other in self._applications.setdefault(function, []):
            if isinstance(atom.detail, Rising):
                self._assert(_keep_order([*parts, name], other))
            elif atom.detail == WIDE_XOR:
                self._assert(_undo_each_other([*parts, name], other, atom.high))
        self._applications[function].append([*parts, name])

    def _define_division(self, atom: Atom, name: str, dividend: str, divisor: str) -> None:
        (a, b), terms = atom.parts, self._terms
        low, high = terms.interval(a)
        if (known := constant_of(b)) is not None:
            whole = terms.compound("quotient", None, (a, b), low // known, high // known)
        else:
            whole = terms.compound("quotient", None, (a, b), min(low, 0), max(high, 0))
        if atom.kind == "quotient":
            (monomial,) = whole
            self._assert(f"(= {name} {self._monomial(monomial)})")
        rest = self.term(plus(a, times(whole, b), -1))
        holds = f"(= {name} {rest})" if atom.kind == "remainder" else "true"
        self._assert(f"(=> (> {divisor} 0) (and {holds} (<= 0 {rest}) (< {rest} {divisor})))")

    def _add_lemmas(self) -> None:
        """Strides that multiply the most come first, since what they multiply may hold others."""
        seen = list(self._seen)
        pending = self.strides
        while pending:
            stride = max(pending, key=self._reach)
            pending.remove(stride)
            cofactors = _distinct(cofactor(term, stride) for term in seen)[:_MOST_COFACTORS]
            gaps = [plus(a, b, -1) for a, b in combinations(cofactors, 2)]
            bounds = [term for term in seen if self._has_products(term, stride)]
            for each in _distinct([*cofactors, *gaps, *bounds]):
                self._scale(each, stride)
            seen += [*cofactors, *bounds]

    def _reach(self, stride: int) -> tuple[int, int]:
        degrees = [len(monomial) for monomial in self.products if stride in monomial]
        return max(degrees), len(degrees)

    def _has_products(self, term: Polynomial, stride: int) -> bool:
        return all(tuple(sorted((*m, stride))) in self.products for m in term if m)

    def _scale(self, term: Polynomial, stride: int) -> None:
        factor = atom_term(stride)
        plain, product, step = self.term(term), self.term(times(term, factor)), self.term(factor)
        self._assert(
            f"(ite (> {plain} 0) (>= {product} {step})"
            f" (ite (< {plain} 0) (<= {product} (- {step})) (= {product} 0)))"
        )


def _keep_order(one: list[str], other: list[str]) -> str:
    """Of two applications of a `Rising` function, each as its arguments and then its result."""
    (*outer, k, y), (*others, j, x) = one, other
    same = " ".join(f"(= {a} {b})" for a, b in zip(outer, others, strict=True))
    return f"(=> (and {same}) (and (=> (<= {k} {j}) (<= {y} {x})) (=> (>= {k} {j}) (>= {y} {x}))))"


def _undo_each_other(one: list[str], other: list[str], most: int) -> str:
    """An exclusive or with one mask is its own inverse."""
    (a, b, y), (c, d, x) = one, other
    laws = (
        f"(=> (= {m} {n}) (and (= (= {p} {q}) (= {y} {x})) (= (= {y} {q}) (= {x} {p}))))"
        for p, m, q, n in ((a, b, c, d), (b, a, d, c))
    )
    in_range = " ".join(f"(<= 0 {operand} {most})" for operand in (a, b, c, d))
    return f"(=> (and {in_range}) (and {' '.join(laws)}))"


def _number_from(bits: list[str]) -> str:
    return "(+ 0 0 " + " ".join(f"(ite {b} {1 << n} 0)" for n, b in enumerate(bits)) + ")"


def _distinct(terms: Iterable[Polynomial]) -> list[Polynomial]:
    """Those that are not constant, up to a constant factor."""
    found: dict[Hashable, Polynomial] = {}
    for term in terms:
        if constant_of(term) is None:
            divisor = gcd(*term.values()) * (1 if term[max(term)] > 0 else -1)
            reduced = {monomial: c // divisor for monomial, c in term.items()}
            found.setdefault(key_of(reduced), reduced)
    return list(found.values())
