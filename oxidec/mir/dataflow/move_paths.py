"""Move paths: the parts of a body's locals that are moved or initialised separately.

Paths are numbered in preorder, so a path and its descendants form one range of bits: moving
`pair` clears `pair.0` and `pair.1` with a single mask. A part that the body never names by itself
has no path, and shares the state of its nearest ancestor that has one.

This module knows nothing of loans and reports no errors; it only lists the moves that no path can
stand for.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.types import has_destructor, is_box, is_union
from oxidec.mir.visit import rvalue_operands, terminator_operands
from oxidec.support.node import Node
from oxidec.typeck.ty import Array, Slice, Ty, Value

Location = tuple[int, int]
"""A block and a statement in it. The terminator comes after the last statement."""


class MovePath(Node):
    place: mir.Place
    parent: MovePath | None
    children: dict[object, MovePath]
    """By `projection_key`."""
    index: int = 0
    end: int = 0
    """One past the index of its last descendant."""

    @property
    def mask(self) -> int:
        """The bits of this path and its descendants."""
        return (1 << self.end - self.index) - 1 << self.index


class Event(Node):
    """`kind` is "init", "move", "drop" or "dead". All but the first leave `path` without a value.

    A call's destination is initialised at the call, after its arguments have moved.
    """

    kind: str
    path: MovePath
    location: Location
    span: Span


class IllegalMove(Node):
    """A move of `place` out of `container`, a prefix of it that cannot be left partly empty.

    `reason` is "borrowed" (`container` is a reference or raw pointer), "destructor", "slice", or
    "index" (an array, indexed at run time).
    """

    reason: str
    place: mir.Place
    container: mir.Place
    location: Location
    span: Span


def projection_key(projection: mir.Projection) -> object:
    if type(projection) is mir.Field:
        return (projection.variant, projection.index)
    if type(projection) is mir.ConstantIndex and not projection.from_end:
        return projection.offset
    return type(projection)


class MoveData:
    """A body's move paths, and the events that change their state.

    Only the locals that `is_tracked` accepts get paths. Illegal moves are found for all.
    """

    def __init__(self, body: mir.Body, is_tracked: Callable[[int], bool]) -> None:
        self.body = body
        self.roots = [
            MovePath(mir.Place(local), None, {}) if is_tracked(local) else None
            for local in range(len(body.locals))
        ]
        self.paths: list[MovePath] = []
        self.events: list[list[Event]] = [[] for _ in body.blocks]
        """For each block, in the order in which they happen."""
        self.illegal_moves: list[IllegalMove] = []
        for index, block in enumerate(body.blocks):
            self._gather_block(index, block)
        for root in self.roots:
            if root is not None:
                self._number(root)

    def find(self, place: mir.Place) -> tuple[MovePath | None, bool]:
        """The path of the longest prefix of `place` that has one, and whether that is all of it."""
        path = self.roots[place.local]
        if path is None:
            return None, False
        for projection in place.projections:
            child = path.children.get(projection_key(projection))
            if child is None:
                return path, False
            path = child
        return path, True

    def _number(self, path: MovePath) -> None:
        path.index = len(self.paths)
        self.paths.append(path)
        for child in path.children.values():
            self._number(child)
        path.end = len(self.paths)

    def _gather_block(self, index: int, block: mir.BasicBlock) -> None:
        for position, statement in enumerate(block.statements):
            if type(statement) is mir.Assign:
                for operand in rvalue_operands(statement.value):
                    if type(operand) is mir.Move:
                        self._gather_move(operand, (index, position))
                self._gather_write("init", statement.place, (index, position), statement.span)
            elif type(statement) is mir.StorageDead and (root := self.roots[statement.local]):
                self.events[index].append(Event("dead", root, (index, position), statement.span))
        end, location = block.terminator, (index, len(block.statements))
        for operand in terminator_operands(end):
            if type(operand) is mir.Move:
                self._gather_move(operand, location)
        if type(end) is mir.Call:
            self._gather_write("init", end.destination, location, end.span)
        elif type(end) is mir.Drop:
            self._gather_write("drop", end.place, location, end.span)

    def _gather_move(self, move: mir.Move, location: Location) -> None:
        place = move.place
        if place.projections:
            depth, reason = self._movable_prefix(place)
            prefix = mir.Place(place.local, place.projections[:depth])
            if reason not in (None, "union"):
                assert reason is not None
                self.illegal_moves.append(IllegalMove(reason, place, prefix, location, move.span))
                return
            place = prefix
        if self.roots[place.local] is not None:
            for part in array_elements(self.body, place):
                self.events[location[0]].append(
                    Event("move", self._path_for(part), location, move.span)
                )

    def _gather_write(self, kind: str, place: mir.Place, location: Location, span: Span) -> None:
        if self.roots[place.local] is None:
            return
        depth, reason = self._movable_prefix(place)
        if reason == "union" and kind == "init" and depth == len(place.projections) - 1:
            place = mir.Place(place.local, place.projections[:depth])
        elif reason is not None:
            return
        self.events[location[0]].append(Event(kind, self._path_for(place), location, span))

    def _movable_prefix(self, place: mir.Place) -> tuple[int, str | None]:
        """How many projections can have paths, and what stops the rest.

        A union's fields share the union's path, but what lies below one may still be illegal.
        """
        ty = self.body.locals[place.local].ty
        union_depth = None
        for depth, projection in enumerate(place.projections):
            reason = _obstacle(ty, projection)
            if reason is not None:
                return depth, reason
            if union_depth is None and is_union(ty):
                union_depth = depth
            ty = projection.ty
        return (len(place.projections), None) if union_depth is None else (union_depth, "union")

    def _path_for(self, place: mir.Place) -> MovePath:
        path = self.roots[place.local]
        assert path is not None
        for depth, projection in enumerate(place.projections, 1):
            key = projection_key(projection)
            if key not in path.children:
                prefix = mir.Place(place.local, place.projections[:depth])
                path.children[key] = MovePath(prefix, path, {})
            path = path.children[key]
        return path


def _obstacle(base: Ty, projection: mir.Projection) -> str | None:
    if type(projection) is mir.Deref:
        return None if is_box(base) else "borrowed"
    if type(projection) is mir.Field:
        return "destructor" if has_destructor(base) else None
    if type(base) is Slice:
        return "slice"
    return "index" if type(projection) is mir.Index else None


def array_elements(body: mir.Body, place: mir.Place) -> Iterator[mir.Place]:
    """The elements of a subslice of an array, which have a path each; any other place as it is."""
    last = place.projections[-1] if place.projections else None
    if type(last) is mir.Subslice:
        outer = place.projections[:-1]
        array = body.type_of(mir.Place(place.local, outer))
        if type(array) is Array and type(array.length) is Value:
            length: int = array.length.head
            for offset in range(last.start, length - last.from_end):
                element = mir.ConstantIndex(array.element, offset, length, False)
                yield mir.Place(place.local, (*outer, element))
            return
    yield place
