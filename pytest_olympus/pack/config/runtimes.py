"""The `runtimes` key: the releases of each runtime that the pack is meant for."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import msgspec

from pytest_olympus.adapters import Adapter, adapter_for, adapters
from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.formats.lines import Lines, line_of
from pytest_olympus.pack.config.section import listed

Target = Annotated[
    str,
    msgspec.Meta(
        description="A line of releases, such as 2, or one version, such as 2.2.5",
        extra_json_schema={"type": ["string", "integer"]},
    ),
]
Runtimes = Mapping[str, list[Target] | Target]

_TARGET = re.compile(r"(?:0|[1-9][0-9]{0,5})(?:\.[0-9]{1,6}\.[0-9]{1,6}(?:-[\w.-]+)?)?")


def numbers(version: str) -> tuple[int, ...]:
    """The numbers by which versions are ordered. A pre-release counts as its release."""
    return tuple(int(part) for part in re.findall(r"[0-9]+", version)[:3])


def release_line(target: str) -> str:
    return target.partition(".")[0]


def is_version(target: str) -> bool:
    return "." in target


def targets(runtimes: Runtimes, adapter: Adapter) -> list[str]:
    """The lines and versions that the pack is meant for, the oldest first. By default it is the current line."""
    named = listed(runtimes.get(adapter.name)) or [release_line(adapter.tested_version)]
    return sorted(dict.fromkeys(named), key=numbers)


def check_runtimes(runtimes: Runtimes, file: Path, lines: Lines) -> None:
    """Raises `InputError` for a runtime, a line or a version that cannot be judged."""
    for name, value in runtimes.items():
        line = line_of(lines, ["runtimes", name])
        require_known_runtime(name, "runtimes", file, line)
        if value == []:
            raise InputError(f"runtimes.{name}: the list is empty. Name a line, or remove the key", file, line)
        for index, target in enumerate(listed(value)):
            if problem := _problem(target, adapter_for(name)):
                raise InputError(f"runtimes.{name}: {problem}", file, line_of(lines, ["runtimes", name, index]))


def require_known_runtime(name: str, key: str, file: Path, line: int | None) -> None:
    known = [adapter.name for adapter in adapters()]
    if name not in known:
        hint = did_you_mean(name, known) or f" Known runtimes: {', '.join(known)}."
        raise InputError(f"{key}: unknown runtime {name!r}.{hint}", file, line)


def _problem(target: str, adapter: Adapter) -> str | None:
    current = release_line(adapter.tested_version)
    if not _TARGET.fullmatch(target):
        return f"{target!r:.40} is neither a line, such as {current}, nor a version, such as {adapter.tested_version}"
    known = (*adapter.older_lines, current)
    if release_line(target) not in known:
        return (
            f"pytest-olympus cannot read a pack as {adapter.title} {target} does. It knows the lines {', '.join(known)}"
        )
    return None
