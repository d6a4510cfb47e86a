"""Imports this package's modules from one cached file.

A command imports some three hundred of them. Finding and opening a `.pyc` for each takes longer
than checking a small kernel, and where Python may not write them, compiling takes ten times that.
As with a `.pyc`, a module's code is used only while its source has the same size and time.
"""

from __future__ import annotations

import marshal
import os
import sys
import zlib
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType

from oxidec.support import cache

_PREFIX = "oxidec."
_PACKAGE_FILE = "__init__.py"

_Stamp = tuple[int, int]


class BytecodeCache:
    """A finder for `sys.meta_path`. What it cannot find is left to Python's own."""

    def __init__(self) -> None:
        shaping = f"{sys.version} {sys.flags.optimize} {cache.PACKAGE_DIR}"
        self._name = f"modules-{zlib.crc32(os.fsencode(shaping)):08x}"
        self._shaping, self._has_changed = shaping, False
        self._modules: dict[str, tuple[_Stamp, bytes | memoryview]] = {}
        # The entry is an index, and then each module's code, counted back from the end.
        stored = memoryview(cache.load(self._name) or marshal.dumps(("", [])))
        (owner, index), end = marshal.loads(stored), len(stored)
        for path, stamp, size in reversed(index) if owner == shaping else ():
            self._modules[path] = stamp, stored[end - size : end]
            end -= size

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if not name.startswith(_PREFIX):
            return None
        stem = cache.PACKAGE_DIR + name[len(_PREFIX) - 1 :].replace(".", os.sep)
        package, module = stem + os.sep + _PACKAGE_FILE, stem + ".py"
        for source in (module, package) if module in self._modules else (package, module):
            try:
                status = os.stat(source)
            except OSError:
                continue
            loader = _Loader(name, source)
            loader.cache, loader.stamp = self, (status.st_mtime_ns, status.st_size)
            spec = ModuleSpec(name, loader, origin=source)
            spec.submodule_search_locations = [stem] if source is package else None
            return spec
        return None

    def code_of(self, loader: _Loader) -> CodeType:
        stamp, data = self._modules.get(loader.path, (None, b""))
        if stamp != loader.stamp:
            data = marshal.dumps(loader.get_code(loader.name))
            self._modules[loader.path], self._has_changed = (loader.stamp, data), True
        code: CodeType = marshal.loads(data)
        return code

    def save(self) -> None:
        if self._has_changed:
            index = [(path, stamp, len(data)) for path, (stamp, data) in self._modules.items()]
            code = (data for _, data in self._modules.values())
            cache.store(self._name, b"".join([marshal.dumps((self._shaping, index)), *code]))
            self._has_changed = False


class _Loader(SourceFileLoader):
    cache: BytecodeCache
    stamp: _Stamp

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = self.path
        exec(self.cache.code_of(self), vars(module))
