import re

import numpy as np
import pytest
from compiling import ROOT, diagnostics_of, errors_of, ptx_of, python

from oxidec.driver.device import split_instance
from oxidec.runtime import BorrowError, DeviceBuffer, KernelPanic, LaunchConfig1D

VECADD = (ROOT / "examples/vecadd/kernels.rs").read_text()
IMPORTS = "use cuda_device::*;\n"
GENERIC = """
pub trait Op { const THREADS: u32; fn apply<T: core::ops::Add<Output = T> + Copy>(x: T) -> T; }
pub struct Double;
impl Op for Double {
    const THREADS: u32 = 64;
    fn apply<T: core::ops::Add<Output = T> + Copy>(x: T) -> T { x + x }
}

#[kernel]
#[launch_bounds(O::THREADS, 2)]
#[launch_contract(domain = 1, block = (64, 1, 1))]
pub fn map<T: core::ops::Add<Output = T> + Copy, O: Op, const N: usize>(
    x: &[T], mut y: DisjointSlice<T>,
) {
    if let Some((slot, index)) = y.get_mut_indexed() {
        *slot = x[index.get()];
        for _ in 0..N { *slot = O::apply(*slot); }
    }
}
"""


def in_module(attributes, parameters="_out: DisjointSlice<u32>, _n: u32, _s: i32"):
    kernel = f"#[kernel] {attributes} pub fn k({parameters}) {{}}"
    return f"#[cuda_device::cuda_module] mod m {{ {IMPORTS} {kernel} }}"


def contract(settings):
    return in_module(f"#[launch_contract(domain = 1, block = (32, 1, 1), {settings})]")


@pytest.mark.parametrize(
    ("source", "code", "words"),
    [
        (in_module("#[launch_contract(block = (1, 1, 1))]"), "OX0102", "needs a `domain`"),
        (in_module("#[launch_contract(domain = 4)]"), "OX0102", "1, 2 or 3"),
        (in_module("#[launch_contract(domain = 1)]"), "OX0103", "does not bound"),
        (in_module("#[launch_contract(domain = 1, block = (0, 1, 1))]"), "OX0103", "is 0"),
        (in_module("#[launch_contract(domain = 1, block = (2048, 1, 1))]"), "OX0103", "1024"),
        (in_module("#[launch_contract(domain = 2, block = (8, 8, 1))]"), "OX0104", "Index1D"),
        (in_module("#[launch_bounds(0)]"), "OX0103", "at least one"),
        (in_module("#[launch_bounds(1)] #[launch_bounds(2)]"), "OX0102", "twice"),
        (in_module("#[cluster_launch(2, 0)]"), "OX0103", "is 0"),
        (in_module("", "_x: &u32"), "OX0104", "cannot take a `&u32`"),
        (in_module("", "_x: impl Copy"), "OX0101", "impl Trait"),
        (in_module("", "_x: core::ops::Range<u32>"), "OX0104", "not `Copy`"),
        (contract("domain = 1"), "OX0102", "twice"),
        (contract("coordinates = u64"), "OX0102", "only be `u32`"),
        (contract("dynamic_shared = 4, dynamic_shared_range = (1, 2)"), "OX0102", "twice"),
        (contract("dynamic_shared_range = (2, 1)"), "OX0102", "above its end"),
        (contract("dynamic_shared_alignment = 24"), "OX0102", "power of two"),
        (contract("dynamic_shared = SIZE"), "OX0102", "integer literal"),
        (contract("min_compute_capability = 9"), "OX0102", "(major, minor)"),
        (contract("requires = ()"), "OX0102", "list of comparisons"),
        (contract("requires = (_n > 0 && _n < 9)"), "OX0102", "one comparison"),
        (contract("requires = (_n / 2 > 0)"), "OX0102", "cannot stand"),
        (contract("requires = (_s > 0)"), "OX0102", "not an unsigned"),
        (contract("requires = (_n.len() > 0)"), "OX0102", "not a slice"),
        (contract("requires = (LIMIT > _n)"), "OX0102", "not a parameter"),
        (IMPORTS + "#[kernel] fn k() {} mod m { #[super::kernel] fn k() {} }", "OX0105", "two"),
        (IMPORTS + "struct S; impl S { #[kernel] fn k() {} }", "OX0101", "free function"),
    ],
)
def test_a_broken_kernel_rule_is_named(source, code, words):
    (found,) = errors_of(source)
    assert found.code == code
    assert words in found.message


def test_the_ptx_is_tuned_and_keeps_its_bounds_checks():
    ptx = ptx_of(VECADD.replace("a[i] + b[i]", "a[i] * b[i] + 1.0"))
    assert re.search(r"\.reqntid \d+, 1, 1", ptx)
    assert "ld.global.nc" in ptx
    assert "fma.rn.f32" in ptx
    assert "trap" in ptx
    assert "%tid.y" not in ptx
    assert "fma." not in ptx_of(VECADD.replace("a[i] + b[i]", "a[i] * b[i] + 1.0"), fmad=False)


def test_the_output_cannot_also_be_an_input(device, bindings):
    module, stream = bindings(VECADD).load(device), device.default_stream()
    x = DeviceBuffer.from_host(stream, np.arange(999, dtype=np.float32))
    z = DeviceBuffer.zeroed(stream, 999, np.float32)
    launch = module.prepare_vecadd(LaunchConfig1D(4, 256))
    with pytest.raises(BorrowError, match="E0502"):
        module.vecadd(stream, launch, x, z, z)
    module.vecadd(stream, launch, x, x, z)
    np.testing.assert_array_equal(z.to_host(stream), 2 * np.arange(999))


PANIC = "kernels.rs:12:16: index out of bounds: the len is 999 but the index is 999"


def test_a_panic_says_where_and_why(bindings):
    short, long = np.zeros(999, np.float32), np.zeros(1000, np.float32)
    with pytest.raises(KernelPanic, match=PANIC):
        bindings(VECADD).vecadd(short, long, long.copy())


@pytest.mark.gpu
@pytest.mark.parametrize("device", ["cuda"], indirect=True)
def test_a_panic_on_the_gpu_says_the_same(device, bindings, tmp_path):
    bindings(VECADD)
    script = """
import kernels, oxidec.runtime as rt
stream = rt.Context("cuda").default_stream()
kernels.vecadd(*(rt.DeviceBuffer.zeroed(stream, n, "float32") for n in (999, 1000, 1000)))
stream.synchronize()
"""
    assert f"KernelPanic: {PANIC}" in python("-c", script, cwd=tmp_path).stderr


def test_instances_are_built_ahead_or_on_first_use(device, bindings):
    kernels = bindings(IMPORTS + GENERIC, instances=("map<f32, Double, 2>",))
    module, stream = kernels.load(device), device.default_stream()
    for dtype, count in ((np.float32, 2), (np.uint16, 3)):
        x = DeviceBuffer.from_host(stream, np.arange(100, dtype=dtype))
        y = DeviceBuffer.zeroed(stream, 100, dtype)
        module.map(stream, module.prepare_map(LaunchConfig1D(2, 64), O="Double", N=count), x, y)
        np.testing.assert_array_equal(y.to_host(stream), np.arange(100) << count)


@pytest.mark.parametrize(
    ("instance", "code"),
    [("map<bool, Double, 2>", "E0277"), ("map<f32>", "OX0106"), ("map<f32, Doubel, 2>", "E0425")],
)
def test_a_wrong_instance_is_refused(instance, code):
    assert [found.code for found in errors_of(IMPORTS + GENERIC, instances=(instance,))] == [code]


def test_instance_text_splits_at_outer_commas():
    text = "m::k::<Pair<f32, u8>, [u8; 2], {1 < 2}>"
    assert split_instance(text) == ("k", ["Pair<f32, u8>", "[u8; 2]", "{1 < 2}"])


HELPER = "fn helper() -> u32 { let _ = async {}; 1 }\n"


def test_unsupported_code_is_an_error_only_where_a_kernel_reaches_it():
    idle = IMPORTS + HELPER + "#[kernel] pub fn k() {}"
    assert [(found.level, found.code) for found in diagnostics_of(idle)] == [("warning", "OX0003")]
    for kernel in ("k() { helper(); }", "k<T>() { let _ = || helper(); }"):
        found = diagnostics_of(f"{IMPORTS}{HELPER}#[kernel] pub fn {kernel}")
        assert [(each.level, each.code) for each in found] == [("error", "OX0001")]


def test_unsupported_code_reached_through_a_trait_is_an_error():
    source = f"""{IMPORTS}
    trait Work {{ fn work(); }}
    impl Work for u8 {{ fn work() {{ let _ = async {{}}; }} }}
    fn call<W: Work>() {{ W::work() }}
    #[kernel] pub fn k() {{ call::<u8>() }}"""
    assert [found.code for found in errors_of(source)] == ["OX0001"]


def test_a_typo_never_passes_as_unsupported():
    assert [found.code for found in errors_of("use cuda_device::DisjointSlise;")] == ["E0432"]


@pytest.mark.parametrize(
    ("attribute", "levels"),
    [
        ("", ["warning"]),
        ("#[allow(unused_variables)]", []),
        ("#[allow(unused)]", []),
        ("#[deny(warnings)]", ["error"]),
        ("#![deny(unused)] #[warn(unused_variables)]", ["warning"]),
    ],
)
def test_lint_levels(attribute, levels):
    found = diagnostics_of(attribute + " pub fn f() { let x = 1; }")
    assert [each.level for each in found] == levels
