"""Guesses, from names and text alone, which of a checkout's scripts install, render and check the pack."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from pytest_olympus.adapters import adapters
from pytest_olympus.adoption.checkout import Checkout
from pytest_olympus.adoption.downloads import guess_downloads
from pytest_olympus.adoption.package import Package

MAX_CHECKS = 5

_RUNNERS = {
    ".sh": ["bash"],
    ".py": ["{python}"],
    ".mjs": ["node"],
    ".cjs": ["node"],
    ".js": ["node"],
    ".ps1": ["pwsh", "-NoProfile", "-File"],
}
_FLAGS = {"--dry-run": "dry_run", "--verify": "verify", "--update": "update", "--uninstall": "uninstall"}


def guess_installer(checkout: Checkout, root: str) -> dict[str, object] | None:
    folders = "scripts?|bin|install|tools"
    folders += f"|{re.escape(root)}(?:/(?:{folders}))?"
    script = next(_named(checkout, folders, "install|setup(?!\\.py)|bootstrap"), None)
    programs = Package(checkout, root).programs
    script = script or next((name for name in programs if posixpath.splitext(name)[1] in _RUNNERS), None)
    if script is None:
        if not re.search(r"^install *:", checkout.text("Makefile"), re.MULTILINE):
            return None
        return {"scope": "global", "install": ["make", "-C", "{source}", "install"], "requires": ["make"]}
    text, command = checkout.text(script), _command(script)
    if "--target" in text:
        command += ["--target", "{target}"]
    home_mentions = [pattern for adapter in adapters() for pattern in adapter.adoption.home_mentions]
    is_global = "--target" not in text and any(re.search(pattern, text) for pattern in home_mentions)
    # Where a second install does nothing, only a forced one shows what becomes of a user's edit.
    forced = {"--force": "update"} if re.search("already installed", text, re.IGNORECASE) else {}
    flags = {key: [*command, flag] for flag, key in (forced | _FLAGS).items() if re.search(rf"{flag}(?![\w-])", text)}
    guess: dict[str, object] = {"scope": "global" if is_global else "project", "install": command, **flags}
    if downloads := guess_downloads(checkout, script):
        guess["downloads"] = downloads
    return guess | _requires(command)


def guess_render(checkout: Checkout) -> dict[str, object] | None:
    for script in _named(checkout, "scripts?|tools", "render|generate"):
        text, command = checkout.text(script), _command(script)
        if "render" in text.lower() or any(adapter.name in text.lower() for adapter in adapters()):
            check = next((word for word in ("--check", '"check"') if word in text), None)
            verb = ["render"] if check == '"check"' and '"render"' in text else []
            return {**({"check": [*command, check.strip('"')]} if check else {}), "write": [*command, *verb]}
    return None


def guess_checks(checkout: Checkout, package: Package) -> list[dict[str, object]]:
    scripts = _named(checkout, "scripts?(?:/[^/]+)?|tests?|tools|install", "validate|verify|check|lint")
    commands = {posixpath.splitext(posixpath.basename(script))[0]: _command(script) for script in scripts}
    commands |= {name: package.command(name) for name in ("test", "validate") if name in package.scripts}
    return [{"name": name, "run": run, **_requires(run)} for name, run in list(commands.items())[:MAX_CHECKS]]


def _named(checkout: Checkout, folders: str, verbs: str) -> Iterator[str]:
    """The shallowest first, then the plainest name, then by the order of `_RUNNERS`."""
    endings = "|".join(map(re.escape, _RUNNERS))
    found = checkout.matching(rf"(?:(?:{folders})/)?((?:{verbs})(?:[-_][\w-]+)?)({endings})")
    for match in sorted(found, key=lambda m: (m[0].count("/"), len(m[1]), list(_RUNNERS).index(m[2]))):
        yield match[0]


def _command(script: str) -> list[str]:
    return [*_RUNNERS[posixpath.splitext(script)[1]], f"{{source}}/{script}"]


def _requires(command: list[str]) -> dict[str, list[str]]:
    return {} if command[0] == "{python}" else {"requires": command[:1]}
