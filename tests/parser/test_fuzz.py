"""Mutated input never raises anything but a diagnostic. `OXIDEC_FUZZ_SCALE` lengthens the run."""

import os
import random
import re
from contextlib import suppress
from pathlib import Path

from parsing import diagnostics_of, trees_of

from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError
from oxidec.diagnostics.span import Expansion, SourceFile
from oxidec.parser import ast
from oxidec.parser.builtin_macros import expand_builtin
from oxidec.parser.macro_rules import TokenBudget, compile_macro, expand
from oxidec.parser.parse import parse_file, parse_fragment

ROUNDS = 1500 * int(os.environ.get("OXIDEC_FUZZ_SCALE", "1"))
ACCEPTED = Path(__file__).with_name("accepted.txt").read_text("utf-8").splitlines()
MACROS = [
    "{ ($($a:expr),* $(,)?) => { [$($a * 2),*] }; () => {} } (1 + 2, f::<A, B>(x), |a| b,)",
    "{ ($(#[$m:meta])* $v:vis fn $n:ident $b:block) => { $(#[$m])* $v fn $n() $b } } (#[a] fn f{})",
    "{ ($t:ty, $p:pat, $l:literal) => { let $p: $t = $l; <$t>::A } } (Vec<Vec<u8>>, (a | b), -1)",
    "{ ($($k:ident [$($v:tt)*]);+ => $s:stmt) => { $($($k $v;)*)+ $s } } (a [+1]; b [] => let c)",
    "{ ($i:item $l:lifetime $p:path) => { #[a] $i $l: loop { $p } } } (struct S; 'a a::B<C>)",
]
BUILTINS = {
    "format_args": '("a {x:>w$.2} {:#x?} {{}} {0}", y + 1, w = "\\u{41}")',
    "assert": '(a < b, "{}", c)',
    "concat": "('a', -1.5, \"b\", true)",
    "cfg": '(all(a, not(b = "c")))',
    "offset_of": "(S<A>, a.0)",
    "paste": '(fn [<a _ 1 B:lower>]() { [<"a" b>] })',
}
WORD = re.compile(r"\w+|\S")


class Host:
    config = frozenset()

    def expand_eagerly(self, call):
        return None


def mutated(rng, text, donors):
    for _ in range(rng.randint(1, 3)):
        words = [word for word in WORD.finditer(text) if word[0] not in "()[]{}"]
        start, end = rng.choice(words).span() if words else (0, 0)
        donated = rng.choice(WORD.findall(rng.choice(donors)))
        if donated in "()[]{}":
            donated = rng.choice(["()", "[]", "{}", donated, "\\", "\0", "²", "'", "0x", "r#"])
        replacement = rng.choice(["", donated, f"{donated} {text[start:end]}"])
        text = text[:start] + replacement + text[end:]
    return text


def test_files():
    rng = random.Random(1)
    for _ in range(ROUNDS):
        source = mutated(rng, rng.choice(ACCEPTED), ACCEPTED + MACROS)
        for diagnostic in diagnostics_of(source):
            assert 0 <= diagnostic.span.lo <= diagnostic.span.hi <= len(source), source


def test_macro_rules():
    rng = random.Random(2)
    expanded = 0
    for _ in range(ROUNDS):
        rules, args = mutated(rng, rng.choice(MACROS), MACROS).rpartition("} (")[::2]
        sink = DiagnosticSink()
        match parse_file(SourceFile("a.rs", f"macro_rules! m {rules}}} m!({args};"), sink).items:
            case [ast.MacroRules() as definition, ast.MacroItem(call=call)]:
                macro, expansion = (
                    compile_macro(definition, sink),
                    Expansion("m", call.span, None, 1),
                )
                with suppress(FatalError):
                    trees = expand(macro, call.args, expansion, TokenBudget()) or []
                    for kind in ("stmts", "items", "expr", "pat", "ty"):
                        parse_fragment(kind, trees, call.span, sink)
                    expanded += bool(trees)
    assert expanded > ROUNDS // 10


def test_builtin_macros():
    rng = random.Random(3)
    for _ in range(ROUNDS):
        name = rng.choice(list(BUILTINS))
        with suppress(FatalError):
            args = trees_of(f"({mutated(rng, BUILTINS[name][1:-1], list(BUILTINS.values()))})")[0]
            trees = expand_builtin(name, args, Expansion(name, args.span, None, 1), Host())
            parse_fragment("stmts", trees or [], args.span, DiagnosticSink())
