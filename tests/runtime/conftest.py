import pytest
from runtime import handmade

from oxidec.runtime import Context, DeviceError
from oxidec.runtime.cpu_device import CpuDevice


@pytest.fixture
def compilations(monkeypatch, tmp_path):
    """Replaces the compiler with Python kernels, and lists what it was asked to compile."""
    asked = []

    def compile_instance(self, bundle, kernel, generic_args):
        asked.append((kernel.name, *generic_args))
        return handmade.compile_instance(kernel, generic_args)

    monkeypatch.setenv("OXIDEC_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("OXIDEC_SANITIZE", raising=False)
    monkeypatch.setattr(CpuDevice, "compile", compile_instance)
    monkeypatch.setattr("oxidec.cpu.load", handmade.PythonKernels)
    monkeypatch.setattr("oxidec.cpu.host_description", lambda: "a CPU")
    return asked


@pytest.fixture
def kernels(tmp_path, compilations):
    return handmade.build(tmp_path)


@pytest.fixture
def gpu():
    try:
        context = Context("cuda")
    except DeviceError as error:
        pytest.skip(f"needs a GPU: {error}")
    if context.compute_capability() < (9, 0):
        pytest.skip("the handwritten PTX needs compute capability 9.0")
    return context


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def context(request):
    return Context("cpu") if request.param == "cpu" else request.getfixturevalue("gpu")


@pytest.fixture
def stream(context):
    return context.default_stream()


@pytest.fixture
def module(kernels, context):
    return kernels.load(context)
