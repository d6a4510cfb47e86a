"""What the CPU device cannot run, reported at the user's own line before any launch."""

from __future__ import annotations

import ctypes
from functools import cache

from oxidec.diagnostics.diagnostic import DiagnosticSink, unsupported
from oxidec.pliron_like.analysis.calls import ops_with_user_spans
from oxidec.pliron_like.core.ir import Module, Op
from oxidec.pliron_like.core.location import user_span
from oxidec.pliron_like.dialects import gpu, mir

RECIPROCAL_ROOTS = ("__nv_rsqrtf", "__nv_rsqrt", "__nv_frsqrt_rn")
"""Few C libraries have these, so they are worked out in place."""
_WITH_RESULT_POINTERS = {
    name + f for name in ("sincos", "frexp", "modf", "remquo") for f in ("", "f")
}


def check_module(module: Module, sink: DiagnosticSink) -> None:
    for kernel in module.all(gpu.Kernel):
        if kernel.cluster_shape:
            sink.emit(unsupported("clusters on the CPU device", user_span(kernel.location)))
        for op, span in ops_with_user_spans(kernel):
            if name := _missing(op):
                refusal = unsupported(f"`{name}` on the CPU device", span)
                sink.emit(refusal.note(f"`{kernel.name}` reaches it, and so needs a GPU"))


def host_symbol(external: mir.Function) -> str | None:
    """The C library's twin of a libdevice function. Nothing else outside can be called."""
    name = external.name.removeprefix("__nv_").removeprefix("fast_")
    is_numeric = all(type.kind != "pointer" for type in external.parameters)
    is_alike = is_numeric or name in _WITH_RESULT_POINTERS
    return name if external.name.startswith("__nv_") and is_alike and _has(name) else None


@cache
def _has(symbol: str) -> bool:
    return hasattr(ctypes.CDLL(None), symbol)


def _missing(op: Op) -> str | None:
    if isinstance(op, gpu.Instruction) and not (op.spec.host and _has(op.spec.host)):
        return op.spec.name
    if isinstance(op, (mir.Call, mir.AddressOf)):
        callee = op.callee if isinstance(op, mir.Call) else op.symbol
        if isinstance(callee, mir.Function) and callee.is_external:
            is_known = callee.name in RECIPROCAL_ROOTS or host_symbol(callee)
            return None if isinstance(op, mir.Call) and is_known else callee.name
    return None
