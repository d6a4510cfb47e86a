"""Small crates, set apart by blank lines, get the verdicts that rustc 1.95 gives them."""

import json
import subprocess
from pathlib import Path

import pytest
from compiling import diagnostics_of, errors_of, line_of, needs_rustc
from marked_errors import as_marks, assert_marked_errors, marks_in

HERE = Path(__file__).parent


def crates_in(path):
    line = 1
    for source in path.read_text("utf-8").split("\n\n"):
        yield pytest.param(source.rstrip("\n") + "\n", id=f"{path.stem}:{line}")
        line += source.count("\n") + 2


@pytest.mark.parametrize("source", [c for p in sorted(HERE.glob("*.txt")) for c in crates_in(p)])
def test_the_verdict_is_as_marked(source):
    assert_marked_errors(source, diagnostics_of(source))


def line_in_source(span):
    is_ours = span["file_name"] == "<anon>"
    return span["line_start"] if is_ours else line_in_source(span["expansion"]["span"])


@needs_rustc
@pytest.mark.parametrize("source", list(crates_in(HERE / "types.txt")))
def test_rustc_agrees_with_the_marks(source, tmp_path):
    flags = ["--edition=2024", "--crate-type=lib", "--emit=mir", "--error-format=json"]
    done = subprocess.run(
        ["rustc", *flags, "-"], input=source, cwd=tmp_path, capture_output=True, text=True
    )
    errors = [
        (line_in_source(span), (report["code"] or {}).get("code"))
        for report in map(json.loads, done.stderr.splitlines())
        for span in report["spans"]
        if report["level"] == "error" and span["is_primary"]
    ]
    assert as_marks(errors, marks_in(source)) == marks_in(source)


def lines_with(code, source):
    return [line_of(each) for each in diagnostics_of(source) if each.code == code]


def test_only_unsafe_blocks_that_nothing_needs_are_unused():
    source = """unsafe fn poke() {}
    pub fn idle() { unsafe {} }
    pub fn needed() { unsafe { poke() } }
    pub fn by_a_closure() { unsafe { (|| poke())() } }
    pub fn outer() { unsafe {
        unsafe { poke() } } }
    pub fn inner() { unsafe { poke();
        unsafe { poke() } } }
    #[allow(unused_unsafe)] pub fn allowed() { unsafe {} }"""
    assert lines_with("unused_unsafe", source) == [2, 5, 8]


def test_an_unexpanded_macro_may_use_only_the_imports_that_it_mentions():
    source = """use core::mem::swap;
    use core::mem::replace;
    use core::f32::consts::PI;
    use core::ops::Add;
    pub fn report() { log::info!("{PI}", replace); }"""
    assert lines_with("unused_imports", source) == [1]


def test_a_module_named_after_a_primitive_is_used_by_the_primitives_name():
    source = """use core::f64;
    use core::u8;
    use core::i8;
    pub fn widen(x: u8) -> u64 { f64::from(x).to_bits() }"""
    assert lines_with("unused_imports", source) == [3]


def test_a_destructor_uses_the_fields_that_were_assigned():
    source = """pub struct Guard(u32); impl Drop for Guard { fn drop(&mut self) {} }
    pub fn field() { let mut guard = Guard(0); guard.0 += 1; }
    pub fn plain() { let mut pair = (0, 0); pair.0 += 1; }
    pub fn whole() { let mut guard = Guard(0); guard = Guard(1); }"""
    assert lines_with("unused_variables", source) == [3, 4]


def test_an_impl_for_an_unsupported_type_is_not_taken_for_another():
    source = """pub trait Plain { type Bits; }
    impl Plain for core::arch::x86_64::__m128 { type Bits = u128; }
    impl Plain for u8 { type Bits = u8; }
    pub trait Checked {}
    impl<T: Plain> Checked for T {}
    impl Checked for char {}
    pub fn bits(x: u8) -> <u8 as Plain>::Bits { x }"""
    assert [each.code for each in diagnostics_of(source)] == ["OX0003"]


def test_a_known_element_is_followed_to_a_certain_panic():
    source = """pub fn certain() -> u32 { let a = [1, 0]; 5 / a[1] }
    pub fn fine() -> u32 { let a = [1, 0]; 5 / a[0] }
    pub fn unknown(i: usize) -> u32 { let a = [1, 0]; 5 / a[i] }
    pub fn changed() -> u32 { let mut a = [1, 0]; a[1] = 2; 5 / a[1] }"""
    assert lines_with("unconditional_panic", source) == [1]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("1>2&&!true", "1 > 2 && !true"),
        ("-1*-2==[1,2][ 0 ]", "-1 * -2 == [1, 2][0]"),
        ("size_of::<Option<u8>>()<1", "size_of::<Option<u8>>() < 1"),
        ("(1u8 as u32).pow( 2 )!=*&1", "(1u8 as u32).pow(2) != *&1"),
    ],
)
def test_an_assertion_shows_its_condition_as_rustc_spaces_it(written, shown):
    [failure] = errors_of(f"const _: () = assert!({written});")
    assert failure.message.endswith(f"assertion failed: {shown}")


def test_an_f128_literal_is_refused_by_name():
    [skipped] = diagnostics_of("pub const A: f32 = 1.0f128 as f32;")
    assert (skipped.code, "`f128`" in skipped.message) == ("OX0003", True)
