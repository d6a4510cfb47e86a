"""Builds either side of a comparison, and times the sides in turn."""

from __future__ import annotations

import importlib.util
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from statistics import median
from types import ModuleType
from typing import Any

from benchmarks.report import Unavailable

ROOT = Path(__file__).parent.parent
Work = Callable[[], object]

_scratch = tempfile.TemporaryDirectory(prefix="oxidec-bench-")


def scratch() -> Path:
    """A new folder that lasts until the process ends."""
    return Path(tempfile.mkdtemp(dir=_scratch.name))


def tool(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise Unavailable(f"needs {name}")
    return path


def library(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as missing:
        raise Unavailable(f"needs the package {missing.name}") from None


def gpu_torch() -> Any:
    torch = library("torch")
    if not torch.cuda.is_available():
        raise Unavailable("needs a GPU")
    return torch


@cache
def build_rust(source: Path, *flags: str) -> ModuleType:
    """Runs `oxidec build`, and imports the bindings."""
    folder = scratch()
    command = [sys.executable, "-m", "oxidec", "build", str(source), "-o", str(folder), *flags]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    spec = importlib.util.spec_from_file_location(folder.name, next(folder.glob("*.py")))
    assert spec and spec.loader
    module = sys.modules[folder.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@cache
def build_cuda(source: Path) -> Any:
    """Runs `nvcc -O3` for this GPU, and loads the result as a CuPy module."""
    major, minor = gpu_torch().cuda.get_device_capability()
    cubin = scratch() / "twin.cubin"
    flags = ["-O3", "-cubin", f"-arch=sm_{major}{minor}"]
    subprocess.run([tool("nvcc"), *flags, str(source), "-o", str(cubin)], check=True)
    return library("cupy").RawModule(path=str(cubin))


_MEASURE = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def process_cost(command: Sequence[str]) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of a command.

    A process inherits its parent's peak, so a small process starts it, and not this one.
    """
    measured = [sys.executable, "-S", "-c", _MEASURE, *command]
    seconds, peak = subprocess.check_output(measured, text=True, cwd=ROOT).split()[-2:]
    return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6


def gpu_seconds(sides: Sequence[Work], rounds: int = 15, launches: int = 10) -> list[float]:
    """The median time of one launch of each side, by events on the default stream.

    The sides take turns, so that a drifting clock or temperature reaches them all alike.
    """
    torch = gpu_torch()

    def once(side: Work) -> float:
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        side()
        start.record()
        for _ in range(launches):
            side()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) / 1e3 / launches

    return _medians(sides, once, rounds)


def wall_seconds(sides: Sequence[Work], rounds: int = 9) -> list[float]:
    def once(side: Work) -> float:
        start = time.perf_counter()
        side()
        return time.perf_counter() - start

    return _medians(sides, once, rounds)


def _medians(sides: Sequence[Work], once: Callable[[Work], float], rounds: int) -> list[float]:
    _warm_up, *samples = [[once(side) for side in sides] for _ in range(rounds + 1)]
    return [median(column) for column in zip(*samples, strict=True)]
