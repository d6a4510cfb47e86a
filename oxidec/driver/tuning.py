"""Tunes the kernels of a build, and describes the entries that come of it."""

from __future__ import annotations

from oxidec.bundle import manifest
from oxidec.driver.device import DeviceCode, LoweredKernel
from oxidec.driver.session import Session
from oxidec.lowering.shapes import shape_of
from oxidec.mir.layout import layout_of
from oxidec.simt.tuning.entries import tune
from oxidec.simt.tuning.promises import Promises, Signature


def simt_entries(
    session: Session, code: DeviceCode, kernel: LoweredKernel, target: str
) -> list[manifest.Entry]:
    """The general entry, and then the fast one if there is one, which is added to the module."""
    assert code.program.module is not None
    if kernel.tuned is None:
        session.enter("tuning a kernel", kernel.instance.kernel.definition.span)
        fmad = session.options.fmad and target != "cpu"
        kernel.tuned = tune(code.program.module, kernel.entry, _signature(kernel), fmad=fmad)
    general, fast, not_merged = kernel.tuned.general, kernel.tuned.fast, kernel.tuned.not_merged
    entries = [
        manifest.Entry(kernel.entry.name, target, checks=general.checks, not_merged=not_merged)
    ]
    if fast and fast.promises:
        properties = _properties(fast.promises)
        entries.append(manifest.Entry(fast.kernel.name, target, 0, manifest.FAST, properties))
        entries[-1].checks = fast.checks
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
