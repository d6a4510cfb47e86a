"""A matrix product for the tile compiler of NVIDIA. Given a folder, it writes Hopper cubins there.

It needs `cuda-tile[tileiras]` but no GPU, so the cubins can be made on another machine.
"""

import sys

import cuda.tile as ct
from cuda.tile import compilation

SETTINGS = [(128, 128, 1, 1), (128, 128, 1, 2), (128, 128, 2, 1)]
SETTINGS += [(128, 256, 2, 1), (256, 128, 2, 1), (256, 256, 2, 1)]
"""Rows and columns of a tile, blocks in a cluster, and blocks on a core."""
DEPTH = 64
GROUPED_ROWS = 8


def matmul(c, a, b, BM: ct.Constant[int], BN: ct.Constant[int]):
    per_group = GROUPED_ROWS * ct.cdiv(c.shape[1], BN)
    row = ct.bid(0) // per_group * GROUPED_ROWS + ct.bid(0) % GROUPED_ROWS
    column = ct.bid(0) % per_group // GROUPED_ROWS
    total = ct.zeros((BM, BN), ct.float32)
    for k in range(ct.cdiv(a.shape[1], DEPTH)):
        lhs = ct.load(a, (row, k), (BM, DEPTH), padding_mode=ct.PaddingMode.ZERO)
        rhs = ct.load(b, (k, column), (DEPTH, BN), padding_mode=ct.PaddingMode.ZERO)
        total = ct.mma(lhs, rhs, total)
    ct.store(c, (row, column), total.astype(c.dtype))


def export(folder):
    for name, dtype in (("bf16", ct.bfloat16), ("f16", ct.float16)):
        matrix = compilation.ArrayConstraint(
            dtype,
            2,
            index_dtype=ct.int32,
            stride_lower_bound_incl=0,
            alias_groups=(),
            may_alias_internally=False,
            stride_constant=(None, 1),
            stride_divisible_by=(8, 1),
            shape_divisible_by=16,
            base_addr_divisible_by=16,
        )
        convention = compilation.CallingConvention.cutile_python_v1()
        for rows, columns, cluster, occupancy in SETTINGS:
            kernel = ct.kernel(matmul, num_ctas=cluster, occupancy=occupancy)
            parameters = [matrix, matrix, matrix, rows, columns]
            signature = compilation.KernelSignature(parameters, convention, "matmul")
            path = f"{folder}/{name}-{rows}-{columns}-{cluster}-{occupancy}.cubin"
            compilation.export_kernel(
                kernel, [signature], path, gpu_code="sm_90", output_format="cubin"
            )


if __name__ == "__main__":
    export(sys.argv[1])
