"""The shapes and values that parsing gives."""

import random

import pytest
from parsing import needs_rustc, parenthesized, parsed, rustc, trees_of

from oxidec.diagnostics.diagnostic import FatalError
from oxidec.parser import ast
from oxidec.parser.source import decode_source


@pytest.mark.parametrize(
    ("source", "grouped"),
    [
        ("a - b - c * d", "((a - b) - (c * d))"),
        ("a = b += c", "(a = (b += c))"),
        ("-a as u8 as i8 + b", "((((-a) as u8) as i8) + b)"),
        ("a & b == c | d ^ e << f", "((a & b) == (c | (d ^ (e << f))))"),
        ("a || b && c..d", "((a || (b && c))..d)"),
        ("a + || b = c", "(a + (|| (b = c)))"),
        ("!return a || b", "(!(return (a || b)))"),
        ("&&mut *a.b[c]", "(&(&mut (*((a.b)[c]))))"),
        ("(a.b)(c).d().0.1", "(((((a.b)(c)).d()).0).1)"),
        ("a = ..", "(a = (..))"),
    ],
)
def test_precedence(source, grouped):
    assert parenthesized(parsed("expr", source)) == grouped


def test_let_binds_tighter_than_and():
    condition = parsed("expr", "if a && let _ = b == c && d {}").condition
    assert parenthesized(condition) == "((a && (let _ = (b == c))) && d)"


def random_run(rng):
    operators = ["+", "-", "*", "/", "%", "^", "&", "|", "<<", ">>", "&&", "||", "=", "+=", "<<="]
    once = [rng.choice(["==", "<", ">="]), rng.choice(["..", "..="])]
    text = ""
    for position in range(rng.randint(2, 6)):
        if position:
            operator = rng.choice(operators + once)
            once = [other for other in once if other != operator]
            if operator[0] == ".":
                operators = operators[:-3]
            text += f" {'>>' if text.endswith('u8') and operator[0] == '<' else operator} "
        text += rng.choice(["", "", "", "", "-", "!", "* ", "&mut ", "return ", "|| "])
        text += rng.choice("abc") + rng.choice(["", "", "", ".x", "[a]", "(b)", " as u8"])
    return text


@needs_rustc
def test_rustc_groups_random_expressions_alike():
    def lowered(expressions):
        body = "".join(f"{expression};\n" for expression in expressions)
        done = rustc(f"fn f(a: u8, b: u8, c: u8) {{ {body} }}", "-Zunpretty=hir")
        assert done.returncode == 0, done.stderr
        return " ".join(done.stdout.split()).split(";")

    rng = random.Random(1)
    sources = [random_run(rng) for _ in range(500)]
    assert lowered(parenthesized(parsed("expr", source)) for source in sources) == lowered(sources)


@pytest.mark.parametrize(
    ("source", "kind", "value", "suffix"),
    [
        ("0xff_f32", "int", 0xFFF32, None),
        ("0x1e3u16", "int", 0x1E3, "u16"),
        ("0o17", "int", 15, None),
        ("1_0usize", "int", 10, "usize"),
        ("1f32", "float", "1", "f32"),
        ("1_0.5e-3_f64", "float", "10.5e-3", "f64"),
        ("2.", "float", "2.", None),
        ("true", "bool", True, None),
        (r"'\u{e_9}'", "char", "é", None),
        (r"b'\xff'", "byte", 255, None),
        ('"a\\\n   b\\n"', "str", "ab\n", None),
        ('r##"a"#\\n"##', "str", 'a"#\\n', None),
        (r'b"\x00\xff"', "byte_str", b"\0\xff", None),
        (r'c"é\xff"', "c_str", b"\xc3\xa9\xff", None),
    ],
)
def test_literals(source, kind, value, suffix):
    lit = parsed("expr", source).lit
    assert (lit.kind, lit.value, lit.suffix) == (kind, value, suffix)


def test_a_block_ends_a_statement_and_only_the_last_expression_is_the_tail():
    block = parsed("block", "{ if a {} *b; m!(); {}; c }")
    assert [(type(stmt), stmt.has_semicolon) for stmt in block.stmts] == [
        (ast.ExprStmt, False),
        (ast.ExprStmt, True),
        (ast.MacroStmt, True),
        (ast.ExprStmt, True),
        (ast.ExprStmt, False),
    ]
    assert block.tail.path.text == "c"


def test_qualified_paths_and_call_sugar():
    path = parsed("ty", "<T as a::Fn(u8) -> i8>::Output").path
    assert (path.text, path.qself.position) == ("a::Fn::Output", 2)
    args = path.segments[1].args
    assert args.args[0].elements[0].path.text == "u8"
    assert (args.constraints[0].ident.name, args.constraints[0].ty.path.text) == ("Output", "i8")


def test_a_function_has_its_self_spelled_out_and_all_its_attributes():
    function = parsed("item", '/// A "b".\n#[inline] pub fn f(&mut self) -> u8 { #![allow(x)] }')
    assert [attr.name for attr in function.attrs] == ["doc", "inline", "allow"]
    assert function.attrs[0].string() == ' A "b".'
    assert function.sig.span.snippet() == "pub fn f(&mut self) -> u8"
    [param] = function.sig.params
    assert (param.is_self, param.ty.is_mut, param.ty.ty.path.text) == (True, True, "Self")


def test_meta_items_keep_what_is_no_literal():
    [attr] = parsed("item", '#[a::b(c, d = "e", f(1), g = (2, 3))] struct S;').attrs
    c, d, f, g = attr.items()
    assert (attr.meta().name, c.is_word, d.string, f.items[0].value.value) == ("a::b", True, "e", 1)
    assert (g.value, g.tokens[0].kind) == (None, "(")


def test_a_shebang_is_skipped_but_an_inner_attribute_is_not():
    assert [tree.text for tree in trees_of("#!/bin/run 'it\nx")] == ["x"]
    assert [tree.kind for tree in trees_of("#! [a]")] == ["#", "!", "["]


def test_any_line_ends_and_a_byte_order_mark():
    assert decode_source(b"\xef\xbb\xbfa\r\nb\rc\n", "a.rs").text == "a\nb\nc\n"


@pytest.mark.parametrize(
    ("data", "named"),
    [
        ("fn".encode("utf-16"), "UTF-16"),
        ("fn".encode("utf-16-be"), "UTF-16BE"),
        ("fn".encode("utf-32"), "UTF-32"),
        ("// é".encode("latin-1"), "Latin-1"),
    ],
)
def test_other_encodings_are_named(data, named):
    with pytest.raises(FatalError, match=named):
        decode_source(data, "a.rs")


def test_a_file_has_a_size_limit():
    with pytest.raises(FatalError) as raised:
        decode_source(b" " * (16 * 1024 * 1024 + 1), "a.rs")
    assert raised.value.diagnostic.code == "OX0002"
