"""Merges OpenCode's own agents and each declaration into the list that it serves."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from pytest_olympus.findings import Finding
from pytest_olympus.opencode.reader.entries import AgentEntry
from pytest_olympus.opencode.reader.model import Agent, Command, Mode
from pytest_olympus.opencode.reader.permissions import Rule
from pytest_olympus.opencode.reader.shapes import Route
from pytest_olympus.pack import codes

ENV_FILES = (Rule("read", "*.env", "ask"), Rule("read", "*.env.*", "ask"), Rule("read", "*.env.example", "allow"))
DEFAULT_RULES: tuple[Rule, ...] = (Rule("*", "*", "allow"), *ENV_FILES)
_CLOSING_RULES = (Rule("browser", "*", "deny"), Rule("skill", "browser", "deny"))
_NOTHING = Rule("*", "*", "deny")
_MAY_ASK_USER = Rule("question", "*", "allow")
_NO_CHILDREN = Rule("subagent", "*", "deny")
_FRONTMATTER = re.compile(r"\A\W?---.*?\n---", re.DOTALL)


def _builtin(name: str, mode: Mode, *rules: Rule, hidden: bool = False) -> Agent:
    return Agent(name, (*DEFAULT_RULES, *rules), mode, hidden, builtin=True)


_BUILTIN = (
    _builtin("build", "primary", _MAY_ASK_USER),
    _builtin("general", "subagent", Rule("question", "*", "deny"), _NO_CHILDREN),
    _builtin(
        "explore",
        "subagent",
        _NOTHING,
        *(Rule(action, "*", "allow") for action in ("shell", "grep", "glob", "webfetch", "websearch", "read")),
        *ENV_FILES,
        _NO_CHILDREN,
        Rule("external_directory", "*", "allow"),
    ),
    _builtin("compaction", "primary", hidden=True),
    _builtin("title", "primary", _NOTHING, hidden=True),
    _builtin("summary", "primary", _NOTHING, hidden=True),
    _builtin("plan", "primary", _MAY_ASK_USER, Rule("edit", "*", "deny"), Rule("edit", "~/.opencode/plan/*", "allow")),
)


def merge(entries: Iterable[AgentEntry], shared: Sequence[Rule]) -> dict[str, Agent]:
    """Later values win, and rule lists are joined. `shared` are the top-level rules of every config."""
    roster = {agent.id: replace(agent, permissions=(*agent.permissions, *shared)) for agent in _BUILTIN}
    for entry in entries:
        if entry.disabled:
            roster.pop(entry.id, None)
            continue
        agent = roster.get(entry.id) or Agent(entry.id, (*DEFAULT_RULES, *shared))
        values = dict(entry.values)
        if "model" in values:
            values["model"], values["variant"] = entry.values["model"]
            values["model_place"] = entry.source.name, entry.lines["model"]
        permissions, files = (*agent.permissions, *entry.rules), (*agent.files, entry.source.name)
        roster[entry.id] = replace(agent, **values, permissions=permissions, files=files, line=entry.line)
    return {name: replace(agent, permissions=agent.permissions + _CLOSING_RULES) for name, agent in roster.items()}


def default_agent(roster: Mapping[str, Agent], wanted: str | None) -> str | None:
    usable = [agent.id for agent in roster.values() if agent.mode != "subagent" and not agent.hidden]
    return next((name for name in (wanted, "build", *usable) if name in usable), None)


def replaced_values(entries: Iterable[AgentEntry]) -> Iterator[Finding]:
    """What a later file overwrites. A project may override a global agent on purpose, so only one scope counts."""
    setters: dict[tuple[str, str, str], AgentEntry] = {}
    for entry in entries:
        for key, value in entry.values.items():
            earlier = setters.get((entry.source.scope, entry.id, key))
            if earlier and key != "disable" and _is_lost(earlier.values[key], value):
                what = "prompt" if key == "system" else f"`{key}`"
                message = f"{entry.source.name} also declares {entry.id!r}, and replaces this {what}. Keep one"
                yield codes.SETTING_REPLACED.error(message, earlier.source.name, earlier.lines[key])
            setters[entry.source.scope, entry.id, key] = entry


def agent_loses(earlier: AgentEntry, later: AgentEntry) -> bool:
    """Whether anything is lost when the later entry takes the place of the earlier, as a whole."""
    if any(_is_lost(value, later.values.get(key)) for key, value in earlier.values.items()):
        return True
    earlier_rules, later_rules = ([rule[:3] for rule in entry.rules] for entry in (earlier, later))
    return earlier_rules not in ([], later_rules) or (earlier.disabled and not later.disabled)


def command_loses(earlier: Command, later: Command) -> bool:
    """Whether anything is lost when the later declaration takes the place of the earlier."""
    keys = ("template", "description", "agent", "model", "variant", "subagent")
    return any(_is_lost(getattr(earlier, key), getattr(later, key)) for key in keys)


def _is_lost(earlier: object, later: object) -> bool:
    """`{file:}` of the Markdown file that declares the same thing gives its body, below its frontmatter."""
    if isinstance(earlier, str) and isinstance(later, str):
        return _FRONTMATTER.sub("", earlier).split() not in ([], later.split())
    if isinstance(earlier, Route) and isinstance(later, Route):
        return earlier.model != later.model or earlier.variant not in (None, later.variant)
    return earlier not in (None, "", later)
