"""From `fn main` to object files.

A library function marked `#[precompiled]` is an object of its own, made when a program first
needs it and then kept, so that no later program pays for formatting or printing. Such a function
has no type parameters and reaches no mutable static, of which it would get a private copy.
"""

from __future__ import annotations

import marshal
from functools import cache

from oxidec.cpu import host
from oxidec.cpu.native.build import builtins_object
from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError, error, unsupported
from oxidec.diagnostics.formats import render_all
from oxidec.lowering import Entry, LoweringOptions, Program, lower_program
from oxidec.lowering.symbols import precompiled_name
from oxidec.mir.instance import Instance
from oxidec.pliron_like.core.ir import Module
from oxidec.pliron_like.core.location import user_span
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.pliron_like.passes.lower import Lowered
from oxidec.pliron_like.to_llvm import engine
from oxidec.pliron_like.to_llvm.calls import call
from oxidec.pliron_like.to_llvm.export import export_module
from oxidec.pliron_like.to_llvm.rules import common_rules
from oxidec.pliron_like.to_llvm.symbols import assign_linker_names, convert_function, convert_global
from oxidec.resolve.defs import Def
from oxidec.resolve.library import entry_name, library_crate
from oxidec.support import cache as disk
from oxidec.typeck.collect import fn_sig, generics_of
from oxidec.typeck.ty import ERASED, FnDef

MAIN_SYMBOL = "oxidec_main"

_ATTRIBUTES = 'nounwind "probe-stack"="inline-asm"'
_SOURCES = ("typeck", "mir", "lowering", "pliron_like", "host")


_Needed = tuple[str, int]
"""A precompiled function: its crate, and its number there."""


def lower_main(main: Def, sink: DiagnosticSink, *, overflow_checks: bool = False) -> Program:
    start = main.crate.find_lang("start")
    if start is None:
        raise FatalError(error(None, "a `#![no_std]` crate cannot be run", main.span))
    output = Instance.of(main).monomorphize(fn_sig(main).output)
    entry = Entry(Instance.of(start, (FnDef.make(main, ()), output)), MAIN_SYMBOL, False)
    return lower_program([entry], LoweringOptions("host", overflow_checks), sink)


def compile_objects(program: Program) -> list[bytes]:
    """Uses up the program's module. Raises `FatalError` for an instruction that needs a GPU."""
    text = _llvm_text(program)
    name = "host-" + disk.digest([text.encode(), host.describe().encode()])
    code = disk.load(name)
    if code is None:
        code = _to_object(text, level=1)
        disk.store(name, code)
    objects: dict[_Needed, bytes] = {}
    pending = _needs(program)
    while pending:
        if (needed := pending.pop()) not in objects:
            objects[needed], further = _precompiled(needed)
            pending += further
    return [code, *objects.values(), builtins_object()]


def _needs(program: Program) -> list[_Needed]:
    return [(each.crate.name, each.index) for each in program.precompiled]


@cache
def _key(crate: str) -> str:
    parts = (disk.package_digest(*_SOURCES), entry_name(crate), host.describe())
    return disk.digest(part.encode() for part in parts)


@cache
def _precompiled(needed: _Needed) -> tuple[bytes, list[_Needed]]:
    crate, index = needed
    name = f"host-{crate}-{index}-{_key(crate)}"
    data = disk.load(name)
    if data is None:
        data = marshal.dumps(_compile_library_function(library_crate(crate).defs[index]))
        disk.store(name, data)
    code, further = marshal.loads(data)
    return code, further


def _compile_library_function(function: Def) -> tuple[bytes, list[_Needed]]:
    instance = Instance.of(function, (ERASED,) * len(generics_of(function).params))
    sink = DiagnosticSink()
    entry = Entry(instance, precompiled_name(function), False)
    program = lower_program([entry], LoweringOptions("host"), sink)
    if program.module is None:
        found = [d for crate in function.crate.visible_crates() for d in crate.sink.diagnostics]
        raise AssertionError(f"`{function.path}`: {render_all(sink.diagnostics + found)}")
    return _to_object(_llvm_text(program), level=1), _needs(program)


def _instruction(b: mir.FunctionBuilder, op: gpu.Instruction) -> Lowered:
    if not op.spec.host:
        raise FatalError(
            unsupported(f"calling `{op.spec.name}` from host code", user_span(op.location))
        )
    return call(b, op.spec.host, op.operands, op.types)


def _llvm_text(program: Program) -> str:
    module = program.module
    assert module is not None
    assign_linker_names(module)
    converted = Module()
    for variable in module.all(mir.Global):
        converted.add(convert_global(variable, 0))
    rules = {**common_rules(fuses=False, has_scopes=False), gpu.Instruction: _instruction}
    for function in module.all(mir.Function):
        if not function.is_external:
            converted.add(convert_function(function, rules, _ATTRIBUTES))
    return export_module(converted, host.triple(), str(host.machine().target_data))


def _to_object(text: str, level: int) -> bytes:
    module = engine.parse(text)
    engine.optimize(module, host.machine(), level=level, vectorizes=False)
    return bytes(host.machine().emit_object(module))
