"""Reads a pack's OpenCode files in OpenCode's own order: global before project, JSON before Markdown."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pytest_olympus.findings import Finding, Place
from pytest_olympus.opencode.layout import HOME_FOLDER
from pytest_olympus.opencode.reader import dead_rules, plugins, roster, shapes, terminal
from pytest_olympus.opencode.reader.agent_names import AgentNames
from pytest_olympus.opencode.reader.config_file import ConfigFile, ConfigReader, read_config
from pytest_olympus.opencode.reader.entries import AgentEntry
from pytest_olympus.opencode.reader.markdown_files import read_agent, read_command
from pytest_olympus.opencode.reader.model import Agent, Command, External, McpServer, OpenCodePack, Plugin, Reference
from pytest_olympus.opencode.reader.permissions import RENAMED_MEDIA_ACTIONS, Rule, decide
from pytest_olympus.opencode.reader.references import instruction_files
from pytest_olympus.opencode.reader.releases import Change, Release
from pytest_olympus.opencode.reader.skills import read_opencode_skills
from pytest_olympus.opencode.reader.strays import strays
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile, Scope
from pytest_olympus.pack.tree import Tree

CONFIG_NAMES = ("opencode.json", "opencode.jsonc")
FOLDERS: tuple[tuple[Scope, str], ...] = (("home", HOME_FOLDER), ("project", ".opencode"))
_URL = ("http://", "https://")


@dataclass
class PackReader:
    """Reads a pack once, as a release of line 2 does. The reader of line 1 derives from it."""

    config_reader = ConfigReader
    default_rules = roster.DEFAULT_RULES
    read_skills = staticmethod(read_opencode_skills)
    folder_plugins = staticmethod(plugins.folder_plugins)
    configured_plugins = staticmethod(plugins.configured_plugins)

    tree: Tree
    release: Release
    findings: list[Finding] = field(default_factory=list)
    declared: list[str] = field(default_factory=list)
    configs: list[ConfigFile] = field(default_factory=list)
    entries: list[AgentEntry] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)
    commands: dict[str, tuple[Scope, Command]] = field(default_factory=dict)
    plugins: list[Plugin] = field(default_factory=list)
    tools: list[PackFile] = field(default_factory=list)
    external: list[External] = field(default_factory=list)

    def read(self) -> OpenCodePack:
        self._read_files()
        renamed = self._rename_media_actions()
        shared = self._shared_rules()
        agents = self._roster(shared)
        self.findings += roster.replaced_values(self.entries)
        dropped = {name: file for name, file in self.dropped.items() if name not in agents}
        instructions = self._instructions()
        skills = self.read_skills(self.tree, self._skill_folders(), self.findings, self.declared)
        loaded_plugins = self._loaded_plugins()
        for plugin in loaded_plugins:
            self.findings += plugins.scripts_given_to_opencode(self.tree, plugin)
        servers = self._servers()
        names = self._judge_rules_and_names(agents, dropped, shared)
        included = [*self._terminal_settings(), *self._themes(), *self._plugin_files(loaded_plugins)]
        self._judge_unread_files([*instructions, *included])
        return OpenCodePack(
            release=self.release.version,
            roster=agents,
            agents={name: agent for name, agent in agents.items() if agent.files},
            default_agent=roster.default_agent(agents, self._setting("default_agent")),
            model=self._default_model(),
            subagent_depth=self._depth(),
            policies=tuple(rule for rule in self._policies if rule.action == "tool.use"),
            action_names={"shell": self.release.actions.shell, "subagent": self.release.actions.subagent, **renamed},
            commands={name: command for name, (_, command) in self.commands.items()},
            skills={name: skill for name, skill in skills.items() if self._permits("skill.use", name)},
            plugins=loaded_plugins,
            tools=tuple(self.tools),
            mcp=servers,
            instructions=tuple(instructions),
            configs=tuple(config.source for config in self.configs),
            settings=tuple(self._settings()),
            external=tuple(self.external),
            dropped=dropped,
            unresolved=tuple(names.unresolved),
            declared=tuple(self.declared),
            findings=tuple(self.findings),
            included=tuple(included),
            model_place=self._place_of("model"),
        )

    def _read_files(self) -> None:
        for scope, folder in FOLDERS:
            if scope == "project":
                self._read_configs(scope, "")
            self._read_configs(scope, f"{folder}/")
            self._read_folder(scope, folder)

    def _rename_media_actions(self) -> dict[str, str]:
        """A release with the new names gives them to rules as they load. Returns the names that it changed."""
        renamed = {}
        for rules in (*(config.rules for config in self.configs), *(entry.rules for entry in self.entries)):
            for index, rule in enumerate(rules):
                if rule.action in RENAMED_MEDIA_ACTIONS and self.release.has(Change.MEDIA_ACTIONS_RENAMED):
                    renamed[rule.action] = RENAMED_MEDIA_ACTIONS[rule.action]
                    rules[index] = rule._replace(action=renamed[rule.action])
                else:
                    self.findings += dead_rules.named_too_early(rule, self.release)
        return renamed

    def _shared_rules(self) -> list[Rule]:
        return [rule for config in self.configs for rule in config.rules]

    def _roster(self, shared: list[Rule]) -> dict[str, Agent]:
        return roster.merge(self.entries, shared)

    @cached_property
    def _policies(self) -> list[Rule]:
        """The first file's policies win, unlike everything else."""
        return [rule for config in reversed(self.configs) for rule in config.policies]

    def _permits(self, action: str, name: str) -> bool:
        return decide(self._policies, action, name).effect != "deny"

    def _loaded_plugins(self) -> tuple[Plugin, ...]:
        """A plugin that is named twice loads once."""
        by_place: dict[tuple[Scope, str], Plugin] = {}
        for plugin in self.plugins:
            by_place.setdefault((plugin.scope, plugin.dest or plugin.name), plugin)
            if plugin.external:
                self.external.append(External("plugin", plugin.name, plugin.file, plugin.line))
        return tuple(by_place.values())

    def _servers(self) -> dict[str, McpServer]:
        servers: dict[str, McpServer] = {}
        for config in self.configs:
            servers |= {name: server for name, server in config.mcp.items() if self._permits("mcp.use", name)}
        for server in servers.values():
            if server.external and not server.disabled:
                self.external.append(External("mcp", server.name, server.file, server.line))
        return servers

    def _terminal_settings(self) -> list[PackFile]:
        file = terminal.settings_file(self.tree)
        if file is None:
            return []
        self.declared.append(file.name)
        self.findings += terminal.judge_settings(file, self.tree)
        return [file]

    def _themes(self) -> Iterator[PackFile]:
        for scope, folder in FOLDERS:
            yield from (file for file in self.tree.under(scope, f"{folder}/themes") if file.dest.endswith(".json"))

    def _plugin_files(self, loaded: tuple[Plugin, ...]) -> Iterator[PackFile]:
        for plugin in loaded:
            if plugin.dest:
                yield from plugins.files_of(self.tree, plugin.scope, plugin.dest)

    def _judge_unread_files(self, included: list[PackFile]) -> None:
        read = {*self.declared, *(file.name for file in included)}
        has_cli_settings = self.tree.get("home", f"{HOME_FOLDER}/cli.json") is not None
        for scope, folder in FOLDERS:
            unread = [file for file in self.tree.under(scope, folder) if file.name not in read]
            self.findings += strays(unread, folder, has_cli_settings=has_cli_settings)

    def _settings(self) -> Iterator[tuple[str, object]]:
        for config in self.configs:
            yield from ((key, value) for key, value in config.settings.items() if key != "$schema")

    def _setting(self, key: str) -> Any:
        config = self._last(key)
        return config.settings[key] if config else None

    def _place_of(self, key: str) -> Place:
        config = self._last(key)
        return (config.source.name, config.settings.lines[key]) if config else (None, None)

    def _default_model(self) -> str | None:
        route = shapes.route_of(self._setting("model"))
        return route.model if route else None

    def _config_names(self, scope: Scope) -> tuple[str, ...]:
        return CONFIG_NAMES

    def _read_configs(self, scope: Scope, prefix: str) -> None:
        for file in filter(None, (self.tree.get(scope, prefix + name) for name in self._config_names(scope))):
            config = read_config(file, self.tree, self.findings, self.release, self.config_reader)
            self.declared.append(file.name)
            self.configs.append(config)
            self.entries += config.agents.values()
            self.dropped |= dict.fromkeys(config.dropped, file.name)
            self.plugins += self.configured_plugins(config, self.tree, self.findings)
            for command in config.commands.values():
                self._add_command(scope, command)

    def _read_folder(self, scope: Scope, folder: str) -> None:
        for kind in ("agent", "mode"):
            for file, name in self._markdown(scope, folder, kind):
                if entry := self._read_agent(file, name, kind == "mode"):
                    self.entries.append(entry)
                else:
                    self.dropped[name] = file.name
        for file, name in self._markdown(scope, folder, "command"):
            if command := self._read_command(file, name):
                self._add_command(scope, command)
        self.plugins += self.folder_plugins(self.tree, scope, folder, self.findings, self.declared)

    def _read_agent(self, file: PackFile, name: str, primary: bool) -> AgentEntry | None:
        return read_agent(file, name, primary, self.findings, self.release)

    def _read_command(self, file: PackFile, name: str) -> Command | None:
        return read_command(file, name, self.findings, self.release)

    def _markdown(self, scope: Scope, folder: str, kind: str) -> Iterator[tuple[PackFile, str]]:
        for inner in (f"{folder}/{kind}", f"{folder}/{kind}s"):
            for file in self.tree.under(scope, inner):
                name = file.dest[len(inner) + 1 :]
                if name.endswith(".md") and not (kind == "mode" and "/" in name):
                    self.declared.append(file.name)
                    yield file, name.removesuffix(".md")

    def _add_command(self, scope: Scope, command: Command) -> None:
        earlier_scope, earlier = self.commands.get(command.name, (None, None))
        if earlier and earlier_scope == scope and roster.command_loses(earlier, command):
            message = f"{command.file} also declares the command {command.name!r}, and replaces this one. Keep one"
            self.findings.append(codes.SETTING_REPLACED.error(message, earlier.file, earlier.line))
        self.commands[command.name] = (scope, command)

    def _instructions(self) -> list[PackFile]:
        files = [self.tree.get("home", f"{HOME_FOLDER}/AGENTS.md"), self.tree.get("project", "AGENTS.md")]
        for config in self.configs:
            for pattern, line in config.instructions:
                if pattern.startswith(_URL):
                    self.external.append(External("instructions", pattern, config.source.name, line))
                elif config.is_certain(pattern):
                    files += instruction_files(pattern, config.source, line, self.tree, self.findings)
        return list({(file.scope, file.dest): file for file in files if file}.values())

    def _skill_folders(self) -> list[tuple[Scope, str]]:
        folders = [(scope, f"{folder}/{name}") for scope, folder in FOLDERS for name in ("skill", "skills")]
        for config in self.configs:
            for path, line in config.skills:
                place = self.tree.locate(path, "project", "")
                if path.startswith(_URL):
                    self.external.append(External("skills", path, config.source.name, line))
                elif place and config.is_certain(path) and self.tree.pull(*place, "opencode"):
                    folders.append(place)
                else:
                    ours = place and self.tree.on_disk(*place) and config.is_certain(path)
                    report = codes.REFERENCE_MISSING.error if ours else codes.REFERENCE_MISSING.warning
                    message = f"the pack has no skills in {path}. A relative path starts at the project"
                    self.findings.append(report(message, config.source.name, line))
        return folders

    def _judge_rules_and_names(
        self, agents: dict[str, Agent], dropped: dict[str, str], shared: list[Rule]
    ) -> AgentNames:
        disabled = {entry.id for entry in self.entries if entry.disabled}
        names = AgentNames(agents, dropped, disabled, any(plugin.server for plugin in self.plugins), self.release)
        actions = self.release.actions
        for config in self.configs:
            self.findings += dead_rules.shadowed(config.rules, config.switched_on)
            self.findings += dead_rules.never_matching(config.rules, [*self.default_rules, *shared], actions)
            names.in_rules(config.rules)
        for entry in (entry for entry in self.entries if entry.id in agents):
            self.findings += dead_rules.shadowed(entry.rules, entry.switched_on)
            self.findings += dead_rules.never_matching(entry.rules, agents[entry.id].permissions, actions)
            names.in_rules(entry.rules)
            if agents[entry.id].mode == "subagent" and self._depth() <= 1:
                names.below_depth_limit(entry.rules)
        if not names.plugins:
            for rules in (shared, *(entry.rules for entry in self.entries)):
                self.findings += dead_rules.unprovided(rules, self.release)
        for _, command in self.commands.values():
            names.in_command(command)
        if last := self._last("default_agent"):
            name = last.settings["default_agent"]
            if last.is_certain(name):
                names.as_default(Reference(name, last.source.name, last.settings.lines["default_agent"]))
        else:
            names.with_no_default()
        self.findings += names.findings
        return names

    def _depth(self) -> int:
        """The last `experimental` counts as a whole, even if it sets no depth."""
        last = self._last("experimental")
        return 1 if last is None or last.subagent_depth is None else last.subagent_depth

    def _last(self, key: str) -> ConfigFile | None:
        return next((config for config in reversed(self.configs) if key in config.settings), None)
