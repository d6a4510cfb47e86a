"""What the runtime raises, as the status and the facts that a host program gets."""

from __future__ import annotations

import re
import sys

from oxidec.bundle.compiled import CompileError
from oxidec.bundle.errors import BundleError
from oxidec.runtime.bridge.wire import Text, Wire
from oxidec.runtime.cuda.driver import DriverFailure, driver, driver_api
from oxidec.runtime.errors import (
    DeviceError,
    InstanceError,
    KernelFault,
    KernelPanic,
    LaunchError,
    OutOfMemory,
)

INVALID_VALUE = 1
INVALID_DEVICE = 101
FILE_NOT_FOUND = 301
NOT_FOUND = 500
NOT_SUPPORTED = 801


class Refused(Exception):
    """A request that the bridge itself cannot serve."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


_STATUSES: dict[type[Exception], int] = {
    OutOfMemory: 2,
    KernelFault: 700,
    KernelPanic: 719,
    InstanceError: NOT_SUPPORTED,
    CompileError: NOT_SUPPORTED,
    BundleError: NOT_SUPPORTED,
    DeviceError: 999,
    ValueError: INVALID_VALUE,
    TypeError: INVALID_VALUE,
}
EXPECTED: tuple[type[Exception], ...] = (Refused, *_STATUSES)


class Failures:
    """Upstream's errors have no room for a message, so the messages are kept here."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._latest: dict[int, str] = {}
        self._refusals: dict[int, tuple[Text, str]] = {}

    def answer(self, failure: Exception, reply: int) -> int:
        """Writes the broken rule, the kernel's name and the rule's facts, and gives the status."""
        status = _status_of(failure)
        self._latest[status] = str(failure)
        if isinstance(failure, LaunchError) and failure.rule:
            kernel = Text(failure.kernel)
            self._refusals[kernel.address] = kernel, str(failure)
            self._wire.write(reply, (failure.rule, kernel, failure.facts))
        else:
            self._wire.write(reply, ("", ""))
        if isinstance(failure, InstanceError | CompileError):
            print(failure, file=sys.stderr)
            self._latest[status] = str(failure).partition(":\n")[0]
        return status

    def describe_status(self, status: int) -> tuple[str, str]:
        """With the status, and without."""
        message = self._latest.get(status, "no call has failed so")
        return f"DriverError({status}: {message})", message

    def name_status(self, status: int) -> str:
        return str(driver_api().CUresult(status).name)

    def describe_refusal(self, rule: str, kernel: int) -> str:
        words = re.sub(r"(?<=.)(?=[A-Z])", " ", rule).lower()
        return f"{words}: {self._refusals[kernel][1]}" if kernel in self._refusals else words


def _status_of(failure: Exception) -> int:
    if isinstance(failure, Refused):
        return failure.status
    if isinstance(failure, DriverFailure) and failure.status:
        return int(getattr(driver().CUresult, f"CUDA_ERROR_{failure.status}"))
    return next(status for kind, status in _STATUSES.items() if isinstance(failure, kind))
