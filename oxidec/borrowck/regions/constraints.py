"""The constraints on one body's regions, each with the reason that an error would give for it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Literal

from oxidec.diagnostics.span import Span
from oxidec.support.node import Node
from oxidec.typeck.traits import ParamEnv
from oxidec.typeck.ty import ERASED, HAS_REGION, STATIC, BoundRegion, RegionVar, Term, Ty

Category = Literal[
    "return",
    "opaque",
    "constant",
    "annotation",
    "cast",
    "argument",
    "assignment",
    "field",
    "capture",
    "generic argument",
    "predicate",
    "boring",
]


class Cause(Node):
    category: Category
    span: Span
    detail: Span | None = None
    """The bound, for "predicate"; the captured variable, for "capture"."""
    is_from_closure: bool = False


class TypeTest(Node):
    """A type parameter or an alias must outlive `region`, which can only be checked afterwards."""

    subject: Ty
    region: Term
    cause: Cause


class Placeholder(Node):
    """Stands for every lifetime at once, where a higher-ranked type or bound is required."""

    cause: Cause
    origin: Term


HAS_UNDECIDED = 1 << 8


class Undecided(Term):
    """A function pointer or trait object of which it is not yet known which regions it binds.

    Erasure makes `for<'a> fn(&'a u8)` and `fn(&'b u8)` look alike, so such a type takes its shape
    from the first one that it is related to. The only argument is the erased type.
    """

    __slots__ = ()
    own_flags = HAS_REGION | HAS_UNDECIDED


class Constraints:
    """`numbers` is shared with the enclosing body, so a closure can name its creator's regions."""

    def __init__(self, env: ParamEnv, numbers: Iterator[int]) -> None:
        self.env = env
        self.numbers = numbers
        self.edges: dict[Term, list[tuple[Term, Cause]]] = {}
        """For each region, those that it must outlive."""
        self.type_tests: list[TypeTest] = []
        self.placeholders: dict[Term, Placeholder] = {}
        self.count = 0
        """Of edges and type tests."""
        self.shapes: dict[Term, Ty] = {}
        """What each `Undecided` has turned out to be."""
        self.waiting: dict[Term, list[Callable[[], None]]] = {}
        """Relations between two `Undecided` types, under both."""
        self.deferred: list[Callable[[], None]] = []
        """Work on `Undecided` types, which waits for all relations to have had their say."""
        self.is_finishing = False
        self.proved: dict[Term, Cause | None] = {}
        """Goals, with the cause of the last proof, or `None` if they need no constraint."""

    def new_region(self, _: Term | None = None) -> Term:
        return RegionVar.make(next(self.numbers))

    def shape_of(self, ty: Ty) -> Ty:
        return self.shapes.get(ty, ty)

    def placeholder_maker(self, cause: Cause, origin: Term) -> Callable[[Term], Term]:
        def make(_: Term) -> Term:
            region = self.new_region()
            self.placeholders[region] = Placeholder(cause, origin)
            return region

        return make

    def outlive(self, longer: Term, shorter: Term, cause: Cause) -> None:
        if longer is shorter or longer is STATIC or _is_ignored(longer) or _is_ignored(shorter):
            return
        self.edges.setdefault(longer, []).append((shorter, cause))
        self.count += 1

    def test_type(self, subject: Ty, region: Term, cause: Cause) -> None:
        if not _is_ignored(region):
            self.type_tests.append(TypeTest(subject, region, cause))
            self.count += 1


def _is_ignored(region: Term) -> bool:
    return region is ERASED or type(region) is BoundRegion or not region.flags & HAS_REGION
