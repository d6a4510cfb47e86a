"""A short run of the kernel generator. `python -m fuzz races` is the long one."""

from fuzz.races import compare_proofs


def test_proved_kernels_run_clean_and_witnesses_replay():
    outcome = compare_proofs(range(16))
    assert outcome.differences == []
    assert outcome.tally["proved"] >= 4 and outcome.tally["OX0302, replayed"] >= 4
