"""Puts a record's findings in the order in which people read them."""

from __future__ import annotations

from typing import Literal

import msgspec

from pytest_olympus.evidence.record import Record
from pytest_olympus.findings import Finding

Weight = Literal["error", "warning", "accepted"]

# From this many files on, one entry reads better than a heading for each file.
MANY_FILES = 4
_ORDER: dict[Weight, int] = {"error": 0, "warning": 1, "accepted": 2}


class Group(msgspec.Struct):
    """The findings of one file, or, where `code` is set, of one cause in many files.

    `checks` are the ids of the checks that reported them.
    """

    weight: Weight
    file: str | None
    code: str | None
    findings: list[Finding] = []
    checks: list[str] = []


def groups(record: Record) -> list[Group]:
    """Every distinct finding once: errors, then warnings, then accepted ones."""
    reported: dict[tuple[Weight, Finding], list[str]] = {("warning", warning): [] for warning in record.warnings}
    for check in record.checks:
        accepted = set(check.accepted)
        for position, finding in enumerate(check.findings):
            weight: Weight = "accepted" if position in accepted else "warning" if finding.warning else "error"
            reported.setdefault((weight, finding), []).append(check.id)
    files: dict[tuple[Weight, str], set[str | None]] = {}
    for weight, finding in reported:
        files.setdefault((weight, finding.code), set()).add(finding.file)
    found: dict[tuple[int, bool, str], Group] = {}
    for (weight, finding), checks in reported.items():
        if len(files[weight, finding.code]) >= MANY_FILES:
            group = found.setdefault((_ORDER[weight], True, finding.code), Group(weight, None, finding.code))
        else:
            group = found.setdefault((_ORDER[weight], False, finding.file or ""), Group(weight, finding.file, None))
        group.findings.append(finding)
        group.checks += checks
    for group in found.values():
        group.findings.sort(key=lambda finding: (finding.file or "", finding.line or 0))
        group.checks = list(dict.fromkeys(group.checks))
    return [found[key] for key in sorted(found)]
