"""What the checks make of host code that launches kernels."""

import pytest
from compiling import built, diagnostics_of

from oxidec.driver.analysis import load
from oxidec.driver.session import Options, Session
from oxidec.resolve.files import RecordedFiles
from oxidec.support.stack import run_deep

SIMT = """
#![allow(unused)]
use cuda_core::*;
use cuda_device::{DisjointSlice, kernel, launch_contract};
use cuda_host::{cuda_launch, cuda_module};
use std::sync::Arc;

#[cuda_module]
mod kernels {
    use super::*;
    #[kernel]
    #[launch_contract(domain = 1, block = (32, 1, 1))]
    pub fn copy(x: &[f32], out: DisjointSlice<f32>) {}
    #[kernel]
    #[launch_contract(domain = 1, block = (32, 1, 1))]
    pub unsafe fn risky() {}
    #[kernel]
    pub fn raw<T: Copy, const N: usize>(x: &[T], values: [T; N]) {}
    #[kernel]
    fn hidden() {}
}

fn host(
    context: &Arc<CudaContext>, module: &kernels::LoadedModule, stream: &CudaStream,
    proof: &PreparedLaunch<kernels::__copy_CudaKernel>, config: LaunchConfig,
    x: &DeviceBuffer<f32>, mut out: DeviceBuffer<f32>,
) {
    BODY;
}
"""
LAUNCH = "cuda_launch! { kernel: kernels::copy, stream: stream, module: module.as_cuda_module(),"
LAZY = """cuda_macros::cuda_launch_async! {
    kernel: kernels::copy, module: module.as_cuda_module(), config: config,
    args: [slice(*x), slice_mut(out)]
}"""

TILE = """
#![allow(unused)]
use cutile::prelude::*;

#[cutile::module]
mod kernels {
    use cutile::core::*;
    type Row = Tensor<f32, { [-1] }>;
    #[cutile::entry]
    fn copy<const B: i32>(out: &mut Tensor<f32, { [B] }>, x: &Row) {}
    #[cutile::entry]
    unsafe fn poke(p: *mut f32) {}
}

fn host(mut out: Tensor<f32>, x: Tensor<f32>, whole: Tensor<i32>) {
    BODY;
}
"""


def codes(template, body):
    return [found.code for found in diagnostics_of(template.replace("BODY", body))]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("module.copy(stream, proof, x, &mut out)", []),
        ("module.copy(stream, proof, &out, &mut out)", ["E0502"]),
        ("module.copy(stream, proof, x, &out)", ["E0308"]),
        ("module.copy(stream, config, x, &mut out)", ["E0308"]),
        ("unsafe { module.risky(stream, proof) }", ["E0308"]),
        ("module.prepare_copy(LaunchConfig2D::new((1, 1), (32, 1), 0))", ["E0308"]),
        ("module.copy_unchecked(stream, config, x, &mut out)", ["E0133"]),
        ("module.risky(stream, todo!())", ["E0133"]),
        ("kernels::load(context)", ["E0133"]),
        ("unsafe { module.hidden(stream, config) }", ["E0624"]),
        ("module.cpoy(stream, proof, x, &mut out)", ["E0599"]),
        ("module.raw(stream, config, x, [1.0])", ["OX0004"]),
        (LAUNCH + "config: config, args: [slice(x), slice_mut(out)] }", ["OX0004"]),
        (LAUNCH + "args: [] }", [None]),
        ("module.copy_async(proof, x, &mut out)", ["OX0003"]),
        ("kernels::load_async(0)", ["E0133"]),
        ("let config: cuda_core::simt::LaunchConfig = config", []),
        ("#[derive(Clone, Copy, DeviceCopy)] struct Pair<T>(T, [f32; 2]); ()", []),
        ("#[derive(Clone, Copy, DeviceCopy)] struct Flag(bool); ()", ["E0277"]),
        ("let policy: SyncPolicy", ["OX0003"]),
        ("context.cu_ctx()", ["OX0003"]),
        ("unsafe { sys::cuGraphClone(0, 0) }", ["OX0003"]),
    ],
)
def test_simt_launches_follow_the_ordinary_rules(body, expected):
    assert codes(SIMT, body) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("module.copy_async(proof, x, &mut out).sync()", []),
        ("let op = module.copy_async(proof, x, &mut out); drop(out); op.sync()", ["E0505"]),
        ("module.copy_async_owned(proof, Arc::new(out), out)", ["E0382"]),
        ("module.copy_async_unchecked(config, x, &mut out)", ["E0133"]),
        ("unsafe { module.raw_async::<f32, 1>(config, x, [1.0]) }", []),
        (f"let op = unsafe {{ {LAZY} }}; op.sync(); drop(out)", []),
        (f"let op = unsafe {{ {LAZY} }}; drop(out); op.sync()", ["E0505"]),
        (LAZY, ["E0133"]),
    ],
)
def test_a_lazy_launch_holds_its_buffers(body, expected):
    assert codes(SIMT + "use cuda_async::device_operation::DeviceOperation;", body) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("kernels::copy(out.partition([4]), x).sync()", []),
        ("kernels::copy(out.partition([4]), out)", ["E0382"]),
        ("kernels::copy((&mut out).partition([4]), &out)", ["E0502"]),
        ("let op = kernels::copy((&mut out).partition([4]), x); drop(out); op.sync()", ["E0505"]),
        ("kernels::copy(out, x)", ["E0277"]),
        ("kernels::copy(whole.partition([4]), x)", ["E0277"]),
        ("kernels::poke(x.device_pointer())", ["E0133"]),
        ("kernels::copy(out.partition([4]), x).specialize()", ["OX0003"]),
        ("kernels::copy_apply((out.partition([4]), x))", ["OX0003"]),
        ("let bits: SpecializationBits", ["OX0003"]),
    ],
)
def test_tile_launches_follow_the_ordinary_rules(body, expected):
    assert codes(TILE, body) == expected


def test_a_helper_may_have_a_loaders_name():
    source = SIMT.replace("fn hidden() {}", "fn hidden() { load() } fn load() {}")
    assert codes(source, 'unsafe { kernels::load_named(context, "kernels") }') == []


@pytest.mark.parametrize(
    ("inside", "beside", "expected", "instances"),
    [
        ("()", "()", [], 2),
        ("()", "tokio::spawn(0)", ["OX0003"], 1),
        ("()", "fn helper() { tokio::spawn(0); } helper()", ["OX0003"], 2),
        ("vec![1]", "()", ["OX0001"], None),
    ],
)
def test_only_what_a_launched_closure_reaches_stops_the_build(inside, beside, expected, instances):
    source = f"""
        #[cuda_device::kernel]
        fn call<F: Fn() + Copy>(f: F) {{ f() }}
        fn name<F: Fn() + Copy>(_: F) {{ call_ptx_name::<F>(); }}
        fn idle() {{}}
        fn main() {{ name(idle); name(|| {{ let _ = {inside}; }}); {beside}; }}
    """
    assert [found.code for found in diagnostics_of(source)] == expected
    if instances:
        assert len(built(source).bundle.kernel("call").instances) == instances


def test_build_builds_the_instances_that_host_code_names():
    body = """
        fn through<T: DeviceCopy + Default>(module: &kernels::LoadedModule, x: &DeviceBuffer<T>) {
            let _ = || unsafe { module.raw(todo!(), todo!(), x, [T::default(); 2]) };
        }
        through(module, x);
        through::<u8>(module, todo!());
        kernels::raw_ptx_name::<(i8, u16), 1>()
    """
    instances = built(SIMT.replace("BODY", body)).bundle.kernel("raw").instances
    expected = [("(i8, u16)", "1"), ("f32", "2"), ("u8", "2")]
    assert sorted(instance.generic_args for instance in instances) == expected


@pytest.mark.parametrize("source", [SIMT, TILE], ids=["simt", "tile"])
def test_nothing_is_generated_without_host_code(source):
    files = RecordedFiles({"kernels.rs": source.partition("fn host")[0].encode()})
    analysis = run_deep(lambda: load(Session("kernels.rs", Options(), files)))
    assert analysis.kernels
    assert not analysis.crate.resolver.generated
