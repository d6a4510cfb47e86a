"""Compiled CPU code as plain data: object files, and what a launch must know about them."""

from __future__ import annotations

from oxidec.bundle import codec
from oxidec.support.node import Node

EXPORT_PREFIX = "export."
"""Keeps the user's names apart from the C library's."""
STATICS_TABLE = "__oxidec_statics"
"""In sanitised code, the address of each of `Facts.statics`."""

SHARED_ALIGN = 1024

_LENGTH_BYTES = 8


class KernelFacts(Node):
    name: str
    symbol: str
    stack_bytes: int
    has_fibres: bool
    """Whether each thread needs a stack of its own. If not, one call runs a whole block."""
    syncs_grid: bool
    spins: bool
    """Whether a loop may be waiting for another thread."""
    has_loops: bool
    is_recursive: bool


class Variable(Node):
    name: str
    size: int
    offset: int = 0
    """Within a block's shared memory, for a shared variable."""
    is_mutable: bool = True


class Facts(Node):
    kernels: tuple[KernelFacts, ...]
    exports: dict[str, str]
    """The symbol of each exported global."""
    shared: tuple[Variable, ...]
    dynamic_shared_at: int
    exchange_bytes: int
    sites: tuple[str, ...]
    """`file:line:column`, by the numbers that the code passes to the scheduler and sanitizer."""
    statics: tuple[Variable, ...] = ()
    granule_shift: int | None = None
    """Sanitised code has it: every access covers whole granules of `1 << granule_shift` bytes."""
    follows_foreign_pointers: bool = False
    """If so, an address outside all known memory may yet be valid."""


def pack(facts: Facts, objects: list[bytes]) -> bytes:
    parts = [codec.dumps(facts), *objects]
    return b"".join(len(part).to_bytes(_LENGTH_BYTES, "little") + part for part in parts)


def unpack(code: bytes) -> tuple[Facts, list[bytes]]:
    parts = []
    end = 0
    while end < len(code):
        start = end + _LENGTH_BYTES
        end = start + int.from_bytes(code[end:start], "little")
        parts.append(code[start:end])
    return codec.loads(Facts, parts[0]), parts[1:]
