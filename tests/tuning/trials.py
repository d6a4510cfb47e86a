"""Seeded launches of kernels.rs, each with its outcome: the output's bytes, or the panic's text."""

import os
import sys
from pathlib import Path
from unittest import mock

import numpy as np
from compiling import import_file

from oxidec.runtime import Context, DeviceBuffer, KernelPanic, LaunchConfig, RowWidth
from oxidec.runtime.dtypes import dtype_of
from oxidec.runtime.entries import Chooser

SOURCE = (Path(__file__).parent / "kernels.rs").read_text()


class Side:
    """The kernels, loaded with one choice of entry forced."""

    def __init__(self, folder, context, entry):
        self.module = import_file(Path(folder) / "kernels.py").load(context)
        self.stream, self.entry, self.fast_launches = context.default_stream(), entry, 0

    def _watch(self, name):
        function = self.module._kernels[name].instance_for({}, ()).function
        if isinstance(function, Chooser) and "launch" not in vars(function.fast):
            launch = function.fast.launch

            def counting(*arguments):
                self.fast_launches += 1
                launch(*arguments)

            function.fast.launch = counting

    def outcome(self, name, trial):
        config, arrays, skews, numbers, width = trial
        whole = [DeviceBuffer.from_host(self.stream, array) for array in arrays]
        a, b, out = (
            buffer[skew : len(buffer) - 16] for buffer, skew in zip(whole, skews, strict=True)
        )
        with mock.patch.dict(os.environ, OXIDEC_ENTRY=self.entry):
            self._watch(name)
        try:
            launch = getattr(self.module.unsafe, name)
            launch(self.stream, config, a, b, *numbers, RowWidth(out, width) if width else out)
            return whole[2].to_host(self.stream).tobytes()
        except KernelPanic as panic:
            return str(panic)


def _random_array(rng, dtype, length):
    if dtype.kind == "f":
        return rng.standard_normal(length).astype(dtype)
    return rng.integers(0, 2 if dtype.kind == "b" else np.iinfo(dtype).max, length).astype(dtype)


def draw(rng, module, name, may_panic):
    """A launch with a grid too small, exact or too large, on views that are now and then skewed.

    The arrays go on past their views, so that a stray write shows.
    """
    declared = module._kernels[name].declared
    dtypes = [dtype_of(declared.parameters[n].layout) for n in (0, 1, 4)]
    length, width = int(rng.integers(8, 900)), 0
    p, q = int(rng.choice([4, 8, 16, 32, 3, 50])), int(rng.choice([0, 2, 4, 8, 5]))
    block = (
        declared.contract.block if declared.contract else (int(rng.choice([8, 24, 32, 7])), 1, 1)
    )
    grid = [-(-length // block[0]), 1, 1]
    if declared.parameters[4].has_row_width:
        width, height = int(rng.choice([16, 48, 80, 96, 37])), int(rng.integers(1, 9))
        length, grid = width * height, [-(-width // block[0]), -(-height // block[1]), 1]
    grid[0] = max(1, grid[0] + int(rng.choice([0, 0, 0, -1, -3, 1, 6])))
    spare = [int(rng.choice([0, 0, 1, 3, -1, -5, -70, 600])) if may_panic else 600 for _ in "ab"]
    lengths = [max(0, length + spare[0]), max(0, length + spare[1]), length]
    skews = [int(rng.choice([0] * 12 + [1, 2, 4, 16])) for _ in lengths]
    arrays = [
        _random_array(rng, *each) for each in zip(dtypes, np.add(lengths, skews) + 16, strict=True)
    ]
    return LaunchConfig(tuple(grid), block), arrays, skews, (p, q), width


if __name__ == "__main__":
    # A panic ends a GPU's context, so each needs a process: FOLDER ENTRY, with one index too far.
    side = Side(sys.argv[1], Context("cuda"), sys.argv[2])
    arrays = [np.ones(length + 16, np.float32) for length in (1000, 999, 1000)]
    print(side.outcome("add", (LaunchConfig((16, 1, 1), (64, 1, 1)), arrays, (0, 0, 0), (0, 0), 0)))
    print(side.fast_launches)
