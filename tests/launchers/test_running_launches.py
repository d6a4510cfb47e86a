"""Whole programs that launch kernels, through `oxidec run`."""

import os
from pathlib import Path

import pytest
from compiling import ROOT, oxidec, python

PROGRAMS = Path(__file__).parent / "programs"


def test_the_simt_api(device):
    done = oxidec("run", "--device", device.device, PROGRAMS / "simt.rs")
    assert done.stdout == (PROGRAMS / "simt.stdout").read_text(), done.stderr
    assert "index out of bounds: the len is 4 but the index is 9" in done.stderr
    assert "Error: DriverError(719: simt.rs:" in done.stderr
    assert done.returncode == 1


def test_lazy_and_captured_simt_launches(device):
    done = oxidec("run", "--deny-warnings", "--device", device.device, PROGRAMS / "simt_later.rs")
    assert done.stdout == (PROGRAMS / "simt_later.stdout").read_text(), done.stderr
    assert done.returncode == 0


def test_the_tile_api(device):
    done = oxidec("run", "--device", device.device, PROGRAMS / "tile.rs")
    assert done.stdout == (PROGRAMS / "tile.stdout").read_text(), done.stderr
    assert done.returncode == 0


@pytest.mark.parametrize("flags", [(), ("--tile",)], ids=["simt", "tile"])
def test_a_starter_runs_from_rust_and_from_python(flags, tmp_path):
    folder = tmp_path / "my-kernels"
    settings = {"env": {**os.environ, "OXIDEC_DEVICE": "cpu", "PYTHONPATH": str(ROOT)}}
    assert oxidec("new", folder, *flags).returncode == 0
    ran = oxidec("run", "--deny-warnings", folder, **settings)
    assert (ran.stdout[:6], ran.stderr) == ("PASSED", "")
    assert oxidec("build", folder).returncode == 0
    assert python(folder / "driver.py", **settings).stdout.startswith("PASSED")


def test_new_leaves_a_used_folder_alone(tmp_path):
    (tmp_path / "Cargo.toml").write_text("mine")
    done = oxidec("new", tmp_path)
    assert done.returncode == 2
    assert "already exists" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_program_may_read_its_own_ptx(tmp_path):
    (tmp_path / "reader.rs").write_text("""
        #[cuda_device::kernel]
        fn idle<const N: usize>() {}

        fn main() {
            let ptx = std::fs::read_to_string("reader.ptx").unwrap();
            assert!(ptx.contains(idle_ptx_name::<3>()));
            let context = cuda_core::CudaContext::new(0).unwrap();
            let module = context.load_module_from_ptx_src(&ptx).unwrap();
            assert!(module.load_function(idle_ptx_name::<3>()).is_ok());
            assert!(module.load_function("busy").is_err());
        }
    """)
    settings = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(ROOT)}}
    done = oxidec("run", "--device", "cpu", "reader.rs", **settings)
    assert (done.returncode, done.stderr) == (0, "")
