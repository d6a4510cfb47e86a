"""What lowering needs to know of a target."""

from __future__ import annotations

from oxidec.support.node import Node

_KIB = 1024


class Target(Node):
    is_emulated: bool
    is_hopper: bool
    usual_shared_bytes: int
    """What every device that runs this target's code gives a block."""
    most_shared_bytes: int
    has_tensor_cores: bool = True


def target_named(name: str) -> Target:
    """The CPU runs what `sm_80` gets."""
    if name == "sm_90a":
        return Target(False, True, 227 * _KIB, 227 * _KIB)
    if name in ("sm_70", "sm_75"):
        return Target(False, False, 64 * _KIB, 64 * _KIB, has_tensor_cores=False)
    return Target(name == "cpu", False, 99 * _KIB, 163 * _KIB)
