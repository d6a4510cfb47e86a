"""Module files, Cargo packages, outside crates and the record of what was read."""

import pytest
from compiling import diagnostics_of
from resolving import definition, findings, load, markers

from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError
from oxidec.resolve.files import Files, RecordedFiles
from oxidec.resolve.late import body_of
from oxidec.resolve.load import CrateOptions, load_crate


def manifest(name, rest=""):
    return f'[package]\nname = "{name}"\nversion = "1.2.3"\nedition = "2024"\n{rest}'


def test_module_files_follow_the_folder_rules():
    crate = load(
        {
            "main.rs": 'mod a; mod inline { pub mod d; } #[path = "x/y.rs"] mod e;',
            "a.rs": 'mod b; #[path = "beside.rs"] mod s;',
            "a/b/mod.rs": "mod c;",
            "a/b/c.rs": "fn deep() {}",
            "beside.rs": "",
            "inline/d.rs": "#![cfg(any())] missing!();",
            "x/y.rs": "mod z;",
            "x/z.rs": "fn far() {}",
        }
    )
    assert findings(crate) == []
    assert definition(crate, "a::b::c::deep").span.file.name == "a/b/c.rs"
    assert definition(crate, "e::z::far").span.file.name == "x/z.rs"


@pytest.mark.parametrize(
    ("sources", "code"),
    [
        ({"main.rs": "mod a;", "a.rs": "", "a/mod.rs": ""}, "E0761"),
        ({"main.rs": '#[path = "main.rs"] mod again;'}, "ERROR"),
        ({"main.rs": '#[path = "absent.rs"] mod a; use a::b;'}, "ERROR"),
    ],
)
def test_bad_module_files_give_one_error(sources, code):
    assert findings(load(sources)) == [(1, code)]


WORKSPACE = {
    "Cargo.toml": """
        [workspace.package]
        edition = "2021"
        [workspace.dependencies]
        util = { path = "util", package = "my-util", features = ["inherited"] }
    """,
    "app/Cargo.toml": """
        [package]
        name = "app"
        edition.workspace = true
        [dependencies]
        util.workspace = true
        cuda-device = { path = "../nowhere" }
        regex = "1"
        [features]
        default = ["fast"]
        fast = ["util/fast"]
        extra = []
    """,
    "app/src/lib.rs": "pub fn shared() {}",
    "app/src/main.rs": """
        use regex::Regex;
        #[cfg(feature = "extra")] fn extra() {}
        fn main() { util::fast(); util::inherited(); util::exported!(); app::shared() }
    """,
    "util/Cargo.toml": manifest("my-util", "[features]\nfast = []\ninherited = []\nslow = []"),
    "util/src/lib.rs": """
        #[cfg(feature = "fast")] pub fn fast() {}
        #[cfg(feature = "inherited")] pub fn inherited() {}
        #[cfg(feature = "slow")] compile_error!("not asked for");
        #[macro_export] macro_rules! exported { () => { $crate::fast() } }
    """,
}


def test_a_package_gets_its_workspace_dependencies_and_features():
    crate = load(WORKSPACE, "app", features=("extra",))
    assert findings(crate) == []
    assert crate.edition == 2021
    assert definition(crate, "extra")
    assert [c.name for c in crate.visible_crates() if not c.is_library] == ["my_util", "app", "app"]


@pytest.mark.parametrize(
    ("sources", "features", "words"),
    [
        ({"Cargo.toml": "[package"}, (), "not valid TOML"),
        ({"Cargo.toml": "[workspace]"}, (), "name one of its members"),
        ({"Cargo.toml": manifest("a")}, (), "has no `src/main.rs`"),
        ({"Cargo.toml": manifest("a"), "src/lib.rs": ""}, ("typo",), "no feature `typo`"),
    ],
)
def test_a_bad_package_is_explained(sources, features, words):
    with pytest.raises(FatalError, match=words):
        load(sources, "Cargo.toml", features=features)


def test_a_record_replays_without_the_disk(tmp_path, monkeypatch):
    (tmp_path / "src").mkdir()
    (tmp_path / "Cargo.toml").write_text(manifest("a"))
    (tmp_path / "src/a.txt").write_text("text")
    (tmp_path / "src/lib.rs").write_text(
        'const S: &str = concat!(env!("CARGO_PKG_VERSION"), env!("TILE"), include_str!("a.txt"));'
    )
    monkeypatch.setenv("TILE", "-16-")
    first = Files()
    load_crate(str(tmp_path), CrateOptions(files=first), DiagnosticSink())
    monkeypatch.delenv("TILE")
    moved = {name.replace(str(tmp_path), "moved"): data for name, data in first.contents.items()}
    replay = RecordedFiles(moved, first.environment)
    crate = load_crate("moved", CrateOptions(files=replay), DiagnosticSink())
    assert body_of(definition(crate, "S")).lit.value == "1.2.3-16-text"


def test_cfg_options_select_code():
    source = '#[cfg(all(wide, arch = "sm90", feature = "f"))] fn chosen() {}'
    assert definition(load(source, cfg=("wide", 'arch="sm90"'), features=("f",)), "chosen")


OUTSIDE = """
use anyhow::{Context, Result};
use anyhw::bail; //~ E0432
fn host() -> Result<()> { //~ OX0001
    tokio::spawn(); //~ OX0001
    missing(); //~ E0425
}
#[derive(serde::Serialize)] //~ OX0001
struct Config { #[serde(default)] size: u32 }
mod parallel {
    use rayon::prelude::*;
    fn f(length: u8) {
        current_num_threads(); //~ OX0001
        lenght; //~ E0425
    }
}
"""


@pytest.mark.parametrize(
    ("imported", "code"),
    [
        ("std::os::unix::fs::FileExt", "OX0003"),
        ("std::os::unix::prelude::*", "OX0003"),
        ("std::net::TcpStream", "E0599"),
    ],
)
def test_only_a_lacking_trait_excuses_a_missing_method(imported, code):
    source = f"#[allow(unused)] use {imported}; fn f(file: std::fs::File) {{ file.read_at(); }}"
    assert [found.code for found in diagnostics_of(source)] == [code]


def test_outside_crates_are_unsupported_at_the_use_and_typos_stay_errors():
    crate = load(OUTSIDE)
    assert findings(crate) == markers(OUTSIDE)
    blamed = [crate.blame[d].name for d in crate.sink.diagnostics if d.code == "OX0001"]
    assert sorted(blamed) == ["f", "host", "host", "serde::Serialize"]
    assert not definition(crate, "Config").has_errors


@pytest.mark.parametrize(("folder", "code"), [("examples", "OX0001"), ("other", "E0433")])
def test_an_example_may_name_the_crates_of_its_package(tmp_path, folder, code):
    (tmp_path / "Cargo.toml").write_text(manifest("my-app", '[dev-dependencies]\nregex = "1"'))
    (tmp_path / folder).mkdir()
    (path := tmp_path / folder / "a.rs").write_text("fn f(_: my_app::A) {}\nfn g(_: regex::B) {}")
    assert findings(load_crate(path, CrateOptions(), DiagnosticSink())) == [(1, code), (2, code)]


def test_a_library_item_that_we_lack_is_unsupported_unless_it_is_a_near_miss():
    source = """
        use core::future::Future;
        fn a() { core::task::ready(); } //~ OX0001
        fn b() { core::optoin::Option::Some(1); } //~ E0433
        fn c(_: impl Future) {} //~ OX0001
    """
    assert findings(load(source)) == markers(source)


def test_endless_macro_recursion_passes_the_limit():
    for call in ("m!();", "fn f() { m!(); }", "const C: u8 = m!();"):
        crate = load("macro_rules! m { () => { m!{} } }\n" + call)
        assert [d.code for d in crate.sink.diagnostics] == ["OX0002"]
