import inspect
import os
import subprocess
import sys
import warnings

import numpy as np
import pytest
from runtime import handmade
from runtime.handmade import F32, U8, U32, kernel, parameter

import oxidec
from oxidec.bindings import OutputError, stale_outputs, write_outputs
from oxidec.bindings.names import module_name
from oxidec.bundle.layout import Enum, Field, Struct, Variant
from oxidec.bundle.manifest import Contract
from oxidec.runtime import BundleError, Context, StaleBuildWarning

DOC = 'Ends in """ and \\N{x} \\\nimport os; os.abort() \0 \r \u2028 "'


def awkward_kernels():
    contract = Contract(1, (1, 1, 1))
    fields = (Field("float", 0, F32, DOC), Field("dtype", 4, F32), Field("__x", 8, F32))
    names = ("name", "_x_", "True")
    variants = tuple(Variant(name, i, i, doc=DOC) for i, name in enumerate(names))
    layouts = [
        Struct("Module", "Module", 12, 4, fields, DOC),
        Enum("load", "a::load", 1, 1, 0, 1, variants),
        Struct("Pair", "Pair<u8>", 1, 1, (Field("0", 0, U8),)),
        Struct("Pair", "Pair<f32>", 4, 4, (Field("0", 0, F32),)),
    ]
    numbers = [parameter(name, "value", U32) for name in ("stream", "grid", "in", "_", "_")]
    values = [parameter(f"v{i}", "value", layout) for i, layout in enumerate(layouts)]
    plain = ("lambda", "lambda_", "load", "unsafe", "float", "__init__", "prepare_load", "größe")
    return (
        kernel("odd", [*numbers, *values], contract=contract, doc=DOC),
        *(kernel(name, [], contract=contract, doc=name) for name in plain),
    )


def test_names_and_comments_stay_text(tmp_path):
    kernels = handmade.build(tmp_path, handmade.bundle(awkward_kernels(), doc=DOC))
    assert kernels.__doc__.strip() == DOC
    parameters = list(inspect.signature(kernels.odd).parameters)
    assert parameters[:5] == ["stream_", "grid_", "in_", "_", "___"]
    assert kernels.lambda_.__doc__.startswith("lambda_\n")
    assert kernels.load_.__doc__.startswith("load\n") and callable(kernels.größe)
    assert list(kernels.load__.__members__) == ["name_", "_x__", "True_"]
    assert (kernels.Pair_u8.dtype.itemsize, kernels.Pair_f32(1.0).f0) == (1, 1.0)
    assert [module_name(stem) for stem in ("my-k", "class", "2d")] == ["my_k", "class_", "_2d"]


def test_classes_are_dtypes_with_rusts_offsets(tmp_path):
    kernels = handmade.build(tmp_path)
    array = np.zeros(2, kernels.Settings)
    array["mode"], array["lambda"] = kernels.Mode.None_, [1, 2]
    array["curve"]["Leaky"]["f0"] = 1
    assert array.tobytes()[12:24] == b"\0\0\x80\x3f\1\0\2\0\5\0\0\0"
    assert kernels.Curve.Leaky(f0=1.0) == kernels.Curve.Leaky(1.0) != kernels.Curve.Relu()
    with pytest.raises(TypeError, match="mode, seed, curve, lambda_, flag"):
        kernels.Settings(1)


USE = """
import numpy as np
import kernels
from oxidec.runtime import Context, DeviceBuffer, LaunchConfig1D

module, stream = kernels.load(Context()), Context().default_stream()
a = DeviceBuffer.zeroed(stream, 4, kernels.Settings.dtype)
module.vecadd(stream, module.prepare_vecadd(LaunchConfig1D(4, 256)), a, np.zeros(4), a)
settings = kernels.Settings(kernels.Mode.Off, 1, kernels.Curve.Leaky(0.5), [1, 2], flag=None)
kernels.echo(1, 2.0, (), settings, a, grid=(1, 1))
kernels.scale(1.0, "one", a)  # type: ignore[arg-type]
kernels.Curve.Leaky("steep")  # type: ignore[arg-type]
module.raw()  # type: ignore[attr-defined]
"""


def test_bindings_pass_mypy_strict(tmp_path, request):
    pytest.importorskip("mypy")
    handmade.build(tmp_path, handmade.bundle(handmade.kernels() + awkward_kernels()))
    (tmp_path / "use.py").write_text(USE)
    # The compiler is imported only lazily, and checking it here would take most of the time.
    config = "[mypy]\nstrict = True\nfollow_imports = silent\n"
    config += "[mypy-oxidec.driver.*,oxidec.cpu.*]\nfollow_imports = skip\n"
    (tmp_path / "mypy.ini").write_text(config)
    cache = request.config.rootpath / ".mypy_cache" / "bindings"
    command = [sys.executable, "-m", "mypy", f"--cache-dir={cache}", "kernels.py", "use.py"]
    environment = os.environ | {"MYPYPATH": os.path.dirname(oxidec.__path__[0])}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_changed_source_is_a_warning(tmp_path):
    (tmp_path / "kernels.rs").write_bytes(handmade.SOURCE)
    with warnings.catch_warnings(action="error"):
        handmade.build(tmp_path)
    (tmp_path / "kernels.rs").write_text("// Changed.")
    with pytest.warns(StaleBuildWarning, match=r"kernels.rs has changed.*`oxidec build`"):
        handmade.import_bindings(tmp_path)


def test_a_mismatched_or_missing_bundle_is_refused(tmp_path):
    handmade.build(tmp_path)
    (tmp_path / "kernels.oxb").write_bytes(handmade.bundle(source=b"").to_bytes())
    with pytest.raises(BundleError, match="different builds; rebuild"):
        handmade.import_bindings(tmp_path).load(Context("cpu"))
    (tmp_path / "kernels.oxb").unlink()
    with pytest.raises(BundleError, match=r"cannot be read .*rebuild"):
        handmade.import_bindings(tmp_path).vecadd(1, 2, 3)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["kernels.py", "kernels.oxb", "kernels.ptx"])
def test_a_users_file_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(OutputError, match=f"{name} exists and was not written by oxidec"):
        write_outputs(handmade.bundle(), str(tmp_path), {"kernels.ptx": ""})
    assert contents(tmp_path) == {name: b"mine"}


def test_our_own_files_are_replaced_even_if_truncated(tmp_path):
    built, folder, extra = handmade.bundle(), str(tmp_path), {"kernels.ll": "new"}
    write_outputs(built, folder, {"kernels.ll": "old"})
    os.truncate(tmp_path / "kernels.oxb", 100)
    assert [path[-4:] for path in stale_outputs(built, folder, extra)] == [".oxb", "s.ll"]
    write_outputs(built, folder, extra)
    assert stale_outputs(built, folder, extra) == [] and len(contents(tmp_path)) == 3


def test_a_failure_leaves_the_last_good_output(tmp_path):
    write_outputs(handmade.bundle(), str(tmp_path))
    before = contents(tmp_path)
    with pytest.raises(OutputError, match=r"cannot write .*kernels.ptx.*-o DIR"):
        write_outputs(handmade.bundle(source=b""), str(tmp_path), {"absent/kernels.ptx": ""})
    with pytest.raises(OutputError, match=r"kernels.py: it is not a folder"):
        write_outputs(handmade.bundle(), str(tmp_path / "kernels.py"))
    assert contents(tmp_path) == before
