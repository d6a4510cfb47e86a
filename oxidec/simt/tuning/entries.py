"""Builds a kernel's entries: the order of the passes, and the judgement of what is worth having."""

from __future__ import annotations

from collections.abc import Container, Iterable
from functools import partial

from oxidec.bundle.manifest import FAST_LIMIT, Check
from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.analysis.exits import passing_outcome, returning_blocks
from oxidec.pliron_like.analysis.loops import LoopForest, home_of
from oxidec.pliron_like.analysis.ranges import counters
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.ir import Block, Module, Op
from oxidec.pliron_like.core.location import user_span
from oxidec.pliron_like.core.types import I32, Type
from oxidec.pliron_like.core.values import Constant, Value, constant
from oxidec.pliron_like.dialects import gpu, llvm, mir
from oxidec.pliron_like.passes.clone import can_repeat, clone_function
from oxidec.pliron_like.passes.count_loops import count_loops
from oxidec.pliron_like.passes.flatten_branches import flatten_branches
from oxidec.pliron_like.passes.forward_loads import forward_loads
from oxidec.pliron_like.passes.fuse import fuse_multiply_adds
from oxidec.pliron_like.passes.inline import inline_call, size_of
from oxidec.pliron_like.passes.narrow import narrow_integers
from oxidec.pliron_like.passes.overlap_rounds import overlap_rounds
from oxidec.pliron_like.passes.pipeline import tidy, unroll_fully
from oxidec.pliron_like.passes.prove_checks import prove_checks
from oxidec.pliron_like.passes.unpack_bits import unpack_bits
from oxidec.simt.tuning import merge
from oxidec.simt.tuning.coalesce import coalesce, root_of
from oxidec.simt.tuning.guards import Guard, may_meet
from oxidec.simt.tuning.lanes import Divergence, NotMerged, run_in_step
from oxidec.simt.tuning.loop_guards import guard_loops
from oxidec.simt.tuning.promises import (
    Promises,
    Signature,
    block_width,
    hardware_position,
    rely_on_launcher,
)
from oxidec.support.node import Node

_LARGEST_COPIED = 3_000
_LARGEST_MERGED = 4_000
_MOST_LOCAL_BYTES = 32
_WIDEST_BLOCK = 1024
_ROUNDS_OF_A_LOOP = 8
_CHECKS_WORTH_A_COPY = 4
_MOST_TRAFFIC = 0.7
"""Merged lanes must make at most this share of the accesses that their threads would."""
_WIDE_ROW = 384
"""A warp that holds an edge of a row runs both copies. In narrower rows too many warps do."""
_BUSY_THREADS = {False: 2**15, True: 2**17}
"""Hardware threads that keep a large GPU busy, by whether the kernel has a loop."""


class Entry(Node):
    kernel: gpu.Kernel
    checks: tuple[Check, ...]
    promises: Promises | None = None


class Tuned(Node):
    general: Entry
    fast: Entry | None
    not_merged: str
    """Why not, if its threads were not merged."""


def tune(module: Module, kernel: gpu.Kernel, signature: Signature, *, fmad: bool) -> Tuned:
    """Rewrites the kernel in place, and adds its fast entry to the module."""
    for function in CallGraph([kernel]).functions():
        if fmad:
            fuse_multiply_adds(function)
        tidy(function)
        _count(function)
        if function is not kernel:
            unroll_fully(function)
    _prove(kernel)
    if reason := _objection_to_copies(kernel):
        unroll_fully(kernel)
        return Tuned(Entry(kernel, _checks(kernel, kernel)), None, reason)
    relying = rely_on_launcher(kernel, signature)
    tidy(relying)
    _count(relying)
    if unpack_bits(relying):
        tidy(relying)
    fast: Entry | None
    try:
        fast, reason = _merged(relying, signature), ""
    except NotMerged as refusal:
        fast, reason = _unmerged(relying, signature), str(refusal)
    general = _versioned(clone_function(kernel), None, None)[0]
    kernel.regions = general.kernel.regions
    kernel.body.owner = general.kernel = kernel
    if fast:
        fast.kernel.name += "__fast"
        module.add(fast.kernel)
    return Tuned(general, fast, reason)


def _objection_to_copies(kernel: gpu.Kernel) -> str | None:
    if size_of(kernel) > _LARGEST_COPIED:
        return "it is too large to copy"
    if not all(map(can_repeat, kernel.body.ops())):
        return "its inline PTX declares a name, and so cannot be copied"
    if _local_bytes(kernel) > _MOST_LOCAL_BYTES:
        unrolled = clone_function(kernel)
        unroll_fully(unrolled)
        if _local_bytes(unrolled) > _MOST_LOCAL_BYTES:
            return "it keeps an array in local memory"
    return None


def _local_bytes(kernel: gpu.Kernel) -> int:
    """Of the arrays that cannot live in registers. Each copy of the code would have its own."""
    addresses = (
        address
        for op in kernel.body.ops()
        if isinstance(op, mir.Call) or (type(op) is mir.Offset and type(op.index) is not Constant)
        for address in op.operands
    )
    roots = {root_of(address).producer for address in addresses}
    return sum(root.size for root in roots if isinstance(root, mir.Slot))


def _count(function: mir.Function) -> None:
    if count_loops(function):
        tidy(function)


def _prove(kernel: gpu.Kernel, signature: Signature | None = None) -> int:
    proved = prove_checks(kernel, partial(signature.axioms, kernel) if signature else None)
    if proved:
        tidy(kernel)
    return proved


def _unroll(kernel: gpu.Kernel, signature: Signature | None) -> bool:
    is_unrolled = unroll_fully(kernel)
    if is_unrolled:
        _prove(kernel, signature)
    return is_unrolled


def _narrow(*kernels: gpu.Kernel) -> None:
    for kernel in kernels:
        if narrow_integers(kernel):
            tidy(kernel)


def _unmerged(kernel: gpu.Kernel, signature: Signature) -> Entry | None:
    has_fewer_checks = _prove(kernel, signature) > 0
    if not (has_fewer_checks or signature.element_bytes):
        return None
    entry, widened = _versioned(kernel, signature, Promises({}, kernel.domain))
    has_guard = entry.kernel is not kernel
    return entry if has_fewer_checks or widened or has_guard or _loops(kernel).loops else None


def _versioned(
    kernel: gpu.Kernel, signature: Signature | None, promises: Promises | None
) -> tuple[Entry, int]:
    """Also gives the number of wide accesses. Uses `kernel` up."""
    ops = _ops(kernel)
    inner, guard = kernel, None
    may_copy = not any(isinstance(op, gpu.Barrier) and op.scope == "grid" for op in ops)
    meets = any(map(may_meet, ops))
    # After a check that only some threads make, `ptxas` must gather a warp before it can meet.
    worthwhile = 1 if meets else _CHECKS_WORTH_A_COPY
    if may_copy and _check_cost(kernel) >= worthwhile:
        inner = clone_function(kernel)
        guard = Guard(inner, whole_block=meets)
        guard.settle()
        if _unroll(inner, signature) and _check_cost(inner):
            guard.settle()
        unroll_fully(kernel)
    else:
        _unroll(kernel, signature)
    if guard and _check_cost(kernel) - _check_cost(inner) < worthwhile:
        inner, guard = kernel, None
    widened = coalesce(inner, signature, promises) if signature and promises else 0
    hoisted = guard_loops(inner)
    checks = _checks(inner, kernel, hoisted)
    _narrow(*dict.fromkeys((inner, kernel)))
    if overlap_rounds(inner):
        tidy(inner)
    if guard is None:
        return Entry(kernel, checks, promises), widened
    entry, b = _new_entry(kernel)
    given: list[Value] = [*b.block.arguments]
    _choose(b, guard.finish(), inner, given)
    b.call(kernel, given)
    b.ret()
    return Entry(_flattened(entry), checks, promises), widened


def _merged(kernel: gpu.Kernel, signature: Signature) -> Entry:
    merge.expect_independent_threads(kernel)
    lanes = merge.choose_lanes(kernel, signature)
    kernel = clone_function(kernel)
    _prove(kernel, signature)
    plain = clone_function(kernel)
    unroll_fully(plain)
    while lanes > 1 and lanes * size_of(plain) > _LARGEST_MERGED:
        lanes //= 2
    if lanes == 1:
        raise NotMerged("it is too large to copy")
    promises = Promises({}, kernel.domain, lanes)
    inner = merge.one_lane(kernel, lanes)
    guard = Guard(inner, lanes=lanes)
    for _ in range(2):
        while merge.share_divisions(inner, promises):
            tidy(inner)
        guard.settle()
        if not unroll_fully(inner):
            break
    while forward_loads(inner) | flatten_branches(inner):
        tidy(inner)
    varying = Divergence(inner).varying
    in_step = run_in_step(inner, lanes, frozenset(guard.agree(varying)))
    tidy(in_step)
    coalesce(in_step, signature, promises)
    shared = _traffic(inner, varying)
    apart = lanes * (_traffic(inner) - shared)
    if _traffic(in_step) - shared > _MOST_TRAFFIC * apart or not promises.multiples:
        raise NotMerged("neighbouring threads do not reach neighbouring elements together")
    promises.least_threads = lanes * _BUSY_THREADS[bool(_loops(in_step).loops)]
    if guard.spares_an_edge and promises.domain > 1:
        promises.least_width = _WIDE_ROW
    body = merge.one_lane(plain, lanes)
    _narrow(in_step, body)
    return Entry(
        _merged_entry(body, guard.finish(), in_step, lanes), _checks(in_step, body), promises
    )


def _merged_entry(
    body: gpu.Kernel, guard: mir.Function, in_step: gpu.Kernel, lanes: int
) -> gpu.Kernel:
    entry, b = _new_entry(body, body.parameters[:-1])
    entry.descriptions += (gpu.Parameter("grid_width"),)
    given: list[Value] = [*b.block.arguments]
    hardware = hardware_position(b, entry, FAST_LIMIT // lanes + _WIDEST_BLOCK)
    first = b.value(mir.Mul(hardware, constant(I32, lanes)))
    threads = b.value(mir.Mul(given[-1], block_width(b, entry)))
    launched, each, end = b.new_block(), b.new_block([I32]), b.new_block()
    b.branch(b.value(mir.ICmp("ult", first, threads)), launched, end)
    b.block = launched
    _choose(b, guard, in_step, [*given, constant(I32, 0)])
    b.jump(each, [constant(I32, 0)])
    b.block, again = each, b.new_block()
    b.emit(mir.UnrollHint(1))
    b.call(body, [*given, *each.arguments])
    following = b.value(mir.Add(each.arguments[0], constant(I32, 1)))
    b.branch(b.value(mir.ICmp("ult", following, constant(I32, lanes))), again, end)
    mir.FunctionBuilder(again, b.location).jump(each, [following])
    mir.FunctionBuilder(end, b.location).ret()
    return _flattened(entry)


def _new_entry(
    like: gpu.Kernel, parameters: tuple[Type, ...] | None = None
) -> tuple[gpu.Kernel, mir.FunctionBuilder]:
    entry = like.copy([])
    assert isinstance(entry, gpu.Kernel)
    entry.parameters = like.parameters if parameters is None else parameters
    return entry, mir.FunctionBuilder(entry.define(), like.location)


def _choose(
    b: mir.FunctionBuilder, guard: mir.Function, inner: gpu.Kernel, given: list[Value]
) -> None:
    """Runs `inner` and returns, if the guard holds. Leaves `b` where it does not."""
    passed, failed = b.new_block(), b.new_block()
    b.branch(b.call(guard, given)[0], passed, failed)
    b.block = passed
    b.call(inner, given)
    # Or else LLVM joins the tails of the two copies, and with them what `ptxas` knows of each.
    b.emit(llvm.Call([], (), "llvm.sideeffect"))
    b.ret()
    b.block = failed


def _flattened(entry: gpu.Kernel) -> gpu.Kernel:
    """The guard is narrowed with what the entry knows; the bodies have been narrowed already."""
    calls = [op for op in entry.body.ops() if isinstance(op, mir.Call)]
    guard, *bodies = sorted(calls, key=lambda call: not call.results)
    inline_call(guard)
    tidy(entry)
    _narrow(entry)
    for call in bodies:
        if call.block is not None:
            inline_call(call)
    tidy(entry)
    return entry


def _loops(kernel: gpu.Kernel) -> LoopForest:
    return LoopForest(Dominators(kernel.body))


def _frequencies(kernel: gpu.Kernel) -> dict[Block, int]:
    """A guess at how often each block runs."""
    frequencies = dict.fromkeys(kernel.body.blocks, 1)
    for loop in _loops(kernel).loops:
        for block in loop.blocks:
            frequencies[block] *= _ROUNDS_OF_A_LOOP
    return frequencies


def _check_cost(kernel: gpu.Kernel) -> int:
    """A loop that is not counted costs like a check, since its rounds cannot overlap."""
    returning, forest = returning_blocks(kernel.body), _loops(kernel)
    uncounted = {loop.header for loop in forest.loops} - {*map(home_of, counters(forest))}
    return sum(
        often
        for block, often in _frequencies(kernel).items()
        if block in uncounted or passing_outcome(block, returning) is not None
    )


def _traffic(kernel: gpu.Kernel, ignored: Container[Value] = ()) -> int:
    """Accesses to the parameters' memory, other than at the `ignored` addresses."""
    return sum(
        often
        for block, often in _frequencies(kernel).items()
        for op in block
        if isinstance(op, (mir.Load, mir.Store, mir.Copy))
        and op.operands[0] not in ignored
        and not isinstance(root_of(op.operands[0]).producer, (mir.Slot, mir.AddressOf))
    )


def _checks(
    usual: gpu.Kernel, fallback: gpu.Kernel, hoisted: Iterable[Op] = ()
) -> tuple[Check, ...]:
    in_place = _panics(_ops(usual)) - _panics(hoisted)
    return tuple(
        Check(*site, site not in in_place) for site in sorted(in_place | _panics(_ops(fallback)))
    )


def _ops(kernel: gpu.Kernel) -> list[Op]:
    return [op for function in CallGraph([kernel]).functions() for op in function.body.ops()]


def _panics(ops: Iterable[Op]) -> set[tuple[str, int, int, str]]:
    panics = (op for op in ops if isinstance(op, gpu.Panic))
    places = ((user_span((op.place.producer or op).location), op.template) for op in panics)
    return {(span.file.stable_name, *span.file.position(span.lo), text) for span, text in places}
