//! Causal attention that never stores the scores: a running maximum and sum keep the softmax exact.

#[cutile::module]
mod tiles {
    use cutile::core::*;

    /// Every tensor is `[heads, tokens, D]`. A block has `BM` queries of one head.
    #[cutile::entry(preconditions = (dim(k, 1) == dim(q, 1), dim(v, 1) == dim(q, 1)))]
    fn attention<const BM: i32, const BN: i32, const D: i32>(
        out: &mut Tensor<f16, { [1, BM, D] }>,
        q: &Tensor<f16, { [-1, -1, D] }>,
        k: &Tensor<f16, { [-1, -1, D] }>,
        v: &Tensor<f16, { [-1, -1, D] }>,
    ) {
        let (head, first_query) = (program_id(0), program_id(1) * BM);
        let (pairs, column) = (shape![BM, BN], shape![BM, 1]);
        let (keys, values) = (k.partition(shape![1, BN, D]), v.partition(shape![1, BN, D]));
        let queries = q.load_like(out).reshape(shape![BM, D]);
        let query_at = positions::<BM>(first_query).reshape(column).broadcast(pairs);
        let scale = (core::f32::consts::LOG2_E / (D as f32).sqrt()).broadcast(pairs);

        let mut top = constant(f32::NEG_INFINITY, column);
        let mut total = constant(0.0f32, column);
        let mut sum = constant(0.0f32, shape![BM, D]);
        for j in 0..min(ceil_div(first_query + BM, BN), num_tiles(&keys, 1)) {
            let key = keys.load([head, j, 0]).reshape(shape![BN, D]);
            let mut scores = mma(queries, key.transpose(), constant(0.0f32, pairs)) * scale;
            if (j + 1) * BN > first_query {
                let key_at = positions::<BN>(j * BN).reshape(shape![1, BN]).broadcast(pairs);
                scores = select(le_tile(key_at, query_at), scores, constant(f32::NEG_INFINITY, pairs));
            }

            let new_top = max_tile(top, reduce_max(scores, 1));
            let weights = exp2(scores - new_top.broadcast(pairs), ftz::Enabled);
            let decay = exp2(top - new_top, ftz::Enabled);
            let value = values.load([head, j, 0]).reshape(shape![BN, D]);
            total = total * decay + reduce_sum(weights, 1);
            sum = mma(convert_tile(weights), value, sum * decay.broadcast(sum.shape()));
            top = new_top;
        }
        out.store(convert_tile(sum / total.broadcast(sum.shape())).reshape(out.shape()));
    }

    fn positions<const L: i32>(first: i32) -> Tile<i32, { [L] }> {
        iota(shape![L]) + first.broadcast(shape![L])
    }
}
