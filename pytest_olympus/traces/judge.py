"""Judges a family by a pack's rules. A rule passes only on a complete family that shows all that it needs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from pytest_olympus.errors import InputError, NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.pack.config.rules import Rules
from pytest_olympus.pack.model import Pack
from pytest_olympus.traces.artifact import Ruling, Trace, Violation
from pytest_olympus.traces.model import Family
from pytest_olympus.traces.observed import name_root
from pytest_olympus.traces.rules import authority, handoff, lifecycle, models, routing, workload
from pytest_olympus.traces.rules.context import Breach, Observations, RuleContext, Unjudged

__all__ = ["RULES", "Breach", "OwnRule", "judge", "require_judged"]

OwnRule = Callable[[Family], Iterable[Breach]]


class Rule(NamedTuple):
    """It applies if one of its `keys` is set, at the top of `rules` or for a role.

    A `local` rule looks at one event at a time, so what it finds holds even in a record with gaps.
    """

    check: Callable[[RuleContext], Observations]
    keys: tuple[str, ...]
    local: bool = False

    def applies(self, rules: Rules) -> bool:
        values = (getattr(part, key, None) for part in (rules, *(rules.roles or {}).values()) for key in self.keys)
        return any(value is not None and value is not False for value in values)


RULES = {
    "edges": Rule(routing.edges, ("delegates_to",), local=True),
    "route": Rule(routing.route, ("route",)),
    "never": Rule(routing.never, ("never",), local=True),
    "entry": Rule(routing.entry, ("entry",), local=True),
    "purity": Rule(routing.purity, ("actions", "delegates_to"), local=True),
    "completion": Rule(lifecycle.completion, ("completion",)),
    "correlation": Rule(lifecycle.correlation, ("correlation",)),
    "questions": Rule(lifecycle.questions, ("questions",)),
    "approvals": Rule(authority.approvals, ("needs_approval",), local=True),
    "scope": Rule(authority.scope, ("writes", "grant")),
    "fallback": Rule(authority.fallback, ("fallback",)),
    "consultations": Rule(workload.consultations, ("consultations",)),
    "concurrency": Rule(workload.concurrency, ("max_open",)),
    "writers": Rule(workload.writers, ("disjoint_writers",)),
    "dependencies": Rule(workload.dependencies, ("after",)),
    "budget": Rule(workload.budget, ("budget",)),
    "handoff": Rule(handoff.handoff, ("fields", "handoff")),
    "verdicts": Rule(handoff.verdicts, ("verdicts",)),
    "restart": Rule(lifecycle.restart, ("restart",)),
    "dispatch": Rule(routing.dispatch, ("dispatch",), local=True),
    "models": Rule(models.models, ("models", "model", "effort", "tier"), local=True),
}


def judge(family: Family, rules: Rules, own: Mapping[str, OwnRule] | None = None, pack: Pack | None = None) -> Trace:
    """One ruling for each rule that applies. `own` are a pack's own rules, by name. `rules.models` needs the `pack`."""
    context = RuleContext(name_root(family, rules.root), rules, pack)
    chosen = {name: rule for name, rule in RULES.items() if rule.applies(rules)}
    for name in dict.fromkeys([*(rules.own or ()), *(own or ())]):
        chosen[f"own:{name}"] = Rule(partial(_own, (own or {}).get(name)), ())
    if not chosen:
        raise InputError("no rule is set, so nothing would be judged. Set some under `rules` in olympus.yaml")
    doubts = family.unconfirmed
    if any(call.action == "unknown" for call in context.calls):
        doubts.append("a script calls a tool without showing which")
    rulings = []
    for name, rule in chosen.items():
        violations = []
        unknown = list(doubts)
        if rule.local or not family.gaps:
            for observation in rule.check(context):
                if isinstance(observation, Breach):
                    violations.append(_violation(observation, context))
                else:
                    unknown.append(observation.reason)
        rulings.append(Ruling(name, violations, list(dict.fromkeys(unknown))))
    return Trace(family, rulings)


def require_judged(rulings: Iterable[Ruling]) -> None:
    """Raise `NotRun` if a rule lacked something, whatever else it found."""
    by_reason: dict[str, list[str]] = {}
    for ruling in rulings:
        if ruling.unknown:
            by_reason.setdefault(ruling.unknown[0], []).append(ruling.rule)
    if by_reason:
        raise NotRun("; ".join(f"{', '.join(names)} could not be judged: {why}" for why, names in by_reason.items()))


def _own(rule: OwnRule | None, context: RuleContext) -> Observations:
    if rule is None:
        yield Unjudged("no pytest_olympus_trace_rules hook that provides it is loaded")
        return
    try:
        for breach in rule(context.family):
            if not isinstance(breach, Breach):
                raise InputError(f"a rule yields Breach(code, message, *events), not {breach!r}")
            yield breach
    except NotRun as reason:
        yield Unjudged(str(reason))


def _violation(breach: Breach, context: RuleContext) -> Violation:
    events = sorted({context.positions[id(event)] for event in breach.events})
    numbers = ", ".join(str(position + 1) for position in events)
    where = ""
    if len(events) == 1:
        where = f" (event {numbers})"
    elif events:
        where = f" (events {numbers})"
    return Violation(Finding(breach.code, breach.message + where), events)
