"""`build`: from checked source to a bundle, and the text of each stage that was asked for."""

from __future__ import annotations

import os

from oxidec import __version__, nvptx
from oxidec.bindings.names import module_name
from oxidec.bundle import archive, manifest
from oxidec.diagnostics.diagnostic import Diagnostic, FatalError
from oxidec.driver import describe
from oxidec.driver.analysis import Analysis, has_body
from oxidec.driver.check import check
from oxidec.driver.device import DEFAULT_TARGETS, DeviceCode, LoweredKernel, entries_for
from oxidec.driver.host_layout import doc_of
from oxidec.driver.session import Session
from oxidec.mir.build import mir_built
from oxidec.mir.pretty import show_body
from oxidec.pliron_like.core.printer import print_module
from oxidec.resolve.defs import DefKind
from oxidec.support.node import Node

_PACKAGE_FILE = "Cargo.toml"


class Built(Node):
    diagnostics: list[Diagnostic]
    bundle: archive.Bundle | None = None
    emitted: dict[str, str] | None = None
    """Text, by file name."""


def root_file(path: str) -> str:
    return os.path.join(path, _PACKAGE_FILE) if os.path.isdir(path) else path


def source_folder(path: str) -> str:
    return os.path.dirname(root_file(path)) or os.curdir


def build(session: Session) -> Built:
    """Call it through `run_deep`."""
    checked = check(session, always_lower=True)
    if checked.has_errors or checked.analysis is None or checked.code is None:
        return Built(checked.diagnostics)
    try:
        return Built(checked.diagnostics, *assemble(session, checked.analysis, checked.code))
    except FatalError as failure:
        return Built([*checked.diagnostics, failure.diagnostic])


def assemble(
    session: Session, analysis: Analysis, code: DeviceCode
) -> tuple[archive.Bundle, dict[str, str]]:
    options, folder = session.options, source_folder(session.path)
    is_package = os.path.basename(root_file(session.path)) == _PACKAGE_FILE
    stem = os.path.splitext(os.path.basename(session.path))[0]
    name = module_name(analysis.crate.name if is_package else stem)
    _name_files_from(folder, analysis)
    session.enter("making the entries")
    entries = {
        k: [e for t in k.targets for e in entries_for(session, code, k, t)] for k in code.kernels
    }
    images = _compile(session, code, [entry for each in entries.values() for entry in each])
    session.enter("writing the bundle")
    described = manifest.Manifest(
        name,
        _build_record(session),
        _describe_kernels(analysis, entries),
        tuple(manifest.Image(target, image.panic_sites) for target, image in images.items()),
        describe.describe_constants(code),
        doc_of(analysis.crate.root.node),
    )
    cubins = {}
    if options.cubin:
        from oxidec.nvptx import ptxas

        cubins = {
            target: ptxas.assemble(image.ptx, target, options.fmad)
            for target, image in images.items()
        }
    sources = {_relative(path, folder): data for path, data in session.files.contents.items()}
    ptx = {target: image.ptx for target, image in images.items()}
    bundle = archive.pack(described, ptx=ptx, sources=sources, cubins=cubins)
    return bundle, _emit(session, name, analysis, code, images)


def output_stem(name: str, position: int, target: str) -> str:
    """Only the first target's text has the bare name."""
    return f"{name}.{target}" if position else name


def _relative(path: str, folder: str) -> str:
    return os.path.relpath(path, folder).replace(os.sep, "/")


def _name_files_from(folder: str, analysis: Analysis) -> None:
    """Names the sources as the bundle does, so that where the build ran leaves no trace in it."""
    spans = [d.node.span if d.node else d.span for d in analysis.definitions]
    for file in {span.file for span in spans if not span.file.is_library}:
        file.bundled_name = _relative(file.name, folder)


def _compile(
    session: Session, code: DeviceCode, entries: list[manifest.Entry]
) -> dict[str, nvptx.PtxImage]:
    options, module = session.options, code.program.module
    assert module is not None
    used = {entry.target for entry in entries}
    targets = [target for target in options.targets or DEFAULT_TARGETS if target in used]
    images = {}
    for target in targets or (options.targets or DEFAULT_TARGETS)[:1]:
        session.enter(f"generating PTX for {target}")
        names = [entry.name for entry in entries if entry.target == target]
        settings = nvptx.Options(target, options.fmad, options.line_tables)
        images[target] = nvptx.compile_module(module, settings, names)
    for entry in entries:
        entry.static_shared_bytes = images[entry.target].shared_bytes[entry.name]
    return images


def _describe_kernels(
    analysis: Analysis, entries: dict[LoweredKernel, list[manifest.Entry]]
) -> tuple[manifest.Kernel, ...]:
    instances: dict[str, list[manifest.Instance]] = {k.name: [] for k in analysis.kernels}
    for kernel, own in entries.items():
        instances[kernel.instance.kernel.name].append(describe.describe_instance(kernel, own))
    return tuple(describe.describe_kernel(k, instances[k.name]) for k in analysis.kernels)


def _build_record(session: Session) -> manifest.Build:
    options = session.options
    return manifest.Build(
        __version__,
        os.path.basename(root_file(session.path)),
        options.fmad,
        options.overflow_checks,
        tuple(sorted(options.cfg)),
        tuple(sorted(options.features)),
        dict(sorted(session.files.environment.items())),
        {"line_tables": "true"} if options.line_tables else None,
    )


def _emit(
    session: Session,
    name: str,
    analysis: Analysis,
    code: DeviceCode,
    images: dict[str, nvptx.PtxImage],
) -> dict[str, str]:
    wanted, emitted = session.options.emit, {}
    if "mir" in wanted:
        owners = [d for d in analysis.definitions if has_body(d) or d.kind is DefKind.CLOSURE]
        bodies = [mir_built(owner) for owner in owners]
        emitted[f"{name}.mir"] = "\n".join(show_body(b) for b in bodies if not b.has_errors)
    if "ir" in wanted and code.program.module is not None:
        emitted[f"{name}.ir"] = print_module(code.program.module)
    for position, (target, image) in enumerate(images.items()):
        stem = output_stem(name, position, target)
        if "llvm" in wanted:
            emitted[f"{stem}.ll"] = image.llvm
        if "ptx" in wanted:
            emitted[f"{stem}.ptx"] = image.ptx
    return emitted
