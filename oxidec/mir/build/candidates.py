"""Flattens a pattern into the tests that a place must pass and the variables that it then binds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.build import places
from oxidec.mir.build.bindings import Binding, annotate_place
from oxidec.mir.build.builder import Builder
from oxidec.mir.types import is_enum
from oxidec.support.node import Node
from oxidec.typeck import thir
from oxidec.typeck.collect import adt_def
from oxidec.typeck.ty import Array, Float, Ref

SWITCHES = ("variant", "integer", "length")
"""The kinds of test whose outcomes, on one place, exclude each other."""


class Test(Node):
    """`expected` depends on `kind`:

    - "variant": its index; "integer": the value; "length" and "min_length": the count;
    - "equal": a float's or string's `Literal`; "range": the `RangePat`;
    - "or": a `Candidate` for each alternative.
    """

    kind: str
    place: mir.Place
    expected: Any
    span: Span
    inner: list[Test]
    """Those that make sense only once this has passed."""


class Candidate(Node):
    """One way for an arm to match. Those that stand for alternatives are its `children`."""

    tests: list[Test]
    bindings: list[Binding]
    has_guard: bool
    children: list[Candidate]
    matched: int = -1
    """For a leaf: the block reached once it has passed its tests."""
    resume: int = -1
    """For a leaf: where matching goes on if its guard fails."""

    def leaves(self) -> Iterator[Candidate]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()


class Flattener:
    """Within one flattener equal places are one object, so tests compare them with `is`."""

    def __init__(self, b: Builder) -> None:
        self._b = b
        self._places: dict[tuple[mir.Place, object], mir.Place] = {}

    def candidate(self, pattern: thir.Pat, place: mir.Place, has_guard: bool) -> Candidate:
        candidate = Candidate([], [], has_guard, [])
        self._add(pattern, place, candidate.tests, candidate)
        return candidate

    def _project(self, base: mir.Place, key: object, projection: mir.Projection) -> mir.Place:
        if (base, key) not in self._places:
            self._places[base, key] = places.project(self._b, base, projection)
        return self._places[base, key]

    def _add(self, pattern: thir.Pat, place: mir.Place, tests: list[Test], into: Candidate) -> None:
        span = pattern.span
        if type(pattern) is thir.BindingPat:
            # What follows the `@` is bound first, so that it can be copied before the whole moves.
            if pattern.subpattern is not None:
                self._add(pattern.subpattern, place, tests, into)
            into.bindings.append(Binding(pattern, place))
        elif type(pattern) is thir.FieldsPat:
            annotate_place(self._b, pattern.annotation, place, span)
            if is_enum(pattern.ty) and len(adt_def(pattern.ty.head).variants) > 1:
                tests.append(Test("variant", place, pattern.variant, span, []))
                tests = tests[-1].inner
            for index, field in pattern.fields:
                projection = mir.Field(field.ty, index, pattern.variant)
                inner = self._project(place, (pattern.variant, index), projection)
                self._add(field, inner, tests, into)
        elif type(pattern) is thir.DerefPat:
            inner = self._project(place, None, mir.Deref(pattern.inner.ty))
            self._add(pattern.inner, inner, tests, into)
        elif type(pattern) is thir.ConstPat:
            literal = pattern.value
            assert type(literal) is thir.Literal
            if type(pattern.ty) in (Float, Ref):
                tests.append(Test("equal", place, literal, span, []))
            else:
                tests.append(Test("integer", place, literal.value, span, []))
        elif type(pattern) is thir.RangePat:
            tests.append(Test("range", place, pattern, span, []))
        elif type(pattern) is thir.SlicePat:
            self._add_elements(pattern, place, tests, into)
        elif type(pattern) is thir.OrPat:
            each = [self.candidate(one, place, into.has_guard) for one in pattern.alternatives]
            tests.append(Test("or", place, each, span, []))

    def _add_elements(
        self, pattern: thir.SlicePat, place: mir.Place, tests: list[Test], into: Candidate
    ) -> None:
        before, after = len(pattern.prefix), len(pattern.suffix)
        length = places.known_length(pattern.ty)
        least = before + after if length is None else length
        if type(pattern.ty) is not Array and (least or pattern.rest is None):
            kind = "length" if pattern.rest is None else "min_length"
            tests.append(Test(kind, place, least, pattern.span, []))
            tests = tests[-1].inner

        def add_element(element: thir.Pat, offset: int, from_end: bool) -> None:
            projection = mir.ConstantIndex(element.ty, offset, least, from_end)
            inner = self._project(place, (offset, least, from_end), projection)
            self._add(element, inner, tests, into)

        for offset, element in enumerate(pattern.prefix):
            add_element(element, offset, False)
        if pattern.rest is not None:
            rest = places.project(self._b, place, mir.Subslice(pattern.rest.ty, before, after))
            self._add(pattern.rest, rest, tests, into)
        for position, element in enumerate(pattern.suffix):
            if length is None:
                add_element(element, after - position, True)
            else:
                add_element(element, length - after + position, False)
