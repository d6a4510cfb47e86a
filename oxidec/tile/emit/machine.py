"""What lowered tile code asks of a device, and of the team of threads that shares its tiles.

Memory is reached in *words*: up to four `i32`, up to two `i64`, or one narrower integer, which
together are one aligned access. An address in shared memory is an `i32`, any other a pointer.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from oxidec.pliron_like.core.ir import Block, Module
from oxidec.pliron_like.core.location import Location
from oxidec.pliron_like.core.types import I32, Type, integer_type
from oxidec.pliron_like.core.values import TRUE, Constant, Value, constant
from oxidec.pliron_like.dialects import gpu, mir, tile
from oxidec.support.node import Node
from oxidec.tile.emit.scalars import ScalarBuilder, word

SHARED_ALIGN = 1024
"""That of the widest swizzle's pattern."""


class Address(Node):
    base: Value
    offset: int = 0


class Team:
    """The threads that run one tile block, and the shared memory in which they exchange tiles."""

    def __init__(self, size: int, thread: Value, warp: Value, scratch: Value, room: int) -> None:
        self.size = size
        self.thread = thread
        self.warp = warp
        self.scratch = scratch
        self.scratch_limit = room
        """An exchange that needs more goes in several rounds, if it can."""
        self.scratch_used = 0
        self.barrier: Address | None = None
        """An `mbarrier` for the team alone, in a block that has other threads too."""
        self.before_sync: Callable[[], None] = lambda: None


class Machine(ScalarBuilder, ABC):
    team: Team
    has_matrix_stores = False

    def __init__(self, module: Module, block: Block, location: Location) -> None:
        super().__init__(block, location)
        self.module = module
        self._origins: dict[Value, tuple[Value, int]] = {}
        """The word, and the place in it, from which a narrow element was unpacked."""

    def shared_memory(self) -> Value:
        region = mir.Global("tiles", 0, SHARED_ALIGN, space="dynamic_shared", is_mutable=True)
        return self.shared_address(self.value(mir.AddressOf(self.module.add(region))))

    def claim_scratch(self, size: int) -> Value:
        """Waits until the team has finished with what was there."""
        self.team.scratch_used = max(self.team.scratch_used, size)
        self.sync()
        return self.team.scratch

    def sync(self) -> None:
        self.team.before_sync()
        if self.team.size == gpu.WARP_SIZE:
            self.sync_warp()
        elif self.team.barrier is None:
            self.emit(gpu.Barrier())
        else:
            self.sync_team(self.team.barrier)

    def is_first_copy(self, copies: int) -> Value:
        return self.compare("eq", self.both(self.team.thread, copies), 0)

    def pack(self, elements: Sequence[Value]) -> list[Value]:
        each = max(1, 4 // elements[0].type.size)
        return [self._join(elements[n : n + each]) for n in range(0, len(elements), each)]

    def _join(self, parts: Sequence[Value]) -> Value:
        if len(parts) == 1:
            return self.bits(parts[0])
        size = parts[0].type.size
        type = integer_type(8 * size * len(parts))
        whole, _ = self._origins.get(parts[0], (None, 0))
        places = [self._origins.get(part) for part in parts]
        if whole and whole.type is type and places == [(whole, n) for n in range(len(parts))]:
            return whole
        if size == 2 and not all(isinstance(part, Constant) for part in parts):
            return self.join_halves(*parts)
        return self.join_by_shifts(parts, type)

    def join_by_shifts(self, parts: Sequence[Value], type: Type) -> Value:
        whole: Value = constant(type, 0)
        for place, part in enumerate(parts):
            wide = self.resize(self.bits(part), type)
            whole = self.binary(mir.Or, whole, self.shift(wide, 8 * part.type.size * place))
        return whole

    def join_halves(self, low: Value, high: Value) -> Value:
        return self.join_by_shifts([low, high], I32)

    def paired(self, halves: list[Value]) -> list[Value]:
        """The same `f16` values, made so that neighbours can be computed with together."""
        return halves

    def unpack(self, words: Sequence[Value], element: Type) -> list[Value]:
        narrow = integer_type(8 * element.size)
        elements = []
        for whole in words:
            for place in range(whole.type.size // element.size):
                bits = self.resize(self.shift(whole, -narrow.bits * place), narrow)
                elements.append(self.reinterpret(bits, element))
                if not isinstance(elements[-1], Constant):
                    self._origins[elements[-1]] = whole, place
        return elements

    def shuffle(self, value: Value, lane: Value) -> Value:
        bits = self.bits(value)
        moved: Value = constant(bits.type, 0)
        for start in range(0, bits.type.bits, 32):
            part = self.shuffle_word(self.resize(self.shift(bits, -start), I32), lane)
            moved = self.binary(mir.Or, moved, self.shift(self.resize(part, bits.type), start))
        return self.reinterpret(moved, value.type)

    def warp_number(self, thread: Value) -> Value:
        """By way of a shuffle, from which the assembler learns that the lanes agree."""
        return self.shuffle_word(self.shift(thread, -5), word(0))

    @abstractmethod
    def shared_address(self, pointer: Value) -> Value: ...

    @abstractmethod
    def read(
        self, at: Address, otherwise: Sequence[Value], guard: Value = TRUE, is_fixed: bool = False
    ) -> Sequence[Value]:
        """Words like `otherwise`. Memory that `is_fixed` is not written during the launch."""

    @abstractmethod
    def write(self, at: Address, words: Sequence[Value], guard: Value = TRUE) -> None: ...

    @abstractmethod
    def shuffle_word(self, value: Value, lane: Value) -> Value: ...

    @abstractmethod
    def sync_warp(self) -> None: ...

    @abstractmethod
    def sync_team(self, barrier: Address) -> None: ...

    @abstractmethod
    def read_matrices(self, row: Address, count: int, is_transposed: bool) -> Sequence[Value]:
        """`ldmatrix`."""

    def write_matrices(
        self, row: Address, words: Sequence[Value], is_transposed: bool, guard: Value
    ) -> None:
        """`stmatrix`, for a machine that `has_matrix_stores`."""
        raise NotImplementedError

    @abstractmethod
    def multiply(
        self, formats: tuple[tile.MmaFormat, tile.MmaFormat], operands: Sequence[Value]
    ) -> Sequence[Value]:
        """`mma.sync` of shape m16n8: four words of the left, two of the right and four sums."""

    @abstractmethod
    def start_copy(self, target: Address, source: Address, is_inside: Value, guard: Value) -> None:
        """`cp.async` of 16 bytes, which are zeros unless the source `is_inside`."""

    @abstractmethod
    def arrive_after_copies(self, barrier: Address) -> None: ...

    @abstractmethod
    def finish_copies(self) -> None: ...

    @abstractmethod
    def init_barrier(self, barrier: Address, arrivals: Value) -> None: ...

    @abstractmethod
    def arrive(self, barrier: Address, guard: Value) -> None: ...

    @abstractmethod
    def wait(self, barrier: Address, parity: Value) -> None:
        """Until the phase of that parity is over. A new barrier is in phase 0."""
