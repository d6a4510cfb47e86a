"""Atomics, fences, constant memory, asynchronous copies, barriers and views, against NumPy."""

import ml_dtypes
import numpy as np
import pytest

INTEGER_UPDATES = {
    "add": np.add,
    "sub": np.subtract,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "min": np.minimum,
    "max": np.maximum,
}
ATOMICS = {
    "DeviceAtomicU32": ("u4", "Relaxed"),
    "BlockAtomicI32": ("i4", "AcqRel"),
    "SystemAtomicU64": ("u8", "SeqCst"),
    "DeviceAtomicI64": ("i8", "Release"),
    "SystemAtomicF16": ("f2", "Relaxed"),
    "BlockAtomicF32": ("f4", "Acquire"),
    "DeviceAtomicF64": ("f8", "SeqCst"),
}


def updates_of(dtype):
    return list(INTEGER_UPDATES)[: 2 if dtype[0] == "f" else None]


def atomic_kernel(name, dtype, order):
    updates = "".join(
        f"cells[{n}].fetch_{u}(value, {order});" for n, u in enumerate(updates_of(dtype))
    )
    return f"""
        #[kernel]
        pub fn update_{name.lower()}(values: &[{name[-3:].lower()}], cells: &[{name}]) {{
            let (i, last) = (thread::index_1d().get(), cells.len() - 1);
            let value = values[i];
            {updates}
            let own = &cells[last - i];
            own.store(own.swap(value, {order}) + own.load({order}), {order});
        }}
    """


SOURCE = """
    #![feature(f16)]
    use cuda_device::async_copy::*;
    use cuda_device::atomic::{AtomicOrdering::*, *};
    use cuda_device::barrier::*;
    use cuda_device::vector::{as_vectors, F32x4};
    use cuda_device::*;

    #[kernel]
    pub unsafe fn add_pairs(values: &[[u32; 2]], sums: *mut u32) {
        let [halves, brains] = values[thread::index_1d().get()];
        unsafe { (atom_add_f16x2(sums, halves), atom_add_bf16x2(sums.add(1), brains)) };
    }

    /// The last block to finish sums what each of them wrote.
    #[kernel]
    pub unsafe fn last_block_sums(cells: *mut u32) {
        let (tickets, blocks) = (unsafe { DeviceAtomicU32::from_ptr(cells) }, gridDim_x() as usize);
        unsafe { cells.add(2 + blockIdx_x() as usize).write_volatile(blockIdx_x() * 3) };
        threadfence();
        let mut ticket = 0;
        while let Err(found) = tickets.compare_exchange(ticket, ticket + 1, Relaxed, Relaxed) {
            ticket = found;
        }
        if ticket as usize == blocks - 1 {
            threadfence_system();
            unsafe { *cells.add(1) = (0..blocks).map(|n| cells.add(2 + n).read_volatile()).sum() }
        }
    }

    const TERMS: usize = 3;
    #[constant]
    static COEFFICIENTS: ConstantMemory<[f32; TERMS]> = ConstantMemory::UNINIT;

    #[kernel(launch_context = context)]
    pub fn polynomial(out: DisjointSlice<f32>) { polynomial_in::<()>(out, context) }

    #[kernel]
    pub fn polynomial_in<Unused>(mut out: DisjointSlice<f32>) {
        if let Some((slot, _)) = out.get_mut_indexed() {
            *slot = COEFFICIENTS.get_ref().iter().fold(0.0, |sum, term| sum * *slot + term);
        }
    }

    #[kernel]
    pub unsafe fn copy_asynchronously(given: &[[u32; 16]], out: *mut [u32; 16]) {
        static mut ROWS: SharedArray<[u32; 16], 32, 16> = SharedArray::UNINIT;
        static mut FILLED: Barrier = Barrier::UNINIT;
        let lane = threadIdx_x() as usize;
        unsafe {
            let rows = &raw mut ROWS as *mut [u32; 16];
            let (to, from) = (rows.add(lane) as *mut u32, given[lane].as_ptr());
            if lane == 0 { mbarrier_init(&raw mut FILLED, 64) }
            sync_threads();
            cp_async_ca_4(to, from);
            cp_async_ca_zfill_4(to.add(1), from.add(1).cast(), 1);
            cp_async_ca_8(to.add(2), from.add(2));
            cp_async_commit_group();
            cp_async_ca_16(to.add(4), from.add(4));
            cp_async_wait_group(1);
            cp_async_cg_16(to.add(8), from.add(8));
            cp_async_cg_zfill_16(to.add(12), from.add(12).cast(), lane as u32 / 2);
            cp_async_mbarrier_arrive_noinc(&raw mut FILLED);
            mbarrier_arrive_and_wait(&raw const FILLED);
            *out.add(lane) = *rows.add(31 - lane);
        }
    }

    /// Passes values round the block, one place in each of five rounds.
    #[kernel]
    pub unsafe fn rotate(values: *mut u32) {
        static mut RING: SharedArray<u32, 96> = SharedArray::UNINIT;
        static mut STEPS: [Barrier; 2] = [Barrier::UNINIT; 2];
        let (t, ring) = (threadIdx_x() as usize, &raw mut RING as *mut u32);
        unsafe {
            let step = ManagedBarrier::<_, GeneralBarrier>::from_static(&raw mut STEPS[1]).init(96);
            for _ in 0..5 {
                *ring.add(t) = *values.add(t);
                step.wait(step.arrive());
                *values.add(t) = *ring.add((t + 1) % 96);
                step.arrive();
                while !step.try_wait_parity(1) { nanosleep(20) }
            }
            step.inval();
        }
    }

    #[kernel(launch_context = context)]
    #[launch_contract(domain = 2, block = (4, 4, 1), coordinates = u32)]
    pub fn product(
        a: &[f32], b: &[f32], depth: Uniform<u32>,
        mut c: DisjointSlice<f32, RuntimeRowMajorTiles<1, 2>>,
    ) {
        let (at, width) = (coord_2d_u32(context), c.row_width());
        let (row, col) = (at.row(), at.col() * 2);
        let Some(mut tile) = c.tile_2d32_rt(at) else { return };
        let left = MatrixView32::new(a, depth.get()).row(row, depth.get()).unwrap();
        for j in 0..2 {
            let right = MatrixView32::new(b, width).col(col + j, depth.get()).unwrap();
            let sum = left.zip_exact(right).unwrap().map(|(x, y)| x * y).sum();
            tile.at(LocalIndex32::constant::<0>(), LocalIndex32::new(j).unwrap()).write(sum);
        }
    }

    #[kernel(launch_context = context)]
    #[launch_contract(domain = 1, block = (32, 1, 1), coordinates = u32)]
    pub fn count_runs(mut out: DisjointSlice<u32, LinearTiles<3>>) {
        let mut runs = out.grid_stride_runs32(index_1d_u32(context));
        while let Some(mut run) = runs.next_run() {
            let length = run.len();
            for k in 0..3 {
                let value = 100 * threadIdx_x() + 10 * length + k;
                if let Some(mut slot) = run.at(k) { slot.write(value) }
            }
        }
    }

    #[kernel]
    pub fn small_libraries(given: &[f32], mut out: DisjointSlice<[usize; 6]>) {
        let (slot, index) = out.get_mut_indexed().unwrap();
        let lane = index.get();
        let vector = Float4::new(as_vectors::<F32x4>(given).unwrap()[lane].to_array());
        let offset = mma_frag::acc_offset(lane, 3);
        assert!(mma_frag::acc_decode(offset) == Some((lane, 3)));
        assert!(as_vectors::<F32x4>(&given[1..5]).is_none());
        let column = swizzle::column_offsets(lane + 1, 0);
        *slot = [
            vector.hi().x() as usize,
            offset,
            mma_frag::acc_valid_mask(lane, 9, 3) as usize,
            swizzle::Swizzle::<2, 1, 3>::apply(lane),
            swizzle::conflict_degree(&column, 4),
            access::lines_touched(&column, 4),
        ];
    }
""" + "".join(atomic_kernel(name, *details) for name, details in ATOMICS.items())


@pytest.mark.parametrize("name", ATOMICS)
def test_no_atomic_update_is_lost(launch, name):
    dtype, blocks = ATOMICS[name][0], 1 if "Block" in name else 4
    updates, random = updates_of(dtype), np.random.default_rng(0)
    values = random.integers(-8, 8, 32 * blocks).astype(dtype)
    found = launch(
        f"update_{name.lower()}", values, np.full(len(updates) + len(values), 3, dtype), grid=blocks
    )
    totals = [INTEGER_UPDATES[each].reduce(values, dtype=dtype, initial=3) for each in updates]
    assert found.tolist() == [*totals, *(values[::-1] + 3)]


def test_pairs_are_added_atomically(launch):
    values = np.random.default_rng(1).integers(0, 4, (64, 2))
    words = np.hstack([values.astype(each).view("u4") for each in ("f2", ml_dtypes.bfloat16)])
    found = launch("add_pairs", words, np.zeros(2, "u4"), grid=2, since=(9, 0))
    assert (found[:1].view("f2") == values.sum(0)).all()
    assert (found[1:].view(ml_dtypes.bfloat16) == values.sum(0)).all()


def test_a_fence_publishes_earlier_writes(launch):
    found = launch("last_block_sums", np.zeros(66, "u4"), grid=64, block=1)
    assert found[:2].tolist() == [64, 3 * sum(range(64))]


def test_constant_memory_holds_what_the_host_set(launch, kernels, device):
    x = np.arange(32, dtype="f4")
    for coefficients in ([2, -3, 5], [0, 1, 7]):
        kernels.load(device).set_coefficients_blocking(coefficients)
        assert (launch("polynomial", x) == np.polyval(coefficients, x)).all()


def test_asynchronous_copies_arrive_and_fill_with_zeros(launch):
    given = np.random.default_rng(2).integers(1, 256, (32, 64), "u1")
    found = launch("copy_asynchronously", given.view("u4"), np.ones((32, 16), "u4"))
    given[:, 5:8] = 0
    given[:, 48:] *= np.arange(16) < np.arange(32)[:, None] // 2
    assert (found.view("u1") == given[::-1]).all()


def test_a_split_barrier_separates_its_phases(launch):
    values = np.arange(96, dtype="u4")
    assert (launch("rotate", values, block=96, since=(9, 0)) == np.roll(values, -5)).all()


def test_views_multiply_matrices(launch):
    random = np.random.default_rng(3)
    a, b = (random.integers(-9, 9, shape).astype("f4") for shape in ((7, 5), (5, 10)))
    assert (
        launch("product", a, b, 5, np.zeros((7, 10), "f4"), grid=(2, 2), block=(4, 4)) == a @ b
    ).all()


def test_runs_stride_over_the_grid_and_clip(launch):
    run, position = np.divmod(np.arange(200), 3)
    wanted = run % 32 * 100 + np.bincount(run)[run] * 10 + position
    assert (launch("count_runs", np.zeros(200, "u4")) == wanted).all()


def test_the_small_libraries(launch):
    found = launch("small_libraries", np.arange(128, dtype="f4"), np.zeros((32, 6), "u8"))
    for lane, row in enumerate(found.tolist()):
        places = [(lane // 4 + 8 * (j // 2), 2 * (lane % 4) + j % 2) for j in range(4)]
        column = np.arange(32) * (lane + 1)
        assert row == [
            4 * lane + 2,
            8 * places[3][0] + places[3][1],
            sum(1 << j for j, (r, c) in enumerate(places) if r < 9 and c < 3),
            lane ^ lane // 8 * 2,
            np.bincount(column % 32).max(),
            len(set(column // 32)),
        ]
