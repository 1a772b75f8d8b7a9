import pytest

pytestmark = pytest.mark.runtime


@pytest.mark.olympus_each("name", lambda pack: list(pack.readings["toy"].model))
def test_answers(name, toy_runtime):
    assert toy_runtime("ask", name).strip() == name
