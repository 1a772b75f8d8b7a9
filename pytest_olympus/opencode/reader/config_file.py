"""One opencode.json or opencode.jsonc. OpenCode skips each value that it cannot use, and keeps the rest."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import msgspec

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Code, Finding
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.opencode.reader import entries, mcp, rule_forms, shapes
from pytest_olympus.opencode.reader.entries import AgentEntry
from pytest_olympus.opencode.reader.frontmatter import decode, is_utf16
from pytest_olympus.opencode.reader.jsonc import parse_jsonc
from pytest_olympus.opencode.reader.model import Command, McpServer
from pytest_olympus.opencode.reader.permissions import Rule
from pytest_olympus.opencode.reader.references import substitute
from pytest_olympus.opencode.reader.shapes import ANY, FLAG, LIST, MAPPING, TEXT, Shape
from pytest_olympus.opencode.reader.values import Items, Table
from pytest_olympus.opencode.reader.yaml_dialect import PastLimit
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.tree import Tree

_KEYS: dict[str, Shape] = {
    **dict.fromkeys(("$schema", "shell", "default_agent", "small_model", "username", "timezone"), TEXT),
    **dict.fromkeys(("agents", "agent", "mode", "commands", "command", "providers", "provider", "mcp"), MAPPING),
    **dict.fromkeys(("references", "reference", "experimental", "compaction", "watcher", "enterprise"), MAPPING),
    **dict.fromkeys(("media", "attachment", "tool_output", "worktree"), MAPPING),
    **dict.fromkeys(("plugins", "plugin", "instructions", "policies", "enabled_providers", "disabled_providers"), LIST),
    **dict.fromkeys(("snapshots", "snapshot", "autoshare"), FLAG),
    **dict.fromkeys(("formatter", "lsp", "websearch", "warming"), ANY),
    "permissions": rule_forms.RULE_LIST,
    "permission": rule_forms.PERMISSION,
    "tools": rule_forms.TOOLS,
    "skills": Shape("a list of folders and URLs", lambda value: isinstance(value, list | dict)),
    "model": shapes.MODEL,
    "share": shapes.one_of("manual", "auto", "disabled"),
    "update": shapes.one_of("disable", "notify", "auto"),
    "autoupdate": shapes.one_of(True, False, "notify"),
}
_LOST = {"subagent_depth": "Move it under `experimental`", "mcpServers": "Write `mcp`, with a `type` for each server"}
_DEPTH = Shape("a whole number", lambda value: type(value) is int and value >= 0)
_POLICY = {
    "action": shapes.one_of(
        *("provider.use", "tool.use", "integration.connect", "integration.use", "mcp.use", "skill.use", "plugin.use")
    ),
    "resource": TEXT,
    "effect": shapes.one_of("allow", "deny"),
}


@dataclass
class ConfigFile:
    """`settings` has the top-level values that OpenCode accepts. Each list of text has the line of each entry."""

    source: PackFile
    settings: Table = field(default_factory=Table)
    agents: dict[str, AgentEntry] = field(default_factory=dict)
    dropped: list[str] = field(default_factory=list)
    commands: dict[str, Command] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)
    switched_on: list[Rule] = field(default_factory=list)
    policies: list[Rule] = field(default_factory=list)
    subagent_depth: int | None = None
    mcp: dict[str, McpServer] = field(default_factory=dict)
    plugins: list[tuple[str, int]] = field(default_factory=list)
    instructions: list[tuple[str, int]] = field(default_factory=list)
    skills: list[tuple[str, int]] = field(default_factory=list)
    unfilled: ConfigFile | None = None
    """The same file, with what only the user's machine has left in place. None if it has no such part."""

    def is_certain(self, text: str) -> bool:
        """Whether a path or a name that it gives is the same on every machine."""
        if (other := self.unfilled) is None:
            return True
        given = (*other.plugins, *other.instructions, *other.skills)
        return text in (other.settings.get("default_agent"), *(entry for entry, _ in given))


def read_config(file: PackFile, tree: Tree, findings: list[Finding]) -> ConfigFile:
    config = ConfigFile(file)
    try:
        text = decode(read_bytes(file.path))
        filled, unfilled = substitute(text, file, tree, findings), substitute(text, file, tree, [], blank=False)
        found = _parse(filled, config, tree)
        config.unfilled = None if unfilled == filled else ConfigFile(file)
        # A fault that reads the same with the variables left in place owes nothing to them.
        certain = set(_parse(unfilled, config.unfilled, tree) if config.unfilled else found)
    except InputError as error:
        findings.append(codes.FILE_REFUSED.error(error.problem, file.name, error.line))
        return ConfigFile(file)
    for finding in found:
        doubtful = f"with its variables unset, {finding.message}"
        findings.append(
            finding if finding in certain else msgspec.structs.replace(finding, message=doubtful, warning=True)
        )
    return config


def _parse(text: str, config: ConfigFile, tree: Tree) -> list[Finding]:
    file = config.source.name
    try:
        if is_utf16(text):
            raise InputError("it is UTF-16. Save it as UTF-8", line=1)
        data, replaced = parse_jsonc(text)
        if not isinstance(data, Table):
            raise InputError("it must be one JSON object", line=1)
    except PastLimit:
        raise
    except InputError as error:
        return [codes.CONFIG_DROPPED.error(f"OpenCode ignores this file: {error.problem}", file, error.line)]
    findings = [
        codes.SETTING_REPLACED.error(f"the key {key!r} appears again, which replaces this. Join the two", file, line)
        for key, line in replaced
        if key[:1] not in ("/", "_", "#")  # authors repeat a key such as "//" for comments
    ]
    _Reader(config, tree, findings).read(data)
    return findings


@dataclass
class _Reader:
    config: ConfigFile
    tree: Tree
    findings: list[Finding]

    @property
    def file(self) -> str:
        return self.config.source.name

    @contextmanager
    def skipping(self, what: str, code: Code = codes.SETTING_LOST) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.findings.append(code.error(f"OpenCode drops {what}: {error.problem}", self.file, error.line))

    def read(self, data: Table) -> None:
        config, settings = self.config, self.config.settings
        self.findings += shapes.unknown_keys(data, _KEYS, _LOST, self.file)
        for key in (key for key in data if key in _KEYS):
            with self.skipping("this setting"):
                shapes.require(key, data[key], _KEYS[key], data.lines[key])
                settings.put(key, data[key], data.lines[key])
        self._agents(settings)
        self._commands(settings)
        self._rules(settings)
        self._experimental(settings)
        for name, server, line, v1 in mcp.server_entries(settings.get("mcp", Table())):
            with self.skipping(f"the MCP server {name!r}"):
                if found := mcp.read_server(name, server, line, v1, self.file, self.tree, self.findings):
                    config.mcp[name] = found
        config.plugins = self._texts(settings, "plugin", 0) + self._texts(settings, "plugins", "package")
        config.instructions = self._texts(settings, "instructions")
        skills = settings.get("skills")
        places = [(skills, "paths"), (skills, "urls")] if isinstance(skills, Table) else [(settings, "skills")]
        config.skills = [entry for table, key in places for entry in self._texts(table, key)]

    def _agents(self, settings: Table) -> None:
        agents = self.config.agents
        for key in ("agent", "mode", "agents"):
            for name, table, line in settings.get(key, Table()).entries():
                self.config.dropped.append(name)
                with self.skipping(f"the agent {name!r}", codes.AGENT_DROPPED):
                    shapes.require(name, table, MAPPING, line)
                    entry = AgentEntry(name, self.config.source, line)
                    if key == "agents":
                        entries.v2_agent(entry, table, self.findings)
                    else:
                        entries.v1_agent(entry, table, self.findings, f"`{key}` is the V1 form")
                    if key == "mode":
                        entry.set("mode", "primary", line)
                    if name in agents:
                        self._replaced(f"agent {name!r}", agents[name].line, key)
                    agents[name] = entry
                    self.config.dropped.pop()
            if key == "agent" and "small_model" in settings:
                self._small_model(settings)

    def _small_model(self, settings: Table) -> None:
        line = settings.lines["small_model"]
        if route := entries.v1_route(settings, "small_model", self.file, self.findings, "`small_model` is a V1 key"):
            title = self.config.agents.setdefault("title", AgentEntry("title", self.config.source, line))
            title.set("model", title.values.get("model", route), title.lines.get("model", line))

    def _commands(self, settings: Table) -> None:
        commands = self.config.commands
        for key in ("command", "commands"):
            for name, table, line in settings.get(key, Table()).entries():
                with self.skipping(f"the command {name!r}", codes.COMMAND_DROPPED):
                    shapes.require(name, table, MAPPING, line)
                    command = entries.command(name, table, self.file, self.findings, v1=key == "command")
                    if name in commands:
                        self._replaced(f"command {name!r}", commands[name].line, key)
                    commands[name] = command

    def _replaced(self, what: str, line: int | None, key: str) -> None:
        message = f"the {what} is also under `{key}`, which replaces this entry whole. Join the two"
        self.findings.append(codes.SETTING_REPLACED.error(message, self.file, line))

    def _rules(self, settings: Table) -> None:
        rules = self.config.rules
        for tool, enabled, line in settings.get("tools", Table()).entries():
            with self.skipping("this rule"):
                rules.append(rule_forms.tool_rule(tool, enabled, self.file, line))
        self.config.switched_on = [rule for rule in rules if rule.effect == "allow"]
        for tool, patterns in rule_forms.permission_entries(settings):
            for resource, effect, line in patterns:
                with self.skipping("this rule"):
                    rules.append(rule_forms.mapped_rule(tool, resource, effect, self.file, line))
        for item, line in self._items(settings, "permissions"):
            with self.skipping("this rule"):
                rules.append(rule_forms.listed_rule(item, self.file, line))

    def _experimental(self, settings: Table) -> None:
        experimental = settings.get("experimental", Table())
        if (depth := "subagent_depth") in experimental:
            with self.skipping("this setting"):
                shapes.require(depth, experimental[depth], _DEPTH, experimental.lines[depth])
                self.config.subagent_depth = experimental[depth]
        for item, line in (*self._items(experimental, "policies"), *self._items(settings, "policies")):
            with self.skipping("this policy"):
                shapes.require("policies", item, Shape("a list of {action, resource, effect}", MAPPING.accepts), line)
                shapes.require_all(item, _POLICY, *_POLICY)
                self.config.policies.append(Rule(item["action"], item["resource"], item["effect"], self.file, line))

    def _items(self, table: Table, key: str) -> list[tuple[Any, int]]:
        with self.skipping("this setting"):
            shapes.require(key, table.get(key, Items()), LIST, table.line_of(key))
            return list(table.get(key, Items()).entries())
        return []

    def _texts(self, table: Table, key: str, inner: str | int | None = None) -> list[tuple[str, int]]:
        """A list's entries. A plugin with options has its name at `inner`: in a pair in V1, in a mapping in V2."""
        texts = []
        for item, line in self._items(table, key):
            text = item
            if inner == 0 and isinstance(item, list) and len(item) == 2:
                text = item[0]
            elif isinstance(inner, str) and isinstance(item, dict):
                text = item.get(inner)
            with self.skipping("this entry"):
                shapes.require(key, text, Shape("a list of text", TEXT.accepts), line)
                texts.append((text, line))
        return texts
