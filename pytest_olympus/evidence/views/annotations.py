"""The record as workflow commands, which GitHub Actions shows on the files and lines of a pull request."""

from __future__ import annotations

import posixpath

from pytest_olympus.evidence.record import Record
from pytest_olympus.evidence.views.facts import needs_reason
from pytest_olympus.evidence.views.grouping import groups
from pytest_olympus.findings import Finding
from pytest_olympus.terminal_text import hanging, printable

# GitHub shows this many errors and as many warnings for a step, and drops the rest without a word.
MAX_EACH = 10
_MAX_MESSAGE = 2000
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {":": "%3A", ",": "%2C"}


def render(record: Record, prefix: str) -> str:
    """`prefix` is the source's path in the repository."""
    found = groups(record)
    levels = {
        level: [finding for group in found if group.weight == level for finding in group.findings]
        for level in ("error", "warning")
    }
    for check in record.checks:
        if needs_reason(check):
            levels["error" if check.failed else "warning"].append(Finding(check.id, f"{check.status}: {check.reason}"))
    lines = [_command(level, finding, prefix) for level, findings in levels.items() for finding in findings[:MAX_EACH]]
    if more := sum(len(findings[MAX_EACH:]) for findings in levels.values()):
        lines.append(f"::notice::{more:,} more are in the evidence bundle.")
    return "".join(f"{line}\n" for line in lines)


def _command(level: str, finding: Finding, prefix: str) -> str:
    properties = {}
    message = finding.message
    path = posixpath.normpath(posixpath.join(prefix, finding.file or ""))
    if finding.file and not path.startswith(("../", "/")):
        properties = {"file": path} | ({"line": str(finding.line)} if finding.line else {})
    elif finding.file:
        message = f"{finding.place}: {message}"
    properties["title"] = finding.code
    listed = ",".join(f"{name}={_escape(value, _IN_PROPERTY)}" for name, value in properties.items())
    return f"::{level} {listed}::{_escape(hanging(message[:_MAX_MESSAGE]), _IN_MESSAGE)}"


def _escape(text: str, escapes: dict[str, str]) -> str:
    return printable(text).translate(str.maketrans(escapes))
