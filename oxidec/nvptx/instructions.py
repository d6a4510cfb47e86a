"""The rules that take the `gpu` dialect, and what NVPTX does wrongly or not at all, to `llvm`."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.pliron_like.core.types import (
    BF16,
    F16,
    F32,
    F64,
    I1,
    I16,
    I32,
    I64,
    I128,
    PTR,
    Type,
    integer_type,
)
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import gpu, llvm, mir
from oxidec.pliron_like.dialects.mir import FunctionBuilder
from oxidec.pliron_like.passes.lower import Lowered, Rules
from oxidec.pliron_like.to_llvm.calls import call, packed_types, unpack
from oxidec.pliron_like.to_llvm.rules import atomic, common_rules

_REGISTER_CLASSES = {"b": I1, "h": I16, "r": I32, "l": I64, "q": I128, "f": F32, "d": F64}
_SYSTEM_ATOMICS = {
    "swap": "exch.b",
    "add": "add.u",
    "and": "and.b",
    "or": "or.b",
    "xor": "xor.b",
    "smin": "min.s",
    "smax": "max.s",
    "umin": "min.u",
    "umax": "max.u",
    "fadd": "add.f",
}

# The driver gives a cooperative launch a counter. The blocks add 2^31 to it between them, and
# each waits for its top bit to change.
_GRID_BARRIER = """{
.reg .pred %p; .reg .b32 %a, %b, %step, %before; .reg .b64 %counter;
bar.sync 0;
mov.b32 %a, %tid.x; mov.b32 %b, %tid.y; or.b32 %a, %a, %b; mov.b32 %b, %tid.z; or.b32 %a, %a, %b;
setp.ne.u32 %p, %a, 0; @%p bra PASSED;
mov.b32 %a, %envreg2; mov.b32 %b, %envreg1; mov.b64 %counter, {%a, %b};
setp.eq.u64 %p, %counter, 0; @%p trap;
mov.b32 %a, %nctaid.x; mov.b32 %b, %nctaid.y; mul.lo.u32 %a, %a, %b;
mov.b32 %b, %nctaid.z; mul.lo.u32 %a, %a, %b; sub.u32 %step, 0x80000001, %a;
mov.b32 %a, %ctaid.x; mov.b32 %b, %ctaid.y; or.b32 %a, %a, %b;
mov.b32 %b, %ctaid.z; or.b32 %a, %a, %b; setp.eq.u32 %p, %a, 0; selp.b32 %step, %step, 1, %p;
atom.release.gpu.add.u32 %before, [%counter+4], %step;
WAIT: ld.acquire.gpu.u32 %a, [%counter+4];
xor.b32 %a, %a, %before; setp.ge.s32 %p, %a, 0; @%p bra WAIT;
PASSED: barrier.sync 0;
}"""


def rules(*, fmad: bool) -> Rules:
    return {
        **common_rules(fuses=fmad, has_scopes=True),
        mir.FRem: _remainder,
        mir.AtomicUpdate: _atomic_update,
        gpu.Register: _register,
        gpu.Barrier: _barrier,
        gpu.ActiveMask: lambda b, op: call(b, "llvm.nvvm.activemask", [], [I32]),
        gpu.Instruction: _instruction,
    }


def ptx(
    b: FunctionBuilder, text: str, arguments: Sequence[Value] = (), types: tuple[Type, ...] = ()
) -> Sequence[Value]:
    """Inline PTX that may touch any memory."""
    return b.emit(gpu.Instruction(gpu.InstructionSpec("", ptx=text), arguments, types)).results


def _remainder(b: FunctionBuilder, op: mir.FRem) -> Lowered:
    """LLVM's own is `x - trunc(x / y) * y`, which is not exact."""
    type = op.lhs.type
    if type in (F16, BF16):
        widened = [b.value(mir.FloatCast(value, F32)) for value in op.operands]
        return [b.value(mir.FloatCast(b.value(mir.FRem(*widened)), type))]
    return call(b, "__nv_fmodf" if type is F32 else "__nv_fmod", op.operands, [type])


def _atomic_update(b: FunctionBuilder, op: mir.AtomicUpdate) -> Lowered:
    """LLVM 22 drops the ordering and the scope, and always gives a relaxed `atom` of the device."""
    if op.ordering != "relaxed":
        if op.ordering != "acquire":
            b.emit(mir.Fence("seq_cst" if op.ordering == "seq_cst" else "release", op.scope))
        old = b.value(mir.AtomicUpdate(op.address, "relaxed", op.scope, op.operation, op.value))
        if op.ordering != "release":
            b.emit(mir.Fence("acquire", op.scope))
        return [old]
    type = op.value.type
    if op.operation in ("sub", "fsub"):
        is_float = op.operation == "fsub"
        negated = b.value(mir.FNeg(op.value) if is_float else mir.Sub(constant(type, 0), op.value))
        adding: mir.AtomicOperation = "fadd" if is_float else "add"
        return [b.value(mir.AtomicUpdate(op.address, "relaxed", op.scope, adding, negated))]
    operation = _SYSTEM_ATOMICS.get(op.operation, "") if type.bits in (32, 64) else ""
    if (op.operation, type) == ("fadd", F16):
        operation = "add.noftz.f"
    if op.scope == "system" and operation:
        text = f"atom.relaxed.sys.{operation}{type.bits} $0, [$1], $2;"
        return ptx(b, text, op.operands, (type,))
    return atomic(b, op, has_scopes=True)


def _register(b: FunctionBuilder, op: gpu.Register) -> Lowered:
    if op.register.endswith("smem_size"):
        spec = gpu.InstructionSpec(op.register, ptx=f"mov.u32 $0, %{op.register};", pure=True)
        return [b.value(gpu.Instruction(spec, [], (I32,)))]
    return call(b, f"llvm.nvvm.read.ptx.sreg.{op.register}", [], [I32])


def _barrier(b: FunctionBuilder, op: gpu.Barrier) -> Lowered:
    if op.scope == "block":
        return call(b, "llvm.nvvm.barrier.cta.sync.aligned.all", [constant(I32, 0)])
    spec = gpu.InstructionSpec("grid::sync", ptx=_GRID_BARRIER, convergent=True)
    return b.emit(gpu.Instruction(spec, [])).results


def _instruction(b: FunctionBuilder, op: gpu.Instruction) -> Lowered:
    spec = op.spec
    if name := spec.llvm or spec.libdevice:
        return call(b, name, op.operands, op.types)
    derived = [f"={_register_class(type)}" for type in op.types]
    derived += [_register_class(value.type) for value in op.operands]
    constraints = spec.constraints.split(",") if spec.constraints else derived
    registers = [c for c in constraints if not c.startswith("~")]
    held: list[Type] = []
    for constraint, value in zip(registers, [*op.results, *op.operands], strict=True):
        is_tied = constraint.isdigit()
        held.append(held[int(constraint)] if is_tied else _held_as(constraint[-1], value.type))
    count = len(op.results)
    arguments = [
        _reinterpret(b, v, type) for v, type in zip(op.operands, held[count:], strict=True)
    ]
    if not spec.pure and "~{memory}" not in constraints:
        constraints.append("~{memory}")
    attributes = (
        "nounwind" + " convergent" * spec.convergent + " willreturn memory(none)" * spec.pure
    )
    types = packed_types(held[:count])
    assembly = llvm.InlineAsm(
        arguments, types, spec.ptx, ",".join(constraints), not spec.pure, attributes
    )
    values = unpack(b, b.emit(assembly).results)
    return [_reinterpret(b, value, type) for value, type in zip(values, op.types, strict=True)]


def _register_class(type: Type) -> str:
    """PTX has no byte registers."""
    exact = (letter for letter, held in _REGISTER_CLASSES.items() if held is type)
    return next(exact, "l" if type is PTR else "h")


def _held_as(register_class: str, type: Type) -> Type:
    return (
        PTR
        if type is PTR and register_class == "l"
        else _REGISTER_CLASSES.get(register_class, type)
    )


def _reinterpret(b: FunctionBuilder, value: Value, type: Type) -> Value:
    """The same low bits. LLVM ends the process if a value does not suit its register."""
    if value.type is type:
        return value
    bits = b.resize(b.bitcast(value, integer_type(value.type.bits)), integer_type(type.bits))
    return b.bitcast(bits, type)


def lower_printf(b: FunctionBuilder, op: gpu.Printf, format: mir.Global) -> Lowered:
    """`vprintf` takes the arguments in memory, each at its natural alignment."""
    packed = b.slot(8 * len(op.operands), 8) if op.operands else constant(PTR, 0)
    offset = 0
    for value in op.operands:
        offset += -offset % value.type.size
        b.store(b.offset(packed, offset), value)
        offset += value.type.size
    return call(b, "vprintf", [b.value(mir.AddressOf(format)), packed], [I32])
