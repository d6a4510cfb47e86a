"""Body inference: verdicts on annotated programs, and the THIR that accepted code gets."""

import re
import struct
from pathlib import Path

import pytest
from resolving import definition, load
from thir_verifier import nodes_in, verify

from oxidec.resolve.defs import DefKind
from oxidec.resolve.late import body_of
from oxidec.support.stack import run_deep
from oxidec.typeck import thir
from oxidec.typeck.body import thir_body
from oxidec.typeck.body.floats import float_bits
from oxidec.typeck.printing import show
from oxidec.typeck.ty import FN, FN_MUT, FN_ONCE, BoundRegion

PROGRAMS = sorted((Path(__file__).parent / "bodies").glob("*.rs"))
WITH_BODIES = (DefKind.FN, DefKind.ASSOC_FN, DefKind.CONST, DefKind.ASSOC_CONST, DefKind.CLOSURE)


def infer_all(source):
    crate = load(source)
    for each in crate.defs:
        if each.kind in WITH_BODIES and body_of(each) is not None:
            body = thir_body(each)
            if not body.has_errors:
                verify(body)
    return crate


def errors_of(crate):
    return [each for each in crate.sink.diagnostics if each.level == "error"]


def body_of_f(source):
    crate = infer_all(source)
    assert not errors_of(crate)
    return thir_body(definition(crate, "f"))


def nodes_of(kind, body):
    return [node for node in nodes_in(body.value) if type(node) is kind]


def called(body):
    return [call.callee.ty.definition.name for call in nodes_of(thir.Call, body)]


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_errors_are_those_marked(program):
    source = program.read_text()
    marked = {
        (number, marker[1] or None)
        for number, line in enumerate(source.splitlines(), 1)
        for marker in re.finditer(r"//~ ERROR ?(\w*)", line)
    }
    spans = [(each.span.outside_library(), each.code) for each in errors_of(infer_all(source))]
    assert {(span.file.position(span.lo)[0], code) for span, code in spans} == marked


@pytest.mark.parametrize(
    ("text", "width", "bits"),
    [
        ("1.0", 16, 0x3C00),
        ("65504", 16, 0x7BFF),
        ("65520", 16, 0x7C00),
        ("5.9604645e-8", 16, 1),
        ("2.98e-8", 16, 0),
        ("0.1", 32, 0x3DCCCCCD),
        ("16777217", 32, 0x4B800000),
        ("16777219", 32, 0x4B800002),
        ("1.00000005960464477539062500001", 32, 0x3F800001),
        ("1.17549435e-38", 32, 0x00800000),
        ("1e-45", 32, 1),
        ("1e999999999", 32, 0x7F800000),
        ("0.1", 64, int.from_bytes(struct.pack("<d", 0.1), "little")),
    ],
)
def test_floats_are_rounded_once(text, width, bits):
    assert float_bits(text, width) == bits


def test_literals_take_their_types_from_later_uses_or_the_defaults():
    body = body_of_f("fn f() -> (u8, f32) { let (a, b, _c, _d) = (200, -0.0, -7, 1.0); (a, b) }")
    assert [(show(each.ty), each.value) for each in nodes_of(thir.Literal, body)] == [
        ("u8", 200),
        ("f32", 0x80000000),
        ("i32", -7),
        ("f64", 0x3FF0000000000000),
    ]


def test_an_overflowing_literal_is_a_lint_and_wraps():
    crate = infer_all("fn f() -> [i8; 2] { [-128, 0xFF] }")
    assert [each.code for each in errors_of(crate)] == ["overflowing_literals"]
    literals = nodes_of(thir.Literal, thir_body(definition(crate, "f")))
    assert [each.value for each in literals] == [-128, -1]


def test_operators_become_built_in_once_their_types_are_known():
    body = body_of_f("fn f(xs: [u8; 2]) -> usize { let i = 0u8.into(); xs[i]; let _ = i < 1; i }")
    assert called(body) == ["into"]
    assert len(nodes_of(thir.Index, body)) == len(nodes_of(thir.Binary, body)) == 1


def test_a_written_place_goes_through_the_mutable_traits():
    body = body_of_f("fn f(m: &mut core::mem::ManuallyDrop<[u8; 4]>) { m[1..][0] = m[0]; }")
    assert called(body) == ["deref", "index_mut", "deref_mut"]


CAPTURING = """
    struct Owned;
    struct Guard(Owned);
    impl Drop for Guard { fn drop(&mut self) {} }
    struct S { n: u8, owned: Owned, array: [u8; 2] }
    fn f(mut s: S, m: &mut S, r: &S, p: *mut S, g: Guard, o: Option<u8>, xs: &[u8]) {
        let _ = %s;
    }
"""


@pytest.mark.parametrize(
    ("closure", "kind", "captures"),
    [
        ("|| s.n", FN, [("s", (0,), "shared")]),
        ("|| { drop(s.owned); s.n = 1 }", FN_ONCE, [("s", (0,), "mutable"), ("s", (1,), "value")]),
        ("|| { s.n = 1; let _a = &s; }", FN_MUT, [("s", (), "mutable")]),
        ("|| s.array[0] = 1", FN_MUT, [("s", (2,), "mutable")]),
        ("|| m.n = 1", FN_MUT, [("m", (None, 0), "mutable")]),
        ("|| { m.n = 1; let _a = &m; }", FN_MUT, [("m", (), "unique")]),
        ("move || m.n = 1", FN_MUT, [("m", (), "value")]),
        ("move || s.n", FN, [("s", (0,), "value")]),
        ("|| r.n", FN, [("r", (None,), "shared")]),
        ("|| unsafe { (*p).n = 1 }", FN, [("p", (), "shared")]),
        ("move || { let _a = &g.0; }", FN, [("g", (), "value")]),
        ("|| { let S { n, .. } = s; let _ = g; }", FN, [("s", (0,), "shared")]),
        ("|| { let _ = xs[0]; }", FN, [("xs", (None,), "shared")]),
        ("|| matches!(o, None)", FN, [("o", (), "shared")]),
        ("|| { let _inner = || s.n = 1; }", FN_MUT, [("s", (0,), "mutable")]),
    ],
)
def test_captures(closure, kind, captures):
    (outer,) = body_of_f(CAPTURING % closure).nested
    body = thir_body(outer)
    assert body.closure_ty.kind is kind
    assert [(c.variable.name, c.projections, c.mode) for c in body.captures] == captures


@pytest.mark.parametrize(
    ("statement", "replacement"),
    [
        ("let _: f32 = 1;", "1.0"),
        ("let _: u64 = n + 1;", "(n + 1) as u64"),
        ("let _: &u8 = n;", "&n"),
        ("let _: u8 = r;", "*r"),
        ("n.count_onse();", "count_ones"),
    ],
)
def test_suggestions(statement, replacement):
    (diagnostic,) = errors_of(infer_all(f"fn f(n: u8, r: &u8) {{ {statement} }}"))
    assert [label.replacement for label in diagnostic.children[-1].labels] == [replacement]


def test_async_is_refused_by_name():
    crate = infer_all("fn f() { let _ = async {}; } async fn g() {}")
    assert {each.code for each in errors_of(crate)} == {"OX0001"}


def test_a_body_that_uses_a_faulty_signature_has_errors():
    crate = infer_all("fn g(_: Missing) {} fn f() { g(1) }")
    assert thir_body(definition(crate, "f")).has_errors


def test_a_closure_takes_its_binder_from_the_expected_pointer_type():
    (closure,) = body_of_f("fn f() { let _: fn(&u8) -> &u8 = |x| x; }").nested
    signature = thir_body(closure).declared_signature
    assert type(signature.output.region) is BoundRegion
    assert signature.inputs == (signature.output,)


def test_a_long_sum_of_open_numbers_gets_one_type():
    source = f"fn f() -> u16 {{ let x = 1; {' + '.join(['x', '1'] * 1000)} }}"
    body = run_deep(lambda: body_of_f(source))
    assert show(body.value.tail.ty) == "u16"
