"""`olympus_requires`: the only way in which a missing prerequisite makes a check NOT RUN."""

from __future__ import annotations

import sys
from collections.abc import Iterable

import pytest

from pytest_olympus.errors import InputError, NotRun
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.qualification.subject import subject_of
from pytest_olympus.sandbox.tools import check_platform, check_tool


def require(
    config: pytest.Config,
    *tools: str,
    ref: str | Iterable[str] | None = None,
    platform: str | None = None,
    **unknown: object,
) -> None:
    """Raises NotRun for the first prerequisite that is missing."""
    if unknown:
        key = next(iter(unknown))
        raise InputError(f"olympus_requires takes no {key!r}.{did_you_mean(key, ('ref', 'platform'))}")
    for name in (*tools, *refs_in(ref)):
        if not isinstance(name, str):
            raise InputError(f"olympus_requires takes names, and {name!r} is not text")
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
    if isinstance(ref, Iterable) and not isinstance(ref, str):
        return list(ref)
    return [] if ref is None else [ref]
