"""Finds the `root`, `layout` and `files` under which a checkout's pack is read."""

from __future__ import annotations

import glob
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pytest_olympus.adoption.checkout import Checkout
from pytest_olympus.pack.config.model import Config
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import NoPack, read_pack

MAX_PLACES = 20
"""Folders of each kind that are read as a pack, the shallowest first."""

# A folder, with its slash, that is not hidden and does not hold tests, samples or what is old or borrowed.
_ASIDE = r"(?i:tests?|__tests__|testdata|fixtures?|examples?|docs?|evals?|vendor|(?:archive|backup|deprecated)[^/]*)"
_FOLDER = rf"(?:(?!\.|{_ASIDE}/)[^/]+/)"
_PROJECT = rf"({_FOLDER}*)(?:\.opencode/.+|\.codex/.+|\.agents/skills/.+|opencode\.jsonc?)"
_OPENCODE_HOME = rf"({_FOLDER}*(?:\.config/opencode/)?)(?:(?:agent|command|skill|plugin)s?/.+|opencode\.jsonc?)"
_PART = rf"{_FOLDER}*(?:(?:sub-?)?agents?/{_FOLDER}*(?!README)[^/]+\.md|SKILL\.md|[^/]+\.toml)"
_OPENCODE_AGENT = re.compile(
    r"^(?:mode: *[\"']?(?:subagent|primary|all)|permissions?:|temperature:|tools:\s*\n +[\w\"'*-]+: *(?:true|false))",
    re.MULTILINE,
)
_CODEX_CONFIG = re.compile(
    r"^(?:(?:model_provider|model_reasoning_effort|approval_policy|sandbox_mode) *=|\[(?:agents|mcp_servers)[].])",
    re.MULTILINE,
)
_CODEX_ROLE = re.compile(r"^developer_instructions *=", re.MULTILINE)


@dataclass(frozen=True)
class Place:
    """One way to read the checkout, and the pack that it gives."""

    config: Config
    pack: Pack

    @property
    def size(self) -> tuple[int, int]:
        """Agents weigh most: the skills in a repository's root are often there for those who work on it."""
        roles = self.pack.codex.roles if self.pack.codex else ()
        dropped = self.pack.opencode.dropped if self.pack.opencode else ()
        agents = {*(agent.file for agent in self.pack.agents.values()), *dropped}
        return len(agents) + len(roles), len(self.pack.declared)


def find_places(checkout: Checkout) -> list[Place]:
    """The likeliest first. Each of the others holds agents or skills that it does not."""
    configs = [*_projects(checkout), *_homes(checkout)]
    places = [place for config in configs if (place := _read(checkout, config))]
    at_root = next((place for place in places if place.config == Config()), None)
    if (files := _loose(checkout, at_root)) and (loose := _read(checkout, _mapped(checkout, files))):
        # A subfolder that loads as it stands is surer than a mapping, which must bring more agents to win.
        surest = max((place.size for place in places if place is not at_root), default=(0, 0))
        if not any(surest) or loose.size[0] > surest[0] or _plugin_skills(checkout):
            places.append(loose)
    kept: list[Place] = []
    seen: set[str] = set()
    for place in sorted(places, key=lambda place: place.size, reverse=True):
        if not kept or not seen.issuperset(place.pack.declared):
            kept.append(place)
            seen.update(place.pack.declared)
    return kept


def unplaced(checkout: Checkout, packs: Iterable[Pack]) -> list[str]:
    """Files that look like agents, roles or skills, and are in none of the packs."""
    placed = {file.name for pack in packs for file in pack.files}
    names = (match[0] for match in checkout.matching(_PART) if match[0] not in placed)
    return [name for name in names if name.endswith(".md") or _CODEX_ROLE.search(checkout.text(name))]


def _read(checkout: Checkout, config: Config) -> Place | None:
    try:
        return Place(config, read_pack(Setup(checkout.source, config)))
    except NoPack:
        return None


def _projects(checkout: Checkout) -> Iterator[Config]:
    # The root is always tried, since its pack may be ignored by Git or lie behind a symlink.
    for folder in _first(["", *(match[1] for match in checkout.matching(_PROJECT))]):
        yield Config(root=folder.rstrip("/") or ".")


def _homes(checkout: Checkout) -> Iterator[Config]:
    def home(folder: str, layout: str) -> Config:
        return Config(root=folder.rstrip("/") or ".", layout=layout)

    found = [(match[1], match[0]) for match in checkout.matching(_OPENCODE_HOME)]
    configured = {folder for folder, name in found if name.removeprefix(folder).startswith("opencode.json")}
    with_parts = (folder for folder, name in found if "/" in name.removeprefix(folder))
    for folder in _first(f for f in with_parts if f in configured or posixpath.basename(f[:-1]) == "opencode"):
        # Beside a .opencode/, a config is a project's, and the folders next to it are its sources or another tool's.
        if not any(name.startswith(f"{folder}.opencode/agent") for name in checkout.names):
            yield home(folder, "opencode-home")
    configs = checkout.matching(rf"({_FOLDER}*)config\.toml")
    for folder in _first(match[1] for match in configs if _CODEX_CONFIG.search(checkout.text(match[0]))):
        yield home(folder, "codex-home")


def _loose(checkout: Checkout, at_root: Place | None) -> dict[str, str]:
    """`files` for each kind of part that lies where no runtime reads it, and that the root does not have in place."""
    pack = at_root.pack if at_root else Pack(Setup(checkout.source))
    agents = {} if any(a.file.endswith(".md") for a in pack.agents.values() if a.file) else _opencode_parts(checkout)
    roles = {} if pack.codex and pack.codex.roles else _roles(checkout)
    files = agents | roles
    if plugin_skills := _plugin_skills(checkout):
        files[f"{glob.escape(plugin_skills)}/*"] = ".codex/skills"
    elif "SKILL.md" in checkout.names:
        files["."] = f".agents/skills/{re.sub(r'[^A-Za-z0-9-]', '-', checkout.source.name)}"
    elif not pack.skills and not any(dest.endswith("/skills") for dest in files.values()):
        files |= dict.fromkeys(_skills(checkout), ".agents/skills")
    return files


def _skills(checkout: Checkout) -> list[str]:
    """Globs for the folder with the most skills. One that is named `skills` may sort them into subfolders."""
    folders: dict[str, list[str]] = {}
    for match in checkout.matching(rf"({_FOLDER}*)({_FOLDER})SKILL\.md"):
        above = re.match(r"((?:[^/]+/)*?(?i:skills?)/).", match[1])
        for folder in (match[1], above[1]) if above else (match[1],):
            folders.setdefault(folder, []).append(match[2][:-1])
    whole = [folder for folder, names in folders.items() if not _are_variants(names)]
    for folder in sorted(whole, key=lambda folder: -len(folders[folder]))[:1]:
        return [f"{glob.escape(folder)}*"] if folder else [glob.escape(name) for name in folders[folder]]
    return []


def _are_variants(names: list[str]) -> bool:
    """Folders that repeat most names are there to choose from, and cannot be installed together."""
    return len(set(names)) <= 0.75 * len(names)


def _mapped(checkout: Checkout, files: dict[str, str]) -> Config:
    """Parts that are a package of their own ship without the config that the repository's maintainers use."""
    folder = posixpath.commonpath(list(files))
    while folder and f"{folder}/package.json" not in checkout.names:
        folder = posixpath.dirname(folder)
    return Config(root=folder or ".", files=files)


def _opencode_parts(checkout: Checkout) -> dict[str, str]:
    """Claude Code's agents lie in such folders too, so one of them must use a key that is OpenCode's own."""
    found = list(checkout.matching(rf"({_FOLDER}*?)agents?/.+\.md"))
    ours = [m for m in found if _OPENCODE_AGENT.search(_frontmatter(checkout.text(m[0])))]
    files: dict[str, str] = {}
    for folder, _ in Counter(m[1] for m in ours).most_common(1):
        at = re.escape(folder)
        files = _named_by_folder(checkout, folder, [m[0] for m in ours if m[1] == folder])
        kinds = "command|skill|plugin" if files else "agent|command|skill|plugin"
        names = [m[1] for m in checkout.matching(rf"{at}((?:{kinds})s?)/.+")]
        tools = checkout.matching(rf"{at}(tools?)/[^/]+\.[jt]s")
        names += [m[1] for m in tools if "@opencode-ai/plugin" in checkout.text(m[0])]
        files |= {f"{glob.escape(folder)}{name}/*": f".opencode/{name}" for name in _first(names)}
    return files


def _named_by_folder(checkout: Checkout, folder: str, agents: list[str]) -> dict[str, str]:
    """If each agent is an `agents/NAME/agent.md`, it is meant to be installed as NAME.md. Only a plain name can be."""
    found = checkout.matching(rf"{re.escape(folder)}agents?/([^/]+)/(?i:agent)\.md")
    files = {m[0]: f".opencode/agents/{m[1]}.md" for m in found if glob.escape(m[0]) == m[0]}
    return files if files.keys() >= set(agents) else {}


def _frontmatter(text: str) -> str:
    parts = text.split("---", 2)
    return parts[1] if len(parts) == 3 else ""


def _roles(checkout: Checkout) -> dict[str, str]:
    """One glob, for the largest family of folders that hold roles, such as `categories/*/*.toml`."""
    roles = [m[0] for m in checkout.matching(rf"{_FOLDER}+[^/]+\.toml") if _CODEX_ROLE.search(checkout.text(m[0]))]
    families: dict[str, Counter[str]] = {}
    for name in roles:
        folder = posixpath.dirname(name)
        families.setdefault(posixpath.dirname(folder) or folder, Counter())[folder] += 1
    if not families:
        return {}
    parent, folders = max(families.items(), key=lambda family: family[1].total())
    names = [posixpath.basename(name) for name in roles if posixpath.dirname(name) in folders]
    if len(folders) > 1 and parent not in folders and not _are_variants(names):
        return {f"{glob.escape(parent)}/*/*.toml": ".codex/agents"}
    return {f"{glob.escape(folders.most_common(1)[0][0])}/*.toml": ".codex/agents"}


def _plugin_skills(checkout: Checkout) -> str | None:
    """The folder of skills that a Codex plugin's manifest names."""
    for match in checkout.matching(rf"({_FOLDER}*)\.codex-plugin/plugin\.json"):
        if isinstance(named := checkout.json(match[0]).get("skills"), str):
            folder = posixpath.normpath(match[1] + named)
            if any(checkout.matching(rf"{re.escape(folder)}/.+/SKILL\.md")):
                return folder
    return None


def _first(folders: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(folders))[:MAX_PLACES]
