"""The functions that the scheduler calls: one unpacks a kernel's parameters and runs its body."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from oxidec.cpu.context import context, field
from oxidec.cpu.native.language import OFFSETS, WORD
from oxidec.cpu.native.state import LANES, Thread
from oxidec.pliron_like.core.types import I64, PTR
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.pliron_like.dialects.mir import FunctionBuilder


def make_entry(kernel: gpu.Kernel, name: str, *, has_fibres: bool) -> mir.Function:
    """Without fibres it runs a whole block, in loops over a `Thread` that LLVM can dissolve."""
    entry = mir.Function(name, (PTR,), is_exported=True)
    b = FunctionBuilder(entry.define(), kernel.location)
    given = _load_parameters(b, kernel)
    with ExitStack() as loops:
        thread = context(b) if has_fibres else loops.enter_context(_each_thread(b, kernel))
        pairs = zip(kernel.descriptions, given, strict=True)
        b.call(kernel, [thread, *[_own_copy(b, parameter, value) for parameter, value in pairs]])
    b.ret()
    return entry


def _load_parameters(b: FunctionBuilder, kernel: gpu.Kernel) -> list[Value]:
    """They come as `cuLaunchKernel` takes them: an array of pointers, one to each."""
    array = field(b, "parameters", PTR)
    values = []
    for position, parameter in enumerate(kernel.descriptions):
        address = b.load(PTR, b.offset(array, position * WORD))
        type = kernel.parameters[position + 1]
        values.append(address if parameter.kind == "aggregate" else b.load(type, address, 1))
    return values


def _own_copy(b: FunctionBuilder, parameter: gpu.Parameter, value: Value) -> Value:
    if parameter.kind != "aggregate":
        return value
    copy = b.slot(parameter.size, parameter.align)
    b.copy(copy, value, parameter.size, 1)
    return copy


@contextmanager
def _each_thread(b: FunctionBuilder, kernel: gpu.Kernel) -> Iterator[Value]:
    thread = b.slot(Thread.SIZE, WORD)
    b.copy(thread, context(b), Thread.SIZE, WORD)
    shape = [field(b, f"ntid_{axis}") for axis in "xyz"]
    if kernel.block_shape:
        shape = [constant(I64, extent) for extent in kernel.block_shape]
    with _counting(b, shape[2]) as z, _counting(b, shape[1]) as y, _counting(b, shape[0]) as x:
        row = b.value(mir.Add(b.value(mir.Mul(z, shape[1])), y))
        rank = b.value(mir.Add(b.value(mir.Mul(row, shape[0])), x))
        known = {
            "laneid": b.value(mir.And(rank, constant(I64, LANES - 1))),
            **dict(zip(("tid_x", "tid_y", "tid_z"), (x, y, z), strict=True)),
            **dict(zip(("ntid_x", "ntid_y", "ntid_z"), shape, strict=True)),
        }
        for name, value in known.items():
            b.store(b.offset(thread, OFFSETS[name]), value)
        yield thread


@contextmanager
def _counting(b: FunctionBuilder, count: Value) -> Iterator[Value]:
    """A loop from 0 up to `count`, which is positive and fits 16 bits."""
    limit = b.value(mir.And(count, constant(I64, 0xFFFF)))
    body = b.new_block([I64])
    b.jump(body, [constant(I64, 0)])
    b.block = body
    yield body.arguments[0]
    following = b.value(mir.Add(body.arguments[0], constant(I64, 1), "unsigned"))
    again, after = b.new_block(), b.new_block()
    b.branch(b.value(mir.ICmp("ult", following, limit)), again, after)
    b.block = again
    b.jump(body, [following])
    b.block = after
