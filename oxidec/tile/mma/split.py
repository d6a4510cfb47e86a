"""Takes a product that is too deep for the rings in slices of its inner dimension.

The loop around it stays one loop. It makes each trip several times, once for each slice, and holds
its scalars still until the last. The terms of a sum keep their order.
"""

from __future__ import annotations

from oxidec.pliron_like.analysis.loops import Loop
from oxidec.pliron_like.core.types import I32, I64
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu, tile
from oxidec.pliron_like.passes.dead_code import remove_dead_code
from oxidec.tile import views
from oxidec.tile.emit.scalars import ScalarBuilder, word
from oxidec.tile.layout import BitMap, axis_masks, bits_of, compacting, log2
from oxidec.tile.loops import accumulating_loop
from oxidec.tile.mma.operands import staged_bytes
from oxidec.tile.mma.plan import best_unit
from oxidec.tile.shared import BANK_BYTES
from oxidec.tile.targets import Target


def split_deep_products(kernel: gpu.Kernel, target: Target, most_bytes: int) -> None:
    """So that the two operands of a slice take at most `most_bytes`, as far as rows allow."""
    for op in [op for op in kernel.body.ops() if isinstance(op, tile.Mma)]:
        lhs, size, parts = tile.type_of(op.lhs), staged_bytes(op.lhs) + staged_bytes(op.rhs), 1
        while size > most_bytes * parts and lhs.shape[-1] * lhs.element.size > BANK_BYTES * parts:
            parts *= 2
        loop = accumulating_loop(op) if parts > 1 and best_unit(op, target) != "thread" else None
        if loop and _only_accumulates(loop, op):
            _split(op, loop, parts)
            remove_dead_code(kernel)


def _only_accumulates(loop: Loop, product: tile.Mma) -> bool:
    """Whether a trip can be repeated, and has no tiles but those on their way to `product`."""
    ops = [op for block in loop.blocks for op in block if not op.edges and op is not product]
    tiles = [op for op in ops if isinstance(op, tile.TileOp) and any(map(tile.is_tile, op.results))]
    loads = [op for op in tiles if isinstance(op, tile.Load)]
    return (
        all(op.is_removable() for op in ops)
        and [*filter(tile.is_tile, loop.header.arguments)] == [product.addend]
        and all(op in loads or views.is_bijection(op) for op in tiles)
        and all(
            views.underlying(value)[0].producer in loads for value in (product.lhs, product.rhs)
        )
    )


def _split(op: tile.Mma, loop: Loop, parts: int) -> None:
    cuts = [_cut(value, axis, parts) for value, axis in ((op.lhs, -1), (op.rhs, -2))]
    if None in cuts:
        return
    state, part = list(loop.header.arguments), loop.header.add_argument(I32)
    b = ScalarBuilder(loop.header, op.location)
    for edge in list(loop.header.incoming):
        following: Value = word(0)
        if edge in loop.back_edges:
            b.move_before(edge.owner)
            following = b.both(b.add(part, 1), parts - 1)
            is_over = b.compare("eq", following, 0)
            pairs = zip(edge.operands, state, strict=True)
            edge.set_operands([n if tile.is_tile(n) else b.select(is_over, n, o) for n, o in pairs])
        edge.append_operand(following)
    b.move_before(op)
    op.set_operands([*(cut.load_slice(b, part) for cut in cuts if cut), op.addend])


class _Cut:
    """An operand whose slices are tiles of its load, cut into `parts` along `axis`."""

    def __init__(self, load: tile.Load, axis: int, parts: int, type: tile.TileType, bits: BitMap):
        self._load, self._axis, self._parts, self._type, self._bits = load, axis, parts, type, bits

    def load_slice(self, b: ScalarBuilder, part: Value) -> Value:
        load, axis, element = self._load, self._axis, self._type.element
        indices = list(load.indices)
        first = b.mul(b.resize(indices[axis], I64, signed=True), self._parts)
        indices[axis] = b.add(first, b.resize(part, I64))
        geometry = [*load.extents, *load.strides, *indices]
        type = _shortened(load.type, axis, self._parts)
        value = b.value(tile.Load(type, load.base, geometry, load.padding))
        last = len(self._bits) - 1
        binary = tile.tile_type(element, (2,) * len(self._bits))
        order = tuple(last - log2(self._bits[bit]) for bit in sorted(self._bits, reverse=True))
        value = b.value(tile.Permute(binary, b.value(tile.Reshape(binary, value)), order))
        return b.value(tile.Reshape(self._type, value))


def _shortened(type: tile.TileType, axis: int, parts: int) -> tile.TileType:
    shape = list(type.shape)
    shape[axis] //= parts
    return tile.tile_type(type.element, shape)


def _cut(operand: Value, inner_axis: int, parts: int) -> _Cut | None:
    type, (loaded, bits) = tile.type_of(operand), views.underlying(operand)
    load, count = loaded.producer, log2(parts)
    assert isinstance(load, tile.Load)
    chooser = bits_of(axis_masks(type.shape)[inner_axis])[-count:]
    images = [bits[bit] for bit in chooser]
    for axis, mask in enumerate(axis_masks(load.type.shape)):
        if bits_of(mask)[-count:] == images and load.indices[axis].type.bits <= 32:
            own, source = (compacting(type.count - 1 - sum(each)) for each in (chooser, images))
            kept = {new: source[bits[old]] for old, new in own.items()}
            return _Cut(load, axis, parts, _shortened(type, inner_axis, parts), kept)
    return None
