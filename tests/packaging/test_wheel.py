"""The wheel works by itself, and so does a user's wheel that carries kernels."""

import os
import shutil
import zipfile

import pytest
from compiling import ROOT, python


def unpacked_wheel(project, target):
    done = python("-m", "build", "--wheel", "--no-isolation", "-o", project / "dist", project)
    assert done.returncode == 0, done.stderr
    (wheel,) = (project / "dist").glob("*.whl")
    zipfile.ZipFile(wheel).extractall(target)


def test_wheels_build_and_run_outside_the_checkout(tmp_path):
    pytest.importorskip("build")
    site, project, cache = tmp_path / "site", tmp_path / "oxidec", tmp_path / "cache"
    shutil.copytree(
        ROOT / "oxidec", project / "oxidec", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / name, project)
    unpacked_wheel(project, site)

    user = shutil.copytree(ROOT / "examples/packaged", tmp_path / "user")
    settings = {"env": os.environ | {"PYTHONPATH": str(site), "OXIDEC_CACHE_DIR": str(cache)}}
    built = python("-m", "oxidec", "build", "fast_math/kernels.rs", cwd=user, **settings)
    assert built.returncode == 0, built.stderr
    assert not list(cache.glob("library-*")) + list(cache.glob("grammar-*"))
    unpacked_wheel(user, site)

    script = """
import numpy, fast_math, oxidec
values = numpy.arange(4, dtype="float32")
fast_math.square(values)
print(values, oxidec.__file__)
"""
    done = python("-c", script, cwd=site, **settings)
    assert done.stdout.strip() == f"[0. 1. 4. 9.] {site / 'oxidec/__init__.py'}", done.stderr
