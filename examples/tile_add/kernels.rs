//! The first tile kernel: each block adds one tile of two vectors.

#[cutile::module]
mod tiles {
    use cutile::core::*;

    /// `z` is this block's part of the output, so `B` comes from the partition.
    #[cutile::entry]
    fn add<T: ElementType, const B: i32>(
        z: &mut Tensor<T, { [B] }>,
        x: &Tensor<T, { [-1] }>,
        y: &Tensor<T, { [-1] }>,
    ) {
        z.store(x.load_like(z) + y.load_like(z));
    }
}
