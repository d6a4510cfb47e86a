import shutil
import struct
import subprocess

import pytest

from oxidec.bundle.manifest import PanicSite
from oxidec.runtime.panics import read_panic
from oxidec.runtime.rust_format import format_message


def f32(value):
    return "f32", int.from_bytes(struct.pack("<f", value), "little")


def f64(value):
    return "f64", int.from_bytes(struct.pack("<d", value), "little")


CASES = [
    ("{{{}}}", "-1i8", ("i8", 255), "{-1}"),
    ("{:#06x}", "-1i8", ("i8", 255), "0x00ff"),
    ("{:#b}", "5u8", ("u8", 5), "0b101"),
    ("{:X?}", "171u8", ("u8", 171), "AB"),
    ("{:+05}", "42u32", ("u32", 42), "+0042"),
    ("{:*^7}", "42u32", ("u32", 42), "**42***"),
    ("{:e}", "1200u32", ("u32", 1200), "1.2e3"),
    ("{:e}", "0u32", ("u32", 0), "0e0"),
    ("{}", "u128::MAX", ("u128", 2**128 - 1), str(2**128 - 1)),
    ("{}", "0.1f32", f32(0.1), "0.1"),
    ("{}", "1e20f32", f32(1e20), "100000000000000000000"),
    ("{}", "-0.0f64", f64(-0.0), "-0"),
    ("{:?}", "3f32", f32(3), "3.0"),
    ("{:?}", "1e-4f32", f32(1e-4), "0.0001"),
    ("{:?}", "1.5e-7f64", f64(1.5e-7), "1.5e-7"),
    ("{:?}", "1e16f64", f64(1e16), "1e16"),
    ("{:08.2}", "-2.5f64", f64(-2.5), "-0002.50"),
    ("{:.1E}", "1234.5f64", f64(1234.5), "1.2E3"),
    ("{:+}", "f32::NAN", f32(float("nan")), "NaN"),
    ("{:5}", "f64::NEG_INFINITY", f64(float("-inf")), " -inf"),
    ("{:6}|", "true", ("bool", 1), "true  |"),
    ("{:?}", r"'\''", ("char", 39), r"'\''"),
    ("{:>4.2}", '"héllo"', ("str", "héllo"), "  hé"),
    ("{:?}", r'"a\"\n"', ("str", 'a"\n'), r'"a\"\n"'),
]


@pytest.mark.parametrize(("template", "rust", "value", "expected"), CASES)
def test_formatting(template, rust, value, expected):
    assert format_message(template, [value]) == expected


@pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
def test_rustc_prints_the_same(tmp_path):
    prints = "".join(f'println!("{template}", {rust});' for template, rust, _, _ in CASES)
    (tmp_path / "main.rs").write_text(f"fn main() {{ {prints} }}", "utf-8")
    subprocess.run(["rustc", "main.rs"], cwd=tmp_path, check=True)
    printed = subprocess.check_output(tmp_path / "main", encoding="utf-8")
    assert printed.splitlines() == [expected for *_, expected in CASES]


def test_a_record_takes_its_place_from_the_caller():
    kinds = ("str", "opaque", "i128", "usize", "usize", "f32")
    sites = [PanicSite("core.rs", 1, 1, "{}: {:?} {} {:*.*}", kinds), PanicSite("k.rs", 7, 9, "")]
    words = struct.pack("<IIqqQQf4x", 3, 100, -5, -1, 6, 1, 2.25)
    record = (struct.pack("<III4x", 2, 0, 1) + words).ljust(100, b"\0") + b"bad news"
    assert str(read_panic(record, sites)) == "k.rs:7:9: bad: .. -5    2.2"
    assert read_panic(bytes(4096), sites) is None
