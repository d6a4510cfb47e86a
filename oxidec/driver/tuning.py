"""Tunes the kernels of a build, and describes the entries that come of it."""

from __future__ import annotations

from oxidec.bundle import manifest
from oxidec.driver.device import DeviceCode, LoweredKernel
from oxidec.driver.session import Session
from oxidec.lowering.shapes import shape_of
from oxidec.mir.layout import layout_of
from oxidec.pliron_like.dialects import gpu
from oxidec.simt.tuning.entries import Tuned, tune
from oxidec.simt.tuning.promises import Promises, Signature

Tuning = dict[gpu.Kernel, Tuned]


def tune_kernels(session: Session, code: DeviceCode, *, fmad: bool) -> Tuning:
    session.enter("tuning kernels")
    assert code.program.module is not None
    signatures = {kernel.entry: _signature(kernel) for kernel in code.kernels}
    return dict(zip(signatures, tune(code.program.module, signatures, fmad=fmad), strict=True))


def entry_names(kernel: LoweredKernel, tuning: Tuning) -> list[str]:
    tuned = tuning.get(kernel.entry)
    return [kernel.entry.name, *([tuned.fast.kernel.name] if tuned and tuned.fast else ())]


def describe_entries(
    kernel: LoweredKernel, tuning: Tuning, target: str, shared_bytes: dict[str, int]
) -> list[manifest.Entry]:
    """The general entry, and then the fast one if there is one."""
    entries = [manifest.Entry(n, target, shared_bytes[n]) for n in entry_names(kernel, tuning)]
    if tuned := tuning.get(kernel.entry):
        entries[0].checks, entries[0].not_merged = tuned.general.checks, tuned.not_merged
        if tuned.fast and tuned.fast.promises:
            entries[1].variant, entries[1].checks = manifest.FAST, tuned.fast.checks
            entries[1].properties = _properties(tuned.fast.promises)
    return entries


def _properties(promises: Promises) -> dict[str, int]:
    multiples = {f"multiple.{position}": n for position, n in sorted(promises.multiples.items())}
    shape = {"lanes": promises.lanes, "domain": promises.domain}
    return {**shape, "least_threads": promises.least_threads, **multiples}


def _signature(kernel: LoweredKernel) -> Signature:
    contract, descriptions = kernel.instance.kernel.contract, kernel.entry.descriptions
    signature = Signature({}, {}, contract.requires if contract else ())
    position = 0
    for parameter in kernel.instance.parameters:
        # A length is named after its slice, and so may share its name with a later parameter.
        names = [description.name for description in descriptions[position:]]
        if parameter.name not in names:
            continue
        position += names.index(parameter.name)
        is_slice = parameter.kind.endswith("slice")
        if is_slice:
            signature.element_bytes[position] = layout_of(parameter.payload).size
        signature.sizes[parameter.name] = position + is_slice
        position += len(shape_of(parameter.ty).types) if is_slice else 1
    return signature
