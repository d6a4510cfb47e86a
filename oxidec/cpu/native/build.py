"""The object files that every kernel is linked with. They are compiled once for a machine."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache

from oxidec.cpu import host
from oxidec.cpu.native import sanitizer, scheduler, state
from oxidec.cpu.native.translate import SWITCH_SYMBOL, translate
from oxidec.pliron_like.core.ir import Module
from oxidec.pliron_like.dialects import mir
from oxidec.pliron_like.to_llvm import engine
from oxidec.pliron_like.to_llvm.export import export_module
from oxidec.pliron_like.to_llvm.rules import common_rules
from oxidec.pliron_like.to_llvm.symbols import convert_function
from oxidec.pliron_like.to_llvm.syntax import quoted
from oxidec.support import cache as disk

_ENTRY_POINTS: tuple[Callable[..., object], ...] = (
    scheduler.work,
    scheduler.block_barrier,
    scheduler.grid_barrier,
    scheduler.warp_exchange,
    scheduler.active_mask,
    scheduler.let_others_run,
    scheduler.claim_panic,
    scheduler.overflow_stack,
    state.leave,
    sanitizer.check_access,
    sanitizer.check_local_access,
    sanitizer.acquire,
    sanitizer.release,
)

# Each saves the stack pointer, the place to resume at and the frame pointer, in the order of
# `state.Context`. It names the other registers that a callee must keep, so that LLVM saves them.
_SWITCHES = {
    "x86_64": (
        "leaq 1f(%rip), %rax; movq %rsp, (%rdi); movq %rax, 8(%rdi); movq %rbp, 16(%rdi);"
        "movq (%rsi), %rsp; movq 16(%rsi), %rbp; movq %rsi, %rdi; jmpq *8(%rsi); 1:",
        ["{rdi}", "{rsi}", *(f"~{{{r}}}" for r in ("rax", "rbx", "r12", "r13", "r14", "r15"))],
    ),
    "aarch64": (
        "mov x2, sp; adr x3, 1f; stp x2, x3, [x0]; str x29, [x0, #16];"
        "ldp x2, x3, [x1]; ldr x29, [x1, #16]; mov sp, x2; mov x0, x1; br x3; 1:",
        [
            *("{x0}", "{x1}", "~{x2}", "~{x3}", "~{lr}"),
            *(f"~{{x{number}}}" for number in range(19, 29)),
            *(f"~{{d{number}}}" for number in range(8, 16)),
        ],
    ),
}


def switch_function(architecture: str) -> str:
    """In an object apart from its callers, which so assume of it only the calling convention."""
    code, constraints = _SWITCHES[architecture]
    assembly = (
        f"{quoted(code.replace(';', chr(10)))}, {quoted(','.join(constraints) + ',~{memory}')}"
    )
    return (
        f"define void @{SWITCH_SYMBOL}(ptr %saved, ptr %resumed) noinline nounwind {{\n"
        f"  call void asm sideeffect {assembly}(ptr %saved, ptr %resumed)\n"
        "  ret void\n}\n"
    )


def support_objects() -> list[bytes]:
    return [_cached("scheduler", _compile_scheduler), builtins_object()]


def builtins_object() -> bytes:
    """The functions that LLVM calls for what the machine cannot do, such as 128-bit division."""
    return _cached("builtins", _compile_builtins)


@cache
def _cached(name: str, compile: Callable[[], bytes]) -> bytes:
    sources = disk.package_digest("cpu/native", "pliron_like/to_llvm")
    key = disk.digest([sources.encode(), _builtins_text().encode(), host.describe().encode()])
    code = disk.load(f"cpu-{name}-{key}")
    if code is None:
        code = compile()
        disk.store(f"cpu-{name}-{key}", code)
    return code


def _builtins_text() -> str:
    with open(os.path.join(os.path.dirname(__file__), "builtins.ll"), encoding="ascii") as file:
        return file.read()


def _compile_builtins() -> bytes:
    module = engine.parse(_builtins_text() + switch_function(host.architecture()))
    module.triple, module.data_layout = host.triple(), str(host.machine().target_data)
    return bytes(host.machine().emit_object(module))


def _compile_scheduler() -> bytes:
    converted = Module()
    rules = common_rules(fuses=False, has_scopes=False)
    for function in translate(_ENTRY_POINTS).all(mir.Function):
        converted.add(convert_function(function, rules, "nounwind"))
    return compile_to_object(
        export_module(converted, host.triple(), str(host.machine().target_data))
    )


def compile_to_object(text: str) -> bytes:
    module = engine.parse(text)
    engine.optimize(module, host.machine(), level=2, vectorizes=True)
    return bytes(host.machine().emit_object(module))
