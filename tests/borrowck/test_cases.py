"""The borrow checker reports just what `//~ CODE` marks in `cases/`, and so does rustc."""

import json
import subprocess
from pathlib import Path

import pytest
from compiling import diagnostics_of, line_of, needs_rustc
from resolving import markers

CASES = sorted((Path(__file__).parent / "cases").glob("*.rs"))
LINTS = ("unused_variables", "unused_mut", "unused_assignments")


def is_marked(path, level, code):
    return level == "error" or (path.stem == "lints" and code in LINTS)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_reports_what_is_marked(path):
    found = diagnostics_of(path.read_text())
    assert not [each.message for each in found if each.code == "OX0003"]
    kept = [each for each in found if is_marked(path, each.level, each.code)]
    assert {(line_of(each), each.code or "error") for each in kept} == set(
        markers(path.read_text())
    )


@needs_rustc
@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_rustc_agrees_with_the_marks(tmp_path, path):
    options = ["--edition=2024", "--crate-type=lib", "--emit=metadata", "--error-format=json"]
    run = subprocess.run(["rustc", *options, path], cwd=tmp_path, capture_output=True, text=True)
    found = set()
    for report in map(json.loads, run.stderr.splitlines()):
        code = report["code"]["code"] if report["code"] else "error"
        if is_marked(path, report["level"], code):
            found.update(
                (span["line_start"], code) for span in report["spans"] if span["is_primary"]
            )
    assert found == set(markers(path.read_text()))
