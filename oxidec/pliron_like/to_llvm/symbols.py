"""Turns `mir` functions and globals into `llvm` ones, which take over their bodies."""

from __future__ import annotations

import re

from oxidec.pliron_like.analysis.loops import LoopForest
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.ir import Module
from oxidec.pliron_like.dialects import llvm, mir
from oxidec.pliron_like.passes.lower import Rules, insert_latch, lower
from oxidec.pliron_like.to_llvm.calls import packed_types

_LONGEST_STEM = 80
_INLINING = {"": "", "always": " inlinehint", "never": " noinline"}


def linker_name(name: str) -> str:
    """The name of a kernel or an export in PTX, which has only ASCII."""
    return "".join(
        c if c.isascii() and (c.isalnum() or c == "_") else f"_u{ord(c):x}" for c in name
    )


def assign_linker_names(module: Module, root_prefix: str = "") -> None:
    """Internal names get a `$`, so they can clash with no library's."""
    for number, symbol in enumerate(module.symbols.values()):
        if symbol.is_root():
            symbol.name = root_prefix + linker_name(symbol.name)
        elif not (isinstance(symbol, mir.Function) and symbol.is_external):
            stem = re.sub(r"[^A-Za-z0-9]+", "_", symbol.name)[:_LONGEST_STEM].strip("_")
            symbol.name = f"_{stem}${number}"
    module.symbols = {symbol.name: symbol for symbol in module.symbols.values()}


def convert_function(function: mir.Function, rules: Rules, attributes: str) -> llvm.Function:
    _shape_loops(function)
    lower(function.body, rules)
    linkage = "" if function.is_root() else "internal"
    converted = llvm.Function(
        function.name,
        function.parameters,
        packed_types(function.returns),
        linkage,
        attributes + _INLINING[function.inline],
    )
    converted.location = function.location
    converted.regions = function.regions
    converted.body.owner = converted
    return converted


def _shape_loops(function: mir.Function) -> None:
    """Gives each loop one latch, which holds its hint. LLVM would take two for nested loops."""
    hints = [op for op in function.body.ops() if type(op) is mir.UnrollHint]
    forest = LoopForest(Dominators(function.body))
    innermost = forest.innermost
    counts = {innermost[h.block]: h.count for h in hints if h.block and h.block in innermost}
    for hint in hints:
        hint.erase()
    for loop in forest.loops:
        if len(loop.back_edges) > 1 and loop not in counts:
            insert_latch(loop)
    for loop, count in counts.items():
        named = {0: '!"llvm.loop.unroll.enable"', 1: '!"llvm.loop.unroll.disable"'}
        metadata = named.get(count, f'!"llvm.loop.unroll.count", i32 {count}')
        mir.FunctionBuilder.before(insert_latch(loop).terminator).emit(llvm.LoopProperty(metadata))


def convert_global(variable: mir.Global, address_space: int) -> llvm.Global:
    linkage = "" if variable.is_exported else "internal"
    # Were LLVM to trust the first contents of shared memory, unwritten bytes would be `undef`.
    is_set_outside = variable.is_exported or variable.is_shared
    qualifiers = "global" if variable.is_mutable else "constant"
    return llvm.Global(
        variable.name,
        max(variable.size, 1),
        variable.align,
        None if variable.is_shared else _pieces(variable),
        linkage,
        address_space,
        "externally_initialized global" if is_set_outside else qualifiers,
    )


def _pieces(variable: mir.Global) -> tuple[bytes | llvm.Pointer, ...]:
    pieces: list[bytes | llvm.Pointer] = []
    done = 0
    for relocation in sorted(variable.relocations, key=lambda relocation: relocation.offset):
        pieces.append(
            variable.data[done : relocation.offset].ljust(relocation.offset - done, b"\0")
        )
        pieces.append(llvm.Pointer(relocation.target.name, relocation.addend))
        done = relocation.offset + 8
    pieces.append(variable.data[done:].rstrip(b"\0"))
    return tuple(piece for piece in pieces if piece != b"")
