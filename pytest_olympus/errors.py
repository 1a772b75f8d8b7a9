"""The ways in which work can stop short. Each maps to one verdict and is shown without a traceback."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pytest_olympus.findings import Finding


class OlympusError(Exception):
    """Its message is complete, and written for the pack's author."""


class InputError(OlympusError):
    """Bad options or a bad input file: exit 4 before a run, FAIL inside a check."""

    def __init__(self, problem: str, file: object = None, line: int | None = None) -> None:
        place = ":".join(str(part) for part in (file, line) if part)
        super().__init__(f"{place}: {problem}" if place else problem)
        self.problem, self.line = problem, line


class PackFault(OlympusError):
    """The pack, or the test written for it, is wrong, or a deadline passed: FAIL in any phase."""

    def __init__(self, message: str, *findings: Finding) -> None:
        super().__init__(message)
        self.findings = findings


class NotRun(OlympusError):
    """A prerequisite is missing, or the evidence does not show what the check needs: NOT RUN."""


class HarnessError(OlympusError):
    """The harness broke, which says nothing about the pack: ERROR in any phase."""
