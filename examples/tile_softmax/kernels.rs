//! A softmax over rows of any length up to the tile's.

#[cutile::module]
mod tiles {
    use cutile::core::*;

    #[cutile::entry]
    fn softmax<const ROWS: i32, const COLS: i32>(
        out: &mut Tensor<f32, { [ROWS, COLS] }>,
        logits: &Tensor<f32, { [-1, -1] }>,
    ) {
        let shape = out.shape();
        // Padding with zeros would add to the sum; -inf adds nothing.
        let rows = make_partition_view(logits, shape, padding::NegInf, dim_map::Identity, logits.token());
        let x = rows.load([program_id(0), 0]);

        let top: Tile<f32, { [ROWS, 1] }> = reduce_max(x, 1);
        let weights = exp(x - top.broadcast(shape));
        let total: Tile<f32, { [ROWS, 1] }> = reduce_sum(weights, 1);
        out.store(weights / total.broadcast(shape));
    }
}
