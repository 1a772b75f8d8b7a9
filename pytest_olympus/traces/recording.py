"""Makes a family fit to commit: ids hashed, times counted from the start, and for a live session no free text."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec
import yaml

from pytest_olympus.pack.config.rules import Handoff, Role, Rules
from pytest_olympus.redaction import redact
from pytest_olympus.traces import wording
from pytest_olympus.traces.cases import Case
from pytest_olympus.traces.model import Answer, Call, Exit, Family, Prompt, Result
from pytest_olympus.traces.paths import is_outside
from pytest_olympus.traces.rules.authority import covered
from pytest_olympus.traces.rules.handoff import declared_fields
from pytest_olympus.traces.tasks import find_tasks

_UNFOLDED = 2**30


def anonymise(family: Family) -> Family:
    """A copy with no id, time, error text or project folder of the machine that it ran on."""
    copy = msgspec.json.decode(msgspec.json.encode(family), type=Family)
    copy.project = ""
    for member in copy.members:
        member.id, member.parent = _hashed(member.id), member.parent and _hashed(member.parent)
    for event in copy.events:
        event.member, event.at = _hashed(event.member), event.at - family.events[0].at
        if isinstance(event, Call):
            event.id, event.error = _hashed(event.id), None
            event.ended = event.ended and event.ended - family.events[0].at
            if event.delegation and event.delegation.child:
                event.delegation.child = _hashed(event.delegation.child)
        elif isinstance(event, Result):
            event.child = _hashed(event.child)
        elif isinstance(event, Exit):
            event.call = _hashed(event.call)
    for usage in copy.usage:
        usage.member = _hashed(usage.member)
        if usage.at is not None:
            usage.at -= family.events[0].at
    return copy


def vocabulary(rules: Rules) -> list[str]:
    """All the wording that the rules look for in texts."""
    handoff = rules.handoff or Handoff()
    words = [*(rules.progress or ()), *(handoff.joined_after or ()), handoff.request]
    for name, role in (rules.roles or {}).items():
        words += [f"{name}: {word}" for word in (role.grant, *(role.fields or ()), *(role.verdicts or ())) if word]
    return sorted(set(filter(None, words)))


def forget_texts(family: Family) -> None:
    for event in family.events:
        if isinstance(event, Prompt | Answer | Result):
            event.text = None


def strip_texts(family: Family, rules: Rules) -> Family:
    """An anonymous copy whose texts hold only the `vocabulary`, requested field names and the grants that were used.

    A field's value or a command becomes a number, the same for equal ones: a hash of a short secret can be guessed.
    """
    copy = anonymise(family)
    numbers: dict[str, int] = defaultdict(lambda: len(numbers) + 1)
    roles = {member.id: (rules.roles or {}).get(member.name, Role()) for member in copy.members}
    names: dict[str | None, set[str]] = defaultdict(set)
    for task in find_tasks(copy):
        names[task.child].update(declared_fields(rules, task))
    rejected = {path for call in copy.calls if call.decision == "rejected" for path in call.paths or ()}
    written: dict[str, set[str]] = defaultdict(set)
    for call in copy.calls:
        written[call.member].update(call.paths or ())
    for event in copy.events:
        if isinstance(event, Prompt) and event.text:
            event.text = _task(event.text, roles[event.member], rules, family.project, written[event.member])
        elif isinstance(event, Answer | Result) and event.text:
            author = event.child if isinstance(event, Result) else event.member
            event.text = _answer(event.text, roles.get(author, Role()), rules, names[author], numbers)
        elif isinstance(event, Call) and event.command:
            named = sorted(path for path in wording.shell_words(event.command) & rejected if not is_outside(path))
            event.command = " ".join([f"command-{numbers[event.command]}", *named])
    return copy


def _task(text: str, role: Role, rules: Rules, project: str, written: set[str]) -> str:
    """Any word after the grant's label might be a path. One that covers a written file tells no more than that file."""
    lines = []
    if role.grant:
        grant = wording.granted(text, role.grant, project)
        for lead, patterns in ((role.grant, grant.listed), (f"prose {role.grant}", grant.in_prose)):
            lines += [f"{lead}: {entry}" for entry in patterns if any(covered(path, [entry]) for path in written)]
    if (label := rules.handoff and rules.handoff.request) and (asked := wording.requested(text, label)):
        lines.append(f"{label}: {', '.join(asked)}")
    return "\n".join(lines)


def _answer(text: str, role: Role, rules: Rules, names: set[str], numbers: dict[str, int]) -> str:
    lines = wording.markers(text, rules.progress or ())
    if role.verdicts and (verdict := wording.verdict(text, role.verdicts)):
        lines.append(verdict)
    for field in wording.fields(text, names, (rules.handoff or Handoff()).joined_after or ()):
        lines.append(f"{field.name}: {f'value-{numbers[field.value]}' if field.value else ''}")
    return "\n".join(lines)


def write_case(path: Path, case: Case) -> None:
    """One member or event a line, so that a finding's line is its event and a diff can be read."""
    data = _without_nulls(msgspec.to_builtins(case))
    family = data.pop("family")
    if not data["rules"]:
        del data["rules"]
    listed = {key: family.pop(key) for key in ("members", "events", "usage") if key in family}
    text = yaml.safe_dump({**data, "family": family}, sort_keys=False, allow_unicode=True, width=_UNFOLDED)
    for key, entries in listed.items():
        text += f"  {key}:\n" + "".join(f"    - {_flow(entry)}\n" for entry in entries)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")


def _without_nulls(data: dict[str, object]) -> dict[str, Any]:
    kept = {key: _without_nulls(value) if isinstance(value, dict) else value for key, value in data.items()}
    return {key: value for key, value in kept.items() if value is not None}


class _OneLine(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", redact(data), '"' if not data.isprintable() else None)


_OneLine.add_representer(str, _OneLine.represent_str)


def _flow(entry: object) -> str:
    return yaml.dump(
        entry, Dumper=_OneLine, default_flow_style=True, sort_keys=False, allow_unicode=True, width=_UNFOLDED
    ).strip()


def _hashed(name: str) -> str:
    return "x" + hashlib.sha256(name.encode()).hexdigest()[:10]
