"""The rules that take the `gpu` dialect to calls on the scheduler and the C library."""

from __future__ import annotations

from oxidec.cpu.context import Sites, call_native, context, field
from oxidec.cpu.native import scheduler
from oxidec.cpu.requirements import RECIPROCAL_ROOTS, host_symbol
from oxidec.pliron_like.core.ir import Module, Symbol
from oxidec.pliron_like.core.types import F64, I32, I64, PTR
from oxidec.pliron_like.core.values import constant, float_constant
from oxidec.pliron_like.dialects import gpu, llvm, mir
from oxidec.pliron_like.dialects.mir import FunctionBuilder
from oxidec.pliron_like.passes.lower import Lowered, Rules
from oxidec.pliron_like.to_llvm.calls import call


class DeviceLowering:
    def __init__(self, module: Module, sites: Sites, shared_offsets: dict[Symbol, int]) -> None:
        self._module = module
        self._sites = sites
        self._shared_offsets = shared_offsets
        self._static_shared = sum(v.size for v in module.all(mir.Global) if v.space == "shared")

    def rules(self) -> Rules:
        return {
            gpu.Register: self._register,
            gpu.Barrier: self._barrier,
            gpu.WarpExchange: self._warp_exchange,
            gpu.ActiveMask: self._active_mask,
            gpu.Printf: self._printf,
            gpu.Instruction: lambda b, op: call(b, op.spec.host, op.operands, op.types),
            mir.AddressOf: self._shared_address,
            mir.Call: _external_call,
            mir.Fma: _narrow_fma,
        }

    def _register(self, b: FunctionBuilder, op: gpu.Register) -> Lowered:
        is_total = op.register == "total_smem_size"
        word = field(b, "dynamic_smem_size" if is_total else op.register.replace(".", "_"))
        if is_total:
            word = b.value(mir.Add(word, constant(I64, self._static_shared)))
        return [b.resize(word, I32)]

    def _barrier(self, b: FunctionBuilder, op: gpu.Barrier) -> Lowered:
        wait = scheduler.block_barrier if op.scope == "block" else scheduler.grid_barrier
        call_native(b, wait, context(b), self._sites.add(op.location))
        return []

    def _warp_exchange(self, b: FunctionBuilder, op: gpu.WarpExchange) -> Lowered:
        details = [self._sites.add(op.location), op.mask, op.source, constant(I64, op.size)]
        return [b.bitcast(call_native(b, scheduler.warp_exchange, context(b), *details), PTR)]

    def _active_mask(self, b: FunctionBuilder, op: gpu.ActiveMask) -> Lowered:
        mask = call_native(b, scheduler.active_mask, context(b), self._sites.add(op.location))
        return [b.resize(mask, I32)]

    def _printf(self, b: FunctionBuilder, op: gpu.Printf) -> Lowered:
        """Gives the number of arguments, as CUDA's does."""
        text = op.format.encode() + b"\0"
        format = b.value(mir.AddressOf(self._module.add(mir.Global("format", len(text), 1, text))))
        b.emit(llvm.Call([format, *op.operands], (I32,), "printf", fixed_count=1))
        call(b, "fflush", [constant(PTR, 0)], [I32])
        return [constant(I32, len(op.operands))]

    def _shared_address(self, b: FunctionBuilder, op: mir.AddressOf) -> Lowered:
        if op.symbol not in self._shared_offsets:
            return None
        return [b.offset(field(b, "shared", PTR), self._shared_offsets[op.symbol])]


def _external_call(b: FunctionBuilder, op: mir.Call) -> Lowered:
    if op.callee.is_external and op.callee.name in RECIPROCAL_ROOTS:
        root = b.value(mir.Sqrt(op.operands[0]))
        return [b.value(mir.FDiv(float_constant(root.type, 1), root))]
    symbol = host_symbol(op.callee) if op.callee.is_external else None
    return call(b, symbol, op.operands, op.types) if symbol else None


def _narrow_fma(b: FunctionBuilder, op: mir.Fma) -> Lowered:
    """LLVM would work in `f32`, and so round twice."""
    if op.lhs.type.bits > 16:
        return None
    wide = b.value(mir.Fma(*[b.value(mir.FloatCast(value, F64)) for value in op.operands]))
    return [b.value(mir.FloatCast(wide, op.lhs.type))]
