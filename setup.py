"""Puts the parser's tables and the resolved library in the wheel, so no first run builds them."""

import os
import subprocess
import sys

from setuptools import setup
from setuptools.command.build_py import build_py

FILL_CACHE = """
import sys
sys.path.insert(0, sys.argv[1])
from oxidec.resolve.library import library_crate, library_names
for name in library_names():
    library_crate(name)
"""


class BuildWithCache(build_py):
    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            folder = os.path.abspath(self.build_lib)
            cache = {"OXIDEC_CACHE_DIR": os.path.join(folder, "oxidec", "prebuilt")}
            command = [sys.executable, "-B", "-c", FILL_CACHE, folder]
            subprocess.run(command, env=os.environ | cache, check=True)
            # The cache makes its folder private, and an installed package is for every user.
            os.chmod(cache["OXIDEC_CACHE_DIR"], 0o755)


setup(cmdclass={"build_py": BuildWithCache})
