import pytest

from ci.agreement.codex import compare


@pytest.mark.olympus_requires("codex>=0.177")
def test_the_reader_and_codex_agree_on_generated_role_files(olympus_work):
    loaded, disagreements = compare(olympus_work, seed=1, count=300)
    assert disagreements == []
    assert 75 < loaded < 225
