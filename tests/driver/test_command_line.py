import json
import os
import shutil

import pytest
from compiling import ROOT, oxidec, python

from oxidec.driver.commands import Options, Reporter, build_path
from oxidec.driver.inputs import find_sources

VECADD = (ROOT / "examples/vecadd/kernels.rs").read_text()
BROKEN = VECADD.replace("a[i] + b[i]", "a[i] + i")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "kernels.rs").write_text(VECADD)
    return tmp_path


def outputs(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".rs"}


def assert_one_message(done, status, words):
    assert (done.returncode, done.stdout) == (status, "")
    assert words in done.stderr
    assert "Traceback" not in done.stderr


def test_the_example_builds_and_runs(folder):
    shutil.copy(ROOT / "examples/vecadd/main.py", folder)
    assert oxidec("build", "kernels.rs", cwd=folder).returncode == 0
    assert python("main.py", cwd=folder).stdout.startswith("PASSED")
    assert "vecadd" in oxidec("inspect", "kernels.oxb", cwd=folder).stdout


def test_a_build_is_the_same_from_any_folder(folder):
    flags = ("--emit", "mir,ir,llvm,ptx", "-o")
    oxidec("build", "kernels.rs", *flags, "near", cwd=folder)
    oxidec("build", folder / "kernels.rs", *flags, folder / "far", cwd=folder.parent)
    near = outputs(folder / "near")
    assert sorted(near) == [f"kernels.{e}" for e in ("ir", "ll", "mir", "oxb", "ptx", "py")]
    assert near == outputs(folder / "far")


def test_a_failed_build_leaves_the_last_good_one_and_check_notices_stale_output(folder):
    oxidec("build", "kernels.rs", cwd=folder)
    good = outputs(folder)
    assert oxidec("build", "--check", "kernels.rs", cwd=folder).returncode == 0
    (folder / "kernels.rs").write_text(BROKEN)
    assert_one_message(oxidec("build", "kernels.rs", cwd=folder), 1, "error[E0277]")
    (folder / "kernels.rs").write_text(VECADD.replace("a[i] + b[i]", "a[i] - b[i]"))
    assert_one_message(oxidec("build", "--check", "kernels.rs", cwd=folder), 1, "out of date")
    assert outputs(folder) == good


def test_the_users_own_module_is_never_overwritten(folder):
    (folder / "kernels.py").write_text("mine = True\n")
    assert_one_message(oxidec("build", "kernels.rs", cwd=folder), 1, "kernels.py")
    assert outputs(folder) == {"kernels.py": b"mine = True\n"}


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["check", "missing.rs"], 2, "`missing.rs` does not exist"),
        (["build", "."], 2, "not a Cargo package"),
        (["build", "kernels.rs", "--arch", "sm_13"], 2, "`sm_13` is not one of"),
        (["build", "kernels.rs", "--emit", "sass"], 2, "`sass` is not one of"),
        (["build", "kernels.rs", "-o", "kernels.rs/below"], 1, "kernels.rs/below"),
        (["check", "kernels.rs", "--instance", "vecad<f32>"], 1, "did you mean `vecadd`?"),
        (["inspect", "kernels.rs"], 1, "kernels.rs"),
    ],
)
def test_a_wrong_call_gets_one_message(folder, arguments, status, words):
    assert_one_message(oxidec(*arguments, cwd=folder), status, words)


def test_check_takes_folders_and_prints_each_format(folder):
    (folder / "deep").mkdir()
    (folder / "deep/bad.rs").write_text("mod part;\n" + BROKEN.replace("//!", "//"))
    (folder / "deep/part.rs").write_text("pub use super::vecadd;\n")
    printed = {
        form: oxidec("check", ".", "--message-format", form, cwd=folder)
        for form in ("json", "short", "github")
    }
    (found,) = map(json.loads, printed["json"].stdout.splitlines())
    span = next(span for span in found["spans"] if span["is_primary"])
    assert (found["code"]["code"], span["line_start"], span["column_start"]) == ("E0277", 13, 21)
    assert printed["short"].stderr.startswith(f".{os.sep}deep{os.sep}bad.rs:13:21: error[E0277]")
    assert printed["github"].stdout.startswith("::error title=E0277,file=")
    assert {done.returncode for done in printed.values()} == {1}


def test_deny_warnings_refuses_unchecked_host_code(folder):
    (folder / "kernels.rs").write_text(VECADD + "async fn serve() {}\n")
    assert_one_message(oxidec("check", "kernels.rs", cwd=folder), 0, "warning[OX0003]")
    denied = oxidec("check", "--deny-warnings", "kernels.rs", cwd=folder)
    assert_one_message(denied, 1, "error[OX0003]")


def test_check_imports_no_heavy_library(folder):
    oxidec("check", "kernels.rs", cwd=folder)
    listing = python("-X", "importtime", "-m", "oxidec", "check", "kernels.rs", cwd=folder).stderr
    imported = {line.split("|")[-1].strip().split(".")[0] for line in listing.splitlines()}
    assert "oxidec" in imported
    assert not imported & {"lark", "llvmlite", "numpy", "cuda", "z3"}


def test_a_bug_of_ours_is_reported_in_a_few_lines(folder):
    sabotage = "import oxidec.borrowck as b, oxidec.__main__ as c; b.check_body = None; c.main()"
    done = python("-c", sabotage, "check", "kernels.rs", cwd=folder)
    assert_one_message(done, 101, "while checking borrows, at kernels.rs:8:1")


def test_doctor_works_on_any_machine():
    done = oxidec("doctor")
    assert done.returncode == 0
    assert "llvmlite" in done.stdout


def test_a_folder_stands_for_exactly_its_roots(tmp_path, monkeypatch):
    files = {
        "root.rs": '#[cfg(test)] mod tests; pub(in crate) mod a; #[path = "far/b.rs"] mod c;\n'
        'const URL: &str = "http://*"; include!("table.rs");\n/*\nmod retired;\n*/',
        "a.rs": "mod inner;",
    }
    others = ("tests", "a/inner", "far/b", "far/own", "table", "retired", "inner", ".#root")
    for name, text in (files | {f"{name}.rs": "" for name in others}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    for top in (".", str(tmp_path)):
        found = [os.path.relpath(path) for path in find_sources([top], search=True)]
        assert found == ["inner.rs", "retired.rs", "root.rs", "far/own.rs"]


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [("copy.rs", 0, "a module of Python's own"), ("caf\udce9.rs", 1, "is not UTF-8; rename")],
    ids=["Python's", "not UTF-8"],
)
def test_a_file_name_that_cannot_carry_over_is_reported(tmp_path, capsys, name, status, words):
    (tmp_path / name).write_text("")
    reporter = Reporter("human", "never")
    build_path(str(tmp_path / name), Options(), None, reporter, only_compare=False)
    assert reporter.finish() == status
    assert words in capsys.readouterr().err
