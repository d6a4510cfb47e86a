"""The short cuts that start a command change nothing but the time."""

import os
import sys

import pytest
from compiling import oxidec

from oxidec.support import bytecode, cache


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A stand-in for the package's folder, with a cache of its own."""
    (tmp_path / "oxidec").mkdir()
    monkeypatch.setattr(cache, "PACKAGE_DIR", str(tmp_path / "oxidec"))
    monkeypatch.setenv("OXIDEC_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return tmp_path / "oxidec"


def answer_of_probe():
    finder, probe = bytecode.BytecodeCache(), type(sys)("probe")
    finder.find_spec("oxidec.probe", None).loader.exec_module(probe)
    finder.save()
    return probe.ANSWER


def test_cached_code_follows_its_source_and_survives_damage(package):
    source = package / "probe.py"
    source.write_text("ANSWER = 1")
    assert [answer_of_probe(), answer_of_probe()] == [1, 1]
    source.write_text("ANSWER = 22")
    assert answer_of_probe() == 22
    (entry,) = (package.parent / "cache").iterdir()
    entry.write_bytes(entry.read_bytes()[:-5])
    assert answer_of_probe() == 22


def test_a_digest_follows_the_contents_even_if_the_time_is_put_back(package):
    source = package / "lib.rs"
    source.write_text("one")
    first, status = cache.package_digest(""), source.stat()
    replacement = package / "new"
    replacement.write_text("two")
    os.utime(replacement, ns=(status.st_atime_ns, status.st_mtime_ns))
    replacement.replace(source)
    assert cache.package_digest("") != first
    replacement.write_text("one")
    replacement.replace(source)
    assert cache.package_digest("") == cache.package_digest("") == first


def test_a_plain_command_answers_as_it_does_through_click(tmp_path):
    (tmp_path / "bad.rs").write_text("pub fn f() -> u32 { true }")
    plain = oxidec("check", "bad.rs", cwd=tmp_path)
    parsed = oxidec("check", "--color", "auto", "bad.rs", cwd=tmp_path)
    assert (plain.returncode, plain.stderr) == (parsed.returncode, parsed.stderr)
    assert plain.returncode == 1 and "E0308" in plain.stderr
