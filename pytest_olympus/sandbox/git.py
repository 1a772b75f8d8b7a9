"""Runs the `git` program: hermetically in our own repositories, read-only in the user's."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from pytest_olympus.errors import HarnessError, NotRun
from pytest_olympus.sandbox.environment import base_environment, unmocked_path, user_environment

AUTHOR_NAME, AUTHOR_EMAIL = "pytest-olympus", "olympus@example.invalid"

_DEADLINE = 100
# Each of these would otherwise start a program, or a daemon that outlives the call.
_QUIET = {"core.hooksPath": os.devnull, "core.fsmonitor": "false", "gc.auto": "0", "maintenance.auto": "false"}
_HERMETIC = _QUIET | {"user.name": AUTHOR_NAME, "user.email": AUTHOR_EMAIL, "init.defaultBranch": "main"}
# `git diff` rewrites the index even when optional locks are off.
_READ_ONLY = _QUIET | {"diff.autoRefreshIndex": "false"}


class GitError(HarnessError):
    """Git exited with `exit`, which is not zero, and said `stderr`."""

    def __init__(self, message: str, exit: int, stderr: str) -> None:
        super().__init__(message)
        self.exit, self.stderr = exit, stderr


def git(folder: Path, *args: str | Path, stdin: bytes = b"") -> str:
    """Run Git in a disposable repository, where no user or system config, hook or GIT_* variable reaches it.

    Returns standard output, not stripped and decoded as file names are. Raises GitError, or NotRun without Git.
    """
    isolation = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
    return _run(folder, args, base_environment() | isolation, _HERMETIC, stdin)


def query(folder: Path, *args: str | Path, stdin: bytes = b"") -> str:
    """Like `git`, to read a user's repository: their config applies, and no lock is taken or object fetched.

    The index is never refreshed, so `diff --name-only` also lists files that were only touched. `status` does not.
    """
    read_only = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
    return _run(folder, args, user_environment() | read_only, _READ_ONLY, stdin)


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


def _run(folder: Path, args: tuple[str | Path, ...], env: dict[str, str], config: dict[str, str], stdin: bytes) -> str:
    env |= {"PATH": unmocked_path(), "LC_ALL": "C", "GIT_TERMINAL_PROMPT": "0", "GIT_TEMPLATE_DIR": ""}
    settings = [word for key, value in config.items() for word in ("-c", f"{key}={value}")]
    command = " ".join(map(str, ("git", *args)))
    try:
        done = subprocess.run(
            ["git", "-C", folder, *settings, *args], env=env, input=stdin, capture_output=True, timeout=_DEADLINE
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
