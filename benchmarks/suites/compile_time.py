"""Whole processes that compile the vector add after an edit, against `nvcc -ptx` of its twin."""

from __future__ import annotations

import itertools
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import ROOT, process_cost, scratch, tool, wall_seconds
from benchmarks.report import Ratio

_edits = itertools.count()


class _Compilation:
    def __init__(self, source: Path, *command: str) -> None:
        self._text, self._copy = source.read_text(), scratch() / source.name
        self.command = [*command, str(self._copy)]

    def __call__(self) -> None:
        self._copy.write_text(f"{self._text}// edit {next(_edits)}\n")
        environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
        environment["PYTHONPATH"] = os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")])
        subprocess.run(
            self.command,
            cwd=self._copy.parent,
            env=environment,
            stderr=subprocess.DEVNULL,
            check=True,
        )


def run() -> Iterator[Ratio]:
    source, oxidec = ROOT / "examples/vecadd/kernels.rs", (sys.executable, "-m", "oxidec")
    sides = [
        _Compilation(source, *oxidec, "build"),
        _Compilation(source, *oxidec, "check"),
        _Compilation(ROOT / "benchmarks/kernels/vecadd.cu", tool("nvcc"), "-ptx"),
    ]
    build, check, nvcc = (1000 * seconds for seconds in wall_seconds(sides))
    yield Ratio("`oxidec build` of the vector add", build, "`nvcc -ptx`", nvcc, "ms", at_most=1.0)
    yield Ratio("`oxidec check` of it", check, "`nvcc -ptx`", nvcc, "ms", at_most=0.6)
    yield Ratio(
        "Peak memory of that build",
        process_cost(sides[0].command)[1],
        "limit",
        250,
        "MB",
        at_most=1.0,
    )
