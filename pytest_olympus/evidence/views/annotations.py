"""The record as workflow commands, which GitHub Actions shows on the files and lines of a pull request."""

from __future__ import annotations

import posixpath

from pytest_olympus.evidence.record import Record
from pytest_olympus.evidence.views.causes import Cause, causes
from pytest_olympus.evidence.views.wording import ends_of
from pytest_olympus.findings import Finding
from pytest_olympus.terminal_text import hanging, printable

# GitHub shows this many errors and as many warnings for a step, and drops the rest without a word.
MAX_EACH = 10
_LEVELS = {"error": ("error", "ERROR", "FAIL"), "warning": ("NOT RUN", "warning")}
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {":": "%3A", ",": "%2C"}


def render(record: Record, prefix: str) -> str:
    """`prefix` is the source's path in the repository."""
    found = causes(record)
    lines = []
    left_out = 0
    for level, weights in _LEVELS.items():
        by_cause = [_annotations(cause) for cause in found if cause.weight in weights]
        # Every cause gets one annotation before any gets a second.
        findings = [each[0] for each in by_cause]
        for each in by_cause:
            findings += each[1:]
        lines += [_command(level, finding, prefix) for finding in findings[:MAX_EACH]]
        left_out += len(findings[MAX_EACH:])
    if left_out:
        lines.append(f"::notice::{left_out:,} more are in the evidence bundle.")
    return "".join(f"{line}\n" for line in lines)


def _annotations(cause: Cause) -> list[Finding]:
    """One for each of its places, or one for all its checks if it has no code."""
    if not cause.code:
        first, *rest = ends_of(cause.first.finding.message)
        lines = [f"{cause.weight}: {first}", *rest, cause.reach]
        return [Finding(cause.checks[0], "\n".join(lines).strip())]
    annotations = []
    for problem in cause.problems:
        annotations.append(Finding(cause.code, problem.summary, problem.finding.file, problem.finding.line))
    return annotations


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
    return f"::{level} {listed}::{_escape(hanging(message), _IN_MESSAGE)}"


def _escape(text: str, escapes: dict[str, str]) -> str:
    return printable(text).translate(str.maketrans(escapes))
