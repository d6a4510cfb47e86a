"""Generates kernels that use shared memory without `unsafe`, and mutates them and the examples.

A generated kernel starts free of races: it is a row of stages with a barrier after each. A mutation
drops, moves or guards a barrier, shifts an index or loosens a guard, which may bring one in.
"""

from __future__ import annotations

import re
from pathlib import Path
from random import Random

BARRIER = "thread::sync_threads();"
IMPORTS = "#![allow(warnings)]\n"

_EXAMPLES = Path(__file__).parent.parent / "examples"
_MUTATED_EXAMPLES = ("reduction", "scan", "transpose", "stencil", "matmul", "softmax")
_SHARE_OF_EXAMPLES = 0.1
_SHARE_OF_GUARDED_BARRIERS = 0.08

_KERNEL = """use cuda_device::{{DisjointSlice, kernel, launch_contract, shared, thread}};
const ORDER: [usize; 4] = [2, 0, 3, 1];
fn put(row: &mut [u32], at: usize, value: u32) {{ row[at] = value }}
#[kernel]
#[launch_contract(domain = 1, block = (64, 1, 1))]
pub fn k(n: u32, data: &[u32], mut out: DisjointSlice<u32>) {{
let (t, block) = (thread::threadIdx_x() as usize, thread::blockIdx_x() as usize);
let (i, w, mut v) = (block * 64 + t, n as usize, 1u32);
let mut a = shared::array::<u32, 256>();
let mut b = shared::array::<u32, 256>();
for j in 0..4 {{ a[t + j * 64] = 0; b[t + j * 64] = 0; }} thread::sync_threads(); // fixed
{body}
}}"""

_OWN = (
    "t",
    "63 - t",
    "t ^ 5",
    "(t + 9) % 64",
    "2 * t + 1",
    "t % 8 * 8 + t / 8",
    "t * 37 % 64",
    "t + w % 64",
    "(t + w) % 64",
    "(t as u8).wrapping_mul(3) as usize",
    "(t as i32 - 70).unsigned_abs() as usize",
    "t >> 1 | (t & 1) << 5",
    "t + block % 2 * 64",
    "t / 4 * 4 + ORDER[t % 4]",
    "t * 4 + v as usize % 4",
    "t ^ 1 << w % 6",
)
_ANY = (*_OWN, "0", "t / 2", "t & 31", "data[i] as usize % 64", "v as usize % 64", "t.min(w)")
_GUARDS = ("t < 32", "t % 2 == 0", "t == 0", "i < w", "data[i] > 1", "t >= 1", "v % 2 == 0")
_AGREED = ("n > 1", "block < 1", "n % 2 == 0", "data[block] < 2", "i / 64 < w")
_HEADS = (
    "for r in 0..w {",
    "for r in 0..3usize {",
    "for r in (0..w).rev() {",
    "for r in (0..w).step_by(2) {",
    "for r in 1..=w {",
    "for r in 0..40usize {",
)
_OUTPUTS = (
    "out[i] = v;",
    "if t == 0 { out[block] = v; }",
    "if t < 32 { out[block * 32 + t] = v; }",
    "out[block * 64 + 63 - t] += v;",
    "for j in 0..3 { out[i * 3 + j] = v; }",
    "if t < w { out[block * w + t] = v; }",
    "for j in (t..w).step_by(64) { out[block * w + j] = v; }",
    "let mut j = i;\nwhile j < w { out[j] = v; j += thread::gridDim_x() as usize * 64; }",
    "if let Some(x) = out.get_mut(thread::index_1d()) { *x = v; }\nv += out[i];",
    f"out[i] = v;\n{BARRIER}\na[t] = out[block * 64 + (t + 1) % 64];",
)
_LEVELS = (
    ("for r in 0..w.min(6) { let s = 1usize << r;", ""),
    ("for r in 0..w { let s = 1usize << r % 6;", ""),
    ("let mut s = 1;\nwhile s < w.min(64) {", "s *= 2;"),
)
_BUTTERFLIES = (
    "if t % (2 * s) == 0 { X[t] += X[t + s]; }",
    "if t & s == 0 { X[t] += X[t | s]; X[t | s] = v; }",
    "let at = 2 * t - (t & (s - 1));\nX[at] += X[at + s]; X[at + s] = v;",
)
_SWEEPS = (
    "for e in X[..w.min(256)].iter_mut().skip(t).step_by(64) { *e = v; }",
    "for e in X.iter_mut().skip(t * 3).take(w % 4) { *e = v; }",
    "for j in (0..w.min(256)).skip(t).step_by(64) { X[j] = v; }",
)
_REWRITES = (
    (r" < ", " <= "),
    (r" >= ", " > "),
    (r" == 0", " <= 1"),
    (r"(?<!\.\.)\.\.(?=[\w(])", "..="),
    (r"\b(t|x|y|r|j|s|at|col)\b(?=[\]) ][^=i])", r"(\1 + 1)"),
    (r"\b(t|i|x|y|r|at|row)\b(?=[\]) ][^=i])", r"(\1 / 2)"),
    (r"\bt\b(?=[\]) ][^=i])", "(t ^ 1)"),
    (r"\b(block|r)\b(?=[\]) ][^=i])", "t"),
    (r"\* (64|32|3|PITCH|TILE)\b", r"* (\1 - 1)"),
    (r"% (64|2)\b", "% 61"),
    (r"if [^{}]* \{", "if true {"),
    (r"\bn (?=[>%])", "(n + t as u32) "),
    (r"\ba\[", "b["),
    (r"step_by\(64", "step_by(63"),
    (r"\(2 \* s\)", "s"),
    (r"\bp\.1\b", "p.2"),
)


def generate_kernel(seed: int) -> str:
    """The source of a module with one kernel, `k`."""
    random = Random(seed)
    if random.random() < _SHARE_OF_EXAMPLES:
        source, count = _example(random.choice(_MUTATED_EXAMPLES)), random.choice((1, 1, 2))
    else:
        stages = [line for _ in range(random.randint(1, 3)) for line in _stage(random, 0)]
        body = "\n".join([*stages, random.choice(_OUTPUTS)])
        source, count = _KERNEL.format(body=body), random.choice((0, 1, 1, 1, 2, 2))
    lines = source.split("\n")
    for _ in range(count):
        while not _mutate(random, lines):
            pass
    barriers = [at for at, line in enumerate(lines) if line == BARRIER]
    if barriers and random.random() < _SHARE_OF_GUARDED_BARRIERS:
        guard = random.choice((*_GUARDS, *_AGREED))
        lines[random.choice(barriers)] = f"if {guard} {{ {BARRIER} }}"
    return "\n".join(lines)


def _example(name: str) -> str:
    """Its first kernel, for slices of any length."""
    source = (_EXAMPLES / name / "kernels.rs").read_text()
    source = re.sub(r"(?m)^\s*//.*\n|, requires = .*(?=\)\])", "", source)
    before, first, *_ = source.split("#[kernel]")
    return before + "#[kernel]" + re.sub(r"pub fn \w+", "pub fn k", first)


def _stage(random: Random, depth: int) -> list[str]:
    choose, kind = random.choice, random.randrange(15 if depth < 2 else 11)
    x, y = random.sample(("a", "b"), 2)
    own, anywhere = choose(_OWN), choose(_ANY)
    if kind < 5:
        line = (
            f"{x}[{own}] = v;",
            f"{x}[{own}] += {y}[{anywhere}];",
            f"put(&mut {x}[1..], {own}, v);",
            f"v += {x}[{anywhere}];",
            f"for j in 0..t % 4 {{ {x}[t * 4 + j] = v; }}",
        )[kind]
        line = f"if {choose(_GUARDS)} {{ {line} }}" if random.random() < 0.4 else line
        return [line, BARRIER, f"v += {x}[{anywhere}];", BARRIER]
    if kind == 5:
        start = choose(("32", "w % 64"))
        step = f"if t < s {{ {x}[t] += {x}[t + s]; }}"
        return [f"let mut s = {start};", "while s > 0 {", step, BARRIER, "s /= 2;", "}"]
    if kind == 6:
        turn = choose(("r % 2 * 64", "(r & 1) * 128"))
        rounds = [f"{x}[{turn} + t] = v;", BARRIER, f"v += {x}[{turn} + 63 - t];"]
        return [choose(_HEADS[:3]), *rounds, "}", BARRIER]
    if kind == 7:
        head, step = choose(_LEVELS)
        return [head, choose(_BUTTERFLIES).replace("X", x), BARRIER, step, "}"]
    if kind == 8:
        return [choose(_SWEEPS).replace("X", x), BARRIER, f"v += {x}[{anywhere}];", BARRIER]
    if kind == 9:
        start = "let (mut from, mut to) = (&mut a, &mut b);"
        rounds = [f"to[{own}] = from[{anywhere}];", BARRIER, "(from, to) = (to, from);"]
        return [start, choose(_HEADS), *rounds, "}"]
    if kind == 10:
        rounds = [f"{x}[p.2 + t] = {x}[p.1 + 63 - t];", BARRIER, "p = (p.1, p.2, p.0);"]
        return ["let mut p = (0, 64, 128);", choose(_HEADS), *rounds, "}"]
    inner = _stage(random, depth + 1)
    if kind == 11:
        return [f"if {choose(_AGREED)} {{", *inner, "}"]
    if kind == 12:
        rounds = [f"b[{own}] = a[{anywhere}];", BARRIER, "core::mem::swap(&mut a, &mut b);"]
        return [choose(_HEADS), *rounds, "}"]
    jump = [f"if r == {choose('12')} {{ {choose(('break', 'continue'))}; }}"] * (kind == 13)
    before = _stage(random, depth + 1) if random.random() < 0.3 else []
    return [choose(_HEADS), *before, *jump, *inner, "}"]


def _mutate(random: Random, lines: list[str]) -> bool:
    """Says whether it has changed anything. It spares declarations, and what ends a halving."""
    open_lines = [
        at
        for at, line in enumerate(lines)
        if not re.match(
            r"\s*(use|fn|pub|const|#|while \w+ > |let \(|let mut \w+ = shared|.*// fixed)", line
        )
    ]
    if random.random() < 0.4:
        at = random.choice([at for at in open_lines if lines[at].strip() == BARRIER] or [0])
        if not at:
            return False
        neighbour = at + random.choice((-1, 1))
        is_simple = neighbour in open_lines and lines[neighbour].endswith(";")
        if is_simple and random.random() < 0.3:
            lines[at], lines[neighbour] = lines[neighbour], lines[at]
        else:
            lines[at] = ""
        return True
    at, (pattern, replacement) = random.choice(open_lines), random.choice(_REWRITES)
    matches = list(re.finditer(pattern, lines[at]))
    if matches:
        match = random.choice(matches)
        lines[at] = (
            lines[at][: match.start()] + match.expand(replacement) + lines[at][match.end() :]
        )
    return bool(matches)
