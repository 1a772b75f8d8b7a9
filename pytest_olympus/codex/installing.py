"""What the installer checks need to know of Codex."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping

from pytest_olympus.codex import versions
from pytest_olympus.codex.layout import HOME_FOLDER
from pytest_olympus.codex.reader.marketplace import skills_on_offer
from pytest_olympus.codex.user import belongings as belongings
from pytest_olympus.codex.user import config_forms as config_forms
from pytest_olympus.installers.parts import FilesBelow, Key, Part, config_part, instructions_part, present
from pytest_olympus.pack.config.installer import InstallScope
from pytest_olympus.pack.files import SHARED_SKILLS, PackFile
from pytest_olympus.pack.model import Pack
from pytest_olympus.sandbox.home import Home


def parts(pack: Pack, files: Mapping[str, PackFile], below: FilesBelow) -> Iterator[Part]:
    if pack.codex is None:
        return
    for role in pack.codex.roles.values():
        substance = present(instructions=role.instructions, description=role.description)
        yield Part(Key("codex", "role", role.name), files[role.file], substance)
    for name in ("config.toml", "hooks.json"):
        yield from config_part("codex", name, [file for file in files.values() if file.dest == f".codex/{name}"])
    for file in pack.codex.rules:
        yield Part(Key("codex", "rules file", posixpath.basename(file.dest)), file)
    yield from (instructions_part("codex", each.file) for each in pack.codex.instructions)


def places_for(name: str, scope: InstallScope) -> list[str]:
    return [f"{HOME_FOLDER}/agents/{name}.toml", f"{SHARED_SKILLS}/{name}/SKILL.md"]


def shared_places(scope: InstallScope) -> list[str]:
    return [f"{HOME_FOLDER}/config.toml", "AGENTS.md" if scope == "project" else f"{HOME_FOLDER}/AGENTS.md"]


def configs_below(place: str) -> list[str]:
    """A scope has one config."""
    return []


def hook_commands(pack: Pack) -> list[str]:
    if pack.codex is None:
        return []
    return [hook.command for hook in pack.codex.hooks if hook.command]


def offered_elsewhere(pack: Pack) -> list[str]:
    return skills_on_offer(pack.setup)


def script_mock(pack: Pack, home: Home) -> None:
    home.mocks.add("codex").on("--version", stdout=f"codex-cli {versions.TESTED}\n")
