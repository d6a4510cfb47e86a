"""Tells a function that is not inlined which memory its pointers lead to.

LLVM infers address spaces only within a function. Where every call passes a pointer into one
space, the callee converts it once, and its generic loads and stores become that space's own.
"""

from __future__ import annotations

from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.core.ir import Module, Symbol
from oxidec.pliron_like.core.types import I64, PTR, pointer_type
from oxidec.pliron_like.core.values import BlockArgument, Value, undefined
from oxidec.pliron_like.dialects import gpu, llvm, mir

ADDRESS_SPACES = {"global": 1, "shared": 3, "dynamic_shared": 3, "constant": 4, "local": 5}
_SPACES = {"global": "global", "shared": "shared", "dynamic_shared": "shared"}
_UNKNOWN = "generic"


def state_address_spaces(module: Module) -> None:
    graph = CallGraph(symbol for symbol in module.symbols.values() if symbol.is_root())
    calls: dict[Symbol, list[mir.Call]] = {}
    escaping = {r.target for variable in graph.globals() for r in variable.relocations}
    for function in graph.functions():
        for op in function.body.ops():
            if isinstance(op, mir.Call):
                calls.setdefault(op.callee, []).append(op)
            elif isinstance(op, mir.AddressOf):
                escaping.add(op.symbol)
    for function in graph.functions():
        if function.is_root() or function in escaping:
            calls.pop(function, None)
    # LLVM may yet inline any other function, and would then lose track of its pointers.
    spaces = {
        argument: _space_of(argument, calls)
        for function in filter(calls.__contains__, graph.functions())
        if function.inline == "never" or function in graph.recursive
        for argument in function.body.entry.arguments
        if argument.type is PTR
    }
    for argument, space in spaces.items():
        if space != _UNKNOWN:
            _convert_at_entry(argument, space)


def _convert_at_entry(argument: BlockArgument, space: str) -> None:
    """In inline PTX, because LLVM would cancel its own cast against the one back."""
    b = mir.FunctionBuilder.before(next(iter(argument.block)))
    spec = gpu.InstructionSpec("", ptx=f"cvta.to.{space}.u64 $0, $1;", pure=True)
    conversion = b.emit(gpu.Instruction(spec, [undefined(PTR)], (I64,)))
    within = b.value(
        llvm.Cast("inttoptr", conversion.values[0], pointer_type(ADDRESS_SPACES[space]))
    )
    argument.replace_with(b.value(llvm.Cast("addrspacecast", within, PTR)))
    conversion.set_operand(0, argument)


def _space_of(pointer: Value, calls: dict[Symbol, list[mir.Call]]) -> str:
    pending, seen, spaces = [pointer], {pointer}, set()
    for value in pending:
        sources = _sources(value, calls)
        if isinstance(sources, str):
            spaces.add(sources)
        else:
            pending += [source for source in sources if source not in seen]
            seen.update(sources)
    return spaces.pop() if len(spaces) == 1 else _UNKNOWN


def _sources(pointer: Value, calls: dict[Symbol, list[mir.Call]]) -> list[Value] | str:
    """The pointers that it comes from, or else its space."""
    op = pointer.producer
    if isinstance(op, mir.Offset) and not op.wraps:
        return [op.base]
    if isinstance(op, mir.Select):
        return op.operands[1:]
    if isinstance(op, mir.AddressOf) and isinstance(op.symbol, mir.Global):
        return _SPACES.get(op.symbol.space, _UNKNOWN)
    if not isinstance(pointer, BlockArgument):
        return "local" if isinstance(op, mir.Slot) else _UNKNOWN
    block, function = pointer.block, pointer.block.region.owner
    position = block.arguments.index(pointer)
    if block is not block.region.entry:
        return pointer.passed()
    if isinstance(function, gpu.Kernel):
        return (
            _UNKNOWN if function.descriptions[position].kind in ("aggregate", "raw") else "global"
        )
    assert isinstance(function, Symbol)
    return [each.operands[position] for each in calls.get(function, ())] or _UNKNOWN
