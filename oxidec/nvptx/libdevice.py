"""Links in the part of NVIDIA's libdevice that a module calls.

Cutting that part out takes longer than compiling a small kernel, so it is cached.
"""

from __future__ import annotations

import os
import sys
from typing import Any

import llvmlite.binding as binding

from oxidec.diagnostics.diagnostic import FatalError, error, unsupported
from oxidec.support import cache

_FILE = os.path.join("nvvm", "libdevice", "libdevice.10.bc")
_WHEEL_FOLDERS = (os.path.join("nvidia", "cu13"), os.path.join("nvidia", "cuda_nvcc"))


def find_libdevice() -> str | None:
    """The `nvidia-nvvm` wheel's, or else a CUDA toolkit's."""
    roots = [os.path.join(entry, folder) for folder in _WHEEL_FOLDERS for entry in sys.path]
    roots += [os.environ.get("CUDA_HOME") or "/usr/local/cuda"]
    paths = (os.path.join(root, _FILE) for root in roots)
    return next((path for path in paths if os.path.isfile(path)), None)


def link_libdevice(module: Any, context: Any, machine: Any) -> None:
    names = sorted(f.name for f in module.functions if f.is_declaration and f.name[:5] == "__nv_")
    if not names:
        return
    path = find_libdevice()
    if path is None:
        missing = error(None, f"`{names[0]}` needs libdevice, which was not found", None)
        raise FatalError(missing.help("install it with `pip install nvidia-nvvm`"))
    with open(path, "rb") as file:
        library = file.read()
    version = str(binding.llvm_version_info).encode()
    key = "libdevice-" + cache.digest([library, version, *map(str.encode, names)])
    part = cache.load(key)
    if part is None:
        part = _cut_out(library, names, module, machine)
        cache.store(key, part)
    module.link_in(binding.parse_bitcode(part, context))
    for name in names:
        module.get_function(name).linkage = "internal"


def _cut_out(library: bytes, names: list[str], user: Any, machine: Any) -> bytes:
    whole = binding.parse_bitcode(library, binding.create_context())
    whole.triple, whole.data_layout = user.triple, user.data_layout
    missing = dict.fromkeys(names)
    for function in whole.functions:
        if function.name in missing:
            del missing[function.name]
        elif not function.is_declaration:
            function.linkage = "internal"
    for name in missing:
        raise FatalError(unsupported(f"calling `{name}`, which libdevice does not have", None))
    passes = binding.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(
        whole, binding.create_pass_builder(machine, binding.create_pipeline_tuning_options())
    )
    return bytes(whole.as_bitcode())
