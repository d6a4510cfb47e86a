"""The instructions of a GPU, as inline PTX. Masks become predicates, so no access branches."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.pliron_like.core.types import BF16, F16, F32, F64, I1, I32, I64, PTR, Type
from oxidec.pliron_like.core.values import FALSE, TRUE, Value
from oxidec.pliron_like.dialects import gpu, mir, tile
from oxidec.tile.emit.machine import Address, Machine
from oxidec.tile.emit.scalars import word

_REGISTER_CLASSES = {I1: "b", I32: "r", I64: "l", PTR: "l", F32: "f", F64: "d"}
_DEPTHS = {"f16": 16, "bf16": 16, "tf32": 8, "i8": 32, "u8": 32}
_TEAM_BARRIER = 1


def matrix_type(format: tile.MmaFormat) -> str:
    return "s8" if format == "i8" else format


class Assembly:
    """Numbers the operands of one piece of inline PTX as its text is put together."""

    def __init__(self, results: Sequence[Type] = (), initial: Sequence[Value] = ()) -> None:
        """The results start as `initial`, if that is given."""
        self.types = tuple(results) or tuple(value.type for value in initial)
        self.results = [f"${n}" for n in range(len(self.types))]
        self.arguments = list(initial)
        self.constraints = [f"={_register_class(type)}" for type in self.types]
        self.constraints += map(str, range(len(initial)))

    def take(self, value: Value) -> str:
        self.arguments.append(value)
        self.constraints.append(_register_class(value.type))
        return f"${len(self.constraints) - 1}"

    def vector(self, values: Sequence[Value]) -> str:
        return braced([self.take(value) for value in values])

    def address(self, at: Address) -> str:
        return f"[{self.take(at.base)}+{at.offset}]" if at.offset else f"[{self.take(at.base)}]"

    def guard(self, condition: Value) -> str:
        return "" if condition is TRUE else f"@{self.take(condition)} "


def braced(registers: Sequence[str]) -> str:
    return f"{{{', '.join(registers)}}}"


def _register_class(type: Type) -> str:
    return _REGISTER_CLASSES.get(type, "h")


def _access(at: Address, words: Sequence[Value], qualifier: str = "") -> str:
    space = "shared" if at.base.type is I32 else "global"
    vector = f".v{len(words)}" if len(words) > 1 else ""
    return f"{space}{qualifier}{vector}.b{words[0].type.bits}"


class PtxMachine(Machine):
    is_hopper = False

    def run(
        self, assembly: Assembly, text: str, *, pure: bool = False, convergent: bool = False
    ) -> Sequence[Value]:
        constraints = ",".join(assembly.constraints)
        spec = gpu.InstructionSpec(
            "a tile operation", ptx=text, constraints=constraints, pure=pure, convergent=convergent
        )
        return self.emit(gpu.Instruction(spec, assembly.arguments, assembly.types)).results

    def run_together(self, text: str) -> None:
        self.run(Assembly(), text, convergent=True)

    def shared_address(self, pointer: Value) -> Value:
        a = Assembly([I64])
        (address,) = self.run(a, f"cvta.to.shared.u64 $0, {a.take(pointer)};", pure=True)
        return self.resize(address, I32)

    def join_halves(self, low: Value, high: Value) -> Value:
        """Two floats that are narrowed only to be packed take one instruction."""
        a = Assembly([I32])
        casts = [_narrowing(half) for half in (high, low)]
        if casts[0] and casts[1] and casts[0].type is casts[1].type:
            sources = ", ".join(a.take(cast.source) for cast in casts if cast)
            return self.run(a, f"cvt.rn.{casts[0].type}x2.f32 $0, {sources};", pure=True)[0]
        return self.run(a, f"mov.b32 $0, {a.vector([low, high])};", pure=True)[0]

    def paired(self, halves: list[Value]) -> list[Value]:
        """The assembler pairs arithmetic by itself, but not conversions."""
        are_narrowed = len(halves) > 1 and all(map(_narrowing, halves))
        return self.unpack(self.pack(halves), F16) if are_narrowed else halves

    def read(
        self, at: Address, otherwise: Sequence[Value], guard: Value = TRUE, is_fixed: bool = False
    ) -> Sequence[Value]:
        if guard is FALSE:
            return otherwise
        a = Assembly([value.type for value in otherwise], () if guard is TRUE else otherwise)
        access = _access(at, otherwise, ".nc" * is_fixed)
        return self.run(a, f"{a.guard(guard)}ld.{access} {braced(a.results)}, {a.address(at)};")

    def write(self, at: Address, words: Sequence[Value], guard: Value = TRUE) -> None:
        if guard is not FALSE:
            a = Assembly()
            operands = f"{a.address(at)}, {a.vector(words)}"
            self.run(a, f"{a.guard(guard)}st.{_access(at, words)} {operands};")

    def shuffle_word(self, value: Value, lane: Value) -> Value:
        spec = gpu.InstructionSpec("a shuffle", "llvm.nvvm.shfl.sync.idx.i32", convergent=True)
        return self.value(gpu.Instruction(spec, [word(-1), value, lane, word(31)], (I32,)))

    def sync_warp(self) -> None:
        self.run_together("bar.warp.sync -1;")

    def sync_team(self, barrier: Address) -> None:
        self.run_together(f"bar.sync {_TEAM_BARRIER}, {self.team.size};")

    def read_matrices(self, row: Address, count: int, is_transposed: bool) -> Sequence[Value]:
        a = Assembly([I32] * count)
        name = f"ldmatrix.sync.aligned.m8n8.x{count}{'.trans' * is_transposed}.shared.b16"
        return self.run(a, f"{name} {braced(a.results)}, {a.address(row)};", convergent=True)

    def multiply(
        self, formats: tuple[tile.MmaFormat, tile.MmaFormat], operands: Sequence[Value]
    ) -> Sequence[Value]:
        a = Assembly(initial=operands[6:])
        sums, total = braced(a.results), "f32" if operands[6].type is F32 else "s32"
        types = ".".join([total, *map(matrix_type, formats), total])
        name = f"mma.sync.aligned.m16n8k{_DEPTHS[formats[0]]}.row.col.{types}"
        factors = f"{a.vector(operands[:4])}, {a.vector(operands[4:6])}"
        return self.run(a, f"{name} {sums}, {factors}, {sums};", convergent=True)

    def start_copy(self, target: Address, source: Address, is_inside: Value, guard: Value) -> None:
        a = Assembly()
        size = a.take(self.select(is_inside, word(16), word(0)))
        ends = f"{a.address(target)}, {a.address(source)}"
        self.run(a, f"{a.guard(guard)}cp.async.cg.shared.global {ends}, 16, {size};")

    def arrive_after_copies(self, barrier: Address) -> None:
        a = Assembly()
        self.run(a, f"cp.async.mbarrier.arrive.noinc.shared.b64 {a.address(barrier)};")

    def finish_copies(self) -> None:
        self.run(Assembly(), "cp.async.wait_all;")

    def init_barrier(self, barrier: Address, arrivals: Value) -> None:
        a = Assembly()
        self.run(a, f"mbarrier.init.shared.b64 {a.address(barrier)}, {a.take(arrivals)};")

    def arrive(self, barrier: Address, guard: Value) -> None:
        if guard is not FALSE:
            a = Assembly()
            self.run(a, f"{a.guard(guard)}mbarrier.arrive.shared.b64 _, {a.address(barrier)};")

    def wait(self, barrier: Address, parity: Value) -> None:
        a = Assembly()
        name = f"mbarrier.{'try' if self.is_hopper else 'test'}_wait.parity.shared.b64"
        attempt = f"{name} over, {a.address(barrier)}, {a.take(parity)};"
        self.run(a, f"{{ .reg .pred over; AGAIN: {attempt} @!over bra AGAIN; }}", convergent=True)


class HopperMachine(PtxMachine):
    is_hopper = True
    has_matrix_stores = True

    def write_matrices(
        self, row: Address, words: Sequence[Value], is_transposed: bool, guard: Value
    ) -> None:
        a = Assembly()
        name = f"stmatrix.sync.aligned.m8n8.x{len(words)}{'.trans' * is_transposed}.shared.b16"
        self.run(a, f"{a.guard(guard)}{name} {a.address(row)}, {a.vector(words)};", convergent=True)

    def publish_shared(self) -> None:
        """Lets the tensor cores and the copy engine see what ordinary instructions wrote."""
        self.run(Assembly(), "fence.proxy.async.shared::cta;")

    def expect_bytes(self, barrier: Address, size: int) -> None:
        a = Assembly()
        self.run(a, f"mbarrier.arrive.expect_tx.shared.b64 _, {a.address(barrier)}, {size};")

    def load_box(
        self,
        destination: Address,
        tensor_map: Value,
        corner: Sequence[Value],
        barrier: Address,
        blocks: Value | None = None,
        guard: Value = TRUE,
    ) -> None:
        """Into this block, or into those of its cluster that the mask `blocks` names."""
        a = Assembly()
        name = f"cp.async.bulk.tensor.{len(corner)}d.shared::cluster.global"
        name += ".mbarrier::complete_tx::bytes"
        source = f"[{a.take(tensor_map)}, {a.vector(corner)}]"
        operands = f"{a.address(destination)}, {source}, {a.address(barrier)}"
        if blocks:
            name, operands = f"{name}.multicast::cluster", f"{operands}, {a.take(blocks)}"
        self.run(a, f"{a.guard(guard)}{name} {operands};")


def _narrowing(half: Value) -> mir.FloatCast | None:
    cast = half.producer
    while isinstance(cast, mir.Bitcast):
        cast = cast.source.producer
    is_wanted = isinstance(cast, mir.FloatCast) and cast.type in (F16, BF16)
    return (
        cast if is_wanted and isinstance(cast, mir.FloatCast) and cast.source.type is F32 else None
    )
