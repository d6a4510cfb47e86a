"""The same instructions on the CPU device, so that it runs the layouts that a GPU gets.

A warp-wide instruction is a function built around one `gpu.WarpExchange`. An `mbarrier` is a count
of all arrivals so far, followed by the number that make a phase.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from oxidec.pliron_like.core.ir import Edge
from oxidec.pliron_like.core.types import F32, I16, I32, I64, PTR, Type
from oxidec.pliron_like.core.values import TRUE, Value, constant
from oxidec.pliron_like.dialects import cf, gpu, mir, tile
from oxidec.tile.emit.machine import Address, Machine
from oxidec.tile.emit.scalars import ScalarBuilder, word
from oxidec.tile.mma.formats import ELEMENTS, define, widen

Body = Callable[[ScalarBuilder, Sequence[Value]], Sequence[Value]]


class EmulatedMachine(Machine):
    def shared_address(self, pointer: Value) -> Value:
        self._shared = pointer
        return word(0)

    @cached_property
    def _nowhere(self) -> Value:
        """Takes the accesses that are masked off."""
        return self.slot(16, 16)

    def _pointer(self, at: Address, guard: Value = TRUE) -> Value:
        base = _at(self, self._shared, at.base) if at.base.type is I32 else at.base
        pointer = _at(self, base, word(at.offset))
        return pointer if guard is TRUE else self.select(guard, pointer, self._nowhere)

    def _call(
        self, name: str, arguments: Sequence[Value], returns: Sequence[Type], body: Body
    ) -> Sequence[Value]:
        types = [argument.type for argument in arguments]
        function = define(self.module, name, types, returns, body)
        function.inline = "never"
        return self.call(function, arguments)

    def read(
        self, at: Address, otherwise: Sequence[Value], guard: Value = TRUE, is_fixed: bool = False
    ) -> Sequence[Value]:
        pointer, type = self._pointer(at, guard), otherwise[0].type
        return [
            self.select(guard, self.load(type, self.offset(pointer, n * type.size)), padding)
            for n, padding in enumerate(otherwise)
        ]

    def write(self, at: Address, words: Sequence[Value], guard: Value = TRUE) -> None:
        _store_all(self, self._pointer(at, guard), words)

    def shuffle_word(self, value: Value, lane: Value) -> Value:
        return self._call("shuffle", [value, lane], [I32], _shuffle)[0]

    def sync_warp(self) -> None:
        self.emit(gpu.WarpExchange(word(-1), self._nowhere, 0))

    def sync_team(self, barrier: Address) -> None:
        self._call("sync_team", [self._pointer(barrier)], [], _sync_team)

    def read_matrices(self, row: Address, count: int, is_transposed: bool) -> Sequence[Value]:
        body = partial(_read_matrices, count=count, is_transposed=is_transposed)
        name = f"ldmatrix.x{count}{'.trans' * is_transposed}"
        return self._call(name, [self._pointer(row)], [I32] * count, body)

    def multiply(
        self, formats: tuple[tile.MmaFormat, tile.MmaFormat], operands: Sequence[Value]
    ) -> Sequence[Value]:
        returns = [value.type for value in operands[6:]]
        name = f"mma.{'.'.join(formats)}"
        return self._call(name, operands, returns, partial(_multiply, formats=formats))

    def start_copy(self, target: Address, source: Address, is_inside: Value, guard: Value) -> None:
        self.write(target, self.read(source, [constant(I64, 0)] * 2, is_inside), guard)

    def arrive_after_copies(self, barrier: Address) -> None:
        self.arrive(barrier, TRUE)

    def finish_copies(self) -> None:
        pass

    def init_barrier(self, barrier: Address, arrivals: Value) -> None:
        self.write(barrier, [word(0), arrivals])

    def arrive(self, barrier: Address, guard: Value) -> None:
        self.emit(
            mir.AtomicUpdate(self._pointer(barrier, guard), "acq_rel", "block", "add", word(1))
        )

    def wait(self, barrier: Address, parity: Value) -> None:
        self._call("mbarrier.wait", [self._pointer(barrier), parity], [], _wait)


def _at(b: ScalarBuilder, base: Value, index: Value, scale: int = 1) -> Value:
    if index is word(0):
        return base
    return b.pure(mir.Offset, base, b.resize(index, I64, signed=True), scale, True)


def _store_all(b: ScalarBuilder, pointer: Value, words: Sequence[Value]) -> None:
    for n, value in enumerate(words):
        b.store(b.offset(pointer, n * value.type.size), value)


def _exchange(b: ScalarBuilder, words: Sequence[Value]) -> Value:
    size = sum(value.type.size for value in words)
    own = b.slot(size, 8)
    _store_all(b, own, words)
    return b.value(gpu.WarpExchange(word(-1), own, size))


def _group_and_member(b: ScalarBuilder) -> tuple[Value, Value]:
    """The warp-wide instructions see a warp as eight groups of four lanes."""
    lane = b.value(gpu.Register("laneid"))
    return b.shift(lane, -2), b.both(lane, 3)


def _shuffle(b: ScalarBuilder, arguments: Sequence[Value]) -> Sequence[Value]:
    value, lane = arguments
    return [b.load(I32, _at(b, _exchange(b, [value]), lane, 4))]


def _read_matrices(
    b: ScalarBuilder, arguments: Sequence[Value], count: int, is_transposed: bool
) -> Sequence[Value]:
    table = _exchange(b, arguments)
    group, member = _group_and_member(b)

    def load(type: Type, row: Value, column: Value) -> Value:
        start = b.load(PTR, _at(b, table, row, PTR.size))
        return b.resize(b.load(type, _at(b, start, column, type.size)), I32)

    words = []
    for first in range(0, 8 * count, 8):
        if is_transposed:
            low, high = (load(I16, b.add(b.mul(member, 2), first + n), group) for n in (0, 1))
            words.append(b.xor(low, b.shift(high, 16)))
        else:
            words.append(load(I32, b.add(group, first), member))
    return words


def _multiply(
    b: ScalarBuilder, arguments: Sequence[Value], formats: tuple[tile.MmaFormat, tile.MmaFormat]
) -> Sequence[Value]:
    """Each lane widens its own elements, and then reads those of two rows and two columns."""
    element, total = ELEMENTS[formats[0]], arguments[6].type
    each = 4 // element.size
    packed = b.slot(24, 4)
    _store_all(b, packed, arguments[:6])
    own = [b.load(element, b.offset(packed, n * element.size)) for n in range(6 * each)]
    table = _exchange(b, [widen(b, v, formats[n >= 4 * each]) for n, v in enumerate(own)])
    group, member = _group_and_member(b)

    def factor(group: Value, member: int, register: int, place: int) -> Value:
        start = _at(b, table, group, 4 * 24 * each)
        address = b.offset(start, 4 * ((member * 6 + register) * each + place))
        key = ("factor", group, member, register, place)
        return b.once(key, lambda: b.load(total, address))

    sums = list(arguments[6:])
    for k in range(8 * each):
        half, holder, place = k // (4 * each), k // each % 4, k % each
        for n in range(4):
            lhs = factor(group, holder, 2 * half + n // 2, place)
            rhs = factor(b.add(b.mul(member, 2), n % 2), holder, 4 + half, place)
            product = b.value((mir.FMul if total is F32 else mir.Mul)(lhs, rhs))
            sums[n] = b.value((mir.FAdd if total is F32 else mir.Add)(sums[n], product))
    return sums


def _parity(b: ScalarBuilder, barrier: Value, arrivals: Value) -> Value:
    return b.both(b.binary(mir.UDiv, arrivals, b.load(I32, b.offset(barrier, 4))), 1)


def _wait(b: ScalarBuilder, arguments: Sequence[Value]) -> Sequence[Value]:
    barrier, parity = arguments
    again, over = b.new_block(), b.new_block()
    b.jump(again)
    b.block = again
    current = _parity(b, barrier, b.value(mir.AtomicLoad(barrier, "acquire", "block", I32)))
    b.emit(cf.Branch(b.compare("eq", current, parity), Edge(again), Edge(over)))
    b.block = over
    return []


def _sync_team(b: ScalarBuilder, arguments: Sequence[Value]) -> Sequence[Value]:
    (barrier,) = arguments
    earlier = b.value(mir.AtomicUpdate(barrier, "acq_rel", "block", "add", word(1)))
    return _wait(b, [barrier, _parity(b, barrier, earlier)])
