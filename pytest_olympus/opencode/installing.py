"""What the installer checks need to know of OpenCode."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping

from pytest_olympus.installers.parts import FilesBelow, Key, Part, config_part, folder_part, instructions_part, present
from pytest_olympus.opencode import versions
from pytest_olympus.opencode.adapter import ADAPTER
from pytest_olympus.opencode.layout import HOME_FOLDER
from pytest_olympus.opencode.mock.answers import version_line
from pytest_olympus.opencode.mock.program import MockOpenCode
from pytest_olympus.opencode.user import belongings as belongings
from pytest_olympus.opencode.user import config_forms as config_forms
from pytest_olympus.opencode.user import configs_below as configs_below
from pytest_olympus.pack.config.installer import InstallScope
from pytest_olympus.pack.config.runtimes import targets
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.model import Pack
from pytest_olympus.sandbox.home import Home


def parts(pack: Pack, files: Mapping[str, PackFile], below: FilesBelow) -> Iterator[Part]:
    opencode = pack.opencode
    assert opencode
    configs = {file.name for file in opencode.configs}
    for agent in opencode.agents.values():
        own = [name for name in agent.files if name not in configs]
        # A config's change to one of OpenCode's own agents is a setting.
        if own or (agent.files and not agent.builtin):
            home = (own or agent.files)[-1]
            rules = {f"`{rule.action}: {rule.effect}` rule" for rule in agent.permissions if rule.file == home}
            substance = present(prompt=agent.system, description=agent.description) | rules | {f"mode `{agent.mode}`"}
            yield Part(Key("opencode", "agent", agent.id), files[home], substance)
    for command in opencode.commands.values():
        substance = present(template=command.template, agent=command.agent)
        yield Part(Key("opencode", "command", command.name), files[command.file], substance)
    for plugin in opencode.plugins:
        if plugin.dest and (inside := below.get((plugin.scope, plugin.dest))):
            first = files[plugin.file] if files[plugin.file] in inside.values() else next(iter(inside.values()))
            yield folder_part(Key("opencode", "plugin", posixpath.basename(plugin.dest)), first, inside)
    yield from config_part("opencode", "opencode.json", opencode.configs)
    yield from (instructions_part("opencode", file) for file in opencode.instructions)


def places_for(name: str, scope: InstallScope) -> list[str]:
    folder = ".opencode" if scope == "project" else HOME_FOLDER
    return [f"{folder}/agents/{name}.md", f"{folder}/commands/{name}.md", f"{folder}/skills/{name}/SKILL.md"]


def shared_places(scope: InstallScope) -> list[str]:
    if scope == "project":
        return ["opencode.json", "AGENTS.md"]
    return [f"{HOME_FOLDER}/opencode.json", f"{HOME_FOLDER}/AGENTS.md"]


def hook_commands(pack: Pack) -> list[str]:
    """OpenCode's hooks are functions of a plugin."""
    return []


def offered_elsewhere(pack: Pack) -> list[str]:
    return []


def script_mock(pack: Pack, home: Home) -> None:
    mock = MockOpenCode(home)
    # An installer may ask for the models before it has installed the files that name them.
    mock.catalogue = sorted(pack.opencode.models) if pack.opencode else []
    # The installer meets the newest line or version that the pack is meant for.
    target = targets(pack.setup.config.runtimes, ADAPTER)[-1]
    mock.version = mock.release = versions.READ_AS.get(target, target)
    # A fixed reply starts no interpreter.
    mock.on("--version", stdout=version_line(mock.version, mock.release))
