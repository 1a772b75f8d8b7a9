"""What the Markdown, annotation and HTML views all say about a run."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from pytest_olympus.evidence.record import Check, Record, Source

T = TypeVar("T")
K = TypeVar("K")


def seconds(value: float | None) -> str:
    return "unavailable" if value is None else f"{value:.2f} s"


def scope_of(record: Record) -> str:
    if record.scope.suites is None:
        return f"{record.scope.profile} profile"
    return "Suite run"


def caveat_of(record: Record) -> str | None:
    """What a reader of the verdict alone would get wrong."""
    if not record.finished:
        return "This run did not finish."
    if record.scope.suites is not None:
        return "Only some suites ran, so this does not count as a profile's result."
    return None


def facts_of(record: Record) -> dict[str, str]:
    """By label. The values can hold a pack's text."""
    platform = record.platform
    facts = {
        "Technical execution time": seconds(record.times.technical_execution_s),
        "Total orchestration time": seconds(record.times.total_orchestration_s),
        "Source": _source(record.source),
        "Started": record.started and re.sub(r"\.\d+", "", record.started),
        "Platform": f"{platform.name} {platform.release} {platform.machine}".strip(),
        "Tools": ", ".join(f"{name} {version}" for name, version in record.tools.items()),
        "Not configured": ", ".join(record.scope.not_configured),
    }
    return {label: value for label, value in facts.items() if value}


def _source(source: Source) -> str:
    if source.commit is None:
        return "no commit"
    named = f" ({source.ref})" if source.ref and not source.commit.startswith(source.ref) else ""
    return f"{source.commit[:12]}{named}{', with uncommitted changes' if source.dirty else ''}"


def needs_reason(check: Check) -> bool:
    """Whether a check did not hold, and its findings do not say why."""
    accepted = set(check.accepted)
    errors = any(not finding.warning and index not in accepted for index, finding in enumerate(check.findings))
    return not check.held and not (errors and check.status == "FAIL")


def grouped(entries: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """In the order in which each key first comes."""
    found: dict[K, list[T]] = {}
    for entry in entries:
        found.setdefault(key(entry), []).append(entry)
    return found
