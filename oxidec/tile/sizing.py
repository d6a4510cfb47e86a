"""How many threads share a kernel's tiles, and whether the tiles fit them."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.diagnostics.diagnostic import Diagnostic, error, warning
from oxidec.diagnostics.span import Span
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.location import user_span
from oxidec.pliron_like.dialects import gpu, tile
from oxidec.tile.mma.operands import staged_bytes
from oxidec.tile.mma.plan import WARPGROUP, best_unit
from oxidec.tile.targets import Target

TILE_TOO_LARGE = "OX0220"
TILE_SPILLS = "OX0221"

_MOST_THREADS = 1024
_MOST_ELEMENTS_PER_THREAD = 512
_CORE_REGISTERS = 65_536
_THREAD_REGISTERS = 256


def _tiles(kernel: gpu.Kernel) -> Iterator[tuple[Op, tile.TileType]]:
    for op in kernel.body.ops():
        yield from ((op, tile.type_of(value)) for value in op.results if tile.is_tile(value))


def _between(least: int, wanted: int, most: int) -> int:
    return max(least, min(wanted, most))


def thread_count(kernel: gpu.Kernel, target: Target) -> int:
    """Enough that each has two vectors of the largest tile, and its share fits its registers."""
    types = [type for _, type in _tiles(kernel)]
    count = max((type.count for type in types), default=1)
    products = [op for op in kernel.body.ops() if isinstance(op, tile.Mma)]
    if products:
        sums = sum(tile.type_of(op.value).count for op in products)
        wanted = max(_threads_for(op, sums, target) for op in products)
        return max(wanted, _between(0, count // 256, _MOST_THREADS))
    size = max((type.count * min(4, type.element.size) for type in types), default=1)
    return max(_between(gpu.WARP_SIZE, size // 32, 256), min(count // 32, _MOST_THREADS))


def registers_per_thread(threads: int) -> int:
    return min(_THREAD_REGISTERS, _CORE_REGISTERS // threads)


def _threads_for(op: tile.Mma, all_sums: int, target: Target) -> int:
    sums, unit = tile.type_of(op.value), best_unit(op, target)
    if unit == "thread":
        return _between(gpu.WARP_SIZE, sums.count // 16, 256)
    if unit == "warpgroup":
        is_split = sums.count // sums.shape[-1] > 64 or sums.count > 128 * WARPGROUP
        return WARPGROUP * (1 + is_split)
    return 256 if all_sums >= 128 * 128 else _between(gpu.WARP_SIZE, sums.count // 32, 128)


def size_problems(kernel: gpu.Kernel, target: Target) -> Iterator[Diagnostic]:
    """At most one, for the largest tile."""
    threads = thread_count(kernel, target)
    op, largest = max(_tiles(kernel), key=lambda pair: pair[1].count, default=(kernel, None))
    if largest and largest.count > _MOST_THREADS * _MOST_ELEMENTS_PER_THREAD:
        yield _too_many_elements(largest, user_span(op.location))
        return
    for op in kernel.body.ops():
        if (
            isinstance(op, tile.Mma)
            and (size := _operand_bytes(op, target)) > target.most_shared_bytes
        ):
            yield too_much_shared_memory(size, target, user_span(op.location))
            return
    held = [pair for pair in _tiles(kernel) if _is_held_whole(pair[0])]
    op, widest = max(held, key=lambda pair: _registers(pair[1]), default=(kernel, None))
    available = registers_per_thread(threads)
    if widest and _registers(widest) >= available * threads:
        yield _spills(widest, available * threads // 2, user_span(op.location))


def _operand_bytes(op: tile.Mma, target: Target) -> int:
    size = staged_bytes(op.lhs) + staged_bytes(op.rhs)
    element = tile.type_of(op.lhs).element
    if best_unit(op, target) == "thread":
        return size * max(1, 4 // element.size)
    return size * (2 if op.lhs_format in ("e4m3", "e5m2") else 1)


def _is_held_whole(op: Op) -> bool:
    """Other tiles can be made and used up a few elements at a time."""
    return isinstance(op, (tile.Load, tile.Gather, tile.Mma))


def _registers(type: tile.TileType) -> int:
    return type.count * type.element.size // 4


def _shape_text(shape: tile.Shape) -> str:
    return f"[{', '.join(map(str, shape))}]"


def _too_many_elements(type: tile.TileType, span: Span) -> Diagnostic:
    message = (
        f"a tile of shape {_shape_text(type.shape)} has {type.count:,} elements, "
        f"and a block can hold {_MOST_THREADS * _MOST_ELEMENTS_PER_THREAD:,}"
    )
    return error(TILE_TOO_LARGE, message, span).help("loop over smaller tiles")


def too_much_shared_memory(size: int, target: Target, span: Span) -> Diagnostic:
    message = (
        f"these tiles need {size:,} bytes of shared memory, "
        f"and a block can have {target.most_shared_bytes:,}"
    )
    return error(TILE_TOO_LARGE, message, span).help("loop over smaller tiles")


def _spills(type: tile.TileType, room: int, span: Span) -> Diagnostic:
    shape = list(type.shape)
    for _ in range((_registers(type) // room).bit_length() - 1):
        shape[shape.index(max(shape))] //= 2
    message = f"a tile of shape {_shape_text(type.shape)} does not fit in a block's registers"
    spill = warning(TILE_SPILLS, message, span, "this will be slow")
    return spill.help(f"a tile of shape {_shape_text(tuple(shape))} would fit")
