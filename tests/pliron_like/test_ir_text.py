import pytest
from ir_support import kernel

from oxidec.pliron_like.core.parser import ParseError, parse_module
from oxidec.pliron_like.core.printer import print_module
from oxidec.pliron_like.core.verifier import InvalidIR, verify

CANONICAL = """\
mir.global @"a table" {size = 16, align = 8, data = #01ff, \
relocations = (Relocation(offset = 8, target = @pick, addend = 0))}

mir.function @__nv_expf {parameters = (f32), returns = (f32)}

mir.function @pick {parameters = (i8, f32), returns = (f32, i1), inline = "never"} {
^0(%0: i8, %1: f32):
  cf.switch %0, ^1(%1), ^1(-1.5e-07:f64), ^1(undefined:f32) {keys = (1, 255)}
^1(%2: f32):
  %3 = mir.call %2 {callee = @__nv_expf} : f32
  %4, %5 = mir.with_overflow %0, -3:i8 {operation = "smul"} : i8, i1
  %6 = mir.select %5, %3, 0x7fc00001:f32 : f32
  cf.return %6, 1:i1
}
"""


def test_printing_what_was_parsed_gives_the_same_text():
    assert print_module(parse_module(CANONICAL), locations=False) == CANONICAL


def test_locations_and_kernel_descriptions_survive_a_round_trip():
    text = kernel("a: shared, n: i64", 'cf.return at "inner.rs":2:3 at "outer.rs":40:5')
    printed = print_module(parse_module(text))
    assert 'cf.return at "inner.rs":2:3 at "outer.rs":40:5' in printed
    assert print_module(parse_module(printed)) == printed


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("%x = mir.add %t, %t32 : i64\ncf.return", "`rhs` is i32, not i64"),
        ("%x = mir.fadd %t, %t : i64\ncf.return", "`lhs` is i64, not float"),
        ("%x = mir.truncate %t32 : i64\ncf.return", "cannot turn i32 into i64"),
        ("%x = mir.add %t : i64\ncf.return", "has 1 operands"),
        ("%x = mir.add %y, %t : i64\n%y = mir.add %t, %t : i64\ncf.return", "does not dominate"),
        ("cf.jump ^b(%t)\n^b:\ncf.return", "does not pass what its target takes"),
        ("cf.return %t", "returns"),
        ("%x = mir.add %t, %t : i64", "no terminator"),
        (
            "cf.branch %c, ^a, ^b\n^a:\n%x = mir.add %t, %t : i64\ncf.jump ^b\n"
            "^b:\n%y = mir.add %x, %x : i64\ncf.return",
            "does not dominate",
        ),
    ],
)
def test_the_verifier_names_what_is_wrong(body, complaint):
    with pytest.raises(InvalidIR, match=complaint):
        verify(parse_module(kernel("c: i1", body)))


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("mir.nonsense", "`mir.nonsense` is not an op"),
        ("cf.return %missing", "%missing is never defined"),
        ("%x = mir.slot {size = 4} : ptr", "needs `align`"),
    ],
)
def test_the_parser_names_what_is_wrong(body, complaint):
    with pytest.raises(ParseError, match=complaint):
        parse_module(kernel("c: i1", body))
