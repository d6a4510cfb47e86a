"""The abstract syntax of Rust, editions 2021 and 2024.

The tree is a tree: no node is shared, so the resolver may write on it. The slots that it fills
(`res`, `unresolved`, `traits`, `target`, `consts`, `definition`) come last, and start empty.

Parentheses leave no node; they widen the span of what they enclose. An `Error*` node stands for
syntax that was already reported, so later phases stay silent about it. Hygiene is
`ident.span.context`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from oxidec.diagnostics.span import Span
from oxidec.parser.tokens import Group, TokenTree
from oxidec.support.node import Node

# Names, literals and attributes


class Ident(Node):
    """`name` has no `r#`. It may be `self`, `Self`, `super`, `crate`, `$crate` or `_`."""

    span: Span
    name: str


class Lifetime(Node):
    """`name` includes the quote: `'a`, `'static`, `'_`."""

    span: Span
    name: str
    res: Any = None


class Label(Node):
    span: Span
    name: str


LitKind = Literal["int", "float", "bool", "char", "byte", "str", "byte_str", "c_str"]


class Lit(Node):
    """A literal's meaning.

    `value` is an `int` for int and byte, a `bool`, a `str` for char and str, and `bytes` for
    byte_str and c_str (without the final NUL). A float keeps its decimal text, without `_`, so
    that it is rounded once, to its own type. `1f32` is a float.
    """

    span: Span
    kind: LitKind
    value: Any
    suffix: str | None = None


class MetaItem(Node):
    """The conventional reading of an attribute, or of one entry of its list.

    `name` joins a path's segments with `::`, and is empty for a bare literal. `name = literal`
    and a bare literal have a `value`; `name(...)` has `items`. `tokens` is what follows the `=`,
    or is inside the delimiters, or, with an empty name, is the whole entry; so forms that are no
    conventional meta item, such as `block = (16, 16)`, can still be read.
    """

    span: Span
    name: str
    value: Lit | None
    items: list[MetaItem] | None
    tokens: list[TokenTree]

    @property
    def is_word(self) -> bool:
        return bool(self.name) and self.items is None and not self.tokens

    @property
    def string(self) -> str | None:
        value = self.value
        return value.value if value is not None and value.kind == "str" else None

    def find(self, name: str) -> MetaItem | None:
        return next((item for item in self.items or () if item.name == name), None)


class Attribute(Node):
    """`#[path args]`. `args` is empty, one group, or `=` and an expression's tokens.

    A doc comment is `#[doc = "..."]`. The inner attributes of an item's body or of a function's
    are in that item's `attrs`, after the outer ones. `#[unsafe(x)]` is `x`, with `is_unsafe`.
    """

    span: Span
    path: Path
    args: list[TokenTree]
    is_inner: bool = False
    is_unsafe: bool = False
    consts: Any = ()

    @property
    def name(self) -> str:
        """The last segment: `kernel` for `#[cuda_device::kernel]`."""
        return self.path.segments[-1].ident.name

    def meta(self) -> MetaItem:
        from oxidec.parser.meta import attribute_meta

        return attribute_meta(self)

    def items(self) -> list[MetaItem]:
        """The entries of `#[name(a, b = 1)]`; none for another form."""
        return self.meta().items or []

    def string(self) -> str | None:
        """The text of `#[name = "text"]`."""
        return self.meta().string


def find_attribute(attrs: list[Attribute], name: str) -> Attribute | None:
    for attr in attrs:
        if attr.path.segments[-1].ident.name == name:
            return attr
    return None


# The five kinds of syntax that a macro can stand for


class Type(Node):
    span: Span


class Pat(Node):
    span: Span


class Expr(Node):
    span: Span


class Stmt(Node):
    span: Span


class Item(Node):
    """Also an associated or foreign item. `span` starts at the visibility, after the attributes."""

    span: Span
    attrs: list[Attribute]
    vis: Visibility | None

    if TYPE_CHECKING:
        # Each subclass declares the slot, since a field with a default must come last.
        @property
        def definition(self) -> Any: ...

        @definition.setter
        def definition(self, value: Any) -> None: ...


class MacroCall(Node):
    span: Span
    path: Path
    args: Group


class AnonConst(Node):
    """An array length, a const argument or default, or a discriminant."""

    span: Span
    value: Expr
    definition: Any = None


# Paths


class Path(Node):
    """`a::b::<T>::c`, or `::a` if `is_global`.

    `<T as a::Trait>::Item` has the segments `a`, `Trait`, `Item` and `qself.position == 2`;
    `<T>::Item` has the segment `Item` and position 0. `res` is what the leading segments mean, and
    the last `unresolved` segments are relative to that type.
    """

    span: Span
    segments: list[PathSegment]
    is_global: bool = False
    qself: QSelf | None = None
    res: Any = None
    unresolved: int = 0

    @property
    def as_ident(self) -> Ident | None:
        """The name, if the path is one plain name."""
        if len(self.segments) != 1 or self.is_global or self.qself or self.segments[0].args:
            return None
        return self.segments[0].ident

    @property
    def text(self) -> str:
        """The segments' names, for messages."""
        return "::".join([segment.ident.name for segment in self.segments])


class QSelf(Node):
    span: Span
    ty: Type
    position: int


class PathSegment(Node):
    span: Span
    ident: Ident
    args: GenericArgs | None = None
    traits: Any = None


class GenericArgs(Node):
    """`<'a, T, 3, Item = U>`. A const argument that is a bare name is a `PathType` here.

    `Fn(A, B) -> C` is `is_parenthesized`, and is held as `<(A, B), Output = C>`.
    """

    span: Span
    args: list[GenericArg]
    constraints: list[AssocConstraint]
    is_parenthesized: bool = False


GenericArg: TypeAlias = Lifetime | Type | AnonConst


class AssocConstraint(Node):
    """`Item = ty`, or else `Item: bounds`."""

    span: Span
    ident: Ident
    args: GenericArgs | None
    ty: Type | None
    bounds: list[Bound]


# Generics


class TraitBound(Node):
    """`for<'a> Trait<'a>`, or `?Sized` if `is_maybe`."""

    span: Span
    path: Path
    bound_params: list[GenericParam]
    is_maybe: bool = False


class UseBound(Node):
    """`use<'a, T>` on an `impl Trait`."""

    span: Span
    args: list[Lifetime | Path]


Bound: TypeAlias = TraitBound | Lifetime | UseBound


class LifetimeParam(Node):
    span: Span
    attrs: list[Attribute]
    ident: Ident
    bounds: list[Bound]
    definition: Any = None


class TypeParam(Node):
    span: Span
    attrs: list[Attribute]
    ident: Ident
    bounds: list[Bound]
    default: Type | None
    definition: Any = None


class ConstParam(Node):
    span: Span
    attrs: list[Attribute]
    ident: Ident
    ty: Type
    default: AnonConst | None
    definition: Any = None


GenericParam: TypeAlias = LifetimeParam | TypeParam | ConstParam


class BoundPredicate(Node):
    """`for<'a> ty: bounds`."""

    span: Span
    bound_params: list[GenericParam]
    ty: Type
    bounds: list[Bound]


class RegionPredicate(Node):
    """`'a: 'b + 'c`."""

    span: Span
    lifetime: Lifetime
    bounds: list[Bound]


WherePredicate: TypeAlias = BoundPredicate | RegionPredicate


class Generics(Node):
    """Without a parameter list, `span` is the empty place where one would go."""

    span: Span
    params: list[GenericParam]
    predicates: list[WherePredicate]


# Types


class PathType(Type):
    path: Path


class RefType(Type):
    lifetime: Lifetime | None
    is_mut: bool
    ty: Type


class PtrType(Type):
    is_mut: bool
    ty: Type


class SliceType(Type):
    element: Type


class ArrayType(Type):
    element: Type
    length: AnonConst


class TupleType(Type):
    elements: list[Type]


class FnPtrType(Type):
    """`abi` is `None` without `extern`, and `"C"` for a bare one."""

    bound_params: list[GenericParam]
    is_unsafe: bool
    abi: str | None
    inputs: list[Type]
    output: Type | None
    is_variadic: bool = False


class ImplTraitType(Type):
    bounds: list[Bound]
    definition: Any = None


class TraitObjectType(Type):
    """`has_dyn` is false for a bare `A + B`, which is error E0782."""

    bounds: list[Bound]
    has_dyn: bool = True


class NeverType(Type):
    pass


class InferType(Type):
    pass


class MacroType(Type):
    call: MacroCall


class ErrorType(Type):
    pass


# Patterns


class WildPat(Pat):
    pass


class RestPat(Pat):
    """`..` among the elements of a tuple, tuple struct or slice; in a slice also after `x @`."""


class IdentPat(Pat):
    """A binding, or a unit struct, variant or constant. `is_mut` with `by_ref` is `ref mut`."""

    ident: Ident
    by_ref: bool = False
    is_mut: bool = False
    subpattern: Pat | None = None
    res: Any = None


class LitPat(Pat):
    """`expr` is a `LitExpr`, or a `UnaryExpr` that negates one. A macro may put any there."""

    expr: Expr


class RangePat(Pat):
    """Each end is as in `LitPat`, or is a `PathExpr`."""

    start: Expr | None
    end: Expr | None
    is_inclusive: bool


class PathPat(Pat):
    path: Path


class TupleStructPat(Pat):
    path: Path
    elements: list[Pat]


class PatField(Node):
    """A tuple field's `ident` is its number, as text."""

    span: Span
    attrs: list[Attribute]
    ident: Ident
    pat: Pat
    is_shorthand: bool = False


class StructPat(Pat):
    path: Path
    fields: list[PatField]
    has_rest: bool


class TuplePat(Pat):
    elements: list[Pat]


class SlicePat(Pat):
    elements: list[Pat]


class RefPat(Pat):
    is_mut: bool
    pat: Pat


class OrPat(Pat):
    alternatives: list[Pat]


class MacroPat(Pat):
    call: MacroCall


class ErrorPat(Pat):
    pass


# Statements


class LetStmt(Stmt):
    attrs: list[Attribute]
    pat: Pat
    ty: Type | None
    init: Expr | None
    else_block: Block | None = None


class ExprStmt(Stmt):
    """`attrs` are those before the expression, such as `#[unroll]` on a loop."""

    attrs: list[Attribute]
    expr: Expr
    has_semicolon: bool


class ItemStmt(Stmt):
    item: Item


class MacroStmt(Stmt):
    """A macro call that is a whole statement, or ends a block. It expands to statements.

    If `has_semicolon`, the last of them gets one.
    """

    attrs: list[Attribute]
    call: MacroCall
    has_semicolon: bool


class Block(Node):
    """Empty statements are dropped. `attrs` are inner ones; a function's move to the function.

    A syntax error takes the rest of its block with it, and leaves an `ErrorExpr` as the tail.
    """

    span: Span
    stmts: list[Stmt]
    attrs: list[Attribute]

    @property
    def tail(self) -> Expr | None:
        """The block's value: the expression of the last of `stmts`, if it has no semicolon."""
        last = self.stmts[-1] if self.stmts else None
        return last.expr if type(last) is ExprStmt and not last.has_semicolon else None


# Expressions


class LitExpr(Expr):
    lit: Lit


class PathExpr(Expr):
    path: Path


class UnaryExpr(Expr):
    """`op` is `-`, `!` or `*`."""

    op: str
    operand: Expr


class BorrowExpr(Expr):
    """`&x` and `&mut x`; `&raw const x` and `&raw mut x` if `is_raw`."""

    is_mut: bool
    operand: Expr
    is_raw: bool = False


class BinaryExpr(Expr):
    """`op` is the operator's text, `&&` and `||` included."""

    op: str
    op_span: Span
    left: Expr
    right: Expr


class AssignExpr(Expr):
    """A destructuring assignment keeps `left` as an expression, with `_` and `..` in it."""

    op_span: Span
    left: Expr
    right: Expr


class AssignOpExpr(Expr):
    """`op` is the operator without its `=`."""

    op: str
    op_span: Span
    left: Expr
    right: Expr


class CastExpr(Expr):
    operand: Expr
    ty: Type


class RangeExpr(Expr):
    start: Expr | None
    end: Expr | None
    is_inclusive: bool


class CallExpr(Expr):
    callee: Expr
    args: list[Expr]


class MethodCallExpr(Expr):
    receiver: Expr
    segment: PathSegment
    args: list[Expr]


class FieldExpr(Expr):
    """A tuple field's `ident` is its number, as text."""

    base: Expr
    ident: Ident


class IndexExpr(Expr):
    base: Expr
    index: Expr
    brackets_span: Span


class TryExpr(Expr):
    operand: Expr


class AwaitExpr(Expr):
    operand: Expr


class TupleExpr(Expr):
    elements: list[Expr]


class ArrayExpr(Expr):
    elements: list[Expr]


class RepeatExpr(Expr):
    element: Expr
    count: AnonConst


class ExprField(Node):
    """The shorthand `x` has the value `x` spelled out."""

    span: Span
    attrs: list[Attribute]
    ident: Ident
    value: Expr
    is_shorthand: bool = False


class StructExpr(Expr):
    """`rest_span` is a `..` without a base, which only a destructuring assignment allows."""

    path: Path
    fields: list[ExprField]
    base: Expr | None = None
    rest_span: Span | None = None


class BlockExpr(Expr):
    block: Block
    label: Label | None = None
    is_unsafe: bool = False


class ConstBlockExpr(Expr):
    block: Block
    definition: Any = None


class AsyncBlockExpr(Expr):
    block: Block
    is_move: bool


class LetExpr(Expr):
    """Only in a condition or guard, alone or in a chain of `&&`."""

    pat: Pat
    scrutinee: Expr


class IfExpr(Expr):
    """`else_branch` is a `BlockExpr` or an `IfExpr`."""

    condition: Expr
    then_block: Block
    else_branch: Expr | None


class Arm(Node):
    span: Span
    attrs: list[Attribute]
    pat: Pat
    guard: Expr | None
    body: Expr


class MatchExpr(Expr):
    scrutinee: Expr
    arms: list[Arm]


class LoopExpr(Expr):
    body: Block
    label: Label | None = None


class WhileExpr(Expr):
    condition: Expr
    body: Block
    label: Label | None = None


class ForExpr(Expr):
    pat: Pat
    iterable: Expr
    body: Block
    label: Label | None = None


class BreakExpr(Expr):
    label: Label | None
    value: Expr | None
    target: Any = None


class ContinueExpr(Expr):
    label: Label | None
    target: Any = None


class ReturnExpr(Expr):
    value: Expr | None


class Param(Node):
    """Only a closure's parameter may lack a type.

    A `self` parameter `is_self`: it binds `self`, and a shorthand has its type spelled out as
    `Self`, `&'a Self` or `&'a mut Self`.
    """

    span: Span
    attrs: list[Attribute]
    pat: Pat
    ty: Type | None
    is_self: bool = False


class ClosureExpr(Expr):
    """`head_span` runs to the closing bar, or to the end of the return type."""

    head_span: Span
    params: list[Param]
    output: Type | None
    body: Expr
    is_move: bool = False
    is_async: bool = False
    definition: Any = None


class UnderscoreExpr(Expr):
    """`_`: the left of a destructuring assignment, or an array length to infer."""


class OffsetOfExpr(Expr):
    """What `offset_of!(ty, a.b)` expands to."""

    ty: Type
    fields: list[Ident]


class AttributedExpr(Expr):
    """Attributes on an expression that is no statement, such as an argument. It means `expr`."""

    attrs: list[Attribute]
    expr: Expr


class MacroExpr(Expr):
    call: MacroCall


class ErrorExpr(Expr):
    unreported: Any = None
    """A diagnostic for the resolver to emit, unless `cfg` removes this first."""


# Items


class Visibility(Node):
    """`pub`; or with a `path`, `pub(crate)`, `pub(self)`, `pub(super)` or `pub(in path)`.

    Where none is written, the `vis` of an item or field is `None`.
    """

    span: Span
    path: Path | None = None


class FnSig(Node):
    """`span` is the header, from the visibility to the return type. `abi` is as in `FnPtrType`."""

    span: Span
    params: list[Param]
    output: Type | None
    is_const: bool = False
    is_async: bool = False
    is_unsafe: bool = False
    is_safe: bool = False
    abi: str | None = None
    is_variadic: bool = False

    @property
    def has_self(self) -> bool:
        return bool(self.params) and self.params[0].is_self


class Fn(Item):
    ident: Ident
    generics: Generics
    sig: FnSig
    body: Block | None
    definition: Any = None


class FieldDef(Node):
    """A tuple field has no `ident`."""

    span: Span
    attrs: list[Attribute]
    vis: Visibility | None
    ident: Ident | None
    ty: Type
    definition: Any = None


Shape = Literal["named", "tuple", "unit"]


class Struct(Item):
    ident: Ident
    generics: Generics
    shape: Shape
    fields: list[FieldDef]
    definition: Any = None


class Union(Item):
    ident: Ident
    generics: Generics
    fields: list[FieldDef]
    definition: Any = None


class Variant(Node):
    span: Span
    attrs: list[Attribute]
    ident: Ident
    shape: Shape
    fields: list[FieldDef]
    discriminant: AnonConst | None
    vis: Visibility | None = None
    definition: Any = None


class Enum(Item):
    ident: Ident
    generics: Generics
    variants: list[Variant]
    definition: Any = None


class Const(Item):
    """`ident` may be `_`."""

    ident: Ident
    ty: Type
    value: Expr | None
    definition: Any = None


class Static(Item):
    ident: Ident
    is_mut: bool
    ty: Type
    value: Expr | None
    is_safe: bool = False
    definition: Any = None


class TyAlias(Item):
    """Also an associated type, which may have `bounds` and lack `ty`."""

    ident: Ident
    generics: Generics
    bounds: list[Bound]
    ty: Type | None
    definition: Any = None


class Trait(Item):
    ident: Ident
    generics: Generics
    supertraits: list[Bound]
    items: list[Item]
    is_unsafe: bool = False
    is_auto: bool = False
    definition: Any = None


class Impl(Item):
    """`header_span` runs from the start to the end of `self_ty`."""

    header_span: Span
    generics: Generics
    trait_ref: Path | None
    self_ty: Type
    items: list[Item]
    is_unsafe: bool = False
    is_negative: bool = False
    definition: Any = None


class Mod(Item):
    """`items` is `None` for `mod name;`, until the resolver loads the file."""

    ident: Ident
    items: list[Item] | None
    definition: Any = None


class ForeignMod(Item):
    abi: str
    items: list[Item]
    is_unsafe: bool = False
    definition: Any = None


class UseTree(Node):
    """`prefix`, `prefix as rename`, `prefix::*` or `prefix::{children}`.

    The prefix of a glob or list may have no segments.
    """

    span: Span
    prefix: Path
    kind: Literal["simple", "glob", "nested"]
    rename: Ident | None
    children: list[UseTree]


class Use(Item):
    tree: UseTree
    definition: Any = None


class ExternCrate(Item):
    ident: Ident
    rename: Ident | None
    definition: Any = None


class MacroRules(Item):
    ident: Ident
    body: Group
    definition: Any = None


class MacroItem(Item):
    call: MacroCall
    definition: Any = None


class ErrorItem(Item):
    """An item that did not parse. Names that it may have declared are not worth reporting.

    `ident` is its name, where that much was readable.
    """

    ident: Ident | None
    definition: Any = None


class File(Node):
    """`attrs` are the inner attributes at the top."""

    span: Span
    attrs: list[Attribute]
    items: list[Item]
