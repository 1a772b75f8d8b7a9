"""Reads a pack as one release of OpenCode does, or as each release of a line does."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from pytest_olympus.opencode import versions
from pytest_olympus.opencode.reader.model import OpenCodePack
from pytest_olympus.opencode.reader.pack_reader import PackReader
from pytest_olympus.opencode.reader.releases import Release
from pytest_olympus.pack.config.runtimes import is_version, numbers
from pytest_olympus.pack.releases import Span
from pytest_olympus.pack.tree import Tree


def read_opencode(tree: Tree, version: str = versions.TESTED) -> OpenCodePack:
    """Never raises for a broken file. Files that a config refers to are added to `tree`."""
    return _read(tree, Release(version))


def read_target(tree: Tree, target: str) -> dict[Span, OpenCodePack]:
    """The pack as a version or a whole line reads it. A line is read again wherever a change matters to the pack."""
    if is_version(target):
        return {Span(target): read_opencode(tree, target)}
    readings = {}
    version: str | None = versions.READ_AS[target]
    while version:
        release = Release(version, pinned=False)
        model = _read(tree, release)
        later = [change.since for change in release.consulted if numbers(change.since) > numbers(version)]
        following = min(later, key=numbers, default=None)
        readings[Span(version, following)] = model
        version = following
    return readings


def _read(tree: Tree, release: Release) -> OpenCodePack:
    reader = PackReader
    if release.is_line_1:
        from pytest_olympus.opencode.reader.v1 import pack_reader

        reader = pack_reader.PackReader
    return replace(reader(tree, release).read(), reread=partial(read_opencode, tree))
