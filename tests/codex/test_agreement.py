import pytest

from ci.agreement.codex import compare


@pytest.mark.olympus_requires("codex>=0.177")
def test_the_reader_and_codex_agree_on_generated_role_files(olympus_work):
    comparison = compare(olympus_work, seed=1, role_files=300)
    assert comparison.disagreements == []
    assert 75 < comparison.counts["roles loaded"] < 225
