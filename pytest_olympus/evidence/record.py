"""The run record: what report.json holds. Every view and the exit code derive from it."""

from __future__ import annotations

from collections import Counter
from typing import Literal

import msgspec

from pytest_olympus.errors import HarnessError, NotRun, OlympusError
from pytest_olympus.findings import Finding

SCHEMA_VERSION = 1

Status = Literal["PASS", "ACCEPTED", "NOT RUN", "FAIL", "ERROR"]
Verdict = Literal["PASS", "FAIL", "PARTIAL"]
EvidenceClass = Literal["STATIC", "SYNTHETIC", "RUNTIME", "LIVE"]
ContextPart = Literal["prompt", "instructions", "skills", "tools", "mcp", "runtime"]

CONTEXT_PARTS: dict[ContextPart, str] = {
    "prompt": "prompt",
    "instructions": "instruction files",
    "skills": "skills list",
    "tools": "tools",
    "mcp": "MCP",
    "runtime": "runtime's text",
}
EXIT_CODES: dict[Verdict, int] = {"PASS": 0, "FAIL": 1, "PARTIAL": 2}


class Times(msgspec.Struct):
    """Seconds, or null where nothing was measured."""

    technical_execution_s: float | None = None
    total_orchestration_s: float | None = None


class Artifact(msgspec.Struct):
    """A file of the bundle. `path` is relative to the bundle and ends in the name that it was attached under."""

    path: str
    sha256: str


class Inputs(msgspec.Struct):
    """What a result depends on, and the digest that all of it had. A later run may reuse it under the same key."""

    depends: list[str]
    key: str


class ContextCost(msgspec.Struct):
    """The characters in an agent's first request, without its task. `install` is the scope in which it was measured."""

    runtime: str
    agent: str
    install: str
    parts: dict[ContextPart, int]

    @property
    def total(self) -> int:
        return sum(self.parts.values())

    @property
    def breakdown(self) -> str:
        """The parts in words, largest first."""
        ordered = sorted(self.parts, key=self.parts.__getitem__, reverse=True)
        return ", ".join(f"{CONTEXT_PARTS[part]} {self.parts[part]:,}" for part in ordered)


class Check(msgspec.Struct):
    id: str
    suite: str
    status: Status
    reason: str | None = None
    evidence_class: EvidenceClass = "STATIC"
    reused: bool = False
    findings: list[Finding] = []
    accepted: list[int] = []
    """Positions in `findings` of those that match an `accept` entry."""
    times: Times = msgspec.field(default_factory=Times)
    artifacts: list[Artifact] = []
    inputs: Inputs | None = None
    only_on: str | None = None
    """The platform that the check declares it needs."""
    ran_on: str | None = None
    """The platform of the remote worker that ran it, if one did."""
    tools: dict[str, str] = {}
    """The versions of the runtimes, and of other programs, that it required."""
    context: list[ContextCost] = []
    """The first requests that it weighed."""

    @property
    def failed(self) -> bool:
        return self.status in ("FAIL", "ERROR")

    @property
    def held(self) -> bool:
        return self.status in ("PASS", "ACCEPTED")


class RunScope(msgspec.Struct):
    """`complete` is true only for a whole profile. `required` lists the profile's checks, also in a suite run.

    It is empty in a changed run that had only documents to judge.
    """

    profile: str | None = None
    suites: list[str] | None = None
    complete: bool = False
    required: list[str] = []
    not_configured: list[str] = []
    changed_since: str | None = None
    reasons: dict[str, str] = {}
    """Why `--olympus-changed` picked each suite."""


class Source(msgspec.Struct):
    """`folder` is the source's place in its repository. `config` is a digest of olympus.yaml as parsed.

    `commit` and `dirty` are null outside Git.
    """

    commit: str | None = None
    ref: str | None = None
    dirty: bool | None = None
    fingerprint: str | None = None
    folder: str = "."
    config: str | None = None
    ignored: list[str] = []
    """The first few files of the pack that Git ignores. They make the source `dirty`."""
    sparse: bool = False
    """A sparse checkout left out files of the source."""


class Platform(msgspec.Struct):
    """`name` is Python's `sys.platform`."""

    name: str = ""
    release: str = ""
    machine: str = ""


class Authority(msgspec.Struct):
    """What one agent may do and whom it may call, as declared.

    An effect is `allow`, `ask` or `deny`; for an action whose rules differ by resource, several joined by `/`.
    In `calls`, `*` stands for every agent that is not named.
    """

    runtime: str
    agent: str
    mode: str
    model: str | None = None
    actions: dict[str, str] = {}
    calls: dict[str, str] = {}


class Record(msgspec.Struct):
    """One run. Until `finished`, the verdict is FAIL: a run that died must not read as anything better."""

    schema_version: Literal[1] = 1
    verdict: Verdict = "FAIL"
    finished: bool = False
    started: str | None = None
    scope: RunScope = msgspec.field(default_factory=RunScope)
    source: Source = msgspec.field(default_factory=Source)
    platform: Platform = msgspec.field(default_factory=Platform)
    tools: dict[str, str] = {}
    times: Times = msgspec.field(default_factory=Times)
    checks: list[Check] = []
    warnings: list[Finding] = []
    """Warnings about the run that belong to no check."""
    limits: list[str] = []
    """What this run does not prove."""
    authority: list[Authority] = []
    inputs: Inputs | None = None
    """What decides which checks there are."""

    @property
    def headline(self) -> str:
        """The last line of a run."""
        count = Counter[str](check.status for check in self.checks)
        count["REUSED"] = sum(check.reused for check in self.checks)
        names = ["PASS", "FAIL", "NOT RUN", *(name for name in ("ERROR", "ACCEPTED", "REUSED") if count[name])]
        counts = "; ".join(f"{name}={count[name]}" for name in names)
        if self.scope.suites is None:
            return f"QUALIFICATION PROFILE: {self.scope.profile} {self.verdict} ({counts})"
        return f"QUALIFICATION SUITE: {','.join(self.scope.suites) or 'none'} {self.verdict} ({counts})"


def status_of(error: OlympusError) -> Status:
    if isinstance(error, NotRun):
        return "NOT RUN"
    if isinstance(error, HarnessError):
        return "ERROR"
    return "FAIL"


def verdict_of(checks: list[Check]) -> Verdict:
    if any(check.failed for check in checks):
        return "FAIL"
    return "PASS" if checks and all(check.held for check in checks) else "PARTIAL"
