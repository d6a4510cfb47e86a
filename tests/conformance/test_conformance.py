"""The acceptance cases.

ui/       plain Rust; `//~ ERROR CODE` marks each line where rustc 1.95 reports an error
rules/    kernel rules; `//@ rejected: CODES`, `//@ warned: CODES`, `//@ says: REGEX`
eval/     `fn eval(u64) -> u64`, with the results of rustc's release build in NAME.expected
kernels/  a kernel, launched and compared with NumPy by `check(module, stream)` in NAME.py
"""

import re
from pathlib import Path

import numpy as np
import pytest
from compiling import diagnostics_of, import_file
from marked_errors import assert_marked_errors

from oxidec.diagnostics.formats import render_all
from oxidec.runtime import DeviceBuffer, LaunchConfig1D

HERE = Path(__file__).parent
DIRECTIVE = re.compile(r"^//@ (rejected|warned|says): (.+)$", re.MULTILINE)
EVAL_KERNEL = """
#[cuda_device::kernel]
#[cuda_device::launch_contract(domain = 1, block = (64, 1, 1))]
pub fn evaluate(x: &[u64], mut out: cuda_device::DisjointSlice<u64>) {
    if let Some((slot, index)) = out.get_mut_indexed() {
        *slot = eval(x[index.get()]);
    }
}
"""


def cases(folder):
    paths = sorted((HERE / folder).glob("*.rs"))
    return pytest.mark.parametrize("case", paths, ids=lambda path: path.stem)


def eval_inputs():
    """The edge values, then the splitmix64 stream from state 0."""
    values = [0, 1, 2, 3, 31, 32, 63, 64, 255, 256, 2**31 - 1, 2**31, 2**32 - 1, 2**32]
    values += [2**63 - 1, 2**63, 2**64 - 2, 2**64 - 1]
    for step in range(1, 257 - len(values)):
        z = step * 0x9E3779B97F4A7C15 % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        values.append(z ^ z >> 31)
    return np.array(values, np.uint64)


def words_of(diagnostic):
    labels = [label.text for label in diagnostic.labels]
    return " ".join([diagnostic.message, *labels, *map(words_of, diagnostic.children)])


@cases("ui")
def test_the_verdict_is_rustcs(case):
    source = case.read_text("utf-8")
    assert_marked_errors(source, diagnostics_of(source))


@cases("rules")
def test_kernel_rule(case):
    source = case.read_text("utf-8")
    found, directives = diagnostics_of(source), dict(DIRECTIVE.findall(source))
    codes = directives.get("rejected") or directives.get("warned")
    if codes is None:
        assert_marked_errors(source, found)
        return
    level = "error" if "rejected" in directives else "warning"
    assert any(
        each.level == level
        and (each.code or "").startswith(tuple(codes.split()))
        and re.search(directives.get("says", ""), words_of(each), re.IGNORECASE)
        for each in found
    ), render_all(found)


@cases("eval")
def test_the_result_is_rustcs(case, device, bindings):
    module = bindings(case.read_text("utf-8") + EVAL_KERNEL, fmad=False).load(device)
    stream = device.default_stream()
    x = DeviceBuffer.from_host(stream, eval_inputs())
    out = DeviceBuffer.zeroed(stream, 256, np.uint64)
    module.evaluate(stream, module.prepare_evaluate(LaunchConfig1D(4, 64)), x, out)
    got = [f"{value:016x}" for value in out.to_host(stream).tolist()]
    assert got == case.with_suffix(".expected").read_text().split()


@cases("kernels")
def test_the_kernel_agrees_with_numpy(case, device, bindings):
    module = bindings(case.read_text("utf-8")).load(device)
    import_file(case.with_suffix(".py")).check(module, device.default_stream())
