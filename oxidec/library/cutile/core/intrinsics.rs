//! The operations of the tile dialect. Each checks the shapes of its instance.

use super::partition::Window;
use super::tensor::View;
use super::Tile;

// Checks. They take effect only if the call survives constant folding.
/// `class` names the element types that `operation` takes, such as "floats".
#[intrinsic] pub fn tile_expect<E>(operation: &'static str, class: &'static str);
/// `relation` is "==", "<=" or ">=", between the widths of `A` and `B`.
#[intrinsic] pub fn tile_expect_widths<A, B>(operation: &'static str, relation: &'static str);
#[intrinsic] pub fn tile_expect_same_rank<const A: [i32], const B: [i32]>();
/// `message` is the error, unless `holds`.
#[intrinsic] pub fn tile_require(holds: bool, message: &'static str);

// Shapes. `dims` lists the entries that are -1 in `S`.
#[intrinsic] pub fn tile_rank<const S: [i32]>() -> usize;
/// Holds `S`, then ones.
#[intrinsic] pub fn tile_static_shape<const S: [i32]>() -> [i32; 6];
#[intrinsic] pub fn tile_complete_shape<const S: [i32]>(dims: &[i32]) -> [i32; 6];
#[intrinsic] pub fn tile_dynamic_extents<const S: [i32]>(view: View) -> &'static [i32];
/// `axis`, once it is known to be one of `S`.
#[intrinsic] pub fn tile_axis<const S: [i32]>(axis: i32) -> usize;
#[intrinsic] pub fn tile_leading<const N: usize>(all: [i32; 6]) -> [i32; N];
#[intrinsic] pub fn tile_permute_array<const I: [i32]>(array: [i32; I.len()]) -> [i32; I.len()];
/// A kernel ends up as one function, whose slots last as long as it does.
#[intrinsic] pub fn tile_keep<T>(value: T) -> &'static T;

// The grid.
#[intrinsic] pub fn tile_block_id() -> [i32; 3];
#[intrinsic] pub fn tile_block_count() -> [i32; 3];

// Values.
#[intrinsic] pub fn tile_splat<E, const S: [i32]>(value: E) -> Tile<E, S>;
#[intrinsic] pub fn tile_iota<E, const S: [i32]>() -> Tile<E, S>;
#[intrinsic] pub fn tile_element<E>(tile: Tile<E, { [] }>) -> E;
#[intrinsic] pub fn tile_multiple_of<T, const DIVISOR: i32>(value: T) -> T;
#[intrinsic] pub fn tile_map1<A, R, const S: [i32]>(f: fn(A) -> R, a: Tile<A, S>) -> Tile<R, S>;
#[intrinsic] pub fn tile_map2<A, B, R, const S: [i32]>(f: fn(A, B) -> R, a: Tile<A, S>, b: Tile<B, S>) -> Tile<R, S>;
#[intrinsic]
pub fn tile_map3<A, B, R, const S: [i32]>(f: fn(A, B, B) -> R, a: Tile<A, S>, b: Tile<B, S>, c: Tile<B, S>) -> Tile<R, S>;
/// As `tile_map1`, but it changes nothing if `A` is `R`.
#[intrinsic] pub fn tile_convert<A, R, const S: [i32]>(f: fn(A) -> R, a: Tile<A, S>) -> Tile<R, S>;
#[intrinsic] pub fn tile_map_with<E, C, const S: [i32]>(f: fn(E, E, C) -> E, left: E, tile: Tile<E, S>, context: C) -> Tile<E, S>;
/// Between scalars of one width.
#[intrinsic] pub fn tile_same_bits<A, R>(value: A) -> R;
#[intrinsic] pub fn tile_reshape<E, const S: [i32], const R: [i32]>(tile: Tile<E, S>) -> Tile<E, R>;
#[intrinsic] pub fn tile_broadcast<E, const S: [i32], const R: [i32]>(tile: Tile<E, S>) -> Tile<E, R>;
/// Repeats each element along one axis, which counts from 1 at the end.
#[intrinsic] pub fn tile_repeat<E, const S: [i32], const R: [i32], const FROM_END: usize>(tile: Tile<E, S>) -> Tile<E, R>;
#[intrinsic] pub fn tile_permute<E, const S: [i32], const R: [i32], const I: [i32]>(tile: Tile<E, S>) -> Tile<E, R>;
#[intrinsic] pub fn tile_extract<E, const S: [i32], const R: [i32]>(tile: Tile<E, S>, index: [Tile<i32, { [] }>; S.len()]) -> Tile<E, R>;
#[intrinsic] pub fn tile_concatenate<E, const A: [i32], const B: [i32], const R: [i32]>(a: Tile<E, A>, b: Tile<E, B>, axis: i32) -> Tile<E, R>;
/// Regroups the bits of the elements, lowest first, in row-major order.
#[intrinsic]
pub fn tile_repack<A, E, const S: [i32], const R: [i32]>(tile: Tile<A, S>, part: fn(u64, u32, u64) -> u64, join: fn(u64, u64, u32) -> u64, widen: fn(A) -> u64, narrow: fn(u64) -> E) -> Tile<E, R>;
#[intrinsic] pub fn tile_reduce<E, const S: [i32], const R: [i32]>(tile: Tile<E, S>, axis: i32, commutative: fn(E, E) -> E) -> Tile<E, R>;
#[intrinsic] pub fn tile_reduce_with<E, const S: [i32], const R: [i32], C>(tile: Tile<E, S>, axis: i32, f: fn(E, E, C) -> E, context: C) -> Tile<E, R>;
#[intrinsic] pub fn tile_scan<E, const S: [i32], Direction, C>(tile: Tile<E, S>, axis: i32, f: fn(E, E, C) -> E, context: C) -> Tile<E, S>;
/// `SignA` and `SignB` are markers of signedness, or `()` to follow the element type.
#[intrinsic]
pub fn tile_mma<SignA, SignB, F, G, E, const A: [i32], const B: [i32], const C: [i32]>(a: Tile<F, A>, b: Tile<G, B>, addend: Tile<E, C>) -> Tile<E, C>;

// Tensors. `S` is the tensor's shape, `R` a tile's, and `I` an order of the axes or `[]`.
#[intrinsic] pub fn tile_make_view<const S: [i32], const C: [i32]>(base: *mut u8, extents: [i32; 6], strides: [i32; 6]) -> View;
#[intrinsic] pub fn tile_permute_view<const S: [i32], const I: [i32]>(view: View) -> View;
/// The tiles of a view that `tile_permute_view` gave: all of them, or those in this block's slab.
#[intrinsic] pub fn tile_window<const S: [i32], const I: [i32], const R: [i32]>(view: View, is_slab: bool, padding: u64) -> Window;
/// Where a tile of the window is in its view. `index` is an array of `i32`.
#[intrinsic] pub fn tile_locate<const R: [i32], const CHECKED: bool, Index>(window: Window, index: Index) -> [i32; 6];
#[intrinsic] pub fn tile_load<Order, Scope, E, const R: [i32]>(view: View, index: [i32; 6], padding: u64) -> Tile<E, R>;
#[intrinsic] pub fn tile_store<Order, Scope, E, const R: [i32]>(view: View, index: [i32; 6], tile: Tile<E, R>);

// Tiles of addresses.
#[intrinsic] pub fn tile_gather<Order, Scope, P, E, const S: [i32]>(from: Tile<P, S>, mask: Tile<bool, S>, otherwise: Tile<E, S>) -> Tile<E, S>;
#[intrinsic] pub fn tile_scatter<Order, Scope, P, E, const S: [i32]>(to: Tile<P, S>, mask: Tile<bool, S>, value: Tile<E, S>);
#[intrinsic] pub fn tile_atomic<Order, Scope, Mode, P, E, const S: [i32]>(at: Tile<P, S>, mask: Tile<bool, S>, value: Tile<E, S>) -> Tile<E, S>;
#[intrinsic]
pub fn tile_compare_exchange<Order, Scope, P, E, const S: [i32]>(at: Tile<P, S>, mask: Tile<bool, S>, expected: Tile<E, S>, value: Tile<E, S>) -> Tile<E, S>;

/// `arguments` is a tuple of scalars and tiles.
#[intrinsic] pub fn tile_print<A>(format: &'static str, arguments: A);
