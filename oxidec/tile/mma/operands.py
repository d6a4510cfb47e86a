"""A product's operands, which are in registers or in shared memory."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.pliron_like.core.types import Type
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import tile
from oxidec.support.node import Node
from oxidec.tile import shared
from oxidec.tile.emit.machine import SHARED_ALIGN, Machine
from oxidec.tile.emit.ptx import HopperMachine
from oxidec.tile.layout import Fragment, bits_of, copy_mask
from oxidec.tile.mma.plan import SIDES, STEP_BYTES, Product, Side


class Staged(Node):
    address: Value
    element: Type
    placement: shared.Placement

    def as_tile(self, distance: Value | None = None) -> shared.SharedTile:
        return shared.SharedTile(distance or self.address, self.element, self.placement.offsets())


Operand = Fragment | Staged


def staged_bytes(value: Value) -> int:
    type = tile.type_of(value)
    return max(SHARED_ALIGN, type.count * type.element.size)


def stage(m: Machine, product: Product, operands: Sequence[Operand]) -> list[Operand]:
    """Moves to shared memory each operand that the unit cannot take from the registers it is in."""
    moving = {
        side: operand
        for side, operand in zip(SIDES, operands, strict=True)
        if isinstance(operand, Fragment) and not is_ready(product, side, operand)
    }
    if not moving:
        return list(operands)
    sizes = {side: staged_bytes(getattr(product.op, side)) for side in moving}
    address, result = m.claim_scratch(sum(sizes.values())), list(operands)
    for side, fragment in moving.items():
        staged = Staged(address, fragment.element, _placement(product, side, fragment))
        shared.write(m, staged.as_tile(), fragment, m.is_first_copy(copy_mask(fragment.layout)))
        result[SIDES.index(side)], address = staged, m.add(address, sizes[side])
    if isinstance(m, HopperMachine) and product.unit == "warpgroup":
        m.publish_shared()
    m.sync()
    return result


def takes_registers(product: Product, side: Side) -> bool:
    return product.unit == "warp" or (product.unit, side) == ("warpgroup", "lhs")


def is_ready(product: Product, side: Side, fragment: Fragment) -> bool:
    return takes_registers(product, side) and fragment.layout == product.operand_layout(side)


def _placement(product: Product, side: Side, fragment: Fragment) -> shared.Placement:
    every_bit = fragment.registers | sum(fragment.layout)
    if product.unit == "thread":
        return shared.Placement(shared.packed(bits_of(every_bit), product.size))
    outer, inner = product.masks(side)
    # Only 16-bit elements can be transposed on their way out.
    is_wide = product.size << outer.bit_count() >= STEP_BYTES
    row = outer if product.size == 2 and fragment.layout[0] & outer and is_wide else inner
    return shared.in_panels(row, bits_of(every_bit & ~row), product.size)
