"""What the caller of lowering chooses."""

from __future__ import annotations

from typing import Literal

from oxidec.mir.instance import Instance
from oxidec.support.node import Node


class LoweringOptions(Node):
    target: Literal["gpu", "cpu", "host"] = "gpu"
    """"cpu" is kernel code for the CPU device, and "host" an ordinary program."""
    overflow_checks: bool = False
    for_proof: bool = False
    """Marks the addresses that the race proof must cover, and those that `unsafe` code uses."""

    @property
    def is_device(self) -> bool:
        return self.target != "host"


class Entry(Node):
    """A function that the outside calls by `name`."""

    instance: Instance
    name: str
    is_kernel: bool = True
    unchecked_indexing: bool = False
    """Drops the bounds checks that are written in this very body, or in its closures."""
