import itertools
import shutil
import textwrap
from pathlib import Path

import msgspec
import pytest
import yaml

from pytest_olympus.pack.config.rules import Rules
from pytest_olympus.traces.cases import read_case
from pytest_olympus.traces.judge import judge


@pytest.fixture
def story(tmp_path):
    """Read a family from the short form, given one event a line without the dashes and braces."""
    numbers = itertools.count()

    def read(text):
        lines = filter(None, textwrap.dedent(text).replace(" | ", "\n").splitlines())
        path = tmp_path / f"case-{next(numbers)}.yaml"
        path.write_text("events:\n" + "".join(f"  - {{by: {line}}}\n" for line in lines), encoding="utf-8")
        return read_case(path).family

    return read


