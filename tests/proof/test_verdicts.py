"""Kernels that must be proved, and ways round the proof that must not work."""

import pytest
from compiling import diagnostics_of

from oxidec.diagnostics.formats import render_all

PRELUDE = """
#![allow(unused)]
use cuda_device::atomic::{AtomicOrdering::Relaxed, DeviceAtomicU32};
use cuda_device::{DisjointSlice, SharedArray, kernel, launch_contract};
use cuda_device::{ptx_asm, shared, thread, warp};
use cuda_device::thread::sync_threads as sync;

fn wait() { sync() }
#[inline(never)] fn put(row: &mut [u32], at: usize, value: u32) { row[at] = value }
#[inline(never)] fn scratch() -> shared::Array<u32, 64> { shared::array() }
fn fill(row: &mut [u32], at: usize) { if at > 0 { row[at] = 0; fill(row, at - 1) } }
fn wait_for(n: u32) { if n > 0 { sync(); wait_for(n / 2); sync() } }
fn fib(n: u32) -> u32 { if n < 2 { n } else { fib(n - 1) + fib(n - 2) } }
fn nothing() {}
"""
KERNEL = """
#[kernel]
#[launch_contract({contract})]
pub fn k(n: u32, m: usize, data: &[u32], mut out: DisjointSlice<u32>{more}) {{
    let (t, b) = (thread::threadIdx_x() as usize, thread::blockIdx_x() as usize);
    let (row, col) = (thread::index_2d_row(), thread::index_2d_col());
    let (i, threads) = (b * 64 + t, thread::gridDim_x() as usize * 64);
    let mut a = shared::array::<u32, 64>();
    let mut c = shared::array::<u32, 64>();
    {body}
}}
"""
LINE = "domain = 1, block = (64, 1, 1)"
PLANE = "domain = 2, block = (16, 4, 1)"
PARTS, RACES, DOUBT = "OX0301", "OX0302", "OX0303"


def verdict(body, contract=LINE, more=""):
    found = diagnostics_of(PRELUDE + KERNEL.format(body=body, contract=contract, more=more))
    return " ".join(sorted({str(each.code) for each in found})), render_all(found)


PROVED = {
    "own element": "a[t] = 1; a[t] += 1; out[i] = a[t];",
    "get_mut and an index": "if let Some(x) = out.get_mut(thread::index_1d()) { *x = "
    "1 } out[i] += 1;",
    "neighbour in a slice": "out[i] = 1; sync(); let v = out[i ^ 1]; sync(); out[i] = v;",
    "barrier in a helper": "put(&mut a[..], t, 1); wait(); out[i] = a[63 - t];",
    "an array a call": "let (mut x, mut y) = (scratch(), scratch()); x[t] = 1; y[63 - t] = 2;",
    "array in a loop": "for _ in 0..n { let mut x = scratch(); x[t] = 1; }",
    "moved": "let mut x = a; x[t] = 1; sync(); out[i] = x[0];",
    "captured": "let mut set = |at| a[at] = 1; set(t); sync(); out[i] = a[0];",
    "split": "let (x, y) = a.split_at_mut(32); if t < 32 { x[t] = 1 } else { y[t - 32] = 2 }",
    "iterated": "a[t] = 1; sync(); out[i] = a.iter().sum();",
    "copied whole": "a[t] = 1; sync(); let all = *a; out[i] = all[data[i] as usize];",
    "one thread fills": "if t == 0 { a.fill(0) } sync(); out[i] = a[t];",
    "swapped buffers": """a[t] = 0;
        for _ in 0..n { sync(); c[t] = a[(t + 1) % 64]; core::mem::swap(&mut a, &mut c); }""",
    "swapped in an inner loop": """for _ in 0..n { for _ in 0..m {
        c[t] = a[0]; sync(); core::mem::swap(&mut a, &mut c); } }""",
    "buffers by parity": """let mut x = shared::array::<[u32; 64], 2>();
        for r in 0..m { x[r % 2][t] = 1; sync(); out[i] += x[r % 2][63 - t]; }""",
    "buffers by a switch": """let mut x = shared::array::<u32, 128>(); let mut s = 0;
        for _ in 0..n { x[s * 64 + t] = 1; sync(); out[i] += x[s * 64 + 63 - t]; s ^= 1; }""",
    "nested rounds": """for _ in 0..n { for _ in 0..m { a[t] = 1; sync(); out[i] = a[0]; sync(); }
        c[t] = 1; sync(); out[i] += c[0]; sync(); }""",
    "a round skipped": """for r in 0..n { if r == 1 { continue } a[t] = 1; sync(); }
        out[i] = a[0];""",
    "tree by a list": "for s in [32, 16, 8, 4, 2, 1] { if t < s { a[t] += a[t + s] } sync() }",
    "a list of narrow steps": "for s in [2u32, 1] { if t < s as usize { a[t] += 1 } sync() }",
    "a list of buffers": """let mut both = [a, c];
        for r in 0..m { both[r % 2][t] = 1; sync(); out[i] += both[r % 2][0]; }""",
    "tiles by a grid stride": """let mut k = b; while k * 64 < out.len() {
        a[t] = 1; sync(); out[k * 64 + t] = a[63 - t]; sync(); k += threads / 64 }""",
    "tree of any height": """let mut s = n as usize; while s > 0 {
        if t < s && t + s < 64 { a[t] += a[t + s] } sync(); s /= 2 }""",
    "interleaved tree": """let mut s = 1; while s < 64 {
        if t % (2 * s) == 0 { a[t] += a[t + s] } sync(); s *= 2 }""",
    "bitonic sort": """let mut k = 2; while k <= 64 { let mut j = k / 2; while j > 0 {
        let p = t ^ j;
        if p > t && (a[t] > a[p]) == (t & k == 0) { a.swap(t, p) } sync(); j /= 2 } k *= 2 }""",
    "grid stride by step": "for j in (i..out.len()).step_by(threads) { out[j] = 1 }",
    "a run each": "for j in 0..n as usize { out[i * 8 + j % 8] = 1 }",
    "an inclusive run": "for j in 0..=99 { out[i * 100 + j] = 1 }",
    "tested at the bottom": "let mut j = 0; loop { out[i * 100 + j] = 1; j += 1; if j >= "
    "100 { break } }",
    "a run backwards": "for j in (0..100).rev() { out[i * 100 + j] = 1 }",
    "a signed counter": "for j in 0..100i32 { out[i * 100 + j as usize] = 1 }",
    "a row a block": """let w = n as usize; let mut j = t;
        while j < w { out[b * w + j] = 1; j += 64 }""",
    "rows by a grid stride": """let (w, mut r) = (n as usize, b); while r < m.min(65536) {
        for j in (t..w).step_by(64) { out[r * w + j] = 1 } r += threads / 64 }""",
    "partners": "let p = i ^ m; if p > i { out[i] += out[p]; out[p] = 1 }",
    "references that take turns": """let (mut x, mut y) = (&mut a, &mut c);
        for _ in 0..n { y[t] = x[63 - t]; sync(); (x, y) = (y, x) }""",
    "references by a switch": """for r in 0..n {
        let (x, y) = if r % 2 == 0 { (&a, &mut c) } else { (&c, &mut a) }; y[t] = x[0]; sync() }""",
    "three that take turns": """let mut x = shared::array::<[u32; 64], 3>(); let mut p = (0, 1, 2);
        for _ in 0..n { x[p.2][t] = x[p.1][0] - x[p.0][1]; sync(); p = (p.1, p.2, p.0) }""",
    "a constant table": "const Z: [u8; 4] = [2, 0, 3, 1]; a[t / 4 * 4 + Z[t % 4] as usize] = 1;",
    "tree by counted bits": """for l in 0..thread::blockDim_x().trailing_zeros() {
        let s = 2usize.pow(l); if t % (2 * s) == 0 { a[t] += a[t + s] } sync() }""",
    "a stride that doubles to a bound": """let mut s = 1; while s < m.min(64) {
        let at = 2 * s * t; if at + s < 64 { a[at] += a[at + s] } sync(); s *= 2 }""",
    "butterflies by a shift": """for l in 0..n { let s = 1 << l;
        if t & s == 0 { a[t] += a[t | s]; a[t | s] = 1 } sync() }""",
    "skip and step": """let mut x = shared::array::<u32, 4096>();
        for e in x[..m].iter_mut().skip(t).step_by(64) { *e = 0 }""",
    "long chunks": """let mut x = shared::array::<u32, 4096>();
        for chunk in x.chunks_mut(64) { chunk[t] = 0 }""",
    "a chunk a block": """let w = n as usize;
        for j in (b * w + t..m.min((b + 1) * w)).step_by(64) { out[j] = 1 }""",
    "a row sorted by each": "let mut x = shared::array::<[u32; 8], 64>(); x[t].sort_unstable();",
    "whole blocks return": "assert!(m % 64 == 0); if i >= m { return } sync();",
    "bits reversed": "a[((t as u32).reverse_bits() >> 26) as usize] = 1;",
    "divided": "let w = n as usize; if i / w < 9 { out[i % w * 9 + i / w] = 1 }",
    "a panic parts nobody": "assert!(data[i] > 0); a[t] = 1; sync(); out[i] = a[0];",
    "agreed by input": "a[t] = 1; if data[b] > 0 { sync(); out[i] = a[0] }",
    "agreed in shared memory": "if t == 0 { a[0] = data[i] } sync(); if a[0] > 0 { sync() }",
    "agreed by division": "if i / 64 < m && i / 256 > 2 { sync() }",
    "arms that meet": "if t < 3 || data[i] > 0 { a[t] = 1 } else { c[t] = 1 } sync();",
    "a private loop first": "for j in 0..data[i] { a[t] += j } sync(); out[i] = a[0];",
    "a lane a warp": "let v = warp::shuffle_xor(1, 1); if warp::lane_id() == 0 { a[t / 32] = v }",
    "unrelated recursion": "a[t] = fib(n);",
    "unrelated recursion by pointer": """#[derive(Clone, Copy)] struct Knot(fn(Knot));
        fn tie(knot: Knot) { (knot.0)(knot) } a[t] = 1; tie(Knot(tie));""",
    "unrelated unsafe": "a[t] = unsafe { *data.get_unchecked(i) };",
    "unrelated assembly": 'unsafe { ptx_asm!("mov.u32 %0, %%clock;", out("=r") a[t]) };',
}

REFUSED = {
    "reference kept across a barrier": (RACES, "let x = &mut a[t / 2]; sync(); *x = 1;"),
    "reference read late": (
        RACES,
        "c[t] = 1; sync(); let x = &c[0]; sync(); if t == 0 { "
        "put(&mut a[..], 0, *x) } out[i] = a[0];",
    ),
    "get_mut and a neighbour": (
        RACES,
        "let v = out[i + 1]; if let Some(x) = out.get_mut(thread::index_1d()) { *x = v }",
    ),
    "barrier between blocks": (RACES, "out[i] = 1; sync(); a[t] = out[i + 64];"),
    "moved": (RACES, "a[t] = 1; let x = a; out[i] = x[0];"),
    "swapped": (RACES, "a[t] = 1; core::mem::swap(&mut a, &mut c); out[i] = c[0];"),
    "swapped by some": (RACES, "if t == 5 { core::mem::swap(&mut a, &mut c) } a[t] = c[0];"),
    "contents swapped": (RACES, "core::mem::swap(&mut *a, &mut *c);"),
    "swapped in some rounds": (
        RACES,
        "for r in 0..n { c[t] = a[0]; if r % 3 == 0 { core::mem::swap(&mut a, &mut c) } }",
    ),
    "swapped twice a round": (
        RACES,
        "for _ in 0..n { c[t] = 1; sync(); out[i] = c[0]; for _ in 0..2 { "
        "core::mem::swap(&mut a, &mut c) } }",
    ),
    "captured": (RACES, "let mut set = |at| a[at] = 1; set(t); set(0);"),
    "reborrowed": (RACES, "a[t] = 1; let x = &mut a[1..]; if t < 63 { x[t] = 2 }"),
    "assigned whole": (RACES, "*a = [0; 64];"),
    "copied whole": (RACES, "a[t] = 1; let all = *a; out[i] = all[data[i] as usize];"),
    "in a helper": (RACES, "put(&mut a[..], t / 2, 1);"),
    "references that take turns": (
        RACES,
        "let (mut x, mut y) = (&mut a, &mut c); "
        "for r in 0..n { y[t] = x[0]; if r != 50 { sync() } (x, y) = (y, x) }",
    ),
    "a handle replaced through a reference": (
        RACES,
        "let mut x = scratch(); x[t] = 1; "
        "core::mem::swap(if n > 0 { &mut a } else { &mut c }, &mut x); out[i] = c[0];",
    ),
    "a constant table": (
        RACES,
        "const Z: [u8; 4] = [2, 0, 3, 2]; a[Z[t % 4] as usize + t / 4 * 4] = 1;",
    ),
    "a late shift": (RACES, "if n > 7 && (t << n) % 1024 == 0 { a[0] = 1 }"),
    "the first round and the second": (
        RACES,
        "let mut x = shared::array::<u32, 4096>(); "
        "for e in x[..m].iter_mut().skip(t).step_by(63) { *e = 0 }",
    ),
    "stretches that overlap": (DOUBT, "out[i * 8 + data[i] as usize % 9] = 1;"),
    "part of a block returns": (PARTS, "assert!(m % 32 == 0); if i >= m { return } sync();"),
    "a narrow cast": (RACES, "out[i as u8 as usize] = 1;"),
    "a cast to 32 bits": (RACES, "out[i as u32 as usize] = 1;"),
    "a product that wraps": (DOUBT, "if m > 0 { out[i * m] = 1 }"),
    "swapped through a cast": (
        RACES,
        """let (mut x, mut y) = (n as u8, i as u32); if i < 100000 { for r in 0..m {
        if r == 2 { out[y as usize] = 1 } (x, y) = (y as u8, x as u32); } }""",
    ),
    "partners": (DOUBT, "out[i] += out[i ^ m];"),
    "a stride of zero": (RACES, "out[i * n as usize] = 1;"),
    "a sign lost": (RACES, "a[(t as i32 - 32).unsigned_abs() as usize] = 1;"),
    "saturating": (RACES, "a[t.saturating_sub(1)] = 1;"),
    "a step that wraps": (
        RACES,
        "if b == 0 { let mut j = t as u8; while j < 250 { out[j as usize] = 1; j = "
        "j.wrapping_add(100) } }",
    ),
    "a late round": (RACES, "for r in 0..n { if r == 40 { a[0] = 1 } sync(); }"),
    "after the loop": (RACES, "for _ in 0..n { sync(); a[t] = 1; } out[i] = a[0];"),
    "a loop that may not run": (RACES, "a[t] = 1; for _ in 0..n { sync() } out[i] = a[0];"),
    "a barrier that may not run": (RACES, "a[t] = 1; if n > 0 { sync() } out[i] = a[0];"),
    "round an inner loop": (
        RACES,
        "for _ in 0..n { a[t] = 1; sync(); for _ in 0..m { sync() } out[i] = a[0]; }",
    ),
    "an inclusive run": (RACES, "for j in 0..=100 { out[i * 100 + j] = 1 }"),
    "tested at the bottom": (
        RACES,
        "let mut j = 0; loop { out[i * 100 + j] = 1; j += 1; if j > 100 { break } }",
    ),
    "before a panic": (DOUBT, 'if data[i] > 7 { a[0] = 1; panic!("bad") }'),
    "ordered only by the warp": (DOUBT, "a[t] = 1; warp::sync_mask(!0); out[i] = a[t ^ 1];"),
    "index from shared memory": (DOUBT, "c[t] = data[i]; a[c[t] as usize] = 1;"),
    "index from a shuffle": (DOUBT, "a[warp::shuffle_xor(t as u32, 1) as usize] = 1;"),
    "raw pointer": (DOUBT, "unsafe { *a.as_mut_ptr().add(t) = 1 }"),
    "raw pointer by a cast": (DOUBT, "let p = &mut a[t] as *mut u32; unsafe { *p = 1 }"),
    "unchecked array": (DOUBT, "unsafe { *a.get_unchecked_mut(t) = 1 }"),
    "unchecked slice": (DOUBT, "out[i] = 1; unsafe { *out.get_unchecked_mut(i) = 2 }"),
    "address as a number": (DOUBT, "out[i] = a.as_ptr() as usize as u32;"),
    "pointer from a number": (DOUBT, "out[i] = 1; unsafe { *(m as *mut u32) = 1 }"),
    "slice from raw parts": (
        DOUBT,
        "let mut x: DisjointSlice<u32> = unsafe { "
        "DisjointSlice::from_raw_parts(data.as_ptr().cast_mut(), m) }; x[i] = 1;",
    ),
    "assembly with an address": (
        DOUBT,
        'unsafe { ptx_asm!("st.shared.u32 [0], %0;", in("r") n) };',
    ),
    "picked from a list": (RACES, "let mut both = [a, c]; both[m][0] = 1;"),
    "a list with a wrong step": (RACES, "for s in [4, 3] { if t < 4 { a[t] += a[t + s] } sync() }"),
    "stored in memory": (DOUBT, "let mut x = [None, None]; x[m] = Some(&mut a[t]); x[0].take();"),
    "after a loop that LLVM skips": (
        DOUBT,
        "let mut k = 0; while k < m { k += 1 } if k > usize::MAX - 5 { out[0] = 1 }",
    ),
    "cluster barrier": (PARTS, "if t == 0 { cuda_device::cluster::cluster_sync() }"),
    "recursion": (DOUBT, "fill(&mut a[..], t);"),
    "recursive barrier": (DOUBT, "wait_for(t as u32);"),
    "recursive cluster barrier": (
        DOUBT,
        "fn f(n: u32) { if n > 99 { cuda_device::cluster::cluster_sync(); f(n / 2); f(n / 3) } }"
        "f(data[i]);",
    ),
    "pointers to an array's maker": (
        DOUBT,
        """fn other() -> shared::Array<u32, 64> { shared::array() }
        let makers = [scratch as fn() -> _, other]; let k = (n as usize).min(0);
        let (mut x, mut y) = (makers[k](), makers[k]()); x[t] = 1; y[63 - t] = 2;""",
    ),
    "function pointer": (DOUBT, "let f = [wait as fn(), nothing]; f[t % 2]();"),
    "two live handles": (DOUBT, "for _ in 0..n { let x = scratch(); c = a; a = x; c[t] = a[t]; }"),
    "barrier in a helper": (PARTS, "if t > 0 { wait() }"),
    "barrier in each arm": (PARTS, "if t < 32 { sync() } else { sync() }"),
    "barrier in a private loop": (PARTS, "for _ in 0..t { sync() }"),
    "barrier after a break": (PARTS, "for r in 0..m { if r == t { break } sync() }"),
    "barrier by a private count": (
        PARTS,
        "let mut r = 0; while r * r < i { r += 1 } if r > 2 { sync() }",
    ),
    "barrier by a finer division": (PARTS, "if i / 96 < m { sync() }"),
    "barrier by data": (PARTS, "if data[i] > 0 { sync() }"),
    "barrier after spinning": (PARTS, "if t == 0 { loop {} } sync();"),
    "barrier by a value gone private": (
        PARTS,
        "let mut s = 0; for _ in 0..n { if s > 0 { sync() } s = t }",
    ),
    "race in unsafe memory": (
        RACES,
        "static mut X: SharedArray<u32, 64> = SharedArray::UNINIT; unsafe { X[t] = 1; "
        "a[t] = X[0] }",
    ),
}


@pytest.mark.parametrize("name", PROVED)
def test_proved(name):
    codes, text = verdict(PROVED[name])
    assert not codes, text


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name):
    expected, body = REFUSED[name]
    codes, text = verdict(body)
    assert codes == expected, text


@pytest.mark.parametrize(
    ("expected", "requires", "body"),
    [
        ("", "", "let w = n as usize; if col < w { out[row * w + col] = 1 }"),
        (RACES, "", "let w = n as usize; if col <= w { out[row * w + col] = 1 }"),
        (RACES, "", "if col < m { out[row * m + col] = 1 }"),
        ("", "out.len() == n * m", "if row < n as usize && col < m { out[row * m + col] = 1 }"),
        (
            "",
            "n <= 1000",
            "if col < n as usize { out[(row as u32 * n + col as u32) as usize] = 1 }",
        ),
        ("", "", "let h = n as usize; if row < h && col < m && m < 999 { out[col * h + row] = 1 }"),
        (RACES, "", "out[col] = 1;"),
        (RACES, "", "a[t] = 1;"),
    ],
)
def test_rows_and_columns(expected, requires, body):
    codes, text = verdict(body, f"{PLANE}, requires = ({requires})" if requires else PLANE)
    assert codes == expected, text


def test_a_contract_on_the_whole_volume_bounds_a_batch():
    body = """let (z, w) = (thread::blockIdx_z() as usize, n as usize);
        if z < depth && row < m && col < w { out[(z * m + row) * w + col] = 1 }"""
    contract = "domain = 3, block = (16, 4, 1), requires = (out.len() >= depth * m * n)"
    assert verdict(body, contract, ", depth: usize")[0] == ""


def test_the_contract_can_rule_out_wrapping():
    assert verdict("out[i as u32 as usize] = 1;", f"{LINE}, coordinates = u32")[0] == ""


def test_atomics_elsewhere_need_no_proof():
    body = "a[t] = bins[data[i] as usize].fetch_add(1, Relaxed);"
    assert verdict(body, more=", bins: &[DeviceAtomicU32]")[0] == ""


def test_a_raw_parameter_may_overlap_a_slice_but_no_shared_array():
    assert verdict("out[i] = unsafe { *p };", more=", p: *const u32")[0] == DOUBT
    assert verdict("a[t] = unsafe { *p };", more=", p: *const u32")[0] == ""


def test_the_block_must_be_fixed():
    codes, text = verdict("a[t] = 1;", "domain = 1")
    assert codes == DOUBT and "no contract fixes its block" in text


def test_a_hard_case_ends_in_doubt():
    mix = "x = (x ^ (x >> 15)).wrapping_mul(0x2c1b3c6d); x = x.wrapping_add(x << 7);"
    assert (
        verdict(f"let mut x = i as u32; {mix * 4} if i < 1 << 32 {{ out[x as usize] = 1 }}")[0]
        == DOUBT
    )


def test_a_race_comes_with_a_panic_that_may_hide_it():
    _, text = verdict("for s in [32, 16] { if t <= s { a[t] += a[t + s] } sync() }")
    assert "both reach `a[16]`" in text and "thread 32 of block 0 panics here" in text


def test_a_race_is_shown_with_both_accesses_its_threads_and_its_element():
    _, text = verdict("a[t] = 1;\n if t == 9 { out[b] = a[40]; }")
    assert "threads 9 and 40 of one block both reach `a[40]`" in text
    assert "thread 40 writes it here" in text and "thread 9 reads it here" in text
    assert "sync_threads()" in text
