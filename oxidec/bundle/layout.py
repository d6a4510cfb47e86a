"""How a Rust value lies in memory, as far as a host needs to know to pass one to a kernel.

Layouts are trees of plain data, little-endian, with 64-bit pointers. Transparent library
wrappers are already gone: `DeviceAtomicU32` and `Uniform<u32>` are both `Scalar("u32")`.
"""

from __future__ import annotations

from oxidec.support.node import Node

POINTER_BYTES = 8
SCALAR_BYTES = {
    **dict.fromkeys(("bool", "u8", "i8", "f8e4m3fn", "f8e5m2", "f8e8m0fnu"), 1),
    **dict.fromkeys(("u16", "i16", "f16", "bf16"), 2),
    **dict.fromkeys(("u32", "i32", "f32", "char"), 4),
    **dict.fromkeys(("u64", "i64", "f64", "usize", "isize"), 8),
    **dict.fromkeys(("u128", "i128"), 16),
}


class Scalar(Node):
    """A number, `bool` or `char`, by its key in `SCALAR_BYTES`."""

    name: str
    valid: tuple[int, ...] = ()
    """The least and greatest value, where the type allows fewer than its bits (`NonZero`)."""


class Address(Node):
    """A raw pointer inside a value, or as the element of a slice."""

    rust: str


class Array(Node):
    element: Layout
    length: int


class Field(Node):
    name: str
    """The Rust name without `r#`; "0", "1", ... in a tuple or a tuple struct."""
    offset: int
    layout: Layout
    doc: str = ""


class Struct(Node):
    """A struct or a tuple, with its fields in declaration order. `()` is an empty tuple."""

    name: str
    """The bare name, such as "Pair"; empty for a tuple."""
    rust: str
    """The full type, such as "geometry::Pair<f32>". It tells equally named types apart."""
    size: int
    align: int
    fields: tuple[Field, ...]
    doc: str = ""


class Variant(Node):
    name: str
    discriminant: int
    tag: int | None
    """The unsigned bits to store in the enum's tag; `None` for the variant that holds the niche."""
    fields: tuple[Field, ...] = ()
    """Offsets count from the start of the enum."""
    doc: str = ""


class Enum(Node):
    """An enum with a direct tag or a niche. Uninhabited variants are left out."""

    name: str
    rust: str
    size: int
    align: int
    tag_offset: int
    tag_size: int
    """Zero when there is one variant and so no tag."""
    variants: tuple[Variant, ...]
    is_option: bool = False
    """Whether this is `core`'s `Option`, which Python writes as `None` or the value."""
    doc: str = ""


class Opaque(Node):
    """Bytes whose meaning the host is not told: a union, a closure, a `TmaDescriptor`."""

    rust: str
    size: int
    align: int


Layout = Scalar | Address | Array | Struct | Enum | Opaque


def size_of(layout: Layout) -> int:
    match layout:
        case Scalar():
            return SCALAR_BYTES[layout.name]
        case Address():
            return POINTER_BYTES
        case Array():
            return size_of(layout.element) * layout.length
    return layout.size


def align_of(layout: Layout) -> int:
    match layout:
        case Scalar() | Address():
            return size_of(layout)
        case Array():
            return align_of(layout.element)
    return layout.align


def rust_name(layout: Layout) -> str:
    match layout:
        case Scalar():
            return layout.name
        case Array():
            return f"[{rust_name(layout.element)}; {layout.length}]"
    return layout.rust


def fields_of(layout: Layout) -> tuple[Field, ...]:
    """The fields of a struct, or of all variants of an enum."""
    match layout:
        case Struct():
            return layout.fields
        case Enum():
            return tuple(field for variant in layout.variants for field in variant.fields)
    return ()
