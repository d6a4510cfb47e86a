"""THIR: a body with every type known and everything implicit spelled out.

Auto-deref, auto-ref and coercions are nodes. Method calls and overloaded operators are calls of
the trait's function; `while`, `for`, `?`, ranges and destructuring assignment are gone. Default
binding modes are explicit `DerefPat`s. Types are normalised and their regions erased, but an
annotation keeps the regions that the user wrote, for the borrow checker: there, an erased region
or an `Infer` stands for "anything".
"""

from __future__ import annotations

from collections.abc import Collection

from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import Def, Local
from oxidec.support.node import Node
from oxidec.typeck.ty import FnPtr, GenericArgs, Term, Ty


class Expr(Node):
    span: Span
    ty: Ty


class Pat(Node):
    span: Span
    ty: Ty


# Patterns.


class WildPat(Pat):
    pass


class BindingPat(Pat):
    """`ty` is the matched value's type and `variable_ty` the variable's."""

    variable: Local
    variable_ty: Ty
    by_ref: bool | None
    """`None` binds by value; otherwise whether the reference is mutable."""
    is_mutable: bool
    subpattern: Pat | None


class FieldsPat(Pat):
    """A struct, union, tuple or enum variant. `variant` is `None` unless `ty` is an enum."""

    variant: int | None
    fields: list[tuple[int, Pat]]
    annotation: Ty | None = None
    """The type that its path names, if that has regions."""


class DerefPat(Pat):
    inner: Pat


class ConstPat(Pat):
    value: Expr
    """A `Literal` or a `NamedConst`."""


class RangePat(Pat):
    low: Expr | None
    high: Expr | None
    is_inclusive: bool


class SlicePat(Pat):
    """Matches an array or a slice. `rest` is present exactly when there is a `..`."""

    prefix: list[Pat]
    rest: Pat | None
    suffix: list[Pat]


class OrPat(Pat):
    alternatives: list[Pat]


# Values.


class Literal(Expr):
    """An `int` (also `bool` and `char`), a float's bits in its own type, or a string's bytes.

    A minus sign directly before a number is part of it.
    """

    value: int | bytes


class FnItem(Expr):
    """A function or constructor; `ty` is its `FnDef`."""

    written_args: GenericArgs | None = None


class NamedConst(Expr):
    """A constant item, a trait's or impl's associated constant, or an anonymous one."""

    definition: Def
    args: GenericArgs


class ConstParam(Expr):
    param: Term


class InlineConst(Expr):
    """`const { .. }`, whose own `Body` takes the enclosing item's generic arguments."""

    definition: Def
    args: GenericArgs


class OffsetOf(Expr):
    """`offset_of!`: `fields` are indexes, each into the type of the one before."""

    container: Ty
    fields: list[int]


class TupleExpr(Expr):
    fields: list[Expr]


class ArrayExpr(Expr):
    elements: list[Expr]


class Repeat(Expr):
    value: Expr


class AdtExpr(Expr):
    """Fields are in written order. A call of a tuple constructor is one of these too."""

    variant: int
    fields: list[tuple[int, Expr]]
    base: Expr | None = None
    is_call: bool = False


class ClosureExpr(Expr):
    """Its body is `thir_body(definition)`."""

    definition: Def
    is_move: bool


class ErrorExpr(Expr):
    pass


# Places.


class VarRef(Expr):
    """In a closure this may name a variable outside it, which a `Capture` then covers."""

    variable: Local


class StaticRef(Expr):
    definition: Def


class Field(Expr):
    base: Expr
    index: int


class Index(Expr):
    """Of an array or slice by a `usize`."""

    base: Expr
    index: Expr


class Deref(Expr):
    """Of a reference, raw pointer or box. `overloaded` names the trait whose call `base` is."""

    base: Expr
    overloaded: str | None = None


# Operations.


class Borrow(Expr):
    place: Expr
    is_mutable: bool
    is_two_phase: bool = False
    is_implicit: bool = False


class RawBorrow(Expr):
    place: Expr
    is_mutable: bool


class Unary(Expr):
    """`op` is `-` or `!`, on a primitive."""

    op: str
    operand: Expr


class Binary(Expr):
    """`op` is as written, on primitives or raw pointers."""

    op: str
    left: Expr
    right: Expr


class Logical(Expr):
    op: str
    left: Expr
    right: Expr


class Cast(Expr):
    """An `as` between numbers, fieldless enums, raw pointers and function pointers.

    Where `operand` already has the type, whatever it is, this just uses its value.
    """

    operand: Expr


class Coerce(Expr):
    """`kind` is "never", "unsize", "mut_to_const", "array_to_pointer", "reify_fn",
    "closure_to_fn", "unsafe_fn" or "opaque", which is between an `impl Trait` and the type behind
    it. References coerce by `Deref` and a borrow instead."""

    kind: str
    operand: Expr


class Ascribe(Expr):
    """`operand` has the type that the user wrote in a cast or a path."""

    operand: Expr
    annotation: Ty


class Assign(Expr):
    place: Expr
    value: Expr


class AssignOp(Expr):
    """`op` has no `=`. Both sides are primitives."""

    op: str
    place: Expr
    value: Expr


class Call(Expr):
    """`callee` has a `FnDef` or `FnPtr` type; a closure is called through its `Fn*` trait.

    `origin` is "call", "method", "operator", "closure", "deref", "index", "for" or "?".
    `name_span` is the method's name, or else the callee or operator.
    """

    callee: Expr
    args: list[Expr]
    origin: str
    name_span: Span


# Control.


class Target(Node):
    """A loop or labelled block that can be left."""


class Let(Expr):
    """A condition that binds: only under `If`, a guard, or a `&&` below them."""

    pattern: Pat
    scrutinee: Expr


class If(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr | None


class Arm(Node):
    span: Span
    pattern: Pat
    guard: Expr | None
    body: Expr


class Match(Expr):
    """`origin` is "match", "for" (the one around the loop), "for_next" or "?"."""

    scrutinee: Expr
    arms: list[Arm]
    origin: str = "match"


class Loop(Expr):
    target: Target
    body: Expr
    unroll: Term | None = None
    """The count of `#[unroll]`, where 0 means fully."""


class LetStmt(Node):
    span: Span
    pattern: Pat
    annotation: Ty | None
    annotation_span: Span | None
    value: Expr | None
    otherwise: Expr | None


class Block(Expr):
    statements: list[LetStmt | Expr]
    tail: Expr | None
    is_unsafe: bool = False
    target: Target | None = None


class Break(Expr):
    target: Target
    value: Expr | None


class Continue(Expr):
    target: Target


class Return(Expr):
    value: Expr | None


# Bodies.


class Capture(Node):
    """One field of a closure: a variable, or a place inside one."""

    variable: Local
    projections: tuple[int | None, ...]
    """Field indexes, and `None` for a dereference."""
    ty: Ty
    """The place's type; the field holds a reference to it unless `mode` is "value"."""
    mode: str
    """ "value", "shared", "unique" or "mutable"."""
    is_mutable: bool
    """Whether the closure's body may assign to the place."""
    use_span: Span
    """The use that decided `mode`."""


class BodyParam(Node):
    pattern: Pat
    ty_span: Span | None


class Body(Node):
    definition: Def
    params: list[BodyParam]
    value: Expr
    return_ty: Ty
    has_errors: bool
    """Set when any part has an error, of any earlier phase too. Such a body gets no MIR."""
    nested: list[Def]
    """The closures and inline constants directly inside."""
    hidden_types: dict[Def, Ty]
    """What each `impl Trait` of the return type stands for."""
    closure_ty: Ty | None = None
    captures: tuple[Capture, ...] = ()
    declared_signature: FnPtr | None = None
    """A closure's, with the bound and written regions from its annotations or expected bound."""
    elided_reborrows: Collection[Span] = ()
    """Where a shared reference `r` is copied, in place of the `&*r` that rustc's errors name."""
    matched: tuple[Capture, ...] = ()
    """What a closure only matches on, as in `let _ = x`. It is not captured, but needs a value."""
