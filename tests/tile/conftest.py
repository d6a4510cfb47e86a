import pytest

from oxidec.runtime import Context, DeviceError

ON_GPU = [pytest.param(target, marks=pytest.mark.gpu) for target in ("sm_80", "sm_90a")]


@pytest.fixture(params=["cpu", *ON_GPU])
def place(request):
    """A device, and the target whose lowering is to run on it."""
    if request.param == "cpu":
        return None, "cpu"
    try:
        device = Context("cuda")
    except DeviceError as error:
        pytest.skip(f"needs a GPU: {error}")
    if request.param == "sm_90a" and device.compute_capability() != (9, 0):
        pytest.skip("needs a Hopper GPU")
    return device, request.param
