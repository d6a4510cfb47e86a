"""Serves the requests of a compiled host program, whose side is `cuda_core::runtime`.

A request names a public method of one of the services. They hold no checks of their own: those
are the runtime's, and what it raises goes back as a `CUresult`.
"""

from __future__ import annotations

import ctypes
import os
import traceback
from collections.abc import Callable
from typing import Any

from oxidec.runtime.bridge.devices import Devices
from oxidec.runtime.bridge.failures import EXPECTED, Failures
from oxidec.runtime.bridge.kernels import Kernels, Source
from oxidec.runtime.bridge.tiles import Tiles
from oxidec.runtime.bridge.wire import Wire

_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
_INTERNAL_ERROR = 101


def callback(source: Source, place: str | None, sanitize: bool) -> Any:
    """The C function `oxidec_request`. Device 0 of the program is `place`."""
    wire = Wire()
    devices, failures = Devices(place, sanitize), Failures(wire)
    services = (devices, Kernels(source, devices), Tiles(source, devices), failures)
    handlers: dict[str, Callable[..., Any]] = {"release": wire.release}

    def handler_for(name: str) -> Callable[..., Any]:
        if name not in handlers:
            handlers[name] = next(getattr(each, name) for each in services if hasattr(each, name))
        return handlers[name]

    def serve(name: int, arguments: int, reply: int) -> int:
        try:
            try:
                wire.write(reply, handler_for(wire.read(name))(*wire.read(arguments)))
            except EXPECTED as failure:
                return failures.answer(failure, reply)
        except BaseException:
            # An exception cannot pass through the program's frames, and it must not run on.
            traceback.print_exc(limit=-12)
            os.write(2, b"This is a bug in oxidec, not in your code. Please report it.\n")
            os._exit(_INTERNAL_ERROR)
        return 0

    return _CALLBACK(serve)
