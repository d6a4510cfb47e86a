"""Writes the small bodies that the compiler generates. All their types are concrete."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from oxidec.diagnostics.span import NO_SPAN
from oxidec.mir import body as mir
from oxidec.mir.body import Operand, Place
from oxidec.resolve.defs import Def
from oxidec.typeck.ty import BOOL, USIZE, FnDef, Pointer, Ty, raw_ptr, ref

RESULT = Place(mir.RETURN_LOCAL)


def take(place: Place) -> Operand:
    return mir.Move(place, NO_SPAN)


def function_item(function: FnDef) -> Operand:
    return mir.ZeroSized(function, NO_SPAN)


class Assembler:
    """Appends to `block`. A block that is never terminated is unreachable."""

    def __init__(self, definition: Def, inputs: Sequence[Ty], output: Ty) -> None:
        decls = [mir.LocalDecl(ty, NO_SPAN) for ty in (output, *inputs)]
        self.body = mir.Body(definition, NO_SPAN, decls, len(inputs), [], [])
        self.arguments = [Place(local) for local in range(1, len(decls))]
        self.block = self.new_block()

    def finish(self) -> mir.Body:
        self.terminate(mir.Return(NO_SPAN))
        return self.body

    def new_block(self) -> int:
        self.body.blocks.append(mir.BasicBlock([], mir.Unreachable(NO_SPAN)))
        return len(self.body.blocks) - 1

    def terminate(self, terminator: mir.Terminator) -> None:
        self.body.blocks[self.block].terminator = terminator

    def temporary(self, ty: Ty, value: mir.Rvalue | None = None) -> Place:
        self.body.locals.append(mir.LocalDecl(ty, NO_SPAN))
        place = Place(len(self.body.locals) - 1)
        if value is not None:
            self.assign(place, value)
        return place

    def assign(self, place: Place, value: mir.Rvalue) -> None:
        self.body.blocks[self.block].statements.append(mir.Assign(NO_SPAN, place, value))

    def deref(self, place: Place) -> Place:
        pointer = self.body.type_of(place)
        assert isinstance(pointer, Pointer)
        return place.project(mir.Deref(pointer.pointee))

    def fields(self, place: Place, types: Sequence[Ty], variant: int | None = None) -> list[Place]:
        return [place.project(mir.Field(ty, index, variant)) for index, ty in enumerate(types)]

    def borrow(self, place: Place, *, mutable: bool) -> Operand:
        borrow = mir.Borrow("mutable" if mutable else "shared", place)
        return take(self.temporary(ref(self.body.type_of(place), mutable), borrow))

    def address_of(self, place: Place) -> Place:
        return self.temporary(raw_ptr(self.body.type_of(place), True), mir.RawBorrow(True, place))

    def call(self, callee: Operand, args: list[Operand], destination: Place) -> None:
        after = self.new_block()
        self.terminate(mir.Call(NO_SPAN, callee, args, destination, after, "call", NO_SPAN))
        self.block = after

    def drop(self, place: Place) -> None:
        after = self.new_block()
        self.terminate(mir.Drop(NO_SPAN, place, after))
        self.block = after

    @contextmanager
    def for_each_index(self, sequence: Place) -> Iterator[int]:
        """What is written inside runs for each index of `sequence`, held by the local yielded."""
        length = self.temporary(USIZE, mir.Len(sequence))
        index = self.temporary(USIZE, mir.Use(mir.Scalar(USIZE, NO_SPAN, 0)))
        header, inside, after = self.new_block(), self.new_block(), self.new_block()
        self.terminate(mir.Goto(NO_SPAN, header))
        self.block = header
        test = mir.BinaryOp("<", mir.Copy(index, NO_SPAN), mir.Copy(length, NO_SPAN))
        more = self.temporary(BOOL, test)
        self.terminate(mir.SwitchInt(NO_SPAN, take(more), [(0, after)], inside))
        self.block = inside
        yield index.local
        self.assign(index, mir.BinaryOp("+", take(index), mir.Scalar(USIZE, NO_SPAN, 1)))
        self.terminate(mir.Goto(NO_SPAN, header))
        self.block = after
