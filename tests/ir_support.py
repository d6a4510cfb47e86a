"""Builds kernels from IR text, and runs them on the CPU device or through ptxas."""

import ctypes
import re

import numpy as np
import pytest

from oxidec import cpu, nvptx
from oxidec.nvptx import ptxas
from oxidec.pliron_like.core.parser import parse_module
from oxidec.pliron_like.core.verifier import verify
from oxidec.pliron_like.passes.pipeline import optimize

needs_ptxas = pytest.mark.skipif(ptxas.find_ptxas() is None, reason="ptxas is not installed")

_PROLOGUE = """
  %t32 = gpu.register {register = "tid.x"} : i32
  %block32 = gpu.register {register = "ctaid.x"} : i32
  %width32 = gpu.register {register = "ntid.x"} : i32
  %t = mir.zero_extend %t32 : i64
  %block = mir.zero_extend %block32 : i64
  %width = mir.zero_extend %width32 : i64
  %first = mir.mul %block, %width : i64
  %i = mir.add %first, %t : i64
"""


def kernel(parameters, body, attributes=""):
    """A kernel `k` that knows `%t`, `%block` and `%i`. Parameters read `a: shared, n: i64`.

    An op that ends in `@N` is said to stand on line N of `k.rs`.
    """
    pairs = [part.split(": ") for part in parameters.split(", ")]
    kinds = [kind if kind[0] in "ser" or kind == "interior" else "scalar" for _, kind in pairs]
    types = [t if kind == "scalar" else "ptr" for (_, t), kind in zip(pairs, kinds, strict=True)]
    descriptions = ", ".join(
        f'Parameter(name = "{name}", kind = "{kind}", align = 4)'
        for (name, _), kind in zip(pairs, kinds, strict=True)
    )
    arguments = ", ".join(f"%{name}: {t}" for (name, _), t in zip(pairs, types, strict=True))
    body = re.sub(r"@(\d+)$", r'at "k.rs":\1:1', body, flags=re.MULTILINE)
    return (
        f"gpu.kernel @k {{{attributes}parameters = ({', '.join(types)}), "
        f"descriptions = ({descriptions})}} {{\n^entry({arguments}):{_PROLOGUE}{body}\n}}\n"
    )


def optimized(text):
    module = parse_module(text)
    verify(module)
    optimize(module, verify_each=True)
    return module


def to_ptx(text, **options):
    return nvptx.compile_module(optimized(text), nvptx.Options(**options)).ptx


class OnCpu:
    def __init__(self, source, sanitize=False):
        module = optimized(source) if isinstance(source, str) else source
        self.image = cpu.compile_module(module, cpu.Options(sanitize=sanitize))
        self.loaded = cpu.load(self.image.code)

    def __call__(self, grid, block, *arguments, shared=0):
        """Arrays are passed by address, and NumPy scalars by value."""
        arrays = {n: a for n, a in enumerate(arguments) if isinstance(a, np.ndarray)}
        cells = [np.array(a.ctypes.data if n in arrays else a) for n, a in enumerate(arguments)]
        pointers = (ctypes.c_void_p * len(cells))(*[cell.ctypes.data for cell in cells])
        buffers = [(f"argument{n}", array.ctypes.data, array.nbytes) for n, array in arrays.items()]
        grid, block = (
            shape if isinstance(shape, tuple) else (shape, 1, 1) for shape in (grid, block)
        )
        return self.loaded.launch("k", grid, block, shared, ctypes.addressof(pointers), buffers)
