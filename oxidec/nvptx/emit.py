"""Compiles a module to PTX with LLVM."""

from __future__ import annotations

import re
from typing import Any

import llvmlite.binding as binding

from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError, unsupported
from oxidec.nvptx import Options, PtxImage
from oxidec.nvptx.convert import convert_module
from oxidec.nvptx.libdevice import link_libdevice
from oxidec.nvptx.requirements import PTX_VERSIONS, check_module
from oxidec.pliron_like.analysis.effects import static_shared_bytes
from oxidec.pliron_like.core.ir import Module
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.pliron_like.passes.clone import clone_module
from oxidec.pliron_like.to_llvm import engine
from oxidec.pliron_like.to_llvm.export import export_module

_TRIPLE = "nvptx64-nvidia-cuda"


def emit_ptx(module: Module, options: Options, kernels: list[str] | None) -> PtxImage:
    own = clone_module(
        symbol
        for symbol in module.symbols.values()
        if symbol.is_root()
        and (kernels is None or symbol.name in kernels or not isinstance(symbol, gpu.Kernel))
    )
    machine = _machine(options.target, _newest_instruction(own))
    # LLVM ends the whole process for some of what the check refuses.
    sink = DiagnosticSink()
    check_module(own, options.target, sink)
    if sink.diagnostics:
        raise FatalError(sink.diagnostics[0])
    shared_bytes = {kernel.name: static_shared_bytes(kernel) for kernel in own.all(gpu.Kernel)}
    converted, sites = convert_module(own, fmad=options.fmad)
    layout = str(machine.target_data)
    text = export_module(converted, _TRIPLE, layout, line_tables=options.line_tables)
    context = binding.create_context()
    compiled = engine.parse(text, context)
    link_libdevice(compiled, context, machine)
    engine.optimize(compiled, machine, level=3, vectorizes=False)
    return PtxImage(_without_negations(machine.emit_assembly(compiled)), text, sites, shared_bytes)


def _without_negations(ptx: str) -> str:
    """Spells an integer's `-n` as `!n + 1`.

    `ptxas` 13.0 and 13.5 lose the sign when they unroll a loop whose bound is a `neg`, so the loop
    runs the wrong number of times. They read `0 - n` and `n * -1` as a `neg` too.
    """
    negation = r"(?m)^\tneg\.s(16|32|64) \t(%\w+), (%\w+);$"
    return re.sub(negation, r"\tnot.b\1 \t\2, \3;\n\tadd.s\1 \t\2, \2, 1;", ptx)


def _newest_instruction(module: Module) -> int:
    """The PTX version that its instructions need."""
    ops = (op for function in module.all(mir.Function) for op in function.body.ops())
    return max((op.spec.isa for op in ops if isinstance(op, gpu.Instruction)), default=0)


def _machine(target: str, least_version: int) -> Any:
    """A new one each time, since a machine numbers its calls and the numbers show in the text."""
    if target not in PTX_VERSIONS:
        known = f"the targets are {', '.join(PTX_VERSIONS)}"
        raise FatalError(unsupported(f"the target `{target}`", None).note(known))
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    features = f"+ptx{max(PTX_VERSIONS[target], least_version)}"
    return binding.Target.from_triple(_TRIPLE).create_target_machine(target, features, opt=3)
