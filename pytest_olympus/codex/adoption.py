"""Recognises what is Codex's in a checkout that has no olympus.yaml yet."""

from __future__ import annotations

import glob
import posixpath
import re
from collections import Counter

from pytest_olympus.adoption.checkout import Checkout
from pytest_olympus.adoption.layout import FOLDER, are_variants, first_places
from pytest_olympus.adoption.runtime import Adoption
from pytest_olympus.codex.reader import subjects
from pytest_olympus.codex.reader.config import layered
from pytest_olympus.codex.reader.marketplace import MANIFEST, MARKETPLACE
from pytest_olympus.codex.reader.model import CodexPack
from pytest_olympus.pack.model import Pack

_CONFIG = re.compile(
    r"^(?:(?:model_provider|model_reasoning_effort|approval_policy|sandbox_mode) *=|\[(?:agents|mcp_servers)[].])",
    re.MULTILINE,
)
_ROLE = re.compile(r"^developer_instructions *=", re.MULTILINE)
_KINDS = {"mcp_servers": "mcp", "plugins": "plugin"}


class CodexAdoption(Adoption):
    version_files = {".codex-plugin/plugin.json": "version"}
    agent_marks = ("developer_instructions",)
    home_mentions = ("CODEX_HOME", "--codex-home", r"(?i:home\w*)\W+\.codex")

    def home_folders(self, checkout: Checkout) -> list[str]:
        configs = checkout.matching(rf"({FOLDER}*)config\.toml")
        return first_places(match[1] for match in configs if _CONFIG.search(checkout.text(match[0])))

    def loose_agents(self, checkout: Checkout, at_root: Pack) -> dict[str, str]:
        return {} if at_root.codex and at_root.codex.roles else _roles(checkout)

    def published_skills(self, checkout: Checkout) -> dict[str, str]:
        return {f"{glob.escape(folder)}/*": ".codex/skills" for folder in _plugin_skills(checkout)}

    def version_reply(self, version: str) -> str:
        return f"codex-cli {version}\n"

    def marketplace(self, checkout: Checkout) -> str | None:
        for name in (MARKETPLACE, MANIFEST):
            for match in checkout.matching(rf"({FOLDER}*){re.escape(name)}"):
                return match[1].rstrip("/") or "."
        return None

    def may_be_agent(self, checkout: Checkout, name: str) -> bool:
        return _ROLE.search(checkout.text(name)) is not None

    def agent_files(self, pack: Pack) -> int:
        return len(pack.codex.roles) if pack.codex else 0

    def counts(self, pack: Pack) -> dict[str, int]:
        if not pack.codex:
            return {}
        return {"Codex role": self.agent_files(pack), "Codex hook": len(pack.codex.hooks)}

    def external_parts(self, pack: Pack) -> list[str]:
        if not pack.codex:
            return []
        layers = [pack.codex, *(CodexPack(config=layered([profile])) for profile in pack.codex.profiles.values())]
        return [f"{_KINDS[key]} {name}" for layer in layers for key, name in subjects.external_parts(layer)]

    def never_judged(self, pack: Pack) -> dict[str, list[str]]:
        plugins = pack.codex.config.enabled("plugins") if pack.codex else []
        return {"a Codex plugin from a marketplace": plugins} if plugins else {}


ADOPTION = CodexAdoption()


def _roles(checkout: Checkout) -> dict[str, str]:
    """One glob, for the largest family of folders that hold roles, such as `categories/*/*.toml`."""
    roles = [m[0] for m in checkout.matching(rf"{FOLDER}+[^/]+\.toml") if _stands_alone(checkout, m[0])]
    families: dict[str, Counter[str]] = {}
    for name in roles:
        folder = posixpath.dirname(name)
        families.setdefault(posixpath.dirname(folder) or folder, Counter())[folder] += 1
    if not families:
        return {}
    parent, folders = max(families.items(), key=lambda family: family[1].total())
    names = [posixpath.basename(name) for name in roles if posixpath.dirname(name) in folders]
    if len(folders) > 1 and parent not in folders and not are_variants(names):
        return {f"{glob.escape(parent)}/*/*.toml": ".codex/agents"}
    return {f"{glob.escape(folders.most_common(1)[0][0])}/*.toml": ".codex/agents"}


def _stands_alone(checkout: Checkout, file: str) -> bool:
    """Whether it is a role that users only copy. One that the README has them declare in a config needs no `name`."""
    text = checkout.text(file)
    if not _ROLE.search(text):
        return False
    if re.search(r"^name *=", text, re.MULTILINE):
        return True
    return not re.search(rf"config_file *=.*\b{re.escape(posixpath.basename(file))}", checkout.text("README.md"))


def _plugin_skills(checkout: Checkout) -> list[str]:
    """The skills folder of each Codex plugin, unless it repeats a name: all are mapped to one place."""
    folders = []
    taken: set[str] = set()
    for match in checkout.matching(rf"({FOLDER}*){re.escape(MANIFEST)}"):
        folder = posixpath.normpath(match[1] + str(checkout.json(match[0]).get("skills", "skills")))
        names = {skill[1] for skill in checkout.matching(rf"{re.escape(folder)}/([^/]+)/(?:.+/)?SKILL\.md")}
        if names and taken.isdisjoint(names):
            folders.append(folder)
            taken |= names
    return folders
