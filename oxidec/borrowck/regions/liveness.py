"""Where regions are live: where a value whose type has them may yet be used or dropped.

A value that is dropped keeps only the regions that its destructors can reach. It does so for as
long as it exists, since rustc allows for any call to panic and unwind.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from oxidec.borrowck.accesses import Access, BodyFacts
from oxidec.borrowck.points import Change, Ranges, covers
from oxidec.borrowck.regions.terms import declared_outlives, free_regions, relevant_args
from oxidec.resolve.defs import Def
from oxidec.support.node import Node
from oxidec.typeck.collect import adt_def, destructor_of, generics_of, type_of
from oxidec.typeck.query import query
from oxidec.typeck.traits import ParamEnv, needs_drop
from oxidec.typeck.ty import (
    HAS_ALIAS,
    HAS_REGION,
    STATIC,
    Adt,
    Array,
    Closure,
    Dynamic,
    Opaque,
    Projection,
    Ref,
    Slice,
    Term,
    Tuple,
    Ty,
    Value,
)


class Holder(Node):
    """A local that keeps a region live: for its uses, or else for its drop."""

    local: int
    is_for_drop: bool
    drop_rank: int | None = None
    """Set for the drop of a variable."""


def drop_rank(facts: BodyFacts, local: int) -> int:
    """Of two locals that are in scope, the one with the lower rank is dropped later."""
    if facts.is_argument(local):
        return local - len(facts.body.locals)
    is_late = facts.body.locals[local].variable in facts.variables.without_initializer
    return next(
        (a.point for a in facts.by_local.get(local, ()) if is_late or a.kind == "assign"), 0
    )


class Liveness:
    def __init__(self, facts: BodyFacts, types: dict[int, Ty], env: ParamEnv) -> None:
        self._facts = facts
        self.types = types
        self.holders: dict[Term, list[Holder]] = {}
        self._ranges: dict[tuple[int, bool], Ranges] = {}
        for local, ty in types.items():
            self._hold(Holder(local, False), _used_regions(ty))
            erased = facts.body.locals[local].ty
            if ty.flags & HAS_REGION and type(ty) is not Ref and needs_drop(erased, env):
                is_variable = facts.body.locals[local].variable is not None
                rank = drop_rank(facts, local) if is_variable else None
                self._hold(Holder(local, True, rank), _dropped_regions(ty, set()))

    def _hold(self, holder: Holder, regions: Iterable[Term]) -> None:
        for region in dict.fromkeys(regions):
            self.holders.setdefault(region, []).append(holder)

    def compute(self, regions: Iterable[Term]) -> None:
        """Solves for all the holders of these regions at once."""
        holders = (holder for region in regions for holder in self.holders.get(region, ()))
        wanted = {(each.local, each.is_for_drop) for each in holders} - self._ranges.keys()
        if not wanted:
            return
        facts = self._facts
        uses: list[Change] = []
        values: list[Change] = []
        for access in facts.accesses:
            local = access.place.local
            if (local, False) in wanted and (access.is_definition or is_use(access)):
                uses.append((access.point, local, not access.is_definition))
            if (local, True) in wanted and (filled := _fills(access)) is not None:
                values.append((access.point, local, filled))
        arguments = [
            local for local in range(1, facts.body.arg_count + 1) if (local, True) in wanted
        ]
        solved = (facts.points.until(uses), facts.points.since(values, arguments))
        self._ranges.update({key: solved[key[1]].get(key[0], []) for key in wanted})

    def ranges_of(self, holder: Holder) -> Ranges:
        return self._ranges[holder.local, holder.is_for_drop]

    def survives(self, holder: Holder, point: int) -> bool:
        """Whether a holder that is to be dropped still has its value once `point` has begun."""
        here = (each for each in self._facts.by_local[holder.local] if each.point == point)
        is_consumed = any(each.kind in ("move", "drop") and _fills(each) is False for each in here)
        return covers(self.ranges_of(holder), point) and not is_consumed


def is_use(access: Access) -> bool:
    """Dropping a part of a value, or what it points to, is more than dropping the value."""
    if access.kind in ("drop", "replace"):
        return access.place.is_indirect
    return not access.is_definition


def _fills(access: Access) -> bool | None:
    if access.place.projections:
        return None
    if access.kind == "assign":
        return True
    return False if access.kind in ("move", "drop", "replace", "dead") else None


def _used_regions(ty: Ty) -> Iterator[Term]:
    """An alias that is declared to outlive a region needs no other."""
    if not ty.flags & HAS_ALIAS or not ty.flags & HAS_REGION:
        yield from free_regions(ty)
        return
    declared = declared_outlives(ty) if type(ty) is Opaque or type(ty) is Projection else []
    if len(declared) == 1 or STATIC in declared:
        yield STATIC if STATIC in declared else declared[0]
    else:
        for arg in relevant_args(ty):
            yield from _used_regions(arg)


def _dropped_regions(ty: Ty, seen: set[Ty]) -> Iterator[Term]:
    if not ty.flags & HAS_REGION or ty in seen or len(seen) > _MAX_OWNED_TYPES:
        return
    seen.add(ty)
    if type(ty) in (Dynamic, Opaque, Projection):
        yield from _used_regions(ty)
    elif type(ty) is Adt:
        for index in _seen_by_destructor(ty.definition):
            yield from _used_regions(ty.args[index])
    for part in _owned_types(ty):
        yield from _dropped_regions(part, seen)


_MAX_OWNED_TYPES = 1000
"""A type can own ever larger instances of itself through a pointer and a `PhantomData`."""


def _owned_types(ty: Ty) -> Iterable[Ty]:
    if type(ty) is Adt:
        if ty.definition.lang == "manually_drop":
            return ()
        if ty.definition.lang in ("phantom_data", "owned_box"):
            return ty.args
        return [field.ty_with(ty.args) for field in adt_def(ty.definition).all_fields()]
    if type(ty) is Array and ty.length is Value.make(0):
        return ()
    if type(ty) is Closure:
        return ty.upvars.args
    return ty.args if type(ty) in (Tuple, Array, Slice) else ()


@query
def _seen_by_destructor(adt: Def) -> tuple[int, ...]:
    """The indexes of the arguments that its `Drop` impl does not mark `#[may_dangle]`."""
    destructor = destructor_of(adt)
    if destructor is None or destructor.parent is None:
        return ()
    impl = destructor.parent
    dangling = {
        param.term
        for param in generics_of(impl).params
        if param.definition is not None and param.definition.attribute("may_dangle") is not None
    }
    return tuple(index for index, arg in enumerate(type_of(impl).args) if arg not in dangling)
