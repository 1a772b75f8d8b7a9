"""The evidence artifact of a family: `family-<n>.json`, with the rules' verdicts if it was judged."""

from __future__ import annotations

import re
from typing import Literal

import msgspec

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.traces.model import Family, Result


class Violation(msgspec.Struct, omit_defaults=True):
    """A finding, and the positions in `Family.events` of the events that it rests on."""

    finding: Finding
    events: list[int] = []


class Ruling(msgspec.Struct, omit_defaults=True):
    """What one rule made of one family. `unknown` is what it needed and the trace does not show."""

    rule: str
    violations: list[Violation] = []
    unknown: list[str] = []

    @property
    def status(self) -> Literal["PASS", "FAIL", "NOT RUN"]:
        if any(not violation.finding.warning for violation in self.violations):
            return "FAIL"
        return "NOT RUN" if self.unknown else "PASS"


class Trace(msgspec.Struct):
    """A family as evidence. `rulings` is `None` if no rules judged it."""

    family: Family
    rulings: list[Ruling] | None = None
    trace_version: Literal[1] = 1

    @property
    def violations(self) -> list[Violation]:
        return [violation for ruling in self.rulings or () for violation in ruling.violations]


def artifact_name(number: int | str) -> str:
    return f"family-{number}.json"


def is_family_artifact(path: str) -> bool:
    return re.fullmatch(r"family-[\w-]+\.json", path.rpartition("/")[2]) is not None


def encode_family(family: Family, rulings: list[Ruling] | None = None) -> bytes:
    return msgspec.json.encode(Trace(family, rulings))


def decode_family(data: bytes | str, file: object = None) -> Trace:
    try:
        trace = msgspec.json.decode(data, type=Trace)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"not a family in a form that this version reads: {error}", file) from None
    check_family(trace.family, file)
    return trace


def check_family(family: Family, file: object) -> None:
    """Refuse a stored family that no reader could have made."""
    ids = {member.id for member in family.members}
    if not ids or len(ids) < len(family.members) or any(child.parent not in ids for child in family.children):
        raise InputError("the members are not a root and its descendants, each listed once", file)
    if family.root.parent is not None:
        raise InputError("the first member is the root, and cannot have a parent", file)
    named = [event.member for event in family.events]
    named += [event.child for event in family.events if isinstance(event, Result) and not family.gaps]
    if strangers := [name for name in named if name not in ids]:
        raise InputError(f"an event names {strangers[0]!r}, which is not a member", file)
