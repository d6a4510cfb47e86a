"""Finds the uses of places that may have been moved, or never given a value."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from oxidec.borrowck.accesses import STORAGE, Access, BodyFacts
from oxidec.borrowck.places import is_prefix, prefix, type_before
from oxidec.borrowck.regions.terms import has_regions
from oxidec.mir import body as mir
from oxidec.mir.dataflow.engine import members
from oxidec.mir.dataflow.initialization import Initialization, after
from oxidec.mir.dataflow.move_paths import Event, IllegalMove, MoveData, MovePath, array_elements
from oxidec.mir.types import has_destructor, is_union
from oxidec.support.node import Node
from oxidec.typeck.traits import is_sized, param_env
from oxidec.typeck.ty import FnDef

_NEED_NO_VALUE = STORAGE | {"drop", "replace", "mention"}


class MissingValue(Node):
    """`access` needs a value in `used`, but `path` may have none."""

    access: Access
    used: mir.Place
    path: MovePath
    moves: list[Access]
    """Those that may have taken it. Without any, it may never have had one."""
    is_from_earlier_iteration: bool = False
    is_tolerated: bool = False
    """Whether this is the call of a method that is `#[usable_after_move]`."""


def check_moves(facts: BodyFacts) -> tuple[list[MissingValue], list[IllegalMove]]:
    moved = {access.place.local for access in facts.accesses if access.kind == "move"}
    late = facts.variables.without_initializer
    declarations = facts.body.locals

    def is_tracked(local: int) -> bool:
        variable = declarations[local].variable
        if variable is not None:
            return local in moved or variable in late
        # A pattern can move twice from an argument or from a temporary that has storage.
        return local in moved and (
            facts.is_argument(local) or facts.by_local[local][0].kind == "live"
        )

    if not moved and not late:
        return [], []
    data = MoveData(facts.body, is_tracked)
    return _Finder(facts, data).run() if data.paths else [], data.illegal_moves


def unsized_moves(facts: BodyFacts) -> Iterator[Access]:
    """The library may move an unsized value, to call a boxed `dyn FnOnce`."""
    body = facts.body
    for access in () if body.definition.crate.is_library else facts.accesses:
        is_part = access.kind == "move" and access.place.projections
        if is_part and not is_sized(body.type_of(access.place), param_env(body.definition)):
            yield access


def _is_covered(used: mir.Place, reported: mir.Place) -> bool:
    """To rustc, two mentions of a field differ if its type has regions, which it numbers anew."""
    fields = (step for step in used.projections if type(step) is mir.Field)
    return is_prefix(used, reported) and not any(has_regions(field.ty) for field in fields)


class _Finder:
    def __init__(self, facts: BodyFacts, data: MoveData) -> None:
        self._facts = facts
        self._data = data
        self._uninit = 0
        self._found: dict[object, MissingValue] = {}

    @cached_property
    def _events(self) -> dict[int, list[Event]]:
        starts = self._facts.points.starts
        by_point: dict[int, list[Event]] = {}
        for events in self._data.events:
            for event in events:
                block, position = event.location
                by_point.setdefault(starts[block] + position, []).append(event)
        return by_point

    def run(self) -> list[MissingValue]:
        data, points = self._data, self._facts.points
        states = Initialization(data).maybe_uninit
        block_end = 0
        events: list[Event] = []
        for access in self._facts.accesses:
            if data.roots[access.place.local] is None or access.kind in _NEED_NO_VALUE:
                continue
            if access.point >= block_end:
                block = points.block_of(access.point)
                block_start, block_end = points.starts[block : block + 2]
                self._uninit, events = states[block], data.events[block][::-1]
            while events and block_start + events[-1].location[1] < access.point:
                self._uninit = after(events.pop(), 0, self._uninit)[1]
            for used, path in self._missing(access):
                self._record(access, used, path)
                break
        return list(self._found.values())

    def _missing(self, access: Access) -> Iterator[tuple[mir.Place, MovePath]]:
        if access.kind == "assign":
            yield from self._missing_around(access.place)
        else:
            is_deep = access.kind not in ("discriminant", "length")
            for part in array_elements(self._facts.body, access.place):
                yield from self._missing_in(part, is_deep)

    def _missing_in(self, place: mir.Place, is_deep: bool) -> Iterator[tuple[mir.Place, MovePath]]:
        path, is_exact = self._data.find(place)
        assert path is not None
        width = path.end - path.index if is_deep and is_exact else 1
        for offset in members(self._uninit >> path.index & (1 << width) - 1):
            yield place, self._data.paths[path.index + offset]

    def _missing_around(self, place: mir.Place) -> Iterator[tuple[mir.Place, MovePath]]:
        """An assignment needs the pointer that it goes through, and the struct that it is in."""
        for depth in reversed(range(len(place.projections))):
            base, ty = prefix(place, depth), type_before(self._facts.body, place, depth)
            kind = type(place.projections[depth])
            if kind is mir.Deref or (kind is mir.Field and has_destructor(ty)):
                yield from self._missing_in(base, is_deep=kind is mir.Field)
                return
            if kind is mir.Field and not base.is_indirect:
                for _, path in self._missing_in(base, is_deep=False):
                    if not (is_union(ty) and self._is_ever_moved(place.local)):
                        yield base, path

    def _is_ever_moved(self, local: int) -> bool:
        """Writing one field makes a moved union whole again."""
        return any(each.kind == "move" for each in self._facts.by_local[local])

    def _record(self, access: Access, used: mir.Place, path: MovePath) -> None:
        """Keeps one finding for each variable without a value, and one for each set of moves."""
        points, may_be_unset = self._search_back(access.point, path, through_loops=False)
        is_earlier = not points and not may_be_unset
        if is_earlier:
            points, _ = self._search_back(access.point, path, through_loops=True)
        moves = [
            each
            for each in self._facts.by_local[used.local]
            if each.kind == "move" and each.point in points
        ]
        found = MissingValue(access, used, path, moves, is_earlier)
        if moves and not may_be_unset and self._is_tolerated(access):
            found.is_tolerated = True
            self._found[access] = found
        elif not moves:
            self._found.setdefault(used.local, found)
        else:
            earlier = self._found.get(key := tuple(moves))
            if earlier is None or not _is_covered(used, earlier.used):
                self._found[key] = found

    def _search_back(
        self, start: int, path: MovePath, through_loops: bool
    ) -> tuple[set[int], bool]:
        """The last moves of `path` before `start`, and whether some way there never assigns it."""
        points = self._facts.points
        moves: set[int] = set()
        seen: set[int] = set()
        may_be_unset = False
        pending = [start]
        while pending:
            later = pending.pop()
            may_be_unset |= later == 0 and not self._facts.is_argument(path.place.local)
            for point in points.before(later):
                if point in seen or (point >= later and not through_loops):
                    continue
                seen.add(point)
                kinds = [
                    event.kind
                    for event in self._events.get(point, ())
                    if event.path.index <= path.index < event.path.end
                ]
                if "move" in kinds:
                    moves.add(point)
                elif "init" not in kinds:
                    pending.append(point)
        return moves, may_be_unset

    def _is_tolerated(self, access: Access) -> bool:
        facts = self._facts
        capture = facts.capture_in(access.place)
        if access.kind != "shared" or len(access.place.projections) != (
            capture[1] if capture else 0
        ):
            return False
        consumer = facts.consumer_of(access.point)
        call = None if consumer is None else facts.points.at(consumer)
        if type(call) is not mir.Call:
            return False
        callee = facts.body.operand_type(call.callee)
        return (
            type(callee) is FnDef
            and callee.definition.crate.is_library
            and callee.definition.attribute("usable_after_move") is not None
        )
