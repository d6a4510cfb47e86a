"""Runs the code in the README and the docs, a page at a time and in order.

A `rust` block is a whole file and must compile; if it has kernels, the `python` blocks after it
import it as `kernels`. `rust compile_fail,CODE` must fail so. `ignore` marks a fragment.
"""

import importlib.util
import re
import sys

import pytest
from compiling import ROOT, build_bindings, errors_of

from oxidec.diagnostics.formats import render_all

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(rust|python)[ ,]?(.*?)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]+)")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_the_code_runs(page, tmp_path, monkeypatch):
    names = {"__name__": "page"}
    for number, (language, flags, code) in enumerate(FENCE.findall(page.read_text("utf-8"))):
        if flags == "ignore":
            continue
        if language == "python":
            if "torch" not in code or importlib.util.find_spec("torch"):
                exec(compile(code, page.name, "exec"), names)
        elif flags.startswith("compile_fail"):
            assert flags.partition(",")[2] in [error.code for error in errors_of(code)], code
        elif re.search(r"#\[(\w+::)?(kernel|entry)\b", code):
            (folder := tmp_path / str(number)).mkdir()
            names["kernels"] = build_bindings(code, folder)
            monkeypatch.setitem(sys.modules, "kernels", names["kernels"])
        else:
            assert not (errors := errors_of(code)), render_all(errors)


@each_page
def test_links_lead_somewhere(page):
    targets = LINK.findall(FENCE.sub("", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
