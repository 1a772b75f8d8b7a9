"""Merges 1.x's own agents and each declaration into the list that it serves.

Left out are the rules by which it lets every agent into its own data folders and those of skills.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pytest_olympus.findings import Finding
from pytest_olympus.opencode.reader.model import Agent, Mode
from pytest_olympus.opencode.reader.permissions import Rule
from pytest_olympus.opencode.reader.roster import ENV_FILES
from pytest_olympus.opencode.reader.v1 import rules
from pytest_olympus.opencode.reader.v1.entries import Entry
from pytest_olympus.pack import codes

_NOTHING = Rule("*", "*", "deny")
_MAY_ASK_USER = Rule("question", "*", "allow")
_ASK_OUTSIDE = Rule("external_directory", "*", "ask")
DEFAULT_RULES = (
    Rule("*", "*", "allow"),
    Rule("doom_loop", "*", "ask"),
    _ASK_OUTSIDE,
    *(Rule(action, "*", "deny") for action in ("question", "plan_enter", "plan_exit")),
    Rule("read", "*", "allow"),
    *ENV_FILES,
)


def _builtin(name: str, mode: Mode, *own: Rule, hidden: bool = False) -> Agent:
    return Agent(name, (*DEFAULT_RULES, *own), mode, hidden, builtin=True)


_BUILTIN = (
    _builtin("build", "primary", _MAY_ASK_USER, Rule("plan_enter", "*", "allow")),
    _builtin(
        "plan",
        "primary",
        _MAY_ASK_USER,
        Rule("plan_exit", "*", "allow"),
        Rule("task", "general", "deny"),
        Rule("edit", "*", "deny"),
        Rule("edit", ".opencode/plans/*.md", "allow"),
    ),
    _builtin("general", "subagent", Rule("todowrite", "*", "deny")),
    _builtin(
        "explore",
        "subagent",
        _NOTHING,
        *(Rule(action, "*", "allow") for action in ("grep", "glob", "list", "bash", "webfetch", "websearch", "read")),
        _ASK_OUTSIDE,
    ),
    *(_builtin(name, "primary", _NOTHING, hidden=True) for name in ("compaction", "title", "summary")),
)


def merge(entries: Sequence[Entry], shared: Sequence[Rule]) -> dict[str, Agent]:
    """Later values win. `shared` are the top-level rules of all configs."""
    roster = {agent.id: replace(agent, permissions=(*agent.permissions, *shared)) for agent in _BUILTIN}
    for name, declarations in _by_id(entries).items():
        agent = roster.get(name) or Agent(name, (*DEFAULT_RULES, *shared), "all")
        disabled = False
        for entry in declarations:
            values = dict(entry.values)
            disabled = values.pop("disable", disabled)
            if "model" in values:
                values |= {"model": values["model"] or None, "model_place": (entry.source.name, entry.lines["model"])}
            agent = replace(agent, **values, files=(*agent.files, entry.source.name), line=entry.line)
        own = rules.in_order(rules.merged(entry.rule_map for entry in declarations))
        roster[name] = replace(agent, permissions=(*agent.permissions, *own))
        if disabled:
            del roster[name]
    return roster


def lost_variants(entries: Sequence[Entry]) -> Iterator[Finding]:
    """A variant applies only to the agent's own model."""
    for declarations in _by_id(entries).values():
        if any("model" in entry.values for entry in declarations):
            continue
        for entry in declarations:
            if entry.values.get("variant"):
                message = "`variant` has no effect without a `model` beside it. Add the model"
                yield codes.SETTING_LOST.error(message, entry.source.name, entry.lines["variant"])


def _by_id(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    by_id: dict[str, list[Entry]] = {}
    for entry in entries:
        by_id.setdefault(entry.id, []).append(entry)
    return by_id
