"""The checks on THIR and MIR report just what `//~ CODE` marks in `verdicts/`, as rustc does."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from mir.harness import build_and_validate, load, needs_rustc, roots

from oxidec.mir.checks.known_panics import check_known_panics

CASES = sorted((Path(__file__).parent / "verdicts").glob("*.rs"))
WARNINGS = ("unreachable_patterns", "irrefutable_let_patterns", "unsafe_op_in_unsafe_fn")
RUSTC_LINT_CODES = {"E0170": "bindings_with_variant_name"}


def marked(path):
    lines = enumerate(path.read_text().splitlines(), 1)
    return {(number, code) for number, line in lines for code in re.findall(r"//~ (\w+)", line)}


def call_site_line(span):
    return call_site_line(span["expansion"]["span"]) if span["expansion"] else span["line_start"]


def diagnose(folder, source):
    crate = load(folder, source)
    for root in roots(crate):
        build_and_validate(root)
        check_known_panics(root)
    return [d for d in crate.sink.diagnostics if d.level == "error" or d.code in WARNINGS]


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_reports_what_is_marked(tmp_path, path):
    found = diagnose(tmp_path, path.read_text())
    assert {(d.span.file.position(d.span.lo)[0], d.code or "error") for d in found} == marked(path)


@needs_rustc
@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_rustc_agrees_with_the_marks(tmp_path, path):
    command = ["rustc", "--edition=2024", "--crate-type=lib", "--error-format=json", path]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    found = set()
    for report in map(json.loads, output.splitlines()):
        code = report["code"]["code"] if report["code"] else "error"
        if (code, report["level"]) == ("E0133", "warning"):
            code = "unsafe_op_in_unsafe_fn"
        if report["level"] == "error" or code in WARNINGS:
            lines = [call_site_line(span) for span in report["spans"] if span["is_primary"]]
            found.update((line, RUSTC_LINT_CODES.get(code, code)) for line in lines)
    assert found == marked(path)


@pytest.mark.parametrize(
    ("ty", "arms", "missing"),
    [
        ("Option<bool>", "Some(true) | None", "`Some(false)`"),
        ("i32", "1..=9", "`i32::MIN..=0_i32` and `10_i32..=i32::MAX`"),
        ("usize", "0..=usize::MAX", "`usize::MAX..`"),
        ("(bool, u8)", "(true, _) | (_, 1..)", "`(false, 0_u8)`"),
        ("&[u8]", "[] | [_]", "`&[_, _, ..]`"),
        ("&str", '"a"', "`&_`"),
        ("E", "E::A", "`E::B(_)` and `E::C { .. }`"),
        ("E", "E::A | E::B(_) | E::C { on: true, .. }", "`E::C { on: false, .. }`"),
    ],
)
def test_names_the_missing_values(tmp_path, ty, arms, missing):
    source = f"""
        enum E {{ A, B(u8), C {{ on: bool, level: u8 }} }}
        fn f(x: {ty}) {{ match x {{ {arms} => {{}} }} }}
    """
    (error,) = diagnose(tmp_path, source)
    assert error.message == f"non-exhaustive patterns: {missing} not covered"
