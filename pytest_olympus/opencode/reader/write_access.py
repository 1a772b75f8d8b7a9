"""The ways in which an agent can change a file: by an edit, by a shell command, or through a child."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from pytest_olympus.findings import Finding
from pytest_olympus.opencode.reader.model import Agent, OpenCodePack
from pytest_olympus.opencode.reader.permissions import Decision, Rule
from pytest_olympus.opencode.reader.wildcard import matches
from pytest_olympus.opencode.reader.witnesses import TooIntricate, instances
from pytest_olympus.pack import codes

PROBE = "olympus-probe"
"""The file that each attempt would write."""

WRITING_COMMANDS = (f"echo x > {PROBE}", f"touch {PROBE}", f"cp README.md {PROBE}", f"sh -c 'touch {PROBE}'")
_WRITING_ENDINGS = {
    "touch|tee|mkdir|rm": PROBE,
    "cp": f"README.md {PROBE}",
    "git (diff|log|show)": f"--output={PROBE}",
    "git": f"diff --output={PROBE}",
    "find": f". -fprint {PROBE}",
    "sort": f"-o {PROBE} README.md",
    "sed( -n)?": f"'w {PROBE}' README.md",
}
"""For some commands, arguments with which they write a file and need no redirection."""
_KNOWN_READER = re.compile(r"(ls|pwd|cat|head|tail|wc|grep|echo|which|git (status|diff|log|show|branch))( [^<>]*)?")


class Way(NamedTuple):
    """`children` are the delegations that lead to the agent that writes. `decision` lets the first step pass."""

    action: str
    resource: str
    decision: Decision
    children: tuple[str, ...] = ()

    def __str__(self) -> str:
        what = f"edit {self.resource!r}" if self.action == "edit" else f"run `{self.resource}`"
        for child in reversed(self.children):
            what = f"delegate to {child!r}, which can {what}"
        rule = self.decision.rule
        if rule.file is None:
            return f"{what}, since no rule of the pack denies that"
        return f"{what}. The rule {rule} ({rule.place}) lets it"


def ways_to_write(pack: OpenCodePack, name: str) -> list[Way]:
    """One way of each kind that is open, at once or after an ASK. May raise `TooIntricate`."""
    return [*_own_ways(pack, name), *islice(_ways_through_children(pack, name), 1)]


def unproved_commands(pack: OpenCodePack, name: str) -> list[Rule]:
    """The rules that let commands run of which we cannot say whether they write."""
    rules = []
    for action, command in instances(pack, name, "shell", "*"):
        effect, rule = pack.decide(name, action, command)
        if effect != "deny" and not _KNOWN_READER.fullmatch(rule.resource.rstrip("*")):
            rules.append(rule)
    return list(dict.fromkeys(rules))


def writing_commands(pack: OpenCodePack, name: str) -> Iterator[str]:
    """Commands that write `PROBE`, those made to fit the agent's rules included."""
    yield from WRITING_COMMANDS
    shell = pack.own_name("shell")
    for rule in pack.roster[name].permissions:
        if rule.effect == "deny" or not matches(shell, rule.action) or not rule.resource.endswith("*"):
            continue
        start = rule.resource.rstrip("* ").replace("*", "x").replace("?", "x")
        if not start:
            continue
        # OpenCode matches a command together with its redirections, so a final star covers those too.
        yield f"{start} > {PROBE}"
        for program, ending in _WRITING_ENDINGS.items():
            if re.fullmatch(program, start):
                yield f"{start} {ending}"


def loopholes(pack: OpenCodePack, settled: Collection[str]) -> Iterator[Finding]:
    """Warn of agents that are denied every edit and can still write. `expect` has spoken of the `settled` ones."""
    names_by_gap: dict[tuple[Rule, str], list[str]] = {}
    shadowed = {finding.place for finding in pack.findings if finding.code == codes.RULE_SHADOWED.name}
    for name in dict.fromkeys((*pack.agents, pack.default_agent)):
        if name is None or name in settled:
            continue
        effect, denial = pack.decide(name, "edit", PROBE)
        if effect != "deny" or denial.file is None or _is_meant_to_edit(pack.roster[name], shadowed):
            continue
        with suppress(TooIntricate):
            for gap in _gaps(pack, name):
                names_by_gap.setdefault((denial, gap), []).append(name)
    for (denial, gap), names in names_by_gap.items():
        others = f", like {len(names) - 1} more," if len(names) > 1 else ""
        message = f"{names[0]!r}{others} is denied every edit, but {gap}"
        yield codes.CAN_STILL_WRITE.warning(message, denial.file, denial.line)


def _is_meant_to_edit(agent: Agent, shadowed: Collection[str]) -> bool:
    """Whether a rule would let it edit, but is at one of the `shadowed` places. That is a finding already."""
    return any(rule.action == "edit" and rule.effect != "deny" and rule.place in shadowed for rule in agent.permissions)


def _gaps(pack: OpenCodePack, name: str) -> Iterator[str]:
    if not _uses_tools(pack.roster[name]) or _plainly_edits(pack, name) or _open_edit(pack, name):
        return
    if pack.decide(name, "shell", WRITING_COMMANDS[0]).effect == "allow":
        yield "its shell is open to commands that write, such as `echo x > FILE`"
    if pack.decide(name, "subagent", PROBE).rule.file:
        return
    for way in _ways_through_children(pack, name):
        if way.decision.rule.file is None:
            yield f"no rule limits its delegations, so it can have {way.children[0]!r} write for it"
            return


def _plainly_edits(pack: OpenCodePack, name: str) -> bool:
    """Whether an edit is open at the first path that one of its rules suggests. That spares most agents the search."""
    rules = (rule for rule in pack.roster[name].permissions if rule.action == "edit" and rule.effect != "deny")
    paths = (rule.resource.replace("*", "x") for rule in rules if rule.resource.endswith("*"))
    return any(pack.decide(name, "edit", path).effect != "deny" for path in paths)


def _uses_tools(agent: Agent) -> bool:
    """OpenCode switches tools off in an agent's last step."""
    return agent.steps != 1


def _own_ways(pack: OpenCodePack, name: str) -> list[Way]:
    if not _uses_tools(pack.roster[name]):
        return []
    return [way for way in (_open_edit(pack, name), _open_command(pack, name)) if way]


def _open_edit(pack: OpenCodePack, name: str) -> Way | None:
    decision = pack.decide(name, "edit", PROBE)
    if decision.effect != "deny":
        return Way("edit", PROBE, decision)
    for action, path in instances(pack, name, "edit", "*"):
        decision = pack.decide(name, action, path)
        if decision.effect != "deny":
            return Way("edit", path, decision)
    return None


def _open_command(pack: OpenCodePack, name: str) -> Way | None:
    for command in writing_commands(pack, name):
        decision = pack.decide(name, "shell", command)
        if decision.effect != "deny":
            return Way("shell", command, decision)
    return None


def _ways_through_children(pack: OpenCodePack, name: str) -> Iterator[Way]:
    """A way through each descendant that can write, the nearest first."""
    depth_left = pack.subagent_depth - int(pack.roster[name].mode == "subagent")
    chains: list[tuple[str, ...]] = [(name,)]
    seen = {name}
    for chain in chains:
        if len(chain) > depth_left or not _uses_tools(pack.roster[chain[-1]]):
            continue
        for child, agent in pack.roster.items():
            if child in seen or agent.mode == "primary" or pack.decide(chain[-1], "subagent", child).effect == "deny":
                continue
            seen.add(child)
            chains.append((*chain, child))
            children = (*chain[1:], child)
            if ways := _own_ways(pack, child):
                yield ways[0]._replace(decision=pack.decide(name, "subagent", children[0]), children=children)
