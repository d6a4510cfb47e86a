"""Every code has an explanation, and every example gets the verdict that it claims."""

import re
import shlex
from collections import Counter

import pytest
from compiling import ROOT, oxidec

from oxidec import cli
from oxidec.diagnostics.explain import all_explanations, explanation_of
from oxidec.diagnostics.formats import render_all
from oxidec.driver.check import check
from oxidec.driver.session import Options, Session
from oxidec.resolve.files import RecordedFiles
from oxidec.support.stack import run_deep

ENTRIES = list(all_explanations())
ONLY_FROM_RUN = ("E0601",)


def diagnostics_of_example(example):
    root, *rest = re.split(r"^// file: (\S+)\n", example.source, flags=re.MULTILINE)
    files = dict(zip(rest[::2], rest[1::2], strict=True))
    path, root_name = (".", "src/lib.rs") if "Cargo.toml" in files else ("lib.rs", "lib.rs")
    files[root_name] = root
    given = cli.check.make_context("check", [path, *shlex.split(example.options)]).params
    options = Options(**{name: given[name] for name in Options._fields if name in given})
    recorded = RecordedFiles({name: text.encode() for name, text in files.items()})
    return run_deep(lambda: check(Session(path, options, recorded))).diagnostics


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.code)
def test_examples_get_their_verdicts(entry):
    assert entry.code in ONLY_FROM_RUN or any(example.fails for example in entry.examples())
    for example in entry.examples():
        found = diagnostics_of_example(example)
        codes = {each.code for each in found if each.level == "error" or each.code == entry.code}
        assert codes == ({entry.code} if example.fails else set()), render_all(found)


def test_every_code_in_the_compiler_is_explained_once():
    sources = [*(ROOT / "oxidec").rglob("*.py"), *(ROOT / "oxidec" / "library").rglob("*.rs")]
    text = "".join(path.read_text("utf-8") for path in sources)
    emitted = set(re.findall(r'"((?:E|OX)0\d{3})"', text))
    explained = Counter(entry.code for entry in ENTRIES)
    assert sorted(emitted - set(explained)) == []
    assert [code for code, count in explained.items() if count > 1] == []


@pytest.mark.parametrize("spelling", ["e0502", "E502", "502", "[E0502]"])
def test_a_code_may_be_spelled_loosely(spelling):
    assert explanation_of(spelling) == explanation_of("E0502") is not None


def test_the_command_prints_the_rule_and_its_examples():
    result = oxidec("explain", "E0382")
    assert result.returncode == 0
    assert result.stdout.startswith("E0382: ")
    assert "\n\nThis gives E0382:\n\n    " in result.stdout
    assert "\n\nThis compiles:\n\n    " in result.stdout
    assert "```" not in result.stdout


@pytest.mark.parametrize("code", ["E9999", "README", "", "../E0382"])
def test_an_unknown_code_is_a_wrong_call(code):
    result = oxidec("explain", code)
    assert result.returncode == 2
    assert "has no code" in result.stderr
