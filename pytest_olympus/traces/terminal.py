"""Draws a family's timeline, and the rules' verdicts, as text."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_olympus.terminal_text import one_line
from pytest_olympus.traces.artifact import Ruling, Trace
from pytest_olympus.traces.timeline import Row, Timeline, lay_out

_MARKS = {"prompt": "o", "call": "*", "answer": "=", "end": "'", "result": "*", "exit": "*"}


def draw(trace: Trace) -> Iterator[str]:
    """Time runs down, with one lane for each agent."""
    timeline = lay_out(trace)
    timed = trace.family.runtime != "authored"
    digits = len(str(len(timeline.rows)))
    margin = " " * (digits + 2)
    if timed:
        margin += " " * len(_time(0))
    for index, lane in enumerate(timeline.lanes):
        models = {" ".join(filter(None, (member.model, member.effort))) for member in lane.members}
        states = {member.state for member in lane.members}
        facts = ", ".join(filter(None, (*sorted(models), *sorted(states))))
        yield f"{margin}{'|  ' * index}{one_line(lane.label)} ({one_line(facts)})"
    for row in timeline.rows:
        lanes = _lanes(timeline, row)
        time = _time(row.offset_ms) if timed else ""
        yield f"{row.number:>{digits}}  {time}{lanes}  {one_line(f'{timeline.lanes[row.lane].label} {row.label}')}"
        for code in dict.fromkeys(finding.code for finding in row.findings):
            yield f"{margin}{_idle(timeline, row)}  ^^^ {code}"


def verdicts(rulings: list[Ruling]) -> Iterator[str]:
    """A reason that holds for several rules is given once."""
    unknown: dict[tuple[str, ...], list[str]] = {}
    if passed := [ruling.rule for ruling in rulings if ruling.status == "PASS"]:
        yield f"PASS     {', '.join(passed)}"
    for ruling in rulings:
        if ruling.status == "NOT RUN":
            unknown.setdefault(tuple(ruling.unknown), []).append(ruling.rule)
    for reasons, names in unknown.items():
        yield f"NOT RUN  {', '.join(names)}"
        yield from (f"           {one_line(reason)}" for reason in reasons)
    for ruling in rulings:
        if ruling.status == "FAIL":
            yield f"FAIL     {ruling.rule}"
            yield from (f"           {one_line(str(violation.finding))}" for violation in ruling.violations)


def _time(milliseconds: int) -> str:
    return f"{milliseconds / 1000:7.2f}s  "


def _idle(timeline: Timeline, row: Row) -> str:
    return "  ".join("|" if index in row.busy else " " for index in range(len(timeline.lanes)))


def _lanes(timeline: Timeline, row: Row) -> str:
    cells = list(_idle(timeline, row))
    here = 3 * row.lane
    if row.other is not None and row.other != row.lane:
        there = 3 * row.other
        low, high = sorted((here, there))
        cells[low : high + 1] = "-" * (high - low + 1)
        cells[there] = "+"
        tail, head = (there, here) if row.kind == "result" else (here, there)
        cells[head - 1 if head > tail else head + 1] = ">" if head > tail else "<"
    cells[here] = "X" if row.findings else _MARKS[row.kind]
    return "".join(cells)
