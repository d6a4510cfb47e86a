"""What a proof adds to `oxidec check`: each safe example, against its `unsafe` twin."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import ROOT, wall_seconds
from benchmarks.report import Ratio


def _check(source: Path) -> None:
    subprocess.run([sys.executable, "-m", "oxidec", "check", str(source)], check=True, cwd=ROOT)


def run() -> Iterator[Ratio]:
    for twin in sorted((ROOT / "benchmarks/unsafe_twins").glob("*.rs")):
        sides = [partial(_check, s) for s in (ROOT / "examples" / twin.stem / "kernels.rs", twin)]
        proved, plain = (1000 * seconds for seconds in wall_seconds(sides, 5))
        yield Ratio(
            f"`check` with the proof: {twin.stem}", proved, "no proof", plain, "ms", None, 3
        )
