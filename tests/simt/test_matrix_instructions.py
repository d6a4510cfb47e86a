"""`mma` and the matrix loads and stores, against NumPy's products of whole matrices."""

import re

import numpy as np
import pytest
from compiling import built, needs_ptxas
from instruction_tables import FORMATS

from oxidec.resolve.library import library_crate

IMPORTS = "use cuda_device::{kernel, tcgen05, thread, warp, wmma, SharedArray};"
PRODUCTS = [
    "mma_m16n8k16_f32_f16",
    "mma_m16n8k16_f32_bf16",
    "mma_m16n8k8_f32_bf16",
    "mma_m16n8k8_f32_tf32",
    "mma_m16n8k4_f32_tf32",
    "mma_m16n8k16_f16_f16",
    "mma_m16n8k8_f16_f16",
    "mma_m16n8k32_fp8_f32_e4m3_e5m2",
    "mma_m16n8k16_fp8_f16_e5m2_e4m3",
    "mma_m8n8k4_f64",
    "mma_m16n8k32_s32_s8_u8",
    "mma_m16n8k16_s32_u8_satfinite",
    "mma_m8n8k16_s32_s8",
    "mma_m16n8k64_s32_u4_s4",
    "mma_m8n8k32_s32_s4_satfinite",
    "mma_m16n8k256_s32_b1_and_popc",
    "mma_m8n8k128_s32_b1_xor_popc",
    "mma_sp_m16n8k32_s32_s8",
    "mma_sp_m16n8k64_s32_u8_s8",
    "mma_sp_ordered_metadata_m16n8k64_s32_s4_u4",
    "mma_sp_ordered_metadata_m16n8k128_s32_u4_satfinite",
]
ELEMENT_BITS = {"f64": 64, "tf32": 32, "f16": 16, "bf16": 16, "e4m3": 8, "e5m2": 8}
ELEMENT_BITS |= {"s8": 8, "u8": 8, "s4": 4, "u4": 4, "b1": 1}
DTYPES = {**FORMATS, "tf32": np.float32, "s32": np.int32}
ASCENDING_PAIRS = np.array([(i, j) for j in range(4) for i in range(j)])
MOVES = [(count, suffix) for count in (1, 2, 4) for suffix in ("", "_trans")]


class Product:
    """What the name of one says."""

    def __init__(self, name):
        rows, depth, rest = re.search(r"m(\d+)n8k(\d+)_(?:fp8_)?(.*)", name).groups()
        self.rows, self.depth, self.words = int(rows), int(depth), rest.split("_")
        inputs = [word for word in self.words[1:] if word in ELEMENT_BITS] or ["f64"]
        self.sum, self.a, self.b = self.words[0], inputs[0], inputs[-1]
        self.is_sparse = "_sp_" in name
        self.selector = int(self.is_sparse and self.depth * ELEMENT_BITS[self.a] == 256)


def product_kernel(name):
    product = Product(name)
    sparse = f", metadata[lane()], {product.selector}" * product.is_sparse
    return f"""
        #[kernel]
        pub unsafe fn {name}(a: *const u8, b: *const u8, metadata: &[u32], c: *mut u8) {{
            unsafe {{ put(c, wmma::{name}(own(c), own(a), own(b){sparse})) }}
        }}
    """


HELPERS = """
    fn lane() -> usize { warp::lane_id() as usize }
    unsafe fn own<T>(all: *const u8) -> T { unsafe { all.cast::<T>().add(lane()).read() } }
    unsafe fn put<T>(all: *mut u8, own: T) { unsafe { all.cast::<T>().add(lane()).write(own) } }
"""


def moving_kernel(name, body):
    return f"""
        #[kernel]
        pub unsafe fn {name}(given: *const u8, out: *mut u8) {{
            static mut ROWS: SharedArray<[u32; 4], 32, 16> = SharedArray::UNINIT;
            unsafe {{
                let (rows, r): (_, [u32; 4]) = (&raw mut ROWS as *mut u8, own(given));
                let row = rows.add(16 * (lane() ^ 1));
                put(rows, r);
                thread::sync_threads();
                {body}
            }}
        }}
    """


def storing_kernel(count, suffix):
    registers = ", ".join(f"r[{n}]" for n in range(count))
    body = f"tcgen05::stmatrix_m8n8_x{count}{suffix}(row, {registers}); thread::sync_threads();"
    return moving_kernel(f"store_{count}{suffix}", body + "put::<[u32; 4]>(out, own(rows))")


SOURCE = "".join(
    [
        IMPORTS + HELPERS,
        *map(product_kernel, PRODUCTS),
        *(
            moving_kernel(f"load_{n}{s}", f"put(out, wmma::ldmatrix_x{n}{s}(row.cast()))")
            for n, s in MOVES
        ),
        *(storing_kernel(*move) for move in MOVES[2:]),
        moving_kernel("transpose", "put(out, wmma::movmatrix_trans_b16(r[0]))"),
    ]
)


def random_matrix(random, kind, shape):
    """Floats are small whole numbers, whose sums no GPU has to round."""
    if kind in DTYPES:
        return random.integers(-4, 5, shape)
    span = 1 << ELEMENT_BITS[kind]
    return random.integers(0, span, shape) - span // 2 * (kind[0] == "s")


def row_bytes(matrix, kind):
    if kind in DTYPES:
        return matrix.astype(DTYPES[kind]).view("u1")
    bits = matrix[..., None] >> np.arange(ELEMENT_BITS[kind]) & 1
    return np.packbits(bits.reshape(len(matrix), -1), axis=1, bitorder="little")


def fragments(rows, word=4):
    """By lane: four lanes share a row, and the registers run down first and then across."""
    return rows.reshape(len(rows) // 8, 8, -1, 4, word).transpose(1, 3, 2, 0, 4).ravel()


def sparsified(random, a, product):
    """Zeroes half of `a`, and gives the half that is kept with each lane's metadata."""
    quads = a.reshape(16, -1, 4, 8 // ELEMENT_BITS[product.a])
    positions = random.choice(ASCENDING_PAIRS, quads.shape[:2])
    kept = np.take_along_axis(quads, positions[..., None], 2)
    quads[:] = 0
    np.put_along_axis(quads, positions[..., None], kept, 2)
    words = (positions.reshape(2, 8, -1, 16) << 2 * np.arange(16)).sum(3).transpose(1, 2, 0)
    metadata = np.zeros((8, 4), "u4")
    metadata[:, 4 - words[0].size :] = words.reshape(8, -1)
    return kept.reshape(16, -1), metadata


@pytest.mark.parametrize("name", PRODUCTS)
def test_a_product_is_numpys(launch, name):
    product, random = Product(name), np.random.default_rng(0)
    a = random_matrix(random, product.a, (product.rows, product.depth))
    b = random_matrix(random, product.b, (8, product.depth))
    c = random.integers(-99, 99, (product.rows, 8))
    kept, metadata = sparsified(random, a, product) if product.is_sparse else (a, np.zeros(1, "u4"))
    d = (a[:, None] ^ b).sum(2) if "xor" in product.words else a @ b.T
    if product.sum == "s32":
        c[::2] = np.where(d[::2] > 0, 2**31 - 9, 9 - 2**31)
    d = np.clip(d + c, -(2**31), 2**31 - 1) if "satfinite" in product.words else d + c
    word, pair = max(4, ELEMENT_BITS[product.a] // 8), 2 * np.dtype(DTYPES[product.sum]).itemsize
    operands = fragments(row_bytes(kept, product.a), word), fragments(row_bytes(b, product.b), word)
    c, d = (fragments(row_bytes(matrix, product.sum), pair) for matrix in (c, d))
    found = launch(name, *operands, metadata, c, since=(8, 9) if "fp8" in name else (8, 0))
    assert found.view(DTYPES[product.sum]).tolist() == d.view(DTYPES[product.sum]).tolist()


ELEMENTS = np.arange(256, dtype="u2").reshape(32, 8)
SWAPPED = np.arange(32) ^ 1


def as_registers(rows, count, is_transposed):
    matrices = rows.reshape(4, 8, 8)[:count]
    matrices = matrices.transpose(0, 2, 1) if is_transposed else matrices
    return fragments(matrices.reshape(-1, 8).copy().view("u1"))


@pytest.mark.parametrize(("count", "suffix"), MOVES)
def test_a_load_spreads_rows_over_the_lanes(launch, count, suffix):
    found = launch(f"load_{count}{suffix}", ELEMENTS.view("u1"), np.zeros(128 * count, "u1"))
    assert (found == as_registers(ELEMENTS[SWAPPED], count, suffix)).all()


@pytest.mark.parametrize(("count", "suffix"), MOVES[2:])
def test_a_store_gathers_them_again(launch, count, suffix):
    registers, out = as_registers(ELEMENTS, 4, suffix), np.zeros((32, 16), "u1")
    found = launch(f"store_{count}{suffix}", registers, out, since=(9, 0))
    assert (found.view("u2") == ELEMENTS[SWAPPED])[: 8 * count].all()


def test_a_fragment_is_transposed_in_registers(launch):
    found = launch("transpose", as_registers(ELEMENTS, 4, False), np.zeros(128, "u1"))
    assert (found == as_registers(ELEMENTS, 1, True)).all()


@needs_ptxas
def test_every_product_assembles():
    defined = [each for each in library_crate("cuda_device").defs if not each.unsupported]
    names = [each.name for each in defined if re.match(r"mma_.*m\d+n8k", each.name or "")]
    assert len(names) == 143
    assert built(IMPORTS + HELPERS + "".join(map(product_kernel, names)), cubin=True).bundle
