"""Products by Hopper's `wgmma`, which reads its operands from shared memory through descriptors.

A whole product is one piece of inline PTX, from its fence to its wait, so that LLVM can put nothing
between its instructions that would make the assembler run them one at a time.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from oxidec.pliron_like.core.types import F32, I64
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import mir
from oxidec.support.node import Node
from oxidec.tile.emit.ptx import Assembly, HopperMachine, braced, matrix_type
from oxidec.tile.layout import LANE_BITS, Fragment, apply, bits_of, combinations, log2, subsets
from oxidec.tile.mma.operands import Operand, Staged
from oxidec.tile.mma.plan import SIDES, STEP_BYTES, Product, Side
from oxidec.tile.mma.warp import step_words
from oxidec.tile.shared import Placement

_ROWS = 64
_MOST_COLUMNS = 256
_GROUP_BITS = 7
_SWIZZLE_MODES = {128: 1, 64: 2, 32: 3}


class Description(Node):
    is_transposed: bool
    """Whether the outer dimension is the one that runs along memory."""
    bits: int
    """The descriptor, without its address."""


def _columns(product: Product) -> int:
    """Those of one instruction. Warpgroups that share rows have taken the highest bits."""
    shared = [bit for bit in product.layout[_GROUP_BITS:] if 0 < bit < product.columns]
    return min(_MOST_COLUMNS, product.columns, *shared)


def describe(product: Product, side: Side, placement: Placement) -> Description | None:
    """`None` if the tensor cores cannot read an operand that lies like this."""
    width, size = placement.swizzle, product.size
    outer, inner = ([placement.strides[b] for b in bits_of(mask)] for mask in product.masks(side))
    outer = outer[: log2(_ROWS if side == "lhs" else _columns(product))]
    inner = inner[: log2(product.step)]
    is_transposed = inner[0] != size
    if width < STEP_BYTES or (is_transposed and size != 2):
        return None
    along, across = (outer, inner) if is_transposed else (inner, outer)
    in_row = log2(width // size)
    runs = along[:in_row], across[:3], along[in_row:], across[3:]
    leading, stride = (run[0] if run else 8 * width for run in runs[2:])
    expected = zip(runs, (size, width, leading, stride), strict=True)
    if any(step != first << n for run, first in expected for n, step in enumerate(run)):
        return None
    if min(leading, stride) < 8 * width:
        return None
    leading = leading if is_transposed else 16
    return Description(is_transposed, leading << 12 | stride << 28 | _SWIZZLE_MODES[width] << 62)


def by_warpgroups(
    m: HopperMachine,
    product: Product,
    operands: Sequence[Operand],
    sums: Fragment,
    waits: bool,
    once_issued: Callable[[Product, Assembly], str] | None,
) -> Fragment:
    """Unless it `waits`, only earlier products are complete afterwards, until `finish`."""
    zero = constant(sums.element, 0)
    is_fresh = waits and all(value is zero for value in sums.values.values())
    values = list(sums.values.values())
    a = Assembly([value.type for value in values], () if is_fresh else values)
    names = dict(zip(sums.values, a.results, strict=True))
    lhs, rhs = (
        _Source(m, a, product, side, operand) for side, operand in zip(SIDES, operands, strict=True)
    )
    columns = _columns(product)
    offsets = combinations([*product.quad_bits(), *bits_of(columns - 1)[3:]])
    name = _name(product, columns, "f32" if sums.element is F32 else "s32")
    options = ["1", "1"] if sums.element is F32 else []
    options += [*lhs.transposition, *rhs.transposition]
    lines = ["{ .reg .b64 lhs, rhs;", "wgmma.fence.sync.aligned;"]
    for k in range(0, product.depth, product.step):
        for corner in subsets(sums.registers & ~offsets[-1]):
            factors = [source.operand(corner, k, lines) for source in (lhs, rhs)]
            total = braced([names[corner | offset] for offset in offsets])
            adds = "0" if is_fresh and k == 0 else "1"
            lines.append(f"{name} {', '.join([total, *factors, adds, *options])};")
    lines.append("wgmma.commit_group.sync.aligned;")
    lines += [once_issued(product, a)] if once_issued else []
    lines.append(f"wgmma.wait_group.sync.aligned {0 if waits else 1}; }}")
    results = m.run(a, "\n".join(lines), convergent=True)
    return Fragment(sums.layout, dict(zip(sums.values, results, strict=True)))


def finish(m: HopperMachine, sums: Fragment) -> Fragment:
    a = Assembly(initial=list(sums.values.values()))
    results = m.run(a, "wgmma.wait_group.sync.aligned 0;", convergent=True)
    return Fragment(sums.layout, dict(zip(sums.values, results, strict=True)))


def _name(product: Product, columns: int, total: str) -> str:
    types = ".".join(map(matrix_type, (product.op.lhs_format, product.op.rhs_format)))
    return f"wgmma.mma_async.sync.aligned.m64n{columns}k{product.step}.{total}.{types}"


class _Source:
    """Spells one operand of each instruction: as registers, or as a descriptor moved along."""

    def __init__(
        self, m: HopperMachine, a: Assembly, product: Product, side: Side, operand: Operand
    ) -> None:
        self._product, self._side, self._operand = product, side, operand
        self.transposition: list[str] = []
        if not isinstance(operand, Staged):
            self._registers = {
                (corner, k): a.vector(words)
                for k in range(0, product.depth, product.step)
                for corner, words in step_words(m, product, side, operand, k).items()
            }
            return
        description = describe(product, side, operand.placement)
        assert description is not None
        if product.size == 2:
            self.transposition = [str(int(description.is_transposed))]
        self._descriptor = a.take(self._first_descriptor(m, operand, description))

    def _first_descriptor(self, m: HopperMachine, operand: Staged, known: Description) -> Value:
        strides = operand.placement.strides
        groups = [self._product.at(self._side, bit) for bit in self._product.layout[_GROUP_BITS:]]
        images = [0] * (_GROUP_BITS - LANE_BITS) + [apply(strides, bit) for bit in groups]
        address = m.add(operand.address, m.spread(m.team.warp, images))
        return m.binary(mir.Or, m.resize(m.both(m.shift(address, -4), 0x3FFF), I64), known.bits)

    def operand(self, corner: int, k: int, lines: list[str]) -> str:
        if not isinstance(self._operand, Staged):
            return self._registers[self._product.at(self._side, corner), k]
        distance = apply(self._operand.placement.strides, self._product.at(self._side, corner, k))
        lines.append(f"add.s64 {self._side}, {self._descriptor}, {distance >> 4};")
        return self._side
