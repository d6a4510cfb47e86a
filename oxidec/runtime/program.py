"""What the generated bindings are made of: their bundle, and the base of their module class."""

from __future__ import annotations

import os
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import TYPE_CHECKING, Any, TypeVar

from oxidec.bundle.archive import Bundle, read_bundle
from oxidec.bundle.errors import BundleError
from oxidec.bundle.named_types import named_types
from oxidec.runtime import recording, records
from oxidec.runtime.config import Extents
from oxidec.runtime.context import Context, Stream, require_stream
from oxidec.runtime.device import Device
from oxidec.runtime.dtypes import DType, dtype_of
from oxidec.runtime.errors import StaleBuildWarning
from oxidec.runtime.launch import Keywords, LoadedKernel
from oxidec.runtime.loader import Loader
from oxidec.runtime.short_form import ShortForm, TileShortForm
from oxidec.runtime.values import encode

C = TypeVar("C", bound=type)


class Program:
    """The bundle beside a bindings file.

    It is read at import, so a later rebuild cannot mismatch a running process; but an unusable
    one raises `BundleError` only when it is needed. It is loaded once on each device, so that
    every `load` and the short form see the same constants and statics.
    """

    def __init__(self, bindings_path: str, bundle_name: str, digest: str) -> None:
        self._path = os.path.join(os.path.dirname(os.path.abspath(bindings_path)), bundle_name)
        self._digest = digest
        self._bundle: Bundle | None = None
        self._lock = threading.Lock()
        self._loaded: dict[Device, tuple[Loader, dict[str, LoadedKernel]]] = {}
        self._short_forms: dict[str, ShortForm | TileShortForm] = {}
        with suppress(BundleError):
            _warn_if_stale(self.bundle)

    @property
    def bundle(self) -> Bundle:
        if self._bundle is None:
            self._bundle = read_bundle(self._path, self._digest)
        return self._bundle

    def on(self, device: Device) -> tuple[Loader, dict[str, LoadedKernel]]:
        with self._lock:
            if device not in self._loaded:
                loader = Loader(self.bundle, device)
                kernels = {k.name: LoadedKernel(loader, k) for k in self.bundle.manifest.kernels}
                self._loaded[device] = loader, kernels
            return self._loaded[device]

    def launch(
        self,
        name: str,
        values: Sequence[Any],
        grid: Extents | None,
        block: Extents | None = None,
        shared_bytes: int | None = None,
        keywords: Keywords = None,
    ) -> None:
        """The short form."""
        form = self._short_forms.get(name)
        if form is None:
            declared = self.bundle.kernel(name)
            kind = TileShortForm if declared.kind == "tile" else ShortForm
            form = kind(declared, lambda c: self.on(c.backend)[1][name])
            self._short_forms[name] = form
        form.launch(values, grid, block, shared_bytes, keywords)

    def type(self, rust: str) -> Callable[[C], C]:
        """Decorates the class that stands for a Rust type."""

        def decorate(cls: C) -> C:
            records.mark(cls, rust)
            setattr(cls, "dtype", _DTypeOf(self, rust))  # noqa: B010
            return cls

        return decorate


class _DTypeOf:
    def __init__(self, program: Program, rust: str) -> None:
        self._program, self._rust = program, rust
        self._dtype: DType | None = None

    def __get__(self, instance: object, owner: object = None) -> DType:
        if self._dtype is None:
            self._dtype = dtype_of(named_types(self._program.bundle.manifest)[self._rust])
        return self._dtype


def _warn_if_stale(bundle: Bundle) -> None:
    for source in bundle.manifest.sources:
        path = os.path.normpath(os.path.join(os.path.dirname(bundle.path), source.path))
        try:
            with open(path, "rb") as file:
                is_same = sha256(file.read()).hexdigest() == source.sha256
        except OSError:
            continue
        if not is_same:
            built = os.path.basename(bundle.path)
            message = f"{path} has changed since {built} was built; rebuild it with `oxidec build`"
            warnings.warn(message, StaleBuildWarning, stacklevel=3)
            return


class Kernels:
    """The base of the bindings' classes: a program's kernels on one device."""

    def __init__(self, program: Program, context: Context) -> None:
        if not isinstance(context, Context):
            raise TypeError(f"`context` takes a Context, not {type(context).__name__}")
        self._context = context
        self._loader, self._kernels = program.on(context.backend)

    def __reduce__(self) -> tuple[Any, ...]:
        """By reference: the receiver imports the bindings, and loads them on the same device."""
        return _load_again, (type(self), self._context)

    def _set_constant(self, symbol: str, stream: Stream | None, value: object) -> None:
        """Without a stream, it waits for all streams before and after."""
        constant = next(c for c in self._loader.bundle.manifest.constants if c.symbol == symbol)
        recording.refuse_while_recording(f"setting `{constant.name}`")
        data = encode(constant.layout, value, constant.name)
        if stream is not None:
            handle = require_stream(stream, self._context.device).handle
            self._loader.set_constant(constant, data, handle)
            return
        self._context.synchronize()
        self._loader.set_constant(constant, data, self._context.default_stream().handle)
        self._context.synchronize()

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            kernels = vars(self).get("_kernels", {})
            kernel = kernels.get(name) or kernels.get(name.removeprefix("prepare_"))
            hint = ""
            if kernel is not None and not kernel.declared.is_safe:
                hint = (
                    ": a kernel that has no contract, is an `unsafe fn`, or takes `&mut [T]` or a "
                    f"raw pointer is launched as `module.unsafe.{kernel.declared.name}`"
                )
            raise AttributeError(f"the module has no `{name}`{hint}", name=name, obj=self)


def _load_again(kind: type, context: Context) -> Any:
    module = sys.modules[kind.__module__].load(context)
    return module if type(module) is kind else module.unsafe
