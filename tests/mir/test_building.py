"""The shape of built and elaborated MIR."""

import pytest
from mir.harness import build_and_validate, item, load, roots

from oxidec.mir import body as mir
from oxidec.mir.build import mir_built
from oxidec.mir.drops import mir_elaborated
from oxidec.mir.pretty import show_body
from oxidec.resolve.library import library_crate
from oxidec.support.stack import run_deep

GUARD = "struct G; impl Drop for G { fn drop(&mut self) {} } fn eat(_: G) {}"


def function(folder, source):
    crate = load(folder, source)
    definition = item(crate, "f")
    build_and_validate(definition)
    assert crate.sink.error_count == 0
    return definition


def terminators(body, kind):
    return [block.terminator for block in body.blocks if type(block.terminator) is kind]


def test_prints_a_checked_index_without_needless_temporaries(tmp_path):
    f = function(tmp_path, "fn f(xs: &[f32], i: usize) -> f32 { xs[i] * 2.0 }")
    assert show_body(mir_built(f)).splitlines() == [
        "fn case::f(_1: &[f32], _2: usize) -> f32 {",
        "    arg _1;  // xs",
        "    arg _2;  // i",
        "    let _3: usize;",
        "    let _4: bool;",
        "",
        "    bb0: {",
        "        _3 = Len((*_1));",
        "        _4 = _2 < _3;",
        "        assert(_4, bounds(_3, _2)) -> bb1;",
        "    }",
        "",
        "    bb1: {",
        "        _0 = (*_1)[_2] * 2.0_f32;",
        "        return;",
        "    }",
        "}",
    ]


@pytest.mark.parametrize(
    ("expression", "checks"),
    [
        ("a / b", ["division_by_zero", "division_overflow"]),
        ("a % 3", []),
        ("a % -1", ["remainder_overflow"]),
        ("(a as u32 / b as u32) as i32", ["division_by_zero"]),
    ],
)
def test_division_checks_only_what_can_fail(tmp_path, expression, checks):
    f = function(tmp_path, f"fn f(a: i32, b: i32) -> i32 {{ {expression} }}")
    assert [each.check for each in terminators(mir_built(f), mir.Assert)] == checks


@pytest.mark.parametrize(
    ("value", "is_promoted"),
    [
        ("(1 + LANES, -2.5)", True),
        ("8 / LANES", True),
        ("8 / (LANES + 1)", False),
        ("None::<G>", True),
        ("G", False),
        ("core::cell::Cell::new(1)", False),
        ("core::mem::size_of::<G>()", True),
        ("lanes()", False),
        ("|| 1", True),
        ("true && false", False),
    ],
)
def test_promotes_what_rustc_does(tmp_path, value, is_promoted):
    items = f"{GUARD} const LANES: i32 = 4; const fn lanes() -> i32 {{ 4 }}"
    f = function(tmp_path, f"{items} fn f() {{ let _r = &({value}); }}")
    assert len(mir_built(f).promoted) == is_promoted


def test_a_long_table_is_a_constant_of_its_own(tmp_path):
    f = function(tmp_path, f"fn f(i: usize) -> u16 {{ let t = {list(range(500))}; t[i] }}")
    body = mir_built(f)
    assert len(body.promoted) == 1
    assert len(body.locals) < 8


def test_alternatives_share_one_switch(tmp_path):
    f = function(tmp_path, "fn f(x: u8) -> u8 { match x { 1 | 2 => 0, 7 => 1, _ => 2 } }")
    (switch,) = terminators(mir_elaborated(f), mir.SwitchInt)
    targets = dict(switch.cases)
    assert list(targets) == [1, 2, 7]
    assert targets[1] == targets[2] != targets[7]


@pytest.mark.parametrize(
    ("statements", "drops", "flags"),
    [("", 1, 0), ("eat(g);", 0, 0), ("if c { eat(g); }", 1, 1), ("if c { return eat(g); }", 1, 0)],
)
def test_only_doubtful_drops_get_flags(tmp_path, statements, drops, flags):
    body = mir_elaborated(function(tmp_path, f"{GUARD} fn f(g: G, c: bool) {{ {statements} }}"))
    assert len(terminators(body, mir.Drop)) == drops
    assert sum(local.role == "drop_flag" for local in body.locals) == flags


def test_early_returns_share_their_cleanup(tmp_path):
    count = 200
    lets = "".join(f"let _g{i} = G; if c {{ return; }}" for i in range(count))
    f = function(tmp_path, f"{GUARD} fn f(c: bool) {{ {lets} }}")
    assert len(terminators(mir_elaborated(f), mir.Drop)) == 2 * count


@pytest.mark.parametrize("pattern", ["{}", "..={}", "{} if x > 0"])
def test_long_matches_stay_linear(tmp_path, pattern):
    count = 1000
    arms = "".join(f"{pattern.format(i)} => {i}," for i in range(count))
    f = function(tmp_path, f"fn f(x: u32) -> u32 {{ match x {{ {arms} _ => 0 }} }}")
    assert len(mir_elaborated(f).blocks) <= 3 * count


def test_a_sample_of_the_library_is_well_formed():
    sample = list(roots(library_crate("core")))[::32]
    run_deep(lambda: [build_and_validate(each) for each in sample])
    assert [each for each in sample if mir_built(each).has_errors] == []
