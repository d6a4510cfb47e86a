"""A kernel's fast entry and its general one give the same bits, and the same panics."""

import os
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from compiling import ROOT, built, python
from tuning.trials import SOURCE, Side, draw

from oxidec.bindings import write_outputs
from oxidec.runtime import Context, LaunchConfig
from oxidec.runtime.report import inspect_bundle

MERGED = {
    "add": 4,
    "halves": 8,
    "helpers": 4,
    "branches": 4,
    "leaky": 4,
    "lagging": 4,
    "clipped": 4,
    "mixed": 4,
    "flags": 4,
    "neighbours": 8,
    "overrun": 4,
    "gather": 4,
    "rows": 4,
    "signed_rows": 4,
    "reversed": 4,
    "joined": 4,
    "far": 4,
    "window": 4,
    "local_array": 4,
    "asserted": 4,
    "places": 4,
    "unguarded": 2,
    "counted": 16,
    "image": 16,
}
UNMERGED = ["uneven", "indirect", "product", "staged", "segments", "striding", "in_place"]
TRIALS = int(os.environ.get("OXIDEC_TRIALS", "28"))


@pytest.fixture(scope="module")
def result():
    return built(SOURCE, emit=("ptx",))


@pytest.fixture(scope="module")
def folder(result, tmp_path_factory):
    path = tmp_path_factory.mktemp("tuning")
    write_outputs(result.bundle, str(path))
    return path


def entries(result, name):
    return result.bundle.kernel(name).instances[0].entries


def text_of(result, entry):
    return re.search(rf"(?ms)\.entry {entry}\(.*?^}}", result.emitted["kernels.ptx"])[0]


@pytest.mark.parametrize("name", [*MERGED, *UNMERGED])
def test_both_entries_agree(device, folder, name):
    general, fast = (Side(folder, device, entry) for entry in ("general", "fast"))
    rng = np.random.default_rng(list(name.encode()))
    may_panic = device.device == "cpu"
    if name == "asserted" and not may_panic:
        pytest.skip("its panic would end the GPU's context")
    for number in range(TRIALS):
        trial = draw(rng, general.module, name, may_panic)
        assert fast.outcome(name, trial) == general.outcome(name, trial), f"trial {number}"
    assert general.fast_launches == 0
    assert name not in MERGED or 0 < fast.fast_launches < TRIALS


@pytest.mark.gpu
def test_a_merged_thread_panics_as_a_plain_one_on_a_gpu(folder):
    pytest.importorskip("cuda.bindings")
    paths = os.pathsep.join([str(ROOT / "tests"), *sys.path])
    runs = [
        python(
            Path(__file__).parent / "trials.py", folder, e, env=os.environ | {"PYTHONPATH": paths}
        )
        for e in ("general", "fast")
    ]
    if "DeviceError" in runs[0].stderr:
        pytest.skip("needs a GPU")
    (plain, none), (merged, one) = (run.stdout.strip().rsplit("\n", 1) for run in runs)
    assert "the len is 999 but the index is 999" in plain
    assert (merged, none, one) == (plain, "0", "1")


def test_lanes_follow_from_the_elements(result):
    lanes = {name: (entries(result, name)[-1].properties or {}).get("lanes") for name in MERGED}
    assert lanes == MERGED


def test_merged_accesses_are_16_bytes(result):
    text = text_of(result, "add__fast")
    assert len(re.findall(r"ld\.global\.nc\.(v4\.b32|v2\.b64)", text)) == 2
    assert len(re.findall(r"st\.global\.(v4\.b32|v2\.b64)", text)) == 1


def test_fusing_is_settled_before_ptxas(result):
    for entry in ("helpers", "helpers__fast", "branches", "branches__fast"):
        assert "fma.rn.f32" in text_of(result, entry)
        assert not re.search(r"\b(add|sub|mul)\.f32", text_of(result, entry))


def test_only_the_fast_entry_relies_on_requires(result):
    general, fast = entries(result, "product")
    assert [check.is_hoisted for check in general.checks] == [True, True]
    assert fast.checks == ()


def test_checks_are_hoisted_from_a_loop_whose_bounds_are_loaded(result):
    assert [check.is_hoisted for check in entries(result, "segments")[0].checks] == [
        False,
        True,
        True,
    ]


def test_a_check_on_a_loaded_index_is_put_off_and_still_panics(result, folder):
    assert len(re.findall(r"ld\.global\.nc\.[bu]16", text_of(result, "indirect"))) > 6
    a, b, out = np.full(116, 8, np.uint16), np.ones(116, np.uint32), np.zeros(17, np.uint32)
    a[[2, 5]] = 100, 101
    trial = LaunchConfig((1, 1, 1), (64, 1, 1)), (a, b, out), (0, 0, 0), (0, 0), 0
    outcome = Side(folder, Context("cpu"), "fast").outcome("indirect", trial)
    assert "the len is 100 but the index is 100" in outcome


def test_inspect_tells_what_remains_and_why(folder):
    text = inspect_bundle(str(folder / "kernels.oxb"))
    assert "merges 8 threads, in launches of 262,144 or more" in text
    assert "needs `a`'s address to be a multiple of 16" in text
    assert "not merged, because it uses shared memory" in text
    assert "not merged, because neighbouring threads may go round a loop" in text
    assert re.search(r"check hoisted: kernels\.rs:\d+:\d+: index out of bounds", text)
    assert re.search(r"check remains: kernels\.rs:\d+:\d+: thread", text)
    assert "no checks remain" in text


APART = """
use cuda_device::{kernel, DisjointSlice, SharedArray};

#[inline(never)]
fn mix(shared: &mut f32, global: &[f32], local: &[f32; 4], i: usize) {
    *shared += global[i] * local[i % 4]
}

#[kernel]
pub fn spaces(a: &[f32], mut out: DisjointSlice<f32>) {
    static mut STAGE: SharedArray<f32, 64> = SharedArray::UNINIT;
    if let Some((o, i)) = out.get_mut_indexed() {
        let own = unsafe { &mut STAGE[i.get()] };
        *own = 1.0;
        mix(own, a, &[a[0], a[1], 1.0, 2.0], i.get());
        *o = *own;
    }
}

#[kernel]
pub fn table(a: &[[u32; 256]], mut out: DisjointSlice<u32>) {
    let own = a[0];
    if let Some((o, _)) = out.get_mut_indexed() { *o = own[*o as usize % 256] }
}

#[kernel]
pub fn registers(a: &[f32], mut out: DisjointSlice<f32>) {
    let mut sums = [[0.0; 12]; 9];
    for x in a {
        for i in 0..9 { for j in 0..=11 { sums[i][j] += x * (i * j) as f32 } }
    }
    if let Some((o, _)) = out.get_mut_indexed() {
        #[unroll]
        for k in 0..108 { *o *= sums[k / 12][k % 12] }
    }
}
"""


@pytest.fixture(scope="module")
def apart():
    return built(APART, emit=("ptx",))


def test_address_spaces_reach_a_function_that_is_not_inlined(apart):
    text = re.search(r"(?ms)^\.func \S*mix[^;]*?^{.*?^}", apart.emitted["kernels.ptx"])[0]
    spaces = set(re.findall(r"\bld\.(\w+)", text))
    assert spaces == {"param", "shared", "global", "local"}


def test_a_small_array_stays_in_registers(apart):
    assert ".local" not in text_of(apart, "registers")


def test_a_large_local_array_is_never_copied_for_each_lane(apart):
    (general,) = entries(apart, "table")
    assert general.not_merged == "it keeps an array in local memory"
