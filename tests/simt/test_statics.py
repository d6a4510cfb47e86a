"""A static is one variable, whichever kernels reach it and however they are compiled."""

import numpy as np
import pytest
from compiling import build_bindings, built

from oxidec.runtime import DeviceBuffer, LaunchConfig
from oxidec.runtime.errors import InstanceError

SOURCE = """
use cuda_device::atomic::{AtomicOrdering::Relaxed, DeviceAtomicU32};
use cuda_device::{kernel, ptx_asm, warp};

static HITS: DeviceAtomicU32 = DeviceAtomicU32::new(5);
static mut TABLE: [u32; 4] = [10, 11, 12, 13];

#[kernel] pub fn add<const N: u32>() { HITS.fetch_add(N, Relaxed); }
#[kernel] pub fn read(out: &mut [u32]) { out[0] = HITS.load(Relaxed) }
#[kernel] pub unsafe fn look_up<const AT: usize>(out: &mut [u32]) { out[0] = unsafe { TABLE[AT] } }
#[kernel] pub unsafe fn needs_a_gpu() { unsafe { ptx_asm!("membar.gl;") } }
"""
ONE_THREAD = LaunchConfig((1, 1, 1), (1, 1, 1))


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    return build_bindings(SOURCE, tmp_path_factory.mktemp("statics"), instances=("add<2>",))


def test_instances_built_ahead_share_a_static_and_others_are_refused(kernels, device):
    module, stream = kernels.load(device).unsafe, device.default_stream()
    out = DeviceBuffer.zeroed(stream, 1, np.uint32)
    module.add(stream, ONE_THREAD, N=2)
    module.read(stream, ONE_THREAD, out)
    assert out.to_host(stream)[0] == 7
    with pytest.raises(
        InstanceError, match=r"`add<3>` shares the static `kernels::HITS` with `add"
    ):
        module.add(stream, ONE_THREAD, N=3)


def test_a_static_that_is_only_read_suits_any_instance(kernels, device):
    module, stream = kernels.load(device).unsafe, device.default_stream()
    out = DeviceBuffer.zeroed(stream, 1, np.uint32)
    for at in (1, 3):
        module.look_up(stream, ONE_THREAD, out, AT=at)
        assert out.to_host(stream)[0] == 10 + at


def test_kernels_that_share_a_static_share_the_newer_target():
    newer = "#[kernel] pub fn elect() { HITS.store(warp::elect_sync(1).0, Relaxed) }"
    bundle = built(SOURCE + newer).bundle

    def targets(name):
        return {entry.target for entry in bundle.kernel(name).instances[0].entries}

    assert (targets("elect"), targets("read")) == ({"sm_90a"}, {"sm_80", "sm_90a"})
    assert targets("needs_a_gpu") == {"sm_80"}
