"""This machine, as LLVM sees it."""

from __future__ import annotations

from functools import cache
from typing import Any

import llvmlite.binding as binding

from oxidec.diagnostics.diagnostic import FatalError, unsupported


def _features() -> str:
    try:
        return str(binding.get_host_cpu_features().flatten())
    except RuntimeError:
        return ""


@cache
def describe() -> str:
    version = ".".join(map(str, binding.llvm_version_info))
    return f"{triple()} {binding.get_host_cpu_name()} {_features()} LLVM {version}"


def triple() -> str:
    return str(binding.get_process_triple())


def architecture() -> str:
    name = triple().partition("-")[0].replace("arm64", "aarch64")
    if name not in ("x86_64", "aarch64") or "windows" in triple():
        raise FatalError(unsupported(f"the CPU device on {triple()}", None))
    return name


@cache
def machine() -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    binding.initialize_native_asmparser()
    return binding.Target.from_triple(triple()).create_target_machine(
        binding.get_host_cpu_name(), _features(), opt=2, reloc="pic", codemodel="small"
    )
