"""Asks the real OpenCode and our reader about the same generated packs: `python -m ci.agreement.opencode`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from random import Random
from typing import Any

from ci.agreement.comparison import Comparison, main
from ci.agreement.opencode_inputs import ACTIONS, pack_files, resource_near
from pytest_olympus.opencode.driver.location import Location
from pytest_olympus.opencode.driver.service import OpenCodeService
from pytest_olympus.opencode.reader.model import Agent, OpenCodePack
from pytest_olympus.pack.reader import read_installed
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.home import Home

_FILES_IN_A_PACK = 100
_OWN_COMMANDS = ("init", "review", "goal")


def compare(work: Path, seed: int, agent_files: int, questions: int) -> Comparison:
    comparison, random = Comparison(), Random(seed)
    sizes = [min(_FILES_IN_A_PACK, agent_files - done) for done in range(0, agent_files, _FILES_IN_A_PACK)]
    with ModelServer() as server, OpenCodeService(Home.create(work / "home"), server) as service:
        for number, size in enumerate(sizes):
            project = work / f"pack-{number}"
            for name, content in pack_files(random, size).items():
                write_file(project, name, content)
            comparison.counts["agent files"] += size
            with Location(service, project) as location:
                compare_pack(location, random, -(-questions // len(sizes)), comparison)
    return comparison


def compare_pack(location: Location, random: Random, questions: int, comparison: Comparison) -> None:
    env = location.service.home.env
    ours, home = read_installed(location.directory, env).opencode, env["HOME"]
    assert ours is not None
    # The driver switches the title agent off.
    roster = {name: agent for name, agent in ours.roster.items() if name != "title"}
    listed = {agent["id"]: agent for agent in location.get(list[dict[str, Any]], "/agent")}
    found = [
        *differences("agent", {name: _as_listed(agent, home) for name, agent in roster.items()}, listed),
        *differences("default", {"agent": {"id": ours.default_agent}}, {"agent": next(iter(listed.values()))}),
        *differences("command", *_commands(ours, location)),
        *differences("skill", *_skills(ours, location)),
    ]
    agents = [agent for name, agent in roster.items() if name in listed]
    for _ in range(questions):
        agent = random.choice(agents)
        rule = random.choice([rule for rule in agent.permissions if rule.file] or agent.permissions)
        action = rule.action if rule.action in ACTIONS and random.random() < 0.8 else random.choice(ACTIONS)
        resource = resource_near(random, rule.resource, home)
        effect, real = ours.decide(agent.id, action, resource, home).effect, location.decide(agent.id, action, resource)
        comparison.counts[f"questions answered {real}"] += 1
        if effect != real:
            found.append(f"{agent.id} {action} {resource!r}: we say {effect}, OpenCode {real}")
    comparison.disagreements += (f"{location.directory.name}: {difference}" for difference in found)
    for kind, loaded in (("agent", ours.agents), ("command", ours.commands), ("skill", ours.skills)):
        comparison.counts[f"{kind}s loaded"] += len(loaded)
        comparison.counts[f"{kind}s dropped"] += sum(finding.code == f"{kind}-dropped" for finding in ours.findings)


def _as_listed(agent: Agent, home: str) -> dict[str, object]:
    provider, _, model = (agent.model or "").partition("/")
    route = {"providerID": provider, "id": model, **({"variant": agent.variant} if agent.variant else {})}
    texts = {"system": agent.system, "description": agent.description}
    return {
        "mode": agent.mode,
        "hidden": agent.hidden,
        "steps": agent.steps,
        "model": route if agent.model else None,
        "permissions": [rule.listed(home) for rule in agent.permissions],
        **{key: text for key, text in texts.items() if text is not None or not agent.builtin},
    }


def _commands(ours: OpenCodePack, location: Location) -> tuple[dict[str, Any], dict[str, Any]]:
    listed = location.get(list[dict[str, Any]], "/command")
    return (
        {name: {"description": command.description} for name, command in ours.commands.items()},
        {
            command["name"]: command
            for command in listed
            if command["name"] in ours.commands or command["name"] not in _OWN_COMMANDS
        },
    )


def _skills(ours: OpenCodePack, location: Location) -> tuple[dict[str, Any], dict[str, Any]]:
    listed = [
        skill for skill in location.get(list[dict[str, Any]], "/skill") if not skill["path"].startswith("/builtin")
    ]
    return (
        {
            name: {"name": skill.name, "description": skill.description, "offered": skill.offered}
            for name, skill in ours.skills.items()
        },
        {
            skill["id"]: skill | {"offered": "description" in skill and skill.get("autoinvoke", True)}
            for skill in listed
        },
    )


def differences(kind: str, ours: Mapping[str, dict[str, Any]], real: Mapping[str, dict[str, Any]]) -> Iterator[str]:
    for name in sorted(ours.keys() | real.keys()):
        if name not in ours or name not in real:
            yield f"{kind} {name}: only {'we load' if name in ours else 'OpenCode loads'} it"
            continue
        for key, value in ours[name].items():
            if value != real[name].get(key):
                yield f"{kind} {name}: {key} is {value!r} to us, and {real[name].get(key)!r} to OpenCode"


if __name__ == "__main__":
    sys.exit(main(__doc__, compare, agent_files=500, questions=5000))
