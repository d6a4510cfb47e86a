"""Each case of `verdicts.txt` gets the errors that it marks, from us and from rustc."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from resolving import findings, load, markers

_TEXT = Path(__file__).with_name("verdicts.txt").read_text()
CASES = dict(case.split("\n", 1) for case in _TEXT.split("=== ")[1:])


@pytest.mark.parametrize("name", CASES)
def test_verdict(name):
    assert findings(load(CASES[name])) == markers(CASES[name])


@pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
@pytest.mark.parametrize("name", CASES)
def test_rustc_agrees(name, tmp_path):
    flags = ["--edition=2024", "--crate-type=lib", "--emit=metadata", "--error-format=json"]
    (tmp_path / "case.rs").write_text(CASES[name])
    result = subprocess.run(
        ["rustc", *flags, "case.rs"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    found = [
        (span["line_start"], (report["code"] or {"code": "ERROR"})["code"])
        for report in map(json.loads, result.stderr.splitlines())
        if report["level"] == "error"
        for span in [span for span in report["spans"] if span["is_primary"]][:1]
    ]
    assert sorted(found) == markers(CASES[name])
