"""Judges a pack on each release that it is meant for, and joins what was found into one list of findings."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from pytest_olympus.adapters import adapter_for
from pytest_olympus.findings import Finding

if TYPE_CHECKING:
    from pytest_olympus.pack.model import Pack
    from pytest_olympus.pack.reading import Reading


class Span(NamedTuple):
    """Releases that read a pack alike: from `first`, up to but without `before`."""

    first: str
    before: str | None = None

    def __str__(self) -> str:
        return f"from {self.first}" if self.before is None else f"from {self.first} and before {self.before}"


def judged_releases(pack: Pack) -> list[str]:
    """For each runtime that the pack serves, its name and the releases as which the pack was read."""
    described = []
    for name, reading in pack.readings.items():
        adapter = adapter_for(name)
        described.append(f"{adapter.title} {reading.releases or adapter.tested_version}")
    return described


def each_release(pack: Pack) -> Iterator[Pack]:
    """The pack as each release reads it."""
    yield pack
    for name, reading in pack.readings.items():
        for by_span in reading.by_release.values():
            for each in by_span.values():
                yield _read_as(pack, name, each)


def on_each_release(pack: Pack, judge: Callable[[Pack], list[Finding]]) -> list[Finding]:
    """What `judge` finds in the pack as each release reads it."""
    for name, reading in pack.readings.items():
        if not reading.by_release:
            continue
        found: dict[str, dict[Span, list[Finding]]] = {}
        for target, by_span in reading.by_release.items():
            found[target] = {span: on_each_release(_read_as(pack, name, each), judge) for span, each in by_span.items()}
        return across_releases(adapter_for(name).title, found)
    return judge(pack)


def _read_as(pack: Pack, runtime: str, reading: Reading) -> Pack:
    return dataclasses.replace(pack, readings={**pack.readings, runtime: reading})


def across_releases(title: str, found: Mapping[str, Mapping[Span, Sequence[Finding]]]) -> list[Finding]:
    """`found` has the findings of each line or version that the pack is meant for, on each span of it.

    Where there are several lines or versions, each finding names those on which it holds.
    """
    holds_on: dict[Finding, list[str]] = {}
    for target, by_span in found.items():
        for finding, releases in _within_line(target, by_span).items():
            holds_on.setdefault(finding, []).append(releases)
    joined = []
    for finding, where in holds_on.items():
        if len(found) == 1 and where == list(found):
            joined.append(finding)
        else:
            joined.append(replace(finding, message=f"on {title} {' and '.join(where)}: {finding.message}"))
    return joined


def _within_line(line: str, by_span: Mapping[Span, Sequence[Finding]]) -> dict[Finding, str]:
    """Each finding, with the releases on which it holds. A fault of some releases only becomes a warning."""
    spans_of: dict[Finding, list[Span]] = {}
    for span, findings in by_span.items():
        for finding in dict.fromkeys(findings):
            spans_of.setdefault(finding, []).append(span)
    failures = [_failures(findings) for findings in by_span.values()]
    everywhere = set.intersection(*failures)
    # If each release has a fault of its own, there is none on which the pack works.
    none_is_sound = all(failed - everywhere for failed in failures)
    judged = {}
    for finding, spans in spans_of.items():
        if len(spans) == len(by_span):
            judged[finding] = line
        elif none_is_sound or _identity(finding) in everywhere:
            judged[finding] = f"{line} ({_named(spans)})"
        else:
            judged[replace(finding, warning=True)] = f"{line} ({_named(spans)})"
    return judged


def _failures(findings: Sequence[Finding]) -> set[tuple[str, str]]:
    return {_identity(finding) for finding in findings if not finding.warning}


def _identity(finding: Finding) -> tuple[str, str]:
    """Two releases may have the same fault in other words."""
    return finding.code, finding.place


def _named(spans: Sequence[Span]) -> str:
    joined: list[Span] = []
    for span in spans:
        if joined and joined[-1].before == span.first:
            joined[-1] = Span(joined[-1].first, span.before)
        else:
            joined.append(span)
    return "; ".join(map(str, joined))
