"""Judges families inside a check: by the pack's rules and its hooks, with the trace kept as evidence."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec
import pytest

from pytest_olympus.errors import InputError
from pytest_olympus.pack.config.rules import Rules, overlay
from pytest_olympus.qualification.own_rules import own_rules
from pytest_olympus.qualification.subject import subject_of
from pytest_olympus.redaction import redact_bytes
from pytest_olympus.traces.artifact import Trace, artifact_name, encode_family
from pytest_olympus.traces.judge import judge, require_judged

if TYPE_CHECKING:
    from pytest_olympus.qualification.results.evidence import Evidence
    from pytest_olympus.traces.model import Family


class Judge:
    """Keyword arguments are keys of `rules`, and change those of olympus.yaml for one call."""

    def __init__(self, config: pytest.Config, evidence: Evidence) -> None:
        self._config, self._evidence = config, evidence
        self._count = 0

    def __call__(self, family: Family, **rules: object) -> None:
        """Fail the check on a finding, and make it NOT RUN if a rule lacks what it needs."""
        __tracebackhide__ = True
        trace = self.trace(family, self._changes(rules))
        self._evidence.judge(violation.finding for violation in trace.violations)
        require_judged(trace.rulings or ())

    def codes(self, family: Family, **rules: object) -> set[str]:
        """The codes that the family gives rise to, for a test whose script breaks a rule on purpose."""
        __tracebackhide__ = True
        trace = self.trace(family, self._changes(rules))
        if not trace.violations:
            require_judged(trace.rulings or ())
        return {violation.finding.code for violation in trace.violations}

    def trace(self, family: Family, changes: Rules) -> Trace:
        """The rulings, kept as evidence, with no effect on the check's status."""
        __tracebackhide__ = True
        unjudged = redact_bytes(encode_family(family))
        subject = subject_of(self._config)
        rules = overlay(subject.setup.config.rules, changes)
        trace = judge(family, rules, own_rules(self._config), subject.pack if rules.models else None)
        self._count += 1
        # A driver has already attached the family that it joined. One timeline of it is enough.
        self._evidence.artifacts[:] = [entry for entry in self._evidence.artifacts if entry[1] != unjudged]
        self._evidence.attach(artifact_name(f"judged-{self._count}"), encode_family(family, trace.rulings))
        return trace

    @staticmethod
    def _changes(rules: dict[str, object]) -> Rules:
        try:
            return msgspec.convert(rules, Rules)
        except msgspec.ValidationError as error:
            raise InputError(f"judge() takes the keys of `rules`: {error}") from None
