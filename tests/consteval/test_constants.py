"""The values that constants get, and the errors of those that get none."""

from pathlib import Path

import pytest
from resolving import definition, findings, load, markers

from oxidec.mir.consteval import check_const, evaluate_item
from oxidec.resolve.defs import DefKind
from oxidec.support.stack import run_deep
from oxidec.typeck.items import check_item

VERDICTS = dict(
    case.split("\n", 1)
    for case in Path(__file__).with_name("verdicts.txt").read_text().split("=== ")[1:]
)
BODY_OWNERS = (DefKind.CONST, DefKind.STATIC, DefKind.FN, DefKind.ASSOC_FN, DefKind.ASSOC_CONST)


def checked(source):
    crate = load(source)

    def check():
        for item in list(crate.defs):
            check_item(item)
            if item.kind in BODY_OWNERS:
                check_const(item)

    run_deep(check)
    return crate


def value_of(source):
    crate = load(source)
    memory = run_deep(lambda: evaluate_item(definition(crate, "VALUE")))
    return int.from_bytes(memory.data, "little")


@pytest.mark.parametrize("name", VERDICTS)
def test_errors_are_where_rustc_puts_them(name):
    errors = [(line, code) for line, code in findings(checked(VERDICTS[name])) if code[0].isupper()]
    assert errors == markers(VERDICTS[name])


@pytest.mark.parametrize(
    ("ty", "expression", "bits"),
    [
        ("i8", "-7 / 2", 0xFD),
        ("i8", "-7 % 2", 0xFF),
        ("i16", "-128i8 as i16 >> 3", 0xFFF0),
        ("u128", "u128::MAX / 3", (2**128 - 1) // 3),
        ("u32", "0x1234_5678u32.rotate_left(36).swap_bytes()", 0x81674523),
        ("u32", "0u16.trailing_zeros() + (-1i64).count_ones() + 1u8.leading_zeros()", 87),
        ("u8", "300.0f32 as u8", 255),
        ("i32", "f32::NAN as i32", 0),
        ("f32", "0.1f32 + 0.2", 0x3E99999A),
        ("f32", "-1.0f32 / 0.0", 0xFF800000),
        ("f32", "f32::MAX * 2.0", 0x7F800000),
        ("f32", "0x0020_0000_2000_0001u64 as f32", 0x5A000001),
        ("f32", "u128::MAX as f32", 0x7F800000),
        ("f64", "-5.5f64 % 2.0", 0xBFF8000000000000),
        ("f32", "(-0.5f32).ceil()", 0x80000000),
        ("f32", "0.1f32.mul_add(10.0, -1.0)", 0x32800000),
        ("u16", "u16::from_le_bytes([1, 2])", 0x0201),
        ("u8", 'match "ab".as_bytes() { [.., last] => *last, [] => 0 }', 98),
        ("Option<Option<bool>>", "None", 3),
        ("usize", "size_of_val::<dyn Send>(&[0u16; 3])", 6),
        ("u32", "{ let (mut a, mut b) = (1, 2); core::mem::swap(&mut a, &mut b); a * 10 + b }", 21),
    ],
)
def test_value(ty, expression, bits):
    assert value_of(f"const VALUE: {ty} = {expression};") == bits


def test_a_table_of_100_000_elements_is_within_the_limit():
    source = """
    const SQUARES: [u64; 100_000] = {
        let mut table = [0; 100_000];
        let mut i = 0;
        while i < table.len() { table[i] = (i * i) as u64; i += 1; }
        table
    };
    const VALUE: u64 = SQUARES[99_999];
    """
    assert value_of(source) == 99_999**2


def test_an_endless_loop_meets_the_limit(monkeypatch):
    monkeypatch.setattr("oxidec.mir.consteval.interpreter.CONST_EVAL_STEPS", 10_000)
    assert findings(checked("const A: u8 = loop {};")) == [(1, "OX0002")]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("255 + 1", "attempt to compute `u8::MAX + 1_u8`, which would overflow"),
        ("1 / (1 - 1)", "attempt to divide `1_u8` by zero"),
        ('panic!("{}", "no {{}}")', "evaluation panicked: no {{}}"),
        ('panic!("a {{brace}}")', "evaluation panicked: a {brace}"),
    ],
)
def test_message(expression, message):
    (diagnostic,) = checked(f"pub const A: u8 = {expression};").sink.diagnostics
    assert diagnostic.message == message
