"""`olympus_requires`: the only way in which a missing prerequisite makes a check NOT RUN."""

from __future__ import annotations

import sys
from collections.abc import Iterable

import pytest

from pytest_olympus.errors import NotRun
from pytest_olympus.qualification.subject import subject_of
from pytest_olympus.sandbox.tools import check_platform, check_tool


def require(
    config: pytest.Config, *tools: str, ref: str | Iterable[str] | None = None, platform: str | None = None
) -> None:
    """Raises NotRun for the first prerequisite that is missing."""
    subject = subject_of(config)
    if platform and platform != sys.platform:
        check_platform(platform)
        raise NotRun(f"needs the platform {platform}, and this is {sys.platform}")
    for tool in tools:
        subject.tools |= check_tool(tool)
    for name in refs_in(ref):
        from pytest_olympus.sandbox.history import resolve

        resolve(subject.setup.source, name)


def refs_in(ref: str | Iterable[str] | None) -> list[str]:
    return [ref] if isinstance(ref, str) else list(ref or ())
