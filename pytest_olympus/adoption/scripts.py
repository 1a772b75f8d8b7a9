"""Guesses, from names and text alone, which of a checkout's scripts render and check the pack."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from pytest_olympus.adapters import adapters, programs
from pytest_olympus.adoption.checkout import Checkout
from pytest_olympus.adoption.package import Package

MAX_CHECKS = 5

RUNNERS = {
    ".sh": ["bash"],
    ".py": ["{python}"],
    ".mjs": ["node"],
    ".cjs": ["node"],
    ".js": ["node"],
    ".ps1": ["pwsh", "-NoProfile", "-File"],
}
# Signs that a script needs a key, the network or a real runtime. FAST has none of them, and a model costs money.
_LIVE = re.compile(
    r"[-_/:](?:live|e2e|smoke)\b|\bevals\b|\b[Pp]aid\b|_API_KEY|api\.(?:openai|anthropic)\.com|app-server"
    r"|\b(?:curl|wget) +-|\burlopen\(|\bfetch\("
)


def guess_render(checkout: Checkout) -> dict[str, object] | None:
    for script in scripts_named(checkout, "scripts?|tools", "render|generate"):
        text, command = checkout.text(script), command_for(script)
        if "render" in text.lower() or any(adapter.name in text.lower() for adapter in adapters()):
            if "--check" in text:
                return {"check": [*command, "--check"], "write": command}
            if '"check"' in text:
                verb = ["render"] if '"render"' in text else []
                return {"check": [*command, "check"], "write": [*command, *verb]}
            return {"write": command}
    return None


def guess_checks(checkout: Checkout, package: Package) -> list[dict[str, object]]:
    scripts = scripts_named(checkout, "scripts?(?:/[^/]+)?|tests?|tools|install", "validate|verify|check|lint")
    commands = {}
    for script in scripts:
        if not _looks_live(f"{script}\n{checkout.text(script)}"):
            commands[posixpath.splitext(posixpath.basename(script))[0]] = command_for(script)
    for name in ("test", "validate"):
        if name in package.scripts and not _looks_live(package.expanded(name)):
            commands[name] = package.command(name)
    checks: list[dict[str, object]] = []
    for name, run in list(commands.items())[:MAX_CHECKS]:
        checks.append({"name": name, "run": run})
        if tools := needed_tools(run):
            checks[-1]["requires"] = tools
    return checks


def _looks_live(text: str) -> bool:
    runtime = "|".join(programs())
    starts_a_runtime = rf"""["'](?:{runtime})["']|\b(?:{runtime}) +(?:exec|run|serve)\b|(?i:(?:{runtime})_?version)"""
    return bool(_LIVE.search(text) or re.search(starts_a_runtime, text))


def scripts_named(checkout: Checkout, folders: str, verbs: str) -> Iterator[str]:
    """The shallowest first, then the plainest name, then by the order of `RUNNERS`."""
    endings = "|".join(map(re.escape, RUNNERS))
    found = checkout.matching(rf"(?:(?:{folders})/)?((?:{verbs})(?:[-_][\w-]+)?)({endings})")
    for match in sorted(found, key=lambda m: (m[0].count("/"), len(m[1]), list(RUNNERS).index(m[2]))):
        yield match[0]


def command_for(script: str) -> list[str]:
    return [*RUNNERS[posixpath.splitext(script)[1]], f"{{source}}/{script}"]


def needed_tools(command: list[str]) -> list[str]:
    return [] if command[0] == "{python}" else command[:1]
