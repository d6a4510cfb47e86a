"""Leaves a tile kernel as one function in which every tile is a value of a tile type."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.diagnostics.diagnostic import DiagnosticSink, unsupported
from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.analysis.loops import LoopForest
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.ir import Edge, Op
from oxidec.pliron_like.core.location import user_span
from oxidec.pliron_like.core.types import Type
from oxidec.pliron_like.core.values import BlockArgument, Constant, Undefined, Value, undefined
from oxidec.pliron_like.dialects import gpu, mir, tile
from oxidec.pliron_like.passes.copy_loops import keep_rolled
from oxidec.pliron_like.passes.dead_code import remove_dead_code
from oxidec.pliron_like.passes.fold import fold
from oxidec.pliron_like.passes.inline import inline_call
from oxidec.pliron_like.passes.promote_slots import promote_slots
from oxidec.pliron_like.passes.simplify_cfg import simplify_cfg
from oxidec.pliron_like.passes.split_slots import split_slots
from oxidec.pliron_like.passes.thread_jumps import thread_jumps
from oxidec.pliron_like.passes.unroll import unroll_loops

_ROUNDS = 12


def prepare_kernel(kernel: gpu.Kernel, sink: DiagnosticSink) -> bool:
    """For a kernel that has been through `optimize`. False if it cannot be lowered."""
    while calls := _calls_to_inline(kernel):
        for call in reversed(calls):
            inline_call(call)
        simplify(kernel)
    while _keeps_tiles_in_memory(kernel) and _unroll_over_arrays(kernel):
        simplify(kernel)
    _retype_handles(kernel)
    for op, feature in _obstacles(kernel):
        sink.emit(unsupported(feature, user_span(op.location)))
        return False
    return True


def simplify(function: mir.Function) -> None:
    for _ in range(_ROUNDS):
        passes = (simplify_cfg, split_slots, promote_slots, fold, simplify_cfg, thread_jumps)
        changes = [run(function) for run in (*passes, simplify_cfg, remove_dead_code)]
        if not any(changes):
            break


def function_at(address: Value) -> mir.Function | None:
    symbol = address.producer.symbol if isinstance(address.producer, mir.AddressOf) else None
    return symbol if isinstance(symbol, mir.Function) else None


def _calls_to_inline(kernel: gpu.Kernel) -> list[mir.Call]:
    recursive = CallGraph([kernel]).recursive
    calls = (op for op in kernel.body.ops() if isinstance(op, mir.Call))
    return [c for c in calls if not c.callee.is_external and c.callee not in recursive]


def _keeps_tiles_in_memory(kernel: gpu.Kernel) -> bool:
    return any(isinstance(user, mir.Store) for handle in _handles(kernel) for user in handle.users)


def _unroll_over_arrays(kernel: gpu.Kernel) -> bool:
    """An array of tiles needs constant indices. Other loops stay, since they may be pipelined."""
    for loop in LoopForest(Dominators(kernel.body)).loops:
        if not any(isinstance(op, (mir.Load, mir.Store)) for block in loop.blocks for op in block):
            keep_rolled(loop.header)
    changed = unroll_loops(kernel)
    for hint in [op for op in kernel.body.ops() if isinstance(op, mir.UnrollHint)]:
        hint.erase()
    return changed


def _handles(kernel: gpu.Kernel) -> dict[Value, Type]:
    """Each tile's handle, and the block arguments and selects that it flows through."""
    pending = [
        (op.value, op.source.type)
        for op in kernel.body.ops()
        if isinstance(op, mir.Bitcast) and tile.is_tile(op.source)
    ]
    retyped: dict[Value, Type] = {}
    for value, type in pending:
        if value not in retyped:
            retyped[value] = type
            pending += [(onward, type) for onward in _receivers(value)]
    return retyped


def _retype_handles(kernel: gpu.Kernel) -> None:
    for value, type in _handles(kernel).items():
        value.type = type
    for op in list(kernel.body.ops()):
        for edge in op.edges:
            wanted = [argument.type for argument in edge.target.arguments]
            edge.set_operands(list(map(_as_type, edge.operands, wanted)))
        if isinstance(op, mir.Select):
            op.set_operands([op.condition, *(_as_type(v, op.value.type) for v in op.operands[1:])])
        elif isinstance(op, mir.Bitcast) and op.value.type is op.source.type:
            op.replace_with([op.source])
    remove_dead_code(kernel)


def _receivers(value: Value) -> Iterator[Value]:
    for user in value.users:
        if isinstance(user, Edge):
            pairs = zip(user.operands, user.target.arguments, strict=True)
            yield from (argument for passed, argument in pairs if passed is value)
        elif isinstance(user, (mir.Select, mir.Bitcast)) and not tile.is_tile(user.value):
            yield user.value


def _as_type(value: Value, type: Type) -> Value:
    is_filler = isinstance(value, (Constant, Undefined)) and isinstance(type, tile.TileType)
    return undefined(type) if is_filler else value


def _obstacles(kernel: gpu.Kernel) -> Iterator[tuple[Op, str]]:
    for op in kernel.body.ops():
        if isinstance(op, (tile.Map, tile.Combining)) and not function_at(op.function):
            yield op, "applying a function to a tile that is chosen at run time"
        has_tiles = any(map(tile.is_tile, (*op.operands, *op.results)))
        if has_tiles and not isinstance(op, (tile.TileOp, mir.Select)):
            yield op, "a tile in an array that is indexed at run time, or behind a pointer"
        if any(v.type is not a.type for e in op.edges for v, a in _passed(e)):
            yield op, "a variable that holds tiles of different types"
        if isinstance(op, (mir.Call, mir.CallIndirect)) and not _is_external(op):
            yield op, "recursion, or a call through a pointer, in a tile kernel"
        if _writes_beyond_locals(op):
            yield op, "a write through a pointer or to a static in a tile kernel"


def _passed(edge: Edge) -> Iterator[tuple[Value, Value]]:
    return zip(edge.operands, edge.target.arguments, strict=True)


def _is_external(call: Op) -> bool:
    return isinstance(call, mir.Call) and call.callee.is_external


def _writes_beyond_locals(op: Op) -> bool:
    """Every thread runs the scalar code, so only its own memory may be written there."""
    if isinstance(op, mir.Atomic):
        return True
    if not isinstance(op, (mir.Store, mir.Copy, mir.Fill)):
        return False
    return not all(isinstance(root.producer, mir.Slot) for root in roots_of(op.operands[0]))


def roots_of(address: Value) -> list[Value]:
    """The values that an address may be an offset from."""
    seen, roots = {address: None}, []
    pending = [address]
    for value in pending:
        producer, sources = value.producer, []
        if isinstance(producer, (mir.Offset, tile.MultipleOf)):
            sources = producer.operands[:1]
        elif isinstance(producer, mir.Select):
            sources = producer.operands[1:]
        elif isinstance(value, BlockArgument) and value.block.incoming:
            sources = value.passed()
        elif not isinstance(value, Undefined):
            roots.append(value)
        pending += [source for source in sources if source not in seen]
        seen.update(dict.fromkeys(sources))
    return roots
