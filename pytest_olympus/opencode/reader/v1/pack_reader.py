"""Reads a pack's files in the order of 2.x, with what 1.x does otherwise."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from pytest_olympus.opencode.reader import pack_reader
from pytest_olympus.opencode.reader.model import Agent, Command, Plugin
from pytest_olympus.opencode.reader.permissions import Rule
from pytest_olympus.opencode.reader.strays import TOOL
from pytest_olympus.opencode.reader.v1 import markdown_files, plugins, roster, rules, skills
from pytest_olympus.opencode.reader.v1.config_file import ConfigFile, ConfigReader
from pytest_olympus.opencode.reader.v1.entries import Entry
from pytest_olympus.pack.files import PackFile, Scope

_COMMAND_VALUES = ("description", "agent", "model", "subagent")


class PackReader(pack_reader.PackReader):
    config_reader = ConfigReader
    default_rules = roster.DEFAULT_RULES
    read_skills = staticmethod(skills.read_skills)
    folder_plugins = staticmethod(plugins.folder_plugins)
    configured_plugins = staticmethod(plugins.configured_plugins)

    @property
    def _v1_configs(self) -> list[ConfigFile]:
        return cast(list[ConfigFile], self.configs)

    def _config_names(self, scope: Scope) -> tuple[str, ...]:
        names = super()._config_names(scope)
        return ("config.json", *names) if scope == "home" else names

    def _read_folder(self, scope: Scope, folder: str) -> None:
        super()._read_folder(scope, folder)
        for file in self.tree.under(scope, folder):
            if TOOL.fullmatch(file.dest.removeprefix(f"{folder}/")):
                self.declared.append(file.name)
                self.tools.append(file)

    def _read_agent(self, file: PackFile, name: str, primary: bool) -> Entry | None:
        return markdown_files.read_agent(file, name, primary, self.findings)

    def _read_command(self, file: PackFile, name: str) -> Command | None:
        return markdown_files.read_command(file, name, self.findings)

    def _add_command(self, scope: Scope, command: Command) -> None:
        """A later declaration keeps the values of an earlier one that it does not set itself."""
        if command.name in self.commands:
            _, earlier = self.commands[command.name]
            kept = {key: getattr(earlier, key) for key in _COMMAND_VALUES if getattr(command, key) is None}
            command = replace(command, **kept)
        super()._add_command(scope, command)

    def _shared_rules(self) -> list[Rule]:
        tools = [config.tools for config in self._v1_configs]
        permission = [config.permission for config in self._v1_configs]
        return rules.in_order(rules.merged([*tools, *permission]))

    def _roster(self, shared: list[Rule]) -> dict[str, Agent]:
        # The `mode` key of a config is applied after every other declaration.
        for config in self._v1_configs:
            self.entries += config.modes.values()
        entries = cast(list[Entry], self.entries)
        for entry in entries:
            entry.disabled = entry.values.get("disable", False)
        self.findings += roster.lost_variants(entries)
        return roster.merge(entries, shared)

    def _loaded_plugins(self) -> tuple[Plugin, ...]:
        for scope, folder in pack_reader.FOLDERS:
            self.findings += plugins.unloaded_folders(self.tree, scope, folder, self.plugins, self.declared)
        return super()._loaded_plugins()

    def _terminal_settings(self) -> list[PackFile]:
        """Line 1 reads a tui.json in either folder, and no cli.json."""
        found: list[PackFile] = []
        for scope, folder in pack_reader.FOLDERS:
            found += filter(None, (self.tree.get(scope, f"{folder}/{name}") for name in ("tui.json", "tui.jsonc")))
        return found

    def _depth(self) -> int:
        depths = [config.subagent_depth for config in self.configs if config.subagent_depth is not None]
        return depths[-1] if depths else 1
