"""What the lowering of an intrinsic is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable

from oxidec.lowering import values
from oxidec.lowering.frame import Frame
from oxidec.lowering.shapes import Shape, shape_of
from oxidec.lowering.values import Data, Leaves, Memory
from oxidec.mir.instance import Instance
from oxidec.pliron_like.core.values import Value
from oxidec.typeck.ty import ERASED, Ty


class IntrinsicCall:
    def __init__(
        self, frame: Frame, instance: Instance, arguments: list[Data], output: Shape
    ) -> None:
        self.frame = frame
        self.builder = frame.builder
        self.generics = [arg for arg in instance.args if arg is not ERASED]
        self.arguments = arguments
        self.output = output

    @property
    def ty(self) -> Ty:
        """The first type argument."""
        return self.generics[0]

    @property
    def shape(self) -> Shape:
        return shape_of(self.ty)

    def leaves(self, position: int) -> Leaves:
        return values.leaves_of(self.builder, self.arguments[position])

    def scalars(self) -> list[Value]:
        """The arguments, where each is one scalar."""
        return [self.leaves(position)[0] for position in range(len(self.arguments))]

    def pointee(self, position: int) -> Memory:
        """What an argument points to, which is of the first type argument."""
        return values.pointee(self.shape, self.leaves(position))


Intrinsic = Callable[[IntrinsicCall], Data | Leaves | Value | None]
