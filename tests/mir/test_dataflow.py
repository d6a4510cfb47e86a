"""Move paths, and what dataflow says of them."""

from mir.harness import item, load

from oxidec.mir import body as mir
from oxidec.mir.build import mir_built
from oxidec.mir.dataflow.engine import members, solve_backward
from oxidec.mir.dataflow.initialization import Initialization
from oxidec.mir.dataflow.move_paths import MoveData

ITEMS = "struct M; struct Owner(M); impl Drop for Owner { fn drop(&mut self) {} } fn eat(_: M) {}"


def moves_of_arguments(folder, source):
    body = mir_built(item(load(folder, ITEMS + source), "f"))
    return MoveData(body, lambda local: 0 < local <= body.arg_count)


def test_a_path_covers_its_descendants(tmp_path):
    moves = moves_of_arguments(tmp_path, "fn f(a: (M, (M, M)), b: M) { eat(a.1.0); eat(a.0); }")
    a, b = moves.roots[1:3]
    assert list(members(a.mask)) == [0, 1, 2, 3]
    assert list(members(a.children[None, 1].mask)) == [1, 2]
    assert list(members(b.mask)) == [4]


def test_a_conditional_move_leaves_doubt(tmp_path):
    moves = moves_of_arguments(tmp_path, "fn f(a: (M, M), c: bool) { eat(a.0); if c { eat(a.1) } }")
    states = Initialization(moves)
    (end,) = [i for i, b in enumerate(moves.body.blocks) if type(b.terminator) is mir.Return]

    def state(path):
        return states.maybe_init[end] >> path.index & 1, states.maybe_uninit[end] >> path.index & 1

    a = moves.roots[1]
    assert [state(path) for path in (a, *a.children.values())] == [(1, 0), (0, 1), (1, 1)]


def test_lists_the_moves_that_no_path_stands_for(tmp_path):
    source = """fn f(r: &M, o: Owner, s: [M; 2], i: usize) { eat(*r); eat(o.0); eat(s[i]); }"""
    illegal = moves_of_arguments(tmp_path, source).illegal_moves
    assert [(each.reason, each.span.snippet()) for each in illegal] == [
        ("borrowed", "*r"),
        ("destructor", "o.0"),
        ("index", "s[i]"),
    ]


def test_backward_facts_go_round_loops(tmp_path):
    body = moves_of_arguments(tmp_path, "fn f(c: bool) { while c { eat(M) } }").body
    calls = [int(type(block.terminator) is mir.Call) for block in body.blocks]
    reaches_call = solve_backward(body, calls, [0] * len(calls))
    assert reaches_call == [int(type(b.terminator) is not mir.Return) for b in body.blocks]
