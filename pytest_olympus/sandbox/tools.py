"""Programs and platforms that a check can require, such as `opencode>=2.1`."""

from __future__ import annotations

import re
import shutil
from functools import cache
from typing import TYPE_CHECKING

from pytest_olympus.errors import InputError, NotRun
from pytest_olympus.sandbox.environment import unmocked_path
from pytest_olympus.sandbox.guard import RUNTIMES

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet

PLATFORMS = ("linux", "darwin", "win32")
INSTALL_COMMANDS = {"opencode": "npm install -g @opencode/cli", "codex": "npm install -g @openai/codex"}


def check_platform(name: str) -> None:
    if name not in PLATFORMS:
        raise InputError(f"the platform {name!r} is not one of {', '.join(PLATFORMS)}")


def parse(requirement: str) -> tuple[str, SpecifierSet | None]:
    """The program's name, and the versions that will do."""
    match = re.fullmatch(r"\s*([^\s<>=!~]+)\s*([<>=!~].*)?", requirement)
    if match and not match[2]:
        return match[1], None
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        if match:
            return match[1], SpecifierSet(match[2], prereleases=True)
    except InvalidSpecifier:
        pass
    raise InputError(f"{requirement!r} is not a program with optional versions, such as 'opencode>=2.1'")


def check_tool(requirement: str) -> dict[str, str]:
    """Raises NotRun if the program is missing or of another version. Returns its version if that was asked."""
    name, wanted = parse(requirement)
    path = shutil.which(name, path=unmocked_path())
    fix = f"; install it with `{INSTALL_COMMANDS[name]}`" if name in INSTALL_COMMANDS else ""
    if path is None:
        raise NotRun(f"{name} is not on PATH{fix}")
    # An arbitrary program may ignore `--version` and do its work instead, so it is asked only for a reason.
    if wanted is None and name not in RUNTIMES:
        return {}
    version = version_of(path)
    if wanted is not None and version is None:
        raise NotRun(f"needs {name}{wanted}, and `{name} --version` shows no version{fix}")
    if wanted is not None and version and version not in wanted:
        raise NotRun(f"needs {name}{wanted}, and PATH has {version}{fix}")
    return {name: version or "unknown"}


@cache
def version_of(program: str) -> str | None:
    from pytest_olympus.sandbox.folders import disposable_folder
    from pytest_olympus.sandbox.home import Home
    from pytest_olympus.sandbox.processes.process import CannotStart, run

    try:
        # Even `codex --version` writes into its home.
        with disposable_folder("version") as folder:
            result = run([program, "--version"], cwd=folder, env=Home.create(folder).env, timeout=60)
    except CannotStart:
        return None
    match = re.search(r"\d+(\.\d+)+", result.output)
    return match[0] if match and not result.exit else None
