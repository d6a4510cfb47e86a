// Each entry of `test_tile_operations.py` stores one result in each row of its output.
#[cutile::module]
mod operations {
    use cutile::core::*;

    type Row<E> = Tile<E, { [1, 32] }>;

    macro_rules! rows {
        ($out:ident: $($row:expr),* $(,)?) => {
            let mut rows = $out.partition_mut(shape![1, 32]);
            let mut next = 0..;
            $(rows.store($row, [next.next().unwrap(), 0]);)*
        };
    }

    fn row<E: ElementType>(x: &Tensor<E, { [-1, 32] }>, at: i32) -> Row<E> { x.load_tile(shape![1, 32], [at, 0]) }

    #[cutile::entry]
    fn floats<E: ElementType, const N: i32>(out: &mut Tensor<E, { [N, 32] }>, x: &Tensor<E, { [-1, 32] }>) {
        let (a, b) = (row(x, 0), row(x, 1));
        let (near, off) = (rounding::NearestEven, ftz::Disabled);
        rows!(out: a + b, a - b, a * b, a / b, a % b, -a, absf(a), floor(a), ceil(a), exp(a), exp2(a, ftz::Enabled),
            log(b), log2(b), sqrt(b, near, off), rsqrt(b, off), sin(a), cos(a), tanh(a), pow(b, a), atan2(a, b),
            true_div(a, b), fma(a, b, a, near, off), max_tile(a, b), minf(a, b, nan::Enabled, off),
            convert_tile(le_tile(a, b)), select(gt_tile(a, b), a, -b));
    }

    #[cutile::entry]
    fn integers<E: ElementType, const N: i32>(out: &mut Tensor<E, { [N, 32] }>, x: &Tensor<E, { [-1, 32] }>) {
        let (a, b, by) = (row(x, 0), row(x, 1), row(x, 2));
        rows!(out: a + b, a - b, a * b, a / b, a % b, a & b, a | b, a ^ b, !a, a << by, a >> by, mulhii(a, b),
            divi(a, b, rounding::NegativeInf), divi(a, b, rounding::PositiveInf), mini(a, b), absi(a),
            exti(cmpi(a, b, predicate::GreaterThanOrEqual)), a / (b - b));
    }

    #[cutile::entry]
    fn directed<E: ElementType, const N: i32>(out: &mut Tensor<E, { [N, 32] }>, x: &Tensor<E, { [-1, 32] }>) {
        let (a, b, off) = (row(x, 0), row(x, 1), ftz::Disabled);
        let (down, up, zero) = (rounding::NegativeInf, rounding::PositiveInf, rounding::Zero);
        rows!(out: addf(a, b, down, off), addf(a, b, up, off), addf(a, b, zero, off),
            mulf(a, b, down, off), mulf(a, b, up, off), mulf(a, b, zero, off),
            divf(a, b, down, off), divf(a, b, up, off), divf(a, b, zero, off),
            sqrt(b, down, off), sqrt(b, up, off));
    }

    #[cutile::entry]
    fn comparisons(out: &mut Tensor<bool, { [4, 32] }>, x: &Tensor<f32, { [-1, 32] }>) {
        let (a, b) = (row(x, 0), row(x, 1));
        let nan_wins = maxf(a, b, nan::Enabled, ftz::Disabled);
        rows!(out: ne_tile(a, b), cmpf(a, b, predicate::LessThan, cmp_ordering::Unordered),
            eq_tile(nan_wins, nan_wins), !eq_tile(max_tile(a, b), b));
    }

    #[cutile::entry]
    fn convert<F: ElementType, E: ElementType>(out: &mut Tensor<E, { [256] }>, x: &Tensor<F, { [-1] }>) {
        out.store(convert_tile(x.load_like(out)))
    }

    #[cutile::entry]
    fn structure(out: &mut Tensor<i32, { [10, 32] }>, x: &Tensor<i32, { [4, 8] }>, weight: i32) {
        let (t, flat) = (x.load_tile(shape![4, 8], [0, 0]), shape![1, 32]);
        let turned: Tile<i32, { [4, 2, 4] }> = permute(t.reshape(shape![2, 4, 4]), const_array![2, 0, 1]);
        let corner: Tile<i32, { [2, 8] }> = extract(t, [scalar_to_tile(1), scalar_to_tile(0)]);
        let sums: Tile<i32, { [4, 1] }> = reduce_sum(t, 1);
        let least: Tile<i32, { [1, 8] }> = reduce_min(t, 0);
        let mixed: Tile<i32, { [4, 1] }> = reduce(t, 1, -weight, |a, b| a + b + weight);
        let bytes: Tile<u8, { [128] }> = pack(t.reshape(shape![32]));
        let words: Tile<i32, { [32] }> = unpack(bytes + constant(1, shape![128]));
        rows!(out: turned.reshape(flat), cat(corner, corner, 1).reshape_as(), sums.broadcast(t.shape()).reshape(flat),
            least.broadcast(t.shape()).reshape(flat), mixed.broadcast(t.shape()).reshape(flat),
            scan_sum(t, 1, reverse::Forward, 0).reshape(flat),
            scan(t, 0, reverse::Reverse, i32::MIN, |a, b| max(a, b)).reshape(flat), words.reshape(flat),
            x.partition_permuted(shape![8, 4], const_array![1, 0]).load([0, 0]).reshape(flat),
            iota(shape![32]).reshape(flat));
    }

    trait Flatten { fn reshape_as(self) -> Row<i32>; }
    impl Flatten for Tile<i32, { [2, 16] }> {
        fn reshape_as(self) -> Row<i32> { self.reshape(shape![1, 32]) }
    }

    #[cutile::entry]
    fn scaled_fp4(
        out: &mut Tensor<f32, { [16, 16] }>,
        a: &Tensor<f4e2m1fnx2, { [16, 16] }>,
        scales: &Tensor<f8e8m0fnu, { [16, 2] }>,
    ) {
        let (a, scales) = (a.load().unpack(shape![16, 32]), scales.load());
        out.store(mmaf_scaled(a, a.transpose(), out.load(), scales, scales.transpose()))
    }

    enum Step { Add(f32), Double, Stop }
    struct State { tile: Tile<f32, { [32] }>, steps: i32 }

    fn step_for(code: i32) -> Step {
        match code { 0 => Step::Double, 9 => Step::Stop, n => Step::Add(n as f32) }
    }

    #[cutile::entry]
    fn ordinary_rust(out: &mut Tensor<f32, { [32] }>, codes: &Tensor<i32, { [-1] }>) {
        if program_id(0) == 1 {
            return;
        }
        let mut state = State { tile: out.load(), steps: 0 };
        while state.steps < codes.shape()[0] {
            let code = codes.partition(shape![1]).load([state.steps]).reshape(shape![]);
            match step_for(tile_to_scalar(code)) {
                Step::Add(n) => state.tile += n.broadcast(out.shape()),
                Step::Double => state.tile *= constant(2.0, out.shape()),
                Step::Stop => break,
            }
            state.steps += 1;
        }
        out.store(state.tile);
    }

    #[cutile::entry]
    fn arrays_of_tiles(out: &mut Tensor<f32, { [32] }>, x: &Tensor<f32, { [-1] }>) {
        let tiles = x.partition(out.shape());
        let mut sums = [0.0, 1.0, 2.0].map(|start: f32| start.broadcast(out.shape()));
        for i in 0..num_tiles(&tiles, 0) / 3 {
            for (j, sum) in sums.iter_mut().enumerate() {
                *sum += tiles.load([3 * i + j as i32]);
            }
        }
        for j in 1..3 {
            sums[j] -= sums[j - 1];
        }
        out.store(sums[2]);
    }

    static VISITS: Global<AtomicI32, { [] }> = Global::new(0);

    #[cutile::entry]
    unsafe fn histogram(bins: *mut f32, keys: *const i32, tickets: *mut i32, len: i32) {
        let at = iota(shape![32]) + (32 * program_id(0)).broadcast(shape![32]);
        let inside = Some(lt_tile(at, len.broadcast(shape![32])));
        let from = pointer_to_tile(keys).reshape(shape![1]).broadcast(shape![32]).offset_tile(at);
        let (key, token) = load_ptr_tko(from, ordering::Weak, None::<scope::Device>, inside, Some(0), None, Latency::<0>);
        let to = pointer_to_tile(bins).reshape(shape![1]).broadcast(shape![32]).offset_tile(key);
        atomic_rmw_tko(to, constant(1.0, shape![32]), atomic::AddF, ordering::Relaxed, scope::Device, inside, Some(token));

        let (ticket, _) = VISITS.atomic_add(scalar_to_tile(1), ordering::Relaxed, scope::Device);
        let own = pointer_to_tile(tickets).offset(program_id(0));
        store_ptr_tko(own, ticket, ordering::Weak, None::<scope::Device>, None, None, Latency::<0>);
    }

    #[cutile::entry(unchecked_accesses = true)]
    unsafe fn transpose_raw(to: &Tensor<f32, { [-1, -1] }>, from: *mut f32, rows: i32, columns: i32) {
        let shape = Shape::<{ [-1, -1] }> { dims: &[columns, rows] };
        let strides = Array::<{ [1, -1] }> { dims: &[columns] };
        let turned = make_tensor_view(pointer_to_tile(assume_div_by::<_, 4>(from)), shape, strides, new_token_unordered());
        let at = [program_id(0), program_id(1)];
        to.partition_full_mut(shape![8, 8]).store(turned.partition(shape![8, 8]).load(at), at);
    }

    #[cutile::entry]
    fn owners<const MAP: [i32; 2]>(mut out: MappedPartitionMut<i32, { [2, 2] }, MAP>) {
        for (turn, index) in out.iter_indices().enumerate() {
            let item = (program_id(0) + turn as i32 * num_programs(0)).broadcast(shape![2, 2]);
            if MAP[1] == OWNED {
                for column in 0..num_tiles(&out, 1) {
                    out.store(item, coord((index.components().0, column)));
                }
            } else {
                out.store(item, index);
            }
        }
    }

    #[cutile::entry]
    fn report(x: &Tensor<f16, { [2] }>) {
        cuda_tile_print!("block {} has {}, 100%\n", program_id(0), x.load());
    }
}
