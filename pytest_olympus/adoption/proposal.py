"""What `init` makes of a checkout: the settings that it is sure of, and those that it only guesses."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from pytest_olympus.adapters import adapters
from pytest_olympus.adoption.checkout import Checkout
from pytest_olympus.adoption.installer import guess_installer
from pytest_olympus.adoption.layout import agent_files, find_places, generators, unplaced
from pytest_olympus.adoption.package import Package
from pytest_olympus.adoption.programs import installer_programs
from pytest_olympus.adoption.runtime import MeantFor
from pytest_olympus.adoption.scripts import guess_checks, guess_render
from pytest_olympus.adoption.trial import AGENT_KINDS, Attempt, try_installers
from pytest_olympus.adoption.versions import version_sources
from pytest_olympus.errors import InputError
from pytest_olympus.installers.parts import counterpart, parts_of
from pytest_olympus.pack.config.installer import Installer
from pytest_olympus.pack.config.model import Config
from pytest_olympus.pack.config.release import Release
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import read_unbuilt


@dataclass(frozen=True)
class Proposal:
    """`pack` is read under the settings that are sure. `guesses` has more keys.

    `others` are the packs that were passed over. `omissions` are sentences on the files that may be parts and are
    in no pack, and on each manifest that could not be parsed. `trial` is what `--try` saw.
    """

    pack: Pack
    guesses: dict[str, object]
    others: list[Pack]
    omissions: list[str]
    meant_for: dict[str, MeantFor]
    trial: Attempt | None = None


def propose(source: Path, *, tries: bool = False, say: Callable[[str], None] = print) -> Proposal:
    checkout = Checkout(source)
    package, places = Package(checkout), find_places(checkout)
    config = places[0].config if places else Config()
    programs = installer_programs(checkout, config.root)
    others = [place.pack for place in places[1:]]
    config = replace(config, marketplace=_marketplace(checkout))
    if config.layout == "project" and (with_plugin := _as_plugin(checkout, package, config)):
        config = with_plugin
    elif not places and programs:
        config = Config(layout="installed", marketplace=config.marketplace)
    elif not places and not config.marketplace:
        owners = " or ".join(f"{adapter.title}'s" for adapter in adapters())
        refusal = (
            f"No pack in {source}: it has no installer, and nothing that is plainly {owners}. "
            "Give the pack's folder with --source, or write `files` in an olympus.yaml."
        )
        raise InputError("\n".join([refusal, *_omissions(checkout, unplaced(checkout, []))]))
    if sources := version_sources(checkout, config.root):
        config = replace(config, release=Release(sources))
    pack = read_unbuilt(Setup(source, config))
    meant_for = _meant_for(pack, package)
    if sure := {name: each.lines for name, each in meant_for.items() if each.is_sure}:
        pack = read_unbuilt(Setup(source, replace(config, runtimes=sure)))
    guesses: dict[str, object] = {"render": guess_render(checkout)}
    trial = try_installers(checkout, programs, pack, say) if tries and programs else None
    if trial and trial.parts:
        if _leaves_plugins_to_the_runtime(checkout, package, pack, trial):
            trial.entry = replace(trial.entry, leaves_out=["plugin"])
        pack = _with_installer(pack, trial, Package(checkout, config.root))
    elif programs:
        if not config.prepare:
            guesses["prepare"] = programs[0].prepare
        guesses["installer"] = settings_of(guess_installer(checkout, programs[0]))
    guesses["checks"] = guess_checks(checkout, package)
    if pack.setup.config.layout == "installed":
        omissions = _omissions(checkout, [])
    else:
        omissions = _omissions(checkout, unplaced(checkout, [pack, *others])) + _generated(checkout, pack)
    guesses = {key: value for key, value in guesses.items() if value}
    return Proposal(pack, guesses, others, omissions, meant_for, trial)


def settings_of(installer: Installer) -> dict[str, object]:
    """Its scope, and the other keys that differ from their defaults."""
    defaults = msgspec.to_builtins(Installer(installer.install))
    settings: dict[str, Any] = {"scope": installer.scope, "install": installer.install}
    for key, value in msgspec.to_builtins(installer).items():
        if value != defaults[key]:
            settings[key] = value
    if installer.mocks:
        settings["mocks"] = {name: [_said(each) for each in answers] for name, answers in settings["mocks"].items()}
    return settings


def _said(answer: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in answer.items() if value}


def _leaves_plugins_to_the_runtime(checkout: Checkout, package: Package, pack: Pack, trial: Attempt) -> bool:
    """Only an installer of skills alone is excused. One that brings more may well have forgotten the plugin."""
    if any(key.kind != "skill" for key in trial.parts):
        return False
    return any(adapter.adoption.plugins_come_by_name(checkout, package, pack) for adapter in adapters())


def _with_installer(pack: Pack, trial: Attempt, package: Package) -> Pack:
    """If the installer makes the agents, or installs none of what was found, the pack is what it leaves."""
    config = replace(pack.setup.config, installer=trial.entry)
    if trial.program.prepare and not config.prepare:
        config = replace(config, prepare=trial.program.prepare)
    can_be_published = "version" in package.data and not package.data.get("private")
    if can_be_published and trial.program.file in package.programs:
        config = replace(config, package=config.package or config.root)
    declared = parts_of(pack)
    makes_agents = not agent_files(pack) and any(key.kind in AGENT_KINDS for key in trial.parts)
    if makes_agents or not any(counterpart(key, trial.parts) for key in declared):
        config = replace(config, layout="installed", root=".", files={})
    return read_unbuilt(Setup(pack.source, config))


def _generated(checkout: Checkout, pack: Pack) -> list[str]:
    if agent_files(pack) or pack.setup.config.prepare:
        return []
    scripts = generators(checkout)
    if not scripts:
        return []
    return [
        f"Left out: the agents or roles that {scripts[0]} seems to generate. If an installer makes them, "
        "`init --try` finds them. If a build does, give it as `prepare`, and map its output with `files`."
    ]


def _meant_for(pack: Pack, package: Package) -> dict[str, MeantFor]:
    answers = {adapter.name: adapter.adoption.meant_for(pack, package) for adapter in adapters()}
    return {name: answer for name, answer in answers.items() if answer}


def _marketplace(checkout: Checkout) -> str | None:
    return next(filter(None, (adapter.adoption.marketplace(checkout) for adapter in adapters())), None)


def _as_plugin(checkout: Checkout, package: Package, config: Config) -> Config | None:
    for adapter in adapters():
        if with_plugin := adapter.adoption.as_plugin(checkout, package, config):
            return with_plugin
    return None


def _omissions(checkout: Checkout, left: list[str]) -> list[str]:
    lines = [f"{name} was not read: {cause}." for name, cause in checkout.unread.items()]
    if not left:
        return lines
    return [
        f"Left out: {len(left)} file(s) that may be agents, roles or skills, such as {left[0]}. To judge them, "
        "map them with `files`, or use `layout: installed` if an installer makes the pack from them.",
        *lines,
    ]
