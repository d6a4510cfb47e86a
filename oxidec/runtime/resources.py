"""Registers, stack and spills of a bundle's entries, from `ptxas` where it is at hand."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile

from oxidec.bundle.archive import Bundle
from oxidec.support.node import Node

_SECONDS = 120
_REPORT = (
    r"(?s)Function properties for (\S+)\s+(\d+) bytes stack frame, (\d+) bytes spill stores"
    r"[^\n]*\n[^\n]*Used (\d+) registers"
)


class Usage(Node):
    registers: int
    stack_bytes: int
    spill_bytes: int


def measure(bundle: Bundle, target: str) -> dict[str, Usage]:
    """By entry; empty if there is no `ptxas`, or it fails."""
    if (ptxas := shutil.which("ptxas")) is None:
        return {}
    try:
        with tempfile.TemporaryDirectory() as folder:
            with open(os.path.join(folder, "image.ptx"), "w", encoding="utf-8") as file:
                file.write(bundle.ptx(target))
            command = [os.path.abspath(ptxas), "-v", f"-arch={target}", "image.ptx"]
            done = subprocess.run(command, cwd=folder, capture_output=True, timeout=_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return {}
    found = re.findall(_REPORT, (done.stdout + done.stderr).decode(errors="replace"))
    return {name: Usage(int(used), int(stack), int(spills)) for name, stack, spills, used in found}
