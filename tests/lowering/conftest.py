"""Lowers source text, and runs what it gives on the CPU device."""

import ctypes

import pytest
from resolving import definition, load

from oxidec import cpu
from oxidec.lowering import Entry, LoweringOptions, lower_program
from oxidec.mir.instance import Instance
from oxidec.pliron_like.core.verifier import verify
from oxidec.pliron_like.passes.pipeline import optimize
from oxidec.runtime.panics import read_panic
from oxidec.support.stack import run_deep

EVAL_KERNEL = """
fn kernel(values: &mut [u64]) { for value in values { *value = eval(*value) } }
"""


def lowered(source, unchecked_indexing=False, **options):
    crate = load(source)

    def lower():
        entry = Entry(Instance.of(definition(crate, "kernel")), "kernel", True, unchecked_indexing)
        program = lower_program([entry], LoweringOptions(**options), crate.sink)
        if program.module is not None:
            verify(program.module)
        return program

    return run_deep(lower), crate


def evaluated(source, inputs, target="cpu", **options):
    program, crate = lowered(source + EVAL_KERNEL, target=target, **options)
    assert program.module is not None, crate.sink.diagnostics
    run_deep(lambda: optimize(program.module))
    image = run_deep(lambda: cpu.compile_module(program.module, cpu.Options(fmad=False)))
    values = (ctypes.c_uint64 * len(inputs))(*inputs)
    arguments = (ctypes.c_uint64(ctypes.addressof(values)), ctypes.c_uint64(len(inputs)))
    pointers = (ctypes.c_void_p * 2)(*map(ctypes.addressof, arguments))
    one = (1, 1, 1)
    record = cpu.load(image.code).launch("kernel", one, one, 0, ctypes.addressof(pointers))
    if record is not None:
        raise read_panic(record, image.panic_sites)
    return list(values)


@pytest.fixture
def lower():
    """Gives the program for the source's `fn kernel`, and the crate."""
    return lowered


@pytest.fixture
def evaluate():
    """Gives what the source's `fn eval(u64) -> u64` makes of each input."""
    return evaluated
