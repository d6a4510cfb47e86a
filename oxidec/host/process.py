"""Links a host program into this process and runs it. The process ends when the program does."""

from __future__ import annotations

import ctypes
import itertools
import os
import signal
import sys
import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

import llvmlite.binding as binding

from oxidec.cpu import host
from oxidec.host.compile import MAIN_SYMBOL
from oxidec.host.system import System

_STACK_BYTES = 256 * 1024 * 1024
_library_numbers = itertools.count()


class Executable:
    """`symbols` are ctypes functions, by their names in the library's `extern` blocks."""

    def __init__(self, objects: Sequence[bytes], symbols: Mapping[str, Any]) -> None:
        self._system = System()
        self._callbacks = {
            "oxidec_exit": ctypes.CFUNCTYPE(None, ctypes.c_int32)(self._exit),
            **self._system.symbols(),
            **symbols,
        }
        library = binding.JITLibraryBuilder().add_current_process()
        for code in objects:
            library.add_object_img(code)
        for name, function in self._callbacks.items():
            library.import_symbol(name, ctypes.cast(function, ctypes.c_void_p).value)
        library.export_symbol(MAIN_SYMBOL)
        self._jit = binding.create_lljit_compiler(host.machine())
        self._library = library.link(self._jit, f"program{next(_library_numbers)}")

    def run(self, arguments: Sequence[str]) -> NoReturn:
        """`arguments` start with the program's name. Call it on the main thread."""
        self._system.arguments = [os.fsencode(argument) for argument in arguments]
        main = ctypes.CFUNCTYPE(ctypes.c_int32)(self._library[MAIN_SYMBOL])
        _flush()
        # Python could only note the signal, and the program would run on.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        previous = threading.stack_size(_STACK_BYTES)
        thread = threading.Thread(target=lambda: self._exit(main()), name="main")
        thread.start()
        threading.stack_size(previous)
        thread.join()
        os.abort()

    def _exit(self, status: int) -> NoReturn:
        try:
            _flush()
        finally:
            os._exit(status & 0xFF)


def missing_symbol(names: Iterable[str]) -> str | None:
    """The first of `names` that neither we nor the C library has."""
    process = ctypes.CDLL(None)
    foreign = (name for name in names if not name.startswith("oxidec_"))
    return next((name for name in foreign if not hasattr(process, name)), None)


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
