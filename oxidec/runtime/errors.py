"""What a launch can raise, beside `BundleError`, `TypeError` and `ValueError`."""

from __future__ import annotations


class BorrowError(ValueError):
    """An argument that the kernel may write overlaps another."""


class LaunchError(ValueError):
    """A launch breaks the kernel's contract or a limit of the device. Nothing ran."""

    kernel = ""
    rule = ""
    """The variant of cuda-oxide's `LaunchContractError` that this is, if any is."""
    facts: tuple[object, ...] = ()
    """That variant's fields after `kernel`, in order; an axis or a dimension is its index."""


class MisshapenLaunch(LaunchError, TypeError):
    """A launch's shape is missing, or of the wrong kind: a raw config where a proof goes."""


class InstanceError(LaunchError, TypeError):
    """The kernel does not compile with these generic arguments, or for this device."""


class DeviceError(RuntimeError):
    """A device is missing, or its driver refused a call."""


class OutOfMemory(DeviceError, MemoryError):
    """A device has no room for an allocation."""


class KernelPanic(RuntimeError):
    """A kernel panicked. Its text is `file:line:column: message`."""

    def __init__(self, message: str, file: str = "", line: int = 0, column: int = 0) -> None:
        super().__init__(message, file, line, column)
        self.message, self.file, self.line, self.column = message, file, line, column

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}: " if self.file else ""
        return place + self.message


class KernelFault(KernelPanic):
    """A kernel ended in another way than a panic: a bad access, a deadlock, a data race."""


class StaleBuildWarning(UserWarning):
    """The source beside the bindings has changed since they were built."""
