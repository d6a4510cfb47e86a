"""How a program ends, and what `run` refuses to start."""

import re
import subprocess
from pathlib import Path

import pytest
from compiling import needs_rustc, oxidec

from oxidec.driver.run import compile_program
from oxidec.driver.session import Options, Session
from oxidec.resolve.files import RecordedFiles
from oxidec.support.stack import run_deep

HERE = Path(__file__).parent

PANICS = {
    "format": "14:21:\n[1.5, 2.0] and   format",
    "index": "15:25:\nindex out of bounds: the len is 2 but the index is 5",
    "vector": "16:33:\nindex out of bounds: the len is 2 but the index is 6",
    "divide": "17:26:\nattempt to divide by zero",
    "compare": "18:22:\nassertion `left == right` failed: of compare\n"
    "  left: [1.5, 2.0]\n right: [1.5]",
    "unwrap": '19:44:\ncalled `Result::unwrap()` on an `Err` value: "unwrap"',
    "caller": "20:21:\nline 20",
    "boundary": "21:34:\nend byte index 2 is not a char boundary; "
    "it is inside 'é' (bytes 1..3) of `aéb`",
}
NOTE = "note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace\n"
ENDINGS = {
    "exit": (3, ""),
    "code": (4, ""),
    "error": (1, "Error: ParseIntError { kind: InvalidDigit }\n"),
    **{
        how: (101, f"\nthread 'main' panicked at endings.rs:{text}\n{NOTE}")
        for how, text in PANICS.items()
    },
}


def ending_of(done):
    assert done.stdout == "unfinished"
    return done.returncode, re.sub(r"'main' \(\d+\)", "'main'", done.stderr)


@pytest.mark.parametrize("how", ENDINGS)
def test_the_program_ends_as_in_rust(how):
    assert ending_of(oxidec("run", "endings.rs", "--", how, cwd=HERE)) == ENDINGS[how]


@needs_rustc
def test_rustc_agrees(tmp_path):
    binary = tmp_path / "endings"
    subprocess.run(["rustc", "--edition=2024", "-o", binary, "endings.rs"], cwd=HERE, check=True)
    for how, expected in ENDINGS.items():
        done = subprocess.run([binary, how], capture_output=True, encoding="utf-8", env={})
        assert ending_of(done) == expected


def compiled(source):
    session = Session("main.rs", Options(), RecordedFiles({"main.rs": source.encode()}))
    return run_deep(lambda: compile_program(session))


CONNECTS = 'fn connect() { std::net::TcpStream::connect("").unwrap(); }'
THROUGH_A_TRAIT = """
struct Lazy;
impl Drop for Lazy { fn drop(&mut self) { std::thread::spawn(|| ()); } }
fn main() { let _lazy = Lazy; }
"""


@pytest.mark.parametrize(
    ("source", "code", "words"),
    [
        (CONNECTS + "fn main() { connect() }", "OX0001", "networking"),
        (THROUGH_A_TRAIT, "OX0001", "threads"),
        ("fn helper() {}", "E0601", "fn main"),
        ("fn main(_count: i32) {}", "E0580", "wrong type"),
        ("pub unsafe fn main() {}", "E0580", "wrong type"),
        (
            'unsafe extern "C" { safe fn nowhere(); } fn main() { nowhere() }',
            "OX0001",
            "`nowhere`",
        ),
        ("fn main() { cuda_device::thread::sync_threads() }", "OX0001", "host code"),
    ],
)
def test_a_program_is_refused(source, code, words):
    program = compiled(source)
    (problem,) = [each for each in program.diagnostics if each.level == "error"]
    assert (program.objects, problem.code) == (None, code)
    assert words in problem.message


def test_unchecked_code_that_main_does_not_reach_is_only_a_warning():
    program = compiled(CONNECTS + "fn main() {}")
    assert program.objects
    assert "OX0003" in [each.code for each in program.diagnostics]


def test_a_wrong_device_is_a_wrong_call():
    done = oxidec("run", "--device", "gpu", HERE / "endings.rs")
    assert (done.returncode, done.stdout) == (2, "")
    assert "`cuda:N`" in done.stderr
