"""What OpenCode loads from a pack."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from pytest_olympus.errors import PackFault
from pytest_olympus.findings import Finding, Place
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.opencode.reader.permissions import ANY_HOME, Decision, Rule, decide
from pytest_olympus.pack.files import PackFile, Scope
from pytest_olympus.pack.skills.model import Skill

Mode = Literal["primary", "subagent", "all"]


def route_name(model: str | None, effort: str | None) -> str:
    """A model with its effort, as OpenCode writes the two. It is empty if there is neither."""
    return "#".join(filter(None, (model, effort)))


@dataclass(frozen=True)
class Agent:
    """An agent as `GET /api/agent` lists it, once every file that names it is merged.

    `model` is `provider/id`, and `variant` is its effort. `permissions` is the whole list, OpenCode's own rules
    included. `files` are those that declare it. For a `builtin` agent, a `system` or `description` of None means
    OpenCode's own text.
    """

    id: str
    permissions: tuple[Rule, ...]
    mode: Mode = "primary"
    hidden: bool = False
    model: str | None = None
    variant: str | None = None
    system: str | None = None
    description: str | None = None
    steps: int | None = None
    builtin: bool = False
    files: tuple[str, ...] = ()
    line: int | None = None
    model_place: tuple[str, int] | None = None
    """The file and line that set its model."""

    @property
    def file(self) -> str | None:
        """The last file that declares it, to which `line` belongs."""
        return self.files[-1] if self.files else None


@dataclass(frozen=True)
class Command:
    """A slash command. With `subagent` None, it runs in a child if its agent's mode is `subagent`."""

    name: str
    template: str
    file: str
    line: int | None = None
    description: str | None = None
    agent: str | None = None
    model: str | None = None
    variant: str | None = None
    subagent: bool | None = None
    model_line: int | None = None


@dataclass(frozen=True)
class Plugin:
    """`name` is a package if `external`, else the plugin's file or folder, which is read at `dest` in `scope`.

    `server` is false for one that only the terminal UI loads, which `GET /api/plugin` does not list.
    `changes_agents` is false if none of its code reaches for the agents or for permission hooks.
    """

    name: str
    file: str
    line: int | None = None
    scope: Scope = "project"
    dest: str | None = None
    server: bool = True
    changes_agents: bool = True

    @property
    def external(self) -> bool:
        return self.dest is None


@dataclass(frozen=True)
class McpServer:
    """A local server has a `command`, and a remote one a `url`. An `external` one needs the network."""

    name: str
    file: str
    line: int | None
    command: tuple[str, ...]
    url: str | None
    disabled: bool
    external: bool


@dataclass(frozen=True)
class External:
    """A part that needs the network. `name` is the package, the server's name or the URL."""

    kind: Literal["plugin", "mcp", "instructions", "skills"]
    name: str
    file: str
    line: int | None


@dataclass(frozen=True)
class Reference:
    """A place where the pack names an agent."""

    agent: str
    file: str | None
    line: int | None


@dataclass(frozen=True)
class OpenCodePack:
    """`roster` is every agent that OpenCode lists, its own included; `agents` are those that the pack declares.

    `dropped` maps the id of each agent that does not load to its file. `unresolved` are the names that no file
    declares, in a pack whose plugins may register them: only the runtime can judge those. `policies` are the
    `tool.use` policies, as rules on `action:resource`. `settings` are the top-level values of the `configs`, in order.
    `tools` are the files of a tools folder, which only line 1 loads.
    `declared` names each file and skill folder that was judged. All of it holds for one `release`, which has its own
    `action_names` for some of the actions that a test may ask about.
    """

    release: str
    roster: Mapping[str, Agent]
    agents: Mapping[str, Agent]
    default_agent: str | None
    model: str | None
    subagent_depth: int
    policies: tuple[Rule, ...]
    action_names: Mapping[str, str]
    commands: Mapping[str, Command]
    skills: Mapping[str, Skill]
    plugins: tuple[Plugin, ...]
    tools: tuple[PackFile, ...]
    mcp: Mapping[str, McpServer]
    instructions: tuple[PackFile, ...]
    configs: tuple[PackFile, ...]
    settings: tuple[tuple[str, object], ...] = field(repr=False)
    external: tuple[External, ...]
    dropped: Mapping[str, str]
    unresolved: tuple[Reference, ...]
    declared: tuple[str, ...]
    findings: tuple[Finding, ...]
    included: tuple[PackFile, ...] = ()
    """What OpenCode takes as it is: themes, the terminal's settings, and the files of its plugins."""
    model_place: Place = (None, None)
    """The file and line that set the default model."""
    reread: Callable[[str], OpenCodePack] | None = field(default=None, repr=False, compare=False)

    def as_release(self, version: str) -> OpenCodePack:
        """The same files, which must still be there, as that release of OpenCode reads them."""
        return self.reread(version) if self.reread and version != self.release else self

    @property
    def has_plugins(self) -> bool:
        """Whether code runs that could register or change agents."""
        return any(plugin.server for plugin in self.plugins)

    @property
    def loads(self) -> bool:
        """Whether anything takes effect. A project's AGENTS.md alone is not a pack."""
        instructions = [file for file in self.instructions if file.dest != "AGENTS.md"]
        return any((self.agents, self.commands, self.skills, self.plugins, self.tools, self.settings, instructions))

    @property
    def models(self) -> set[str]:
        """Every `provider/id` that the pack names."""
        named = [self.model, *(a.model for a in self.roster.values()), *(c.model for c in self.commands.values())]
        return {model for model in named if model}

    def own_name(self, action: str) -> str:
        """What this release calls an action."""
        return self.action_names.get(action, action)

    def decide(self, agent: str, action: str, resource: str, home: str = ANY_HOME) -> Decision:
        """What OpenCode answers when `agent` asks. Raises `PackFault` if there is no such agent."""
        if agent not in self.roster:
            why = (
                f" OpenCode drops {self.dropped[agent]}." if agent in self.dropped else did_you_mean(agent, self.roster)
            )
            raise PackFault(f"OpenCode loads no agent {agent!r} from this pack.{why}")
        action = self.own_name(action)
        decision = decide(self.roster[agent].permissions, action, resource, home)
        if decision.effect == "deny":
            return decision
        policy = decide(self.policies, "tool.use", f"{action}:{resource}")
        return policy if policy.effect == "deny" else decision

    def delegates(self, agent: str) -> dict[str, Decision]:
        """The agents that `agent` can start as children, at once or after an ASK. A primary one cannot be a child."""
        children = (other.id for other in self.roster.values() if other.mode != "primary")
        decisions = {child: self.decide(agent, "subagent", child) for child in children}
        return {child: decision for child, decision in decisions.items() if decision.effect != "deny"}
