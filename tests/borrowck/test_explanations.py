"""What an error points at besides its primary span, and what it advises."""

import pytest
from compiling import diagnostics_of, errors_of

PRELUDE = "#[derive(Clone)] struct Own; fn take<T>(_: T) {}\n"


def only_error(source):
    (error,) = errors_of(PRELUDE + source)
    return error


def labelled(diagnostic):
    return [(label.span.snippet(), label.text) for label in diagnostic.labels]


def repaired(source, diagnostic):
    (edit,) = [
        label for child in diagnostic.children for label in child.labels if label.replacement
    ]
    text = PRELUDE + source
    return text[: edit.span.lo] + edit.replacement + text[edit.span.hi :]


def test_a_conflict_shows_the_access_the_borrow_and_the_later_use():
    error = only_error("fn f(mut x: u8) { let r = &x; x = 1; take(r); }")
    assert labelled(error) == [
        ("x = 1", "this would change the borrowed value"),
        ("&x", "`x` is borrowed here"),
        ("r", "the borrow is later used here"),
    ]


def test_a_loan_kept_by_a_destructor_names_the_drop():
    error = only_error("""
        struct Guard<'a>(&'a u8);
        impl Drop for Guard<'_> { fn drop(&mut self) {} }
        fn f() { let guard; let x = 1; guard = Guard(&x); }
    """)
    assert "`guard` is dropped here" in labelled(error)[-1][1]
    assert "reverse" in error.children[0].message


def test_a_move_in_a_loop_says_so():
    error = only_error("fn f(x: Own) { loop { take(x); } }")
    assert "previous iteration" in error.labels[0].text


def test_elided_lifetimes_are_numbered():
    error = only_error("fn f(slot: &mut &u8, value: &u8) { *slot = value; }")
    assert error.labels[0].text == "this assignment requires `'1` to outlive `'2`"


@pytest.mark.parametrize(
    "source",
    [
        "fn f(x: Own) { take(x); take(x); }",
        "fn f(x: Option<Own>) { if let Some(y) = x {} take(x); }",
        "fn f(x: &mut u8) { take(x); take(x); }",
        "fn f(x: &[Own]) { let y = x[0]; }",
        "fn f() { let x = 1; x = 2; }",
        "fn f<'a>(x: &'a u8) { *x = 2; }",
        "fn f(x: u8) -> impl Fn() -> u8 { || x }",
        "fn f<'a>(x: &'a u8, y: &u8) -> &'a u8 { y }",
    ],
)
def test_the_suggestion_repairs_the_code(source):
    assert errors_of(repaired(source, only_error(source))) == []


INDEX = "use cuda_device::thread::ThreadIndex; fn take<T>(_: T) {}\n"


@pytest.mark.parametrize(
    ("body", "codes"),
    [
        ("take(index); index.get();", ["OX0004"]),
        ("take(index); index.get(); take(index);", ["OX0004", "E0382"]),
        ("take(index); index.in_bounds(4);", ["E0382"]),
        ("let late; if flag { late = index; take(late); } late.get();", ["E0382"]),
    ],
)
def test_an_index_may_be_read_after_a_move(body, codes):
    source = INDEX + f"fn f(index: ThreadIndex, flag: bool) {{ {body} }}"
    assert [each.code for each in diagnostics_of(source) if not each.is_lint] == codes
