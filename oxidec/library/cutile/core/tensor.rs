//! Tensors in global memory, and their one tile for each block.

use super::intrinsics::*;
use super::{dim_map, ordering, padding, scope, Array, ElementType, Partition, PartitionMut, Pointer, PointerTile, Shape, Tile, Token};
use core::marker::PhantomData;

/// Strides count elements. Entries beyond the rank are 1.
#[derive(Clone, Copy)]
pub struct View {
    pub(super) base: *mut u8,
    extents: [i64; 6],
    strides: [i64; 6],
}

/// An entry's `&mut Tensor` is a slab: the part, of shape `S`, that this block has of `view`.
#[tile_type = "tensor"]
pub struct Tensor<E: ElementType, const S: [i32]> {
    view: View,
    is_slab: bool,
    element: PhantomData<E>,
}

#[inline] fn this_block() -> [i32; 6] { let [x, y, z] = tile_block_id(); [x, y, z, 0, 0, 0] }

impl<E: ElementType, const S: [i32]> Tensor<E, S> {
    #[inline] pub fn shape(&self) -> Shape<'static, S> { Shape { dims: tile_dynamic_extents::<S>(self.view) } }

    #[inline] pub fn load(&self) -> Tile<E, S> { self.load_like(self) }
    #[inline] pub fn store(&mut self, tile: Tile<E, S>) -> Token { tile_store::<ordering::Weak, scope::Device, E, S>(self.view, this_block(), tile) }

    /// The tile that lines up with this block's slab of `output`, padded with zeros.
    #[inline]
    pub fn load_like<F: ElementType, const R: [i32]>(&self, output: &Tensor<F, R>) -> Tile<E, R> {
        tile_expect_same_rank::<S, R>();
        tile_load::<ordering::Weak, scope::Device, E, R>(self.view, this_block(), 0)
    }

    #[inline]
    pub fn load_tile<const R: [i32]>(&self, shape: Shape<R>, index: [i32; R.len()]) -> Tile<E, R> {
        self.partition(shape).tiles.load::<false, ordering::Weak, scope::Device, _>(index)
    }

    #[inline]
    pub fn partition<const R: [i32]>(&self, shape: Shape<R>) -> Partition<'_, E, R> { Partition::new(self.cut::<dim_map::Identity, R>(0)) }

    #[inline]
    pub fn partition_permuted<const R: [i32], const I: [i32]>(&self, shape: Shape<R>, order: Array<I>) -> Partition<'_, E, R> {
        Partition::new(self.cut::<Array<I>, R>(0))
    }

    #[inline]
    pub fn partition_mut<const R: [i32]>(&mut self, shape: Shape<R>) -> PartitionMut<'_, E, R> { PartitionMut::new(self.cut::<dim_map::Identity, R>(0)) }

    /// Its indices reach the whole tensor, so the caller keeps blocks apart.
    #[inline]
    pub unsafe fn partition_full_mut<const R: [i32]>(&self, shape: Shape<R>) -> PartitionMut<'_, E, R> {
        PartitionMut::new(<dim_map::Identity as dim_map::Mode>::cut::<S, R>(self.view, false, 0))
    }

    #[inline] pub fn token(&self) -> Token {}
    #[inline] pub unsafe fn set_token(&self, token: Token) {}

    #[inline]
    fn cut<Order: dim_map::Mode, const R: [i32]>(&self, padding: u64) -> (View, super::partition::Window) {
        Order::cut::<S, R>(self.view, self.is_slab, padding)
    }
}

#[inline]
pub fn load_tile_like<E: ElementType, F: ElementType, const X: [i32], const S: [i32]>(input: &Tensor<E, X>, output: &Tensor<F, S>) -> Tile<E, S> {
    input.load_like(output)
}
pub use {load_tile_like as load_tile_like_1d, load_tile_like as load_tile_like_2d, load_tile_like as load_tile_like_3d};

#[inline]
pub fn load_tile<E: ElementType, const S: [i32], const R: [i32]>(tensor: &Tensor<E, S>, shape: Shape<R>, index: [i32; R.len()]) -> Tile<E, R> {
    tensor.load_tile(shape, index)
}

#[inline] pub fn load_tile_mut<E: ElementType, const S: [i32]>(output: &mut Tensor<E, S>) -> Tile<E, S> { output.load() }
#[inline] pub fn store_tile<E: ElementType, const S: [i32]>(output: &mut Tensor<E, S>, tile: Tile<E, S>) -> Token { output.store(tile) }
#[inline] pub fn get_tensor_token<E: ElementType, const S: [i32]>(tensor: &Tensor<E, S>) -> Token {}
#[inline] pub fn set_tensor_token<E: ElementType, const S: [i32]>(tensor: &Tensor<E, S>, token: Token) {}

#[inline]
pub fn get_tensor_shape<E: ElementType, const S: [i32]>(tensor: &Tensor<E, S>) -> [i32; S.len()] {
    tile_leading(tile_complete_shape::<S>(tensor.shape().dims))
}

#[inline]
pub fn get_tensor_base<E: ElementType, const S: [i32]>(tensor: &Tensor<E, S>) -> PointerTile<*mut E, { [] }> { tile_splat(tensor.view.base as *mut E) }

#[inline]
pub unsafe fn make_tensor_view<P: Pointer, const S: [i32], const C: [i32]>(
    base: PointerTile<P, { [] }>, shape: Shape<S>, strides: Array<C>, token: Token,
) -> Tensor<P::Pointee, S> {
    let (extents, strides) = (tile_complete_shape::<S>(shape.dims), tile_complete_shape::<C>(strides.dims));
    let view = tile_make_view::<S, C>(tile_same_bits(tile_element(base)), extents, strides);
    Tensor { view, is_slab: false, element: PhantomData }
}

/// The tensor whose address is at `index` of `table`.
#[inline]
pub unsafe fn load_tensor<E: ElementType, const L: i32, const S: [i32], const C: [i32]>(
    table: &Tensor<i64, { [L] }>, index: [i32; 1], shape: Shape<S>, strides: Array<C>,
) -> Tensor<E, S> {
    let address: Tile<i64, { [] }> = tile_reshape(table.partition(super::shape![1]).load(index));
    unsafe { make_tensor_view(tile_splat(tile_element(address) as *mut E), shape, strides, ()) }
}

#[inline]
fn padding_bits<E: ElementType, P: padding::Mode>() -> u64 {
    if P::NEEDS_FLOATS {
        tile_expect::<E>("this padding", "floats");
        let (single, double) = const { (P::VALUE.to_bits() as u64, (P::VALUE as f64).to_bits()) };
        // These values have the same leading bits in every format, but for the exponent's length.
        match size_of::<E>() {
            8 => double,
            4 => single,
            _ if E::bits_of(E::ONE) == 0x3C00 => single >> 16 & 0xFC00 | single >> 13 & 0x200,
            _ => single >> 16,
        }
    } else {
        0
    }
}

#[inline]
pub fn make_partition_view<'a, E: ElementType, const S: [i32], const R: [i32], P: padding::Mode, Order: dim_map::Mode>(
    tensor: &'a Tensor<E, S>, shape: Shape<R>, _: P, _: Order, token: Token,
) -> Partition<'a, E, R> {
    Partition::new(tensor.cut::<Order, R>(padding_bits::<E, P>()))
}

#[inline]
pub unsafe fn make_partition_view_mut<'a, E: ElementType, const S: [i32], const R: [i32], P: padding::Mode>(
    tensor: &'a Tensor<E, S>, shape: Shape<R>, _: P, token: Token,
) -> PartitionMut<'a, E, R> {
    PartitionMut::new(<dim_map::Identity as dim_map::Mode>::cut::<S, R>(tensor.view, false, padding_bits::<E, P>()))
}
