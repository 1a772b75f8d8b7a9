"""Finds the `root`, `layout` and `files` under which a checkout's pack is read."""

from __future__ import annotations

import glob
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pytest_olympus.adapters import adapters
from pytest_olympus.adoption.checkout import Checkout
from pytest_olympus.installers.parts import parts_of
from pytest_olympus.pack.config.model import Config
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import NoPack, read_pack

MAX_PLACES = 20
"""Folders of each kind that are read as a pack, the shallowest first."""

# A folder, with its slash, that is not hidden and does not hold tests, samples or what is old or borrowed.
_ASIDE = r"(?i:tests?|__tests__|testdata|fixtures?|examples?|docs?|evals?|vendor|(?:archive|backup|deprecated)[^/]*)"
FOLDER = rf"(?:(?!\.|{_ASIDE}/)[^/]+/)"
_PART = rf"{FOLDER}*(?:(?:sub-?)?agents?/{FOLDER}*(?!README)[^/]+\.md|SKILL\.md|[^/]+\.toml)"
_GENERATOR = rf"{FOLDER}*(?![^/]*(?:test|spec|valid|verif|check|lint))[^/]+\.(?:py|sh|[cm]?js|ts|j2|tmpl)"
_MOST_SCRIPTS = 300


@dataclass(frozen=True)
class Place:
    """One way to read the checkout, and the pack that it gives."""

    config: Config
    pack: Pack

    @property
    def size(self) -> tuple[int, int]:
        """Agents weigh most: the skills in a repository's root are often there for those who work on it."""
        return agent_files(self.pack), len(self.pack.declared)


def agent_files(pack: Pack) -> int:
    return sum(adapter.adoption.agent_files(pack) for adapter in adapters())


def find_places(checkout: Checkout) -> list[Place]:
    """The likeliest first. Each of the others holds agents or skills that it does not."""
    configs = [*_projects(checkout), *_homes(checkout)]
    places = [place for config in configs if (place := _read(checkout, config))]
    at_root = next((place for place in places if place.config == Config()), None)
    if (files := _loose(checkout, at_root)) and (loose := _read(checkout, _mapped(checkout, files))):
        # A subfolder that loads as it stands is surer than a mapping, which must bring more agents to win.
        surest = max((place.size for place in places if place is not at_root), default=(0, 0))
        if not any(surest) or loose.size[0] > surest[0] or _published_skills(checkout):
            places.append(loose)
    kept: list[Place] = []
    seen: set[str] = set()
    for place in sorted(places, key=lambda place: place.size, reverse=True):
        if not kept or not (seen.issuperset(place.pack.declared) or _is_echo(place.pack, kept[0].pack)):
            kept.append(place)
            seen.update(place.pack.declared)
    return kept


def _is_echo(other: Pack, taken: Pack) -> bool:
    """Whether it has no agent, command or skill but those of `taken`, as a config that only sets their models."""
    return _part_names(other) <= _part_names(taken)


def _part_names(pack: Pack) -> set[str]:
    return {part.key.name for part in parts_of(pack).values() if not part.shared}


def unplaced(checkout: Checkout, packs: list[Pack]) -> list[str]:
    """Files that look like agents, roles or skills, and are in none of the packs, not even as another copy."""
    placed = {file.name for pack in packs for file in pack.files}
    names = (match[0] for match in checkout.matching(_PART) if match[0] not in placed)
    taken = {name for pack in packs for name in _part_names(pack)}
    return [name for name in names if _name_of_part(name) not in taken and _may_be_part(checkout, name)]


def _name_of_part(file: str) -> str:
    return posixpath.splitext(posixpath.basename(file.removesuffix("/SKILL.md")))[0]


def generators(checkout: Checkout) -> list[str]:
    """Scripts and templates that write agents, so that no file of the checkout need be one."""
    marks = [mark for adapter in adapters() for mark in adapter.adoption.agent_marks]
    names = [match[0] for match in checkout.matching(_GENERATOR)][:_MOST_SCRIPTS]
    return [name for name in names if any(mark in checkout.text(name) for mark in marks)]


def _may_be_part(checkout: Checkout, name: str) -> bool:
    return name.endswith(".md") or any(adapter.adoption.may_be_agent(checkout, name) for adapter in adapters())


def _read(checkout: Checkout, config: Config) -> Place | None:
    try:
        return Place(config, read_pack(Setup(checkout.source, config)))
    except NoPack:
        return None


def _projects(checkout: Checkout) -> Iterator[Config]:
    # The root is always tried, since its pack may be ignored by Git or lie behind a symlink.
    for folder in first_places(["", *(match[1] for match in checkout.matching(_project_pattern()))]):
        yield Config(root=folder.rstrip("/") or ".")


def _project_pattern() -> str:
    """Matches a file in any place that a runtime reads in a project. Its group is the project's folder."""
    places = {dest for adapter in adapters() for scope, dest in adapter.layout.places if scope == "project"}
    return rf"({FOLDER}*)(?:{'|'.join(map(re.escape, sorted(places)))})(?:/.+)?"


def _homes(checkout: Checkout) -> Iterator[Config]:
    for adapter in adapters():
        for folder in adapter.adoption.home_folders(checkout):
            yield Config(root=folder.rstrip("/") or ".", layout=adapter.home_layout)


def _published_skills(checkout: Checkout) -> dict[str, str]:
    files: dict[str, str] = {}
    for adapter in adapters():
        files |= adapter.adoption.published_skills(checkout)
    return files


def _loose(checkout: Checkout, at_root: Place | None) -> dict[str, str]:
    """`files` for each kind of part that lies where no runtime reads it, and that the root does not have in place."""
    pack = at_root.pack if at_root else Pack(Setup(checkout.source))
    files: dict[str, str] = {}
    for adapter in adapters():
        files |= adapter.adoption.loose_agents(checkout, pack)
    files |= _instructions(checkout, files)
    if published := _published_skills(checkout):
        files |= published
    elif "SKILL.md" in checkout.names:
        files["."] = f".agents/skills/{_name_of_root_skill(checkout)}"
    elif not pack.skills and not any(dest.endswith("/skills") for dest in files.values()):
        files |= dict.fromkeys(_skills(checkout), ".agents/skills")
    return files


def _name_of_root_skill(checkout: Checkout) -> str:
    """Its own name, if it has one: the checkout's folder may be called anything."""
    named = re.search(r"""^name: *["']?([A-Za-z0-9-]+)["']?\s*$""", checkout.text("SKILL.md"), re.MULTILINE)
    if named:
        return named[1]
    return re.sub(r"[^A-Za-z0-9-]", "-", checkout.source.name)


def _instructions(checkout: Checkout, agents: dict[str, str]) -> dict[str, str]:
    """The AGENTS.md beside a folder of loose agents. One in the checkout's root is read where it lies."""
    for pattern in agents:
        beside = re.match(r"(.+)/agents?/", pattern)
        if beside and f"{beside[1]}/AGENTS.md" in checkout.names:
            return {f"{beside[1]}/AGENTS.md": "AGENTS.md"}
    return {}


def _skills(checkout: Checkout) -> list[str]:
    """Globs for the folder with the most skills. One that is named `skills` may sort them into subfolders."""
    folders: dict[str, list[str]] = {}
    for match in checkout.matching(rf"({FOLDER}*)({FOLDER})SKILL\.md"):
        folder, skill = match[1], match[2].removesuffix("/")
        folders.setdefault(folder, []).append(skill)
        if above := re.match(r"((?:[^/]+/)*?(?i:skills?)/).", folder):
            folders.setdefault(above[1], []).append(skill)
    whole = [folder for folder, names in folders.items() if not are_variants(names)]
    if not whole:
        return []
    fullest = max(whole, key=lambda folder: len(folders[folder]))
    if fullest:
        return [f"{glob.escape(fullest)}*"]
    return [glob.escape(name) for name in folders[fullest]]  # the checkout's root holds other things too


def are_variants(names: list[str]) -> bool:
    """Folders that repeat most names are there to choose from, and cannot be installed together."""
    return len(set(names)) <= 0.75 * len(names)


def _mapped(checkout: Checkout, files: dict[str, str]) -> Config:
    """Parts that are a package of their own ship without the config that the repository's maintainers use."""
    folder = posixpath.commonpath(list(files))
    while folder and f"{folder}/package.json" not in checkout.names:
        folder = posixpath.dirname(folder)
    return Config(root=folder or ".", files=files)


def first_places(folders: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(folders))[:MAX_PLACES]
