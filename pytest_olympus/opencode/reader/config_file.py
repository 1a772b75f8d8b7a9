"""One opencode.json or opencode.jsonc. OpenCode skips each value that it cannot use, and keeps the rest."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import msgspec

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Code, Finding
from pytest_olympus.formats.documents import PastLimit, read_bytes
from pytest_olympus.formats.jsonc import parse_jsonc
from pytest_olympus.formats.lines import Items, Table
from pytest_olympus.opencode.reader import entries, mcp, roster, rule_forms, shapes
from pytest_olympus.opencode.reader.entries import AgentEntry
from pytest_olympus.opencode.reader.frontmatter import decode, is_utf16
from pytest_olympus.opencode.reader.model import Command, McpServer
from pytest_olympus.opencode.reader.permissions import Rule
from pytest_olympus.opencode.reader.references import substitute
from pytest_olympus.opencode.reader.releases import Change, Release
from pytest_olympus.opencode.reader.shapes import ANY, FLAG, LIST, MAPPING, TEXT, Shape
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.tree import Tree

KEYS: dict[str, Shape] = {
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
DEPTH = Shape("a whole number", lambda value: type(value) is int and value >= 0)
_NEW_KEYS = {"automations": Change.AUTOMATIONS, "identities": Change.IDENTITIES}
_POLICY_ACTIONS = (
    *("provider.use", "tool.use", "integration.connect", "integration.use", "mcp.use", "skill.use", "plugin.use"),
)
_NEW_POLICY_ACTIONS = {
    "websearch.use": Change.WEB_SEARCH_POLICY,
    "experimental.tool.auto": Change.EXPERIMENTAL_POLICIES,
    "experimental.permission.save": Change.EXPERIMENTAL_POLICIES,
    "experimental.server.pair": Change.EXPERIMENTAL_POLICIES,
}
_POLICY = {"action": shapes.one_of(*_POLICY_ACTIONS), "resource": TEXT, "effect": shapes.one_of("allow", "deny")}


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


def read_config(
    file: PackFile, tree: Tree, findings: list[Finding], release: Release, reader: type[ConfigReader]
) -> ConfigFile:
    config = reader.blank(file)
    try:
        text = decode(read_bytes(file.path))
        filled = substitute(text, file, tree, findings, release)
        unfilled = substitute(text, file, tree, [], release, blank=False)
        found = reader(config, tree, release).parse(filled)
        certain = set(found)
        if unfilled != filled:
            # A fault that reads the same with the variables left in place owes nothing to them.
            config.unfilled = reader.blank(file)
            certain = set(reader(config.unfilled, tree, release).parse(unfilled))
    except InputError as error:
        findings.append(codes.FILE_REFUSED.error(error.problem, file.name, error.line))
        return reader.blank(file)
    for finding in found:
        if finding in certain:
            findings.append(finding)
        else:
            message = f"with its variables unset, {finding.message}"
            findings.append(msgspec.structs.replace(finding, message=message, warning=True))
    return config


@dataclass
class ConfigReader:
    """Fills in `config` from the text of its file."""

    config: ConfigFile
    tree: Tree
    release: Release
    findings: list[Finding] = field(default_factory=list)

    @classmethod
    def blank(cls, file: PackFile) -> ConfigFile:
        return ConfigFile(file)

    def parse(self, text: str) -> list[Finding]:
        try:
            if is_utf16(text):
                raise InputError("it is UTF-16. Save it as UTF-8", line=1)
            data, replaced = parse_jsonc(text)
            if not isinstance(data, Table):
                raise InputError("it must be one JSON object", line=1)
        except PastLimit:
            raise
        except InputError as error:
            return [self.unparsed(error)]
        for key, line in replaced:
            if key[:1] not in ("/", "_", "#"):  # authors repeat a key such as "//" for comments
                message = f"the key {key!r} appears again, which replaces this. Join the two"
                self.findings.append(codes.SETTING_REPLACED.error(message, self.file, line))
        self.read(data)
        return self.findings

    def unparsed(self, error: InputError) -> Finding:
        return codes.CONFIG_DROPPED.error(f"OpenCode ignores this file: {error.problem}", self.file, error.line)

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
        known = KEYS | {key: ANY for key, change in _NEW_KEYS.items() if key in data and self.release.has(change)}
        lost = dict(_LOST)
        if isinstance(data.get("experimental"), Table) and "subagent_depth" in data["experimental"]:
            del lost["subagent_depth"]
        self.findings += shapes.unknown_keys(data, known, lost, self.file)
        for key in (key for key in data if key in known):
            with self.skipping("this setting"):
                shapes.require(key, data[key], known[key], data.lines[key])
                settings.put(key, data[key], data.lines[key])
        self._agents(settings)
        self._commands(settings)
        self._rules(settings)
        self._experimental(settings)
        for name, server, line, v1 in mcp.server_entries(settings.get("mcp", Table())):
            with self.skipping(f"the MCP server {name!r}"):
                self._add_server(name, server, line, v1)
        config.plugins = self._texts(settings, "plugin", 0) + self._texts(settings, "plugins", "package")
        config.instructions = self._texts(settings, "instructions")
        config.skills = self._skill_places(settings)

    def _add_server(self, name: str, table: Any, line: int, v1: bool) -> None:
        if server := mcp.read_server(name, table, line, v1, self.file, self.tree, self.findings, self.release):
            self.config.mcp[name] = server

    def _skill_places(self, settings: Table) -> list[tuple[str, int]]:
        skills = settings.get("skills")
        if isinstance(skills, Table):
            return self._texts(skills, "paths") + self._texts(skills, "urls")
        return self._texts(settings, "skills")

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
                        entries.v1_agent(entry, table, self.findings, f"`{key}` is the V1 form", self.release)
                    if key == "mode":
                        entry.set("mode", "primary", line)
                    if name in agents and roster.agent_loses(agents[name], entry):
                        self._replaced(f"agent {name!r}", agents[name].line, key)
                    agents[name] = entry
                    self.config.dropped.pop()
            if key == "agent" and "small_model" in settings:
                self._small_model(settings)

    def _small_model(self, settings: Table) -> None:
        line = settings.lines["small_model"]
        why_v1 = "`small_model` is a V1 key"
        if route := entries.v1_route(settings, "small_model", self.file, self.findings, why_v1, self.release):
            title = self.config.agents.setdefault("title", AgentEntry("title", self.config.source, line))
            title.set("model", title.values.get("model", route), title.lines.get("model", line))

    def _commands(self, settings: Table) -> None:
        commands = self.config.commands
        for key in ("command", "commands"):
            for name, table, line in settings.get(key, Table()).entries():
                with self.skipping(f"the command {name!r}", codes.COMMAND_DROPPED):
                    shapes.require(name, table, MAPPING, line)
                    command = entries.command(name, table, self.file, self.findings, self.release, v1=key == "command")
                    if name in commands and roster.command_loses(commands[name], command):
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
        self.config.switched_on = rule_forms.in_v2_names(rule for rule in rules if rule.effect == "allow")
        for tool, patterns in rule_forms.permission_entries(settings):
            for resource, effect, line in patterns:
                with self.skipping("this rule"):
                    rules.append(rule_forms.mapped_rule(tool, resource, effect, self.file, line))
        rules[:] = rule_forms.in_v2_names(rules)
        for item, line in self._items(settings, "permissions"):
            with self.skipping("this rule"):
                rules.append(rule_forms.listed_rule(item, self.file, line))

    def _experimental(self, settings: Table) -> None:
        experimental = settings.get("experimental", Table())
        self._take_depth(experimental)
        for item, line in (*self._items(experimental, "policies"), *self._items(settings, "policies")):
            with self.skipping("this policy"):
                shapes.require("policies", item, rule_forms.RULE_ITEM, line)
                change = _NEW_POLICY_ACTIONS.get(str(item.get("action")))
                is_new = change is not None and self.release.has(change)
                shapes.require_all(item, _POLICY | {"action": TEXT} if is_new else _POLICY, *_POLICY)
                self.config.policies.append(Rule(item["action"], item["resource"], item["effect"], self.file, line))

    def _take_depth(self, experimental: Table) -> None:
        key = "subagent_depth"
        if key in experimental:
            with self.skipping("this setting"):
                shapes.require(key, experimental[key], DEPTH, experimental.lines[key])
                self.config.subagent_depth = experimental[key]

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
