"""Compiles a kernel from a bundle's own sources: for the CPU device, or as a new instance.

The source was checked when the bundle was built, so only what the kernel reaches is looked at.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from oxidec.bundle import manifest
from oxidec.bundle.archive import Bundle
from oxidec.bundle.compiled import Compiled, CompileError, Description
from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError
from oxidec.diagnostics.formats import render_all
from oxidec.driver import analysis as front_end
from oxidec.driver import device
from oxidec.driver.check import Checked, conclude
from oxidec.driver.describe import describe_instance
from oxidec.driver.session import Options, Session
from oxidec.resolve.files import RecordedFiles
from oxidec.simt.instances import KernelInstance, own_instances, requested_instance
from oxidec.support.stack import run_deep

_Generate = Callable[[Session, device.DeviceCode, device.LoweredKernel], Compiled | None]

_analysed: dict[str, tuple[Session, front_end.Analysis]] = {}
_latest: dict[str, tuple[Session, front_end.Analysis]] = {}
"""The last source to compile without fault, which a bundle's next kernel need not read again."""


def reuse(bundle: Bundle, session: Session, analysis: front_end.Analysis) -> None:
    """For a bundle that this process built: its source need not be read again, and its instances
    may have arguments that no text can name, such as closures."""
    _analysed[bundle.digest] = session, analysis


def compile_for_cpu(
    bundle: Bundle,
    kernel: manifest.Kernel,
    generic_args: tuple[str, ...],
    sanitize: bool,
    is_tuned: bool = False,
) -> Compiled:
    from oxidec import cpu
    from oxidec.cpu.requirements import check_module

    def generate(
        session: Session, code: device.DeviceCode, lowered: device.LoweredKernel
    ) -> Compiled | None:
        module, errors_before = code.program.module, session.sink.error_count
        assert module is not None
        entries = [manifest.Entry(lowered.entry.name, "cpu")]
        if is_tuned or lowered.instance.kernel.is_tile:
            entries = device.entries_for(session, code, lowered, "cpu", kernel.unit_axes)
        # The CPU compiles every kernel in the module, so variants replace each tile kernel.
        for other in code.kernels:
            if other.instance.kernel.is_tile:
                if other is not lowered:
                    device.entries_for(session, code, other, "cpu")
                del module.symbols[other.entry.name]
        check_module(module, session.sink)
        if session.sink.error_count > errors_before:
            return None
        image = cpu.compile_module(
            module, cpu.Options(fmad=session.options.fmad, sanitize=sanitize)
        )
        instance = _describe(lowered, entries, image.shared_bytes)
        return Compiled(Description(instance, image.panic_sites), image.code)

    return run_deep(lambda: _recompile(bundle, kernel, generic_args, "cpu", generate))


def compile_for_gpu(
    bundle: Bundle, kernel: manifest.Kernel, generic_args: tuple[str, ...], arch: str
) -> Compiled:
    from oxidec import nvptx
    from oxidec.nvptx.requirements import PTX_VERSIONS

    def generate(
        session: Session, code: device.DeviceCode, lowered: device.LoweredKernel
    ) -> Compiled | None:
        capability = manifest.capability_of(arch)
        device.assign_targets(
            session, code, [t for t in PTX_VERSIONS if manifest.runs_on(t, capability)]
        )
        if not lowered.targets or code.program.module is None:
            return None
        target, options = lowered.targets[-1], session.options
        entries = device.entries_for(session, code, lowered, target, kernel.unit_axes)
        settings = nvptx.Options(target, options.fmad, options.line_tables)
        image = nvptx.compile_module(code.program.module, settings, [e.name for e in entries])
        instance = _describe(lowered, entries, image.shared_bytes)
        return Compiled(Description(instance, image.panic_sites), image.ptx.encode())

    return run_deep(lambda: _recompile(bundle, kernel, generic_args, "gpu", generate))


def _describe(
    lowered: device.LoweredKernel, entries: list[manifest.Entry], shared_bytes: dict[str, int]
) -> manifest.Instance:
    for entry in entries:
        entry.static_shared_bytes = shared_bytes[entry.name]
    return describe_instance(lowered, entries)


def _recompile(
    bundle: Bundle,
    kernel: manifest.Kernel,
    generic_args: tuple[str, ...],
    target: Literal["gpu", "cpu"],
    generate: _Generate,
) -> Compiled:
    known = _analysed.get(bundle.digest) or _latest.get(bundle.digest)
    session, analysis = known or (_session_for(bundle), None)
    _latest.clear()
    checked, compiled = Checked([]), None
    try:
        checked.analysis = analysis or front_end.load(session)
        checked.code = _lower(session, checked.analysis, bundle, kernel.name, generic_args, target)
        if checked.code and checked.code.kernels:
            named = [k for k in checked.code.kernels if k.instance.kernel.name == kernel.name]
            wanted = next((k for k in named if k.instance.generic_args == generic_args), named[0])
            compiled = generate(session, checked.code, wanted)
    except FatalError as failure:
        session.sink.emit(failure.diagnostic)
    if compiled is None or checked.analysis is None:
        found = conclude(session, checked).diagnostics
        raise CompileError(render_all(each for each in found if each.level == "error").rstrip())
    _latest[bundle.digest] = session, checked.analysis
    return compiled


def _session_for(bundle: Bundle) -> Session:
    record = bundle.manifest.build
    options = Options(
        cfg=record.cfg,
        features=record.features,
        fmad=record.fmad,
        overflow_checks=record.overflow_checks,
        line_tables="line_tables" in (record.options or {}),
    )
    return Session(record.root, options, RecordedFiles(bundle.sources, record.env))


def _lower(
    session: Session,
    analysis: front_end.Analysis,
    bundle: Bundle,
    name: str,
    generic_args: tuple[str, ...],
    target: Literal["gpu", "cpu"],
) -> device.DeviceCode | None:
    kernel = next((each for each in analysis.kernels if each.name == name), None)
    if kernel is None:
        return None
    if launched := analysis.launched.get((name, generic_args)):
        instances = [launched]
    elif kernel.generics:
        instances = requested_instance(kernel, generic_args, session.sink)
    else:
        instances = own_instances(kernel, session.sink)
    code = device.lower(session, instances, target) if instances else None
    if code and target == "cpu" and any(each.statics for each in code.kernels):
        sharers = _possible_sharers(session, analysis, bundle)
        if any(each.kernel is kernel and each.generic_args == generic_args for each in sharers):
            return _with_only_statics(device.lower(session, sharers, target))
    return code


def _possible_sharers(
    session: Session, analysis: front_end.Analysis, bundle: Bundle
) -> list[KernelInstance]:
    """What a GPU would run from one image: the same list, whichever of them is asked for."""
    found = [*analysis.launched.values()]
    for kernel in analysis.kernels:
        found += own_instances(kernel, session.sink)
        for built in bundle.kernel(kernel.name).instances if kernel.generics else ():
            if built.statics and (kernel.name, built.generic_args) not in analysis.launched:
                # No text names a closure, so only host code can launch such an instance.
                found += requested_instance(kernel, built.generic_args, DiagnosticSink())
    return device.without_repeats(found)


def _with_only_statics(code: device.DeviceCode) -> device.DeviceCode:
    for each in code.kernels:
        if code.program.module and not each.statics:
            del code.program.module.symbols[each.entry.name]
    code.kernels = [each for each in code.kernels if each.statics]
    return code
