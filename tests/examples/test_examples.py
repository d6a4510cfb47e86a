"""Each example folder with a `main.py` builds without a warning, and checks its own result."""

import runpy
import shutil
import subprocess
import sys

import pytest
from compiling import ROOT, oxidec

from oxidec.bindings import write_outputs
from oxidec.diagnostics.formats import render_all
from oxidec.driver.build import build
from oxidec.driver.session import Options, Session
from oxidec.support.stack import run_deep

EXAMPLES = sorted(path.parent.name for path in (ROOT / "examples").glob("*/main.py"))


@pytest.fixture(params=EXAMPLES)
def example(request, tmp_path):
    return shutil.copytree(ROOT / "examples" / request.param, tmp_path / request.param)


def test_the_example_passes(example, device, monkeypatch, capsys):
    """On the CPU it runs under the sanitizer, which must stay silent."""
    if "import torch" in (example / "main.py").read_text():
        pytest.importorskip("torch")
    built = run_deep(lambda: build(Session(str(example / "kernels.rs"), Options())))
    assert not built.diagnostics, render_all(built.diagnostics)
    write_outputs(built.bundle, str(example))
    monkeypatch.setenv("OXIDEC_DEVICE", device.device)
    monkeypatch.setenv("OXIDEC_SANITIZE", "1")
    monkeypatch.syspath_prepend(example)
    monkeypatch.setattr(sys, "argv", ["main.py"])
    monkeypatch.delitem(sys.modules, "kernels", raising=False)
    runpy.run_path(str(example / "main.py"), run_name="__main__")
    del sys.modules["kernels"]
    assert capsys.readouterr().out.splitlines()[-1].startswith("PASSED")


@pytest.mark.gpu
@pytest.mark.skipif(not shutil.which("compute-sanitizer"), reason="needs compute-sanitizer")
@pytest.mark.parametrize("device", ["cuda"], indirect=True)
@pytest.mark.parametrize("tool", ["memcheck", "racecheck"])
def test_compute_sanitizer_finds_nothing(example, device, tool):
    if "import torch" in (example / "main.py").read_text():
        pytest.skip("PyTorch's own kernels would take minutes to check")
    assert oxidec("build", "--line-tables", "kernels.rs", cwd=example).returncode == 0
    command = [
        "compute-sanitizer",
        "--tool",
        tool,
        "--report-api-errors",
        "no",
        "--error-exitcode",
        "9",
        sys.executable,
        "main.py",
    ]
    done = subprocess.run(command, cwd=example, capture_output=True, text=True, timeout=300)
    if "Device not supported" in done.stdout:
        pytest.skip("compute-sanitizer cannot attach to this GPU")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "PASSED" in done.stdout
