"""`new`: a package with one kernel, a `main` that runs it, and a Python driver beside it."""

from __future__ import annotations

import os
import re
import shlex
import sys
from string import Template

from oxidec.bindings.names import module_name
from oxidec.resolve.load import DIALECT_CRATES

_FOLDER = os.path.join(os.path.dirname(__file__), "starters")
_DRIVER = "driver"
_TAKEN = frozenset((*DIALECT_CRATES, *sys.stdlib_module_names, _DRIVER, "numpy", "oxidec"))
"""The driver could not import bindings of these names, or would lose what it needs to them."""
_DEPENDENCIES = {"simt": ("cuda-core", "cuda-device", "cuda-host"), "tile": ("cutile",)}


class StarterError(Exception):
    """The starter cannot be written there."""


def write_starter(folder: str, dialect: str) -> str:
    """Gives what to tell the user. A folder that holds anything is left alone."""
    package = _package_name(os.path.basename(os.path.abspath(folder)))
    module = module_name(package)
    dependencies = "".join(f'{name} = "*"\n' for name in _DEPENDENCIES[dialect])
    files = {
        "Cargo.toml": f'[package]\nname = "{package}"\nversion = "0.1.0"\nedition = "2024"\n\n'
        f"[dependencies]\n{dependencies}",
        os.path.join("src", "main.rs"): _read(f"{dialect}.rs"),
        f"{_DRIVER}.py": Template(_read(f"{dialect}.py.in")).substitute(module=module),
    }
    try:
        if os.path.lexists(folder) and (not os.path.isdir(folder) or os.listdir(folder)):
            raise StarterError(f"`{folder}` already exists; choose another name")
        os.makedirs(os.path.join(folder, "src"))
        for name, text in files.items():
            with open(os.path.join(folder, name), "x", encoding="utf-8") as file:
                file.write(text)
    except OSError as error:
        raise StarterError(f"cannot write `{folder}`: {error.strerror}") from None
    quoted, driver = shlex.quote(folder), shlex.quote(os.path.join(folder, f"{_DRIVER}.py"))
    return (
        f"wrote {', '.join(os.path.join(folder, name) for name in files)}\n"
        f"Run it:              oxidec run {quoted}\n"
        f"Call it from Python: oxidec build {quoted} && python {driver}"
    )


def _package_name(folder: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", folder)
    is_usable = name[:1].isalpha() and name.replace("-", "_") not in _TAKEN
    return name if is_usable else f"kernels_{name}".rstrip("_")


def _read(name: str) -> str:
    with open(os.path.join(_FOLDER, name), encoding="utf-8") as file:
        return file.read()
