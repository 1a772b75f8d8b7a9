"""Qualifies both twins of a report as a new user would, and lints them with agnix."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from pathlib import Path

from ci.detection import agnix
from ci.detection.edits import Profile
from ci.recall.reports import Catch, Level, Report, rebuild
from pytest_olympus.errors import HarnessError
from pytest_olympus.evidence import bundle
from pytest_olympus.evidence.record import Record
from pytest_olympus.findings import Finding
from pytest_olympus.sandbox.environment import user_environment
from pytest_olympus.sandbox.processes.process import run

_DEADLINE = 1800
_LEVELS: tuple[Level, ...] = ("error", "warning")


@dataclass
class Result:
    catches: dict[Catch, str] = field(default_factory=dict)
    """The findings that only the broken twin has, each with its message."""
    mended_verdicts: dict[Profile, str] = field(default_factory=dict)
    mended_faults: list[str] = field(default_factory=list)
    """Each check of the mended twin that did not pass."""
    agnix_diagnostics: list[agnix.Diagnostic] = field(default_factory=list)
    """Those of rules that only the broken twin breaks."""
    agnix_fails_mended: bool = False

    @property
    def level(self) -> Level | None:
        return _gravest({catch.level for catch in self.catches})

    @property
    def agnix_level(self) -> Level | None:
        return _gravest({diagnostic.level for diagnostic in self.agnix_diagnostics})

    @property
    def mended_failed(self) -> bool:
        return not set(self.mended_verdicts.values()) <= {"PASS", "PARTIAL"}


def try_report(report: Report, profiles: tuple[Profile, ...], work: Path) -> Result:
    """The mended twin meets every profile. The broken one stops at the first that gives it an error of its own."""
    broken = rebuild(report, "broken", work / "broken")
    mended = rebuild(report, "mended", work / "mended")
    result = Result()
    mended_diagnostics = agnix.lint(mended, work)
    mended_rules = {diagnostic.rule for diagnostic in mended_diagnostics}
    result.agnix_diagnostics = [each for each in agnix.lint(broken, work) if each.rule not in mended_rules]
    result.agnix_fails_mended = any(diagnostic.level == "error" for diagnostic in mended_diagnostics)
    for pack in (broken, mended):
        if not (pack / "olympus.yaml").exists():
            run([sys.executable, "-m", "pytest_olympus.cli", "init"], cwd=pack, env=user_environment())
    for profile in profiles:
        record = _qualify(mended, profile)
        _note_mended(result, profile, record)
        if result.level != "error":
            _note_catches(result, profile, _findings(_qualify(broken, profile)), _findings(record))
    return result


def _qualify(pack: Path, profile: Profile) -> Record:
    evidence = pack.with_name(f"{pack.name}-{profile}")
    # A failed check's folder is kept, so it has to lie where it is removed with the pack.
    env = user_environment() | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(pack.parent))
    argv = [sys.executable, "-m", "pytest", f"--olympus-profile={profile}", f"--olympus-evidence={evidence}"]
    done = run(argv, cwd=pack, env=env, timeout=_DEADLINE)
    if not (evidence / bundle.REPORT).exists():
        raise HarnessError(f"{profile} gave no report for {pack}: {done.describe()}")
    return bundle.load(evidence)


def _findings(record: Record) -> list[Finding]:
    findings = []
    for check in record.checks:
        findings += check.findings
    return findings


def _note_mended(result: Result, profile: Profile, record: Record) -> None:
    result.mended_verdicts[profile] = record.verdict
    for check in record.checks:
        if not check.held:
            result.mended_faults.append(f"{profile} {check.id} is {check.status}: {check.reason}")


def _note_catches(result: Result, profile: Profile, broken: list[Finding], mended: list[Finding]) -> None:
    known = {(catch.level, catch.code) for catch in result.catches}
    for finding in mended:
        known.add((_level_of(finding), finding.code))
    for finding in broken:
        if (_level_of(finding), finding.code) not in known:
            result.catches.setdefault(Catch(profile, _level_of(finding), finding.code), finding.message)


def _level_of(finding: Finding) -> Level:
    return "warning" if finding.warning else "error"


def _gravest(levels: set[str]) -> Level | None:
    for level in _LEVELS:
        if level in levels:
            return level
    return None
