"""The functions that the scheduler calls: one unpacks a kernel's parameters and runs its body."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from oxidec.cpu.context import context, field
from oxidec.cpu.interior import Interior
from oxidec.cpu.native.language import OFFSETS, WORD
from oxidec.cpu.native.state import LANES, Thread
from oxidec.pliron_like.core.types import I64, PTR
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.pliron_like.dialects.mir import FunctionBuilder


def thread_entry(kernel: gpu.Kernel, name: str) -> mir.Function:
    """Runs one thread, on its fibre."""
    entry = mir.Function(name, (PTR,), is_exported=True)
    b = FunctionBuilder(entry.define(), kernel.location)
    b.call(kernel, [context(b), *_own_copies(b, kernel, _load_parameters(b, kernel))])
    b.ret()
    return entry


def block_entry(kernel: gpu.Kernel, name: str, interior: Interior | None) -> mir.Function:
    """Runs a whole block, in loops over a copy of the `Thread` that LLVM can dissolve."""
    entry = mir.Function(name, (PTR,), is_exported=True)
    b = FunctionBuilder(entry.define(), kernel.location)
    given = _load_parameters(b, kernel)
    thread = b.slot(Thread.SIZE, WORD)
    b.copy(thread, context(b), Thread.SIZE, WORD)
    width, height, depth = [field(b, f"ntid_{axis}") for axis in "xyz"]
    if kernel.block_shape:
        width, height, depth = [constant(I64, extent) for extent in kernel.block_shape]

    def assign(**values: Value) -> None:
        for field_name, value in values.items():
            b.store(b.offset(thread, OFFSETS[field_name]), value)

    def run_row(body: mir.Function, first_rank: Value) -> None:
        with _counting(b, width) as x:
            rank = b.value(mir.Add(first_rank, x))
            assign(tid_x=x, laneid=b.value(mir.And(rank, constant(I64, LANES - 1))))
            b.call(body, [thread, *_own_copies(b, kernel, given)])

    with _counting(b, depth) as z, _counting(b, height) as y:
        assign(tid_y=y, tid_z=z)
        first_rank = b.value(mir.Mul(b.value(mir.Add(b.value(mir.Mul(z, height)), y)), width))
        if interior is None:
            run_row(kernel, first_rank)
        else:
            inside, at_edge, after = b.new_block(), b.new_block(), b.new_block()
            b.branch(b.call(interior.test, [thread, *given])[0], inside, at_edge)
            for b.block, body in ((inside, interior.body), (at_edge, kernel)):
                run_row(body, first_rank)
                b.jump(after)
            b.block = after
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


def _own_copies(b: FunctionBuilder, kernel: gpu.Kernel, given: list[Value]) -> list[Value]:
    values = list(given)
    for position, parameter in enumerate(kernel.descriptions):
        if parameter.kind == "aggregate":
            values[position] = b.slot(parameter.size, parameter.align)
            b.copy(values[position], given[position], parameter.size, 1)
    return values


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
