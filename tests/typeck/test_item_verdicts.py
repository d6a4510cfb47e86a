"""Small crates get rustc's error codes from the item checks and the trait solver."""

from pathlib import Path

import pytest
from resolving import load

import oxidec.mir.consteval  # noqa: F401
from oxidec.resolve.defs import DefKind
from oxidec.support.stack import run_deep
from oxidec.typeck.body import thir_body
from oxidec.typeck.items import check_coherence, check_item

FUNCTIONS = (DefKind.FN, DefKind.ASSOC_FN)
CONSTANTS = (DefKind.CONST, DefKind.ASSOC_CONST, DefKind.STATIC)


def cases(name):
    lines = Path(__file__).with_name(f"{name}_verdicts.txt").read_text().splitlines()
    return [
        pytest.param(line, id=f"{name}:{number}")
        for number, line in enumerate(lines, 1)
        if line and not line.startswith("//")
    ]


def errors(source):
    crate = load(source)

    def check():
        for definition in crate.defs:
            check_item(definition)
        check_coherence(crate)
        for each in crate.defs:
            if (each.kind in FUNCTIONS and each.node.body) or (
                each.kind in CONSTANTS and each.node.value
            ):
                thir_body(each)

    run_deep(check)
    return [diagnostic for diagnostic in crate.sink.diagnostics if diagnostic.level == "error"]


@pytest.mark.parametrize("line", cases("item") + cases("trait"))
def test_codes(line):
    expected = line.partition("//~")[2].split()
    assert sorted({diagnostic.code or "ERROR" for diagnostic in errors(line)}) == expected


def test_an_unmet_bound_names_the_innermost_type_and_the_way_there():
    (error,) = errors("struct N; fn need<T: Copy>(_: T) {} fn f() { need(Some((1u8, N))) }")
    assert error.message == "the trait bound `N: Copy` is not satisfied"
    assert error.span.snippet() == "Some((1u8, N))"
    assert [child.message for child in error.children] == [
        "consider annotating `N` with `#[derive(Copy)]`",
        "required for `(u8, N)` to implement `Copy`",
        "required for `Option<(u8, N)>` to implement `Copy`",
        "required by a bound in `need`",
    ]


def test_a_trait_words_its_own_error():
    (error,) = errors("""
        #[diagnostic::on_unimplemented(message = "`{Self}` holds no `{T}`", label = "here")]
        trait Holds<T> {}
        fn need(_: impl Holds<bool>) {}
        fn f() { need(1u8) }
    """)
    assert (error.message, error.labels[0].text) == ("`u8` holds no `bool`", "here")


def test_an_ill_formed_type_is_blamed_where_it_stands():
    (error,) = errors("struct S<T: Copy>(T); fn f<T>(_: Option<&(u8, S<T>)>) {}")
    assert error.span.snippet() == "S<T>"
