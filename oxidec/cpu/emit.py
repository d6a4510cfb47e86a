"""Compiles a module to object code for this machine."""

from __future__ import annotations

from oxidec.cpu import CpuImage, Options, host, image
from oxidec.cpu.context import Sites, add_context_parameter, call_native, context, pass_context
from oxidec.cpu.entries import block_entry, thread_entry
from oxidec.cpu.instructions import DeviceLowering
from oxidec.cpu.instrument import instrument
from oxidec.cpu.interior import make_interior
from oxidec.cpu.loops import LoopSurvey, guard_recursion
from oxidec.cpu.native import scheduler, state
from oxidec.cpu.native.build import compile_to_object, support_objects
from oxidec.cpu.requirements import check_module
from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError
from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.analysis.effects import kernel_effects, static_shared_bytes
from oxidec.pliron_like.core.ir import Module, Symbol
from oxidec.pliron_like.core.types import I32, PTR
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.pliron_like.passes.clone import clone_module
from oxidec.pliron_like.passes.lower import lower
from oxidec.pliron_like.passes.panics import STATE_WRITTEN, lower_panics
from oxidec.pliron_like.to_llvm.export import export_module
from oxidec.pliron_like.to_llvm.rules import common_rules
from oxidec.pliron_like.to_llvm.symbols import (
    assign_linker_names,
    convert_function,
    convert_global,
    linker_name,
)

_ENTRY_PREFIX = "entry."
_STACK_FOR_C_LIBRARY = 48 * 1024
_STACK_PER_OP = 16
"""Room for LLVM to spill every value."""
_RED_ZONE = 4096
"""Between shared arrays in sanitised code, so that an overrun lands in no other."""


def emit_image(module: Module, options: Options) -> CpuImage:
    sink = DiagnosticSink()
    check_module(module, sink)
    if sink.diagnostics:
        raise FatalError(sink.diagnostics[0])
    exports = [variable for variable in module.all(mir.Global) if variable.is_exported]
    own = clone_module([*module.all(gpu.Kernel), *exports])
    kernels = own.all(gpu.Kernel)
    shared_bytes = {kernel.name: static_shared_bytes(kernel) for kernel in kernels}
    panic_sites, reporters = lower_panics(own, _claim_panic, _finish_panic)
    facts = _lower_to_host(own, reporters, options.sanitize)
    if options.sanitize:
        facts.follows_foreign_pointers = any(map(_follows_foreign_pointers, module.all(gpu.Kernel)))
    converted = _convert(own, reporters)
    text = export_module(converted, host.triple(), str(host.machine().target_data))
    code = image.pack(facts, [compile_to_object(text), *support_objects()])
    return CpuImage(code, text, panic_sites, shared_bytes)


def _follows_foreign_pointers(kernel: gpu.Kernel) -> bool:
    return kernel_effects(kernel).uses_foreign_pointers


def _claim_panic(b: mir.FunctionBuilder) -> Value:
    reporter = b.block.region.owner
    assert isinstance(reporter, mir.Function)
    return b.bitcast(call_native(b, scheduler.claim_panic, add_context_parameter(reporter)), PTR)


def _finish_panic(b: mir.FunctionBuilder, record: Value) -> None:
    b.store(record, constant(I32, STATE_WRITTEN))
    call_native(b, state.leave, context(b))


def _lower_to_host(module: Module, reporters: list[mir.Function], sanitize: bool) -> image.Facts:
    """Leaves no `gpu` op but the kernels, which become the bodies of their entries."""
    graph = CallGraph(module.all(gpu.Kernel))
    functions = [function for function in graph.functions() if function not in reporters]
    survey = LoopSurvey(graph)
    kernels = {k: _kernel_facts(k, survey, sanitize) for k in module.all(gpu.Kernel)}
    ops = [op for function in functions for op in function.body.ops()]
    exchange_bytes = max((op.size for op in ops if isinstance(op, gpu.WarpExchange)), default=0)
    shared_offsets, shared, dynamic_at = _lay_out_shared(module, _RED_ZONE * sanitize)
    exports = {v.name: _export_symbol(v) for v in module.all(mir.Global) if v.is_exported}
    facts = image.Facts(tuple(kernels.values()), exports, shared, dynamic_at, exchange_bytes, ())
    interiors = {
        kernel: make_interior(kernel, module)
        for kernel, known in kernels.items()
        if not (known.has_fibres or known.has_loops)
    }
    functions += [f for pair in interiors.values() if pair for f in (pair.test, pair.body)]
    sites = Sites()
    pass_context(module, reporters)
    if sanitize:
        granule = min((instrument(function, sites) for function in functions), default=1)
        facts.granule_shift = granule.bit_length() - 1
        facts.statics = _list_statics(module)
    rules = DeviceLowering(module, sites, shared_offsets).rules()
    for function in functions:
        lower(function.body, rules)
    survey.guard_loops()
    for function in functions:
        if function in graph.recursive:
            guard_recursion(function, sites)
    for kernel, known in kernels.items():
        name = _ENTRY_PREFIX + kernel.name
        if known.has_fibres:
            module.add(thread_entry(kernel, name))
        else:
            module.add(block_entry(kernel, name, interiors.get(kernel)))
    facts.sites = tuple(sites.texts)
    return facts


def _export_symbol(symbol: Symbol, prefix: str = "") -> str:
    return image.EXPORT_PREFIX + linker_name(prefix + symbol.name)


def _kernel_facts(kernel: gpu.Kernel, survey: LoopSurvey, sanitize: bool) -> image.KernelFacts:
    graph = CallGraph([kernel])
    ops = [op for function in graph.functions() for op in function.body.ops()]
    loops = [loop for function in graph.functions() for loop in survey.loops[function]]
    spins = not survey.spinning.isdisjoint(loops)
    waits = any(isinstance(op, (gpu.Barrier, gpu.WarpExchange, gpu.ActiveMask)) for op in ops)
    slots = sum(op.size + op.align for op in ops if isinstance(op, mir.Slot))
    parameters = sum(parameter.size + parameter.align for parameter in kernel.descriptions)
    return image.KernelFacts(
        kernel.name,
        _export_symbol(kernel, _ENTRY_PREFIX),
        stack_bytes=_STACK_FOR_C_LIBRARY + 2 * slots + parameters + _STACK_PER_OP * len(ops),
        has_fibres=waits or spins or sanitize,
        syncs_grid=any(isinstance(op, gpu.Barrier) and op.scope == "grid" for op in ops),
        spins=spins,
        has_loops=bool(loops),
        is_recursive=any(function in graph.recursive for function in graph.functions()),
    )


def _lay_out_shared(
    module: Module, gap: int
) -> tuple[dict[Symbol, int], tuple[image.Variable, ...], int]:
    """The offset of each shared global, the static ones, and where the dynamic region starts."""
    offsets: dict[Symbol, int] = {}
    variables = []
    end = gap
    for array in module.all(mir.Global):
        if array.space == "shared":
            offsets[array] = end + -end % array.align
            variables.append(image.Variable(array.name, array.size, offsets[array]))
            end = offsets[array] + array.size + gap
    end += -end % image.SHARED_ALIGN
    offsets.update((v, end) for v in module.all(mir.Global) if v.space == "dynamic_shared")
    return offsets, tuple(variables), end


def _list_statics(module: Module) -> tuple[image.Variable, ...]:
    statics = [variable for variable in module.all(mir.Global) if not variable.is_shared]
    addresses = tuple(mir.Relocation(8 * n, variable) for n, variable in enumerate(statics))
    module.add(
        mir.Global(image.STATICS_TABLE, 8 * len(statics), 8, b"", addresses, is_exported=True)
    )
    return tuple(image.Variable(v.name, v.size, is_mutable=v.is_mutable) for v in statics)


def _convert(module: Module, reporters: list[mir.Function]) -> Module:
    assign_linker_names(module, image.EXPORT_PREFIX)
    converted = Module()
    for variable in module.all(mir.Global):
        if not variable.is_shared:
            converted.add(convert_global(variable, 0))
    rules = common_rules(fuses=False, has_scopes=False)
    for function in module.all(mir.Function):
        if not function.is_external:
            attributes = "nounwind" + " cold noreturn" * (function in reporters)
            result = converted.add(convert_function(function, rules, attributes))
            # Internal, and called once, it is inlined into its entry.
            if isinstance(function, gpu.Kernel):
                result.linkage = "internal"
    return converted
