"""What a layout says: sizes, offsets, spare bit patterns and how an enum's variant is stored.

All quantities are in bytes, for a little-endian target with 64-bit pointers.
"""

from __future__ import annotations

from oxidec.support.node import Node
from oxidec.typeck.ty import UNIT, Ty

POINTER_BYTES = 8


def align_up(offset: int, align: int) -> int:
    return -(-offset // align) * align


class Niche(Node):
    """A scalar inside a value that holds only `start..=end`, a range that may wrap around."""

    offset: int
    size: int
    start: int
    end: int
    is_pointer: bool = False

    @property
    def mask(self) -> int:
        return (1 << 8 * self.size) - 1

    @property
    def available(self) -> int:
        return (self.start - self.end - 1) & self.mask

    def admits(self, bits: int) -> bool:
        return (bits - self.start) & self.mask <= (self.end - self.start) & self.mask

    def shifted(self, distance: int) -> Niche:
        return Niche(self.offset + distance, self.size, self.start, self.end, self.is_pointer)

    def widened(self, start: int, end: int) -> Niche:
        return Niche(self.offset, self.size, start & self.mask, end & self.mask, self.is_pointer)


class Tag(Node):
    """The scalar that tells an enum's variants apart.

    `values` gives each variant's unsigned bits. It has `None` for a variant that cannot exist,
    and for `untagged`, which owns the niche and is meant by every other bit pattern.
    """

    offset: int
    size: int
    values: tuple[int | None, ...]
    untagged: int | None = None
    is_pointer: bool = False


class Layout(Node):
    """Of a type, or of one variant of an enum.

    For an unsized type, `size` and `align` are those of the part that is known statically, and a
    trait object in the last field may lie further on than `offsets` says.
    """

    size: int
    align: int
    niche: Niche | None = None
    is_uninhabited: bool = False
    is_sized: bool = True
    fields: tuple[Layout, ...] = ()
    """In declaration order. An enum's are in `variants`."""
    offsets: tuple[int, ...] = ()
    element: Layout | None = None
    """Of an array, a slice or `str`."""
    count: int = 0
    variants: tuple[Layout, ...] | None = None
    """Set exactly for an enum. Offsets count from the start of the enum."""
    discriminants: tuple[int, ...] = ()
    tag: Tag | None = None
    """`None` where at most one variant can exist, which is then `only_variant`."""
    only_variant: int = 0
    is_union: bool = False
    pack: int | None = None
    ty: Ty = UNIT

    @property
    def is_zero_sized(self) -> bool:
        return self.size == 0 and self.is_sized

    @property
    def is_trivial(self) -> bool:
        """Whether it affects neither the size nor the alignment of what contains it."""
        return self.is_zero_sized and self.align == 1

    @property
    def niche_count(self) -> int:
        return self.niche.available if self.niche else 0

    def variant(self, index: int | None) -> Layout:
        """Where the fields of that variant lie; a type that is no enum is its own variant."""
        return self if self.variants is None or index is None else self.variants[index]


class Repr(Node):
    """What `#[repr]` asks of a layout."""

    is_c: bool = False
    tag_size: int | None = None
    align: int = 1
    pack: int | None = None

    @property
    def is_fixed(self) -> bool:
        """Whether fields keep their order and an enum its tag."""
        return self.is_c or self.tag_size is not None


RUST_REPR = Repr()
