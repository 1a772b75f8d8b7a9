"""Lays a family out as lanes and rows, for the terminal and for the HTML page alike."""

from __future__ import annotations

from dataclasses import dataclass, field

from pytest_olympus.findings import Finding
from pytest_olympus.traces.artifact import Trace
from pytest_olympus.traces.model import Answer, AnyEvent, Call, End, Exit, Family, Member, Prompt, Result, named_child

MAX_LANES = 16
_LABEL_WIDTH = 70
_EXECUTIONS = {"none": "did not run", "running": "still running", "failed": "failed", "unknown": "outcome unknown"}


@dataclass
class Lane:
    """One session, or in a family of more than `MAX_LANES` sessions, all those of one agent."""

    label: str
    members: list[Member] = field(default_factory=list)


@dataclass
class Row:
    """One event. `label` holds users' text, so escape it.

    `number` is the one that findings quote. `kind` is prompt, call, answer, end, result or exit. `offset_ms` counts
    from the first event. `lane` and `other` index the lanes: `other` is the child that a call reaches or a result
    comes from. `busy` has the lanes that are in a turn at this row.
    """

    number: int
    offset_ms: int
    kind: str
    lane: int
    other: int | None
    label: str
    busy: frozenset[int]
    findings: list[Finding] = field(default_factory=list)


@dataclass
class Timeline:
    lanes: list[Lane]
    rows: list[Row]


def lay_out(trace: Trace) -> Timeline:
    family = trace.family
    lanes = _lanes(family)
    lane_of = {member.id: index for index, lane in enumerate(lanes) for member in lane.members}
    names = {member.id: lane.label for lane in lanes for member in lane.members}
    working: list[set[str]] = [set() for _ in lanes]
    rows = []
    for number, event in enumerate(family.events, 1):
        lane = lane_of[event.member]
        if not isinstance(event, Exit):
            working[lane].add(event.member)
        busy = frozenset(index for index, members in enumerate(working) if members)
        kind, offset = type(event).__name__.lower(), event.at - family.events[0].at
        other = lane_of.get(named_child(event))
        rows.append(Row(number, offset, kind, lane, other, _label(event, family, names), busy))
        if isinstance(event, End):
            working[lane].discard(event.member)
    for violation in trace.violations:
        for index in violation.events:
            if 0 <= index < len(rows):
                rows[index].findings.append(violation.finding)
    return Timeline(lanes, rows)


def _lanes(family: Family) -> list[Lane]:
    by_agent: dict[str, list[Member]] = {}
    for member in family.members:
        by_agent.setdefault(member.name, []).append(member)
    if len(family.members) > MAX_LANES:
        return [Lane(name, members) for name, members in by_agent.items()]
    lanes = []
    for member in family.members:
        label, namesakes = member.name, by_agent[member.name]
        if len(namesakes) > 1:
            label += f" {namesakes.index(member) + 1}"
        lanes.append(Lane(label, [member]))
    return lanes


def _label(event: AnyEvent, family: Family, names: dict[str, str]) -> str:
    match event:
        case Prompt():
            return "gets a prompt" if event.member == family.root.id else _with("gets a task", event.text)
        case Answer():
            return _with("answers", event.text)
        case End():
            return event.outcome
        case Result():
            child = names.get(event.child, "a missing session")
            return f"gets the failure of {child}" if event.failed else f"gets the result of {child}"
        case Exit():
            return "learns that its background command ended"
        case Call():
            return _attempt(event, names) + _remarks(event)


def _remarks(call: Call) -> str:
    """What is out of the ordinary in a call, in parentheses."""
    remarks: list[str] = []
    if call.decision not in ("unknown", "allowed"):
        remarks.append(call.decision)
    if call.execution in _EXECUTIONS:
        remarks.append(_EXECUTIONS[call.execution])
    if call.background:
        remarks.append("in the background")
    return f" ({', '.join(remarks)})" if remarks else ""


def _attempt(call: Call, names: dict[str, str]) -> str:
    if delegation := call.delegation:
        target = names.get(delegation.child or "", delegation.agent or "?")
        return f"follows up with {target}" if delegation.follow_up else f"delegates to {target}"
    if call.action == "edit":
        return _with("edits", ", ".join(call.paths or ()))
    if call.action == "shell":
        return _with("runs a command", call.command)
    return "asks the user" if call.action == "ask" else f"calls {call.tool}"


def _with(verb: str, text: str | None) -> str:
    shown = " ".join((text or "")[: 4 * _LABEL_WIDTH].split())
    if len(shown) > _LABEL_WIDTH:
        shown = shown[: _LABEL_WIDTH - 3] + "..."
    return f"{verb}: {shown}" if shown else verb
