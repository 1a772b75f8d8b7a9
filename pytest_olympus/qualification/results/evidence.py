"""What one check adds to the run record while it runs."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Literal

import msgspec
import pytest

from pytest_olympus.errors import OlympusError, PackFault
from pytest_olympus.evidence.record import ContextCost
from pytest_olympus.findings import Finding
from pytest_olympus.qualification.subject import subject_of
from pytest_olympus.redaction import redact, redact_bytes
from pytest_olympus.sandbox import clock

MAX_ARTIFACT_BYTES = 16 * 1024 * 1024

EvidenceKind = Literal["SYNTHETIC", "RUNTIME", "MOCK", "LIVE"]


class Found(PackFault):
    """Findings that are already recorded fail the check."""


class Evidence:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self.findings: dict[Finding, bool] = {}
        """Each finding, and whether an `accept` entry matches it."""
        self.artifacts: list[tuple[str, bytes]] = []
        self.costs: list[ContextCost] = []
        self.kinds: set[EvidenceKind] = set()

    def attach(self, name: str, data: object) -> None:
        """Keep bytes, text or JSON data in the bundle, less secrets. Past 16 MiB only the start and end are kept."""
        if isinstance(data, ContextCost):  # it is part of the record, and needs no file
            self.costs.append(msgspec.structs.replace(data, agent=redact(data.agent)))
            return
        if isinstance(data, str):
            data = data.encode(errors="backslashreplace")
        if isinstance(data, bytearray | memoryview):
            data = bytes(data)
        if not isinstance(data, bytes):
            data = msgspec.json.format(msgspec.json.encode(data, enc_hook=str), indent=1)
        if (cut := len(data) - MAX_ARTIFACT_BYTES) > 0:
            half = MAX_ARTIFACT_BYTES // 2
            data = b"%s\n[%d bytes left out]\n%s" % (data[:half], cut, data[-half:])
        self.artifacts.append((redact(name), redact_bytes(data)))

    def waiting(self) -> AbstractContextManager[None]:
        """A block whose time counts as orchestration, not as technical execution."""
        return clock.waiting()

    def judge(self, findings: Iterable[Finding]) -> None:
        """Record the findings, and fail the check if one is neither a warning nor accepted."""
        __tracebackhide__ = True
        given: list[Finding] = []
        try:
            given.extend(findings)
        except OlympusError:  # a part that is NOT RUN must not hide what was found before it
            self.judge(given)
            raise
        if faults := self.record(given):
            raise Found("\n".join(map(str, faults)))

    def record(self, findings: Iterable[Finding]) -> list[Finding]:
        """Record the findings and go on. Returns those that will fail the check."""
        given = list(findings)
        self.findings |= {finding: finding in subject_of(self._config).setup.accepted for finding in given}
        return [finding for finding in given if not (finding.warning or self.findings[finding])]

    def rests_on(self, kind: EvidenceKind) -> None:
        """For fixtures: what kind of evidence the check that uses them can give."""
        self.kinds.add(kind)
