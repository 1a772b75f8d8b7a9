"""Runs the `git` program: hermetically in our own repositories, read-only in the user's."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path

from pytest_olympus.errors import HarnessError, NotRun
from pytest_olympus.sandbox.environment import base_environment, unmocked_path, user_environment
from pytest_olympus.sandbox.folders import disposable_folder

AUTHOR_NAME, AUTHOR_EMAIL = "pytest-olympus", "olympus@example.invalid"
SUBMODULE = "160000"
"""The mode of a submodule in a tree or an index."""

_DEADLINE = 100
# Each of these would otherwise start a program, or a daemon that outlives the call.
_QUIET = {"core.hooksPath": os.devnull, "core.fsmonitor": "false", "gc.auto": "0", "maintenance.auto": "false"}
_HERMETIC = _QUIET | {"user.name": AUTHOR_NAME, "user.email": AUTHOR_EMAIL, "init.defaultBranch": "main"}
# `git diff` rewrites the index even when optional locks are off.
_READ_ONLY = _QUIET | {"diff.autoRefreshIndex": "false"}
# Where the user's config lies, and whose repositories Git trusts under sudo. None of these holds a secret.
_CONFIG_VARIABLES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "SUDO_UID")
_UNTRUSTED = "dubious ownership"


class GitError(HarnessError):
    """Git exited with `exit`, which is not zero, and said `stderr`."""

    def __init__(self, message: str, exit: int, stderr: str) -> None:
        super().__init__(message)
        self.exit, self.stderr = exit, stderr


def git(folder: Path, *args: str | Path, stdin: bytes = b"") -> str:
    """Run Git in a disposable repository, where no user or system config, hook or GIT_* variable reaches it.

    Returns standard output, not stripped and decoded as file names are. Raises GitError, or NotRun without Git.
    """
    return _run(folder, args, hermetic_environment(), stdin)


def query(folder: Path, *args: str | Path, stdin: bytes = b"") -> str:
    """Like `git`, to read a user's repository: their config applies, and no lock is taken or object fetched.

    The index is never refreshed, so `diff --name-only` also lists files that were only touched. `status` does not.
    """
    env = configured_environment(_READ_ONLY) | {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
    try:
        return _run(folder, args, env, stdin)
    except GitError as error:
        if _UNTRUSTED not in error.stderr or not _is_submodule(folder):
            raise
    # Git itself enters the submodules of a repository that it trusts in this way.
    return _run(folder, ("--git-dir=.git", *args), env, stdin)


def hermetic_environment() -> dict[str, str]:
    """For Git in a disposable repository. Its refs are files, whatever this build of Git prefers."""
    isolation = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
    env = base_environment() | isolation | _as_variables(list(_HERMETIC.items()))
    return env | {"PATH": unmocked_path(), "GIT_DEFAULT_REF_FORMAT": "files"}


def configured_environment(settings: Mapping[str, str]) -> dict[str, str]:
    """For Git with the user's config files, and `settings` on top of them."""
    env = user_environment()
    for name in _CONFIG_VARIABLES:
        if name in os.environ:
            env[name] = os.environ[name]
    trusted = [("safe.directory", folder) for folder in _folders_trusted_by_variables()]
    return env | _as_variables([*trusted, *settings.items()])


def git_folder_of(repository: Path) -> Path:
    """The repository's own `.git` folder, wherever it lies. Raises GitError if the user's Git does not trust it."""
    return Path(query(repository, "rev-parse", "--absolute-git-dir").removesuffix("\n"))


def common_folder_of(repository: Path) -> Path:
    """The `.git` folder that the repository shares with its linked worktrees."""
    return repository / query(repository, "rev-parse", "--git-common-dir").removesuffix("\n")


def having_attribute(repository: Path, names: Iterable[str], attribute: str, value: str = "set") -> list[str]:
    """Those of the files to which .gitattributes gives the attribute with that value."""
    listed = os.fsencode("\0".join(names))
    if not listed:
        return []
    fields = query(repository, "check-attr", "-z", "--stdin", attribute, stdin=listed).split("\0")[:-1]
    return [name for name, found in zip(fields[0::3], fields[2::3], strict=True) if found == value]


def repository_of(folder: Path) -> Path | None:
    """The top of the work tree that holds `folder`, or None outside Git."""
    folder = folder.resolve()
    if not any((parent / ".git").exists() for parent in (folder, *folder.parents)):
        return None
    try:
        return Path(query(folder, "rev-parse", "--show-toplevel").removesuffix("\n"))
    except GitError as error:
        if "not a git repository" in error.stderr:
            return None
        raise


def copy_refs(arguments: list[str | Path], git_folder: Path, into: Path) -> None:
    """Run a `git clone` or `git fetch` in `into` that reads from `git_folder`, which `query` has already opened.

    The process that serves the objects wants a `safe.directory` entry for the `.git` folder, where the entry that Git
    advises names the work tree. It reads that entry from a config file alone.
    """
    with disposable_folder("config") as folder:
        git(folder, "config", "--file=config", "safe.directory", git_folder.as_posix())
        _run(into, tuple(arguments), hermetic_environment() | {"GIT_CONFIG_GLOBAL": str(folder / "config")}, b"")


def _is_submodule(folder: Path) -> bool:
    if not (folder / ".git").exists():
        return False
    for above in folder.parents:
        if (above / ".git").exists():
            name = folder.relative_to(above).as_posix()
            entry = query(above, "--literal-pathspecs", "ls-files", "--stage", "-z", "--", name)
            return entry.startswith(SUBMODULE) and entry.endswith(f"\t{name}\0")
    return False


def _folders_trusted_by_variables() -> list[str]:
    """Of the config that variables give, only this is taken: the rest may hold a token, as `http.extraHeader` does."""
    folders = []
    count = os.environ.get("GIT_CONFIG_COUNT", "")
    for number in range(min(int(count), len(os.environ)) if count.isdecimal() else 0):
        if os.environ.get(f"GIT_CONFIG_KEY_{number}", "").lower() == "safe.directory":
            folders.append(os.environ.get(f"GIT_CONFIG_VALUE_{number}", ""))
    # This is how `git -c safe.directory=... commit` tells its hooks.
    return folders + re.findall(r"(?i)'safe\.directory'='([^']*)'", os.environ.get("GIT_CONFIG_PARAMETERS", ""))


def _as_variables(settings: list[tuple[str, str]]) -> dict[str, str]:
    variables = {"GIT_CONFIG_COUNT": str(len(settings))}
    for number, (key, value) in enumerate(settings):
        variables[f"GIT_CONFIG_KEY_{number}"] = key
        variables[f"GIT_CONFIG_VALUE_{number}"] = value
    return variables


def _run(folder: Path, args: tuple[str | Path, ...], env: dict[str, str], stdin: bytes) -> str:
    env |= {"PATH": unmocked_path(), "LC_ALL": "C", "GIT_TERMINAL_PROMPT": "0", "GIT_TEMPLATE_DIR": ""}
    command = " ".join(map(str, ("git", *args)))
    try:
        done = subprocess.run(
            ["git", "-C", folder, *args], env=env, input=stdin, capture_output=True, timeout=_DEADLINE
        )
    except FileNotFoundError:
        raise NotRun("git is not on PATH") from None
    except subprocess.TimeoutExpired:
        raise HarnessError(f"`{command}` did not finish within {_DEADLINE} s in {folder}") from None
    if done.returncode:
        stderr = done.stderr.decode(errors="replace").strip()
        said = stderr or done.stdout.decode(errors="replace").strip()
        raise GitError(f"`{command}` failed in {folder}: {said}", done.returncode, stderr)
    return os.fsdecode(done.stdout)
