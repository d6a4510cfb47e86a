"""Tunes the kernels of a build, and describes the entries that come of it."""

from __future__ import annotations

from oxidec.bundle import manifest
from oxidec.driver.device import DeviceCode, LoweredKernel
from oxidec.driver.session import Session
from oxidec.driver.signature import signature_of
from oxidec.simt.tuning.entries import tune
from oxidec.simt.tuning.promises import Promises


def simt_entries(
    session: Session, code: DeviceCode, kernel: LoweredKernel, target: str
) -> list[manifest.Entry]:
    """The general entry, and then the fast one if there is one, which is added to the module."""
    assert code.program.module is not None
    if kernel.tuned is None:
        session.enter("tuning a kernel", kernel.instance.kernel.definition.span)
        fmad = session.options.fmad and target != "cpu"
        kernel.tuned = tune(
            code.program.module,
            kernel.entry,
            signature_of(kernel.instance, kernel.entry),
            fmad=fmad,
        )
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
    worth = {"least_threads": promises.least_threads, "least_width": promises.least_width}
    return shape | worth | multiples
