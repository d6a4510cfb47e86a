"""Writes a module of the `llvm` dialect as LLVM's text. Block arguments become phis."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from oxidec.pliron_like.core.dominators import reverse_postorder
from oxidec.pliron_like.core.ir import Block, Edge, Module, Op
from oxidec.pliron_like.core.types import Type
from oxidec.pliron_like.core.values import Constant, Undefined, Value
from oxidec.pliron_like.dialects import cf, llvm
from oxidec.pliron_like.to_llvm.syntax import Metadata, constant_text, quoted, type_text


def export_module(module: Module, triple: str, layout: str, *, line_tables: bool = False) -> str:
    writer = _ModuleWriter(module, line_tables)
    lines = [f'target datalayout = "{layout}"', f'target triple = "{triple}"', ""]
    lines += [writer.global_text(variable) for variable in module.all(llvm.Global)]
    for function in module.all(llvm.Function):
        lines += ["", *_FunctionWriter(writer, function).lines()]
    return "\n".join([*lines, "", *writer.declarations.values(), *writer.metadata.lines(), ""])


def _words(*words: str) -> str:
    return " ".join(word for word in words if word)


def _return_text(types: Sequence[Type]) -> str:
    return type_text(types[0]) if types else "void"


class _ModuleWriter:
    def __init__(self, module: Module, line_tables: bool) -> None:
        self.symbols = module.symbols
        self.line_tables = line_tables
        self.metadata = Metadata()
        self.declarations: dict[str, str] = {}

    def declare(self, name: str, returns: str, parameters: str) -> None:
        if name not in self.symbols:
            self.declarations[name] = f"declare {returns} @{quoted(name)}({parameters})"

    def address(self, name: str) -> str:
        symbol = self.symbols.get(name)
        if isinstance(symbol, llvm.Global) and symbol.address_space:
            return f"addrspacecast (ptr addrspace({symbol.address_space}) @{quoted(name)} to ptr)"
        if name not in self.declarations:
            self.declare(name, "void", "")
        return f"@{quoted(name)}"

    def global_text(self, variable: llvm.Global) -> str:
        space = f"addrspace({variable.address_space})" if variable.address_space else ""
        contents = self._contents(variable)
        head = _words(variable.linkage, space, variable.qualifiers, contents)
        return f"@{quoted(variable.name)} = {head}, align {variable.align}"

    def _contents(self, variable: llvm.Global) -> str:
        if variable.pieces is None:
            return f"[{variable.size} x i8]" + ("" if variable.linkage == "external" else " undef")
        parts = []
        rest = variable.size
        for piece in variable.pieces:
            if isinstance(piece, bytes):
                parts.append((f"[{len(piece)} x i8]", f"c{quoted(piece)}"))
                rest -= len(piece)
            else:
                target = self.address(piece.target)
                moved = f"getelementptr (i8, ptr {target}, i64 {piece.addend})"
                parts.append(("ptr", moved if piece.addend else target))
                rest -= 8
        if rest:
            parts.append((f"[{rest} x i8]", "zeroinitializer"))
        if len(parts) == 1:
            return " ".join(parts[0])
        types, values = ", ".join(type for type, _ in parts), ", ".join(map(" ".join, parts))
        return f"<{{{types}}}> <{{{values}}}>"


class _FunctionWriter:
    def __init__(self, module: _ModuleWriter, function: llvm.Function) -> None:
        self.module = module
        self._function = function
        self._order = reverse_postorder(function.body)
        self._labels = {block: f"b{number}" for number, block in enumerate(self._order)}
        self._names: dict[Value, str] = {}
        self._detours: dict[Edge, str] = {}
        self._subprogram = ""
        for block in self._order:
            self._plan_detours(block)
            for op in block:
                if type(op) is llvm.AddressOf:
                    self._names[op.address] = module.address(op.symbol)

    def _plan_detours(self, block: Block) -> None:
        """A phi cannot tell two edges from one block apart, so later ones get their own block."""
        targets = set()
        for edge in block.terminator.edges:
            if edge.operands and edge.target in targets:
                self._detours[edge] = f"d{len(self._detours)}"
            targets.add(edge.target)

    def name(self, value: Value) -> str:
        name = self._names.get(value)
        if name is None:
            if isinstance(value, Constant):
                name = constant_text(value)
            else:
                name = "undef" if isinstance(value, Undefined) else f"%v{len(self._names)}"
            self._names[value] = name
        return name

    def typed(self, *values: Value) -> str:
        return ", ".join([f"{type_text(value.type)} {self.name(value)}" for value in values])

    def with_attributes(self, values: Sequence[Value], attributes: Sequence[str]) -> str:
        padded = [*attributes, *[""] * len(values)]
        pairs = zip(values, padded, strict=False)
        return ", ".join(_words(type_text(v.type), extra, self.name(v)) for v, extra in pairs)

    def label(self, edge: Edge) -> str:
        return f"label %{self._detours.get(edge) or self._labels[edge.target]}"

    def lines(self) -> list[str]:
        function = self._function
        if self.module.line_tables:
            self._subprogram = self.module.metadata.subprogram(function.name, function.location)
        parameters = self.with_attributes(self._order[0].arguments, function.parameter_attributes)
        head = f"{_return_text(function.returns)} @{quoted(function.name)}({parameters})"
        debug = self._subprogram and f"!dbg {self._subprogram}"
        lines = [_words("define", function.linkage, head, function.attributes, debug, "{")]
        for block in self._order:
            lines.append(f"{self._labels[block]}:")
            if block is not self._order[0]:
                lines += self._phis(block)
            lines += self._instructions(block)
        for edge, label in self._detours.items():
            lines += [f"{label}:", f"  br label %{self._labels[edge.target]}"]
        return [*lines, "}"]

    def _phis(self, block: Block) -> list[str]:
        sources = [
            (edge.operands, self._detours.get(edge) or self._labels[edge.source])
            for edge in block.incoming
            if edge.source in self._labels
        ]
        return [
            f"  {self.name(argument)} = phi {type_text(argument.type)} "
            + ", ".join(f"[{self.name(values[position])}, %{label}]" for values, label in sources)
            for position, argument in enumerate(block.arguments)
        ]

    def _instructions(self, block: Block) -> list[str]:
        lines = []
        loop = ""
        for op in block:
            if type(op) is llvm.LoopProperty:
                loop = f", !llvm.loop {self.module.metadata.loop(op.metadata)}"
            elif type(op) is not llvm.AddressOf:
                text = _INSTRUCTIONS[type(op)](self, op)
                if self._subprogram:
                    text += f", !dbg {self.module.metadata.line(self._subprogram, op.location)}"
                lines.append(
                    f"  {self.name(op.results[0])} = {text}" if op.results else f"  {text}"
                )
        lines[-1] += loop
        return lines


def _binary(w: _FunctionWriter, op: llvm.Binary | llvm.Compare) -> str:
    return f"{op.opcode} {w.typed(op.lhs)}, {w.name(op.rhs)}"


def _part(w: _FunctionWriter, op: llvm.ExtractValue | llvm.InsertValue) -> str:
    verb = "extract" if isinstance(op, llvm.ExtractValue) else "insert"
    if op.aggregate.type.kind == "vector":
        return f"{verb}element {w.typed(*op.operands)}, i32 {op.index}"
    return f"{verb}value {w.typed(*op.operands)}, {op.index}"


def _element_pointer(w: _FunctionWriter, op: llvm.GetElementPtr) -> str:
    element = "i8" if op.scale == 1 else f"[{op.scale} x i8]"
    return _words("getelementptr", op.flags, f"{element}, {w.typed(op.base, op.index)}")


def _load(w: _FunctionWriter, op: llvm.Load) -> str:
    source = f"{type_text(op.type)}, {w.typed(op.address)}"
    return _words("load", op.mode, source, op.ordering) + f", align {op.align}"


def _store(w: _FunctionWriter, op: llvm.Store) -> str:
    parts = w.typed(op.value, op.address)
    return _words("store", op.mode, parts, op.ordering) + f", align {op.align}"


def _call(w: _FunctionWriter, op: llvm.Call) -> str:
    returns = _return_text(op.types)
    parameters = ", ".join(type_text(value.type) for value in op.operands[: op.fixed_count])
    if op.fixed_count is not None:
        parameters += ", ..."
    w.module.declare(op.callee, returns, parameters)
    signature = returns if op.fixed_count is None else f"{returns} ({parameters})"
    arguments = w.with_attributes(op.operands, op.argument_attributes)
    return f"call {signature} @{quoted(op.callee)}({arguments})"


def _call_indirect(w: _FunctionWriter, op: llvm.CallIndirect) -> str:
    invocation = f"{w.name(op.operands[0])}({w.typed(*op.operands[1:])})"
    return _words("call", _return_text(op.types), invocation, op.attributes)


def _inline_asm(w: _FunctionWriter, op: llvm.InlineAsm) -> str:
    code = f"{quoted(op.text)}, {quoted(op.constraints)}({w.typed(*op.operands)})"
    effects = "sideeffect" * op.has_effects
    return _words("call", _return_text(op.types), "asm", effects, code, op.attributes)


def _switch(w: _FunctionWriter, op: cf.Switch) -> str:
    type = type_text(op.selector.type)
    pairs = zip(op.keys, op.cases, strict=True)
    cases = "".join(f"\n    {type} {key}, {w.label(edge)}" for key, edge in pairs)
    return f"switch {w.typed(op.selector)}, {w.label(op.otherwise)} [{cases}\n  ]"


_INSTRUCTIONS: dict[type[Op], Callable[[_FunctionWriter, Any], str]] = {
    llvm.Binary: _binary,
    llvm.Compare: _binary,
    llvm.Negate: lambda w, op: f"fneg {w.typed(op.source)}",
    llvm.Freeze: lambda w, op: f"freeze {w.typed(op.source)}",
    llvm.Cast: lambda w, op: f"{op.opcode} {w.typed(op.source)} to {type_text(op.type)}",
    llvm.Select: lambda w, op: f"select {w.typed(*op.operands)}",
    llvm.ExtractValue: _part,
    llvm.InsertValue: _part,
    llvm.Alloca: lambda w, op: f"alloca [{op.size} x i8], align {op.align}",
    llvm.GetElementPtr: _element_pointer,
    llvm.Load: _load,
    llvm.Store: _store,
    llvm.AtomicRmw: lambda w, op: f"atomicrmw {op.opcode} {w.typed(*op.operands)} {op.ordering}",
    llvm.CmpXchg: lambda w, op: f"cmpxchg {w.typed(*op.operands)} {op.orderings}",
    llvm.Fence: lambda w, op: f"fence {op.ordering}",
    llvm.Call: _call,
    llvm.CallIndirect: _call_indirect,
    llvm.InlineAsm: _inline_asm,
    cf.Jump: lambda w, op: f"br {w.label(op.to)}",
    cf.Branch: lambda w, op: f"br {w.typed(op.condition)}, {', '.join(map(w.label, op.edges))}",
    cf.Switch: _switch,
    cf.Return: lambda w, op: f"ret {w.typed(*op.values) or 'void'}",
    cf.Unreachable: lambda w, op: "unreachable",
}
