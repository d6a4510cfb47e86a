"""A panic has Rust's message and place."""

import pytest

from oxidec.runtime.errors import KernelPanic


def panic_of(evaluate, body, x, items="", **options):
    with pytest.raises(KernelPanic) as raised:
        evaluate(f"fn eval(x: u64) -> u64 {{\n{body}\n}}\n{items}", [x], **options)
    return str(raised.value).removeprefix("main.rs:")


@pytest.mark.parametrize(
    ("body", "x", "expected"),
    [
        ("[1, 2][x as usize]", 5, "2:1: index out of bounds: the len is 2 but the index is 5"),
        ("1 / x", 0, "2:1: attempt to divide by zero"),
        (
            "(i8::MIN % x as i8) as u64",
            255,
            "2:1: attempt to calculate the remainder with overflow",
        ),
        ("x.checked_sub(1).unwrap()", 0, "2:18: called `Option::unwrap()` on a `None` value"),
        ('x.checked_sub(1).expect("small")', 0, "2:18: small"),
        ('panic!("{x:#x} {} {:?} {{}}", -1.5, [x])', 255, "2:1: 0xff -1.5 .. {}"),
        ("panic!(\"{:*>w$}|{}\", &&true, 'c', w = x as usize)", 6, "2:1: **true|c"),
    ],
)
def test_message(evaluate, body, x, expected):
    assert panic_of(evaluate, body, x) == expected


def test_track_caller_reports_the_caller_but_not_through_a_pointer(evaluate):
    items = '#[track_caller]\nfn fail() -> u64 { panic!("no") }'
    body = "if x == 0 { fail() } else { (fail as fn() -> u64)() }"
    assert panic_of(evaluate, body, 0, items) == "2:13: no"
    assert panic_of(evaluate, body, 1, items) == "5:1: no"


@pytest.mark.parametrize(
    ("body", "wrapped", "verb"),
    [
        ("(x as u8 + 200) as u64", 44, "add"),
        ("99 - x", 2**64 - 1, "subtract"),
        ("1 << x", 2**36, "shift left"),
        ("-(x as i8 + 27 - 127 + i8::MIN) as u64", 2**64 - 128, "negate"),
        ("[x as u8, 200].iter().sum::<u8>() as u64", 44, "add"),
    ],
)
def test_overflow_wraps_unless_it_is_checked(evaluate, body, wrapped, verb):
    assert evaluate(f"fn eval(x: u64) -> u64 {{ {body} }}", [100]) == [wrapped]
    message = panic_of(evaluate, body, 100, overflow_checks=True)
    assert message.endswith(f"attempt to {verb} with overflow")
