import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from compiling import ROOT, oxidec, python

from oxidec.runtime import DeviceBuffer
from oxidec.support.cache import cache_dir

WORKERS = """
import multiprocessing, numpy as np, interop_kernels as kernels
from oxidec.runtime import Context, LaunchConfig

def work(job):
    short_form, method, scale = job
    x, y = np.ones(100_000, np.float32), np.zeros(100_000, np.float32)
    short_form(scale, x, y)
    method(Context("cpu").default_stream(), LaunchConfig((1563, 1, 1), (64, 1, 1)), scale, x, y)
    return float(y.mean())

if __name__ == "__main__":
    jobs = [(kernels.axpy, kernels.load(Context("cpu")).unsafe.axpy, s) for s in (1.0, 2.0, 3.0)]
    with multiprocessing.get_context("spawn").Pool(3) as pool:
        print(pool.map(work, jobs, chunksize=1), work(jobs[0]))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        print(pool.map(work, jobs))
"""


def test_kernels_pickle_by_reference_and_workers_share_a_cold_cache(kernels_folder, tmp_path):
    for name in os.listdir(cache_dir()):
        if name.startswith(("library-", "grammar-")):
            (tmp_path / name).symlink_to(os.path.join(cache_dir(), name))
    (kernels_folder / "workers.py").write_text(WORKERS)
    done = python(
        kernels_folder / "workers.py", env=os.environ | {"OXIDEC_CACHE_DIR": str(tmp_path)}
    )
    assert done.stdout == "[2.0, 4.0, 6.0] 2.0\n[2.0, 4.0, 6.0]\n", done.stderr
    assert len(list(tmp_path.glob("instance-*"))) == 1


def test_threads_launch_at_once(kernels, device):
    def work(scale):
        stream = device.new_stream()
        x = DeviceBuffer.from_host(stream, np.ones(5000, np.float32))
        y = DeviceBuffer.zeroed(stream, 5000, np.float32)
        for _ in range(50):
            kernels.axpy(scale, x, y)
        return set(y.to_host())

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(12))) == [{50 * scale} for scale in range(12)]


def test_watch_builds_again_after_an_edit_and_survives_an_error(tmp_path):
    good, source = (ROOT / "examples/vecadd/kernels.rs").read_text(), tmp_path / "kernels.rs"
    source.write_text(good)
    command = [sys.executable, "-m", "oxidec", "build", "--watch", str(source)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as watcher:

        def next_report():
            lines = iter(watcher.stderr.readline, "watching for changes; Ctrl-C stops\n")
            return "".join(line for line, _ in zip(lines, range(100), strict=False))

        def save(text):
            (tmp_path / "draft").write_text(text)
            (tmp_path / "draft").replace(source)

        try:
            assert "wrote" in next_report()
            save(good.replace("a[i]", "a[idx]"))
            assert "error[" in next_report()
            save(good.replace("vecadd", "renamed"))
            assert "wrote" in next_report()
        finally:
            watcher.terminate()
    assert "def renamed(" in (tmp_path / "kernels.py").read_text()


def test_the_shell_completes_options():
    asking = {
        "_OXIDEC_COMPLETE": "bash_complete",
        "COMP_WORDS": "oxidec build --no",
        "COMP_CWORD": "2",
    }
    assert oxidec(env=os.environ | asking).stdout == "plain,--no-fmad\n"
