"""The intrinsics of `cuda_device`: what the GPU passes and the CPU device understand themselves."""

from __future__ import annotations

from oxidec.lowering.intrinsics.call import Intrinsic, IntrinsicCall
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu
from oxidec.pliron_like.dialects import mir as ops


def _register(call: IntrinsicCall) -> Value:
    return call.builder.value(gpu.Register(gpu.REGISTERS[call.generics[0].head]))


def _warp_exchange(call: IntrinsicCall) -> Value:
    size = call.shape.layout.size
    if size > gpu.EXCHANGE_BYTES:
        raise call.frame.refusal(f"passing over {gpu.EXCHANGE_BYTES} bytes between lanes")
    mask, source = call.scalars()
    return call.builder.value(gpu.WarpExchange(mask, source, size))


def _dynamic_shared(call: IntrinsicCall) -> Value:
    return call.builder.value(
        ops.AddressOf(call.frame.symbols.dynamic_shared(call.generics[0].head))
    )


def _shared_array(call: IntrinsicCall) -> Value:
    layout = call.shape.layout
    assert layout.element is not None
    return call.builder.value(gpu.SharedArray(layout.size, layout.align, layout.element.size))


def _proved(call: IntrinsicCall) -> None:
    if call.frame.options.for_proof:
        call.builder.emit(gpu.Proved(*call.scalars()))


INTRINSICS: dict[str, Intrinsic] = {
    "__unroll_config": lambda call: (
        call.builder.emit(ops.UnrollHint(call.generics[0].head)).results
    ),
    "gpu_register": _register,
    "gpu_block_barrier": lambda call: call.builder.emit(gpu.Barrier("block")).results,
    "gpu_grid_barrier": lambda call: call.builder.emit(gpu.Barrier("grid")).results,
    "gpu_active_mask": lambda call: call.builder.value(gpu.ActiveMask()),
    "gpu_warp_exchange": _warp_exchange,
    "gpu_dynamic_shared": _dynamic_shared,
    "gpu_shared_array": _shared_array,
    "gpu_proved": _proved,
}
