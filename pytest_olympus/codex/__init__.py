"""All that we know of Codex."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pytest_olympus.adoption.machine import Starter
    from pytest_olympus.codex import authority, diff, doctor, expectations, installing, reading, records
    from pytest_olympus.evidence.authority import AuthorityView
    from pytest_olympus.installers.runtime import Installing
    from pytest_olympus.pack.diff.compare import Differ
    from pytest_olympus.pack.expectations import Expectations
    from pytest_olympus.pack.reading import Reader
    from pytest_olympus.traces.records import Records

    # The adapter finds these modules by name, so this is where mypy holds each to its protocol.
    _reading: Reader = reading
    _expectations: Expectations = expectations
    _diff: Differ = diff
    _authority: AuthorityView = authority
    _installing: Installing = installing
    _records: Records = records
    _doctor: Starter = doctor
