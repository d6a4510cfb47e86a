//! RMS normalisation. A block has one row of any length, and walks along it in steps.

#[cutile::module]
mod tiles {
    use cutile::core::*;

    #[cutile::entry]
    fn rms_norm<T: ElementType, const N: i32, const STEP: i32>(
        out: &mut Tensor<T, { [1, N] }>,
        x: &Tensor<T, { [-1, N] }>,
        weight: &Tensor<T, { [N] }>,
        epsilon: f32,
    ) {
        let (row, step) = (program_id(0), shape![1, STEP]);
        let (inputs, weights) = (x.partition(step), weight.partition(shape![STEP]));

        let mut squares = constant(0.0f32, step);
        for k in 0..num_tiles(&inputs, 1) {
            let part = widened(inputs.load([row, k]));
            squares += part * part;
        }
        let total = tile_to_scalar(reduce_sum(squares, 1));
        let scale = (total / N as f32 + epsilon).sqrt().recip().broadcast(step);

        let mut outputs = out.partition_mut(step);
        for k in 0..num_tiles(&inputs, 1) {
            let factor = scale * widened(weights.load([k]).reshape(step));
            outputs.store(convert_tile(widened(inputs.load([row, k])) * factor), [0, k]);
        }
    }

    fn widened<T: ElementType, const S: [i32; 2]>(tile: Tile<T, S>) -> Tile<f32, S> {
        convert_tile(tile)
    }
}
