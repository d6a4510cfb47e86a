"""The manifest of a bundle: the schema of format 1.

The format is released, so records only ever gain fields, with defaults; a reader ignores fields
that it does not know. A change that an old reader would misread raises `FORMAT`.

A kernel's entry takes, for each parameter in order and each at its natural alignment:
a `value` as one `.param` (none if zero-sized); a `pointer` as a `u64`; any slice as a `u64`
address and a `u64` element count, then a `u32` if it has a run-time row width.

A tile kernel's entry takes a `tensor` as its address, its extents and its strides in elements, each
of 64 bits. After its parameters come the grid, as three `i32`s, and any tensor maps.
"""

from __future__ import annotations

from typing import Literal

from oxidec.bundle.layout import Layout
from oxidec.support.node import Node

FORMAT = 1

FAST = "fast"
"""The variant of an entry that relies on `requires`, on `FAST_LIMIT` and on its properties.

`domain`: the launch has no further axes. `multiple.N`: the Nth `.param` is a multiple of this.
`least_threads` and `least_width`: a smaller or narrower launch gains nothing.
`lanes`: the block's width is a multiple of this; if it is over 1, the grid's width is divided by
it, rounding up, and passed whole as a last `u32`.
Each slice's length is taken as a `u32`.
"""
FAST_LIMIT = 2**31
"""A fast entry's slices are shorter than this, and it has at most this many threads along x."""


class Literal64(Node):
    value: int


class Length(Node):
    """`parameter.len()`"""

    parameter: str


class ValueOf(Node):
    """An unsigned scalar parameter."""

    parameter: str


class Arithmetic(Node):
    """Evaluated in checked `u64`."""

    operator: Literal["+", "-", "*"]
    left: Term
    right: Term


Term = Literal64 | Length | ValueOf | Arithmetic


class Relation(Node):
    """One comparison of a contract's `requires`."""

    operator: Literal["<", "<=", ">", ">=", "==", "!="]
    left: Term
    right: Term


class Contract(Node):
    """`#[launch_contract]`. Shapes are (x, y, z)."""

    domain: int
    block: tuple[int, int, int] | None = None
    has_u32_coordinates: bool = False
    dynamic_shared: tuple[int, int] = (0, 0)
    """The inclusive range of bytes; `dynamic_shared = n` is `(n, n)`."""
    dynamic_shared_alignment: int = 1
    min_compute_capability: tuple[int, int] = (0, 0)
    requires: tuple[Relation, ...] = ()


class Generic(Node):
    """A type or const parameter. Lifetimes are left out."""

    name: str
    kind: Literal["type", "const"]
    const_type: str = ""
    """For a const parameter, its type: "usize", "bool", "[i32; 2]"."""


ParameterKind = Literal["value", "slice", "mut_slice", "disjoint_slice", "pointer", "tensor"]


class Parameter(Node):
    """A parameter as declared, which is the same for every instance."""

    name: str
    rust: str
    """The type as a user would write it: "DisjointSlice<T, Index2D<50>>"."""
    kind: ParameterKind
    layout: Layout | None = None
    """Of the value, element or pointee, unless that depends on a generic parameter."""
    generic: str | None = None
    """The type parameter that the value, element or pointee is, or is an array of."""
    extents: tuple[int | str, ...] = ()
    """The lengths of such an array, outermost first, each a number or a const parameter's name:
    `[[T; N]; 4]` has `generic="T"` and `extents=(4, "N")`. For a tensor, its shape, in
    which -1 is any extent and "S[0]" an entry of an array parameter."""
    has_row_width: bool = False
    """Whether it is a `DisjointSlice` whose row width is given at run time."""
    is_partition: bool = False
    """Whether it is a tile kernel's output, whose `extents` are those of one block's part."""
    map_extents: tuple[int | str, ...] = ()
    """The map of a `MappedPartitionMut`."""
    unit_axis: int = -1
    """The axis of a tensor whose stride the fast variants expect to be 1. In a bundle it is the
    last; a launch with other strides has the kernel compiled again, with this changed."""


class Argument(Node):
    """A parameter in one instance."""

    layout: Layout | None
    """Of the value, element or pointee; `None` only for a pointee that has no size."""
    may_write: bool = False
    """Whether the kernel may write the memory behind it, by any means: atomics, a cast."""
    index_space: str = ""
    """Of a `DisjointSlice`: "Index1D", "Index2D<50>"."""
    shape: tuple[int, ...] = ()
    """A tensor's `extents`, and likewise `map_shape`."""
    map_shape: tuple[int, ...] = ()


class Condition(Node):
    """On one `.param` of a tile kernel's entry, by position: an address, or a signed integer."""

    position: int
    relation: Literal["equals", "multiple_of", "at_least", "at_most"]
    value: int


class Quantity(Node):
    """`scale` times the `.param` at `position`, or `scale` itself if there is none."""

    position: int | None
    scale: int


class TensorMap(Node):
    """What a launch encodes for Hopper's bulk copies, innermost axis first."""

    address: int
    """The position of its `.param`."""
    element_bytes: int
    extents: tuple[Quantity, ...]
    strides: tuple[Quantity, ...]
    """In bytes, of every axis but the first."""
    box: tuple[int, ...]
    swizzle_bytes: int


class TileLaunch(Node):
    """How to launch one variant of a tile kernel, and when it may be."""

    threads: int
    shared_bytes: int
    merged_blocks: int
    """How many tile blocks along x each block of threads runs."""
    conditions: tuple[Condition, ...] = ()
    tensor_maps: tuple[TensorMap, ...] = ()
    paired_axis: int | None = None
    """If the grid is even along this axis and along x, it may be launched in clusters of two."""


class Check(Node):
    """A place where an entry can still panic."""

    file: str
    line: int
    column: int
    template: str
    is_hoisted: bool = False
    """Whether it runs only in threads for which the entry's first test fails, as at an edge."""


class Entry(Node):
    """One `.entry` of one image."""

    name: str
    target: str
    """The `Image.target` that holds it. It needs a GPU that runs that target."""
    static_shared_bytes: int = 0
    variant: str = ""
    """Empty for the general entry. A runtime passes over variants that it does not know."""
    properties: dict[str, int] | None = None
    """What a variant needs of a launch, and how it changes one."""
    checks: tuple[Check, ...] | None = None
    not_merged: str = ""
    """Of a general entry: why its kernel's threads were not merged, if they were not."""
    tile: TileLaunch | None = None
    """For a tile kernel, whose entries for one target are listed best first."""


class StaticUse(Node):
    """A mutable static in global memory, and whether an instance that reaches it may write it."""

    path: str
    is_written: bool


class Instance(Node):
    """A kernel with all its generic arguments chosen."""

    generic_args: tuple[str, ...]
    """Rust source, in the order of `Kernel.generics`: ("f32", "4"). Empty if not generic."""
    arguments: tuple[Argument, ...]
    """One for each of `Kernel.parameters`, zero-sized ones included."""
    entries: tuple[Entry, ...] = ()
    max_threads: int | None = None
    """From `#[launch_bounds]`, which may depend on generics, as is `min_blocks`."""
    min_blocks: int = 0
    infers_grid: bool = False
    """Whether the short form may cover the outputs with one thread an element: `domain = 1`, a
    fixed block, no cooperation, and all outputs `Index1D` and written only through `get_mut`."""
    statics: tuple[StaticUse, ...] = ()


class Dimension(Node):
    """`dim(parameter, axis)`: an extent of a whole tensor."""

    parameter: str
    axis: int


class Precondition(Node):
    """`left == right`, or without a `right`, `left % divisor == 0`."""

    left: Dimension
    right: Dimension | None
    divisor: int = 1


class Kernel(Node):
    name: str
    """The Rust name without `r#`, unique in the bundle."""
    path: str
    """From the crate's root: "kernels::vecadd"."""
    parameters: tuple[Parameter, ...]
    instances: tuple[Instance, ...]
    """Those built ahead; exactly one if the kernel is not generic."""
    generics: tuple[Generic, ...] = ()
    contract: Contract | None = None
    is_unsafe: bool = False
    cluster: tuple[int, int, int] | None = None
    is_cooperative: bool = False
    doc: str = ""
    kind: str = "simt"
    """Or "tile". A runtime refuses, at launch, a kind that it does not know."""
    preconditions: tuple[Precondition, ...] = ()

    @property
    def unit_axes(self) -> tuple[int, ...]:
        return tuple([parameter.unit_axis for parameter in self.parameters])

    @property
    def is_safe(self) -> bool:
        """Whether it can be launched from outside `module.unsafe`."""
        if self.is_unsafe or (self.kind == "simt" and self.contract is None):
            return False
        return all(p.kind not in ("mut_slice", "pointer") for p in self.parameters)


class Constant(Node):
    """A `#[constant]` static."""

    name: str
    symbol: str
    """Its name in every image, and on the CPU."""
    layout: Layout
    doc: str = ""


class PanicSite(Node):
    """A place that can panic. A panic record names it by its position in its image's table."""

    file: str
    line: int
    column: int
    template: str
    """Rust's format string, with no names or indexes in its placeholders."""
    arguments: tuple[str, ...] = ()
    """For each value that the template takes: a scalar's name, "str", "pointer", or "opaque"."""


class Image(Node):
    """The code for one target. Its text is the member `ptx/TARGET.ptx`, beside which there may
    be `cubin/TARGET.cubin`."""

    target: str
    """Such as "sm_80" or "sm_90a"."""
    panic_sites: tuple[PanicSite, ...] = ()


class SourceFile(Node):
    """A file that the build read: source, `Cargo.toml`, or included. See `Bundle.sources`."""

    path: str
    """With `/`, relative to the folder of the build's root; it may start with `..`."""
    sha256: str


class Build(Node):
    """All that shaped the build, so that it can be repeated from the bundle alone."""

    compiler_version: str
    root: str
    """The `SourceFile.path` of the crate's root, or of its `Cargo.toml`."""
    fmad: bool = True
    overflow_checks: bool = False
    cfg: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    env: dict[str, str | None] | None = None
    """What each `env!` and `option_env!` saw."""
    options: dict[str, str] | None = None
    """Any further flag, by name."""


class Manifest(Node):
    name: str
    """The stem of the bundle's and the bindings' file names."""
    build: Build
    kernels: tuple[Kernel, ...]
    images: tuple[Image, ...]
    constants: tuple[Constant, ...] = ()
    doc: str = ""
    sources: tuple[SourceFile, ...] = ()
    """Filled by `archive.pack`, as is `hashes`."""
    hashes: dict[str, str] | None = None
    """The SHA-256 of each member of the zip but the manifest."""
    format: int = FORMAT


def capability_of(target: str) -> tuple[int, int]:
    """The compute capability that a target such as "sm_90a" names."""
    major, minor = divmod(int(target.removeprefix("sm_").rstrip("af")), 10)
    return major, minor


def runs_on(target: str, capability: tuple[int, int]) -> bool:
    """Whether a GPU can run the PTX of a target: `a` binds it to one chip, `f` to a family."""
    needed = capability_of(target)
    if target.endswith("a"):
        return capability == needed
    return capability >= needed and not (target.endswith("f") and capability[0] != needed[0])
