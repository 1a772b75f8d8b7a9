"""Installs a plugin from its marketplace as a user does, and follows its skills, hooks and MCP servers into Codex."""

from __future__ import annotations

import json
import posixpath
import shutil
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec

from pytest_olympus.codex import codes
from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.checks.parts import final_state, packs_fault
from pytest_olympus.codex.checks.session import judge_session
from pytest_olympus.codex.driver import replies, wiring
from pytest_olympus.codex.driver.hooks import event_of
from pytest_olympus.codex.driver.runtime import CodexRuntime
from pytest_olympus.codex.driver.service import CodexService
from pytest_olympus.codex.reader import marketplace
from pytest_olympus.codex.reader.marketplace import MARKETPLACE, Entry, Plugin
from pytest_olympus.codex.reader.model import CodexPack, Config, Hook
from pytest_olympus.codex.reader.subjects import is_external
from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding, Place
from pytest_olympus.formats.toml_text import toml_value
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.model import Pack
from pytest_olympus.runtimes.model import ScriptedModel
from pytest_olympus.runtimes.runtime import Attach
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.processes.process import Result, run


class PluginService(CodexService):
    """Plugins are on. Unless `external` is `run`, Codex's own look for its public ones ends at our proxy."""

    _hook_variables: Mapping[str, str] = {}

    @property
    def model_server(self) -> ModelServer:
        return self._server

    def give_hook_variables(self, plugin: Plugin) -> None:
        """Codex sets these for a plugin's hook, so a trial of the hook's command needs them too."""
        data = self.home.temp / "plugin-data"
        data.mkdir(exist_ok=True)
        variables = {"PLUGIN_ROOT": str(plugin.folder), "PLUGIN_DATA": str(data)}
        self._hook_variables = variables | {f"CLAUDE_{name}": value for name, value in variables.items()}

    @property
    def _env(self) -> dict[str, str]:
        return {**super()._env, **self._hook_variables}

    def _overrides(self, config: Config) -> list[str]:
        return [*super()._overrides(config), *wiring.as_arguments({"features.plugins": True})]

    def plugin_command(self, *words: str) -> Result:
        argv = [self.program, "plugin", *words, "--json", *self._overrides(Config())]
        return run(argv, cwd=self.directory, env=self._env, timeout=120)


class _PluginContext(CodexContext):
    def hook_place(self, hook: Hook) -> Place:
        return hook.file.name, hook.line


def plugins_on_offer(pack: Pack) -> dict[str, Entry]:
    """A marketplace that offers nothing gets one check all the same, which fails."""
    if not pack.setup.config.marketplace:
        return {}
    found = marketplace.entries(pack.setup.source / marketplace.marketplace_folder(pack.setup))
    return {entry.name: entry for entry in found} or {"none": Entry("", ".")}


def judge_plugin(
    pack: Pack, entry: Entry, source: Path, service: PluginService, model: ScriptedModel, attach: Attach
) -> Iterator[Finding]:
    """`source` is a disposable copy of the pack's."""
    folder = marketplace.marketplace_folder(pack.setup)
    listing = MARKETPLACE if (source / folder / MARKETPLACE).is_file() else marketplace.MANIFEST
    place = posixpath.normpath(f"{folder}/{listing}"), entry.line
    if entry.folder is None and service.external != "run":
        yield _needs_network(service, f"the plugin {entry.name!r}", *place)
        return
    root = _marketplace_with(entry, source / folder, service)
    result = _install(service, root, entry)
    if result.exit:
        cause = result.stderr.rpartition("Error: ")[2].strip().replace(f"{source}/", "")
        if "not found in marketplace" in cause:
            cause += ". Codex skips an entry that it cannot use: a local `path` must start with ./"
        yield codes.PLUGIN_NOT_INSTALLED.error(f"nobody can install this plugin: {cause}", *place)
        return
    installed = json.loads(result.stdout)
    plugin = Plugin(Path(installed["installedPath"]).resolve())
    with closing(CodexRuntime(service, model, attach)) as runtime:
        prefix = posixpath.join(folder, entry.folder or entry.name)
        context = CodexContext(pack, runtime, "global")
        if entry.folder is not None:
            yield from _lost_links(Plugin(source / folder / entry.folder), plugin, prefix)
            yield from _lost_prompts(service, root, entry, plugin, prefix)
        yield from _Installed(context, service, plugin, installed["pluginId"], prefix).judge()


def _lost_links(offered: Plugin, installed: Plugin, prefix: str) -> Iterator[Finding]:
    skills = offered.skill_files()
    for link in offered.links_in_skills():
        name = link.relative_to(offered.folder).as_posix()
        if not (installed.folder / name).exists():
            is_the_skill = link in skills or link / "SKILL.md" in skills
            report = codes.PLUGIN_PART_LOST.error if is_the_skill else codes.PLUGIN_PART_LOST.warning
            message = "this is a link, which Codex leaves out when it installs the plugin. Ship a copy"
            yield report(message, posixpath.normpath(f"{prefix}/{name}"))


def _lost_prompts(service: PluginService, root: Path, entry: Entry, plugin: Plugin, prefix: str) -> Iterator[Finding]:
    declared = plugin.default_prompts()
    if not declared:
        return
    read = service.client.call(
        replies.PluginRead, "plugin/read", marketplacePath=str(root / MARKETPLACE), pluginName=entry.name
    )
    interface = read.plugin.summary.interface or replies.PluginInterface()
    kept = len(interface.default_prompt or [])
    if kept < len(declared):
        message = f"Codex keeps {kept} of the {len(declared)} default prompts. It takes three, of up to 128 characters"
        manifest = plugin.manifest_file.relative_to(plugin.folder).as_posix()
        yield codes.PLUGIN_PART_LOST.warning(message, posixpath.normpath(f"{prefix}/{manifest}"))


def _marketplace_with(entry: Entry, root: Path, service: PluginService) -> Path:
    """`root`, or a marketplace of our own if that is the folder of one plugin."""
    if (root / MARKETPLACE).is_file():
        return root
    own = service.home.temp / "marketplace"
    shutil.copytree(root, own / "plugin", symlinks=True, ignore=shutil.ignore_patterns(".git"))
    offer = {"name": entry.name, "source": {"source": "local", "path": "./plugin"}}
    write_file(own, MARKETPLACE, json.dumps({"name": "local", "plugins": [offer]}))
    return own


def _install(service: PluginService, root: Path, entry: Entry) -> Result:
    added = service.plugin_command("marketplace", "add", str(root))
    if added.exit:
        return added
    return service.plugin_command("add", f"{entry.name}@{marketplace.json_table(root / MARKETPLACE).get('name')}")


def _needs_network(service: CodexService, what: str, file: str, line: int | None = None) -> Finding:
    if service.external is None:
        raise NotRun(f"{what} needs the network. Set `external: skip` or `external: run` in olympus.yaml")
    return codes.NOT_EXERCISED.warning(f"{what} needs the network, and was not exercised", file, line)


class _Installed:
    """A plugin in Codex's cache. `prefix` is its folder in the source."""

    def __init__(
        self, context: CodexContext, service: PluginService, plugin: Plugin, plugin_id: str, prefix: str
    ) -> None:
        self._service = service
        self._context, self._plugin, self._id, self._prefix = context, plugin, plugin_id, prefix
        self._servers: dict[str, tuple[dict[str, Any], Path]] = {}
        for file, table in plugin.mcp_files().items():
            listed = table.get("mcpServers", table)
            for name, settings in listed.items() if isinstance(listed, dict) else ():
                self._servers[name] = (settings if isinstance(settings, dict) else {}), file

    def judge(self) -> Iterator[Finding]:
        skipped = self._switch_off_external_servers()
        for key, path in self._plugin.missing_paths():
            message = f"`{key}` names {path}, which the installed plugin does not have"
            yield codes.PLUGIN_NOT_INSTALLED.error(message, self._name(self._plugin.manifest_file))
        yield from self._skills()
        yield from self._hooks()
        yield from self._mcp_servers(skipped)
        for name in skipped:
            yield _needs_network(self._service, f"the MCP server {name!r}", self._name(self._servers[name][1]))

    def _name(self, path: Path | str) -> str:
        return posixpath.normpath(f"{self._prefix}/{Path(path).resolve().relative_to(self._plugin.folder).as_posix()}")

    def _shortened(self, text: str) -> str:
        folder = self._context.shortened(f"{self._plugin.folder.as_posix()}/")
        return self._context.shortened(text).replace(folder, "")

    def _switch_off_external_servers(self) -> list[str]:
        service = self._service
        if service.external == "run":
            return []
        names = [name for name, (settings, _) in self._servers.items() if is_external(settings)]
        with (service.sessions.parent / "config.toml").open("a", encoding="utf-8") as config:
            for name in names:
                config.write(f"\n[plugins.{toml_value(self._id)}.mcp_servers.{toml_value(name)}]\nenabled = false\n")
        return names

    def _skills(self) -> Iterator[Finding]:
        found = self._service.skills()
        listed = {Path(skill.path).resolve() for skill in found.skills}
        errors = {Path(error.path).resolve(): error.message for error in found.errors}
        for file in self._plugin.skill_files():
            if file.resolve() not in listed:
                cause = errors.get(file.resolve(), "it needs a `description`, and `skills` must start with ./")
                message = f"{self._context.release} does not load this skill of the plugin: {self._shortened(cause)}"
                yield codes.SKILL_NOT_SENT.error(message, self._name(file))

    def _hooks(self) -> Iterator[Finding]:
        found = self._service.hooks()
        loaded = {Path(hook.source_path).resolve() for hook in found.hooks}
        complaints = found.complaints
        for file, table in self._plugin.hook_files().items():
            if complaints or (file.resolve() not in loaded and table.get("hooks") != {}):
                cause = self._shortened("; ".join(complaints) or "it lists none. A path must start with ./")
                message = f"{self._context.release} does not load all these hooks: {cause}"
                yield codes.HOOK_NOT_LOADED.error(message, self._name(file))
        if found.hooks:
            yield from self._fired_hooks(found.hooks)

    def _fired_hooks(self, listed: list[replies.Hook]) -> Iterator[Finding]:
        """The ordinary session, as for a pack that has these hooks and nothing else."""
        hooks = []
        for each in listed:
            file = PackFile(self._name(each.source_path), Path(each.source_path), "home", "", frozenset({"codex"}))
            hooks.append(Hook(event_of(each.event_name), each.matcher, each.command, file, None))
        context = _PluginContext(Pack(self._context.pack.setup), self._context.runtime, "global")
        context.installed = CodexPack(hooks=tuple(hooks))
        self._service.give_hook_variables(self._plugin)
        for finding in judge_session(context, self._service.model_server):
            yield msgspec.structs.replace(finding, message=self._shortened(finding.message))

    def _mcp_servers(self, skipped: list[str]) -> Iterator[Finding]:
        context = self._context
        for file, table in self._plugin.mcp_files().items():
            if not table:
                yield codes.MCP_FAILED.error("this file is not a JSON object that names servers", self._name(file))
        wanted = {name: each for name, each in self._servers.items() if name not in skipped}
        if not wanted:
            return
        session = context.session().session
        pages = context.service.client.pages(replies.McpServer, "mcpServerStatus/list", threadId=session)
        known = {server.name for server in pages}
        for name, (settings, file) in wanted.items():
            if settings.get("enabled") is False:
                continue
            if name not in known:
                yield codes.MCP_FAILED.error(f"{context.release} does not list the server {name!r}", self._name(file))
            elif (state := final_state(context, session, name)).status != "ready":
                cause = self._shortened(packs_fault(context, name, settings, state))
                yield codes.MCP_FAILED.error(f"the MCP server {name!r} did not start: {cause}", self._name(file))
