"""A bundle on one device: each instance is found, or compiled and cached, on its first use."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from oxidec import __version__
from oxidec.bundle import codec
from oxidec.bundle.archive import Bundle
from oxidec.bundle.compiled import Compiled, CompileError
from oxidec.bundle.errors import BundleError
from oxidec.bundle.layout import Layout
from oxidec.bundle.manifest import Constant, Entry, Instance, Kernel, StaticUse
from oxidec.bundle.text import instance_name
from oxidec.runtime.arguments import slot_shapes
from oxidec.runtime.device import DEFAULT_STREAM, Code, Device, Function
from oxidec.runtime.entries import load_function
from oxidec.runtime.errors import InstanceError
from oxidec.runtime.parameter_block import BlockPool
from oxidec.support import cache as disk_cache


class LoadedInstance:
    def __init__(self, kernel: Kernel, instance: Instance, function: Function) -> None:
        self.kernel, self.instance, self.function = kernel, instance, function
        pairs = zip(kernel.parameters, instance.arguments, strict=True)
        self.blocks = BlockPool([slot for pair in pairs for slot in slot_shapes(*pair)])
        self.shortcuts: dict[object, Callable[..., bool]] = {}


class Loader:
    """Every image has its own copy of the constants, so their values are kept here."""

    def __init__(self, bundle: Bundle, device: Device) -> None:
        self.bundle, self.device = bundle, device
        self._lock = threading.RLock()
        self._instances: dict[tuple[str, bool, tuple[str, ...]], LoadedInstance] = {}
        self._code: dict[str | bytes, Code] = {}
        self._constants: dict[str, bytes] = {}
        self._static_users: list[tuple[StaticUse, Code, str]] = []

    def instance(self, kernel: Kernel, generic_args: tuple[str, ...]) -> LoadedInstance:
        key = (kernel.name, kernel.is_cooperative, generic_args)
        if key not in self._instances:
            with self._lock:
                if key not in self._instances:
                    self._instances[key] = self._load(kernel, generic_args)
        return self._instances[key]

    def set_constant(self, constant: Constant, data: bytes, stream: int) -> None:
        with self._lock:
            self._constants[constant.symbol] = data
            for code in self._code.values():
                code.write(constant.symbol, data, stream)
            self.device.retain(stream, data)

    def _load(self, kernel: Kernel, generic_args: tuple[str, ...]) -> LoadedInstance:
        instance, code, entry = self.code_for(kernel, generic_args)
        self._share_statics(instance, code, instance_name(kernel, generic_args))
        return LoadedInstance(kernel, instance, load_function(code, kernel, instance, entry))

    def _share_statics(self, instance: Instance, code: Code, name: str) -> None:
        """An image cannot see what is written to another's copy of a static."""
        for use in instance.statics:
            for earlier, image, other in self._static_users:
                is_apart = earlier.path == use.path and image is not code
                if is_apart and (use.is_written or earlier.is_written):
                    raise InstanceError(
                        f"`{name}` shares the static `{use.path}` with `{other}`, but they are "
                        f"compiled apart for {self.device.place}; build both ahead, with "
                        "`--instance` and an `--arch` that suits the device"
                    )
        self._static_users += [(use, code, name) for use in instance.statics]

    def code_for(
        self, kernel: Kernel, generic_args: tuple[str, ...]
    ) -> tuple[Instance, Code, Entry]:
        """An instance, the loaded image that holds it, and its general entry there."""
        built = next((i for i in kernel.instances if i.generic_args == generic_args), None)
        is_as_built = all(axis == -1 for axis in kernel.unit_axes)
        with self._lock:
            if built and is_as_built and (found := self.device.find_built(self.bundle, built)):
                entry, load = found
                return built, self._once(entry.target, load), entry
            compiled = self._compile(kernel, generic_args)
            instance = compiled.description.instance
            self._check_layouts(kernel, built, instance)
            code = self._once(compiled.code, lambda: self.device.load_compiled(compiled))
            return instance, code, _general_entry(instance)

    def _once(self, key: str | bytes, load: Callable[[], Code]) -> Code:
        if key not in self._code:
            code = load()
            for symbol, data in self._constants.items():
                code.write(symbol, data, DEFAULT_STREAM)
                self.device.synchronize(DEFAULT_STREAM)
            self._code[key] = code
        return self._code[key]

    def _compile(self, kernel: Kernel, generic_args: tuple[str, ...]) -> Compiled:
        """The bundle's digest covers its sources, flags, `cfg`, features and `env!` values."""
        shaping = (self.bundle.digest, _compiler_identity(), self.device.compilation_key())
        parts = (*shaping, kernel.name, *generic_args, str(kernel.unit_axes))
        name = f"instance-{disk_cache.digest(part.encode() for part in parts)}"
        if (cached := disk_cache.load(name)) is not None:
            with suppress(codec.SchemaError):
                return Compiled.from_bytes(cached)
        try:
            compiled = self.device.compile(self.bundle, kernel, generic_args)
        except CompileError as error:
            what = instance_name(kernel, generic_args)
            message = f"`{what}` cannot be compiled for {self.device.place}:\n{error}"
            raise InstanceError(message) from None
        disk_cache.store(name, compiled.to_bytes())
        return compiled

    def _check_layouts(self, kernel: Kernel, built: Instance | None, compiled: Instance) -> None:
        """The bindings' dtypes come from the manifest, so a later compiler must agree with it."""
        recorded: list[Layout | None] = [
            known.layout for known in (built.arguments if built else kernel.parameters)
        ]
        for parameter, old, new in zip(
            kernel.parameters, recorded, compiled.arguments, strict=True
        ):
            if old is not None and not (new.layout and codec.same(old, new.layout)):
                raise BundleError(
                    f"{self.bundle.path} was built by oxidec "
                    f"{self.bundle.manifest.build.compiler_version}, which laid out "
                    f"`{parameter.name}` of `{kernel.name}` in another way than oxidec "
                    f"{__version__} does; rebuild it from its source with `oxidec build`"
                )


def _general_entry(instance: Instance) -> Entry:
    return next(entry for entry in instance.entries if not entry.variant)


@cache
def _compiler_identity() -> str:
    """More than the version, since a checkout changes under one version."""
    return f"{__version__} {disk_cache.package_digest('')}"
