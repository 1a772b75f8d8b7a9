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
from pytest_olympus.evidence.views.causes import Cause, causes
from pytest_olympus.evidence.views.cost import COLUMNS, EXPLANATION, costs_of, figures
from pytest_olympus.evidence.views.facts import caveat_of, facts_of, grouped, seconds
from pytest_olympus.evidence.views.wording import cut, ends_of
from pytest_olympus.phrases import first_few
from pytest_olympus.terminal_text import printable

# A comment may have 65,536 characters, which is less than the 1 MiB of a job's summary.
MAX_BYTES = 60_000
_MAX_LINES = 30
_MAX_SPAN = 300
_WIDTH = 110
_MOST_PLACES = 5


def render(record: Record) -> str:
    found = causes(record)
    page = _Page()
    page.add(f"## Qualification: {record.verdict}", _span(record.headline), *filter(None, [caveat_of(record)]))
    page.add("\n".join(f"- {label}: {_span(value)}" for label, value in facts_of(record).items()))
    limits = f"### What this run does not prove\n\n{_block(record.limits)}" if record.limits else ""
    page.room -= len(limits.encode())
    page.section("Findings", _entries(found, "error"))
    page.section("Failed checks", _entries(found, "ERROR", "FAIL"))
    page.section("Not run", _entries(found, "NOT RUN"))
    page.section("Suites", _suites(record.checks))
    page.section("Warnings", _entries(found, "warning"))
    page.section("Accepted findings", _entries(found, "accepted"))
    page.section("Context cost", _context_cost(record))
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


def _entries(found: list[Cause], *weights: str) -> Iterator[str]:
    for cause in found:
        if cause.weight not in weights:
            continue
        if cause.code:
            title = f"**{_span(cause.code)}**"
            lines = [cause.first.summary]
            if cause.places:
                lines.append(f"  at {first_few(cause.places, _MOST_PLACES)}")
        else:
            title = f"**{cause.weight}** {_span(first_few(cause.checks))}"
            lines = ends_of(cause.first.finding.message)
        yield f"{title} {cause.reach}".rstrip() + f"\n\n{_block(lines)}"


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


def _context_cost(record: Record) -> Iterator[str]:
    costs = costs_of(record)
    if not costs:
        return
    rows = [list(COLUMNS), ["---", "---", *["--:"] * (len(COLUMNS) - 2)]]
    for cost in costs[:_MAX_LINES]:
        names = [_span(name).replace("|", "\\|") for name in (cost.agent, cost.runtime)]
        rows.append([*names, *figures(cost)])
    yield EXPLANATION
    yield "\n".join(f"| {' | '.join(cells)} |" for cells in rows)
    if len(costs) > _MAX_LINES:
        yield f"{len(costs) - _MAX_LINES:,} lighter ones are in the bundle's `report.html`."


def _span(text: str) -> str:
    shown = cut(" ".join(printable(text).split()), _MAX_SPAN)
    fence = "`" * (_longest_fence(shown) + 1)
    return f"{fence} {shown} {fence}" if "`" in shown or not shown else f"`{shown}`"


def _block(entries: list[str]) -> str:
    """GitHub does not wrap a code block."""
    lines: list[str] = []
    for index, entry in enumerate(entries):
        if len(lines) >= _MAX_LINES:
            lines.append(f"... and {len(entries) - index:,} more")
            break
        shown = cut(printable(entry), 8 * _WIDTH)
        lines += textwrap.wrap(shown, _WIDTH, subsequent_indent="    ", break_on_hyphens=False) or [""]
    text = printable("\n".join(lines))
    fence = "`" * max(3, _longest_fence(text) + 1)
    return f"{fence}text\n{text}\n{fence}"


def _longest_fence(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
