"""Lowers a prepared tile kernel to SIMT kernels: one for the usual arguments, and one for any."""

from __future__ import annotations

from collections.abc import Collection

from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError
from oxidec.pliron_like.core.ir import Module
from oxidec.pliron_like.core.location import user_span
from oxidec.pliron_like.dialects import gpu, tile
from oxidec.pliron_like.passes.clone import Cloner
from oxidec.pliron_like.passes.dead_code import remove_dead_code
from oxidec.pliron_like.passes.promote_slots import promote_slots
from oxidec.pliron_like.passes.simplify_cfg import simplify_cfg
from oxidec.tile import sizing
from oxidec.tile.assumptions import Assumptions
from oxidec.tile.distribute import Distributor
from oxidec.tile.emit.emulation import EmulatedMachine
from oxidec.tile.emit.machine import SHARED_ALIGN, Machine
from oxidec.tile.emit.ptx import HopperMachine, PtxMachine
from oxidec.tile.mma.normalize import plan_products
from oxidec.tile.mma.plan import Unit, best_unit
from oxidec.tile.mma.split import split_deep_products
from oxidec.tile.pipeline.plan import largest_stage, plan_pipeline
from oxidec.tile.pipeline.roles import overlap_products
from oxidec.tile.pipeline.turns import plan_turns
from oxidec.tile.prepare import simplify
from oxidec.tile.prologue import Prologue
from oxidec.tile.read_ahead import read_ahead
from oxidec.tile.scalarize import scalarize
from oxidec.tile.targets import Target, target_named
from oxidec.tile.variants import Variant


def check_kernel(kernel: gpu.Kernel, sink: DiagnosticSink) -> None:
    for problem in sizing.size_problems(kernel, target_named("sm_80")):
        sink.emit(problem)


def gains_from(kernel: gpu.Kernel, target: str) -> bool:
    return "warpgroup" in _units(kernel, target_named(target))


def _units(kernel: gpu.Kernel, target: Target) -> set[Unit]:
    return {best_unit(op, target) for op in kernel.body.ops() if isinstance(op, tile.Mma)}


def lower_kernel(
    module: Module, kernel: gpu.Kernel, target: str, unit_strides: Collection[int]
) -> list[Variant]:
    """Adds the variants to `module`, and leaves `kernel` as it was. The last has no conditions.

    `unit_strides` are the positions of the parameters that are expected to be 1.
    """
    known, variants = target_named(target), list[Variant]()
    for is_general in (False, True):
        if variants and not variants[-1].conditions:
            break
        for may_pipeline in (True, False):
            variant = _lower(module, kernel, known, unit_strides, is_general, may_pipeline)
            if variant.shared_bytes <= known.usual_shared_bytes:
                break
        if variant.shared_bytes > known.most_shared_bytes:
            span = user_span(kernel.location)
            raise FatalError(sizing.too_much_shared_memory(variant.shared_bytes, known, span))
        name = f"{kernel.name}__{'aligned' if variant.conditions else 'general'}"
        variant.entry.name = name
        module.add(variant.entry)
        variants.append(variant)
    return variants


def _lower(
    module: Module,
    original: gpu.Kernel,
    target: Target,
    unit_strides: Collection[int],
    is_general: bool,
    may_pipeline: bool,
) -> Variant:
    kernel = original.copy([])
    assert isinstance(kernel, gpu.Kernel)
    Cloner(kernel.body).clone_region(original.body)
    assumptions = Assumptions(kernel, unit_strides, is_general)
    scalarize(kernel)
    simplify(kernel)
    split_deep_products(kernel, target, largest_stage(target))
    threads = sizing.thread_count(kernel, target)
    reads_ahead = (
        not is_general and _units(kernel, target) <= {"thread"} and read_ahead(kernel, threads)
    )
    products = plan_products(module, kernel, threads, target)
    pipeline = (
        plan_pipeline(kernel, products, assumptions, threads, target) if may_pipeline else None
    )
    if pipeline:
        pipeline.overlapped = overlap_products(products.values(), pipeline)
        pipeline.turn_starters = plan_turns(kernel, products, pipeline)
    m = _machine(target)(module, kernel.body.entry, kernel.location)
    prologue = Prologue(m, kernel, threads, pipeline)
    Distributor(m, kernel, prologue, assumptions, products).run()
    shared_bytes = prologue.settle_shared_bytes()
    for clean_up in (simplify_cfg, promote_slots, remove_dead_code):
        clean_up(kernel)
    kernel.block_shape = prologue.threads, 1, 1
    kernel.dynamic_shared_align = SHARED_ALIGN
    # Told nothing, the assembler saves registers by waiting for each load before the next.
    kernel.min_blocks = pipeline.blocks_per_core if pipeline else int(reads_ahead)
    conditions, maps = assumptions.conditions(), tuple(prologue.tensor_maps)
    sizes = prologue.threads, shared_bytes, prologue.merged_blocks
    return Variant(kernel, *sizes, conditions, maps, prologue.paired_axis)


def _machine(target: Target) -> type[Machine]:
    if target.is_emulated:
        return EmulatedMachine
    return HopperMachine if target.is_hopper else PtxMachine
