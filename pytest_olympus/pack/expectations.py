"""Holds a pack to `expect` in olympus.yaml."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Protocol

from pytest_olympus.adapters import adapter_for, adapters
from pytest_olympus.errors import PackFault
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.pack import codes
from pytest_olympus.pack.config.expect import ExpectedAgent, ExpectedPermission
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.releases import each_release, on_each_release

Difference = tuple[str, str]
"""The key of the expectation, and what is the case instead."""


class Expectations(Protocol):
    """One runtime's part in judging `expect`. It is asked only about a pack that serves that runtime."""

    def agent_names(self, pack: Pack) -> Collection[str]:
        """The agents that load."""

    def own_agents(self, pack: Pack) -> Mapping[str, str | None]:
        """Those of them that the pack brings, each with its file."""

    def settings(self, pack: Pack) -> Mapping[str, object]:
        """What the pack's config files come to, as nested tables."""

    def instances(self, pack: Pack, wanted: ExpectedPermission) -> Iterable[tuple[str, str]]:
        """Actions and resources that stand for all that the entry's wildcards match. Nothing for an unknown agent."""

    def doubts(self, pack: Pack, name: str, wanted: ExpectedAgent) -> Iterator[Difference]:
        """What the files can neither confirm nor refute."""

    def differences(self, pack: Pack, name: str, wanted: ExpectedAgent, elsewhere: bool) -> Iterator[Difference]:
        """Nothing for an agent that it knows nothing of. `elsewhere` is whether another runtime loads one so named."""

    def needs_real_runtime(self, pack: Pack, name: str, elsewhere: bool) -> bool:
        """Whether the pack's code may register or change this agent, so that its files cannot settle anything."""

    def meant_action(self, action: str) -> str | None:
        """The action to write in place of one that no tool asks for."""


def _judges(pack: Pack) -> list[Expectations]:
    return [adapter_for(runtime).expectations for runtime in pack.readings]


def _loads_elsewhere(pack: Pack, name: str, judge: Expectations) -> bool:
    return any(name in other.agent_names(pack) for other in _judges(pack) if other is not judge)


def _is_left(pack: Pack, agent: str) -> bool:
    return any(judge.needs_real_runtime(pack, agent, _loads_elsewhere(pack, agent, judge)) for judge in _judges(pack))


def loads_outside(pack: Pack, name: str, runtime: str) -> bool:
    """Whether any other runtime loads an agent of this name."""
    return _loads_elsewhere(pack, name, adapter_for(runtime).expectations)


def left_to_runtime(pack: Pack, agent: str) -> bool:
    """Whether only a real runtime can judge what is expected of this agent, since plugins have a hand in it."""
    return all(_is_left(each, agent) for each in each_release(pack))


def deferred(pack: Pack) -> list[Finding]:
    """A warning for each expectation that FAST leaves out."""
    return on_each_release(pack, _deferred)


def _deferred(pack: Pack) -> list[Finding]:
    expect = pack.setup.config.expect
    places: list[tuple[str, tuple[str | int, ...]]] = [(name, ("agents", name)) for name in expect.agents]
    places += [(wanted.agent, ("permissions", index)) for index, wanted in enumerate(expect.permissions)]
    if all(reading.can_run for reading in pack.readings.values()):
        message = "the pack's plugins may register or change this agent, so RUNTIME judges the expectation"
    else:
        message = "the pack's plugins may register or change this agent, so no profile judges the expectation there"
    return [
        codes.LEFT_TO_RUNTIME.warning(message, *pack.setup.place("expect", *keys))
        for agent, keys in places
        if _is_left(pack, agent)
    ]


def judge_agent(pack: Pack, name: str) -> list[Finding]:
    """Judge `expect.agents[name]` in each runtime that has an agent or a role of that name."""
    return on_each_release(pack, lambda each: [] if _is_left(each, name) else _judge_agent(each, name))


def _judge_agent(pack: Pack, name: str) -> list[Finding]:
    config = pack.setup.config
    differences: list[Difference] = []
    for judge in _judges(pack):
        differences += judge.differences(pack, name, config.expect.agents[name], _loads_elsewhere(pack, name, judge))
    if not differences and not any(name in judge.agent_names(pack) for judge in _judges(pack)):
        known = [agent for judge in _judges(pack) for agent in judge.agent_names(pack)]
        differences.append(("", f"is not an agent or a role that loads.{did_you_mean(name, known)}"))
    for runtime in pack.readings:
        adapter, read_only = adapter_for(runtime), config.expect.agents[name].read_only
        if isinstance(read_only, list) and runtime in read_only and name not in adapter.expectations.agent_names(pack):
            differences.append(("read_only", f"must be read-only in {adapter.title}, which does not load it"))
    differences += _misplaced(pack, name)
    findings = []
    for key, fact in differences:
        message = f"{name!r} {fact}"
        if key in ("model", "effort") and config.installer and config.layout != "installed":
            message += ". If the installer sets it, use `layout: installed`"
        findings.append(codes.EXPECTATION_FALSE.error(message, *pack.setup.place("expect", "agents", name, key)))
    for judge in _judges(pack):
        for key, doubt in judge.doubts(pack, name, config.expect.agents[name]):
            place = pack.setup.place("expect", "agents", name, key)
            findings.append(codes.EXPECTATION_UNPROVED.warning(f"{name!r} {doubt}", *place))
    return findings


def _misplaced(pack: Pack, name: str) -> Iterator[Difference]:
    """Judge the agent's `runtimes`."""
    wanted = pack.setup.config.expect.agents[name].runtimes
    if wanted is None:
        return
    for adapter in adapters():
        loads = adapter.name in pack.readings and name in adapter.expectations.agent_names(pack)
        if adapter.name in wanted and not loads:
            may_come_from_code = adapter.expectations.needs_real_runtime(pack, name, False)
            advice = ". If a plugin registers it, leave `runtimes` out" if may_come_from_code else ""
            yield "runtimes", f"is expected in {adapter.title}, but no file of the pack brings it there{advice}"
        elif adapter.name not in wanted and name in adapter.expectations.own_agents(pack):
            yield "runtimes", f"also loads in {adapter.title}"


def judge_roster(pack: Pack) -> list[Finding]:
    """Judge `roster: exact`. An agent that is missing fails its own entry of `expect.agents`."""
    return on_each_release(pack, _judge_roster)


def _judge_roster(pack: Pack) -> list[Finding]:
    findings = []
    for runtime in pack.readings:
        adapter = adapter_for(runtime)
        for name, file in adapter.expectations.own_agents(pack).items():
            if name not in pack.setup.config.expect.agents:
                message = f"{adapter.title} also loads {name!r} ({file or 'from code'}), which `expect.agents` lacks"
                findings.append(codes.EXPECTATION_FALSE.error(message, *pack.setup.place("expect", "roster")))
    return [*findings, *_missing_twins(pack)]


def _missing_twins(pack: Pack) -> Iterator[Finding]:
    """Where the runtimes share agents, one that a single runtime has may have lost its twin. A root has none."""
    rosters = {runtime: set(adapter_for(runtime).expectations.own_agents(pack)) for runtime in pack.readings}
    if len(rosters) < 2 or not set.intersection(*rosters.values()):
        return
    for name, wanted in pack.setup.config.expect.agents.items():
        having = [runtime for runtime, roster in rosters.items() if name in roster]
        if len(having) == 1 and wanted.runtimes is None and wanted.mode != "primary":
            title = adapter_for(having[0]).title
            message = f"{name!r} loads only in {title}, unlike others. If that is meant, add `runtimes: [{having[0]}]`"
            yield codes.EXPECTATION_UNPROVED.warning(message, *pack.setup.place("expect", "agents", name))


def judge_permission(pack: Pack, index: int) -> list[Finding]:
    agent = pack.setup.config.expect.permissions[index].agent
    return on_each_release(pack, lambda each: [] if _is_left(each, agent) else _judge_permission(each, index))


def _judge_permission(pack: Pack, index: int) -> list[Finding]:
    wanted = pack.setup.config.expect.permissions[index]
    place = pack.setup.place("expect", "permissions", index)
    for judge in _judges(pack):
        if meant := judge.meant_action(wanted.action):
            return [codes.EXPECTATION_FALSE.error(f"no tool asks for `{wanted.action}`. Write `{meant}`", *place)]
    for action, resource in permission_instances(pack, wanted):
        try:
            effect, rule = pack.decide(wanted.agent, action, resource)
        except PackFault as fault:
            return [codes.EXPECTATION_FALSE.error(str(fault), *place)]
        if effect != wanted.effect:
            message = (
                f"{wanted.agent!r} gets {effect} for {action} on {resource!r}, not {wanted.effect}. "
                f"The last matching rule is {rule} ({rule.place})"
            )
            return [codes.EXPECTATION_FALSE.error(message, *place)]
    return []


def permission_instances(pack: Pack, wanted: ExpectedPermission) -> list[tuple[str, str]]:
    """The actions and resources to ask about. The entry holds if it holds for each of them."""
    found: list[tuple[str, str]] = []
    for judge in _judges(pack):
        found += judge.instances(pack, wanted)
    return found or [(wanted.action, wanted.resource)]


def expected_route(wanted: ExpectedAgent) -> tuple[str | None, str | None]:
    """The model and the effort, which may be written as `model#effort`."""
    model, _, variant = (wanted.model or "").partition("#")
    return model or None, wanted.effort or variant or None


def unequal(where: str, **values: tuple[str | None, str | None]) -> Iterator[Difference]:
    """Each keyword is a key of the expectation, with the actual value and the expected one."""
    for key, (actual, expected) in values.items():
        if expected is not None and actual != expected:
            has = f"the {key} {actual}" if actual else f"no {key}"
            yield key, f"has {has} {where}, but {expected} is expected"
