"""What the library costs a kernel, and what of it a kernel may not use."""

import re

import pytest
from compiling import errors_of, line_of, ptx_of

LOAD = "unsafe { *x.get_unchecked(i) }"


def counted(body, start="0", end="x.len()", step="1"):
    return f"let mut i = {start}; while i < {end} {{ {body} i += {step}; }}"


TWINS = {
    "inclusive": (f"for i in 1..=n {{ s += {LOAD}; }}", f"for i in 1..n {{ s += {LOAD}; }}"),
    "fixed": (f"for i in 1..=8 {{ s += {LOAD}; }}", f"for i in 1..9 {{ s += {LOAD}; }}"),
    "downwards": (
        f"for i in (1..=n).rev() {{ s += {LOAD}; }}",
        f"for i in (1..n).rev() {{ s += {LOAD}; }}",
    ),
    "summed": ("s = x.iter().map(|v| v * v).sum();", counted("s += x[i] * x[i];")),
    "zipped": (
        "s = x.iter().zip(y).fold(s, |s, (a, b)| s + a * b);",
        counted("s += x[i] * y[i];", end="x.len().min(y.len())"),
    ),
    "numbered": (
        "for (i, v) in x.iter().enumerate() { s += v * i as f32; }",
        counted("s += x[i] * i as f32;"),
    ),
    "filtered": (
        "s = x.iter().filter(|v| **v > 0.0).sum();",
        counted("if x[i] > 0.0 { s += x[i]; }"),
    ),
}


def kernel(name, body):
    return f"""
        #[kernel]
        pub fn {name}(x: &[f32], y: &[f32], n: usize, mut out: DisjointSlice<f32>) {{
            let mut s = 0.0f32;
            {body}
            if let Some(slot) = out.get_mut(thread::index_1d()) {{ *slot = s; }}
        }}"""


HEADER = "#![allow(unused)] use cuda_device::{kernel, thread, DisjointSlice};"


@pytest.fixture(scope="module")
def ptx():
    pairs = TWINS.items()
    return ptx_of(HEADER + "".join(kernel(n, a) + kernel(f"{n}_twin", b) for n, (a, b) in pairs))


def busiest_block(ptx, name):
    """The loads and the instructions of the basic block that loads most."""
    text = re.search(rf"\.entry {name}\(.*?^}}", ptx, re.DOTALL | re.MULTILINE)[0]
    blocks = re.split(r"^\$L\w+:|bra\S* \s*\$L\w+;", text, flags=re.MULTILINE)
    return max((block.count("ld.global"), block.count(";")) for block in blocks)


@pytest.mark.parametrize("name", TWINS)
def test_a_loop_is_as_tight_as_its_plain_twin(ptx, name):
    loads, length = busiest_block(ptx, name)
    twin_loads, twin_length = busiest_block(ptx, f"{name}_twin")
    assert loads == twin_loads > 1
    assert length <= twin_length + 2


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("let v = vec![n];", "`Vec`"),
        ("let b = Box::new(n);", "`Box`"),
        ('let t = format!("{n}");', "`String`"),
        ('println!("{n}");', "gpu_printf!"),
        ("let f: &dyn Fn() -> f32 = &|| 1.0; s = f();", "`dyn`"),
        ("let now = std::time::Instant::now();", "operating system"),
    ],
)
def test_host_code_in_a_kernel_is_refused_at_its_line(statement, words):
    (problem,) = errors_of(HEADER + kernel("k", statement))
    assert (problem.code, line_of(problem)) == ("OX0001", 5)
    assert words in problem.message
