"""Puts a batch of generated programs through rustc and oxidec, and lists the differences."""

from __future__ import annotations

import importlib.util
import json
import subprocess
import tempfile
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

import numpy as np

from fuzz import borrows, types
from fuzz.functions import generate_function
from oxidec.bindings import write_outputs
from oxidec.bundle.archive import Bundle
from oxidec.diagnostics.formats import render_all, rustc_json
from oxidec.driver.build import build
from oxidec.driver.check import check
from oxidec.driver.session import Options, Session
from oxidec.runtime import Context, DeviceBuffer
from oxidec.support.stack import run_deep

INPUTS = [0, 1, 2**64 - 1, 2**63, 255, *(n * 0x9E3779B97F4A7C15 % 2**64 for n in range(1, 12))]

_RUSTC = ["rustc", "--edition=2024", "--cap-lints=allow"]
_ALLOW = "#![allow(warnings, arithmetic_overflow, unconditional_panic)]\n"
_KERNEL = """
#[cuda_device::kernel]
#[cuda_device::launch_contract(domain = 1, block = (16, 1, 1))]
pub fn run{seed}(x: &[u64], mut out: cuda_device::DisjointSlice<u64>) {{
    if let Some((slot, i)) = out.get_mut_indexed() {{ *slot = m{seed}::eval(x[i.get()]); }}
}}"""


@dataclass
class Outcome:
    differences: list[str] = field(default_factory=list)
    rejected: int = 0
    """How many programs rustc refused, which shows that both verdicts were tried."""
    tally: Counter[str] = field(default_factory=Counter)
    """How many kernels met each fate."""
    doubted: list[int] = field(default_factory=list)
    """The seeds of kernels that had no proof, though the sanitizer saw nothing wrong."""


def import_bindings(bundle: Bundle, folder: Path) -> ModuleType:
    write_outputs(bundle, str(folder))
    spec = importlib.util.spec_from_file_location("kernels", folder / "kernels.py")
    assert spec and spec.loader
    spec.loader.exec_module(bindings := importlib.util.module_from_spec(spec))
    return bindings


def compare_results(seeds: Sequence[int]) -> Outcome:
    """oxidec's side runs on `Context()`, so `OXIDEC_DEVICE` chooses where."""
    modules = "".join(f"mod m{seed} {{\n{generate_function(seed)}\n}}\n" for seed in seeds)
    shared = _ALLOW + types.PRELUDE + modules
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        expected = _results_of_rustc(shared, seeds, folder)
        (folder / "kernels.rs").write_text(shared + "".join(_KERNEL.format(seed=s) for s in seeds))
        built = run_deep(lambda: build(Session(str(folder / "kernels.rs"), Options(fmad=False))))
        if built.bundle is None:
            return Outcome([f"seeds {seeds} were refused:\n{render_all(built.diagnostics[:3])}"])
        kernels = import_bindings(built.bundle, folder)
    stream, outcome = Context().default_stream(), Outcome()
    x, out = (DeviceBuffer.from_host(stream, np.array(INPUTS, np.uint64)) for _ in range(2))
    for seed, wanted in zip(seeds, expected, strict=True):
        getattr(kernels, f"run{seed}")(x, out)
        if (got := out.to_host().tolist()) != wanted:
            wrong = next(i for i, a, b in zip(INPUTS, got, wanted, strict=True) if a != b)
            outcome.differences.append(f"seed {seed}: eval({wrong:#x}) differs")
    return outcome


def _results_of_rustc(shared: str, seeds: Sequence[int], folder: Path) -> list[list[int]]:
    prints = "".join(f'println!("{{:?}}", {INPUTS}.map(m{seed}::eval));' for seed in seeds)
    (folder / "main.rs").write_text(f"{shared}fn main() {{ {prints} }}")
    subprocess.run([*_RUSTC, "-Coverflow-checks=off", "main.rs"], cwd=folder, check=True)
    printed = subprocess.run([folder / "main"], capture_output=True, text=True, check=True)
    return [json.loads(line) for line in printed.stdout.splitlines()]


def compare_verdicts(seeds: Sequence[int]) -> Outcome:
    """Each function must get the same error codes, on the same lines, as `cargo check` gives."""
    source, starts = _ALLOW + borrows.PRELUDE, []
    for seed in seeds:
        starts.append(source.count("\n") + 1)
        source += borrows.generate_borrows(seed) + "\n"
    with tempfile.TemporaryDirectory() as name:
        (path := Path(name, "cases.rs")).write_text(source)
        flags = ["--crate-type=lib", "--emit=metadata", "--error-format=json"]
        done = subprocess.run([*_RUSTC, *flags, path], cwd=name, capture_output=True, text=True)
        found = run_deep(lambda: check(Session(str(path), Options()))).diagnostics
    theirs = _errors_by_function(done.stderr.splitlines(), starts)
    ours = _errors_by_function(map(rustc_json, found), starts)
    differences = [
        f"seed {seed}: rustc alone has {sorted(a - b)}, oxidec alone {sorted(b - a)}"
        for seed, a, b in zip(seeds, theirs, ours, strict=True)
        if a != b
    ]
    return Outcome(differences, sum(map(bool, theirs)))


def _errors_by_function(lines: Iterable[str], starts: list[int]) -> list[set[tuple[int, str]]]:
    errors: list[set[tuple[int, str]]] = [set() for _ in starts]
    for diagnostic in map(json.loads, lines):
        code = (diagnostic["code"] or {}).get("code", "")
        for span in diagnostic["spans"] if diagnostic["level"] == "error" else ():
            if span["is_primary"]:
                function = bisect_right(starts, span["line_start"]) - 1
                errors[function].add((span["line_start"] - starts[function] + 1, code))
    return errors
