"""Takes a module to the `llvm` dialect as NVPTX wants it: entries, address spaces and panics."""

from __future__ import annotations

from functools import cached_property

from oxidec.bundle.manifest import PanicSite
from oxidec.nvptx import instructions
from oxidec.nvptx.address_spaces import ADDRESS_SPACES, state_address_spaces
from oxidec.nvptx.cycles import break_cycles
from oxidec.nvptx.local_atomics import make_local_atomics_plain
from oxidec.nvptx.long_code import cut_long_chains, split_wide_switches
from oxidec.pliron_like.analysis.effects import kernel_effects, unaliased_parameters
from oxidec.pliron_like.core.ir import Module
from oxidec.pliron_like.core.types import I32, PTR
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import gpu, llvm, mir
from oxidec.pliron_like.passes.lower import Lowered, lower
from oxidec.pliron_like.passes.panics import STATE_WRITTEN, lower_panics
from oxidec.pliron_like.to_llvm.calls import call
from oxidec.pliron_like.to_llvm.symbols import assign_linker_names, convert_function, convert_global

PANIC_SYMBOL = "__oxidec_panic"
"""The runtime sets it to the address of a record in mapped host memory."""


def convert_module(module: Module, *, fmad: bool) -> tuple[Module, tuple[PanicSite, ...]]:
    """Uses `module` up."""
    make_local_atomics_plain(module)
    parameter_attributes = {k: _parameter_attributes(k) for k in module.all(gpu.Kernel)}
    _merge_dynamic_shared(module)
    state_address_spaces(module)
    break_cycles(module)
    _lower_printing(module)
    record = _PanicRecord(module)
    sites, reporters = lower_panics(module, record.claim, record.finish)
    assign_linker_names(module)
    converted = Module()
    for variable in module.all(mir.Global):
        converted.add(_convert_global(variable))
    rules = instructions.rules(fmad=fmad)
    for function in module.all(mir.Function):
        if function.is_external:
            continue
        cut_long_chains(function)
        split_wide_switches(function)
        # LLVM takes `convergent` off again wherever it can see that it is not needed.
        attributes = "nounwind " + ("cold noreturn" if function in reporters else "convergent")
        result = converted.add(convert_function(function, rules, attributes))
        if isinstance(function, gpu.Kernel):
            result.linkage = "ptx_kernel"
            result.attributes += _launch_attributes(function)
            result.parameter_attributes = parameter_attributes[function]
    return converted, sites


def _parameter_attributes(kernel: gpu.Kernel) -> tuple[str, ...]:
    """A parameter that is both `noalias` and `readonly` is read by `ld.global.nc`."""
    effects = kernel_effects(kernel)
    unaliased = unaliased_parameters(kernel, effects)
    found = []
    for position, parameter in enumerate(kernel.descriptions):
        if parameter.kind == "aggregate":
            constant_mark = ' "nvvm.grid_constant"' * parameter.is_constant
            found.append(f"byval([{parameter.size} x i8]) align {parameter.align}{constant_mark}")
        elif position in unaliased:
            access = "" if position in effects.written else " readonly"
            found.append(f"noalias{access} align {parameter.align}")
        else:
            found.append("")
    return tuple(found)


def _launch_attributes(kernel: gpu.Kernel) -> str:
    stated = {
        "reqntid": kernel.block_shape,
        "maxntid": None
        if kernel.block_shape or not kernel.max_threads
        else (kernel.max_threads, 1, 1),
        "minctasm": (kernel.min_blocks,) if kernel.min_blocks else None,
        "cluster_dim": kernel.cluster_shape,
    }
    return "".join(
        f' "nvvm.{key}"="{",".join(map(str, numbers))}"'
        for key, numbers in stated.items()
        if numbers
    )


def _convert_global(variable: mir.Global) -> llvm.Global:
    space = ADDRESS_SPACES[variable.space]
    if variable.space == "dynamic_shared":
        return llvm.Global(variable.name, 0, variable.align, None, "external", space)
    return convert_global(variable, space)


def _merge_dynamic_shared(module: Module) -> None:
    """LLVM would take two symbols to be two objects."""
    regions = [v for v in module.all(mir.Global) if v.space == "dynamic_shared"]
    if not regions:
        return
    promised = [kernel.dynamic_shared_align for kernel in module.all(gpu.Kernel)]
    regions[0].align = max([region.align for region in regions] + promised)
    for function in module.all(mir.Function):
        for op in function.body.ops():
            if isinstance(op, mir.AddressOf) and op.symbol in regions:
                op.symbol = regions[0]
    for region in regions[1:]:
        del module.symbols[region.name]


def _lower_printing(module: Module) -> None:
    def lower_printf(b: mir.FunctionBuilder, op: gpu.Printf) -> Lowered:
        text = op.format.encode() + b"\0"
        return instructions.lower_printf(
            b, op, module.add(mir.Global("format", len(text), 1, text))
        )

    for function in module.all(mir.Function):
        lower(function.body, {gpu.Printf: lower_printf})


class _PanicRecord:
    """The first thread to panic writes the record and traps. Any other only exits, because its
    trap could end the launch before the record is whole.
    """

    def __init__(self, module: Module) -> None:
        self._module = module

    @cached_property
    def _variables(self) -> tuple[mir.Global, mir.Global]:
        lock = mir.Global("panic_lock", 4, 4, is_mutable=True)
        pointer = mir.Global(PANIC_SYMBOL, 8, 8, is_mutable=True, is_exported=True)
        return self._module.add(lock), self._module.add(pointer)

    def claim(self, b: mir.FunctionBuilder) -> Value:
        lock, pointer = (b.value(mir.AddressOf(variable)) for variable in self._variables)
        taken = b.value(mir.AtomicUpdate(lock, "relaxed", "device", "swap", constant(I32, 1)))
        record = b.load(PTR, pointer)
        first, later, unheard, heard = (b.new_block() for _ in range(4))
        b.branch(b.value(mir.ICmp("eq", taken, constant(I32, 0))), first, later)
        b.block = later
        call(b, "llvm.nvvm.exit", [])
        b.unreachable()
        b.block = first
        b.branch(b.value(mir.ICmp("eq", record, constant(PTR, 0))), unheard, heard)
        b.block = unheard
        call(b, "llvm.trap", [])
        b.unreachable()
        b.block = heard
        return record

    def finish(self, b: mir.FunctionBuilder, record: Value) -> None:
        b.emit(mir.Fence("seq_cst", "system"))
        b.emit(mir.Store(record, constant(I32, STATE_WRITTEN), 4, True))
        b.emit(mir.Fence("seq_cst", "system"))
        call(b, "llvm.trap", [])
