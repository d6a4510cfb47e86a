//! A matrix product of any size, on tensor cores, which accumulates in `f32`.

#[cutile::module]
mod tiles {
    use cutile::core::*;

    #[cutile::entry(preconditions = (
        dim(a, 1) == dim(b, 0),
        dim(c, 0) == dim(a, 0),
        dim(c, 1) == dim(b, 1),
    ))]
    fn matmul<T: ElementType, const BM: i32, const BN: i32, const BK: i32>(
        c: &mut Tensor<T, { [BM, BN] }>,
        a: &Tensor<T, { [-1, -1] }>,
        b: &Tensor<T, { [-1, -1] }>,
    ) {
        let (row, column) = (program_id(0), program_id(1));
        let (left, right) = (a.partition(shape![BM, BK]), b.partition(shape![BK, BN]));
        let mut sum = constant(0.0f32, c.shape());
        for k in 0..num_tiles(&left, 1) {
            sum = mma(left.load([row, k]), right.load([k, column]), sum);
        }
        c.store(convert_tile(sum));
    }
}
