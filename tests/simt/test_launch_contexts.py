"""A kernel that is called runs in its caller's launch, which must suit its launch context."""

import pytest
from compiling import build_bindings, errors_of

from oxidec.runtime import Context, LaunchConfig
from oxidec.runtime.errors import InstanceError

SOURCE = """
use cuda_device::{{kernel, launch_contract, thread}};

#[kernel(launch_context = lc)]
#[launch_contract(domain = 1, block = (64, 1, 1), coordinates = u32)]
pub fn inner(n: u32) {{ assert!(thread::index_1d_u32(lc).get() < n) }}

#[kernel]
{contract}
pub fn outer(n: u32) {{ {body} }}
"""
SUITED = "#[launch_contract(domain = 1, block = (32, 1, 1), coordinates = u32)]"
WIDE = "#[launch_contract(domain = 1, block = (64, 1, 1))]"
PLANE = "#[launch_contract(domain = 2, block = (8, 8, 1), coordinates = u32)]"


@pytest.mark.parametrize(
    ("contract", "body", "codes"),
    [
        (SUITED, "inner(n)", []),
        (PLANE, "assert!(n > 0)", []),
        (WIDE, "inner(n)", ["OX0103"]),
        (PLANE, "inner(n)", ["OX0103"]),
        ("", "inner(n)", ["OX0103"]),
        (PLANE, "let call: fn(u32) = inner; call(n)", ["OX0103"]),
        (PLANE, "thread::index_1d_u32(thread::__launch_context());", ["OX0103"]),
    ],
)
def test_the_launched_kernel_must_meet_each_context_that_it_reaches(contract, body, codes):
    found = errors_of(SOURCE.format(contract=contract, body=body))
    assert [each.code for each in found] == codes


def test_an_instance_that_is_compiled_on_first_use_must_meet_it_too(tmp_path):
    source = SOURCE.format(contract=PLANE, body="inner(n + N)")
    context = Context("cpu")
    module = build_bindings(source.replace("outer(", "outer<const N: u32>("), tmp_path).load(
        context
    )
    with pytest.raises(InstanceError, match="OX0103"):
        module.unsafe.outer(context.default_stream(), LaunchConfig((1, 1, 1), (8, 8, 1)), 99, N=1)
