"""One opencode.json or opencode.jsonc in 1.x, which refuses a bad V1 value whole and translates what it can of V2."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.lines import Table
from pytest_olympus.opencode.reader import advice, config_file, mcp, rule_forms, shapes
from pytest_olympus.opencode.reader.shapes import ANY, FLAG, LIST, MAPPING, TEXT, TEXTS, Shape
from pytest_olympus.opencode.reader.v1 import entries, rules
from pytest_olympus.opencode.reader.v1.fatal import fatal
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile

_SWITCH_OR_MAPPING = Shape("true, false or a mapping", lambda value: isinstance(value, bool | dict))
_KEYS: dict[str, Shape] = {
    **dict.fromkeys(("$schema", "shell", "default_agent", "small_model", "username"), TEXT),
    **dict.fromkeys(("agent", "mode", "command", "provider", "mcp", "server", "references", "reference"), MAPPING),
    **dict.fromkeys(("experimental", "compaction", "watcher", "enterprise", "attachment", "tool_output"), MAPPING),
    **dict.fromkeys(("instructions", "enabled_providers", "disabled_providers"), TEXTS),
    **dict.fromkeys(("snapshot", "autoshare"), FLAG),
    **dict.fromkeys(("formatter", "lsp"), _SWITCH_OR_MAPPING),
    **{key: config_file.KEYS[key] for key in ("tools", "skills", "share", "autoupdate")},
    "plugin": LIST,
    "permission": entries.PERMISSION,
    "model": Shape("provider/model", lambda value: isinstance(value, str) or shapes.route_of(value)),
    "subagent_depth": config_file.DEPTH,
    "logLevel": shapes.one_of("DEBUG", "INFO", "WARN", "ERROR"),
    "layout": shapes.one_of("auto", "stretch"),
}
_TRANSLATED_KEYS = {**dict.fromkeys(("agents", "commands", "media"), MAPPING), "snapshots": FLAG}
_V1_TWINS = {"plugins": "plugin", "providers": "provider"}
_LOST = {
    **{key: f"It is a V2 key. Write `{twin}`, in V1 form, which both lines read" for key, twin in _V1_TWINS.items()},
    "policies": f"It is a V2 key. {advice.RULES_IN_MAP}",
    "mcpServers": "Write `mcp`, with a `type` for each server",
}
_POLICY = {"action": shapes.one_of("provider.use"), "resource": TEXT, "effect": shapes.one_of("allow", "deny")}
_V2_SERVER_KEYS = ("disabled", "codemode")


@dataclass
class ConfigFile(config_file.ConfigFile):
    """`tools` and `permission` are kept apart, since all files' `tools` come before any file's `permission`."""

    tools: rules.RuleMap = field(default_factory=dict)
    permission: rules.RuleMap = field(default_factory=dict)
    modes: dict[str, entries.Entry] = field(default_factory=dict)


class ConfigReader(config_file.ConfigReader):
    config: ConfigFile

    @classmethod
    def blank(cls, file: PackFile) -> ConfigFile:
        return ConfigFile(file)

    def unparsed(self, error: InputError) -> Finding:
        return fatal(error, self.file)

    @contextmanager
    def strictly(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.findings.append(fatal(error, self.file))

    def read(self, data: Table) -> None:
        config, settings = self.config, self.config.settings
        self._take_settings(data)
        self._refuse_rule_lists(data)
        self._agents(settings)
        self._commands(settings)
        self._rules(settings)
        self._experimental(settings)
        self._servers(settings)
        for key in ("model", "small_model"):
            # The top-level model is translated, and loses no more than its variant.
            if key == "small_model" or not shapes.route_of(settings.get(key)):
                entries.check_model(settings, key, self.file, self.findings)
        with self.strictly():
            self._check_lists(settings)
            config.plugins = self._texts(settings, "plugin", 0)
            config.instructions = self._texts(settings, "instructions")
            config.skills = self._skill_places(settings)

    def _take_settings(self, data: Table) -> None:
        served_by_twin = {key: ANY for key, twin in _V1_TWINS.items() if twin in data}
        known = _KEYS | _TRANSLATED_KEYS | served_by_twin | {"permissions": ANY}
        self.findings += shapes.unknown_keys(data, known, _LOST, self.file)
        for key, value, line in data.entries():
            if shape := _KEYS.get(key) or _TRANSLATED_KEYS.get(key):
                with self.strictly() if key in _KEYS else self.skipping("this setting"):
                    shapes.require(key, value, shape, line)
                    self.config.settings.put(key, value, line)

    def _refuse_rule_lists(self, data: Table) -> None:
        tables = [data]
        for key in ("agents", "agent", "mode"):
            tables += self.config.settings.get(key, Table()).values()
        for table in tables:
            if isinstance(table, Table) and "permissions" in table:
                problem = f"it refuses the key `permissions` in JSON. {advice.RULES_IN_MAP}"
                self.findings.append(fatal(InputError(problem, line=table.lines.pop("permissions")), self.file))
                del table["permissions"]

    def _agents(self, settings: Table) -> None:
        config = self.config
        for key, into in (("agent", config.agents), ("mode", config.modes)):
            for name, table, line in settings.get(key, Table()).entries():
                config.dropped.append(name)
                with self.strictly():
                    shapes.require(name, table, MAPPING, line)
                    into[name] = entries.agent(entries.Entry(name, config.source, line), table, self.findings)
                    config.dropped.pop()
        for entry in config.modes.values():
            entry.set("mode", "primary", entry.line)
        for name, table, line in settings.get("agents", Table()).entries():
            if name in settings.get("agent", ()):
                self._replaced(f"agent {name!r}", line, "agent")
                continue
            config.dropped.append(name)
            with self.skipping(f"the agent {name!r}", codes.AGENT_DROPPED):
                shapes.require(name, table, MAPPING, line)
                config.agents[name] = entries.v2_agent(entries.Entry(name, config.source, line), table, self.findings)
                config.dropped.pop()

    def _commands(self, settings: Table) -> None:
        commands = self.config.commands
        for name, table, line in settings.get("command", Table()).entries():
            with self.strictly():
                shapes.require(name, table, MAPPING, line)
                commands[name] = entries.command(name, table, self.file, self.findings)
        for name, table, line in settings.get("commands", Table()).entries():
            if name in commands:
                self._replaced(f"command {name!r}", line, "command")
                continue
            with self.skipping(f"the command {name!r}", codes.COMMAND_DROPPED):
                shapes.require(name, table, MAPPING, line)
                commands[name] = entries.command(name, table, self.file, self.findings, v2=True)

    def _rules(self, settings: Table) -> None:
        config = self.config
        with self.strictly():
            config.tools, config.switched_on = rules.rule_map(_only(settings, "tools"), self.file, self.findings)
        with self.strictly():
            config.permission, _ = rules.rule_map(_only(settings, "permission"), self.file, self.findings)
        config.rules = rules.in_order(rules.merged([config.tools, config.permission]))

    def _experimental(self, settings: Table) -> None:
        experimental = settings.get("experimental", Table())
        self._take_depth(experimental)
        self.config.subagent_depth = settings.get("subagent_depth", self.config.subagent_depth)
        if "policies" in experimental:
            with self.strictly():
                shapes.require("policies", experimental["policies"], LIST, experimental.lines["policies"])
                for item, line in experimental["policies"].entries():
                    shapes.require("policies", item, rule_forms.RULE_ITEM, line)
                    shapes.require_all(item, _POLICY, *_POLICY)

    def _servers(self, settings: Table) -> None:
        for name, table, line, in_v1_place in mcp.server_entries(settings.get("mcp", Table())):
            keys = table if isinstance(table, Table) else Table()
            if "type" not in keys and isinstance(keys.get("enabled"), bool):
                continue  # It switches a server that another config declares.
            has_v2_key = any(key in keys for key in _V2_SERVER_KEYS) or isinstance(keys.get("timeout"), Table)
            v1 = "enabled" in keys or (in_v1_place and not has_v2_key)
            with self.strictly() if in_v1_place else self.skipping(f"the MCP server {name!r}"):
                self._add_server(name, table, line, v1)

    def _check_lists(self, settings: Table) -> None:
        for item, line in self._items(settings, "plugin"):
            is_pair = isinstance(item, list) and len(item) == 2 and isinstance(item[1], dict)
            shapes.require("plugin", item[0] if is_pair else item, Shape("a list of text", TEXT.accepts), line)
        skills = settings.get("skills")
        if isinstance(skills, Table):
            shapes.require_all(skills, {"paths": TEXTS, "urls": TEXTS})
        elif skills is not None:
            shapes.require("skills", skills, TEXTS, settings.lines["skills"])


def _only(table: Table, key: str) -> Table:
    part = Table(table.line)
    if key in table:
        part.put(key, table[key], table.lines[key])
    return part
