"""However a loop is spelled, its checks leave it, and its result stays what NumPy says."""

import numpy as np
import pytest
from compiling import built
from tuning.trials import Side

from oxidec.bindings import write_outputs
from oxidec.runtime import LaunchConfig

N, COUNT = 6, 256
TERM = "s = 3 * s + a[i + k as usize] * b[k as usize];"
RISING, FALLING = range(N), range(N)[::-1]
LOOPS = {
    "inclusive": (f"for k in 0..=n - 1 {{ {TERM} }}", RISING),
    "centred": (f"let r = n as i32 / 2; for j in -r..=r {{ let k = j + r; {TERM} }}", range(N + 1)),
    "reversed": (f"for k in (0..n).rev() {{ {TERM} }}", FALLING),
    "both": (f"for k in (1..=n).rev() {{ {TERM} }}", range(N, 0, -1)),
    "strided": (f"for k in (1..n).step_by(step as usize) {{ {TERM} }}", range(1, N, 4)),
    "down": (f"let mut k = n as i32 - 1; while k >= 0 {{ {TERM} k -= 1 }}", FALLING),
    "broken": (f"let mut k = 0; loop {{ if k >= n {{ break }} {TERM} k += 1 }}", RISING),
    "offset": (f"let mut k = 0; while n > k + 1 {{ {TERM} k += 2 }}", range(0, N, 2)),
    "unequal": (f"let mut k = 0; while k != n {{ {TERM} k += 1 }}", RISING),
    "second": (f"let mut k = 0; for _ in 0..n {{ {TERM} k += step }}", range(0, 4 * N, 4)),
    "zipped": (f"for (k, _) in (0..n).zip(b) {{ {TERM} }}", RISING),
    "skipped": (
        f"for (k, _) in b.iter().enumerate().skip(n as usize).step_by(100) {{ {TERM} }}",
        range(N, COUNT, 100),
    ),
    "window": (f"for j in i..i + n as usize {{ let k = j - i; {TERM} }}", RISING),
    "listed": (f"for k in [4usize, 2, 1, 0, 3] {{ {TERM} }}", [4, 2, 1, 0, 3]),
}
KERNEL = """
#[kernel]
#[launch_contract(domain = 1, block = (64, 1, 1))]
pub fn {}(a: &[u32], b: &[u32], n: u32, step: u32, mut out: DisjointSlice<u32>) {{
    let Some((o, idx)) = out.get_mut_indexed() else {{ return }};
    let (i, mut s) = (idx.get(), 0);
    {}
    *o = s;
}}"""


@pytest.fixture(scope="module")
def bundle():
    kernels = (KERNEL.format(name, text) for name, (text, _) in LOOPS.items())
    return built("#![allow(unused)] use cuda_device::*;" + "".join(kernels)).bundle


@pytest.mark.parametrize("name", LOOPS)
def test_no_bounds_check_stays_in_the_loop(bundle, name):
    _, fast = bundle.kernel(name).instances[0].entries
    assert {check.is_hoisted for check in fast.checks if "index" in check.template} == {True}


def test_the_rounds_keep_their_order(bundle, device, tmp_path):
    write_outputs(bundle, str(tmp_path))
    side, rng = Side(tmp_path, device, "fast"), np.random.default_rng(0)
    a, b, out = (rng.integers(0, 99, n * COUNT + 16, np.uint32) for n in (2, 1, 1))
    trial = LaunchConfig((COUNT // 64, 1, 1), (64, 1, 1)), (a, b, out), (0, 0, 0), (N, 4), 0
    for name, (_, rounds) in LOOPS.items():
        expected = np.zeros(COUNT, np.uint32)
        for k in rounds:
            expected = 3 * expected + a[k : k + COUNT] * b[k]
        assert side.outcome(name, trial)[: 4 * COUNT] == expected.tobytes(), name
    assert side.fast_launches == len(LOOPS)


@pytest.mark.parametrize(
    ("is_put_off", "loop"),
    [
        (True, "for x in a { s += b[*x as usize] }"),
        # Past the failure, the length would wrap, and let any index through.
        (False, "let mut rest = b; for x in a { s += rest[*x as usize]; rest = &rest[1..] }"),
        (False, "for k in 0..n as usize { s += b[a[k] as usize + k] }"),
        (False, "for k in 0..n as usize { s += unsafe { *a.as_ptr().add(k) }; assert!(s != 7) }"),
        (False, "for k in 0..n as usize { assert!(unsafe { *a.as_ptr().add(k) } < 128) }"),
        (False, "for _ in 0..n { s = b[s as usize] }"),
    ],
)
def test_a_check_is_put_off_only_if_later_rounds_cannot_rely_on_it(is_put_off, loop):
    source = "#![allow(unused)] use cuda_device::*;" + KERNEL.format("reads", loop)
    notes_a_failure = "1:i1)" in built(source, emit=("ir",)).emitted["kernels.ir"]
    assert notes_a_failure == is_put_off
