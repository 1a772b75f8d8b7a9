"""Finds the files that state a pack's version."""

from __future__ import annotations

import posixpath

from pytest_olympus.adapters import adapters
from pytest_olympus.adoption.checkout import Checkout
from pytest_olympus.pack.config.release import Release, VersionSource
from pytest_olympus.release.version import read_version


def _version_keys() -> dict[str, str | None]:
    """Each file that may state the version, the surest first, with its key."""
    keys: dict[str, str | None] = {"VERSION": None, "version.txt": None}
    for adapter in adapters():
        keys |= adapter.adoption.version_files
    return keys | {"package.json": "version", "pyproject.toml": "project.version"}


def version_sources(checkout: Checkout, root: str) -> list[VersionSource]:
    """Those that agree with the first. One that differs may well be the version of something else."""
    stated = []
    for folder in dict.fromkeys((root, ".")):
        for name, key in _version_keys().items():
            source = VersionSource(posixpath.normpath(f"{folder}/{name}"), key)
            if source.file in checkout.names and (version := read_version(checkout.source, Release(source))[0]):
                stated.append((source, version))
    return [source for source, version in stated if version == stated[0][1]]
