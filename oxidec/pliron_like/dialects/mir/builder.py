"""Shorthands for the ops that nearly every function needs. Any other is `value(mir.Add(a, b))`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from oxidec.pliron_like.core.builder import Builder
from oxidec.pliron_like.core.ir import Block, Edge
from oxidec.pliron_like.core.types import I64, Type
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import cf
from oxidec.pliron_like.dialects.mir.arithmetic import Bitcast, SignExtend, Truncate, ZeroExtend
from oxidec.pliron_like.dialects.mir.memory import Copy, Load, Offset, Slot, Store
from oxidec.pliron_like.dialects.mir.symbols import Call, Function


class FunctionBuilder(Builder):
    def new_block(self, argument_types: Iterable[Type] = ()) -> Block:
        return self.block.region.add_block(argument_types)

    def slot(self, size: int, align: int) -> Value:
        """May be called from any block: the slot goes to the entry."""
        entry = self.block.region.entry
        slot = Slot(size, align)
        slot.location = self.location
        entry.insert(slot, entry.first)
        return slot.address

    def offset(self, base: Value, byte_count: int) -> Value:
        return self.value(Offset(base, constant(I64, byte_count), 1, False)) if byte_count else base

    def load(self, type: Type, address: Value, align: int | None = None) -> Value:
        return self.value(Load(type, address, align or type.size, False))

    def store(self, address: Value, value: Value, align: int | None = None) -> None:
        self.emit(Store(address, value, align or value.type.size, False))

    def copy(self, destination: Value, source: Value, size: int, align: int) -> None:
        if size:
            self.emit(Copy(destination, source, constant(I64, size), align, False))

    def resize(self, value: Value, type: Type, *, signed: bool = False) -> Value:
        """Truncates or extends an integer, if it has to."""
        if value.type is type:
            return value
        if value.type.bits > type.bits:
            return self.value(Truncate(value, type))
        return self.value((SignExtend if signed else ZeroExtend)(value, type))

    def bitcast(self, value: Value, type: Type) -> Value:
        return value if value.type is type else self.value(Bitcast(value, type))

    def call(self, callee: Function, arguments: Sequence[Value]) -> Sequence[Value]:
        return self.emit(Call(callee, arguments)).results

    def jump(self, target: Block, arguments: Iterable[Value] = ()) -> None:
        self.emit(cf.Jump(Edge(target, arguments)))

    def branch(self, condition: Value, if_true: Block, if_false: Block) -> None:
        self.emit(cf.Branch(condition, Edge(if_true), Edge(if_false)))

    def switch(self, selector: Value, cases: Sequence[tuple[int, Block]], otherwise: Block) -> None:
        keys = tuple(key & selector.type.mask for key, _ in cases)
        self.emit(cf.Switch(selector, keys, Edge(otherwise), [Edge(block) for _, block in cases]))

    def ret(self, values: Sequence[Value] = ()) -> None:
        self.emit(cf.Return(values))

    def unreachable(self) -> None:
        self.emit(cf.Unreachable())
