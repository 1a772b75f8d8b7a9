"""The `live` suite: each case is one check, run with a real model."""

from __future__ import annotations

from pathlib import Path

import pytest

from pytest_olympus.live.cases import find_cases, read_case
from pytest_olympus.pack.model import Pack
from pytest_olympus.qualification.live.check import LiveCase


def _cases(pack: Pack) -> dict[str, object]:
    return {name: (name, path) for name, path in find_cases(pack.setup).items()}


@pytest.mark.live
@pytest.mark.olympus_each("case", _cases)
def test_case(case: tuple[str, Path], pack: Pack, live_case: LiveCase) -> None:
    name, path = case
    live_case.check(read_case(name, path, pack.setup))
