"""Counted loops, and the largest unsigned value that each integer can have.

The bounds come from the ops themselves, from the kernel's block shape, and from each
`assume(value < constant)` in the entry block. They hold wherever the value is defined.
"""

from __future__ import annotations

from oxidec.pliron_like.analysis.loops import Loop, LoopForest
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.ir import Block, Op
from oxidec.pliron_like.core.values import BlockArgument, Constant, Value
from oxidec.pliron_like.dialects import cf, gpu, mir
from oxidec.support.node import Node

_MOST_THREADS = 1024
_MOST_BLOCKS = {"x": 2**31 - 1, "y": 65535, "z": 65535}


class Counter(Node):
    """A header's argument that rises by `step` each time round, while it is below `limit`."""

    start: Value
    step: Value
    limit: Value
    is_signed: bool
    is_inclusive: bool
    body: Block
    """The test has passed in all that this dominates."""


def counters(forest: LoopForest) -> dict[Value, Counter]:
    found = (_counter_of(loop, forest) for loop in forest.loops)
    return dict(pair for pair in found if pair)


def _counter_of(loop: Loop, forest: LoopForest) -> tuple[Value, Counter] | None:
    header, branch = loop.header, loop.header.terminator
    test = branch.condition.producer if isinstance(branch, cf.Branch) else None
    if not isinstance(test, mir.ICmp) or test.predicate[1:] not in ("lt", "le"):
        return None
    body, after = header.successors()
    entries = forest.entries(header)
    if (
        after in loop.blocks
        or body is header
        or len(forest.entries(body)) != 1
        or len(entries) != 1
    ):
        return None
    for position, argument in enumerate(header.arguments):
        following, *others = dict.fromkeys(edge.operands[position] for edge in loop.back_edges)
        step = following.producer
        if argument is test.lhs and not others and type(step) is mir.Add and step.lhs is argument:
            kind = test.predicate[0] == "s", test.predicate[2] == "e"
            return argument, Counter(entries[0].operands[position], step.rhs, test.rhs, *kind, body)
    return None


class Ranges:
    def __init__(self, function: mir.Function) -> None:
        self.dominators = Dominators(function.body)
        self.loops = LoopForest(self.dominators)
        self.counters = counters(self.loops)
        self._block_shape = function.block_shape if isinstance(function, gpu.Kernel) else None
        self._known: dict[Value, int] = {}
        for op in function.body.entry:
            test = op.condition.producer if isinstance(op, mir.Assume) else None
            if isinstance(test, mir.ICmp) and test.predicate == "ult":
                limit = test.rhs.bits if isinstance(test.rhs, Constant) else 0
                if limit:
                    self._known[test.lhs] = limit - 1

    def largest(self, value: Value) -> int:
        if isinstance(value, Constant):
            return value.bits
        if value not in self._known:
            # A value that depends on itself sees the widest range.
            self._known[value] = value.type.mask
            self._known[value] = min(self._derive(value), value.type.mask)
        return self._known[value]

    def is_natural(self, value: Value) -> bool:
        """Whether it reads the same as signed and as unsigned."""
        return self.largest(value) <= value.type.mask >> 1

    def unwrapped(self, op: Op) -> int | None:
        """The largest result that a sum or a product would have with no limit on its width."""
        if isinstance(op, mir.Add):
            return self.largest(op.lhs) + self.largest(op.rhs)
        if isinstance(op, mir.Mul):
            return self.largest(op.lhs) * self.largest(op.rhs)
        if isinstance(op, mir.Shl) and isinstance(op.rhs, Constant):
            return self.largest(op.lhs) << min(op.rhs.bits, op.rhs.type.bits)
        return None

    def _derive(self, value: Value) -> int:
        op = value.producer
        if isinstance(value, BlockArgument):
            return self._of_argument(value)
        if op is None:
            return value.type.mask
        if (result := self.unwrapped(op)) is not None:
            return result
        if isinstance(op, gpu.Register):
            return self._of_register(op.register)
        if isinstance(op, (mir.ZeroExtend, mir.Truncate)):
            return self.largest(op.source)
        if isinstance(op, mir.SignExtend) and self.is_natural(op.source):
            return self.largest(op.source)
        if isinstance(op, mir.Select):
            return max(self.largest(op.if_true), self.largest(op.if_false))
        return self._of_binary(op) if isinstance(op, mir.IntegerBinary) else value.type.mask

    def _of_binary(self, op: mir.IntegerBinary) -> int:
        left, right = self.largest(op.lhs), self.largest(op.rhs)
        least_right = right if isinstance(op.rhs, Constant) else 0
        if isinstance(op, (mir.And, mir.UMin)):
            return min(left, right)
        if isinstance(op, (mir.Or, mir.Xor)):
            return (1 << (left | right).bit_length()) - 1
        if isinstance(op, mir.UMax):
            return max(left, right)
        if isinstance(op, mir.URem):
            return min(left, max(right - 1, 0))
        if isinstance(op, mir.UDiv):
            return left // max(least_right, 1)
        if isinstance(op, mir.LShr):
            return left >> min(least_right, op.lhs.type.bits)
        if isinstance(op, mir.USubSat) or (isinstance(op, mir.SRem) and self.is_natural(op.lhs)):
            return left
        return op.value.type.mask

    def _of_argument(self, argument: BlockArgument) -> int:
        block, mask = argument.block, argument.type.mask
        if counter := self.counters.get(argument):
            top = mask >> counter.is_signed
            last = min(self.largest(counter.limit), top) - (not counter.is_inclusive)
            largest = max(self.largest(counter.start), last + self.largest(counter.step))
            return largest if largest <= top else mask
        position = block.arguments.index(argument)
        return max((self.largest(edge.operands[position]) for edge in block.incoming), default=mask)

    def _of_register(self, register: str) -> int:
        name, _, axis = register.partition(".")
        if name in ("tid", "ntid"):
            count = self._block_shape["xyz".index(axis)] if self._block_shape else _MOST_THREADS
            return count - (name == "tid")
        if name in ("ctaid", "nctaid"):
            return _MOST_BLOCKS[axis] - (name == "ctaid")
        return gpu.WARP_SIZE - 1 if name == "laneid" else 2**32 - 1
