"""How each `mir` op becomes `llvm` ops. A target adds rules for `gpu`, and may replace these."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import (
    F32,
    I1,
    I8,
    I128,
    PTR,
    integer_type,
    struct_type,
    vector_type,
)
from oxidec.pliron_like.core.values import FALSE, Value, undefined
from oxidec.pliron_like.dialects import cf, llvm, mir
from oxidec.pliron_like.dialects.mir import FunctionBuilder
from oxidec.pliron_like.passes.lower import Lowered
from oxidec.pliron_like.to_llvm import wide
from oxidec.pliron_like.to_llvm.calls import call, pack, packed_types, unpack

_OPCODES: dict[type[Op], str] = {
    kind: kind.op_name.removeprefix("mir.")
    for kind in (
        *(mir.Add, mir.Sub, mir.Mul, mir.And, mir.Or, mir.Xor, mir.Shl, mir.LShr, mir.AShr),
        *(mir.UDiv, mir.SDiv, mir.URem, mir.SRem, mir.FAdd, mir.FSub, mir.FMul, mir.FDiv, mir.FRem),
    )
}
_INTRINSICS: dict[type[Op], str] = {
    mir.UMin: "umin",
    mir.UMax: "umax",
    mir.SMin: "smin",
    mir.SMax: "smax",
    mir.UAddSat: "uadd.sat",
    mir.SAddSat: "sadd.sat",
    mir.USubSat: "usub.sat",
    mir.SSubSat: "ssub.sat",
    mir.RotateLeft: "fshl",
    mir.RotateRight: "fshr",
    mir.CountOnes: "ctpop",
    mir.LeadingZeros: "ctlz",
    mir.TrailingZeros: "cttz",
    mir.SwapBytes: "bswap",
    mir.ReverseBits: "bitreverse",
    mir.FMin: "minnum",
    mir.FMax: "maxnum",
    mir.CopySign: "copysign",
    mir.FAbs: "fabs",
    mir.Sqrt: "sqrt",
    mir.Floor: "floor",
    mir.Ceil: "ceil",
    mir.RoundToZero: "trunc",
    mir.RoundTiesAway: "round",
    mir.RoundTiesEven: "roundeven",
    mir.Fma: "fma",
}
_CASTS: dict[type[Op], str] = {
    mir.Truncate: "trunc",
    mir.ZeroExtend: "zext",
    mir.SignExtend: "sext",
}
_NO_WRAP = {"": "", "signed": " nsw", "unsigned": " nuw"}
_ATOMIC_OPCODES = {"swap": "xchg", "smin": "min", "smax": "max"}
_FAILURE_ORDERINGS = {"release": "relaxed", "acq_rel": "acquire"}

Rule = Callable[[FunctionBuilder, Any], Lowered]


def common_rules(*, fuses: bool, has_scopes: bool) -> dict[type[Op], Rule]:
    """With `fuses`, a multiply and an add may become one. Without scopes, all are `system`."""
    rules: dict[type[Op], Rule] = {
        **dict.fromkeys(_OPCODES, _binary),
        **dict.fromkeys(_INTRINSICS, _intrinsic),
        **dict.fromkeys(_CASTS, lambda b, op: _cast(b, _CASTS[type(op)], op)),
        **dict.fromkeys((mir.FloatToSigned, mir.FloatToUnsigned), _float_to_integer),
        **dict.fromkeys((mir.SignedToFloat, mir.UnsignedToFloat), _integer_to_float),
        **dict.fromkeys((mir.ICmp, mir.FCmp), _compare),
        mir.FloatCast: _float_cast,
        mir.Bitcast: _bitcast,
        mir.Split: _split,
        mir.Join: _join,
        mir.WithOverflow: _with_overflow,
        mir.FNeg: lambda b, op: [b.value(llvm.Negate(op.source))],
        mir.Freeze: lambda b, op: [b.value(llvm.Freeze(op.source))],
        mir.Select: lambda b, op: [b.value(llvm.Select(*op.operands))],
        mir.Slot: lambda b, op: [b.value(llvm.Alloca(op.size, op.align))],
        mir.AddressOf: lambda b, op: [b.value(llvm.AddressOf(op.symbol.name))],
        mir.Offset: _offset,
        mir.Load: _load,
        mir.Store: _store,
        mir.Copy: _copy,
        mir.Fill: _fill,
        mir.Assume: lambda b, op: call(b, "llvm.assume", op.operands),
        mir.Call: lambda b, op: call(b, op.callee.name, op.operands, op.types),
        mir.CallIndirect: _call_indirect,
        cf.Return: _return,
    }
    atomics = (mir.AtomicLoad, mir.AtomicStore, mir.AtomicUpdate, mir.CompareExchange, mir.Fence)
    rules.update(dict.fromkeys(atomics, partial(atomic, has_scopes=has_scopes)))
    if fuses:
        fusable = (mir.FAdd, mir.FSub, mir.FMul)
        rules.update(dict.fromkeys(fusable, _fusable))
    return rules


def _fusable(b: FunctionBuilder, op: Op) -> Lowered:
    function = b.block.region.owner
    return _binary(b, op, " contract" * (isinstance(function, mir.Function) and function.may_fuse))


def _split(b: FunctionBuilder, op: mir.Split) -> Lowered:
    vector = b.value(llvm.Cast("bitcast", op.source, vector_type(op.types[0], len(op.types))))
    return [b.value(llvm.ExtractValue(vector, index, type)) for index, type in enumerate(op.types)]


def _join(b: FunctionBuilder, op: mir.Join) -> Lowered:
    vector: Value = undefined(vector_type(op.parts[0].type, len(op.parts)))
    for index, part in enumerate(op.parts):
        vector = b.value(llvm.InsertValue(vector, part, index))
    return [b.value(llvm.Cast("bitcast", vector, op.type))]


def _binary(b: FunctionBuilder, op: Op, flags: str = "") -> Lowered:
    if isinstance(op, mir.Wrapping):
        flags = _NO_WRAP[op.no_wrap]
    return [b.value(llvm.Binary(_OPCODES[type(op)] + flags, *op.operands))]


def _intrinsic(b: FunctionBuilder, op: Op) -> Lowered:
    arguments, result = op.operands, op.results[0].type
    if isinstance(op, (mir.RotateLeft, mir.RotateRight)):
        arguments = [op.lhs, *arguments]
    elif isinstance(op, (mir.LeadingZeros, mir.TrailingZeros)):
        arguments = [op.source, FALSE]
    elif isinstance(op, mir.SwapBytes) and result is I8:
        return arguments
    return call(b, f"llvm.{_INTRINSICS[type(op)]}.{result}", arguments, [result])


def _with_overflow(b: FunctionBuilder, op: mir.WithOverflow) -> Lowered:
    name = f"llvm.{op.operation}.with.overflow.{op.lhs.type}"
    return call(b, name, op.operands, [op.lhs.type, I1])


def _compare(b: FunctionBuilder, op: mir.ICmp | mir.FCmp) -> Lowered:
    opcode = f"{op.op_name.removeprefix('mir.')} {op.predicate}"
    return [b.value(llvm.Compare(opcode, op.lhs, op.rhs))]


def _cast(b: FunctionBuilder, opcode: str, op: mir.Cast) -> Lowered:
    return [b.value(llvm.Cast(opcode, op.source, op.type))]


def _float_cast(b: FunctionBuilder, op: mir.FloatCast) -> Lowered:
    if op.source.type.bits == op.type.bits:
        return [b.value(mir.FloatCast(b.value(mir.FloatCast(op.source, F32)), op.type))]
    return _cast(b, "fpext" if op.source.type.bits < op.type.bits else "fptrunc", op)


def _float_to_integer(b: FunctionBuilder, op: mir.FloatToInteger) -> Lowered:
    if op.type is I128:
        return [wide.float_to_integer(b, op)]
    source = op.source if op.source.type.bits > 16 else b.value(mir.FloatCast(op.source, F32))
    name = "fptosi" if isinstance(op, mir.FloatToSigned) else "fptoui"
    return call(b, f"llvm.{name}.sat.{op.type}.{source.type}", [source], [op.type])


def _integer_to_float(b: FunctionBuilder, op: mir.IntegerToFloat) -> Lowered:
    if op.source.type is I128:
        return [wide.integer_to_float(b, op)]
    return _cast(b, "sitofp" if isinstance(op, mir.SignedToFloat) else "uitofp", op)


def _bitcast(b: FunctionBuilder, op: mir.Bitcast) -> Lowered:
    kinds = {op.source.type.kind, op.type.kind}
    if kinds == {"pointer", "float"}:
        return [b.bitcast(b.bitcast(op.source, integer_type(PTR.bits)), op.type)]
    if "pointer" in kinds:
        return _cast(b, "inttoptr" if op.type is PTR else "ptrtoint", op)
    return _cast(b, "bitcast", op)


def _offset(b: FunctionBuilder, op: mir.Offset) -> Lowered:
    return [
        b.value(llvm.GetElementPtr(op.base, op.index, op.scale, "" if op.wraps else "inbounds"))
    ]


def _load(b: FunctionBuilder, op: mir.Load) -> Lowered:
    stored = I8 if op.type is I1 else op.type
    value = b.value(llvm.Load(stored, op.address, op.align, "volatile" * op.volatile, ""))
    return [b.resize(value, op.type)]


def _store(b: FunctionBuilder, op: mir.Store) -> Lowered:
    value = b.resize(op.value, I8) if op.value.type is I1 else op.value
    return b.emit(llvm.Store(op.address, value, op.align, "volatile" * op.volatile, "")).results


def _copy(b: FunctionBuilder, op: mir.Copy) -> Lowered:
    name = f"llvm.{'memmove' if op.may_overlap else 'memcpy'}.p0.p0.i64"
    return b.emit(llvm.Call([*op.operands, FALSE], (), name, (f"align {op.align}",) * 2)).results


def _fill(b: FunctionBuilder, op: mir.Fill) -> Lowered:
    name = "llvm.memset.p0.i64"
    return b.emit(llvm.Call([*op.operands, FALSE], (), name, (f"align {op.align}",))).results


def _call_indirect(b: FunctionBuilder, op: mir.CallIndirect) -> Lowered:
    indirect = llvm.CallIndirect(op.operands, packed_types(op.types), "convergent")
    return unpack(b, b.emit(indirect).results)


def _return(b: FunctionBuilder, op: cf.Return) -> Lowered:
    return b.emit(cf.Return([pack(b, op.values)])).results if len(op.values) > 1 else None


def _ordering(ordering: str) -> str:
    return "monotonic" if ordering == "relaxed" else ordering


def atomic(b: FunctionBuilder, op: mir.Atomic | mir.Fence, *, has_scopes: bool) -> Lowered:
    scope = f'syncscope("{op.scope}") ' if has_scopes and op.scope != "system" else ""
    # A load has no use for the releasing half of an ordering, nor a store for the acquiring half.
    reading = _ordering(_FAILURE_ORDERINGS.get(op.ordering, op.ordering))
    writing = _ordering({"acquire": "relaxed", "acq_rel": "release"}.get(op.ordering, op.ordering))
    both = scope + _ordering(op.ordering)
    if isinstance(op, mir.AtomicLoad):
        return [b.value(llvm.Load(op.type, op.address, op.type.size, "atomic", scope + reading))]
    if isinstance(op, mir.AtomicStore):
        size = op.value.type.size
        return b.emit(llvm.Store(op.address, op.value, size, "atomic", scope + writing)).results
    if isinstance(op, mir.AtomicUpdate):
        opcode = _ATOMIC_OPCODES.get(op.operation, op.operation)
        return [b.value(llvm.AtomicRmw(opcode, op.address, op.value, both))]
    if isinstance(op, mir.CompareExchange):
        outcome = struct_type([op.expected.type, I1])
        exchange = llvm.CmpXchg(
            op.address, op.expected, op.replacement, f"{both} {reading}", outcome
        )
        return unpack(b, b.emit(exchange).results)
    return [] if op.ordering == "relaxed" else b.emit(llvm.Fence(both)).results
