"""Runs the whole compiler in this process, or its command line in another."""

import importlib.util
import itertools
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from oxidec.bindings import write_outputs
from oxidec.diagnostics.formats import render_all
from oxidec.driver.build import build
from oxidec.driver.check import check
from oxidec.driver.session import Options, Session
from oxidec.resolve.files import RecordedFiles
from oxidec.support.stack import run_deep

ROOT = Path(__file__).parent.parent

needs_rustc = pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
needs_ptxas = pytest.mark.skipif(not shutil.which("ptxas"), reason="needs ptxas")

_serial = itertools.count()


def _session(source, name, options):
    data = source.encode() if isinstance(source, str) else source
    return Session(name, Options(**options), RecordedFiles({name: data}))


def diagnostics_of(source, name="kernels.rs", **options):
    return run_deep(lambda: check(_session(source, name, options))).diagnostics


def errors_of(source, **options):
    return [found for found in diagnostics_of(source, **options) if found.level == "error"]


def line_of(diagnostic):
    span = diagnostic.span.outside_library()
    return span.file.position(span.lo)[0]


def built(source, **options):
    result = run_deep(lambda: build(_session(source, "kernels.rs", options)))
    assert result.bundle is not None, render_all(result.diagnostics)
    return result


def ptx_of(source, **options):
    return built(source, emit=("ptx",), **options).emitted["kernels.ptx"]


def import_file(path):
    name = f"{path.stem.replace('-', '_')}_{next(_serial)}"
    spec = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def build_bindings(source, folder, **options):
    write_outputs(built(source, **options).bundle, str(folder))
    return import_file(folder / "kernels.py")


def python(*arguments, **settings):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **settings)


def oxidec(*arguments, **settings):
    return python("-m", "oxidec", *arguments, **settings)
