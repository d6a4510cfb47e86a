"""What parses, what does not, and where the error points. rustc agrees with every case."""

from pathlib import Path

import pytest
from parsing import diagnostics_of, needs_rustc, primary_lines, rustc_errors

from oxidec.diagnostics.diagnostic import DiagnosticSink
from oxidec.diagnostics.span import SourceFile
from oxidec.parser import ast
from oxidec.parser.parse import parse_file

ACCEPTED = Path(__file__).with_name("accepted.txt").read_text("utf-8").splitlines()

# The source, the lines of the primary spans, and the code.
REJECTED = [
    ("fn f() {\n let a = 1\n let b = a;\n}", [2], None),
    ("fn f() {\n f()\n f();\n}", [2], None),
    ("fn f() {\n let a = 1\n}", [2], None),
    ("const A: u8 = 1\nfn f() {}", [1], None),
    ("use core::mem\nfn f() {}", [1], None),
    ("struct S {\n a: u8\n b: u8\n}", [2], None),
    ("fn f(a: u8) -> u8 { match a {\n 0 => a\n _ => 1,\n} }", [2], None),
    ("fn f() {\n let a = 1 +\n ;\n}", [3], None),
    ("fn f() {\n let a = (1\n ];\n}", [2, 3], None),
    ("fn f() {\n {\n}\n", [3], None),
    ("fn f() {}\n}", [2], None),
    ("fn f(a: u8,\n b) {}", [2], None),
    ("fn f(a: u8) -> bool { 1 <\n a < 2 }", [1, 2], None),
    ("fn f(a: u8) -> bool { a as usize\n < 2\n }", [2], None),
    ("fn f(a: i8) -> bool { a<-1 }", [1], None),
    ("fn f() { 1..2..3; }", [1], None),
    ("fn f() { 1..=; }", [1], "E0586"),
    ("fn f() { match 1 { 1...2 => {} _ => {} } }", [1], "E0783"),
    ("fn f() { let a = let b = 1; }", [1], None),
    ("fn f() { if (let 1 = 1) {} }", [1], None),
    ("fn f() { if let 1 = 1 || true {} }", [1], None),
    ("fn f() { let true = true && true else { return }; }", [1], None),
    ("fn f() { let 1 = { 1 } else { return }; }", [1], None),
    ("fn f() { let true | false = true; }", [1], None),
    ("fn f() { let .. = 1; }", [1], None),
    ("fn f() { let (.., a, ..) = (1, 2); }", [1], None),
    ("fn f() { let fn = 1; }", [1], None),
    ("fn f() { return {} 'a }", [1], None),
    ("fn f() { { 1 } + 1 }", [1], None),
    ("fn f() {\n /// Nothing.\n}", [2], "E0585"),
    ("fn f() {}\n//! Late.\nfn g() {}", [2], "E0753"),
    ("fn f<T, 'a>() {}", [1], None),
    ("fn f(a: &dyn Send + Sync) {}", [1], None),
    ("fn f(a: &Send + Sync) {}", [1], "E0178"),
    ("fn f();", [1], None),
    ("fn f(self) {}", [1], None),
    ("let a = 1;", [1], None),
    ("pub(a) struct S;", [1], "E0704"),
    ("enum E { pub A }", [1], "E0449"),
    ("trait T { pub fn f(); }", [1], "E0449"),
    ("trait T { const fn f(); }", [1], "E0379"),
    ("trait T { fn f((a, b): (u8, u8)); }", [1], "E0642"),
    ("trait T { struct S; }", [1], None),
    ("struct S; unsafe impl S {}", [1], "E0197"),
    ("struct S<A = u8, B>(A, B);", [1], None),
    ("const A: u8 = 0x;", [1], "E0768"),
    ("const A: u8 = 0b12;", [1], None),
    ("const A: f32 = 1e;", [1], None),
    ("const A: char = 'ab';", [1], None),
    ("const A: char = '\\u{D800}';", [1], None),
    ('const A: &str = "\\q";', [1], None),
    ('const A: &str = "\\xff";', [1], None),
    ('const A: &[u8] = b"é";', [1], None),
    ('\nconst A: &str = "a;\n', [2], "E0765"),
    ('\nconst A: &str = r#"a";\n', [2], "E0748"),
    ("\n/* /* */\n", [2], "E0758"),
    ("const A: i8 = −1;", [1], None),
]

NIGHTLY = {
    "fn f() { let a = try { 1 }; }": "`try` blocks",
    "fn f() { yield 1; }": "`yield`",
    "fn f() { let box a = b; }": "`box` patterns",
    "fn f() { for<'a> |a: &'a u8| a; }": "closure",
    "fn f() { static || 1; }": "`static` closures",
    "macro m() {}": "`macro` items",
    "impl A for B { default fn f() {} }": "specialization",
    "impl<T> const A for B {}": "`const` traits",
    "const trait A {}": "`const` traits",
    "fn f<T: [const] A>() {}": "`const` traits",
    "pub trait A = B;": "trait aliases",
    "struct S { a: u8 = 1 }": "default values",
    "impl !Send for S {}": "negative impls",
}


@pytest.mark.parametrize("source", ACCEPTED)
def test_accepted(source):
    assert [diagnostic.message for diagnostic in diagnostics_of(source)] == []


@pytest.mark.parametrize(("source", "lines", "code"), REJECTED)
def test_rejected(source, lines, code):
    assert [(primary_lines(d), d.code) for d in diagnostics_of(source)] == [(lines, code)]


@pytest.mark.parametrize(("source", "feature"), NIGHTLY.items())
def test_nightly_syntax_is_unsupported_by_name(source, feature):
    [diagnostic] = diagnostics_of(source)
    assert diagnostic.code == "OX0001"
    assert feature in diagnostic.message


@needs_rustc
def test_rustc_accepts_the_same():
    assert rustc_errors("\n".join(f"#[cfg(false)] mod m {{ {s} }}" for s in ACCEPTED)) == set()


@needs_rustc
@pytest.mark.parametrize(("source", "lines", "code"), REJECTED)
def test_rustc_rejects_the_same(source, lines, code):
    assert rustc_errors(source) >= {(line, code) for line in lines}


def test_each_broken_item_and_block_is_reported_and_the_rest_survives():
    source = """fn a(x) {}
        fn b() { if c { 1 + ; 2 + ; } let = 1; }
        impl S { fn c(; ) {} fn d() {} }
        struct T;"""
    sink = DiagnosticSink()
    broken, b, impl, last = parse_file(SourceFile("test.rs", source), sink).items
    assert [primary_lines(diagnostic) for diagnostic in sink.diagnostics] == [[1], [2], [2], [3]]
    assert (type(broken), broken.ident.name) == (ast.ErrorItem, "a")
    assert type(b.body.tail) is ast.ErrorExpr
    assert [type(item) for item in impl.items] == [ast.ErrorItem, ast.Fn]
    assert last.ident.name == "T"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("fn f() { 1 + ; }", "expected an expression, found `;`"),
        ("fn f(a: ) {}", "expected a type, found `)`"),
        ("fn f() { g(a b) }", "expected `,`, `)` or an operator, found `b`"),
        ("fn f() { if a; }", "expected `{` or an operator, found `;`"),
        ("struct match;", "expected a name, found the keyword `match`"),
        ("struct S", "expected `;`, `(` or `{`, found the end of the file"),
    ],
)
def test_messages_say_what_was_expected(source, message):
    assert [diagnostic.message for diagnostic in diagnostics_of(source)] == [message]


@pytest.mark.parametrize(
    "source",
    [
        f"const A: u8 = {'(' * 257}1{')' * 257};",
        f"const A: u8 = {'!' * 257}1;",
        f"type A = {'B<' * 300}u8{'>' * 300};",
        f"type A = {'& ' * 300}u8;",
    ],
    ids=["brackets", "operators", "arguments", "references"],
)
def test_nesting_has_a_limit(source):
    assert [diagnostic.code for diagnostic in diagnostics_of(source)] == ["OX0002"]


@pytest.mark.parametrize(
    "value",
    [
        "1" + " + 1" * 5000,
        "a" + ".b()" * 2000,
        "if a < b {} else " * 500 + "{}",
        "(" * 256 + ")" * 256,
    ],
    ids=["sum", "calls", "else-ifs", "brackets"],
)
def test_long_flat_code_is_not_nesting(value):
    assert diagnostics_of(f"const A: u8 = {value};") == []
