"""Thread merging: one hardware thread does the work of several neighbours along x.

The launcher keeps the block, divides the grid by the number of lanes, and passes the grid's true
width as one more parameter. The block's width is a multiple of the lanes, so the lanes of a thread
share a block. Where the guard fails, as at a ragged end, they run the body one after another:

    if first < threads { if guard() { in_step() } else { for lane in 0..lanes { body(lane) } } }
"""

from __future__ import annotations

import re
from math import gcd

from oxidec.bundle.manifest import FAST_LIMIT
from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.analysis.effects import kernel_effects
from oxidec.pliron_like.analysis.ranges import Ranges
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import I32, I64
from oxidec.pliron_like.core.values import Constant, Value, constant
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.pliron_like.passes.clone import clone_function
from oxidec.pliron_like.passes.pipeline import tidy
from oxidec.simt.tuning.coalesce import WIDEST, Addresses, type_of
from oxidec.simt.tuning.lanes import Divergence, NotMerged
from oxidec.simt.tuning.promises import (
    Divisibility,
    Promises,
    Signature,
    assume_below,
    block_width,
    hardware_position,
    positions,
)

_PLACE_IN_HARDWARE = r"sreg|%(n?tid|n?ctaid|laneid|lanemask|n?warpid|n?cluster|smid)"
_DIVISIONS = (mir.UDiv, mir.SDiv, mir.LShr, mir.AShr, mir.URem, mir.SRem, mir.And)


def expect_independent_threads(kernel: gpu.Kernel) -> None:
    graph = CallGraph([kernel])
    if kernel.cluster_shape:
        raise NotMerged("it is launched in clusters")
    if any(variable.is_shared for variable in graph.globals()):
        raise NotMerged("it uses shared memory")
    for function in graph.functions():
        for op in function.body.ops():
            if reason := _objection(op, function is kernel):
                raise NotMerged(reason)
    if any(kernel.descriptions[n].kind == "aggregate" for n in kernel_effects(kernel).written):
        raise NotMerged("it changes a parameter that is passed by value")


def _objection(op: Op, is_in_kernel: bool) -> str | None:
    if op.is_convergent():
        return "its threads meet at a barrier or in a warp operation"
    if isinstance(op, gpu.Register) and op.register == "laneid":
        return "it reads its place in the warp"
    if isinstance(op, gpu.Register) and op.register.endswith(".x") and not is_in_kernel:
        return "a function that is not inlined reads the thread's position"
    if isinstance(op, gpu.Instruction):
        is_plain = op.spec.pure and not re.search(_PLACE_IN_HARDWARE, op.spec.ptx + op.spec.llvm)
        return None if is_plain else f"it uses `{op.spec.name}`"
    if isinstance(op, mir.AtomicUpdate) and op.ordering == "relaxed" and not op.old.users:
        return None
    if isinstance(op, (mir.Atomic, mir.Fence)) or getattr(op, "volatile", False):
        return "its threads may wait for each other through memory"
    if isinstance(op, mir.Call) and op.callee.is_external and op.callee.name[:5] != "__nv_":
        return f"it calls `{op.callee.name}`"
    return "it prints" if isinstance(op, gpu.Printf) else None


def choose_lanes(kernel: gpu.Kernel, signature: Signature) -> int:
    """As many as fill 16 bytes of its widest elements, and a word of its narrowest."""
    addresses, strides, sizes = Addresses(kernel, signature), [], []
    for op in kernel.body.ops():
        if isinstance(op, (mir.Load, mir.Store)) and (address := addresses.of(op)):
            atoms = addresses.divisibility.residues[address.bits].atoms
            sizes.append(type_of(op).size)
            strides += [
                gcd(coefficient, WIDEST)
                for monomial, coefficient in address.variable.items()
                if len(monomial) == 1 and _is_thread(atoms[monomial[0]])
            ]
    if not sizes:
        raise NotMerged("it has no accesses that could be widened")
    lanes = max(WIDEST // max(strides or sizes), 4 // min(strides or sizes))
    if lanes == 1:
        raise NotMerged("each thread already has 16 bytes of its own")
    lanes = gcd(lanes, kernel.block_shape[0]) if kernel.block_shape else lanes
    if lanes == 1:
        raise NotMerged("its block's width is odd")
    return lanes


def _is_thread(value: Value) -> bool:
    op = value.producer
    if isinstance(op, mir.Extend):
        return _is_thread(op.source)
    return isinstance(op, gpu.Register) and op.register == "tid.x"


def one_lane(kernel: gpu.Kernel, lanes: int) -> gpu.Kernel:
    """The kernel as a function of two more parameters: the grid's true width, and the lane."""
    body = clone_function(kernel)
    entry, found = body.body.entry, positions(body)
    registers = [op for op in body.body.ops() if isinstance(op, gpu.Register)]
    blocks, lane = entry.add_argument(I32), entry.add_argument(I32)
    body.parameters += (I32, I32)
    # What was assumed of the registers no longer holds of them; what was of the lengths does.
    for assumption in [op for op in entry if isinstance(op, mir.Assume)]:
        test = assumption.condition.producer
        if test and test.operands[0].producer:
            assumption.erase()
    b, count = mir.FunctionBuilder.before(next(iter(entry))), constant(I32, lanes)
    assume_below(b, lane, lanes)
    hardware = hardware_position(b, body, FAST_LIMIT // lanes)
    first = b.value(mir.Mul(hardware, count))
    narrow = b.value(mir.Add(first, lane))
    wide = b.value(mir.Add(b.resize(first, I64), b.resize(lane, I64)))
    for value in found:
        for user in list(value.users):
            if isinstance(user, mir.Extend) and user.type is I64:
                user.value.replace_with(wide)
        value.replace_with(narrow if value.type is I32 else wide)
    per_block = b.value(mir.UDiv(block_width(b, body), count))
    thread = b.value(mir.Add(b.value(mir.Mul(b.value(mir.URem(hardware, per_block)), count)), lane))
    true = {"tid.x": thread, "ctaid.x": b.value(mir.UDiv(hardware, per_block)), "nctaid.x": blocks}
    for op in registers:
        if op.register in true:
            op.replace_with([true[op.register]])
    tidy(body)
    return body


def share_divisions(body: gpu.Kernel, promises: Promises) -> bool:
    """Lanes that start at a multiple of their count lie in one row, if its width is one too.

    So for `i = first + lane`, `i / w` is `first / w`, and `i % w` is `first % w + lane`.
    """
    varying, ranges, lane = Divergence(body).varying, Ranges(body), body.body.entry.arguments[-1]
    known = Divisibility(body, len(body.descriptions), ranges.counters)
    plans = []
    for op in body.body.ops():
        if not isinstance(op, _DIVISIONS) or op.lhs.type not in (I32, I64) or op.rhs in varying:
            continue
        if isinstance(op, (mir.SDiv, mir.SRem)) and not ranges.is_natural(op.lhs):
            continue
        residues = known.residues[op.lhs.type.bits]
        terms = residues.of(op.lhs)
        fixed = {m: c for m, c in terms.items() if varying.isdisjoint(residues.atoms[a] for a in m)}
        moving = [(residues.atoms[m[0]], len(m), terms[m]) for m in terms if m not in fixed]
        if len(moving) != 1 or moving[0][1:] != (1, 1) or not _is_lane(moving[0][0], lane):
            continue
        start = known.of_polynomial(fixed, residues.bits, promises.lanes)
        period = _period(op, known, promises.lanes)
        if start is not None and period is not None and _is_arithmetic(op.lhs, varying, lane):
            promises.demand(start)
            promises.demand(period)
            plans.append(op)
    for op in plans:
        b = mir.FunctionBuilder.before(op)
        value = b.value(op.copy([_in_first_lane(b, op.lhs, varying, lane), op.rhs]))
        keeps_lane = isinstance(op, (mir.URem, mir.SRem)) or (
            isinstance(op, mir.And) and isinstance(op.rhs, Constant) and op.rhs.bits & 1
        )
        op.replace_with(
            [b.value(mir.Add(value, b.resize(lane, value.type))) if keeps_lane else value]
        )
    return bool(plans)


def _is_lane(value: Value, lane: Value) -> bool:
    op = value.producer
    return value is lane or (isinstance(op, mir.Extend) and op.source is lane)


def _period(op: mir.IntegerBinary, known: Divisibility, lanes: int) -> dict[int, int] | None:
    if not isinstance(op, (mir.LShr, mir.AShr, mir.And)):
        return known.of_value(op.rhs, lanes)
    if not isinstance(op.rhs, Constant):
        return None
    if isinstance(op, mir.And):
        return {} if op.rhs.bits % lanes in (0, lanes - 1) else None
    return {} if op.rhs.bits >= lanes.bit_length() - 1 else None


def _is_arithmetic(value: Value, varying: set[Value], lane: Value, depth: int = 8) -> bool:
    if value is lane or value not in varying:
        return True
    op = value.producer
    if not depth or not isinstance(op, (mir.Wrapping, mir.Extend, mir.Truncate)):
        return False
    return all(_is_arithmetic(operand, varying, lane, depth - 1) for operand in op.operands)


def _in_first_lane(b: mir.FunctionBuilder, value: Value, varying: set[Value], lane: Value) -> Value:
    if value is lane:
        return constant(I32, 0)
    if value not in varying or value.producer is None:
        return value
    copy = value.producer.copy(
        [_in_first_lane(b, v, varying, lane) for v in value.producer.operands]
    )
    if isinstance(copy, mir.Wrapping):
        copy.no_wrap = ""
    return b.value(copy)
