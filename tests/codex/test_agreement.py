from copy import deepcopy

import pytest
import yaml

from ci import codex_shape
from ci.agreement.codex import compare
from pytest_olympus.codex.reader.shape import config_shape


@pytest.mark.olympus_requires("codex>=0.177")
def test_the_reader_and_codex_agree_on_generated_role_files(olympus_work):
    comparison = compare(olympus_work, seed=1, role_files=300)
    assert comparison.disagreements == []
    assert 75 < comparison.counts["roles loaded"] < 225


@pytest.mark.olympus_requires("codex>=0.177")
def test_the_shape_of_the_config_is_the_one_that_codex_gives():
    stale = deepcopy(config_shape())
    stale |= {"sandbox_mode": "one of read-only", "retired": "text"}
    stale["agents"]["max_depth"] = "text"
    stale["history"]["retired"] = "bool"
    del stale["review_model"]
    assert yaml.safe_load(codex_shape.derived(stale)) == config_shape(), "run `python -m ci run -m ci.codex_shape`"
