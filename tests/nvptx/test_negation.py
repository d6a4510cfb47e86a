import numpy as np
import pytest
from compiling import ptx_of

from oxidec.runtime import DeviceBuffer

SOURCE = """
use cuda_device::*;

#[kernel]
#[launch_contract(domain = 1, block = (8, 1, 1))]
pub fn count_down(x: &[i32], mut out: DisjointSlice<i32>) {
    if let Some((slot, i)) = out.get_mut_indexed() {
        let (mut n, mut hash) = (3, 1i32);
        while n > -x[i.get()] {
            hash = hash.wrapping_mul(3) ^ n;
            n -= 1;
        }
        *slot = hash;
    }
}
"""


@pytest.mark.parametrize("bits", [16, 32, 64])
def test_ptxas_never_sees_an_integer_negated(bits):
    ptx = ptx_of(SOURCE.replace("i32", f"i{bits}"))
    assert "neg.s" not in ptx
    assert f"not.b{bits}" in ptx


def test_a_loop_runs_down_to_a_negated_bound(device, bindings):
    bounds, expected = [-3, -2, -1, 0, 1, 2, 5, 9], []
    for bound in bounds:
        expected.append(1)
        for n in range(3, -bound, -1):
            expected[-1] = expected[-1] * 3 ^ n
    stream = device.default_stream()
    x, out = (DeviceBuffer.from_host(stream, np.array(bounds, np.int32)) for _ in range(2))
    bindings(SOURCE).count_down(x, out)
    assert out.to_host().tolist() == expected
