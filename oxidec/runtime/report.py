"""The texts of `oxidec inspect` and `oxidec doctor`."""

from __future__ import annotations

import os
import platform
import shutil
from collections.abc import Iterator
from importlib import metadata

from oxidec import __version__
from oxidec.bundle.archive import Bundle, read_bundle
from oxidec.bundle.layout import rust_name
from oxidec.bundle.manifest import (
    FAST,
    Build,
    Entry,
    Instance,
    Kernel,
)
from oxidec.bundle.text import contract_text, instance_name, precondition_text, signature_text
from oxidec.runtime.arguments import is_written, slot_shapes
from oxidec.runtime.context import Context
from oxidec.runtime.errors import DeviceError
from oxidec.runtime.resources import Usage, measure
from oxidec.support.cache import cache_dir

_PACKAGES = {
    "llvmlite": "needed to build, and for the CPU device",
    "nvidia-nvvm": "needed for float functions such as `exp` on the GPU",
    "cuda-bindings": "needed to run on a GPU",
    "numpy": "needed to launch kernels",
    "ml-dtypes": "needed to launch kernels",
}
_LABEL_WIDTH = 15


def inspect_bundle(path: str) -> str:
    """A bundle's kernels, contracts and resources. Raises `BundleError`."""
    bundle = read_bundle(path)
    lines = list(_describe_bundle(bundle))
    usage = {image.target: measure(bundle, image.target) for image in bundle.manifest.images}
    for kernel in bundle.manifest.kernels:
        lines += ["", *_describe_kernel(kernel, usage)]
    for constant in bundle.manifest.constants:
        lines += ["", f"constant {constant.name}: {rust_name(constant.layout)}"]
    return "".join(f"{_printable(line)}\n" for line in lines)


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _row(label: str, text: str, indent: int = 2) -> str:
    return f"{' ' * indent}{label:<{_LABEL_WIDTH}}{text}"


def _describe_bundle(bundle: Bundle) -> Iterator[str]:
    manifest = bundle.manifest
    built_by = f"built by oxidec {manifest.build.compiler_version}"
    yield f"{os.path.basename(bundle.path)}: format {manifest.format}, {built_by}"
    targets = (i.target + " (with cubin)" * bool(bundle.cubin(i.target)) for i in manifest.images)
    yield _row("targets", ", ".join(targets) or "none")
    yield _row("sources", ", ".join(source.path for source in manifest.sources))
    if flags := _flags(manifest.build):
        yield _row("flags", " ".join(flags))
    if manifest.build.env:
        yield _row("environment", ", ".join(manifest.build.env))


def _flags(build: Build) -> list[str]:
    flags = ["--no-fmad"] * (not build.fmad) + ["--overflow-checks"] * build.overflow_checks
    flags += [f"--cfg {option}" for option in build.cfg]
    flags += [f"--features {','.join(build.features)}"] * bool(build.features)
    return flags + [f"{name}={value}" for name, value in (build.options or {}).items()]


def _describe_kernel(kernel: Kernel, usage: dict[str, dict[str, Usage]]) -> Iterator[str]:
    yield signature_text(kernel)
    if kernel.doc.strip():
        yield "  " + kernel.doc.strip().splitlines()[0]
    if kernel.kind != "tile":
        yield _row("contract", contract_text(kernel.contract) if kernel.contract else "none")
    yield from (_row("precondition", precondition_text(each)) for each in kernel.preconditions)
    if kernel.cluster:
        yield _row("cluster", str(kernel.cluster))
    launch = "checked" if kernel.is_safe else "only through `module.unsafe`"
    yield _row("launch", launch + ", cooperative" * kernel.is_cooperative)
    if not kernel.instances:
        yield _row("instances", "none built ahead; each is compiled on first use")
    for instance in kernel.instances:
        if kernel.generics:
            yield _row("instance", instance_name(kernel, instance.generic_args))
        yield from _describe_instance(kernel, instance, usage, 4 if kernel.generics else 2)


def _describe_instance(
    kernel: Kernel, instance: Instance, usage: dict[str, dict[str, Usage]], indent: int
) -> Iterator[str]:
    pairs = zip(kernel.parameters, instance.arguments, strict=True)
    written = [parameter.name for parameter, argument in pairs if is_written(parameter, argument)]
    yield _row("may write", ", ".join(written) or "nothing", indent)
    if instance.max_threads is not None:
        blocks = f", {instance.min_blocks} blocks a multiprocessor" * bool(instance.min_blocks)
        yield _row("launch bounds", f"{instance.max_threads} threads{blocks}", indent)
    if kernel.is_safe:
        infers_grid = instance.infers_grid or any(p.is_partition for p in kernel.parameters)
        yield _row("short form", "infers the grid" if infers_grid else "needs grid=", indent)
    for entry in instance.entries:
        text = f"{entry.name}: {entry.static_shared_bytes} bytes of static shared memory"
        if launch := entry.tile:
            text += f" and {launch.shared_bytes} of dynamic, {launch.threads} threads"
        if used := usage[entry.target].get(entry.name):
            text += f", {used.registers} registers, {used.stack_bytes} bytes of stack"
            text += f", {used.spill_bytes} bytes of spills"
        yield _row(entry.target, text, indent)
        if entry.target == instance.entries[0].target:
            yield from (
                _row("", line, indent) for line in _describe_tuning(kernel, instance, entry)
            )


def _describe_tuning(kernel: Kernel, instance: Instance, entry: Entry) -> Iterator[str]:
    if entry.variant == FAST:
        yield from _describe_promises(kernel, instance, entry.properties or {})
    if entry.not_merged:
        yield f"threads are not merged, because {entry.not_merged}"
    if entry.checks == ():
        yield "no checks remain"
    for check in entry.checks or ():
        state = "hoisted" if check.is_hoisted else "remains"
        what = check.template.partition(":")[0]
        yield f"check {state}: {check.file}:{check.line}:{check.column}: {what}"


def _describe_promises(
    kernel: Kernel, instance: Instance, properties: dict[str, int]
) -> Iterator[str]:
    if (lanes := properties.get("lanes", 1)) > 1:
        least = properties.get("least_threads", 0)
        yield f"merges {lanes} threads, in launches of {least:,} or more"
    if width := properties.get("least_width"):
        yield f"needs {width:,} or more threads along x"
    subjects = []
    for parameter, argument in zip(kernel.parameters, instance.arguments, strict=True):
        name = parameter.name
        parts = [f"`{name}`'s address", f"`{name}`'s length", f"`{name}`'s row width"]
        count = len(slot_shapes(parameter, argument))
        subjects += [f"`{name}`"] * count if parameter.kind == "value" else parts[:count]
    for position, subject in enumerate(subjects):
        if multiple := properties.get(f"multiple.{position}"):
            yield f"needs {subject} to be a multiple of {multiple}"


def doctor() -> str:
    """What this machine has and lacks. It raises nothing."""
    lines = [
        f"oxidec {__version__}",
        _row("python", f"{platform.python_version()} on {platform.system()} {platform.machine()}"),
        *(_row(name, _package_state(name, need)) for name, need in _PACKAGES.items()),
        _row("ptxas", shutil.which("ptxas") or "not found; only `build --cubin` needs it"),
        _row("cache", _cache_state()),
        _row("cpu", Context("cpu").device_name()),
    ]
    try:
        lines += _describe_gpus()
        default = "cuda:0"
    except DeviceError as error:
        lines.append(_row("gpu", f"none: {error}"))
        default = "cpu"
    chosen = os.environ.get("OXIDEC_DEVICE")
    lines.append(_row("default device", f"{chosen} (OXIDEC_DEVICE)" if chosen else default))
    return "".join(f"{line}\n" for line in lines)


def _package_state(name: str, need: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return f"missing; {need}: `pip install {name}`"


def _cache_state() -> str:
    folder = existing = os.path.abspath(cache_dir())
    while not os.path.exists(existing):
        existing = os.path.dirname(existing)
    if os.path.isdir(existing) and os.access(existing, os.W_OK):
        return folder
    return f"{folder} is not writable, so each run compiles afresh; set OXIDEC_CACHE_DIR"


def _describe_gpus() -> list[str]:
    from oxidec.runtime.cuda import driver

    lines = [_row("driver", f"CUDA {driver.version()}")]
    for ordinal in range(driver.checked("cuDeviceGetCount")):
        context = Context(f"cuda:{ordinal}")
        major, minor = context.compute_capability() or (0, 0)
        lines.append(_row(context.device, f"{context.device_name()}, sm_{major}{minor}"))
    return lines
