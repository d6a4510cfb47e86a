"""`gpu_printf!`, `gpu_assert!`, `ptx_asm!`, clocks, unrolling, and what is refused by name."""

import ctypes
import re

import numpy as np
import pytest
from compiling import built, diagnostics_of, errors_of, line_of, needs_ptxas, ptx_of

from oxidec.runtime import Context, KernelPanic, LaunchConfig, LaunchError

IMPORTS = "use cuda_device::*;"
SOURCE = (
    IMPORTS
    + r"""
    #[kernel]
    pub fn report(x: f32, n: i32, mut out: DisjointSlice<i32>) {
        let count = gpu_printf!(
            "{{{}}} {:.2} {:5}|{:-5}|{:#x} {:08.1e} {:*} {:c}{:4s} {name} {} 100%\n",
            n, x, n, 7u8, 255, x, 4, n, 'A', "ok", u64::MAX, x,
        );
        *out.get_mut_indexed().unwrap().0 = count;
    }

    #[kernel]
    pub fn insist(values: &[u32]) {
        gpu_assert!(values[0] == 0);
        gpu_assert!(values[1] == 0, "the second is {zero}");
        if values[2] != 0 { debug::trap() }
    }

    #[kernel]
    pub unsafe fn clocks(out: *mut [u64; 4]) {
        let (cycles, time) = (debug::clock64(), debug::globaltimer());
        debug::prof_trigger::<3>();
        while debug::globaltimer() < time + 100_000 {}
        unsafe { *out = [cycles, debug::clock64(), time, debug::globaltimer()] }
    }

    const ROUNDING: &[u8; 4] = b".rz\0";

    #[kernel]
    pub unsafe fn assembly(given: &[u32], out: *mut [u64; 6]) {
        let lane: u32;
        let (low, wide, short, whole): (u32, u64, u16, f32);
        let (mut sums, mut picks) = ([1u32, 2], 0);
        unsafe {
            ptx_asm!("mov.u32 %0, %%laneid;", out("=r") lane, options(register_only, may_diverge));
            ptx_asm!(
                "{ .reg .b32 t; ld.u32 t, [%3]; cvt.u16.u32 %0, t;
                   mul.wide.u32 %1, t, t; add.u32 %2, t, %4; }",
                out("=h") short, out("=l") wide, out("=r") low,
                in("l") &given[lane as usize] as *const u32, in("n") 3 + 4, clobber("memory"),
            );
            ptx_asm!(
                "add.u32 %0, %0, %2; mad.lo.u32 %1, %1, %2, %1;",
                inout("+r") sums[{ picks += 1; 0 }], inout("+r") sums[1], in("r") lane,
            );
            let part = lane as f32 * 0.75;
            ptx_asm!("cvt%1i.f32.f32 %0, %2;", out("=f") whole, in("C") ROUNDING, in("f") part);
            ptx_asm!("membar.cta;");
            let sums = [(sums[0] * picks) as u64, sums[1] as u64];
            *out.add(lane as usize) =
                [short as u64, wide, low as u64, sums[0], sums[1], whole as u64];
        }
    }
"""
)


def kernel(body):
    return f"{IMPORTS}\n#[kernel] pub unsafe fn k(p: *mut u32, n: u32) {{ unsafe {{\n{body}\n}} }}"


def test_printf_has_the_conversions_of_c(launch, capfd):
    assert launch("report", 2.5, -12, np.zeros(1, "i4"), block=1) == [12]
    ctypes.CDLL(None).fflush(None)
    wanted = "{-12} 2.50   -12|7    |0xff 02.5e+00  -12 A  ok 18446744073709551615 2.500000 100%\n"
    assert capfd.readouterr().out == wanted


@pytest.mark.parametrize(
    ("failing", "message"),
    [(0, "assertion failed: values[0] == 0"), (1, "the second is {zero}"), (2, "trap")],
)
def test_a_failed_assertion_names_its_line(kernels, failing, message):
    cpu = Context("cpu")
    arguments = cpu.default_stream(), LaunchConfig((1, 1, 1), (1, 1, 1))
    with pytest.raises(KernelPanic) as caught:
        kernels.load(cpu).unsafe.insist(*arguments, np.eye(3, dtype="u4")[failing])
    assert (caught.value.line, caught.value.message) == (13 + failing, message)


def test_the_clocks_advance(launch):
    cycles, later_cycles, time, later_time = launch("clocks", np.zeros(4, "u8"), block=1).tolist()
    assert cycles < later_cycles
    assert 100_000 <= later_time - time < 10**10


def test_inline_ptx_runs_on_a_gpu_alone(launch, device):
    lanes = np.arange(32, dtype="u8")
    given = lanes * 0x0765_4321
    arguments = "assembly", given.astype("u4"), np.zeros((32, 6), "u8")
    if device.compute_capability() is None:
        with pytest.raises(LaunchError, match="`ptx_asm!` on the CPU device"):
            launch(*arguments)
        return
    wanted = [given % 65536, given * given, given + 7, lanes + 1, 2 * lanes + 2, lanes * 3 // 4]
    assert (wanted == launch(*arguments).T).all()


@needs_ptxas
def test_it_all_assembles():
    assert built(SOURCE, cubin=True).bundle


def test_inline_ptx_gets_the_target_that_it_needs():
    assert ".target sm_90a" in ptx_of(kernel('ptx_asm!("wgmma.fence.sync.aligned;");'))
    assert ".target sm_80" in ptx_of(kernel('ptx_asm!("membar.gl; // not wgmma.fence");'))


@needs_ptxas
@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("fma.rn.bf16x2 r, r, r, r;", "sm_80"),
        ("add.rn.bf16x2 r, r, r;", "sm_90a"),
        ("red.global.add.v2.f32 [a], {f, f};", "sm_90a"),
        ("max.s16x2 r, r, r;", "sm_90a"),
        ("cvt.rn.tf32.f32 r, f;", "sm_90a"),
        ("min.xorsign.abs.f32 f, f, f;", "sm_90a"),
    ],
)
def test_inline_ptx_assembles_for_the_target_chosen(text, target):
    source = kernel(f'ptx_asm!("{{ .reg .b32 r; .reg .f32 f; .reg .b64 a; {text} }}");')
    assert built(source, cubin=True).bundle.cubin(target)


def test_an_array_of_barriers_is_in_shared_memory():
    declared = "static mut BARRIERS: [Barrier; 3] = [Barrier::UNINIT; 3];"
    text = ptx_of(kernel(declared + "barrier::mbarrier_init(&raw mut BARRIERS[2], n);"))
    assert re.search(r"\.shared \.align \d+ \.b8 \S*BARRIERS\S*\[24\]", text)


def test_a_launch_context_may_go_unused():
    assert not diagnostics_of(IMPORTS + "#[kernel(launch_context = context)] pub fn k() {}")


@pytest.mark.parametrize(
    ("loop", "stores"),
    [
        ("#[unroll] for i in 0..300 { BODY }", 300),
        ("#[unroll(2 + 1)] for i in 0..300 { BODY }", 3),
        ("let mut i = 0; while i < 300 { thread::__unroll_config::<5>(); BODY i += 1; }", 5),
    ],
)
def test_a_loop_is_unrolled_as_asked(loop, stores):
    text = ptx_of(kernel(loop.replace("BODY", "p.add(i).write_volatile(n ^ i as u32);")))
    assert text.count("st.volatile") == stores


@pytest.mark.parametrize(
    ("body", "code", "words"),
    [
        ('gpu_printf!("%d", n);', None, "placeholders for 0 arguments, but was given 1"),
        ('gpu_printf!("{:q}", n);', None, "does not know the placeholder `{:q}`"),
        ('gpu_printf!("{");', None, "unmatched `{`"),
        ('gpu_printf!("{}", (n, n));', "E0277", "GpuPrintfArg"),
        ("gpu_assert!(true, n);", None, "must be a string literal"),
        ('ptx_asm!("mov.u32 %0, %laneid;", out("=r") *p);', None, "`%` must be followed by"),
        ('ptx_asm!("", in("r") n, out("=r") *p);', None, "before its `in` operands"),
        ('ptx_asm!("", out("r") *p);', None, 'one of "=h"'),
        ('ptx_asm!("", in("r") p);', None, "does not fit the constraint `r`"),
        ('ptx_asm!("", options(register_only));', None, "needs an output"),
        ('ptx_asm!("", n);', None, "after its text"),
        ("async_copy::cp_async_wait_group(n);", "OX0001", "not a constant"),
        ("tcgen05::tcgen05_alloc(p, 32);", "OX0001", "tcgen05_alloc"),
        ("clc::clc_query_is_canceled(0, 0);", "OX0001", "Blackwell"),
        ("wmma::mma_m16n8k32_f32_e2m1_e2m1([0.0; 4], [0; 4], [0; 2]);", "OX0001", "Blackwell"),
        ("*p = warp::elect_sync(!0).0;", "OX0120", "`elect_sync` needs sm_90"),
        ("warp::shuffle_xor_i32(1, 1);", "E0425", "shuffle_xor_i32"),
    ],
)
def test_a_mistake_is_reported_at_its_line(body, code, words):
    [error] = errors_of(kernel(body), targets=("sm_80",))
    assert (error.code, line_of(error)) == (code, 3)
    assert words in error.message
