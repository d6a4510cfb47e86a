"""Warp operations, cooperative groups and the integer instructions, against NumPy."""

import numpy as np
import pytest
from instruction_tables import run_table, table_kernel

LANES = np.arange(32)
BITS = 1 << LANES
ODD = 0xAAAA_AAAA
SOURCES = {
    "": lambda lanes: lanes,
    "_xor": lambda lanes: LANES ^ lanes,
    "_down": lambda lanes: LANES + lanes,
    "_up": lambda lanes: LANES - lanes,
}


def taken(values, sources, group=32):
    return values[np.where(sources // group == LANES // group, sources, LANES)]


def shuffles(mode, source):
    def wanted(a, b, c):
        return taken(a, source(b % 32))

    return {
        f"warp::shuffle{mode}(a, b)": wanted,
        f"warp::shuffle{mode}_f32(f32::from_bits(a), b).to_bits()": wanted,
        f"warp::shuffle{mode}_u64((a as u64) << 32 | c as u64, b).rotate_right(16) as u32": (
            lambda a, b, c: wanted(a, b, c) << 16 | wanted(c, b, c) >> 16
        ),
        f"warp::shuffle{mode}_f64(a as f64, b) as u32": wanted,
    }


def signed(words, dtype="i4"):
    return words.astype("u4").view(dtype).astype("i8")


def parts(words, dtype):
    return signed(words, dtype).reshape(32, -1)


def dot(a, b, c, factor, byte):
    factors = parts(a, factor)
    return (factors * parts(b, byte)[:, : factors.shape[1]]).sum(1) + c


def picked(a, b, position_of):
    both = np.hstack([parts(a, "u1"), parts(b, "u1")])
    return sum(both[LANES, position_of(k) % 8] << 8 * k for k in range(4))


def permuted(a, b, c):
    plain = picked(a, b, lambda k: c >> 4 * k)
    spread = sum((c >> 4 * k + 3 & 1) * (0xFF << 8 * k) for k in range(4))
    return plain & ~spread | (plain >> 7 & 0x0101_0101) * 0xFF & spread


def tiles(values, reduce):
    return np.repeat(reduce(values.reshape(4, 8), axis=1), 8)


WARP = {
    **{call: wanted for pair in SOURCES.items() for call, wanted in shuffles(*pair).items()},
    "warp::lane_id()": lambda a, b, c: LANES,
    "warp::active_mask()": lambda a, b, c: -1,
    "warp::lanemask_lt()": lambda a, b, c: BITS - 1,
    "warp::lanemask_le()": lambda a, b, c: 2 * BITS - 1,
    "warp::lanemask_eq()": lambda a, b, c: BITS,
    "warp::lanemask_ge()": lambda a, b, c: -BITS,
    "warp::lanemask_gt()": lambda a, b, c: -2 * BITS,
    "warp::ballot(a > b)": lambda a, b, c: BITS[a > b].sum(),
    "warp::popc(a > b)": lambda a, b, c: (a > b).sum(),
    "warp::all(a > b) as u32 + 2 * warp::all(a != b) as u32": lambda a, b, c: 2,
    "warp::any(a > b) as u32 + 2 * warp::any(a == b) as u32": lambda a, b, c: 1,
    "warp::uni_sync(!0, a > b) as u32 + 2 * warp::uni_sync(!0, a == b) as u32": lambda a, b, c: 2,
    "warp::match_any_sync(!0, a % 3)": lambda a, b, c: (a[:, None] % 3 == a % 3) @ BITS,
    "warp::match_any_i64_sync(!0, (a as u64 % 3) << 40)": lambda a, b, c: (
        (a[:, None] % 3 == a % 3) @ BITS
    ),
    "warp::match_all_sync(!0, a) ^ warp::match_all_i64_sync(!0, 1 << 40)": lambda a, b, c: -1,
    "warp::redux_sync_add(!0, a)": lambda a, b, c: a.sum(),
    "warp::redux_sync_and(!0, a | 0x55)": lambda a, b, c: np.bitwise_and.reduce(a | 0x55),
    "warp::redux_sync_or(!0, a & 0x55)": lambda a, b, c: np.bitwise_or.reduce(a & 0x55),
    "warp::redux_sync_xor(!0, a)": lambda a, b, c: np.bitwise_xor.reduce(a),
    "warp::redux_sync_min_u32(!0, a)": lambda a, b, c: a.min(),
    "warp::redux_sync_max_u32(!0, a)": lambda a, b, c: a.max(),
    "warp::redux_sync_min_i32(!0, a as i32) as u32": lambda a, b, c: signed(a).min(),
    "warp::redux_sync_max_i32(!0, a as i32) as u32": lambda a, b, c: signed(a).max(),
    f"if i % 2 == 1 {{ redux_sync_min_u32({ODD}, a) }} else {{ match_all_sync(!{ODD}, 0) }}": (
        lambda a, b, c: np.where(LANES % 2, a[1::2].min(), ~ODD)
    ),
}
GROUPS = {
    "tile().thread_rank()": lambda a, b, c: LANES % 8,
    "tile().shfl(a, 3)": lambda a, b, c: np.repeat(a[3::8], 8),
    "tile().shfl_xor(a, 5)": lambda a, b, c: a[LANES ^ 5],
    "tile().shfl_down(a, 3)": lambda a, b, c: taken(a, LANES + 3, 8),
    "tile().shfl_up(a, 3)": lambda a, b, c: taken(a, LANES - 3, 8),
    "tile().ballot(a > b)": lambda a, b, c: tiles((a > b) << LANES % 8, np.sum),
    "warp_reduce::<i32, ops::Min, 8>(&tile(), a as i32) as u32": lambda a, b, c: tiles(
        signed(a), np.min
    ),
    "warp_scan::<u32, ops::Sum, 8>(&tile(), a)": lambda a, b, c: a.reshape(4, 8).cumsum(1).ravel(),
    "if a > b { coalesced_threads().thread_rank() } else { 99 }": lambda a, b, c: np.where(
        a > b, (a > b).cumsum() - 1, 99
    ),
    "{ sync_mask(!0); if a > c { coalesced_threads().shfl(a, 1) } else { 0 } }": lambda a, b, c: (
        (a > c) * a[a > c][1]
    ),
}
INTEGERS = {
    "dotprod::dp4a_s32(a, b, c as i32) as u32": lambda a, b, c: dot(a, b, c, "i1", "i1"),
    "dotprod::dp4a_u32(a, b, c)": lambda a, b, c: dot(a, b, c, "u1", "u1"),
    "dotprod::dp2a_s32(a, b, c as i32) as u32": lambda a, b, c: dot(a, b, c, "i2", "i1"),
    "dotprod::dp2a_u32(a, b, c)": lambda a, b, c: dot(a, b, c, "u2", "u1"),
    "prmt::prmt(a, b, c)": permuted,
    "prmt::prmt_f4e(a, b, c)": lambda a, b, c: picked(a, b, lambda k: c % 4 + k),
    "prmt::prmt_b4e(a, b, c)": lambda a, b, c: picked(a, b, lambda k: c % 4 - k),
    "prmt::prmt_rc8(a, c)": lambda a, b, c: picked(a, b, lambda k: c % 4),
    "prmt::prmt_rc16(a, c)": lambda a, b, c: picked(a, b, lambda k: c % 2 * 2 + k % 2),
    "prmt::prmt_ecl(a, c)": lambda a, b, c: picked(a, b, lambda k: np.maximum(c % 4, k)),
    "prmt::prmt_ecr(a, c)": lambda a, b, c: picked(a, b, lambda k: np.minimum(c % 4, k)),
    "cuda_intrinsics::sreg::thread_idx_x()": lambda a, b, c: LANES,
}
TABLES = {"lanes": WARP, "groups": GROUPS, "integers": INTEGERS}
REDUCTIONS = {"sum": np.add, "max": np.maximum, "min": np.minimum}

SOURCE = """
    use cuda_device::{cooperative_groups::*, warp::*};
    use cuda_device::{cooperative_launch, dotprod, kernel, prmt, thread, warp, SharedArray};

    fn tile() -> WarpTile<8> { this_thread_block().tiled_partition::<8>() }

    #[kernel]
    pub unsafe fn partial(values: &[f32], out: *mut [f32; 3]) {
        let (i, live) = (thread::threadIdx_x() as usize, warp::live_lanes_1d());
        let sum = reduce_sum_f32_partial(values[i], live);
        let max = reduce_max_f32_partial(values[i], live);
        unsafe { *out.add(i) = [sum, max, reduce_min_f64_partial(values[i] as f64, live) as f32] }
    }

    #[kernel]
    pub unsafe fn elect(out: *mut [u32; 2]) {
        let (leader, is_leader) = warp::elect_sync(!0);
        unsafe { *out.add(warp::lane_id() as usize) = [leader, is_leader as u32] }
    }

    #[kernel]
    #[cooperative_launch]
    pub unsafe fn across_the_grid(values: &[u32], out: *mut [u32; 3]) {
        static mut SUMS: SharedArray<u32, 3> = SharedArray::UNINIT;
        static mut MAXIMA: SharedArray<u32, 3> = SharedArray::UNINIT;
        let (block, grid) = (this_thread_block(), this_grid());
        let i = grid.thread_rank() as usize;
        unsafe {
            (*out.add(i))[0] = block_scan::<u32, ops::Sum, 3>(&block, values[i], &raw mut SUMS);
            (*out.add(i))[1] = block_reduce::<u32, ops::Max, 3>(&block, values[i], &raw mut MAXIMA);
            grid.sync();
            (*out.add(i))[2] = (*out.add(grid.size() as usize - 1 - i))[0];
        }
    }
""" + "".join(
    [
        *(table_kernel(name, "u32", "u32", table) for name, table in TABLES.items()),
        *(
            table_kernel(
                f"reduce_{t}", t, t, [f"warp::reduce_{name}_{t}(a)" for name in REDUCTIONS]
            )
            for t in ("f32", "f64")
        ),
    ]
)


@pytest.mark.parametrize("name", TABLES)
def test_each_lane_gets_its_value(launch, name):
    operands = np.random.default_rng(0).integers(0, 1 << 32, (64, 3), "u4")
    for call, found in run_table(launch, name, operands, "u4", TABLES[name]).items():
        for warp in (slice(32), slice(32, 64)):
            wanted = TABLES[name][call](*operands[warp].T.astype("i8")) % (1 << 32)
            assert (found[warp] == wanted).all(), call


def folded(values, combine):
    values = values.copy()
    while len(values) > 1:
        lower, upper = np.split(values, [(len(values) + 1) // 2])
        lower[: len(upper)] = combine(lower[: len(upper)], upper)
        values = lower
    return values[0]


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_float_reductions_keep_their_order(launch, dtype):
    operands = np.random.default_rng(1).normal(size=(32, 3)).astype(dtype)
    kernel = f"reduce_f{8 * operands.itemsize}"
    for name, found in run_table(launch, kernel, operands, dtype, REDUCTIONS).items():
        assert (found == folded(operands[:, 0], REDUCTIONS[name])).all()


@pytest.mark.parametrize("threads", [1, 7, 40, 45, 63])
def test_a_short_warp_reduces_its_own_lanes(launch, threads):
    values = np.random.default_rng(2).normal(size=threads).astype("f4")
    found = launch("partial", values, np.zeros((threads, 3), "f4"), block=threads)
    for start in range(0, threads, 32):
        wanted = [folded(values[start : start + 32], each) for each in REDUCTIONS.values()]
        assert (found[start : start + 32] == wanted).all()


def test_one_lane_is_elected(launch):
    leaders, is_leader = launch("elect", np.zeros((32, 2), "u4"), since=(9, 0)).T
    assert len(set(leaders)) == 1
    assert LANES[is_leader == 1].tolist() == [leaders[0]]


def test_blocks_scan_and_the_grid_meets(launch):
    values = np.random.default_rng(3).integers(0, 1000, (4, 96), "u4")
    found = launch("across_the_grid", values, np.zeros((384, 3), "u4"), grid=(2, 2), block=(16, 6))
    scanned = values.cumsum(1).ravel()
    assert ([scanned, values.max(1).repeat(96), scanned[::-1]] == found.T).all()
