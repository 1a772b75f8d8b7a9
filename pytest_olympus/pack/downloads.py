"""Recognises a command that needs the network to get what it runs."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from pathlib import PurePosixPath

_FETCHERS = {"npx", "bunx", "pnpx", "uvx", "pipx", "docker", "podman"}
_FETCHING_VERBS = {("pnpm", "dlx"), ("yarn", "dlx"), ("bun", "x"), ("npm", "exec"), ("uv", "tool")}


def fetches(command: Sequence[str]) -> bool:
    """Whether a command downloads what it runs, also from within `sh -c` or `cmd /c`."""
    words = [word.replace("\\", "/") for argument in command for word in argument.split()]
    names = [PurePosixPath(word).name.removesuffix(".cmd").removesuffix(".exe") for word in words]
    return not _FETCHERS.isdisjoint(names) or not _FETCHING_VERBS.isdisjoint(pairwise(names))
