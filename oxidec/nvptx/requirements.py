"""What a GPU cannot run, reported at the user's line. It needs no LLVM, so `check` can ask."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.diagnostics.diagnostic import Diagnostic, DiagnosticSink, error, unsupported
from oxidec.diagnostics.span import Span
from oxidec.nvptx.cycles import tangled
from oxidec.nvptx.local_atomics import inexpressible_atomics
from oxidec.pliron_like.analysis.calls import CallGraph, ops_with_user_spans
from oxidec.pliron_like.analysis.effects import static_shared_bytes
from oxidec.pliron_like.core.ir import Module, Op
from oxidec.pliron_like.core.location import user_span
from oxidec.pliron_like.core.values import Constant
from oxidec.pliron_like.dialects import gpu, mir

ARCHITECTURE_TOO_OLD = "OX0120"
TOO_MUCH_SHARED_MEMORY = "OX0121"
STATIC_SHARED_LIMIT = 48 * 1024
PTX_VERSIONS = {
    **dict.fromkeys(("sm_70", "sm_75", "sm_80", "sm_86", "sm_87"), 80),
    **dict.fromkeys(("sm_89", "sm_90", "sm_90a"), 83),
    **dict.fromkeys(("sm_100", "sm_100a", "sm_120", "sm_120a"), 87),
    **dict.fromkeys(("sm_103", "sm_103a", "sm_121", "sm_121a"), 88),
}
"""The targets, each with the oldest PTX that has its instructions, so that old drivers load it."""

_CLUSTERS_SINCE = 90
_STRAY_ATOMIC = "an atomic that may or may not be in a local variable, on a GPU"
_DRIVER_FUNCTIONS = ("vprintf", "malloc", "free", "__assertfail")


def sm_number(target: str) -> int:
    return int(target.removeprefix("sm_").rstrip("af"))


def required_target(function: mir.Function) -> str | None:
    """The oldest target that has all the instructions that it reaches, if any is particular."""
    needs = [(sm, is_specific) for _, sm, is_specific, _ in _needs(function)]
    sm, is_specific = max(needs, default=(0, False))
    return f"sm_{sm}{'a' * is_specific}" if sm else None


def check_module(module: Module, target: str, sink: DiagnosticSink) -> None:
    for function in module.all(mir.Function):
        if function.is_root():
            check_function(function, target, sink)


def check_function(function: mir.Function, target: str, sink: DiagnosticSink) -> None:
    """For a kernel or an export that has been through `optimize`."""
    for name, sm, is_specific, span in _needs(function):
        if target != f"sm_{sm}a" if is_specific else sm_number(target) < sm:
            sink.emit(_too_old(name, f"sm_{sm}{'a' * is_specific}", target, span))
    stray = inexpressible_atomics(function) if isinstance(function, gpu.Kernel) else set()
    for op, span in ops_with_user_spans(function):
        if feature := _STRAY_ATOMIC if op in stray else _missing_feature(op):
            sink.emit(unsupported(feature, span))
    here = user_span(function.location)
    if feature := _missing_initializer(CallGraph([function]).globals()):
        sink.emit(unsupported(feature, here, "reached from here"))
    shared = static_shared_bytes(function) if isinstance(function, gpu.Kernel) else 0
    if shared > STATIC_SHARED_LIMIT and not target.endswith("a"):
        sink.emit(_too_much_shared_memory(function.name, shared, here))


def _needs(function: mir.Function) -> Iterator[tuple[str, int, bool, Span]]:
    if isinstance(function, gpu.Kernel) and function.cluster_shape:
        yield "a cluster launch", _CLUSTERS_SINCE, False, user_span(function.location)
    for op, span in ops_with_user_spans(function):
        if isinstance(op, gpu.Instruction) and op.spec.sm:
            yield f"`{op.spec.name}`", op.spec.sm, op.spec.arch_specific, span
        elif isinstance(op, (mir.Atomic, mir.Fence)) and op.scope == "cluster":
            yield "cluster scope", _CLUSTERS_SINCE, False, span


def _missing_feature(op: Op) -> str | None:
    if isinstance(op, (mir.Call, mir.AddressOf)):
        callee = op.callee if isinstance(op, mir.Call) else op.symbol
        if isinstance(callee, mir.Function) and callee.is_external:
            is_known = callee.name.startswith("__nv_") or callee.name in _DRIVER_FUNCTIONS
            return None if is_known else f"linking with the outside function `{callee.name}`"
    if isinstance(op, gpu.Instruction):
        if not (op.spec.llvm or op.spec.libdevice or op.spec.ptx or op.spec.constraints):
            return None if op.spec.name == "ptx_asm!" else f"`{op.spec.name}` on a GPU"
        inputs = [c for c in op.spec.constraints.split(",") if c[:1] not in ("=", "~")]
        for constraint, value in zip(inputs, op.operands, strict=False):
            if constraint == "n" and not isinstance(value, Constant):
                return f"an immediate operand of `{op.spec.name}` that is not a constant"
    return None


def _missing_initializer(variables: list[mir.Global]) -> str | None:
    for variable in variables:
        targets = [relocation.target for relocation in variable.relocations]
        if any(isinstance(target, mir.Global) and target.is_shared for target in targets):
            return f"a static that points into shared memory (`{variable.name}`) on a GPU"
    for variable in tangled(v for v in variables if not v.never_changes):
        return f"a mutable static that points at itself (`{variable.name}`) on a GPU"
    return None


def _too_old(name: str, needed: str, target: str, span: Span) -> Diagnostic:
    message = f"{name} needs {needed}, but the target is {target}"
    return error(ARCHITECTURE_TOO_OLD, message, span).help(f"build with `--arch {needed}`")


def _too_much_shared_memory(kernel: str, size: int, span: Span) -> Diagnostic:
    message = (
        f"`{kernel}` has {size:,} bytes of static shared memory, "
        f"and the limit is {STATIC_SHARED_LIMIT:,}"
    )
    help = "a block can have more as dynamic shared memory, through `DynamicSharedArray`"
    return error(TOO_MUCH_SHARED_MEMORY, message, span).help(help)
