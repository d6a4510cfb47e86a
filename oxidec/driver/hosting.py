"""Gives a running host program its kernels, through the runtime that the Python bindings use."""

from __future__ import annotations

import sys
from functools import cached_property
from typing import Any

from oxidec.bindings.outputs import OutputError, write_texts
from oxidec.bundle.archive import Bundle
from oxidec.bundle.compiled import CompileError
from oxidec.diagnostics.diagnostic import FatalError
from oxidec.diagnostics.formats import render_all
from oxidec.driver import build, device, recompile
from oxidec.driver.analysis import Analysis
from oxidec.driver.check import Checked
from oxidec.driver.session import Session
from oxidec.lowering import Program
from oxidec.lowering.entry_names import entry_name, spell_arguments
from oxidec.pliron_like.dialects import mir as ops
from oxidec.runtime.bridge import callback
from oxidec.simt.instances import launched_instance
from oxidec.support.stack import run_deep
from oxidec.typeck.ty import FnDef

_REQUEST_SYMBOL = "oxidec_request"


def host_symbols(
    session: Session, checked: Checked, host: Program, place: str | None, sanitize: bool
) -> dict[str, Any]:
    """The callbacks that `host` needs, as ctypes functions."""
    assert checked.analysis is not None
    kernels = _HostedKernels(session, checked.analysis, checked.code, host)
    if checked.code and _mentions_ptx_file(host):
        kernels.write_ptx()
    return {_REQUEST_SYMBOL: callback(kernels, place, sanitize)}


def _mentions_ptx_file(host: Program) -> bool:
    symbols = host.module.symbols.values() if host.module else ()
    return any(type(each) is ops.Global and b".ptx" in (each.data or b"") for each in symbols)


class _HostedKernels:
    """The program's own kernels. The bundle is made when it is first needed, and never written."""

    def __init__(
        self, session: Session, analysis: Analysis, code: device.DeviceCode | None, host: Program
    ) -> None:
        self._session, self._analysis, self._code, self._host = session, analysis, code, host
        self.crate_names = [crate.name for crate in analysis.user_crates]

    @cached_property
    def bundle(self) -> Bundle:
        try:
            bundle = run_deep(self._assemble)
        except FatalError as failure:
            raise CompileError(render_all([failure.diagnostic])) from None
        recompile.reuse(bundle, self._session, self._analysis)
        return bundle

    @cached_property
    def entries(self) -> dict[str, tuple[str, tuple[str, ...]]]:
        """A kernel and its generic arguments, by each name that host code may have for them."""
        entries = {
            entry.name: (kernel.name, instance.generic_args)
            for kernel in self.bundle.manifest.kernels
            for instance in kernel.instances
            for entry in instance.entries
        }
        return entries | run_deep(self._launched_entries)

    @cached_property
    def constants(self) -> dict[str, str]:
        """The symbols of the statics that kernels use, by path."""
        statics = self._code.program.statics if self._code else {}
        return {static.path: variable.name for static, variable in statics.items()}

    def write_ptx(self) -> None:
        """Puts `CRATE.ptx` where upstream's build does, for a program that reads it as text."""
        try:
            bundle = self.bundle
            texts = {
                f"{build.output_stem(self._analysis.crate.name, position, image.target)}.ptx": (
                    bundle.ptx(image.target)
                )
                for position, image in enumerate(bundle.manifest.images)
            }
            write_texts(texts, build.source_folder(self._session.path))
        except (OutputError, CompileError) as failure:
            print(f"warning: {str(failure).partition(';')[0]}", file=sys.stderr)

    def _assemble(self) -> Bundle:
        code = self._code or device.lower(self._session, [], "gpu")
        return build.assemble(self._session, self._analysis, code)[0]

    def _launched_entries(self) -> dict[str, tuple[str, tuple[str, ...]]]:
        """The lowered program has them all, even those that only library code leads to."""
        kernels = {kernel.definition: kernel for kernel in self._analysis.kernels}
        entries = {}
        for instance in self._host.instances.values():
            if instance.definition.lang != "entry_name":
                continue
            item = next(arg for arg in instance.args if type(arg) is FnDef)
            if kernel := kernels.get(item.definition):
                spelled = spell_arguments(kernel.definition, item.args)
                entries[entry_name(kernel.definition, spelled)] = (kernel.name, spelled)
                sink = self._session.sink
                for each in launched_instance(kernel, item.args, sink) if spelled else ():
                    self._analysis.launched[kernel.name, spelled] = each
        return entries
