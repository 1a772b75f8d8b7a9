"""Judges each place where a pack names an agent."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.opencode.reader.model import Agent, Command, Reference
from pytest_olympus.opencode.reader.permissions import Rule
from pytest_olympus.opencode.reader.releases import Release
from pytest_olympus.opencode.reader.roster import default_agent
from pytest_olympus.opencode.reader.wildcard import is_literal, matches
from pytest_olympus.pack import codes

_MAX_SUGGESTIONS = 20
"""Looking for a near name reads the whole roster."""


@dataclass
class AgentNames:
    """With `plugins`, a name that no file declares is left to the runtime, in `unresolved`."""

    roster: Mapping[str, Agent]
    dropped: Mapping[str, str]
    disabled: set[str]
    plugins: bool
    release: Release
    findings: list[Finding] = field(default_factory=list)
    unresolved: list[Reference] = field(default_factory=list)
    _matched: dict[str, bool] = field(default_factory=dict)

    def in_rules(self, rules: Iterable[Rule]) -> None:
        for rule in rules:
            name = rule.resource
            if rule.action != self.release.actions.subagent:
                continue
            if rule.effect == "deny" and (name in self.disabled or name in self.dropped):
                continue
            if not is_literal(name):
                self._in_pattern(rule)
                continue
            exists = self._exists(Reference(name, rule.file, rule.line))
            if exists and rule.effect != "deny" and self.roster[name].mode == "primary":
                message = f"{name!r} is a primary agent, and cannot run as a child. Give it `mode: subagent` or `all`"
                self.findings.append(codes.AGENT_UNREACHABLE.error(message, rule.file, rule.line))

    def below_depth_limit(self, rules: Iterable[Rule]) -> None:
        """The rules of a subagent, in a pack that allows no grandchildren. The user's config may allow them."""
        delegation = self.release.actions.subagent
        rule = next((rule for rule in rules if rule.action == delegation and rule.effect != "deny"), None)
        if rule:
            message = "a subagent cannot delegate at the default depth of 1. Raise `experimental.subagent_depth`"
            self.findings.append(codes.AGENT_UNREACHABLE.warning(message, rule.file, rule.line))

    def in_command(self, command: Command) -> None:
        if command.agent is not None:
            self._exists(Reference(command.agent, command.file, command.line))

    def as_default(self, reference: Reference) -> None:
        if self._exists(reference):
            agent = self.roster[reference.agent]
            if agent.mode == "subagent" or agent.hidden:
                why = "a subagent" if agent.mode == "subagent" else "hidden"
                outcome = "each turn fails" if self.release.is_line_1 else "OpenCode starts with another agent"
                message = f"{agent.id!r} is {why}, so {outcome}. Name a visible primary one"
                self.findings.append(codes.AGENT_UNREACHABLE.error(message, reference.file, reference.line))

    def with_no_default(self) -> None:
        """Where no `default_agent` is set, a pack's own `build` can take away the agent that sessions start with."""
        build = self.roster.get("build")
        if build and build.files and not self.plugins and default_agent(self.roster, None) == "plan":
            message = (
                "this replaces the built-in primary agent `build`, so sessions start with `plan`, which cannot edit. "
                "Give it another name, or set `default_agent`"
            )
            self.findings.append(codes.AGENT_UNREACHABLE.warning(message, build.files[-1], build.line))

    def _in_pattern(self, rule: Rule) -> None:
        if rule.resource not in self._matched:
            self._matched[rule.resource] = any(matches(name, rule.resource) for name in self.roster)
        if not self._matched[rule.resource] and not self.plugins:
            report = codes.UNKNOWN_AGENT.warning if rule.effect == "deny" else codes.UNKNOWN_AGENT.error
            self.findings.append(report(f"no agent that loads matches {rule.resource!r}", rule.file, rule.line))

    def _exists(self, reference: Reference) -> bool:
        name, place = reference.agent, (reference.file, reference.line)
        if name in self.roster:
            return True
        if name in self.dropped:
            message = f"the agent {name!r} does not load. Fix {self.dropped[name]}"
        elif name in self.disabled:
            message = f"the agent {name!r} is disabled"
        elif name in self._nested:
            message = f"there is no agent {name!r}. Its id includes its folder: {self._nested[name]!r}"
        elif self.plugins:
            self.unresolved.append(reference)
            judge = "Nothing here can judge" if self.release.is_line_1 else "RUNTIME judges"
            message = f"no file declares an agent {name!r}. {judge} whether a plugin registers it"
            self.findings.append(codes.LEFT_TO_RUNTIME.warning(message, *place))
            return False
        else:
            message = f"there is no agent {name!r}.{self._suggestion(name)}"
        self.findings.append(codes.UNKNOWN_AGENT.error(message, *place))
        return False

    def _suggestion(self, name: str) -> str:
        return "" if len(self.findings) > _MAX_SUGGESTIONS else did_you_mean(name, self.roster)

    @cached_property
    def _nested(self) -> dict[str, str]:
        """Each id, by what is left of it without its first folders."""
        return {name.split("/", cut)[-1]: name for name in self.roster for cut in range(1, name.count("/") + 1)}
