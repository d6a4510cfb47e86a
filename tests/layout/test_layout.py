"""Sizes, alignments and offsets: stated ones, and those of generated types against rustc."""

import random
import shutil
import subprocess

import pytest
from resolving import definition, load

from oxidec.mir.layout import concrete_env, layout_of
from oxidec.support.stack import run_deep
from oxidec.typeck.collect import type_of
from oxidec.typeck.traits import normalize

PRELUDE = """
use core::{cell::Cell, cmp::Ordering, mem::MaybeUninit, num::*, ptr::NonNull};
enum Void {}
"""
LEAVES = """u8; u16; u32; u64; i128; f32; bool; char; (); Void; &'static u8; &'static [u8]; fn();
*const u8; *const dyn Send; NonZeroU32; NonNull<u8>; Cell<bool>; Ordering; MaybeUninit<bool>"""


def layouts(items, names):
    crate = load(PRELUDE + items)
    types = (normalize(type_of(definition(crate, name)), concrete_env()) for name in names)
    return run_deep(lambda: [layout_of(ty) for ty in types])


@pytest.mark.parametrize(
    ("item", "size", "align", "offsets"),
    [
        ("struct T(u8, u32, u16);", 8, 4, (6, 0, 4)),
        ("#[repr(C)] struct T(u8, u32, u16);", 12, 4, (0, 4, 8)),
        ("#[repr(C, packed(2))] struct T(u8, u64);", 10, 2, (0, 2)),
        ("#[repr(align(64))] struct T(u8);", 64, 64, (0,)),
        ("struct T(u8, i128);", 32, 16, (16, 0)),
        ("union T { a: [u8; 5], b: u32 }", 8, 4, (0, 0)),
        ("type T = Option<Option<Option<bool>>>;", 1, 1, ()),
        ("type T = Option<Cell<bool>>;", 2, 1, ()),
        ("type T = Option<NonNull<[u8]>>;", 16, 8, ()),
        ("type T = Result<u32, Void>;", 4, 4, ()),
        ("enum T { A(u32, bool), B(u16), C }", 8, 4, ()),
        ("#[repr(C)] enum T { A(u8), B(u64) }", 16, 8, ()),
        ("enum T { A = -1, B = 128 }", 2, 2, ()),
    ],
)
def test_layout(item, size, align, offsets):
    (layout,) = layouts(item, ["T"])
    assert (layout.size, layout.align, layout.offsets) == (size, align, offsets)


def random_type(rng, earlier, depth=0):
    def inner():
        return random_type(rng, earlier, depth + 1)

    form = rng.randrange(10) if depth < 3 else 0
    if form < 5 or not earlier:
        return rng.choice(LEAVES.split(";"))
    if form < 7:
        return rng.choice(earlier[-30:])
    if form == 7:
        return rng.choice([f"Option<{inner()}>", f"Result<{inner()}, {inner()}>"])
    return f"[{inner()}; {rng.randrange(4)}]" if form == 8 else f"({inner()}, {inner()}, {inner()})"


def random_item(rng, name, earlier):
    """Its source, and the number of its fields whose offsets can be asked for."""

    def fields(count):
        return "(" + "".join(f"{random_type(rng, earlier)}," for _ in range(count)) + ")"

    if rng.randrange(2):
        count = rng.randrange(6)
        return f"{rng.choice(['', '', '#[repr(C)]'])} struct {name}{fields(count)};", count
    variants = [f"V{n}{fields(rng.randrange(3))}" for n in range(rng.randrange(1, 5))]
    repr_ = rng.choice(["", "", "", "", "#[repr(C)]", "#[repr(u16)]"])
    return f"{repr_} enum {name} {{ {', '.join(variants)} }}", 0


@pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
def test_generated_types_agree_with_rustc(tmp_path):
    rng, names, items, prints = random.Random(0), [], "", ""
    for name in (f"T{number}" for number in range(300)):
        item, count = random_item(rng, name, names)
        names.append(name)
        items += item + "\n"
        offsets = "".join(f"core::mem::offset_of!({name}, {field})," for field in range(count))
        prints += f"show(&[size_of::<{name}>(), align_of::<{name}>(), {offsets}]);\n"
    main = f'fn show(numbers: &[usize]) {{ println!("{{numbers:?}}") }} fn main() {{ {prints} }}'
    (tmp_path / "main.rs").write_text(PRELUDE + items + main)
    subprocess.run(["rustc", "--edition=2021", "-Awarnings", "main.rs"], cwd=tmp_path, check=True)
    expected = subprocess.check_output([tmp_path / "main"], text=True).splitlines()
    assert [str([t.size, t.align, *t.offsets]) for t in layouts(items, names)] == expected
