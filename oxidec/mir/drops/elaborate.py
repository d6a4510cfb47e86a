"""Rewrites each `Drop` into drops of just the parts that hold a value there.

Dataflow decides most parts: never initialised here, or always. A part that may be either gets a
flag, which every event on its move path keeps up to date. A value that may be partly moved is
opened and its fields are decided one by one, in declaration order.
"""

from __future__ import annotations

from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.dataflow.initialization import Initialization, after
from oxidec.mir.dataflow.move_paths import Event, MoveData, MovePath
from oxidec.mir.types import field_types, is_box, is_enum, trait_method
from oxidec.typeck.collect import adt_def
from oxidec.typeck.traits import needs_drop, param_env
from oxidec.typeck.ty import BOOL, UNIT, Array, Ty, Value, array_of, ref

Part = tuple[mir.Place, MovePath | None]
"""A field or element, with its path if it has one of its own."""


def elaborate_drops(body: mir.Body) -> None:
    """Changes `body` in place, and leaves its blocks to be simplified."""
    ends = [block.terminator for block in body.blocks]
    dropped = {end.place.local for end in ends if type(end) is mir.Drop}
    moves = MoveData(body, dropped.__contains__)
    states = Initialization(moves)
    flags = _DropFlags(body)
    for index, end in enumerate(ends):
        if type(end) is not mir.Drop:
            continue
        path, is_exact = moves.find(end.place)
        if path is None or not is_exact:
            # Behind a reference, or in a value with a destructor: borrow checking proved it full.
            continue
        state = states.maybe_init[index], states.maybe_uninit[index]
        for event in moves.events[index][:-1]:
            state = after(event, *state)
        rest = _new_block(body, [], mir.Goto(end.span, end.target))
        flags.after_drop[index] = rest
        start = _DropBuilder(body, flags, *state, end.span).drop_path(path, rest)
        body.blocks[index].terminator = mir.Goto(end.span, start)
    flags.keep_up_to_date(moves, states.arguments)


def _new_block(body: mir.Body, statements: list[mir.Statement], end: mir.Terminator) -> int:
    body.blocks.append(mir.BasicBlock(statements, end))
    return len(body.blocks) - 1


def _new_local(body: mir.Body, ty: Ty, span: Span, role: str | None = None) -> mir.Place:
    body.locals.append(mir.LocalDecl(ty, span, role=role))
    return mir.Place(len(body.locals) - 1)


class _DropFlags:
    def __init__(self, body: mir.Body) -> None:
        self._body = body
        self._flags: dict[int, mir.Place] = {}
        self.after_drop: dict[int, int] = {}
        """For a block that ended in a drop, the block in which that drop is over."""

    def flag_of(self, path: MovePath, span: Span) -> mir.Place:
        if path.index not in self._flags:
            self._flags[path.index] = _new_local(self._body, BOOL, span, "drop_flag")
        return self._flags[path.index]

    def keep_up_to_date(self, moves: MoveData, arguments: int) -> None:
        if not self._flags:
            return
        blocks = self._body.blocks
        for index, events in enumerate(moves.events):
            updates: dict[int, list[mir.Statement]] = {}
            for event in events:
                if event.kind == "drop":
                    blocks[self.after_drop[index]].statements += self._updates(event)
                elif event.kind != "dead":
                    updates.setdefault(event.location[1], []).extend(self._updates(event))
            old, new = blocks[index].statements, []
            for position, statement in enumerate(old):
                new += [*updates.get(position, ()), statement]
            blocks[index].statements = new + updates.get(len(old), [])
        blocks[0].statements[:0] = [
            _set(flag, arguments >> path & 1, self._body.span) for path, flag in self._flags.items()
        ]

    def _updates(self, event: Event) -> list[mir.Statement]:
        return [
            _set(self._flags[path], int(event.kind == "init"), event.span)
            for path in range(event.path.index, event.path.end)
            if path in self._flags
        ]


def _set(flag: mir.Place, value: int, span: Span) -> mir.Statement:
    return mir.Assign(span, flag, mir.Use(mir.Scalar(BOOL, span, value)))


class _DropBuilder:
    """Builds one drop backwards: each method takes the block to go on to, and returns its first."""

    def __init__(
        self, body: mir.Body, flags: _DropFlags, maybe_init: int, maybe_uninit: int, span: Span
    ) -> None:
        self._body = body
        self._env = param_env(body.definition)
        self._flags = flags
        self._maybe_init = maybe_init
        self._maybe_uninit = maybe_uninit
        self._span = span

    def drop_path(self, path: MovePath, then: int) -> int:
        ty = self._body.type_of(path.place)
        if not self._maybe_init & path.mask or not needs_drop(ty, self._env):
            return then
        if not self._maybe_uninit & path.mask:
            return self._drop_whole(path.place, then)
        if not path.children:
            return self._if_initialized(path, self._drop_whole(path.place, then), then)
        if is_box(ty):
            return self._open_box(path, ty, then)
        if is_enum(ty):
            return self._if_initialized(path, self._open_enum(path, ty, then), then)
        parts = self._elements(path, ty) if type(ty) is Array else self._fields(path, ty, None)
        return self._drop_parts(path, parts, then)

    def _drop_whole(self, place: mir.Place, then: int) -> int:
        return _new_block(self._body, [], mir.Drop(self._span, place, then))

    def _if_initialized(self, path: MovePath, start: int, then: int) -> int:
        """Asks about `path` alone, and so about those of its parts that have no path."""
        if start == then or not self._maybe_init >> path.index & 1:
            return then
        if not self._maybe_uninit >> path.index & 1:
            return start
        flag = mir.Copy(self._flags.flag_of(path, self._span), self._span)
        return _new_block(self._body, [], mir.SwitchInt(self._span, flag, [(0, then)], start))

    def _drop_parts(self, owner: MovePath, parts: list[Part], then: int) -> int:
        for place, path in reversed(parts):
            if path is not None:
                then = self.drop_path(path, then)
            elif needs_drop(self._body.type_of(place), self._env):
                then = self._if_initialized(owner, self._drop_whole(place, then), then)
        return then

    def _fields(self, path: MovePath, ty: Ty, variant: int | None) -> list[Part]:
        return [
            (path.place.project(mir.Field(field, i, variant)), path.children.get((variant, i)))
            for i, field in enumerate(field_types(ty, variant, self._env))
        ]

    def _elements(self, path: MovePath, ty: Array) -> list[Part]:
        """The elements that have paths, and the runs between them: last first, as in rustc."""
        length: int = ty.length.head
        parts: list[Part] = []
        start = 0
        for offset in [*sorted(key for key in path.children if type(key) is int), length]:
            if start < offset:
                run = array_of(ty.element, Value.make(offset - start))
                parts.append((path.place.project(mir.Subslice(run, start, length - offset)), None))
            if offset < length:
                parts.append((path.children[offset].place, path.children[offset]))
            start = offset + 1
        return parts[::-1]

    def _open_enum(self, path: MovePath, ty: Ty, then: int) -> int:
        adt, span = adt_def(ty.head), self._span
        cases, others = [], then
        for variant, value in enumerate(adt.discriminants()):
            fields = self._fields(path, ty, variant)
            if any(child is not None for _, child in fields):
                cases.append((value, self._drop_parts(path, fields, then)))
            elif others == then and any(
                needs_drop(self._body.type_of(place), self._env) for place, _ in fields
            ):
                others = self._drop_whole(path.place, then)
        if others == then and all(target == then for _, target in cases):
            return then
        tag = _new_local(self._body, adt.discriminant_type, span)
        read = mir.Assign(span, tag, mir.Discriminant(path.place))
        return _new_block(
            self._body, [read], mir.SwitchInt(span, mir.Move(tag, span), cases, others)
        )

    def _open_box(self, path: MovePath, ty: Ty, then: int) -> int:
        """Drops what is left inside, then calls the box's own destructor, which only frees it."""
        body, span = self._body, self._span
        callee = mir.ZeroSized(trait_method(body.definition.crate.lang("drop"), "drop", ty), span)
        receiver = _new_local(body, ref(ty, True), span)
        borrow = mir.Assign(span, receiver, mir.Borrow("mutable", path.place))
        result = _new_local(body, UNIT, span)
        call = mir.Call(span, callee, [mir.Move(receiver, span)], result, then, "call", span)
        free = self._if_initialized(path, _new_block(body, [borrow], call), then)
        return self.drop_path(path.children[mir.Deref], free)
