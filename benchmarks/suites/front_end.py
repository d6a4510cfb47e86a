"""The speed and memory of `check`, and how they grow, on generated crates.

Times are the processor time of the whole command, start-up included, so that other work on the
machine hardly moves them. Growth leaves start-up out, since it would flatter the ratio.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

from benchmarks.harness import process_cost, scratch
from benchmarks.report import Ratio

LINES = 10_000
SMALLEST = 51
"""Lines enough for one copy of either template, which loads all that it uses of the library."""
ROUNDS = 3

_MODULE = """\
pub mod part_$n {
    use core::ops::{Add, Mul};

    #[derive(Clone, Copy, PartialEq)]
    pub struct Pair<T> {
        pub x: T,
        pub y: T,
    }

    impl<T: Add<Output = T>> Add for Pair<T> {
        type Output = Self;
        fn add(self, other: Self) -> Self {
            Pair { x: self.x + other.x, y: self.y + other.y }
        }
    }

    pub enum Step {
        Scale(f32),
        Shift { by: Pair<f32> },
        Stop,
    }

    pub trait Norm {
        const BIAS: f32 = $n.0;
        fn norm(&self) -> f32;
    }

    impl Norm for Pair<f32> {
        fn norm(&self) -> f32 {
            (dot(*self, *self) + Self::BIAS).abs()
        }
    }

    fn dot<T: Copy + Add<Output = T> + Mul<Output = T>>(a: Pair<T>, b: Pair<T>) -> T {
        a.x * b.x + a.y * b.y
    }

    pub fn walk(steps: &[Step], trail: &mut [f32]) -> Option<f32> {
        let mut at = Pair { x: 1.0, y: $n.0 };
        for (slot, step) in trail.iter_mut().zip(steps) {
            at = match step {
                Step::Scale(k) if *k > 0.0 => Pair { x: at.x * k, ..at },
                Step::Shift { by } => at + *by,
                Step::Scale(_) | Step::Stop => break,
            };
            *slot = at.norm();
        }
        let first = *trail.first()?;
        Some(trail.iter().filter(|&&t| t > first).map(|t| t - first).sum())
    }
}
"""

_STRETCH = """\
    let row_$n = &mut data[$n % 7..];
    let mut best_$n = None;
    for (index, value) in row_$n.iter_mut().enumerate() {
        *value = value.wrapping_mul($n) ^ total;
        if *value > total { best_$n = Some(index); }
    }
    total += match best_$n {
        Some(index) => row_$n[index] >> 3,
        None => return total,
    };
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def _repeated(template: str, lines: int) -> str:
    copies = range(lines // template.count("\n"))
    return "".join(template.replace("$n", str(number)) for number in copies)


def many_items(lines: int) -> str:
    return _repeated(_MODULE, lines)


def one_function(lines: int) -> str:
    body = _repeated(_STRETCH, lines)
    return f"pub fn work(data: &mut [u32]) -> u32 {{\n    let mut total = 1;\n{body}    total\n}}\n"


def cost_of_checking(source: str) -> Cost:
    path = scratch() / "generated.rs"
    path.write_text(source)

    command = [sys.executable, "-m", "oxidec", "check", "--deny-warnings", str(path)]
    return min(Cost(*process_cost(command)) for _ in range(ROUNDS))


def _measure(name: str, generate: Callable[[int], str]) -> Iterator[Ratio]:
    sizes = (SMALLEST, SMALLEST + LINES // 10, SMALLEST + LINES)
    start_up, small, large = (cost_of_checking(generate(n)) for n in sizes)
    subject = f"`check`, {LINES:,} lines {name}"
    yield Ratio(f"{subject}: speed", LINES / large.seconds, "the goal", 1000, "lines/s", at_least=1)
    yield Ratio(f"{subject}: memory", large.megabytes, "the budget", 500, "MB", at_most=1)
    ours, tenth = (cost.seconds - start_up.seconds for cost in (large, small))
    yield Ratio(f"{subject}: growth", ours, "a tenth as long", tenth, "s", at_most=12)


def run() -> Iterator[Ratio]:
    yield from _measure("in many items", many_items)
    yield from _measure("in one function", one_function)
