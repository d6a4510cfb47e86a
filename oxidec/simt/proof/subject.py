"""What the driver says of a kernel that is to be proved, or searched for hazards."""

from __future__ import annotations

from collections.abc import Callable

from oxidec.bundle.manifest import Contract
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.simt.tuning.promises import Signature
from oxidec.support.node import Node

Root = int | Op | str
"""What an address points into: a parameter by position, a slot, global or array, or `FOREIGN`."""
FOREIGN = "foreign"

_MOST_BLOCKS = (2**31 - 1, 65535, 65535)


class Subject(Node):
    kernel: gpu.Kernel
    signature: Signature
    contract: Contract | None
    is_safe: bool
    """Whether any launch that the contract admits can be made without `unsafe`."""
    variable_at: Callable[[Op], str | None]
    """The variable that holds what an op gives."""

    @property
    def most_blocks(self) -> list[int]:
        contract = self.contract
        most = list(_MOST_BLOCKS)
        if contract and contract.block and contract.has_u32_coordinates:
            most = [min(m, 2**32 // size) for m, size in zip(most, contract.block, strict=True)]
        return [
            m if contract is None or axis < contract.domain else 1 for axis, m in enumerate(most)
        ]

    def name_of(self, root: Root) -> str:
        if isinstance(root, int):
            return self.kernel.descriptions[root].name
        if isinstance(root, mir.Global):
            return root.name.rpartition("::")[2]
        return (isinstance(root, Op) and self.variable_at(root)) or "array"

    def element_bytes(self, root: Root) -> int | None:
        if isinstance(root, int):
            return self.signature.element_bytes.get(root)
        return root.element_bytes if isinstance(root, gpu.SharedArray) else None


def is_shared(root: Root) -> bool:
    return isinstance(root, gpu.SharedArray) or (isinstance(root, mir.Global) and root.is_shared)
