"""Every route to code goes through the proof, and what it passes runs right."""

import numpy as np
import pytest
from compiling import ROOT, build_bindings, diagnostics_of, errors_of, python

from oxidec.runtime import DeviceBuffer, LaunchError

USES = """use cuda_device::{DisjointSlice, SharedArray, cuda_module, kernel, launch_contract};
use cuda_device::{shared, thread};"""
HEAD = "#[kernel] #[launch_contract(domain = 1, block = (64, 1, 1))]"
T = "let t = thread::threadIdx_x() as usize;"
SOURCE = f"""{USES}
#[inline(never)]
fn mirrored(value: u32) -> u32 {{
    let mut row = shared::array::<u32, 64>();
    {T} row[t] = value;
    thread::sync_threads();
    row[63 - t]
}}
{HEAD} pub fn twice(mut out: DisjointSlice<u32>) {{
    let i = thread::index_1d().get();
    out[i] = mirrored(i as u32) * 1000 + mirrored(i as u32 + 1);
}}
#[inline(never)]
fn call(f: fn(u32) -> u32, value: u32) -> u32 {{ f(value) }}
{HEAD} pub fn twice_by_pointer(mut out: DisjointSlice<u32>) {{
    let i = thread::index_1d().get();
    out[i] = call(mirrored, i as u32) * 1000 + call(mirrored, i as u32 + 1);
}}
{HEAD} pub fn spread<const STEP: usize>(mut out: DisjointSlice<u32>) {{
    out[thread::index_1d().get() * STEP] = 7;
}}
{HEAD} pub fn rewritten(mut out: DisjointSlice<u32>) {{
    let i = thread::index_1d().get();
    out[i] = i as u32;
    thread::sync_threads();
    let next = out[i ^ 1];
    thread::sync_threads();
    out[i] = next;
}}
{HEAD} pub fn unwritten(mut out: DisjointSlice<u32>) {{
    let value = shared::array::<u32, 64>()[5];
    out[thread::index_1d().get()] = (value < 100) as u32 + (value >= 100) as u32;
}}
"""


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    return build_bindings(SOURCE, tmp_path_factory.mktemp("proved"))


def launched(kernel, device, length=64, **settings):
    stream = device.default_stream()
    out = DeviceBuffer.zeroed(stream, length, np.uint32)
    kernel(out, **settings)
    return out.to_host(stream).tolist()


@pytest.mark.parametrize("name", ["twice", "twice_by_pointer"])
def test_each_call_of_a_helper_has_its_own_array(kernels, device, name):
    expected = [(63 - t) * 1000 + 64 - t for t in range(64)]
    assert launched(getattr(kernels, name), device, grid=1) == expected


def test_a_store_that_only_another_thread_reads_is_kept(kernels, device):
    assert launched(kernels.rewritten, device, grid=1) == [t ^ 1 for t in range(64)]


def test_an_unwritten_element_is_some_number(kernels, device):
    assert launched(kernels.unwritten, device, grid=1) == [1] * 64


def test_an_instance_is_proved_on_first_use(kernels, device):
    assert launched(kernels.spread, device, 128, grid=1, STEP=2) == [7, 0] * 64
    with pytest.raises(Exception, match="OX0302"):
        launched(kernels.spread, device, grid=1, STEP=0)


def test_an_instance_is_proved_when_it_is_asked_for():
    (error,) = errors_of(SOURCE, instances=("spread<0>", "spread<1>"))
    assert error.code == "OX0302" and "STEP = 0" in error.children[-1].message


def test_plain_indexing_does_not_infer_the_grid(kernels, device):
    with pytest.raises((LaunchError, TypeError), match="grid"):
        launched(kernels.spread, device, STEP=1)


@pytest.mark.parametrize(
    ("body", "codes"),
    [
        ("if x < 8 { out[y * 8 + x] = 1 }", []),
        (
            "if let Some(slot) = out.get_mut(thread::index_1d()) { *slot = (x + y) as u32 }",
            ["OX0104"],
        ),
    ],
)
def test_only_plain_indexing_suits_any_domain(body, codes):
    source = f"""{USES} #[cuda_module] mod inner {{ use super::*;
        #[kernel] #[launch_contract(domain = 2, block = (8, 8, 1))]
        pub fn k(mut out: DisjointSlice<u32>) {{
            let (x, y) = (thread::index_2d_col(), thread::index_2d_row()); {body}
        }} }}"""
    assert [error.code for error in errors_of(source)] == codes


def test_unchecked_indexing_has_no_proof():
    head = HEAD.replace("#[kernel]", "#[kernel(unchecked_indexing)]")
    source = f"{USES} {head} pub fn k() {{ {T} shared::array::<u32, 8>()[t] = 1 }}"
    assert [error.code for error in errors_of(source)] == ["OX0303"]


@pytest.mark.parametrize(
    ("head", "body", "codes"),
    [
        (HEAD, "ROW[t] = 1; ROW[t] += ROW[63 - t];", ["OX0302"]),
        (HEAD, "ROW[t] = 1; thread::sync_threads(); ROW[64 + t] = ROW[63 - t];", []),
        (HEAD, "if t < 32 { thread::sync_threads() } ROW[t] = 1;", ["OX0301"]),
        (HEAD, "ROW[data[t] as usize] = 1;", []),
        (HEAD, "ROW[t] = 1; cuda_device::warp::sync_mask(!0); ROW[64 + t] = ROW[t ^ 1];", []),
        ("#[kernel]", "ROW[t] = 1; ROW[64 + t] = ROW[t ^ 1];", ["OX0302"]),
        ("#[kernel]", "ROW[t % 32] = 1;", []),
        ("#[kernel]", "ROW[0] = 1;", []),
    ],
)
def test_an_unsafe_kernel_is_warned_of_only_what_can_be_shown(head, body, codes):
    source = f"""#![allow(unused)] {USES} {head} pub fn k(data: &[u32]) {{
        static mut ROW: SharedArray<u32, 128> = SharedArray::UNINIT; {T} unsafe {{ {body} }} }}"""
    assert [(each.level, each.code) for each in diagnostics_of(source)] == [
        ("warning", code) for code in codes
    ]


def test_the_solver_is_loaded_only_when_listing_the_threads_is_not_enough():
    script = """if True:
        from oxidec.driver.check import check
        from oxidec.driver.session import Options, Session
        from oxidec.simt.proof import solver
        from oxidec.support.stack import run_deep
        import sys
        for path in sys.argv[1:]:
            assert not run_deep(lambda: check(Session(path, Options()))).diagnostics
            print(solver._library.cache_info().currsize)"""
    paths = [ROOT / f"examples/{name}/kernels.rs" for name in ("histogram", "reduction", "matmul")]
    assert python("-c", script, *paths).stdout.split() == ["0", "0", "1"]
