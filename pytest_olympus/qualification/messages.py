"""What passes between the controller and the processes that collect and run checks. All of it is plain data."""

from __future__ import annotations

import json

import msgspec

from pytest_olympus.evidence.record import Check, EvidenceClass

WORKERS_NODES = "olympus_nodes"
"""The key under which a worker that the run took by itself gets the node ids of the checks, in order."""


class Changes(msgspec.Struct):
    """The files that differ from `base`, relative to the source, and those of them that are documents."""

    base: str
    files: list[str]
    documents: list[str]
    same_outline: set[str] = set()
    """The files of single parts whose change the rest of the pack cannot see."""


class Checkout(msgspec.Struct):
    """How a remote worker finds the same source in its own checkout. Paths are relative to the repository."""

    commit: str
    source: str
    file: str | None
    by_ref: bool


class RunSpec(msgspec.Struct):
    """What to run. It travels as an argument, since a worker needs it before it loads conftests."""

    cwd: str
    scratch: str
    source: str
    file: str | None
    builds: bool
    profile: str | None = None
    suites: list[str] | None = None
    changes: Changes | None = None
    checkout: Checkout | None = None
    reusable: dict[str, list[str]] = {}
    """For each check whose recorded pass still holds, what it depended on."""

    # msgspec refuses file names that are not UTF-8.
    def encode(self) -> str:
        return json.dumps(msgspec.to_builtins(self))

    @classmethod
    def decode(cls, text: str) -> RunSpec:
        return msgspec.convert(json.loads(text), cls)


class Planned(msgspec.Struct):
    """A check in the run's scope. `left_out` says why it will not run."""

    id: str
    suite: str
    node: str
    evidence_class: EvidenceClass
    depends: list[str] = []
    only_on: str | None = None
    reused: bool = False
    left_out: str | None = None


class Plan(msgspec.Struct):
    """All that the run owes, known before any check runs."""

    checks: list[Planned] = []
    settled: list[Check] = []
    """Results that collection alone gave."""
    required: list[str] = []
    suites: list[str] | None = None
    reasons: dict[str, str] = {}
    not_configured: list[str] = []
    whole_suites: list[str] = []
    """The suites of which every check is in scope."""


class Outcome(msgspec.Struct):
    """A check's result so far. It is `final` once the check has been cleaned up."""

    check: Check
    final: bool
    artifacts: list[tuple[str, bytes]] = []
    tools: dict[str, str] = {}
    span: tuple[float, float] = (0.0, 0.0)
    is_explained: bool = False
    """The reason says it all, so pytest's own section on the failure is left out."""


class WorkerReport(msgspec.Struct):
    """What a worker sends as it ends: its plan, and what changed in its own checkout."""

    plan: Plan | None
    settled: list[Check] = []
