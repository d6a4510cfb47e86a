"""Finds how an expression uses variables: which places it moves, copies, borrows or assigns."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum

from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import Local
from oxidec.support.node import Node
from oxidec.typeck import thir
from oxidec.typeck.body.children import subexpressions
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.collect import adt_def
from oxidec.typeck.ty import Adt, Slice, Ty


class Mode(IntEnum):
    """Ways to capture, each of which allows all that the ones before it do."""

    SHARED = 0
    UNIQUE = 1
    MUTABLE = 2
    VALUE = 3


OPAQUE_STEP = -1
"""An element, a subslice or a field of one of several variants: no capture goes through it."""


class Place(Node):
    variable: Local
    steps: tuple[int | None, ...]
    """Field indexes, `None` for a dereference, or `OPAQUE_STEP`."""
    types: tuple[Ty, ...]
    """The variable's type, then the type after each step."""

    def then(self, step: int | None, ty: Ty) -> Place:
        return Place(self.variable, (*self.steps, step), (*self.types, ty))


class Use(Node):
    place: Place
    mode: Mode
    span: Span


class UseFinder:
    """Gathers, in order, the uses of the variables in `wanted`."""

    def __init__(self, fcx: FnCtxt, wanted: Iterable[Local], inner: dict[object, UseFinder]):
        self.fcx = fcx
        self.wanted = set(wanted)
        self.inner = inner
        """Of each closure that has been analysed, whose `uses` are by then its captures."""
        self.uses: list[Use] = []
        self.matched: list[Use] = []
        """The scrutinees that no pattern looks into."""

    def consume(self, expr: thir.Expr | thir.LetStmt) -> None:
        match expr:
            case thir.Index():
                # No element can be moved out, so the array is only borrowed.
                self._borrow(self._place(expr), False, expr.span)
            case thir.VarRef() | thir.Field() | thir.Deref():
                self._move_or_copy(self._place(expr), expr.span)
            case thir.Borrow() | thir.RawBorrow():
                self._borrow(self._place(expr.place), expr.is_mutable, expr.place.span)
            case thir.Assign() | thir.AssignOp():
                self._borrow(self._place(expr.place), True, expr.place.span)
                self.consume(expr.value)
            case thir.LetStmt():
                self._destructure(expr.value, [expr.pattern])
                self._consume_all([expr.otherwise])
            case thir.Let():
                self._destructure(expr.scrutinee, [expr.pattern])
            case thir.Match():
                self._destructure(expr.scrutinee, [arm.pattern for arm in expr.arms])
                self._consume_all(part for arm in expr.arms for part in (arm.guard, arm.body))
            case thir.AdtExpr():
                self._consume_all(value for _, value in expr.fields)
                self._take_rest(expr)
            case thir.Block():
                self._consume_all((*expr.statements, expr.tail))
            case thir.ClosureExpr():
                self._inherit(self.inner[expr.definition])
            case _:
                self._consume_all(subexpressions(expr))

    def _consume_all(self, exprs: Iterable[thir.Expr | thir.LetStmt | None]) -> None:
        for expr in exprs:
            if expr is not None:
                self.consume(expr)

    def _place(self, expr: thir.Expr) -> Place | None:
        """The place that `expr` is, if that is inside a wanted variable. Visits the rest."""
        if type(expr) is thir.VarRef:
            is_wanted = expr.variable in self.wanted
            return Place(expr.variable, (), (self.fcx.resolve(expr.ty),)) if is_wanted else None
        if not isinstance(expr, thir.Field | thir.Index | thir.Deref):
            self.consume(expr)
            return None
        base = self._place(expr.base)
        step = expr.index if type(expr) is thir.Field else None
        if type(expr) is thir.Index:
            self.consume(expr.index)
            if base is not None and type(base.types[-1]) is Slice:
                # The bounds check reads the length, even if nothing reads the element.
                self._borrow(base, False, expr.span)
            step = OPAQUE_STEP
        return base and base.then(step, self.fcx.resolve(expr.ty))

    def _move_or_copy(self, place: Place | None, span: Span) -> None:
        if place is not None:
            is_copy = self.fcx.may_hold(self.fcx.trait_ref("copy", place.types[-1]))
            self.uses.append(Use(place, Mode.SHARED if is_copy else Mode.VALUE, span))

    def _borrow(self, place: Place | None, mutable: bool, span: Span) -> None:
        if place is not None:
            self.uses.append(Use(place, Mode.MUTABLE if mutable else Mode.SHARED, span))

    def _inherit(self, closure: UseFinder) -> None:
        self.matched += [use for use in closure.matched if use.place.variable in self.wanted]
        for capture in closure.uses:
            if capture.place.variable not in self.wanted:
                continue
            if capture.mode is Mode.VALUE:
                self._move_or_copy(capture.place, capture.span)
            else:
                self.uses.append(capture)

    def _take_rest(self, expr: thir.AdtExpr) -> None:
        """`..base` takes only the fields that are not given."""
        base = self._place(expr.base) if expr.base else None
        if expr.base is None or base is None or type(base.types[-1]) is not Adt:
            return
        ty, given = base.types[-1], {index for index, _ in expr.fields}
        for field in adt_def(ty.head).variants[0].fields:
            if field.index not in given:
                field_ty = self.fcx.settled(self.fcx.normalize(field.ty_with(ty.args), expr.span))
                self._move_or_copy(base.then(field.index, field_ty), expr.base.span)

    def _destructure(self, scrutinee: thir.Expr | None, patterns: list[thir.Pat]) -> None:
        place = self._place(scrutinee) if scrutinee else None
        if scrutinee is not None and place is not None:
            before = len(self.uses)
            if not patterns:
                self._borrow(place, False, scrutinee.span)
            for pattern in patterns:
                self._match(place, pattern, scrutinee.span)
            if len(self.uses) == before:
                self.matched.append(Use(place, Mode.SHARED, scrutinee.span))

    def _match(self, place: Place, pattern: thir.Pat, span: Span) -> None:
        resolve = self.fcx.resolve
        match pattern:
            case thir.BindingPat():
                if pattern.by_ref is None:
                    self._move_or_copy(place, span)
                else:
                    self._borrow(place, pattern.by_ref, span)
                if pattern.subpattern is not None:
                    self._match(place, pattern.subpattern, span)
            case thir.FieldsPat():
                is_enum = pattern.variant is not None
                is_tested = is_enum and len(adt_def(resolve(pattern.ty).head).variants) > 1
                if is_tested:
                    self._borrow(place, False, span)
                for index, inner in pattern.fields:
                    step = OPAQUE_STEP if is_tested else index
                    self._match(place.then(step, resolve(inner.ty)), inner, span)
            case thir.DerefPat():
                self._match(place.then(None, resolve(pattern.inner.ty)), pattern.inner, span)
            case thir.SlicePat():
                elements = pattern.prefix + pattern.suffix
                if type(place.types[-1]) is Slice and (elements or pattern.rest is None):
                    self._borrow(place, False, span)
                for inner in elements + ([pattern.rest] if pattern.rest else []):
                    self._match(place.then(OPAQUE_STEP, resolve(inner.ty)), inner, span)
            case thir.OrPat():
                for alternative in pattern.alternatives:
                    self._match(place, alternative, span)
            case thir.ConstPat() | thir.RangePat():
                self._borrow(place, False, span)
