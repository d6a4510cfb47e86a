"""Each NAME.rs here must print exactly NAME.stderr. `make bless` rewrites those."""

from pathlib import Path

import pytest
from compiling import diagnostics_of

from oxidec.diagnostics.formats import render_all

CASES = sorted(Path(__file__).parent.glob("*.rs"))


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
def test_snapshot(case, request):
    printed = render_all(diagnostics_of(case.read_bytes(), name=case.name))
    snapshot = case.with_suffix(".stderr")
    if request.config.getoption("--bless"):
        snapshot.write_text(printed, "utf-8")
    assert printed, "a case without diagnostics belongs in tests/conformance"
    assert printed == snapshot.read_text("utf-8")
