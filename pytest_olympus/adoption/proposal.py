"""What `init` makes of a checkout: the settings that it is sure of, and those that it only guesses."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from pytest_olympus.adapters import adapters
from pytest_olympus.adoption.checkout import Checkout
from pytest_olympus.adoption.layout import find_places, unplaced
from pytest_olympus.adoption.package import Package
from pytest_olympus.adoption.runtime import MeantFor
from pytest_olympus.adoption.scripts import guess_checks, guess_installer, guess_render
from pytest_olympus.adoption.versions import version_sources
from pytest_olympus.errors import InputError
from pytest_olympus.pack.config.model import Config
from pytest_olympus.pack.config.release import Release
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import read_unbuilt


@dataclass(frozen=True)
class Proposal:
    """`pack` is read under the settings that are sure. `guesses` has more keys.

    `others` are the packs that were passed over. `omissions` are sentences on the files that may be parts and are
    in no pack, and on each manifest that could not be parsed.
    """

    pack: Pack
    guesses: dict[str, object]
    others: list[Pack]
    omissions: list[str]
    meant_for: dict[str, MeantFor]


def propose(source: Path) -> Proposal:
    checkout = Checkout(source)
    package, places = Package(checkout), find_places(checkout)
    config = places[0].config if places else Config()
    installer = guess_installer(checkout, config.root)
    others = [place.pack for place in places[1:]]
    if config.layout == "project" and (with_plugin := _as_plugin(checkout, package, config)):
        config = with_plugin
    elif not places and installer:
        config = Config(layout="installed")
    elif not places:
        owners = " or ".join(f"{adapter.title}'s" for adapter in adapters())
        refusal = (
            f"No pack in {source}: it has no installer, and nothing that is plainly {owners}. "
            "Give the pack's folder with --source, or write `files` in an olympus.yaml."
        )
        raise InputError("\n".join([refusal, *_omissions(checkout, unplaced(checkout, []))]))
    if sources := version_sources(checkout, config.root):
        config = replace(config, release=Release(sources))
    guesses = {"render": guess_render(checkout), "installer": installer, "checks": guess_checks(checkout, package)}
    pack = read_unbuilt(Setup(source, config))
    meant_for = _meant_for(pack, package)
    if sure := {name: each.lines for name, each in meant_for.items() if each.is_sure}:
        pack = read_unbuilt(Setup(source, replace(config, runtimes=sure)))
    left = [] if config.layout == "installed" else unplaced(checkout, [pack, *others])
    return Proposal(
        pack, {key: value for key, value in guesses.items() if value}, others, _omissions(checkout, left), meant_for
    )


def _meant_for(pack: Pack, package: Package) -> dict[str, MeantFor]:
    answers = {adapter.name: adapter.adoption.meant_for(pack, package) for adapter in adapters()}
    return {name: answer for name, answer in answers.items() if answer}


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
