// Tile kernels as they would first be written, with no hints.
#[cutile::module]
mod kernels {
    use cutile::core::*;

    #[cutile::entry]
    fn add<const B: i32>(z: &mut Tensor<f32, { [B] }>, x: &Tensor<f32, { [-1] }>, y: &Tensor<f32, { [-1] }>) {
        z.store(x.load_like(z) + y.load_like(z));
    }

    #[cutile::entry]
    fn rms_norm<const N: i32>(
        out: &mut Tensor<f32, { [1, N] }>,
        x: &Tensor<f32, { [-1, -1] }>,
        weights: &Tensor<f32, { [-1] }>,
        epsilon: f32,
    ) {
        let row = x.load_like(out);
        let squares: Tile<f32, { [1] }> = reduce_sum(row * row, 1);
        let mean = squares / (N as f32).broadcast(shape![1]);
        let scale = rsqrt(mean + epsilon.broadcast(shape![1]), ftz::Disabled);
        let weights = weights.partition(shape![N]).load([0]).reshape(shape![1, N]);
        out.store(row * scale.reshape(shape![1, 1]).broadcast(shape![1, N]) * weights);
    }

    /// `gelu(x * weights^T + bias)`, with the tanh form of GELU.
    #[cutile::entry]
    fn linear_gelu<const BM: i32, const BN: i32, const BK: i32>(
        out: &mut Tensor<bf16, { [BM, BN] }>,
        x: &Tensor<bf16, { [-1, -1] }>,
        weights: &Tensor<bf16, { [-1, -1] }>,
        bias: &Tensor<bf16, { [-1] }>,
    ) {
        let (row, column, _) = get_tile_block_id();
        let (x, weights) = (x.partition(shape![BM, BK]), weights.partition(shape![BN, BK]));
        let all = |value: f32| value.broadcast(shape![BM, BN]);
        let mut sum = all(0.0);
        for k in 0..num_tiles(&x, 1) {
            sum = mma(x.load([row, k]), weights.load([column, k]).transpose(), sum);
        }
        let bias: Tile<f32, { [BN] }> = convert_tile(bias.partition(shape![BN]).load([column]));
        let y = sum + bias.reshape(shape![1, BN]).broadcast(shape![BM, BN]);
        let inner = y * (all(0.797_884_6) + all(0.035_677_41) * y * y);
        let result: Tile<bf16, { [BM, BN] }> = convert_tile(all(0.5) * y * (all(1.0) + tanh(inner)));
        out.store(result);
    }

    /// Tensors are heads by positions by features. `scale` is for powers of two.
    #[cutile::entry]
    fn attention<const BM: i32, const D: i32, const BN: i32, const CAUSAL: bool>(
        out: &mut Tensor<bf16, { [1, BM, D] }>,
        q: &Tensor<bf16, { [-1, -1, -1] }>,
        k: &Tensor<bf16, { [-1, -1, -1] }>,
        v: &Tensor<bf16, { [-1, -1, -1] }>,
        scale: f32,
    ) {
        let (head, row, _) = get_tile_block_id();
        let queries = q.load_like(out).reshape(shape![BM, D]);
        let (k, v) = (k.partition(shape![1, BN, D]), v.partition(shape![1, BN, D]));
        let mut top = f32::NEG_INFINITY.broadcast(shape![BM, 1]);
        let mut total = 0.0f32.broadcast(shape![BM, 1]);
        let mut sum = 0.0f32.broadcast(shape![BM, D]);
        let end = if CAUSAL { ceil_div((row + 1) * BM, BN) } else { num_tiles(&k, 1) };
        for n in 0..end {
            let keys = k.load([head, n, 0]).reshape(shape![BN, D]).transpose();
            let mut scores = mma(queries, keys, 0.0f32.broadcast(shape![BM, BN]));
            if CAUSAL && (n + 1) * BN > row * BM {
                let down: Tile<i32, { [BM] }> = iota(shape![BM]);
                let along: Tile<i32, { [BN] }> = iota(shape![BN]);
                let down = down + (row * BM - n * BN).broadcast(shape![BM]);
                let is_seen = le_tile(
                    along.reshape(shape![1, BN]).broadcast(shape![BM, BN]),
                    down.reshape(shape![BM, 1]).broadcast(shape![BM, BN]),
                );
                scores = select(is_seen, scores, f32::NEG_INFINITY.broadcast(shape![BM, BN]));
            }
            let largest: Tile<f32, { [BM] }> = reduce_max(scores, 1);
            let new_top = max_tile(top, largest.reshape(shape![BM, 1]) * scale.broadcast(shape![BM, 1]));
            let scaled = scores * scale.broadcast(shape![BM, BN]);
            let weights = exp2(scaled - new_top.broadcast(shape![BM, BN]), ftz::Enabled);
            let decay = exp2(top - new_top, ftz::Enabled);
            let added: Tile<f32, { [BM] }> = reduce_sum(weights, 1);
            total = total * decay + added.reshape(shape![BM, 1]);
            top = new_top;
            let weights: Tile<bf16, { [BM, BN] }> = convert_tile(weights);
            let values = v.load([head, n, 0]).reshape(shape![BN, D]);
            sum = mma(weights, values, sum * decay.broadcast(shape![BM, D]));
        }
        let result: Tile<bf16, { [BM, D] }> = convert_tile(true_div(sum, total.broadcast(shape![BM, D])));
        out.store(result.reshape(shape![1, BM, D]));
    }
}
