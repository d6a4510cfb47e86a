"""The middle of the pipeline: from kernels to optimised IR, with a target chosen for each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from oxidec.bundle import manifest
from oxidec.diagnostics.diagnostic import DiagnosticSink
from oxidec.diagnostics.span import Span
from oxidec.diagnostics.suggest import closest
from oxidec.driver import proving
from oxidec.driver.analysis import Analysis, uses_tiles
from oxidec.driver.launched import launched_instances
from oxidec.driver.session import Session
from oxidec.driver.statics import static_uses
from oxidec.lowering import Entry, LoweringOptions, Program, lower_program
from oxidec.lowering.entry_names import symbol_name
from oxidec.mir.instance import Instance
from oxidec.nvptx.requirements import check_function
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.pliron_like.passes.pipeline import optimize
from oxidec.resolve.defs import Def
from oxidec.simt import errors
from oxidec.simt.accumulators import pin_accumulators
from oxidec.simt.instances import (
    KernelInstance,
    launched_instance,
    own_instances,
    requested_instance,
)
from oxidec.simt.kernels import is_device_export
from oxidec.support.node import Node
from oxidec.typeck.collect import generics_of
from oxidec.typeck.ty import ERASED

if TYPE_CHECKING:
    from oxidec.simt.tuning.entries import Tuned

DEFAULT_TARGETS = ("sm_80", "sm_90a")


class LoweredKernel(Node):
    instance: KernelInstance
    entry: gpu.Kernel
    picks_any_element: bool
    """Whether it may reach an element of a `DisjointSlice` other than through `get_mut`."""
    needs_proof_at: Span | None = None
    targets: tuple[str, ...] = ()
    tuned: Tuned | None = None
    statics: tuple[manifest.StaticUse, ...] = ()


class DeviceCode(Node):
    program: Program
    kernels: list[LoweredKernel]


def choose_instances(session: Session, analysis: Analysis) -> list[KernelInstance]:
    session.enter("instantiating kernels")
    sink, by_name = session.sink, {kernel.name: kernel for kernel in analysis.kernels}
    instances = [each for kernel in analysis.kernels for each in own_instances(kernel, sink)]
    for text in session.options.instances:
        name, generic_args = split_instance(text)
        if name not in by_name:
            problem = errors.bad_instance(text, f"there is no kernel `{name}`")
            meant = closest(name, by_name)
            sink.emit(problem.help(f"did you mean `{meant}`?") if meant else problem)
        elif generic_args or by_name[name].generics:
            instances += requested_instance(by_name[name], generic_args, sink)
    if generic := {kernel.definition: kernel for kernel in analysis.kernels if kernel.generics}:
        for launched in launched_instances(analysis):
            if kernel := generic.get(launched.definition):
                instances += launched_instance(kernel, launched.args, sink)
    return without_repeats(instances)


def without_repeats(instances: list[KernelInstance]) -> list[KernelInstance]:
    unique: dict[Instance, KernelInstance] = {}
    for each in instances:
        unique.setdefault(each.instance, each)
    return list(unique.values())


def split_instance(text: str) -> tuple[str, list[str]]:
    """`kernels::k::<Pair<f32, u8>, 4>` gives `k`, and `Pair<f32, u8>` and `4`."""
    path, _, rest = text.strip().partition("<")
    arguments, angles, brackets = [""], 0, 0
    for c in rest.removesuffix(">"):
        brackets += (c in "([{") - (c in ")]}")
        angles += 0 if brackets else (c == "<") - (c == ">")
        if c == "," and not (angles or brackets):
            arguments.append("")
        else:
            arguments[-1] += c
    name = path.rstrip(": ").rpartition("::")[2].strip().removeprefix("r#")
    return name, [argument.strip() for argument in arguments if argument.strip()]


def exports_of(analysis: Analysis) -> list[Def]:
    """A name that two of them share, or one shares with a kernel, goes to the first."""
    by_name: dict[str, Def | None] = dict.fromkeys(kernel.name for kernel in analysis.kernels)
    for definition in filter(is_device_export, analysis.definitions):
        by_name.setdefault(definition.name, definition)
    return [definition for definition in by_name.values() if definition]


def lower(
    session: Session,
    instances: Sequence[KernelInstance],
    target: Literal["gpu", "cpu"],
    exports: Sequence[Def] = (),
) -> DeviceCode:
    """There are no kernels in the result if lowering failed."""
    session.enter("lowering to the dialect IR")
    entries = [
        Entry(each.instance, each.entry_name, True, each.kernel.has_unchecked_indexing)
        for each in instances
    ]
    for function in exports:
        lifetimes = (ERASED,) * len(generics_of(function).params)
        entries.append(Entry(Instance.of(function, lifetimes), symbol_name(function.name), False))
    options = LoweringOptions(target, session.options.overflow_checks)
    code = DeviceCode(lower_program(entries, options, session.sink), [])
    if code.program.module is None:
        return code
    picking = proving.functions_with(code.program, "any_element")
    proved = proving.functions_with(code.program, "needs_proof")
    for instance, entry in zip(instances, code.program.functions, strict=False):
        assert isinstance(entry, gpu.Kernel)
        instance.annotate(entry)
        picks = proving.first_use(entry, picking) is not None
        code.kernels.append(LoweredKernel(instance, entry, picks, proving.first_use(entry, proved)))
    if not _check_launch_contexts(code, session.sink):
        code.kernels = []
    session.enter("optimising the dialect IR")
    optimize(code.program.module)
    if not proving.check_kernels(session, code.program, code.kernels, warns=target == "gpu"):
        code.kernels = []
    if any(uses_tiles(each.kernel.definition.crate) for each in instances):
        from oxidec.driver import tiles

        if not tiles.check_kernels(session, code.kernels):
            code.kernels = []
    pin_accumulators(code.program.module)
    for each in code.kernels:
        each.statics = static_uses(code.program, each.entry)
    return code


def _check_launch_contexts(code: DeviceCode, sink: DiagnosticSink) -> bool:
    """A context's indexes are unique only in launches that its own kernel's contract admits."""
    errors_before = sink.error_count
    makers = proving.functions_with(code.program, "launch_context")
    for maker, made in code.program.instances.items():
        if maker not in makers:
            continue
        domain, has_u32_coordinates = (argument.head for argument in made.args[-2:])
        for each in code.kernels if has_u32_coordinates else ():
            kernel, contract = each.instance.kernel, each.instance.kernel.contract
            is_met = contract and contract.has_u32_coordinates and contract.domain <= domain
            if not is_met and (use := proving.first_use(each.entry, {maker})):
                sink.emit(errors.unmet_context(kernel.name, domain, use, kernel.definition.span))
    return sink.error_count == errors_before


def assign_targets(session: Session, code: DeviceCode, targets: Sequence[str]) -> None:
    """Gives each kernel those of `targets` that can run it; or by default, the oldest that can."""
    session.enter("checking the targets")
    for kernel in code.kernels:
        fitting = _targets_for(kernel.entry, targets or DEFAULT_TARGETS, session.sink)
        kernel.targets = fitting if targets else _default_targets(kernel, fitting)
    _share_targets([kernel for kernel in code.kernels if kernel.statics])
    for function in code.program.functions if code.program.module else ():
        if not isinstance(function, gpu.Kernel):
            _targets_for(function, targets or DEFAULT_TARGETS, session.sink)


def _share_targets(kernels: list[LoweredKernel]) -> None:
    """A GPU runs each kernel from its newest image, which must be the same for all of these."""
    used = dict.fromkeys(target for kernel in kernels for target in kernel.targets)
    for kernel in kernels if len(used) > 1 else ():
        others = [target for target in used if target not in kernel.targets]
        kernel.targets += _targets_for(kernel.entry, others, DiagnosticSink()) if others else ()


def _default_targets(kernel: LoweredKernel, fitting: tuple[str, ...]) -> tuple[str, ...]:
    if not kernel.instance.kernel.is_tile:
        return fitting[:1]
    from oxidec.tile.lower import gains_from

    return (*fitting[:1], *[target for target in fitting[1:] if gains_from(kernel.entry, target)])


def entries_for(
    session: Session,
    code: DeviceCode,
    kernel: LoweredKernel,
    target: str,
    unit_axes: Sequence[int] = (),
) -> list[manifest.Entry]:
    """What to compile of the module for one target. A kernel's variants are added to it."""
    if not kernel.instance.kernel.is_tile:
        from oxidec.driver import tuning

        return tuning.simt_entries(session, code, kernel, target)
    from oxidec.driver import tiles

    assert code.program.module is not None
    return tiles.lower_variants(code.program.module, kernel, target, unit_axes)


def _targets_for(
    function: mir.Function, targets: Sequence[str], sink: DiagnosticSink
) -> tuple[str, ...]:
    objections = {target: DiagnosticSink() for target in targets}
    for target, scratch in objections.items():
        check_function(function, target, scratch)
    fitting = tuple(target for target, scratch in objections.items() if not scratch.error_count)
    if not fitting:
        for diagnostic in min(objections.values(), key=lambda each: each.error_count).diagnostics:
            sink.emit(diagnostic)
    return fitting
