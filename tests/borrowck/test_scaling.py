"""The work grows in step with a function's length, however long its borrows last."""

import cProfile
import pstats

import pytest
from resolving import definition, load

from oxidec.borrowck import check_body
from oxidec.mir.build import mir_built
from oxidec.support.stack import run_deep

PRELUDE = """
fn take<T>(_: T) {}
fn flip() -> bool { true }
fn same(x: &mut u32) -> &mut u32 { x }
struct Reader<'a>(&'a bool);
impl Drop for Reader<'_> { fn drop(&mut self) {} }
"""

# Each part is repeated in turn, with `@` counting from 0 and `^` from 1.
SHAPES = {
    "all_live_at_once": ["let a@ = flip(); let s@ = &a@;", "take(s@);"],
    "chain_of_reborrows": ["let r^ = same(r@); *r^ += 1;"],
    "one_cursor": ["r0 = &mut total; *r0 += 1; take(total);"],
    "guards_and_returns": ["let a@ = flip(); let g@ = Reader(&a@); if flip() { return; }"],
}


def calls_to_check(parts, count):
    lines = [p.replace("@", str(n)).replace("^", str(n + 1)) for p in parts for n in range(count)]
    head = "fn f() { let mut total = 0; let mut r0 = &mut total;"
    crate = load(PRELUDE + "\n".join([head, *lines, "}"]))
    function, profile = definition(crate, "f"), cProfile.Profile()
    run_deep(lambda: mir_built(function))
    run_deep(lambda: profile.runcall(check_body, function))
    assert crate.sink.error_count == 0
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("shape", SHAPES)
def test_five_times_the_code_takes_five_times_the_steps(shape):
    assert calls_to_check(SHAPES[shape], 400) < 5.5 * calls_to_check(SHAPES[shape], 80)
