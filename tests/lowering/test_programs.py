"""Each program in `programs/` computes what rustc's build of it computes."""

import shutil
import subprocess
from pathlib import Path

import pytest

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.rs"))
INPUTS = [*range(8), *[n * 0x9E3779B97F4A7C15 % 2**64 for n in range(1, 57)]]


def results_from_rustc(source, folder):
    main = f'fn main() {{ for x in {INPUTS} {{ println!("{{}}", eval(x)) }} }}'
    (folder / "main.rs").write_text(source + main)
    flags = ["--edition=2024", "-Awarnings", "-Coverflow-checks=off"]
    subprocess.run(["rustc", *flags, "main.rs"], cwd=folder, check=True)
    return [int(line) for line in subprocess.check_output([folder / "main"]).split()]


@pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_agrees_with_rustc(path, evaluate, tmp_path):
    source = path.read_text()
    target = "host" if "dyn " in source else "cpu"
    assert evaluate(source, INPUTS, target) == results_from_rustc(source, tmp_path)
