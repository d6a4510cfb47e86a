import pytest
from parsing import parenthesized, parsed, trees_of

from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError
from oxidec.diagnostics.span import Expansion
from oxidec.parser import ast
from oxidec.parser.macro_rules import TokenBudget, compile_macro, expand
from oxidec.parser.printing import print_tokens
from oxidec.parser.tokens import Group


def compiled(rules, sink=None, edition=2024):
    own = sink or DiagnosticSink()
    macro = compile_macro(parsed("item", f"macro_rules! m {{ {rules} }}"), own, edition)
    assert sink or own.diagnostics == []
    return macro


def call(macro, args, depth=1, budget=None):
    """`args` is text, or the trees that another expansion gave."""
    [group] = trees_of(f"({args})") if isinstance(args, str) else [Group(macro.span, "(", args)]
    return expand(macro, group, Expansion("m", group.span, None, depth), budget or TokenBudget())


@pytest.mark.parametrize(
    ("rules", "args", "result"),
    [
        ("(a) => {1}; (b) => {2};", "b", "2"),
        ("($($a:expr),* $(,)?) => {$([$a])*}", "f::<A,B>(x), |a,b| c,", "[f::<A,B>(x)][|a,b|c]"),
        ("($($k:ident: $($v:tt)|+);*) => {$($($k $v)*),*}", "a: 1|2; b: 3", "a1a2,b3"),
        ("($p:tt $($x:tt)*) => {$($p $x)*}", "- 1 2", "-1-2"),
        ("($(a)* a b) => {ok}", "a a a b", "ok"),
        ("($($($x:tt)*);* ; [$($y:tt)*]) => {no}; ($($t:tt)*) => {$($t)*}", "", ""),
        ("($([$($x:tt)*])*) => {$(($($x)*))*}", "[a b] [] [c]", "(ab)()(c)"),
        ("(Vec<$t:ty>) => {$t}", "Vec<Vec<u8>>", "Vec<u8>"),
        ("($v:vis struct $n:ident) => {$n [$v]}", "struct S", "S[]"),
        ("($v:vis ($t:ty)) => {$v}", "pub(crate) (u8)", "pub(crate)"),
        ("($(#[$m:meta])* $i:ident) => {$($m;)*}", "#[a::b(c)] #[d = 1 + 2] x", "a::b(c);d=1+2;"),
        ("($(#[$m:meta])*) => {$($m)*}", "///x\n", 'doc="x"'),
        ("($a:pat_param | $b:pat) => {$b}", "1 | 2 | 3", "2|3"),
        ("($($s:stmt);*) => {$([$s])*}", "let a = 1; if a {} ; b", "[leta=1][ifa{}][b]"),
        ("($($i:item)*) => {$([$i])*}", "struct A; fn b() {}", "[structA;][fnb(){}]"),
        ("($l:literal $a:lifetime $b:block) => {$b $a $l}", "-1 'a {}", "{}'a-1"),
        ("($p:path as $i:ident) => {$p}", "a::B<C> as d", "a::B<C>"),
        ("($e:expr) => {e}; (let) => {l}; (const $i:ident) => {c}", "const A", "c"),
        ("($i:ident) => {i}; ($t:tt) => {t}", "_", "t"),
        ("(/** Ignored. */ a) => {$crate $other}", "a", "$crate$other"),
    ],
)
def test_expansion(rules, args, result):
    assert print_tokens(call(compiled(rules), args)).replace(" ", "") == result


def test_edition_2021_does_not_take_an_underscore_as_an_expression():
    rules = "($e:expr) => {e}; (_) => {u}"
    results = [print_tokens(call(compiled(rules, edition=year), "_")) for year in (2021, 2024)]
    assert results == ["u", "e"]


def test_a_fragment_keeps_its_grouping_and_each_use_has_its_own_nodes():
    product = parsed("expr", call(compiled("($e:expr) => {$e * $e}"), "a + b"))
    assert parenthesized(product) == "((a + b) * (a + b))"
    assert product.left.left.path is not product.right.left.path
    assert product.span.snippet() == "*"


def test_a_passed_on_fragment_is_opaque():
    inner = compiled("(1) => {token}; ($l:literal) => {literal}; ($e:expr) => {expr}")
    outer = compiled("($e:expr) => {$e}")
    results = [print_tokens(call(inner, call(outer, args))) for args in ("1", "a")]
    assert results == ["literal", "expr"]


def test_fragments_parse_in_their_places():
    macro = compiled(
        "($s:stmt, $e:expr, $t:ty, $p:pat, $b:block, $v:vis) => {"
        "$s; $e match 1 as $t < 2 { $p => $b } $v fn f() $b }"
    )
    stmts = parsed("stmts", call(macro, "let a = 1, if a {}, u8, 1 | 2, { b }, pub"))
    assert [type(stmt) for stmt in stmts] == [ast.LetStmt, ast.ExprStmt, ast.ExprStmt, ast.ItemStmt]


def test_only_the_macros_own_tokens_are_marked_and_each_call_has_its_own_mark():
    macro = compiled("($i:ident) => {x $i x}")
    first, passed, second = (tree.span.context for tree in call(macro, "x"))
    assert passed is None
    assert first is second is not None
    assert call(macro, "x")[0].span.context is not first


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("", "at least one rule"),
        ("() => {}, () => {}", "expected `;`"),
        ("($a) => {}", "needs a kind"),
        ("($a:number) => {}", "not a kind"),
        ("($a:tt $a:tt) => {}", "declared twice"),
        ("($($a:tt)) => {}", "ends in `*`"),
        ("($(a),?) => {}", "no separator"),
        ("($($(a)?)*) => {}", "never end"),
        ("($a:expr $b:expr) => {}", "cannot follow `$a:expr`"),
        ("($($a:ty)-*) => {}", "cannot follow `$a:ty`"),
        ("($($a:tt)*) => {${count($a)}}", "does not support"),
    ],
)
def test_errors_in_a_definition(rules, message):
    sink = DiagnosticSink()
    compiled(rules, sink)
    [diagnostic] = sink.diagnostics
    assert message in diagnostic.message


@pytest.mark.parametrize(
    ("rules", "args", "message", "at"),
    [
        ("(a b) => {}; (a c d) => {}", "a c e", "no rule", "e"),
        ("(a b) => {}", "a", "end before", "a"),
        ("($($a:tt)* ;) => {}", "a ;", "ambiguous", ";"),
        ("($e:expr) => {}; (a + ;) => {}", "a + ;", "expected an expression", ";"),
        ("($($a:tt)*) => {$a}", "a", "repeats", "$a"),
        ("($a:tt) => {$($a)*}", "a", "no metavariable", "($a)"),
        ("([$($a:tt)*] $($b:tt)*) => {$($a $b)*}", "[a] b c", "1 and 2 times", "($a $b)"),
    ],
)
def test_errors_in_a_call(rules, args, message, at):
    with pytest.raises(FatalError, match=message) as raised:
        call(compiled(rules), args)
    assert raised.value.diagnostic.span.snippet() == at


def test_depth_has_a_limit_that_ends_all_expansion():
    budget = TokenBudget()
    call(compiled("() => {}"), "", depth=128, budget=budget)
    with pytest.raises(FatalError, match="limit of 128"):
        call(compiled("() => {}"), "", depth=129, budget=budget)
    assert budget.is_spent


def test_doubling_a_shared_tree_still_spends_tokens():
    macro, budget = compiled("($e:expr) => {$e + $e}"), TokenBudget()
    budget.remaining = 10_000
    trees = "1"
    with pytest.raises(FatalError, match="count of tokens"):
        for _ in range(20):
            trees = call(macro, trees, budget=budget)
