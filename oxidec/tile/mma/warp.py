"""Products by `mma.sync`, and by plain multiply-adds for the shapes and types that it lacks."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import mir
from oxidec.tile import shared
from oxidec.tile.emit.machine import Machine
from oxidec.tile.layout import Fragment, bits_of, combinations, register_mask, subsets
from oxidec.tile.mma.operands import Operand, Staged
from oxidec.tile.mma.plan import SIDES, Product, Side

_UNROLLED_STEPS = 4


def by_warps(m: Machine, product: Product, operands: Sequence[Operand], sums: Fragment) -> Fragment:
    values, quad = dict(sums.values), combinations(product.quad_bits())
    corners = subsets(sums.registers & ~quad[-1])
    formats = product.op.lhs_format, product.op.rhs_format
    for k in range(0, product.depth, product.step):
        lhs, rhs = (
            step_words(m, product, side, operand, k)
            for side, operand in zip(SIDES, operands, strict=True)
        )
        for corner in corners:
            offsets = [corner | offset for offset in quad]
            factors = [*lhs[product.at("lhs", corner)], *rhs[product.at("rhs", corner)]]
            results = m.multiply(formats, [*factors, *(values[at] for at in offsets)])
            values.update(zip(offsets, results, strict=True))
    return Fragment(sums.layout, values)


def step_words(
    m: Machine, product: Product, side: Side, operand: Operand, k: int
) -> dict[int, list[Value]]:
    """The words that the instructions of step `k` take, by their first offset in step 0."""
    corners = register_mask(product.layout, product.count) & ~sum(product.quad_bits())
    inner, outer = product.step_bits(side), product.operand_bits(side, bits_of(corners))
    start = product.at(side, 0, k)
    if isinstance(operand, Staged):
        layout = product.operand_layout(side)
        values = shared.read(m, operand.as_tile(), layout, inner + outer, start)
    else:
        values = operand.values
    offsets = combinations(inner)
    return {
        corner: m.pack([values[start | corner | offset] for offset in offsets])
        for corner in combinations(outer)
    }


def by_threads(
    m: Machine, product: Product, operands: Sequence[Operand], sums: Fragment
) -> Fragment:
    """The operands are row-major in shared memory, so a loop can step through them."""
    steps = min(_UNROLLED_STEPS, product.depth)

    def slice_of(side: Side, operand: Operand, trip: Value) -> dict[int, Value]:
        assert isinstance(operand, Staged)
        distance = m.mul(trip, product.at(side, 0, steps) * product.size)
        registers = [product.at(side, 0, bit) for bit in bits_of(steps - 1)]
        registers += product.operand_bits(side, bits_of(sums.registers))
        tile = operand.as_tile(m.add(operand.address, distance))
        return shared.read(m, tile, product.operand_layout(side), registers)

    def advance(trip: Value, carried: Sequence[Value]) -> Sequence[Value]:
        lhs, rhs = (slice_of(*pair, trip) for pair in zip(SIDES, operands, strict=True))
        for k in range(steps):
            carried = [
                _multiply_add(
                    m, lhs[product.at("lhs", at, k)], rhs[product.at("rhs", at, k)], total
                )
                for at, total in zip(sums.values, carried, strict=True)
            ]
        return carried

    totals = m.repeat(product.depth // steps, list(sums.values.values()), advance)
    return Fragment(sums.layout, dict(zip(sums.values, totals, strict=True)))


def _multiply_add(m: Machine, lhs: Value, rhs: Value, total: Value) -> Value:
    multiply, add = (mir.FMul, mir.FAdd) if total.type.kind == "float" else (mir.Mul, mir.Add)
    lhs, rhs = (m.reinterpret(factor, total.type) for factor in (lhs, rhs))
    return m.value(add(m.value(multiply(lhs, rhs)), total))
