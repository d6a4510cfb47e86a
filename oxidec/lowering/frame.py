"""One function while it is lowered: where its locals are, and what its places and operands give.

A local stays out of memory, as leaves, unless its shape or the use made of it needs an address.
"""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import FatalError
from oxidec.diagnostics.span import Span
from oxidec.lowering import unsized, values
from oxidec.lowering.flow import Flow
from oxidec.lowering.shapes import Shape, shape_of
from oxidec.lowering.symbols import Symbols, Use, refusal
from oxidec.lowering.values import Data, Leaves, Memory, Scalars
from oxidec.mir import body as mir
from oxidec.mir.body import Operand, Place
from oxidec.mir.consteval import operand_value
from oxidec.mir.consteval.memory import NOWHERE, POINTER_START, UNWRITTEN, Allocation, Pointer
from oxidec.mir.consteval.values import read_variant
from oxidec.mir.instance import drop_glue, instance_body
from oxidec.mir.instance.usage import usage_of
from oxidec.mir.layout import POINTER_BYTES
from oxidec.pliron_like.core.types import I64, PTR, Type
from oxidec.pliron_like.core.values import Value, constant, undefined
from oxidec.pliron_like.dialects import gpu
from oxidec.pliron_like.dialects import mir as ops
from oxidec.support.node import Node
from oxidec.typeck import ty as types
from oxidec.typeck.ty import Ty


class _InLeaves(Node):
    """A place that is some of the leaves of its local."""

    shape: Shape
    start: int


class Frame:
    def __init__(self, symbols: Symbols, use: Use, function: ops.Function) -> None:
        self.symbols = symbols
        self.options = symbols.options
        self.use = use
        self.instance = use.instance
        self.body = instance_body(use.instance)
        self.builder = ops.FunctionBuilder(function.define(), self.body.span)
        self.flow = Flow(self.builder, self.body)
        self.caller_location: Value | None = None
        self.known_pointers: dict[Value, Pointer] = {}
        """The addresses of constants, through which a panic finds its template."""
        self._memory: dict[int, Memory] = {}
        usage = usage_of(self.body)
        dropped = {place.local for place in usage.dropped if drop_glue(self.type_of(place))}
        self._needs_address = usage.borrowed | usage.indexed | dropped

    @property
    def span(self) -> Span:
        location = self.builder.location
        assert isinstance(location, Span)
        return location

    def refusal(self, feature: str) -> FatalError:
        return refusal(feature, self.span)

    def here(self) -> Value:
        """The location that a panic at this point reports."""
        if self.caller_location:
            return self.caller_location
        if self.options.is_device:
            return self.builder.value(gpu.Here())
        return self.builder.value(ops.AddressOf(self.symbols.place(self.span)))

    def shape(self, ty: Ty) -> Shape:
        return shape_of(self.instance.monomorphize(ty))

    def type_of(self, place: Place) -> Ty:
        return self.instance.monomorphize(self.body.type_of(place))

    def bind(self, local: int, data: Data) -> None:
        """Gives an argument its value. One that arrives in memory stays there."""
        if isinstance(data, Memory):
            self._memory[local] = data
        else:
            self.write(Place(local), data)

    def memory(self, place: Place) -> Memory:
        """Of a place that is borrowed, or whose shape is in memory."""
        found = self._locate(place)
        if isinstance(found, _InLeaves):
            return values.spill(self.builder, self.peek(place))
        return found

    def peek(self, place: Place) -> Data:
        """The value at a place, left in memory if it is there."""
        found = self._locate(place)
        if isinstance(found, Memory):
            return found
        return Scalars(found.shape, self._leaves(place.local, found))

    def operand(self, operand: Operand) -> Data:
        """Only a value whose shape is in memory is left there."""
        if isinstance(operand, mir.Constant):
            value = operand_value(self.instance, self.body, operand)
            return self._constant(self.shape(operand.ty), value)
        data = self.peek(operand.place)
        if isinstance(data, Scalars) or data.shape.in_memory:
            return data
        return Scalars(data.shape, values.leaves_of(self.builder, data))

    def leaves(self, operand: Operand) -> Leaves:
        return values.leaves_of(self.builder, self.operand(operand))

    def write(self, place: Place, data: Data) -> None:
        found = self._locate(place)
        if isinstance(found, Memory):
            values.store(self.builder, found, data)
            return
        leaves = values.leaves_of(self.builder, data)
        if place.projections:
            whole = list(self.flow.read(place.local, self._local_shape(place.local).types))
            whole[found.start : found.start + len(leaves)] = leaves
            leaves = whole
        self.flow.write(place.local, leaves)

    @property
    def marks_unchecked(self) -> bool:
        """The proof trusts the library's `unsafe` code, and no other."""
        if not self.options.for_proof or self.instance.kind != "item":
            return False
        return not self.instance.definition.crate.is_library

    def _local_shape(self, local: int) -> Shape:
        return self.shape(self.body.locals[local].ty)

    def _leaves(self, local: int, part: _InLeaves) -> Leaves:
        whole = self.flow.read(local, self._local_shape(local).types)
        return whole[part.start : part.start + len(part.shape.types)]

    def _locate(self, place: Place) -> Memory | _InLeaves:
        local = place.local
        found: Memory | _InLeaves | None = self._memory.get(local)
        if found is None:
            shape = self._local_shape(local)
            if shape.in_memory or local in self._needs_address:
                found = self._memory[local] = values.temporary(self.builder, shape)
            else:
                found = _InLeaves(shape, 0)
        for projection in place.projections:
            shape = self.shape(projection.ty)
            if type(projection) is mir.Deref:
                pointer = (
                    values.leaves_of(self.builder, found)
                    if isinstance(found, Memory)
                    else self._leaves(local, found)
                )
                if self.marks_unchecked and type(found.shape.ty) is types.RawPtr:
                    self.builder.emit(gpu.Unchecked(pointer[0]))
                found = values.pointee(shape, pointer)
            elif isinstance(found, Memory):
                found = self._project(found, projection, shape)
            else:
                assert isinstance(projection, mir.Field)
                start = found.shape.starts[projection.variant or 0][projection.index]
                found = _InLeaves(shape, found.start + start)
        return found

    def _project(self, base: Memory, projection: mir.Projection, shape: Shape) -> Memory:
        builder, layout = self.builder, base.shape.layout
        if isinstance(projection, mir.Field):
            if not shape.layout.is_sized:
                return unsized.tail_field(builder, base, shape)
            offset = layout.variant(projection.variant).offsets[projection.index]
            return base.part(builder, shape, offset)
        stride = base.shape.element.layout.size
        if isinstance(projection, mir.Subslice):
            rest = base.part(builder, shape, projection.start * stride)
            if not shape.layout.is_sized:
                rest.metadata = self._length_less(base, projection.start + projection.from_end)
            return rest
        if isinstance(projection, mir.Index):
            (index,) = values.leaves_of(builder, self.peek(Place(projection.local)))
        else:
            assert isinstance(projection, mir.ConstantIndex)
            if not projection.from_end:
                return base.part(builder, shape, projection.offset * stride)
            index = self._length_less(base, projection.offset)
        return values.element_at(builder, base, index)

    def _length_less(self, sequence: Memory, count: int) -> Value:
        length = sequence.metadata or constant(I64, sequence.shape.layout.count)
        return self.builder.value(ops.Sub(length, constant(I64, count), "unsigned"))

    def address_of(self, pointer: Pointer) -> Value:
        """Of something in the evaluator's memory."""
        if pointer.target is NOWHERE:
            return constant(PTR, pointer.offset)
        symbol = self.symbols.of_allocation(pointer.target, self.span, self.use)
        address = self.builder.value(ops.AddressOf(symbol))
        if pointer.offset:
            offset = constant(I64, pointer.offset)
            address = self.builder.value(ops.Offset(address, offset, 1, True))
        self.known_pointers[address] = pointer
        return address

    def _constant(self, shape: Shape, value: int | Pointer | Allocation) -> Data:
        if isinstance(value, int):
            return Scalars(shape, (constant(shape.types[0], value),))
        if isinstance(value, Pointer):
            leaves = [self.address_of(value)]
            if isinstance(value.metadata, Pointer):
                leaves.append(self.address_of(value.metadata))
            elif value.metadata is not None:
                leaves.append(constant(I64, value.metadata))
            return Scalars(shape, leaves)
        if shape.in_memory:
            return Memory(shape, self.address_of(Pointer(value, 0)), value.align)
        return Scalars(shape, self._constant_leaves(shape, value, 0))

    def _constant_leaves(self, shape: Shape, memory: Allocation, offset: int) -> Leaves:
        if shape.offsets is not None:
            scalars = zip(shape.types, shape.offsets, strict=True)
            return [self._constant_scalar(type, memory, offset + at) for type, at in scalars]
        leaves = values.undefined_leaves(shape)
        variant = read_variant(shape.layout, memory, offset)
        if shape.layout.tag:
            leaves[0] = constant(shape.types[0], shape.selector_bits(variant))
        for part, at, start in values.parts_of(shape, variant):
            leaves[start : start + len(part.types)] = self._constant_leaves(
                part, memory, offset + at
            )
        return leaves

    def _constant_scalar(self, type: Type, memory: Allocation, offset: int) -> Value:
        if memory.states.count(UNWRITTEN, offset, offset + type.size) == type.size:
            return undefined(type)
        if type.size == POINTER_BYTES and memory.states[offset] == POINTER_START:
            return self.builder.bitcast(self.address_of(memory.read_pointer(offset)), type)
        return constant(type, int.from_bytes(memory.data[offset : offset + type.size], "little"))
