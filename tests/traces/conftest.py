import itertools
import textwrap

import pytest

from pytest_olympus.traces.cases import read_case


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
