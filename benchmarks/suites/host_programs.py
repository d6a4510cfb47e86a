"""`oxidec run` of the SIMT starter on the CPU device, against `oxidec build` of its kernel."""

from __future__ import annotations

import itertools
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import scratch, wall_seconds
from benchmarks.report import Ratio


def _oxidec(*arguments: str | Path) -> str:
    command = [sys.executable, "-m", "oxidec", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def run() -> Iterator[Ratio]:
    folder, serial = scratch(), itertools.count(1)
    _oxidec("new", folder / "starter")
    main, alone = folder / "starter/src/main.rs", folder / "alone.rs"
    source = main.read_text()
    imports, _, rest = source.partition("\n")
    assert "cuda_core" in imports
    alone.write_text(rest.partition("fn main")[0])

    def run_starter() -> None:
        assert _oxidec("run", "--device", "cpu", folder / "starter").startswith("PASSED")

    def edit_and_run() -> None:
        """Neither the kernel's code nor the host's is then in the cache."""
        main.write_text(source.replace("1000", str(1000 + next(serial))) + f"// {folder}\n")
        run_starter()

    sides = [lambda: _oxidec("build", alone), edit_and_run, run_starter]
    build, edited, unchanged = wall_seconds(sides, rounds=5)
    for name, seconds in (("after an edit", edited), ("unchanged", unchanged)):
        yield Ratio(f"`run` of the starter, {name}", seconds, "`build`", build, "s", at_most=5)
