"""The record as GitHub's Markdown, for a pull request or a job's summary.

A pack's text goes only into code spans and code blocks. Escaping would not do: GitHub turns `@name`, `#1` and
addresses into mentions and links after it has undone the escapes.
"""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator

from pytest_olympus.evidence.record import Check, Record
from pytest_olympus.evidence.views.facts import (
    caveat_of,
    facts_of,
    grouped,
    needs_reason,
    places_by_cause,
    reason_of,
    seconds,
)
from pytest_olympus.evidence.views.grouping import Group, Weight, groups
from pytest_olympus.terminal_text import printable

# A comment may have 65,536 characters, which is less than the 1 MiB of a job's summary.
MAX_BYTES = 60_000
_MAX_LINES = 30
_MAX_SPAN = 300
_WIDTH = 110
_TITLES: dict[Weight, str] = {"error": "Findings", "warning": "Warnings", "accepted": "Accepted findings"}


def render(record: Record) -> str:
    found = groups(record)
    unexplained = [check for check in record.checks if check.failed and needs_reason(check)]
    page = _Page()
    page.add(f"## Qualification: {record.verdict}", _span(record.headline), *filter(None, [caveat_of(record)]))
    page.add("\n".join(f"- {label}: {_span(value)}" for label, value in facts_of(record).items()))
    limits = f"### What this run does not prove\n\n{_block(record.limits)}" if record.limits else ""
    page.room -= len(limits.encode())
    page.section(_TITLES["error"], (_group(group) for group in found if group.weight == "error"))
    page.section("Failed checks", map(_failure, unexplained))
    page.section("Not run", _not_run(record.checks))
    page.section("Suites", _suites(record.checks))
    for weight in ("warning", "accepted"):
        page.section(_TITLES[weight], (_group(group) for group in found if group.weight == weight))
    return "\n\n".join(filter(None, [*page.parts, limits])) + "\n"


class _Page:
    """Takes whole parts while they fit, so that no code block is cut open."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.room = MAX_BYTES - 1000  # for the titles, and the lines that say what is left out

    def add(self, *parts: str) -> None:
        self.parts += parts
        self.room -= sum(len(part.encode()) + 2 for part in parts)

    def section(self, title: str, entries: Iterable[str]) -> None:
        left_out = 0
        for index, entry in enumerate(entries):
            if not index:
                self.add(f"### {title}")
            if left_out or len(entry.encode()) > self.room:
                left_out += 1
            else:
                self.add(entry)
        if left_out:
            self.add(f"{left_out:,} more are in the bundle's `report.html`.")


def _group(group: Group) -> str:
    title = f"{_span(group.code)} in several files" if group.code else _span(group.file) if group.file else "General"
    lines = []
    for (message, code), places in places_by_cause(group.findings).items():
        lines += [f"{message} [{code}]", *(f"  at {place}" for place in places)]
    return f"**{title}**\n\n{_block(lines)}"


def _failure(check: Check) -> str:
    return f"**{check.status}** {_span(check.id)}\n\n{_block(reason_of(check).splitlines())}"


def _not_run(checks: list[Check]) -> Iterator[str]:
    for reason, same in grouped((check for check in checks if check.status == "NOT RUN"), reason_of).items():
        yield f"{_span(reason)}\n\n{_block([check.id for check in same])}"


def _suites(checks: list[Check]) -> Iterator[str]:
    rows = []
    for suite, members in grouped(checks, lambda check: check.suite).items():
        counts = ", ".join(f"{count} {status}" for status, count in Counter(each.status for each in members).items())
        times = [time for each in members if (time := each.times.technical_execution_s) is not None]
        evidence = ", ".join(sorted({each.evidence_class for each in members}))
        name = _span(suite).replace("|", "\\|")
        rows.append(f"| {name} | {counts} | {evidence} | {seconds(sum(times) if times else None)} |")
    if rows:
        yield "\n".join(["| Suite | Checks | Evidence | Working time |", "|---|---|---|--:|", *rows])


def _span(text: str) -> str:
    shown = _cut(" ".join(printable(text).split()), _MAX_SPAN)
    fence = "`" * (_longest_fence(shown) + 1)
    return f"{fence} {shown} {fence}" if "`" in shown or not shown else f"`{shown}`"


def _block(entries: list[str]) -> str:
    """GitHub does not wrap a code block."""
    lines: list[str] = []
    for index, entry in enumerate(entries):
        if len(lines) >= _MAX_LINES:
            lines.append(f"... and {len(entries) - index:,} more")
            break
        shown = _cut(printable(entry), 8 * _WIDTH)
        lines += textwrap.wrap(shown, _WIDTH, subsequent_indent="    ", break_on_hyphens=False) or [""]
    text = printable("\n".join(lines))
    fence = "`" * max(3, _longest_fence(text) + 1)
    return f"{fence}text\n{text}\n{fence}"


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}..."


def _longest_fence(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
