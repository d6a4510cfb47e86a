"""Each program in `programs/` prints its `.stdout`, which rustc's build of it confirms."""

import os
import subprocess
from pathlib import Path

import pytest
from compiling import needs_rustc, oxidec

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.rs"))
ARGUMENTS = ["one", "--two", "é 3"]

each_program = pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)


def surroundings(folder):
    return {"cwd": folder, "input": "first\nrest", "env": {**os.environ, "GREETING": "hello"}}


def assert_prints_what_is_expected(program, done):
    assert done.returncode == 0, done.stderr
    assert done.stdout == program.with_suffix(".stdout").read_text(encoding="utf-8")


@each_program
def test_run_prints_what_is_expected(program, tmp_path):
    done = oxidec("run", program, "--", *ARGUMENTS, **surroundings(tmp_path))
    assert_prints_what_is_expected(program, done)


@needs_rustc
@each_program
def test_rustc_prints_the_same(program, tmp_path):
    binary = tmp_path / "program"
    command = ["rustc", "--edition=2024", "-Coverflow-checks=off", "-o", binary, program]
    subprocess.run(command, check=True)
    done = subprocess.run(
        [binary, *ARGUMENTS], capture_output=True, encoding="utf-8", **surroundings(tmp_path)
    )
    assert_prints_what_is_expected(program, done)
