"""Runs the programs in `traces/` on our MIR, and compares with the comment on each case.

The comments are rustc's results, which the last test holds them to.
"""

import re
import subprocess
from pathlib import Path

import pytest
from mir.harness import build_and_validate, item, load, needs_rustc, roots

from oxidec.mir.consteval import operand_value
from oxidec.mir.consteval.interpreter import Routine
from oxidec.mir.instance import Instance, instance_body

FOLDER = Path(__file__).parent / "traces"
CASE = re.compile(r"^fn (\w+)\(t: &Trace\) \{ // (\d+)(?:, in 2021 (\d+))?$", re.MULTILINE)
PROGRAMS = [
    ("drops", 2024),
    ("patterns", 2024),
    ("chains", 2024),
    ("temporaries", 2024),
    ("temporaries", 2021),
]


def program(name, edition):
    """The source, with a function `trace_NAME` for each case, and what each should return."""
    source = (FOLDER / "prelude.rs").read_text() + (FOLDER / f"{name}.rs").read_text()
    expected = {
        case: int(old if old and edition == 2021 else new)
        for case, new, old in CASE.findall(source)
    }
    assert len(expected) == source.count("(t: &Trace) {")
    source += "".join(f"fn trace_{case}() -> u128 {{ run({case}) }}\n" for case in expected)
    return source, expected


def interpret(function):
    instance = Instance.of(function)
    return Routine(instance, instance_body(instance), operand_value, checks_overflow=False).run([])


@pytest.mark.parametrize(("name", "edition"), PROGRAMS)
def test_effects_happen_in_rusts_order(tmp_path, name, edition):
    source, expected = program(name, edition)
    crate = load(tmp_path, source, edition)
    for root in roots(crate):
        build_and_validate(root)
    assert [each for each in crate.sink.diagnostics if each.level == "error"] == []
    assert {case: interpret(item(crate, f"trace_{case}")) for case in expected} == expected


@needs_rustc
@pytest.mark.parametrize(("name", "edition"), PROGRAMS)
def test_rustc_agrees_with_the_comments(tmp_path, name, edition):
    source, expected = program(name, edition)
    calls = "".join(f'println!("{{}}", trace_{case}());' for case in expected)
    (tmp_path / "main.rs").write_text(f"{source}fn main() {{ {calls} }}")
    subprocess.run(["rustc", f"--edition={edition}", "main.rs"], cwd=tmp_path, check=True)
    printed = subprocess.run([tmp_path / "main"], capture_output=True, text=True, check=True)
    assert [int(line) for line in printed.stdout.split()] == list(expected.values())
