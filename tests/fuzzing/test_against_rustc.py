"""A short run of the generators. `make fuzz` is the long one."""

from compiling import needs_rustc

from fuzz.compare import compare_results, compare_verdicts

pytestmark = needs_rustc


def test_generated_functions_compute_what_rustcs_builds_do(monkeypatch):
    monkeypatch.setenv("OXIDEC_DEVICE", "cpu")
    assert compare_results(range(6)).differences == []


def test_generated_borrows_get_rustcs_errors():
    outcome = compare_verdicts(range(150))
    assert outcome.differences == []
    assert 30 < outcome.rejected < 130


def test_a_borrow_that_outlives_its_function_is_blamed_as_rustc_blames_it():
    assert compare_verdicts([4032, 5605, 5972, 8453]).differences == []
