"""MIR: a function as a graph of basic blocks over numbered locals.

Local 0 is the result and the arguments follow; a closure's first argument is itself, by value
or by reference as its kind says, and the rest are its own, untupled. Block 0 is the entry.
Types are generic, normalised and without regions. A panic aborts, so there are no unwind edges.

Every block is reachable, and blocks are numbered in reverse postorder. A temporary that is never
borrowed has no storage statements and lasts as long as the call. A call's destination overlaps
none of its arguments, and neither does an aggregate's its operands.
"""

from __future__ import annotations

from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import Def, Local
from oxidec.support.node import Node
from oxidec.typeck import thir
from oxidec.typeck.ty import GenericArgs, Term, Ty

RETURN_LOCAL = 0

# Places.


class Projection(Node):
    ty: Ty
    """The type of the place once this is applied."""


class Deref(Projection):
    pass


class Field(Projection):
    """`variant` is `None` unless the base is an enum."""

    index: int
    variant: int | None = None


class Index(Projection):
    local: int


class ConstantIndex(Projection):
    """From a slice pattern. `from_end` is never set for an array; the last element is then 1."""

    offset: int
    min_length: int
    from_end: bool


class Subslice(Projection):
    """All but the first `start` and the last `from_end` elements."""

    start: int
    from_end: int


class Place(Node):
    local: int
    projections: tuple[Projection, ...] = ()

    def project(self, projection: Projection) -> Place:
        return Place(self.local, (*self.projections, projection))

    @property
    def is_indirect(self) -> bool:
        return any(type(projection) is Deref for projection in self.projections)


# Operands.


class Copy(Node):
    place: Place
    span: Span


class Move(Node):
    place: Place
    span: Span


class Constant(Node):
    ty: Ty
    span: Span


class Scalar(Constant):
    """An integer (negative if it is), a `bool`, a `char`, or a float's bits."""

    value: int


class Bytes(Constant):
    """A `&str` or `&[u8; N]` literal."""

    value: bytes


class ZeroSized(Constant):
    """`()`, or a function item with the generic arguments that the user wrote."""

    written_args: GenericArgs | None = None


class ConstItem(Constant):
    """A named, associated, anonymous or inline constant."""

    definition: Def
    args: GenericArgs


class ConstParam(Constant):
    param: Term


class OffsetOf(Constant):
    container: Ty
    fields: list[int]


class Promoted(Constant):
    """A `'static` reference: the result of this body's `promoted[index]`, where overflow wraps."""

    index: int


class StaticAddress(Constant):
    """A `&T` to a static, or a `*mut T` to a mutable one."""

    definition: Def


Operand = Copy | Move | Constant

# Rvalues.


class Rvalue(Node):
    pass


class Use(Rvalue):
    operand: Operand


class Borrow(Rvalue):
    """`kind` is "shared", "mutable", "two_phase", "unique" (a capture) or "fake" (a guard's)."""

    kind: str
    place: Place


class RawBorrow(Rvalue):
    is_mutable: bool
    place: Place


class Len(Rvalue):
    """Of an array or slice; reads no element."""

    place: Place


class Discriminant(Rvalue):
    """The declared discriminant of the variant at `place`, in the enum's integer type."""

    place: Place


class UnaryOp(Rvalue):
    op: str
    operand: Operand


class BinaryOp(Rvalue):
    """`op` is as written. Division has been checked by an `Assert`.

    Overflow, of a shift's amount too, wraps, unless the evaluator or `--overflow-checks` objects.
    """

    op: str
    left: Operand
    right: Operand


class Cast(Rvalue):
    """`kind` is "as" (numbers and pointers), or a `thir.Coerce` kind other than "never"."""

    kind: str
    operand: Operand
    ty: Ty


class Aggregate(Rvalue):
    """A tuple, array, struct, enum or closure. For a union, `variant` is the field written."""

    ty: Ty
    variant: int
    operands: list[Operand]


class Repeat(Rvalue):
    ty: Ty
    operand: Operand


# Statements.


class Statement(Node):
    span: Span


class Assign(Statement):
    place: Place
    value: Rvalue


class StorageLive(Statement):
    local: int


class StorageDead(Statement):
    local: int


class FakeRead(Statement):
    """For the borrow checker only. `cause` is "let", "match", "guard", "index" or "mention"."""

    cause: str
    place: Place


class AscribeType(Statement):
    """For the borrow checker only: `place` has the annotation's type, or a subtype of it."""

    place: Place
    annotation: Ty
    is_invariant: bool


class UnrollHint(Statement):
    """Stands in the header of a loop marked `#[unroll]`."""

    count: Term


# Terminators.


class Terminator(Node):
    span: Span

    def successors(self) -> tuple[int, ...]:
        return ()


class Return(Terminator):
    pass


class Unreachable(Terminator):
    pass


class Goto(Terminator):
    target: int

    def successors(self) -> tuple[int, ...]:
        return (self.target,)


class FalseEdge(Terminator):
    """Goes to `target`; the borrow checker must assume that it may go to `imaginary`."""

    target: int
    imaginary: int

    def successors(self) -> tuple[int, ...]:
        return (self.target, self.imaginary)


class SwitchInt(Terminator):
    """`cases` pairs a value, negative if it is, with a block."""

    operand: Operand
    cases: list[tuple[int, int]]
    otherwise: int

    def successors(self) -> tuple[int, ...]:
        return (*[target for _, target in self.cases], self.otherwise)


class Call(Terminator):
    """Without a target it never returns.

    `origin` and `name_span` are those of `thir.Call`; "pattern" compares with a string pattern.
    """

    callee: Operand
    args: list[Operand]
    destination: Place
    target: int | None
    origin: str
    name_span: Span

    def successors(self) -> tuple[int, ...]:
        return () if self.target is None else (self.target,)


class Drop(Terminator):
    """Before elaboration, drops what is initialised of `place`; after it, all of it."""

    place: Place
    target: int
    is_replace: bool = False

    def successors(self) -> tuple[int, ...]:
        return (self.target,)


class Assert(Terminator):
    """Panics unless `condition` is `expected`.

    `check` is "bounds" (`operands` are the length and the index), "division_by_zero",
    "remainder_by_zero", "division_overflow" or "remainder_overflow".
    """

    condition: Operand
    expected: bool
    check: str
    operands: list[Operand]
    target: int

    def successors(self) -> tuple[int, ...]:
        return (self.target,)


# Bodies.


class BasicBlock(Node):
    statements: list[Statement]
    terminator: Terminator


class LocalDecl(Node):
    ty: Ty
    span: Span
    is_mutable: bool = True
    variable: Local | None = None
    """`None` for a temporary."""
    role: str | None = None
    """What a temporary is for, where a later phase must know:

    - "guard_ref": points to `variable`'s value while a match guard runs;
    - "static_ref": points to the static `static`;
    - "capture": becomes a field of a closure, and `span` is the use that decided how;
    - "fake_guard", "fake_index": holds a fake borrow of what a guard or an index must not change;
    - "eternal": is borrowed by a constant's or static's value, so it outlives the body;
    - "drop_flag".
    """
    annotation: Ty | None = None
    """The written type of a variable or a cast, if it names a region. `AscribeType` enforces it."""
    annotation_span: Span | None = None
    matched_span: Span | None = None
    """For a variable that a pattern takes out of a place: that place."""
    static: Def | None = None


class Body(Node):
    definition: Def
    span: Span
    locals: list[LocalDecl]
    arg_count: int
    blocks: list[BasicBlock]
    promoted: list[Body]
    captures: tuple[thir.Capture, ...] = ()
    has_errors: bool = False

    def type_of(self, place: Place) -> Ty:
        return place.projections[-1].ty if place.projections else self.locals[place.local].ty

    def operand_type(self, operand: Operand) -> Ty:
        return operand.ty if isinstance(operand, Constant) else self.type_of(operand.place)
