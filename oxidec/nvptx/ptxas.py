"""Assembles PTX to a cubin with NVIDIA's `ptxas`, for those who have it and ask."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile

from oxidec.diagnostics.diagnostic import FatalError, error


def find_ptxas() -> str | None:
    folders = [os.path.join(entry, "nvidia", "cu13", "bin") for entry in sys.path]
    folders.append(os.path.join(os.environ.get("CUDA_HOME") or "/usr/local/cuda", "bin"))
    return shutil.which("ptxas") or shutil.which("ptxas", path=os.pathsep.join(folders))


def assemble(ptx: str, target: str, fmad: bool = True) -> bytes:
    """Raises `FatalError` if `ptxas` is missing or refuses the code."""
    program = find_ptxas()
    if program is None:
        missing = error(None, "a cubin needs `ptxas`, which was not found", None)
        raise FatalError(missing.help("install it with `pip install nvidia-cuda-nvcc`"))
    flags = [f"-arch={target}", f"--fmad={str(fmad).lower()}"]
    if "\t.loc\t" in ptx:
        flags.append("--generate-line-info")
    with tempfile.TemporaryDirectory() as folder:
        with open(os.path.join(folder, "module.ptx"), "w", encoding="utf-8") as source:
            source.write(ptx)
        command = [program, *flags, "module.ptx", "-o", "module.cubin"]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if run.returncode:
            refusal = error(None, f"`ptxas` refused the code for {target}", None)
            raise FatalError(refusal.note(run.stderr.strip()))
        with open(os.path.join(folder, "module.cubin"), "rb") as cubin:
            return cubin.read()
