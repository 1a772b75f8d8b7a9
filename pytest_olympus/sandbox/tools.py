"""Programs and platforms that a check can require, such as `node>=20`."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from pytest_olympus.adapters import adapter_for, adapters
from pytest_olympus.errors import InputError, NotRun
from pytest_olympus.sandbox.environment import unmocked_path

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet

PLATFORMS = ("linux", "darwin", "win32")
_DEADLINE = 60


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
    raise InputError(f"{requirement!r} is not a program with optional versions, such as 'node>=20'")


def find_program(name: str, path: str | None = None) -> str | None:
    """The program that a child would get on `path`, which by default is this process's PATH."""
    from pytest_olympus.sandbox.version_managers import past_shims

    return shutil.which(name, path=past_shims(path or os.environ.get("PATH", os.defpath)))


def check_tool(requirement: str) -> dict[str, str]:
    """Raises NotRun if the program is missing or of another version. Returns its version if that was asked.

    A runtime must also start, and be of a line that we can drive.
    """
    name, wanted = parse(requirement)
    runtime = next((adapter for adapter in adapters() if adapter.program == name), None)
    fix = f"; install it with `{runtime.install_command}`" if runtime else ""
    path = find_program(name, unmocked_path())
    if path is None:
        raise NotRun(f"{name} is not on PATH{fix}")
    # An arbitrary program may ignore `--version` and do its work instead, so it is asked only for a reason.
    if wanted is None and runtime is None:
        return {}
    answer = _ask_version(path)
    if runtime and answer.failure:
        raise NotRun(f"{name} is on PATH but does not start ({answer.failure}){fix}")
    # A check that names its versions runs the program itself.
    if runtime and wanted is None and answer.version and (refusal := runtime.cannot_drive(answer.version)):
        raise NotRun(refusal)
    if wanted is not None and answer.version is None:
        raise NotRun(f"needs {name}{wanted}, and `{name} --version` shows no version{fix}")
    if wanted is not None and answer.version and answer.version not in wanted:
        raise NotRun(f"needs {name}{wanted}, and PATH has {answer.version}{fix}")
    return {name: answer.version or "unknown"}


def require_start(runtime: str, argv: Sequence[str], env: Mapping[str, str]) -> None:
    """For a runtime's server that died as it started: raises NotRun if it does so in an empty home too.

    `argv` serves on its standard input, and so ends at once if all is well. `env` is added to that home's.
    """
    from pytest_olympus.sandbox.folders import disposable_folder
    from pytest_olympus.sandbox.home import Home
    from pytest_olympus.sandbox.processes.process import run

    with disposable_folder("start") as folder:
        result = run(argv, cwd=folder, env={**Home.create(folder).env, **env}, timeout=_DEADLINE)
    if result.exit and not result.timed_out:
        adapter = adapter_for(runtime)
        complaint = _complaint(result.output) or f"exit {result.exit}"
        raise NotRun(
            f"{adapter.program} does not start on this machine, even without a pack ({complaint}); "
            f"install it with `{adapter.install_command}`"
        )


@dataclass(frozen=True)
class _VersionAnswer:
    version: str | None = None
    failure: str | None = None
    """What went wrong, if the program did not answer."""


@cache
def _ask_version(program: str) -> _VersionAnswer:
    from pytest_olympus.sandbox.folders import disposable_folder
    from pytest_olympus.sandbox.home import Home
    from pytest_olympus.sandbox.processes.process import CannotStart, run

    try:
        # A runtime writes into its home even for this.
        with disposable_folder("version") as folder:
            result = run([program, "--version"], cwd=folder, env=Home.create(folder).env, timeout=_DEADLINE)
    except CannotStart as error:
        return _VersionAnswer(failure=str(error))
    if result.timed_out:
        return _VersionAnswer(failure=f"`--version` gave no answer in {_DEADLINE} s")
    if result.exit:
        return _VersionAnswer(failure=_complaint(result.output) or f"`--version` exited with {result.exit}")
    match = re.search(r"\d+(\.\d+)+", result.output)
    return _VersionAnswer(match[0] if match else None)


def _complaint(output: str) -> str:
    """The line that names the error, or else the first. Node prints some source before its error."""
    lines = output.strip().splitlines() or [""]
    errors = [line for line in lines if re.match(r"\w*Error\b", line)]
    return (errors or lines)[0][:300]
