"""Judges one trial by its case."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from pytest_olympus.adapters import adapter_for
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.live import codes
from pytest_olympus.live.cases import NamedCase
from pytest_olympus.live.record import Trial
from pytest_olympus.live.trial import TrialRunner
from pytest_olympus.pack.config.rules import Rules, overlay
from pytest_olympus.traces.artifact import Ruling, Violation
from pytest_olympus.traces.judge import RULES, OwnRule, judge
from pytest_olympus.traces.model import Call, Family
from pytest_olympus.traces.roles import unknown_roles

Expectation = Callable[[Trial], object]

# What these rules find in the beginning of a family, nothing later can undo.
_FINAL_AT_ONCE = ("edges", "route", "never", "entry", "purity", "dispatch", "budget")
_STOPPED = {
    "settled": "it was stopped early",
    "max_calls": "it made more tool calls than `max_calls`",
    "timeout": "it took longer than `timeout`",
}


@dataclass(frozen=True)
class Judgement:
    """`reasons` say why a trial failed, or why it could not be judged."""

    status: Literal["PASS", "FAIL", "NOT RUN"]
    reasons: list[str] = field(default_factory=list)
    rulings: list[Ruling] | None = None


class TrialJudge:
    """For the trials that `runner` runs."""

    def __init__(
        self, named: NamedCase, runner: TrialRunner, own: Mapping[str, OwnRule], expect: Expectation | None = None
    ) -> None:
        self._named, self._case, self._own, self._expect = named, named.case, own, expect
        self._pack, self._setup = runner.pack, runner.setup
        self._rules = overlay(self._setup.config.rules, named.case.rules)
        # With one model in place of all, no member ran on the model that its role declares.
        self._left_out = {"models"} if runner.settings.model else set()
        applying = {name for name, rule in RULES.items() if rule.applies(self._rules)}
        self._has_rules = bool(own or self._rules.own or applying - self._left_out)

    def check_case(self, runtime: str) -> None:
        """Raise InputError for a case that could not fail, or could not pass."""
        named, case = self._named, self._case
        if not (self._has_rules or case.skills is not None or case.then or self._expect):
            raise named.fault("nothing would be judged; give the case `rules`, `skills` or `then`", "prompt")
        # A trial names its root even where the runtime has no role for it.
        root = adapter_for(runtime).live.root(self._pack)
        roles = {name: role for name, role in (case.rules.roles or {}).items() if name != root}
        route = [name for name in case.rules.route or () if name != root]
        for finding in unknown_roles(self._pack, msgspec.structs.replace(case.rules, roles=roles, route=route)):
            if not finding.warning:
                raise named.fault(finding.message, "rules")
        known = [skill.id for skill in self._pack.readings[runtime].skills]
        for skill in case.skills or ():
            if skill not in known:
                raise named.fault(f"the pack has no skill {skill!r}.{did_you_mean(skill, known)}", "skills")

    def __call__(self, trial: Trial) -> Judgement:
        rulings = self._rulings(trial)
        faults = []
        for finding in self._findings(trial, rulings or []):
            if not finding.warning and finding not in self._setup.accepted:
                faults.append(str(finding))
        if faults:
            return Judgement("FAIL", faults, rulings)
        unknown = list(self._unknown(trial, rulings or []))
        return Judgement("NOT RUN" if unknown else "PASS", unknown[:1], rulings)

    def _rulings(self, trial: Trial) -> list[Ruling] | None:
        if not self._has_rules:
            return None
        rules = _allowing_for(trial.paused, self._rules)
        if trial.ending == "finished":
            rulings = judge(trial.family, rules, self._own, pack=self._pack).rulings
            return [ruling for ruling in rulings or () if ruling.rule not in self._left_out]
        rulings = judge(trial.family, rules, dict.fromkeys(self._own, _finds_nothing), pack=self._pack).rulings
        final = [ruling for ruling in rulings or () if ruling.rule in _FINAL_AT_ONCE]
        for ruling in final:
            ruling.violations = [each for each in ruling.violations if _is_final(each, trial.family)]
        return final

    def _findings(self, trial: Trial, rulings: list[Ruling]) -> Iterator[Finding]:
        for ruling in rulings:
            yield from (violation.finding for violation in ruling.violations)
        if self._case.skills == []:
            yield from (codes.SKILL_UNWANTED.error(f"the skill {skill} was loaded") for skill in trial.skills)
        if trial.ending != "finished":
            return
        for skill in self._case.skills or ():
            if skill not in (*trial.skills, *trial.unseen_skills):
                yield codes.SKILL_MISSED.error(f"the skill {skill} was not loaded")
        if trial.then_failure:
            yield codes.COMMAND.error(trial.then_failure.partition("\n")[0])
        if self._expect:
            yield from _unmet(self._expect, trial)

    def _unknown(self, trial: Trial, rulings: list[Ruling]) -> Iterator[str]:
        wanted = self._case.skills
        asks_only_for_skills = wanted and not (self._has_rules or self._case.then or self._expect)
        if asks_only_for_skills and set(wanted or ()) <= set(trial.skills):
            return
        if trial.ending != "finished":
            yield _STOPPED[trial.ending]
        for ruling in rulings:
            yield from (f"{ruling.rule} could not be judged: {reason}" for reason in ruling.unknown)
        for skill in trial.unseen_skills:
            if wanted == [] or skill in (wanted or ()):
                yield f"the skill {skill} has no line of its own, so nothing shows whether it was loaded"


def _allowing_for(paused: float, rules: Rules) -> Rules:
    """The family's record counts the wait for a rate limit, which is not the pack's time."""
    if rules.budget is None or rules.budget.seconds is None or not paused:
        return rules
    budget = msgspec.structs.replace(rules.budget, seconds=round(rules.budget.seconds + paused, 3))
    return msgspec.structs.replace(rules, budget=budget)


def _is_final(violation: Violation, family: Family) -> bool:
    """A record may show a child's role, or what a command does, only later."""
    if any(member.agent is None for member in family.members):
        return False
    for position in violation.events:
        event = family.events[position]
        if isinstance(event, Call) and event.delegation is None and event.execution in ("running", "unknown"):
            return False
    return True


def _finds_nothing(family: Family) -> tuple[()]:
    """Stands for a pack's own rule on a family that was stopped, which that rule may not expect."""
    return ()


def _unmet(expect: Expectation, trial: Trial) -> Iterator[Finding]:
    try:
        returned = expect(trial)
    except (AssertionError, LookupError) as error:  # `family.member` raises LookupError for a role that did not run
        yield codes.EXPECTATION.error(str(error).partition("\n")[0] or "an assertion failed")
    else:
        if returned is not None and not returned:
            yield codes.EXPECTATION.error(f"the function returned {returned!r}")
