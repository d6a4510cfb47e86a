"""What the launcher will check before it takes a fast entry, and a kernel that relies on it.

Every fast entry is promised that the contract's `requires` hold, that each slice has fewer than
2^31 elements, and that there are at most 2^31 threads along x. So its indexes fit 32 bits.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import gcd

from oxidec.bundle import manifest
from oxidec.bundle.manifest import FAST_LIMIT
from oxidec.pliron_like.analysis import polynomials
from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.analysis.polynomials import Polynomial, Residues, number, plus
from oxidec.pliron_like.analysis.ranges import Counter
from oxidec.pliron_like.core.types import I32, I64
from oxidec.pliron_like.core.values import BlockArgument, Constant, Value, constant
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.pliron_like.passes.clone import clone_function
from oxidec.support.node import Node

Demands = dict[int, int]
"""For some parameters, by position, a power of two of which each must be a multiple."""


class Signature(Node):
    """What the source says of a kernel's parameters. Positions are those of the entry."""

    element_bytes: dict[int, int]
    """For the address of each slice, whose length comes next."""
    sizes: dict[str, int]
    """The position of the length or the number that each name in `requires` stands for."""
    requires: tuple[manifest.Relation, ...] = ()

    def axioms(
        self, kernel: gpu.Kernel, exact: Callable[[Value], Polynomial]
    ) -> Iterator[Polynomial]:
        def term(tree: manifest.Term) -> Polynomial:
            if isinstance(tree, manifest.Literal64):
                return number(tree.value)
            if not isinstance(tree, manifest.Arithmetic):
                return exact(kernel.body.entry.arguments[self.sizes[tree.parameter]])
            left, right = term(tree.left), term(tree.right)
            if tree.operator == "*":
                return polynomials.times(left, right)
            return plus(left, right, 1 if tree.operator == "+" else -1)

        for relation in self.requires:
            if _degree(relation.left) + _degree(relation.right) > _MOST_FACTORS:
                continue
            gap, is_strict = (
                plus(term(relation.left), term(relation.right), -1),
                "=" not in relation.operator,
            )
            if relation.operator in (">", ">=", "=="):
                yield plus(number(-is_strict), gap)
            if relation.operator in ("<", "<=", "=="):
                yield plus(number(-is_strict), gap, -1)


_MOST_FACTORS = 8


def _degree(term: manifest.Term) -> int:
    if not isinstance(term, manifest.Arithmetic):
        return 1
    degrees = _degree(term.left), _degree(term.right)
    return sum(degrees) if term.operator == "*" else max(degrees)


class Promises(Node):
    multiples: Demands
    domain: int
    """The grid and the block are 1 on every axis past this many."""
    lanes: int = 1
    """How many of the kernel's threads each hardware thread stands for."""
    least_threads: int = 0
    """Below this many, merged threads would leave a GPU idle."""
    least_width: int = 0
    """Below this many along x, they would be slower than plain ones."""

    def demand(self, demands: Demands) -> None:
        self.multiples = _both(self.multiples, demands)


def _both(left: Demands, right: Demands) -> Demands:
    return left | {position: max(n, left.get(position, 1)) for position, n in right.items()}


def rely_on_launcher(kernel: gpu.Kernel, signature: Signature) -> gpu.Kernel:
    """A copy that takes its lengths as 32 bits, and has only the axes along which it looks."""
    fast = clone_function(kernel)
    fast.domain = kernel.domain or _axes_used(kernel)
    entry = fast.body.entry
    b = mir.FunctionBuilder.before(next(iter(entry)))
    for position in signature.element_bytes:
        length = BlockArgument(I32, entry)
        entry.arguments[position + 1].replace_with(b.resize(length, I64))
        entry.arguments[position + 1] = length
        assume_below(b, length, FAST_LIMIT)
    fast.parameters = tuple(argument.type for argument in entry.arguments)
    found = positions(fast)
    place = hardware_position(b, fast, FAST_LIMIT)
    for value in found:
        value.replace_with(b.resize(place, value.type))
    return fast


def _axes_used(kernel: gpu.Kernel) -> int:
    ops = (op for function in CallGraph([kernel]).functions() for op in function.body.ops())
    names = [op.register for op in ops if isinstance(op, gpu.Register)]
    return max((" xyz".index(n[-1]) for n in names if n.startswith(("tid", "ctaid"))), default=1)


def assume_below(b: mir.FunctionBuilder, value: Value, limit: int) -> None:
    b.emit(mir.Assume(b.value(mir.ICmp("ult", value, constant(value.type, limit)))))


def block_width(b: mir.FunctionBuilder, kernel: gpu.Kernel) -> Value:
    shape = kernel.block_shape
    return constant(I32, shape[0]) if shape else b.value(gpu.Register("ntid.x"))


def hardware_position(b: mir.FunctionBuilder, kernel: gpu.Kernel, limit: int = 0) -> Value:
    """This thread's place along x, which is known to be below `limit` if there is one."""
    block, width = b.value(gpu.Register("ctaid.x")), block_width(b, kernel)
    first = b.value(mir.Mul(block, width))
    position = b.value(mir.Add(first, b.value(gpu.Register("tid.x"))))
    if limit:
        assume_below(b, position, limit)
        assume_below(b, block, -(-limit // (width.bits if isinstance(width, Constant) else 1)))
    return position


def positions(kernel: gpu.Kernel) -> list[Value]:
    """The values that are `ctaid.x * ntid.x + tid.x`, in 32 bits or in 64."""
    width = kernel.block_shape[0] if kernel.block_shape else "ntid.x"
    found = []
    for op in kernel.body.ops():
        if isinstance(op, mir.Add) and op.value.type in (I32, I64):
            for product, offset in (op.operands, op.operands[::-1]):
                factors = product.producer.operands if type(product.producer) is mir.Mul else ()
                if _meaning(offset) == "tid.x" and set(map(_meaning, factors)) == {
                    "ctaid.x",
                    width,
                }:
                    found.append(op.value)
    return found


def _meaning(value: Value) -> str | int | None:
    op = value.producer
    if isinstance(op, mir.ZeroExtend):
        return _meaning(op.source)
    if isinstance(value, Constant):
        return value.bits
    return op.register if isinstance(op, gpu.Register) else None


class Divisibility:
    """What would make a number a multiple of a small power of two: `None` if nothing would."""

    def __init__(
        self, kernel: gpu.Kernel, own_parameters: int, counters: dict[Value, Counter]
    ) -> None:
        self.residues = {32: Residues(32), 64: Residues(64)}
        arguments = kernel.body.entry.arguments[:own_parameters]
        self.positions: dict[Value, int] = {value: n for n, value in enumerate(arguments)}
        self._counters = counters
        self._known: dict[tuple[Value, int], Demands | None] = {}

    def of_value(self, value: Value, n: int) -> Demands | None:
        if (value, n) not in self._known:
            self._known[value, n] = None
            if value.type.bits >= 32:
                self._known[value, n] = self.of_polynomial(self.residues[32].of(value), 32, n)
        return self._known[value, n]

    def of_polynomial(self, polynomial: Polynomial, bits: int, n: int) -> Demands | None:
        demands: Demands = {}
        for monomial, coefficient in polynomial.items():
            if (rest := n // gcd(n, coefficient)) == 1:
                continue
            ways = [self._of_atom(self.residues[bits].atoms[atom], rest) for atom in monomial]
            usable = [way for way in ways if way is not None]
            if not usable:
                return None
            demands = _both(demands, min(usable, key=lambda way: len(way.keys() - demands.keys())))
        return demands

    def _of_atom(self, atom: Value, n: int) -> Demands | None:
        op = atom.producer
        if atom in self.positions:
            return {self.positions[atom]: n}
        if isinstance(op, mir.Extend):
            return self.of_value(op.source, n)
        if isinstance(op, mir.And) and isinstance(op.rhs, Constant):
            return {} if op.rhs.bits % n == 0 else self.of_value(op.lhs, n)
        if counter := self._counters.get(atom):
            parts = counter.start, counter.step
        elif isinstance(op, (mir.URem, mir.SRem)):
            parts = op.lhs, op.rhs
        else:
            return None
        left, right = (self.of_value(part, n) for part in parts)
        return None if left is None or right is None else _both(left, right)
