import shutil

from oxidec.runtime.report import doctor, inspect_bundle


def test_inspect_shows_contracts_and_resources(kernels, tmp_path):
    text = " ".join(inspect_bundle(str(tmp_path / "kernels.oxb")).split())
    assert "fn vecadd(a: &[f32], b: &[f32], c: DisjointSlice<f32>) Adds two arrays." in text
    assert "block = (256, 1, 1), coordinates = u32, requires = (b.len() >= c.len())" in text
    assert "instance add_any<f32, 4> may write c" in text
    assert ("registers" in text) == bool(shutil.which("ptxas"))


def test_doctor_names_what_is_missing(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("OXIDEC_CACHE_DIR", str(tmp_path / "file" / "cache"))
    monkeypatch.setenv("PATH", "")
    text = " ".join(doctor().split())
    assert "is not writable" in text and "ptxas not found" in text and "default device" in text
