"""Terms: types, constants, regions and predicates, in one shape.

Every term is a class, a hashable `head` and a tuple of child terms, `args`. Two terms have the
same constructor when class and head agree, so substituting, erasing and unifying are each
written once. Terms are interned: compare them with `is`.

Generic arguments are one flat tuple: the parent's first, a trait's `Self` at index 0, lifetimes
included. Every lifetime of a function, elided or not, is one of its generic parameters. Bodies
are inferred with all regions erased; the borrow checker puts them back.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, Self, TypeVar, cast

from oxidec.resolve.defs import Def

HAS_PARAM = 1
HAS_INFER = 2
HAS_ALIAS = 4
HAS_ERROR = 8
HAS_REGION = 16
"""Set for any region but the erased one."""
HAS_REGION_PARAM = 32

_interned: dict[tuple[type, Any, tuple[Term, ...]], Any] = {}


class Term:
    __slots__ = ("args", "flags", "head")
    own_flags: ClassVar[int] = 0

    head: Any
    args: tuple[Term, ...]
    flags: int

    @classmethod
    def make(cls, head: Any = None, args: tuple[Term, ...] = ()) -> Self:
        key = (cls, head, args)
        term: Self | None = _interned.get(key)
        if term is None:
            term = _interned[key] = cls()
            term.head, term.args = head, args
            flags = cls.own_flags
            for arg in args:
                flags |= arg.flags
            term.flags = flags
        return term

    def with_args(self, args: tuple[Term, ...]) -> Self:
        return self.make(self.head, args)

    def walk(self) -> Iterator[Term]:
        """This term and each distinct one inside it."""
        pending, seen = [self], {self}
        while pending:
            term = pending.pop()
            yield term
            fresh = [arg for arg in dict.fromkeys(term.args) if arg not in seen]
            seen.update(fresh)
            pending += reversed(fresh)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.make, (self.head, self.args)

    def __repr__(self) -> str:
        inside = [repr(part) for part in (self.head, *self.args) if part is not None]
        return f"{type(self).__name__}({', '.join(inside)})"


GenericArgs = tuple[Term, ...]
T = TypeVar("T", bound=Term)


class Item(Term):
    """A definition applied to its generic arguments."""

    __slots__ = ()

    @property
    def definition(self) -> Def:
        return cast(Def, self.head)


# Leaves that stand for a type or a constant alike.


class Param(Term):
    """A type or const parameter. The head is its index and name."""

    __slots__ = ()
    own_flags = HAS_PARAM

    @property
    def index(self) -> int:
        return cast(int, self.head[0])

    @property
    def name(self) -> str:
        return cast(str, self.head[1])


class Infer(Term):
    """An inference variable. The head is its kind ("type", "int", "float", "const") and number."""

    __slots__ = ()
    own_flags = HAS_INFER


class Error(Term):
    """Stands where an error has been reported, and agrees with everything."""

    __slots__ = ()
    own_flags = HAS_ERROR


# Types.

Ty = Term


class Primitive(Term):
    """`bool`, `char`, `str` or `!`. The head is its name."""

    __slots__ = ()


class Int(Term):
    """The head is its name, its width in bits and whether it is signed."""

    __slots__ = ()

    @property
    def bits(self) -> int:
        return cast(int, self.head[1])

    @property
    def is_signed(self) -> bool:
        return cast(bool, self.head[2])

    @property
    def min(self) -> int:
        return -(1 << self.bits - 1) if self.is_signed else 0

    @property
    def max(self) -> int:
        return (1 << self.bits - self.is_signed) - 1

    def wrap(self, value: int) -> int:
        return (value - self.min) % (1 << self.bits) + self.min


class Float(Term):
    """The head is its name and its width in bits."""

    __slots__ = ()

    @property
    def bits(self) -> int:
        return cast(int, self.head[1])


class Adt(Item):
    __slots__ = ()


class Pointer(Term):
    """The head is whether it is mutable, and the last argument is the pointee."""

    __slots__ = ()

    @property
    def is_mutable(self) -> bool:
        return cast(bool, self.head)

    @property
    def pointee(self) -> Ty:
        return self.args[-1]


class Ref(Pointer):
    __slots__ = ()

    @property
    def region(self) -> Term:
        return self.args[0]


class RawPtr(Pointer):
    __slots__ = ()


class Slice(Term):
    __slots__ = ()

    @property
    def element(self) -> Ty:
        return self.args[0]


class Array(Term):
    __slots__ = ()

    @property
    def element(self) -> Ty:
        return self.args[0]

    @property
    def length(self) -> Term:
        return self.args[1]


class Tuple(Term):
    __slots__ = ()


class FnDef(Item):
    """The zero-sized type of one function, or of a tuple struct's or variant's constructor."""

    __slots__ = ()


class FnPtr(Term):
    """A function pointer, and so also a signature. The head is its unsafety and its ABI."""

    __slots__ = ()

    @property
    def is_unsafe(self) -> bool:
        return cast(bool, self.head[0])

    @property
    def inputs(self) -> tuple[Ty, ...]:
        return self.args[:-1]

    @property
    def output(self) -> Ty:
        return self.args[-1]


class Closure(Item):
    """Its arguments are the enclosing item's, then its kind, signature and captured types."""

    __slots__ = ()

    @property
    def parent_args(self) -> GenericArgs:
        return self.args[:-3]

    @property
    def kind(self) -> Term:
        """`FN`, `FN_MUT` or `FN_ONCE`; a variable until captures have been analysed."""
        return self.args[-3]

    @property
    def signature(self) -> FnPtr:
        return cast(FnPtr, self.args[-2])

    @property
    def upvars(self) -> Term:
        """A tuple with one field a capture; a variable until captures have been analysed."""
        return self.args[-1]


class Dynamic(Term):
    """A trait object.

    The head is its principal trait or `None`, its bound associated types and its auto traits.
    The arguments are its region, the principal's without `Self`, then one an associated type.
    """

    __slots__ = ()


class Projection(Item):
    """An associated type, such as `<I as Iterator>::Item`.

    The head is the trait's item, or the `impl Trait` in the return type of a trait's method.
    """

    __slots__ = ()
    own_flags = HAS_ALIAS


class Opaque(Item):
    """An `impl Trait` in a return type."""

    __slots__ = ()
    own_flags = HAS_ALIAS


# Constants in types.


class Value(Term):
    """A known integer, `bool` or `char`, as an `int`. Its type comes from where it stands."""

    __slots__ = ()


class ValueArray(Term):
    """An array constant, such as the `{ [B, -1] }` of a tile's shape. Elements may be generic."""

    __slots__ = ()


class Unevaluated(Item):
    """A constant item or expression that awaits its arguments."""

    __slots__ = ()
    own_flags = HAS_ALIAS


class ConstExpr(Term):
    """Arithmetic on constants that are still generic, such as `N + 1` or `SHAPE[0]`.

    The head is the operator (`neg`, `!`, `as`, `[]` or a binary one) and, but for `[]`, the
    result's type.
    """

    __slots__ = ()
    own_flags = HAS_ALIAS


# Regions.


class Region(Term):
    __slots__ = ()
    own_flags = HAS_REGION


class StaticRegion(Region):
    __slots__ = ()


class ErasedRegion(Region):
    __slots__ = ()
    own_flags = 0


class RegionParam(Region):
    """The head is its index and name; an elided one is named `'_`."""

    __slots__ = ()
    own_flags = HAS_REGION | HAS_REGION_PARAM


class BoundRegion(Region):
    """Bound by `for<'a>`, or elided in `fn(&T)` or `Fn(&T)`.

    The head is a key for the binder, its position there and its name. The binder is the
    innermost function pointer, trait object or predicate that holds all uses of that key.
    """

    __slots__ = ()


class RegionVar(Region):
    """The borrow checker's variable. The head is its number."""

    __slots__ = ()


# Predicates.


class TraitRef(Item):
    """`args[0]` implements the trait."""

    __slots__ = ()

    @property
    def self_ty(self) -> Ty:
        return self.args[0]


class ProjectionEq(Term):
    """The projection `args[0]` is the type `args[1]`."""

    __slots__ = ()


class Outlives(Term):
    """The type or region `args[0]` outlives the region `args[1]`."""

    __slots__ = ()


ERROR = Error.make()
BOOL, CHAR, STR, NEVER = (Primitive.make(name) for name in ("bool", "char", "str", "!"))
UNIT = Tuple.make()
STATIC = StaticRegion.make()
ERASED = ErasedRegion.make()
FN, FN_MUT, FN_ONCE = (Value.make(rank) for rank in range(3))

INTS = {
    f"{sign}{width}": Int.make(
        (f"{sign}{width}", 64 if width == "size" else int(width), sign == "i")
    )
    for sign in "iu"
    for width in ("8", "16", "32", "64", "128", "size")
}
FLOATS = {f"f{bits}": Float.make((f"f{bits}", bits)) for bits in (16, 32, 64)}
PRIMITIVES: dict[str, Ty] = {**INTS, **FLOATS, "bool": BOOL, "char": CHAR, "str": STR}
I32, ISIZE, U8, U32, USIZE = (INTS[name] for name in ("i32", "isize", "u8", "u32", "usize"))
F32, F64 = FLOATS["f32"], FLOATS["f64"]


def ref(pointee: Ty, mutable: bool = False, region: Term = ERASED) -> Ref:
    return Ref.make(mutable, (region, pointee))


def raw_ptr(pointee: Ty, mutable: bool = False) -> RawPtr:
    return RawPtr.make(mutable, (pointee,))


def slice_of(element: Ty) -> Slice:
    return Slice.make(None, (element,))


def array_of(element: Ty, length: Term) -> Array:
    return Array.make(None, (element, length))


def tuple_of(fields: Sequence[Ty]) -> Tuple:
    return Tuple.make(None, tuple(fields))


def fn_ptr(inputs: Sequence[Ty], output: Ty, unsafe: bool = False, abi: str = "Rust") -> FnPtr:
    return FnPtr.make((unsafe, abi), (*inputs, output))


ALIASES = (Projection, Opaque, Unevaluated, ConstExpr)


def has_bound_region(term: Term) -> bool:
    return bool(term.flags & HAS_REGION) and any(type(part) is BoundRegion for part in term.walk())


def is_type_var(term: Term) -> bool:
    """Whether this is a variable that any type could fill, unlike an integer or float one."""
    return type(term) is Infer and term.head[0] == "type"


def fold(term: T, wanted: int, replace: Callable[[Term], Term | None]) -> T:
    """Rebuilds the parts that have a `wanted` flag. `replace` answers `None` to go deeper."""
    if not term.flags & wanted:
        return term
    replacement = replace(term)
    if replacement is not None:
        return cast(T, replacement)
    return term.with_args(tuple([fold(arg, wanted, replace) for arg in term.args]))


def substitute(term: T, args: Sequence[Term]) -> T:
    if not term.flags & (HAS_PARAM | HAS_REGION_PARAM):
        return term
    if type(term) is Param or type(term) is RegionParam:
        return cast(T, args[term.head[0]])
    return term.with_args(tuple([substitute(arg, args) for arg in term.args]))


_erased: dict[Term, Any] = {}


def erase_regions(term: T) -> T:
    if not term.flags & HAS_REGION:
        return term
    if term not in _erased:
        is_region = isinstance(term, Region)
        args = tuple([erase_regions(arg) for arg in term.args])
        _erased[term] = ERASED if is_region else term.with_args(args)
    return cast(T, _erased[term])


def replace_term(term: T, old: Term, new: Term) -> T:
    if term is old:
        return cast(T, new)
    if term.flags & old.flags != old.flags or not term.args:
        return term
    return term.with_args(tuple([replace_term(arg, old, new) for arg in term.args]))
