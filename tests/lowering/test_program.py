"""What lowering reaches, what it refuses, and what the IR looks like."""

from resolving import definition, findings, markers

from oxidec.pliron_like.dialects import gpu, mir


def ops_in(program, kind):
    functions = program.module.all(mir.Function)
    return [op for function in functions for op in function.body.ops() if isinstance(op, kind)]


def assert_refused(lower, source):
    program, crate = lower(source)
    assert program.module is None
    assert findings(crate) == markers(source)
    return crate.sink.diagnostics[0]


def test_small_values_stay_out_of_memory(lower):
    program, _ = lower("""
    fn pick(x: u32) -> Result<(u32, bool), Option<u8>> {
        if x > 1 { Ok((x, true)) } else { Err(None) }
    }
    fn kernel(out: &mut [u32]) {
        let mut pair = (0, 1);
        while let Ok((x, _)) = pick(pair.0) { pair.1 += x }
        out[0] = pair.1;
    }
    """)
    assert not ops_in(program, mir.Slot)


def test_a_branch_on_a_constant_reaches_one_side(lower):
    program, crate = lower("""
    fn taken() {}
    fn skipped() {}
    fn choose<const N: usize>() { if N * 2 > 4 { taken() } else { skipped() } }
    fn kernel() { choose::<3>() }
    """)
    assert definition(crate, "taken") in program.reached
    assert definition(crate, "skipped") not in program.reached


def test_a_failing_constant_is_an_error_even_in_a_pruned_branch(lower):
    source = """
    fn tile<const N: usize>() {
        if N == 1 { const { assert!(N < 4, "too wide") } } //~ E0080
    }
    fn kernel() { tile::<2>(); tile::<8>() }
    """
    diagnostic = assert_refused(lower, source)
    assert diagnostic.message == "evaluation panicked: too wide"
    assert "tile::<8>" in diagnostic.children[-1].message


def test_runaway_instantiation_meets_the_limit(lower):
    source = """
    fn grow<T: Copy>(x: T) { grow(&(x, x)); //~ OX0002
    }
    fn kernel() { grow(()) }
    """
    assert_refused(lower, source)


def test_a_type_that_is_too_big_is_refused(lower):
    source = "fn kernel() { let _big = [0u64; 1 << 60]; } //~ ERROR"
    assert "too big" in assert_refused(lower, source).message


def test_a_trait_object_on_a_device_is_refused_at_the_users_line(lower):
    source = """
    fn call(f: &dyn Fn()) { f() } //~ OX0001
    fn kernel(f: &[&dyn Fn()]) { call(f[0]) }
    fn unreached() -> &'static dyn Send { &1 }
    """
    assert "`dyn`" in assert_refused(lower, source).message


def test_only_libdevice_is_external_on_a_device(lower):
    source = """
    unsafe extern "C" { safe fn __nv_erff(x: f32) -> f32; safe fn getpid() -> i32; }
    fn kernel(x: f32) { __nv_erff(x);
        getpid(); } //~ OX0001
    """
    assert "`getpid`" in assert_refused(lower, source).message


def test_a_body_with_errors_is_named_and_not_reported_again(lower):
    source = "fn wrong() -> u8 { true } //~ E0308\nfn kernel() { wrong(); }"
    program, crate = lower(source)
    assert (program.module, program.broken) == (None, [definition(crate, "wrong")])
    assert findings(crate) == markers(source)


def test_unchecked_indexing_covers_only_the_kernels_own_body(lower):
    source = """
    fn get(x: &[u8]) -> u8 { x[1] }
    fn kernel(x: &mut [u8]) { x[0] = get(x) }
    """
    assert len(ops_in(lower(source)[0], gpu.Panic)) == 2
    assert len(ops_in(lower(source, unchecked_indexing=True)[0], gpu.Panic)) == 1


def test_kernel_parameters(lower):
    program, _ = lower("""
    use core::sync::atomic::AtomicU32;
    fn kernel(a: &[f64], b: &[AtomicU32], c: *mut u8, (): (), d: (u8, &u32), e: bool) {}
    """)
    described = [(p.name, p.kind, p.align, p.size) for p in program.functions[0].descriptions]
    assert described == [
        ("a", "shared", 8, 0),
        ("a_len", "scalar", 1, 0),
        ("b", "interior", 4, 0),
        ("b_len", "scalar", 1, 0),
        ("c", "raw", 1, 0),
        ("d", "aggregate", 8, 16),
        ("e", "scalar", 1, 0),
    ]
