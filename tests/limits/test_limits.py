"""The stated limits, long flat code and unusual files, through the command line."""

import json
import threading

import numpy as np
import pytest
from compiling import diagnostics_of, import_file, oxidec
from long_programs import KERNEL, OTHER_SHAPES, PROMISED_SIZES

from oxidec.runtime import Context, DeviceBuffer, LaunchConfig1D
from oxidec.support import limits


def work(body, before=""):
    return f"{before}\npub fn work(x: u32) -> u32 {{ {body} }}\n{KERNEL}"


def nested(opening, core, closing, depth):
    return opening * depth + core + closing * depth


def nestings(depth):
    return {
        "parentheses": work(nested("(", "x", ")", depth)),
        "blocks": work(nested("{", "x", "}", depth)),
        "calls": work(nested("u32::from(", "x", ")", depth)),
        "ifs": work(nested("if x > 1 {", "x", "} else { 0 }", depth)),
        "operators": work("!" * depth + "x"),
        "closures": work(f"let _f = {'|| ' * depth}1; x"),
        "generics": work("x", f"pub type T = {nested('Option<', 'u8', '>', depth)};"),
        "references": work("x", f"pub type T = {'*const ' * depth}u8;"),
        "patterns": work(f"let {nested('(', 'y', ')', depth)} = x; y"),
        "modules": work("x", nested("mod m {", "", "}", depth)),
        "tokens": work(
            "x", f"macro_rules! m {{ ($t:tt) => {{}} }} m!({nested('[', '', ']', depth)});"
        ),
    }


def macro_recursion(depth):
    rules = "macro_rules! m { () => { 0 }; (a $($t:tt)*) => { 1 + m!($($t)*) } }"
    return work(f"x + m!({'a ' * (depth - 1)})", rules)


PAST_A_LIMIT = {
    **nestings(limits.NESTING + 1),
    **{f"{name}_far": source for name, source in nestings(5000).items()},
    "file_size": "//" + "x" * limits.SOURCE_BYTES,
    "macro_depth": macro_recursion(limits.MACRO_DEPTH + 1),
    "endless_item_macro": "macro_rules! m { () => { m!(); m!(); } } m!();",
    "endless_type_macro": "macro_rules! m { () => { (m!(), m!()) } } pub type T = m!();",
    "doubling_macro": "macro_rules! m { ($($t:tt)*) => { m!($($t)* $($t)*); } } m!(a);",
    "including_itself": 'include!("including_itself.rs");',
    "instantiation": work("f(x); x", "fn f<T>(x: T) { f(&x) }"),
    "doubling_instances": work("f(x); x", "fn f<T: Copy>(x: T) { f((x, x)); f([x]) }"),
    "endless_constant": "pub const N: u32 = { let mut i = 0u32; loop { i ^= 1; } };",
}

WITHIN_THE_LIMITS = {
    **nestings(limits.NESTING - 4),
    "file_size": "//" + "x" * (limits.SOURCE_BYTES - 2),
    "macro_depth": macro_recursion(limits.MACRO_DEPTH),
}

SAMPLE = '// größe\npub fn f() -> u32 {\n    let text = "a\\\n        b";\n    text\n}\n'


def checked(folder, sources):
    """One run of `check` over all the sources: its status, and the diagnostics for each."""
    for name, source in sources.items():
        (folder / f"{name}.rs").write_bytes(source.encode() if isinstance(source, str) else source)
    result = oxidec("check", "--message-format=json", *(f"{n}.rs" for n in sources), cwd=folder)
    assert result.returncode in (0, 1), result.stderr
    found = {name: [] for name in sources}
    for diagnostic in map(json.loads, result.stdout.splitlines()):
        spans = diagnostic["spans"]
        file = spans[0]["file_name"] if spans else diagnostic["message"].split("`")[1]
        found[file.removesuffix(".rs")].append(diagnostic)
    return found


def error_codes(diagnostics):
    return [(each["code"] or {}).get("code") for each in diagnostics if each["level"] == "error"]


def test_passing_a_limit_is_one_short_error(tmp_path):
    found = checked(tmp_path, PAST_A_LIMIT)
    assert {name: error_codes(each) for name, each in found.items()} == {
        name: ["OX0002"] for name in PAST_A_LIMIT
    }
    assert max(len(each["rendered"]) for file in found.values() for each in file) < 3000


def test_code_just_within_the_limits_is_accepted(tmp_path):
    found = checked(tmp_path, WITHIN_THE_LIMITS)
    assert {name: error_codes(each) for name, each in found.items() if error_codes(each)} == {}


@pytest.mark.parametrize("program", PROMISED_SIZES, ids=lambda program: program.__name__)
def test_long_flat_code_builds_and_computes_the_right_values(program, tmp_path):
    source, expected = program(PROMISED_SIZES[program])
    (tmp_path / "kernels.rs").write_text(source + KERNEL)
    result = oxidec("build", "kernels.rs", cwd=tmp_path)
    assert result.returncode == 0, result.stderr[:2000]
    context, inputs = Context("cpu"), [3**power % 2**32 for power in range(32)]
    stream, module = context.default_stream(), import_file(tmp_path / "kernels.py").load(context)
    values = DeviceBuffer.from_host(stream, np.array(inputs, np.uint32))
    module.apply(stream, module.prepare_apply(LaunchConfig1D(1, 32)), values)
    assert values.to_host(stream).tolist() == list(map(expected, inputs))


def same_named_methods(size):
    item = "pub trait T# { fn go(&self) {} } pub struct S#; impl T# for S# {} fn f#() { S#.go() }"
    return "\n".join(item.replace("#", str(index)) for index in range(size)), None


def adapters(size):
    return f"pub fn work(x: u32) -> u32 {{ (0..x){'.map(|v| v + 1)' * (size // 2)}.sum() }}", None


def calls_to_check(source):
    """A measure of work that no other process can disturb."""
    count = 0

    def on_event(_frame, _event, _argument):
        nonlocal count
        count += 1

    threading.setprofile(on_event)
    try:
        assert diagnostics_of(source) == []
    finally:
        threading.setprofile(None)
    return count


@pytest.mark.parametrize(
    "program",
    [*PROMISED_SIZES, *OTHER_SHAPES, same_named_methods, adapters],
    ids=lambda program: program.__name__,
)
def test_checking_takes_work_in_proportion(program):
    diagnostics_of(program(20)[0])
    small, large = (calls_to_check(program(size)[0]) for size in (20, 200))
    assert small < large <= 12 * small


def test_a_mark_and_any_line_ends_change_nothing(tmp_path):
    sources = {
        "plain": SAMPLE,
        "marked": "\ufeff" + SAMPLE,
        "crlf": SAMPLE.replace("\n", "\r\n"),
        "cr": SAMPLE.replace("\n", "\r"),
        "mixed": SAMPLE.replace("\n", "\r\n", 2).rstrip(),
    }
    for name, [mismatch] in checked(tmp_path, sources).items():
        [span] = [span for span in mismatch["spans"] if span["is_primary"]]
        place = (span["line_start"], span["column_start"])
        assert (error_codes([mismatch]), place) == (["E0308"], (5, 5)), name


def test_another_encoding_is_named(tmp_path):
    names = {
        "utf-16": "UTF-16",
        "utf-16-le": "UTF-16LE",
        "utf-16-be": "UTF-16BE",
        "utf-32": "UTF-32",
        "utf-32-be": "UTF-32BE",
        "latin-1": "Latin-1",
        "cp1252": "Windows-1252",
    }
    found = checked(tmp_path, {encoding: SAMPLE.encode(encoding) for encoding in names})
    for encoding, [diagnostic] in found.items():
        assert names[encoding] in diagnostic["message"]


def test_what_a_device_lacks_is_refused_by_name(tmp_path):
    cases = {
        "dyn": ("`dyn", work("let f: &dyn Fn(u32) -> u32 = &|v| v; f(x)")),
        "vec": ("heap", work("let mut v = Vec::new(); v.push(x); v[0]")),
        "vec_macro": ("heap", work("vec![x][0]")),
        "box": ("heap", work("*Box::new(x)")),
        "string": ("heap", work('format!("{x}").len() as u32')),
        "async_block": ("`async`", work("let _later = async { x }; x")),
        "async_fn": ("`async`", work("let _later = f(); x", "async fn f() {}")),
        "async_closure": ("`async`", work("let _later = async || x; x")),
    }
    found = checked(tmp_path, {name: source for name, (_, source) in cases.items()})
    for name, (words, _) in cases.items():
        assert set(error_codes(found[name])) == {"OX0001"}, name
        assert words in found[name][0]["message"], name
