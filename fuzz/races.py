"""Holds the proof's verdicts on generated kernels against what the CPU sanitizer sees.

A proved kernel must run clean in every launch tried, and a race or a parting that the proof shows
must happen in the launch that its message gives.
"""

from __future__ import annotations

import re
import tempfile
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from fuzz.compare import Outcome, import_bindings
from fuzz.kernels import IMPORTS, generate_kernel
from oxidec.bundle import manifest
from oxidec.bundle.archive import Bundle
from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.driver import proving, recompile
from oxidec.driver.build import assemble
from oxidec.driver.check import check
from oxidec.driver.session import Options, Session
from oxidec.runtime import Context, DeviceBuffer, KernelPanic, LaunchConfig, RowWidth
from oxidec.support.stack import run_deep

_LAUNCHES = ((1, 0), (2, 1), (3, 2), (2, 3), (2, 5), (2, 37), (2, 130))
"""Blocks along each axis, and the value of every number."""
_LENGTH = 1 << 15
_LONGEST_REPLAYED = 1 << 20
_SYMPTOMS = ("data race", "divergent barrier", "deadlock")


def compare_proofs(seeds: Sequence[int]) -> Outcome:
    modules, outcome = {seed: _module(seed) for seed in seeds}, Outcome()
    verdicts: dict[str, list[Diagnostic]] = {}
    problems = proving._problems

    def record(session: Session, program: Any, kernel: Any, warns: bool) -> list[Diagnostic]:
        """Keeps the verdict back, so that a refused kernel can be run too."""
        if warns:
            verdicts[kernel.instance.kernel.name] = list(problems(session, program, kernel, True))
        return []

    with tempfile.TemporaryDirectory() as name, mock.patch.object(proving, "_problems", record):
        bundle = run_deep(lambda: _build(Path(name) / "kernels.rs", modules))
        outcome.tally["did not compile"] = len(seeds) - len(modules)
        loaded = _load(bundle, Path(name))
        for kernel in bundle.manifest.kernels:
            _judge(int(kernel.name[1:]), verdicts[kernel.name], _Runner(loaded, kernel), outcome)
    return outcome


def _module(seed: int) -> str:
    return f"mod m{seed} {{\n{generate_kernel(seed).replace('fn k(', f'fn k{seed}(')}\n}}\n"


def _build(path: Path, modules: dict[int, str]) -> Bundle:
    """Without PTX. Drops from `modules` those whose types a mutation has broken."""
    while True:
        path.write_text(IMPORTS + "".join(modules.values()))
        session = Session(str(path), Options())
        checked = check(session, always_lower=True)
        if not checked.has_errors:
            break
        seeds, ends = list(modules), list(accumulate(map(len, modules.values())))
        for error in checked.diagnostics:
            assert error.span is not None
            modules.pop(
                seeds[bisect_right(ends, error.span.source_callsite().lo - len(IMPORTS))], ""
            )
    assert checked.analysis and checked.code
    for kernel in checked.code.kernels:
        kernel.targets = ()
    bundle, _ = assemble(session, checked.analysis, checked.code)
    recompile.reuse(bundle, session, checked.analysis)
    return bundle


def _load(bundle: Bundle, folder: Path) -> Any:
    return import_bindings(bundle, folder).load(Context("cpu", sanitize=True))


class _Runner:
    def __init__(self, module: Any, kernel: manifest.Kernel) -> None:
        assert kernel.contract and kernel.contract.block
        self._launch = getattr(module.unsafe, kernel.name)
        self._parameters = kernel.parameters
        self._block, self.domain = kernel.contract.block, kernel.contract.domain
        self._stream = Context("cpu", sanitize=True).default_stream()

    def fault(self, grid: Sequence[int], sizes: dict[str, int], number: int, most: int) -> str:
        """What stops a launch whose inputs are below `most`, if anything does."""
        arguments: list[object] = []
        for parameter in self._parameters:
            if parameter.kind == "value":
                arguments.append(sizes.get(parameter.name, number))
                continue
            data = np.random.default_rng(number).integers(
                0, most, sizes.get(parameter.name, _LENGTH)
            )
            dtype = np.float32 if "f32" in parameter.rust.lower() else np.uint32
            buffer = DeviceBuffer.from_host(self._stream, data.astype(dtype))
            width = max(sizes.get("rows", number), 1)
            arguments.append(RowWidth(buffer, width) if parameter.has_row_width else buffer)
        x, y, z, *_ = *grid, 1, 1
        try:
            self._launch(self._stream, LaunchConfig((x, y, z), self._block), *arguments)
            self._stream.synchronize()
        except KernelPanic as panic:
            return str(panic)
        return ""


def _judge(seed: int, errors: list[Diagnostic], runner: _Runner, outcome: Outcome) -> None:
    shown = [(each, launch) for each in errors if (launch := _witness(each))]
    if shown:
        error, (grid, sizes) = shown[0]
        fault = runner.fault(grid, sizes, 0, 1)
        # The sanitizer stops at its first finding, and a read that comes too early is one.
        if any(symptom in fault for symptom in (*_SYMPTOMS, "unwritten shared")):
            outcome.tally[f"{error.code}, replayed"] += 1
        elif fault and any("also panics" in child.message for child in error.children):
            outcome.tally[f"{error.code}, ended first by the panic that it shows"] += 1
        else:
            ending = fault or "it runs clean"
            outcome.differences.append(f"seed {seed}: no {error.code} in its witness: {ending}")
        return
    faults = (runner.fault([blocks] * runner.domain, {}, n, 4) for blocks, n in _LAUNCHES)
    race = next((f for f in faults if any(symptom in f for symptom in _SYMPTOMS)), None)
    if race and not errors:
        outcome.differences.append(f"seed {seed} was proved, but: {race}")
    elif errors and not race:
        outcome.doubted.append(seed)
    outcome.tally[
        "refused, and races" if race else "refused, but ran clean" if errors else "proved"
    ] += 1


def _witness(error: Diagnostic) -> tuple[list[int], dict[str, int]] | None:
    for note in (child.message for child in error.children):
        if found := re.match(r"for example, with a grid of (\d+|\(.*?\))", note):
            grid = [int(extent) for extent in re.findall(r"\d+", found[1])]
            sizes = {name: int(n) for name, n in re.findall(r"`(\w+)(?:\.len\(\))? = (\d+)`", note)}
            if max(*grid, *sizes.values()) <= _LONGEST_REPLAYED:
                return grid, sizes
    return None
