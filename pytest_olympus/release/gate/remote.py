"""Asks a remote for a tag, with the user's own Git settings."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from pytest_olympus.errors import InputError, NotRun
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.sandbox import history
from pytest_olympus.sandbox.git import configured_environment, query, repository_of
from pytest_olympus.sandbox.processes import process

_DEADLINE = 300
# What Git needs to reach a host as the user does. No token is among them.
_TRANSPORT = (
    *("SSH_AUTH_SOCK", "GIT_SSH", "GIT_SSH_COMMAND", "GIT_SSL_CAINFO", "SSL_CERT_FILE", "DBUS_SESSION_BUS_ADDRESS"),
    *("http_proxy", "https_proxy", "all_proxy", "no_proxy", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"),
)
# Objects only: whatever the user's config says, no ref is written or pruned.
_OBJECTS_ONLY = (
    "--no-tags",
    "--no-prune",
    "--refmap=",
    "--no-write-fetch-head",
    "--no-recurse-submodules",
    "--no-auto-gc",
)


@dataclass(frozen=True)
class Remote:
    """`name` is a remote of `repository`, or a URL."""

    repository: Path
    name: str

    @property
    def url(self) -> str:
        return _without_login(query(self.repository, "ls-remote", "--get-url", "--", self.name).strip())

    @property
    def is_folder(self) -> bool:
        """On this machine, so that no host offers archives of it."""
        return self.url.startswith("file://") or (self.repository / self.url).exists()

    def commit_of(self, tag: str) -> str | None:
        """None if the remote has no such tag. Raises NotRun if it cannot be asked."""
        ref = f"refs/tags/{tag}"
        lines = self._git("ls-remote", "--", self.name, ref, f"{ref}^{{}}").splitlines()
        targets = {name: target for target, _, name in (line.partition("\t") for line in lines)}
        return targets.get(f"{ref}^{{}}", targets.get(ref))

    def fetch(self, tag: str, commit: str) -> None:
        if history.missing_ref(self.repository, commit):
            self._git("fetch", "--quiet", *_OBJECTS_ONLY, "--", self.name, f"refs/tags/{tag}")

    def _git(self, *args: str) -> str:
        env = configured_environment({}) | {name: os.environ[name] for name in _TRANSPORT if name in os.environ}
        result = process.run(
            ["git", *args], cwd=self.repository, env=env | {"GIT_TERMINAL_PROMPT": "0"}, timeout=_DEADLINE
        )
        if result.exit:
            said = f"no answer within {_DEADLINE} s" if result.timed_out else result.stderr.strip().partition("\n")[0]
            raise NotRun(_without_login(f"the remote {self.name} cannot be reached: {said}"))
        return result.stdout


def _without_login(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]+@", "", text)


def find_remote(source: Path, name: str) -> Remote:
    repository = repository_of(source)
    if repository is None:
        raise InputError("the gate needs a Git repository, and the source is not in one", source)
    known = query(repository, "remote").split()
    if name not in known and not re.search(r"[/:\\]", name):
        raise InputError(f"there is no remote {name!r}; give its name or URL with --remote.{did_you_mean(name, known)}")
    return Remote(repository, name)
