"""Reads a pack's OpenCode files in OpenCode's own order: global before project, JSON before Markdown."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from pytest_olympus.findings import Finding
from pytest_olympus.opencode.layout import HOME_FOLDER
from pytest_olympus.opencode.reader import dead_rules, plugins, roster, shapes
from pytest_olympus.opencode.reader.agent_names import AgentNames
from pytest_olympus.opencode.reader.config_file import ConfigFile, read_config
from pytest_olympus.opencode.reader.entries import AgentEntry
from pytest_olympus.opencode.reader.markdown_files import read_agent, read_command
from pytest_olympus.opencode.reader.model import Agent, Command, External, OpenCodePack, Plugin, Reference
from pytest_olympus.opencode.reader.permissions import Rule, decide
from pytest_olympus.opencode.reader.references import instruction_files
from pytest_olympus.opencode.reader.skills import read_opencode_skills
from pytest_olympus.opencode.reader.strays import strays
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile, Scope
from pytest_olympus.pack.tree import Tree

CONFIG_NAMES = ("opencode.json", "opencode.jsonc")
_FOLDERS: tuple[tuple[Scope, str], ...] = (("home", HOME_FOLDER), ("project", ".opencode"))
_URL = ("http://", "https://")


def read_opencode(tree: Tree) -> OpenCodePack:
    """Never raises for a broken file. Files that a config refers to are added to `tree`."""
    return _Reader(tree).read()


@dataclass
class _Reader:
    tree: Tree
    findings: list[Finding] = field(default_factory=list)
    declared: list[str] = field(default_factory=list)
    configs: list[ConfigFile] = field(default_factory=list)
    entries: list[AgentEntry] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)
    commands: dict[str, tuple[Scope, Command]] = field(default_factory=dict)
    plugins: list[Plugin] = field(default_factory=list)
    external: list[External] = field(default_factory=list)

    def read(self) -> OpenCodePack:
        for scope, folder in _FOLDERS:
            if scope == "project":
                self._read_configs(scope, "")
            self._read_configs(scope, f"{folder}/")
            self._read_folder(scope, folder)
        shared = [rule for config in self.configs for rule in config.rules]
        # The first file's policies win, unlike everything else.
        policies = [rule for config in reversed(self.configs) for rule in config.policies]
        agents = roster.merge(self.entries, shared)
        self.findings += roster.replaced_values(self.entries)
        dropped = {name: file for name, file in self.dropped.items() if name not in agents}
        instructions = self._instructions()
        skills = read_opencode_skills(self.tree, self._skill_folders(), self.findings, self.declared)
        servers = {name: server for config in self.configs for name, server in config.mcp.items()}
        servers = {name: server for name, server in servers.items() if _permitted(policies, "mcp.use", name)}
        self.external += [
            *(External("plugin", plugin.name, plugin.file, plugin.line) for plugin in self.plugins if plugin.external),
            *(External("mcp", s.name, s.file, s.line) for s in servers.values() if s.external and not s.disabled),
        ]
        names = self._judge_rules_and_names(agents, dropped, shared)
        read = {*self.declared, *(file.name for file in instructions)}
        for scope, folder in _FOLDERS:
            self.findings += strays([file for file in self.tree.under(scope, folder) if file.name not in read], folder)
        default, model = self._last("default_agent"), self._last("model")
        route = shapes.route_of(model.settings["model"]) if model else None
        return OpenCodePack(
            roster=agents,
            agents={name: agent for name, agent in agents.items() if agent.files},
            default_agent=roster.default_agent(agents, default.settings["default_agent"] if default else None),
            model=route.model if route else None,
            subagent_depth=self._depth(),
            policies=tuple(rule for rule in policies if rule.action == "tool.use"),
            commands={name: command for name, (_, command) in self.commands.items()},
            skills={name: skill for name, skill in skills.items() if _permitted(policies, "skill.use", name)},
            plugins=tuple({(p.scope, p.dest or p.name): p for p in reversed(self.plugins)}.values())[::-1],
            mcp=servers,
            instructions=tuple(instructions),
            configs=tuple(config.source for config in self.configs),
            settings=tuple(item for config in self.configs for item in config.settings.items() if item[0] != "$schema"),
            external=tuple(self.external),
            dropped=dropped,
            unresolved=tuple(names.unresolved),
            declared=tuple(self.declared),
            findings=tuple(self.findings),
        )

    def _read_configs(self, scope: Scope, prefix: str) -> None:
        for file in filter(None, (self.tree.get(scope, prefix + name) for name in CONFIG_NAMES)):
            config = read_config(file, self.tree, self.findings)
            self.declared.append(file.name)
            self.configs.append(config)
            self.entries += config.agents.values()
            self.dropped |= dict.fromkeys(config.dropped, file.name)
            self.plugins += plugins.configured_plugins(config, self.tree, self.findings)
            for command in config.commands.values():
                self._add_command(scope, command)

    def _read_folder(self, scope: Scope, folder: str) -> None:
        for kind in ("agent", "mode"):
            for file, name in self._markdown(scope, folder, kind):
                if entry := read_agent(file, name, kind == "mode", self.findings):
                    self.entries.append(entry)
                else:
                    self.dropped[name] = file.name
        for file, name in self._markdown(scope, folder, "command"):
            if command := read_command(file, name, self.findings):
                self._add_command(scope, command)
        self.plugins += plugins.folder_plugins(self.tree, scope, folder, self.findings, self.declared)

    def _markdown(self, scope: Scope, folder: str, kind: str) -> Iterator[tuple[PackFile, str]]:
        for inner in (f"{folder}/{kind}", f"{folder}/{kind}s"):
            for file in self.tree.under(scope, inner):
                name = file.dest[len(inner) + 1 :]
                if name.endswith(".md") and not (kind == "mode" and "/" in name):
                    self.declared.append(file.name)
                    yield file, name.removesuffix(".md")

    def _add_command(self, scope: Scope, command: Command) -> None:
        earlier_scope, earlier = self.commands.get(command.name, (None, None))
        if earlier and earlier_scope == scope:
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
        folders = [(scope, f"{folder}/{name}") for scope, folder in _FOLDERS for name in ("skill", "skills")]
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
        names = AgentNames(agents, dropped, disabled, any(plugin.server for plugin in self.plugins))
        for config in self.configs:
            self.findings += dead_rules.shadowed(config.rules, config.switched_on)
            self.findings += dead_rules.never_matching(config.rules, [*roster.DEFAULT_RULES, *shared])
            names.in_rules(config.rules)
        for entry in (entry for entry in self.entries if entry.id in agents):
            self.findings += dead_rules.shadowed(entry.rules, entry.switched_on)
            self.findings += dead_rules.never_matching(entry.rules, agents[entry.id].permissions)
            names.in_rules(entry.rules)
            if agents[entry.id].mode == "subagent" and self._depth() <= 1:
                names.below_depth_limit(entry.rules)
        if not names.plugins:
            self.findings += dead_rules.unprovided([*shared, *(rule for entry in self.entries for rule in entry.rules)])
        for _, command in self.commands.values():
            names.in_command(command)
        if last := self._last("default_agent"):
            name = last.settings["default_agent"]
            if last.is_certain(name):
                names.as_default(Reference(name, last.source.name, last.settings.lines["default_agent"]))
        self.findings += names.findings
        return names

    def _depth(self) -> int:
        """The last `experimental` counts as a whole, even if it sets no depth."""
        last = self._last("experimental")
        return 1 if last is None or last.subagent_depth is None else last.subagent_depth

    def _last(self, key: str) -> ConfigFile | None:
        return next((config for config in reversed(self.configs) if key in config.settings), None)


def _permitted(policies: list[Rule], action: str, name: str) -> bool:
    return decide(policies, action, name).effect != "deny"
