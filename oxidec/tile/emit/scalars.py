"""A builder that folds constants and repeats no pure op, since unrolled code is full of both."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from oxidec.pliron_like.core.fields import COMMUTATIVE
from oxidec.pliron_like.core.ir import Block, Edge, Op
from oxidec.pliron_like.core.location import Location
from oxidec.pliron_like.core.types import I1, I8, I32, Type, integer_type
from oxidec.pliron_like.core.values import FALSE, TRUE, Constant, Value, constant
from oxidec.pliron_like.dialects import cf, mir
from oxidec.pliron_like.passes import evaluate
from oxidec.tile.layout import bits_of, log2

Number = Value | int
_ZERO_IS_NEUTRAL = (mir.Add, mir.Sub, mir.Or, mir.Xor, mir.Shl, mir.LShr)


def word(number: int) -> Constant:
    return constant(I32, number)


class Variable:
    """A scalar that lowered code updates. It lives in a slot until lowering is over."""

    def __init__(self, b: mir.FunctionBuilder, initial: Value) -> None:
        self._b, self._type = b, initial.type
        self._slot = b.slot(initial.type.size, initial.type.size)
        self.set(initial)

    def get(self) -> Value:
        return self._b.load(self._type, self._slot)

    def set(self, value: Value) -> None:
        self._b.store(self._slot, value)


class ScalarBuilder(mir.FunctionBuilder):
    def __init__(self, block: Block, location: Location) -> None:
        super().__init__(block, location)
        self._known: dict[tuple[object, ...], Value] = {}

    def move_before(self, op: Op) -> None:
        assert op.block is not None
        self.block, self._anchor, self.location = op.block, op, op.location
        self._known = {}

    def continue_in(self, block: Block) -> None:
        self.block, self._anchor, self._known = block, None, {}

    @contextmanager
    def visiting(self, op: Op) -> Iterator[None]:
        """Emits before `op` for a while."""
        anchor, known = self._anchor, self._known
        assert anchor is not None
        self.move_before(op)
        yield
        self.move_before(anchor)
        self._known = known

    def once(self, key: tuple[object, ...], make: Callable[[], Value]) -> Value:
        found = self._known.get(key)
        if found is None:
            found = self._known[key] = make()
        return found

    def pure(self, kind: type[Op], *parts: object) -> Value:
        return self.once((kind, *parts), lambda: self.value(kind(*parts)))

    def binary(self, kind: type[mir.IntegerBinary], lhs: Value, number: Number) -> Value:
        rhs = constant(lhs.type, number) if isinstance(number, int) else number
        if isinstance(lhs, Constant):
            folded = evaluate.BINARY[kind](lhs, rhs) if isinstance(rhs, Constant) else None
            if folded is not None:
                return constant(lhs.type, folded)
            if kind.traits & COMMUTATIVE:
                lhs, rhs = rhs, lhs
        if isinstance(rhs, Constant):
            if rhs.bits == 0 and kind in (mir.Mul, mir.And):
                return rhs
            neutral = {mir.Mul: 1, mir.And: rhs.type.mask}.get(kind)
            if rhs.bits == (0 if kind in _ZERO_IS_NEUTRAL else neutral):
                return lhs
        return self.pure(kind, lhs, rhs)

    def add(self, lhs: Value, rhs: Number) -> Value:
        return self.binary(mir.Add, lhs, rhs)

    def sub(self, lhs: Value, rhs: Number) -> Value:
        return self.binary(mir.Sub, lhs, rhs)

    def mul(self, lhs: Value, rhs: Number) -> Value:
        return self.binary(mir.Mul, lhs, rhs)

    def both(self, lhs: Value, rhs: Number) -> Value:
        return self.binary(mir.And, lhs, rhs)

    def xor(self, lhs: Value, rhs: Number) -> Value:
        return self.binary(mir.Xor, lhs, rhs)

    def shift(self, value: Value, left: int) -> Value:
        return self.binary(mir.Shl if left > 0 else mir.LShr, value, abs(left))

    def clamp(self, value: Value, least: int, most: int) -> Value:
        return self.binary(mir.SMin, self.binary(mir.SMax, value, least), most)

    def compare(self, predicate: mir.IntegerPredicate, lhs: Value, number: Number) -> Value:
        rhs = constant(lhs.type, number) if isinstance(number, int) else number
        outcome = evaluate.compare(predicate, lhs, rhs)
        return (
            self.pure(mir.ICmp, predicate, lhs, rhs) if outcome is None else constant(I1, outcome)
        )

    def has_bit(self, value: Value, bit: int) -> Value:
        return self.compare("ne", self.both(value, bit), 0)

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        if condition is TRUE or if_true is if_false:
            return if_true
        return (
            if_false if condition is FALSE else self.pure(mir.Select, condition, if_true, if_false)
        )

    def resize(self, value: Value, type: Type, *, signed: bool = False) -> Value:
        if isinstance(value, Constant):
            return constant(type, value.signed if signed else value.bits)
        resize = super().resize
        return self.once(
            ("resize", value, type, signed), lambda: resize(value, type, signed=signed)
        )

    def reinterpret(self, value: Value, type: Type) -> Value:
        """As another type of the same size in memory."""
        if value.type is type:
            return value
        if isinstance(value, Constant):
            return constant(type, value.bits)
        if isinstance(value.producer, mir.Bitcast) and value.producer.source.type is type:
            return value.producer.source
        if value.type is I1:
            return self.resize(value, type)
        return self.compare("ne", value, 0) if type is I1 else self.pure(mir.Bitcast, value, type)

    def bits(self, value: Value) -> Value:
        return self.reinterpret(value, I8 if value.type is I1 else integer_type(value.type.bits))

    def spread(self, value: Value, images: Sequence[int]) -> Value:
        """The xor of `images[n]` for each bit `n` that `value` has."""
        moves: dict[int, int] = {}
        for position, image in enumerate(images):
            for bit in bits_of(image):
                distance = log2(bit) - position
                moves[distance] = moves.get(distance, 0) | 1 << position
        total: Value = constant(value.type, 0)
        for distance, mask in moves.items():
            total = self.xor(total, self.shift(self.both(value, mask), distance))
        return total

    def choose(
        self, condition: Value, otherwise: Sequence[Value], make: Callable[[], Sequence[Value]]
    ) -> Sequence[Value]:
        """Runs what `make` emits only if `condition` holds."""
        if isinstance(condition, Constant):
            return make() if condition.bits else otherwise
        with self._split([value.type for value in otherwise]) as after:
            taken = self.new_block()
            self.emit(cf.Branch(condition, Edge(taken), Edge(after, otherwise)))
            self.block = taken
            self.jump(after, make())
        return after.arguments

    def repeat(
        self,
        count: int,
        initial: Sequence[Value],
        step: Callable[[Value, Sequence[Value]], Sequence[Value]],
    ) -> Sequence[Value]:
        """A loop that runs at least once. `step` gets the trip's number and what is carried."""
        if count == 1:
            return step(word(0), initial)
        types = [value.type for value in initial]
        with self._split(types) as after:
            body = self.new_block([I32, *types])
            self.jump(body, [word(0), *initial])
            self.block = body
            carried = step(body.arguments[0], body.arguments[1:])
            trips = self.add(body.arguments[0], 1)
            again = self.compare("ult", trips, count)
            self.emit(cf.Branch(again, Edge(body, [trips, *carried]), Edge(after, carried)))
        return after.arguments

    @contextmanager
    def _split(self, types: Sequence[Type]) -> Iterator[Block]:
        anchor, known = self._anchor, self._known
        after = self.new_block(types)
        if anchor is not None:
            after.take_tail(anchor)
        self._anchor, self._known = None, dict(known)
        yield after
        self.block, self._anchor, self._known = after, anchor, known
