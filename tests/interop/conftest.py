import shutil
from pathlib import Path

import pytest
from compiling import import_file

from oxidec.bindings import write_outputs
from oxidec.driver.build import build
from oxidec.driver.session import Options, Session
from oxidec.support.stack import run_deep


@pytest.fixture(scope="session")
def kernels_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("interop")
    source = shutil.copy(Path(__file__).with_name("interop_kernels.rs"), folder)
    write_outputs(run_deep(lambda: build(Session(str(source), Options()))).bundle, str(folder))
    return folder


@pytest.fixture(scope="session")
def kernels(kernels_folder):
    return import_file(kernels_folder / "interop_kernels.py")
