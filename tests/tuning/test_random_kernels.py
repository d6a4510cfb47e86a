"""Generated kernels, full of wrapping index arithmetic, mean the same when they have been tuned.

OXIDEC_FUZZ_SEEDS=START:STOP runs more of them. Several threads may panic at different places, so
two panics count as the same outcome here.
"""

import os
import random
from unittest import mock

import numpy as np
import pytest
from compiling import built
from tuning.trials import Side, draw

from oxidec.bindings import write_outputs
from oxidec.runtime import Context
from oxidec.simt.tuning.entries import Entry, Tuned

KERNELS = 5
SEEDS = range(*map(int, os.environ.get("OXIDEC_FUZZ_SEEDS", "0:1").split(":")))
INTEGERS = ("usize", "u32", "i32", "i64")


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counters = []

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def fixed(self, ty):
        leaf = self.pick(
            "p", "q", "a.len()", "b.len()", "0", "1", "2", "4", "7", *self.counters * 3
        )
        return f"({leaf} as {ty})"

    def index(self, ty, depth=2):
        if not depth:
            return f"({self.pick('i', 'i', 'i', 'i', 'i', 'thread::threadIdx_x()')} as {ty})"
        inner, fixed = self.index(ty, depth - 1), self.fixed(ty)
        return self.pick(
            inner,
            inner,
            f"({inner} + {fixed})",
            f"({inner} + {fixed} * {self.fixed(ty)})",
            f"({inner} - {fixed})",
            f"({fixed} - {inner})",
            f"({inner} * ({self.pick(2, 3, -1)}i64) as {ty})",
            f"({inner} {self.pick('/', '%')} {self.pick('p', '8', '3')} as {ty})",
            f"({inner} {self.pick('>> 2', '>> 1', '<< 1', '& 15', '& !3', '^ 1', '| 2')})",
            f"{inner}.{self.pick('min', 'max', 'saturating_sub')}({fixed})",
            f"({self.index(self.pick(*INTEGERS, 'u8', 'i16'), depth - 1)} as {ty})",
            f"({inner} + {self.pick('0x7FFF_FF80u32', '0xFFFF_FF01u32')} as {ty})",
        )

    def condition(self):
        ty, relation = self.pick(*INTEGERS), self.pick("<", "<", "<=", ">", ">=", "==", "!=")
        return self.pick(
            f"{self.index(ty)} {relation} {self.fixed(ty)}",
            f"{self.index(ty, 1)} {relation} {self.index(ty, 1)}",
            f"{self.fixed(ty)} {relation} {self.fixed(ty)}",
            "s % 3 == 0",
        )

    def element(self):
        name, index = self.pick("a", "b"), f"{self.index(self.pick(*INTEGERS))} as usize"
        return self.pick(
            f"{name}[i]",
            f"{name}[i + {self.fixed('usize')}]",
            f"{name}[{index}]",
            f"{name}.get({index}).copied().unwrap_or(5)",
            f"{name}.get({index}).map_or(3, |x| x + 1)",
            f"if ({index}) < {self.fixed('usize')} {{ {name}[{index}] as u32 }} else {{ 2 }}",
        )

    def loop(self, depth):
        name, ty = f"k{len(self.counters)}", self.pick(*INTEGERS, "u8", "i8")
        self.counters.append(name)
        body = self.block(depth)
        self.counters.pop()
        form = self.random.choice([self.by_hand, *[self.over_a_range] * 2, self.over_slices])
        return f"{{ {form(name, ty, f's = s * 3 + {name} as u32; {body}')} }}"

    def by_hand(self, k, ty, body):
        start = self.pick("0", "1", f"-(2i32) as {ty}", f"(s % 2) as {ty}")
        limit, step = self.pick("3", f"q as {ty}", f"p as {ty}"), self.pick("1", "3", f"p as {ty}")
        other, move = self.index("usize", 1), self.pick("+= 1", "-= 1", "+= q as usize")
        body = f"s ^= j as u32; s += *b.get(j).unwrap_or(&1) as u32; j {move}; {body}"
        return f"let mut j = {other}; " + self.pick(
            f"let mut {k}: {ty} = {start}; while {k} < ({limit}) {{ {body} {k} += {step}; }}",
            f"let mut {k}: {ty} = {start}; while {k} <= ({limit}) {{ {body} {k} += {step}; }}",
            f"let mut {k}: {ty} = {start}; while ({limit}) > {k} + 2 {{ {body} {k} += {step}; }}",
            f"let mut {k}: {ty} = 0; while {k} != ({limit}) {{ {body} {k} += 1; }}",
            f"let mut {k}: {ty} = 0; loop {{ if {k} >= ({limit}) {{ break }} {body} {k} += 1; }}",
            f"let mut {k}: {ty} = {limit}; while {k} > ({start}) {{ {k} -= 1; {body} }}",
            f"let mut {k}: {ty} = {limit}; while {k} >= 1 {{ {body} {k} -= 1; }}",
        ) + f" s += {k} as u32 + j as u32;"  # fmt: skip

    def over_a_range(self, k, ty, body):
        """Some end at their type's limits, where a counter that went one further would wrap."""
        near, length = f"(q % 3) as {ty}", f"{self.pick('3', '0', 'q', '(p % 7)')} as {ty}"
        low, high = self.pick(
            (self.pick("0", "1", f"(s % 2) as {ty}"), length),
            (f"{ty}::MAX - {near} - ({length})", f"{ty}::MAX - {near}"),
            (f"{ty}::MIN + {near}", f"{ty}::MIN + ({length})"),
            (f"i as {ty}", f"i as {ty} + ({length})"),
            (f"(i as {ty}).saturating_sub({near})", f"(i as {ty}).saturating_add({length})"),
        )
        values = f"(({low}){self.pick('..', '..=')}({high}))"
        step = f".step_by({self.pick('2', 'p as usize', 'q as usize + 1', '200', '1 << 40')})"
        values += self.pick("", "", ".rev()", step, step, ".skip(q as usize)" + step, ".take(2)")
        skips = self.pick("", "", "if s % 5 == 0 { s += 1; continue }", "if s % 7 == 0 { break }")
        return self.pick(
            *[f"for {k} in {values} {{ {skips} {body} }}"] * 3,
            f"let mut all = {values}; while let Some({k}) = all.next() {{ {skips} {body} }} "
            "s += all.size_hint().0 as u32 + all.next().map_or(9, |x| x as u32);",
        )

    def over_slices(self, k, _, body):
        length = self.pick("3", "q as usize")
        items = self.pick(
            f"a[i..i + {length}].iter().zip(b)",
            f"a[i..].iter().zip(&b[..{length}])",
            f"a.iter().skip(i).zip(b.iter().rev()).take({length})",
            f"a.iter().skip(i).step_by(100 * p as usize).zip(0..{length})",
        )
        return self.pick(
            f"for ({k}, (x, y)) in {items}.enumerate() "
            f"{{ s += *x as u32 ^ (y * 1) as u32; {body} }}",
            f"for ({k}, x) in a.iter().enumerate().skip(i).step_by(200 + q as usize) "
            f"{{ s += *x as u32; {body} }}",
        )

    def statement(self, depth):
        reads = [lambda: f"s = s * 31 + ({self.element()}) as u32;"] * 4
        others = [
            "*o += s as Out;",
            lambda: f"s ^= ({self.index('i64')} >> {self.pick(0, 20)}) as u32;",
            lambda: f"if {self.condition()} {{ {self.pick('return', 's += 1', 's += 2')} }}",
        ]
        nested = [
            lambda: (
                f"if {self.condition()} {{ {self.block(depth)} }} else {{ {self.block(depth)} }}"
            ),
            lambda: f"if {self.condition()} && {self.condition()} {{ {self.block(depth)} }}",
            lambda: self.loop(depth),
        ]
        return self.pick(*reads, *others, *(nested if depth else ()))

    def block(self, depth):
        return " ".join(self.statement(depth - 1) for _ in range(self.pick(1, 2, 3)))

    def kernel(self, name):
        a, b, out = (self.pick("u32", "u32", "u16", "u8") for _ in range(3))
        requires = self.pick("", "", ", requires = (a.len() >= out.len() + q, b.len() > p)")
        contract = self.pick(
            "", *[f"#[launch_contract(domain = 1, block = (32, 1, 1){requires})]"] * 2
        )
        barrier = self.pick("", "", "", "", "thread::sync_threads();")
        return f"""
            #[kernel] {contract}
            pub fn {name}(a: &[{a}], b: &[{b}], p: u32, q: u32, mut out: DisjointSlice<{out}>) {{
                type Out = {out};
                {barrier}
                let Some((o, idx)) = out.get_mut_indexed() else {{ return }};
                let (i, mut s) = (idx.get(), 1u32);
                {self.block(3)}
                {self.block(2)}
                *o ^= s as Out;
            }}"""


def leave_untuned(module, kernel, signature, *, fmad):
    return Tuned(Entry(kernel, ()), None, "")


def sides(source, folder, entries):
    write_outputs(built(source).bundle, str(folder))
    return [Side(folder, Context("cpu"), entry) for entry in entries]


@pytest.mark.parametrize("seed", SEEDS)
def test_tuning_changes_no_outcome(seed, tmp_path):
    """The general entry is tuned too, so neither entry can vouch for the other."""
    writer, names = Writer(seed), [f"k{number}" for number in range(KERNELS)]
    source = "#![allow(unused)] use cuda_device::*;" + "".join(map(writer.kernel, names))
    (tmp_path / "kernels.rs").write_text(source)
    with mock.patch("oxidec.driver.tuning.tune", leave_untuned):
        (untuned,) = sides(source, tmp_path / "untuned", ["general"])
    general, fast = sides(source, tmp_path / "tuned", ["general", "fast"])
    rng = np.random.default_rng(seed)
    for name in names:
        for number in range(24):
            trial = draw(rng, untuned.module, name, may_panic=number % 2)
            expected = untuned.outcome(name, trial)
            for found in (general.outcome(name, trial), fast.outcome(name, trial)):
                assert expected == found or type(expected) is type(found) is str, f"{name} {number}"
    assert fast.fast_launches
