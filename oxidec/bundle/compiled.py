"""What the compiler hands the runtime when a kernel is compiled on first use."""

from __future__ import annotations

from oxidec.bundle import codec
from oxidec.bundle.manifest import Instance, PanicSite
from oxidec.support.node import Node

_LENGTH_BYTES = 8


class CompileError(Exception):
    """An instance does not compile for a device. The message is the rendered diagnostics."""


class Description(Node):
    instance: Instance
    """Its entries are those in the code, with the target that was compiled for, or "cpu"."""
    panic_sites: tuple[PanicSite, ...]


class Compiled(Node):
    """One instance's code: plain data, so that it can be cached."""

    description: Description
    code: bytes
    """PTX, or for the CPU whatever `oxidec.cpu` loads."""

    def to_bytes(self) -> bytes:
        header = codec.dumps(self.description)
        return len(header).to_bytes(_LENGTH_BYTES, "little") + header + self.code

    @staticmethod
    def from_bytes(data: bytes) -> Compiled:
        end = _LENGTH_BYTES + int.from_bytes(data[:_LENGTH_BYTES], "little")
        return Compiled(codec.loads(Description, data[_LENGTH_BYTES:end]), data[end:])
