"""What a commit has and its checkout lacks. Git calls such a checkout clean, but a verdict on it covers only a part.

A gap is a submodule that is not checked out, a file that a sparse checkout leaves out, a symlink checked out as text,
or the content of a Git LFS file. One that the pack does not need is only listed as not judged.
"""

from __future__ import annotations

import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal, NamedTuple

from pytest_olympus.errors import InputError, NotRun
from pytest_olympus.evidence.source import Survey, survey
from pytest_olympus.pack.config.section import fill, listed
from pytest_olympus.pack.config.setup import Setup, real_path
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import read_unbuilt
from pytest_olympus.phrases import first_few
from pytest_olympus.sandbox import lfs
from pytest_olympus.sandbox.git import SUBMODULE, query
from pytest_olympus.terminal_text import printable

CHECK_ID = "run::source_complete"
ARCHIVE_SETTING = "olympus.archive"
"""Set in the Git config of an unpacked release archive, which is judged as it comes."""

Kind = Literal["submodule", "sparse", "link", "lfs"]

_LINK = "120000"
_LONGEST_SCRIPT = 1024 * 1024
_CAUSES: dict[Kind, tuple[str, str]] = {
    "submodule": ("Submodules that are not checked out", "Run `git submodule update --init --recursive`."),
    "sparse": ("Files that a sparse checkout leaves out", "Run `git sparse-checkout disable`."),
    "link": ("Symlinks that are checked out as text", "Clone again with `git clone -c core.symlinks=true`."),
    "lfs": ("Git LFS pointers in place of files", "Run `git lfs pull`."),
}


class Gap(NamedTuple):
    kind: Kind
    path: Path


def gaps_in(taken: Survey) -> list[Gap]:
    gaps = []
    for name, entry in taken.index.items():
        stamp = taken.stamps.get(name)
        if entry.mode == SUBMODULE:
            if name not in taken.nested:
                gaps.append(Gap("submodule", taken.top / name))
        elif stamp is None:
            if entry.sparse:
                gaps.append(Gap("sparse", taken.top / name))
        elif entry.mode == _LINK and not stat.S_ISLNK(stamp[1]):
            gaps.append(Gap("link", taken.top / name))
    if gaps and query(taken.top, "config", "--local", "--default=", ARCHIVE_SETTING).strip():
        gaps = []
    gaps += [Gap("lfs", taken.top / name) for name in _lfs_pointers(taken)]
    for inner in taken.nested.values():
        gaps += gaps_in(inner)
    return gaps


def gaps_of_pack(gaps: list[Gap], pack: Pack, *, builds: bool) -> list[Gap]:
    """Those that lie where the pack, as saved, is read, and those that its commands name.

    If the run `builds` the pack, that is all of the source.
    """
    if not gaps:
        return []
    setup = pack.setup
    sought = {*pack.sought, *_named_in_config(setup)}
    if setup.config.is_generated and (builds or not pack.files):
        sought.add(setup.source)
    patterns = {path.parts for path in sought} | {real_path(path).parts for path in sought}
    words = _words_of_commands(setup, builds=builds)
    needed = []
    for gap in gaps:
        is_named = words.issuperset(setup.relative(gap.path).split("/"))
        if is_named or any(_overlaps(gap, gap.path.parts, pattern) for pattern in patterns):
            needed.append(gap)
    return needed


def require_none(gaps: list[Gap], setup: Setup) -> None:
    if gaps:
        raise NotRun("\n".join(["This checkout lacks a part of the pack.", *describe(gaps, setup)]))


@contextmanager
def blaming_gaps(setup: Setup) -> Iterator[None]:
    """If the block finds no pack, or no `root`, say what the checkout lacks: the pack may lie there."""
    try:
        yield
    except InputError as error:
        gaps = [gap for gap in gaps_in(survey(setup.source)) if gap.path.is_relative_to(setup.source)]
        if not gaps:
            raise
        raise InputError("\n".join([str(error), "This checkout is not whole.", *describe(gaps, setup)])) from None


def require_whole(pack: Pack, *, builds: bool) -> None:
    """Raises NotRun if the checkout lacks a part of the pack."""
    gaps = gaps_in(survey(pack.source))
    require_none(gaps_of_pack(gaps, pack, builds=builds), pack.setup)


def is_part_of_pack(setup: Setup, source: Path, missing: Path) -> bool:
    """Whether a submodule or a Git LFS file that `source`, an earlier revision, lacks lies where its pack is read."""
    try:
        pack = read_unbuilt(replace(setup, source=source))
    except InputError:  # the pack may lie in what is missing
        return True
    return bool(gaps_of_pack([Gap("submodule" if missing.is_dir() else "lfs", missing)], pack, builds=True))


def require_whole_at(ref: str, setup: Setup) -> None:
    """Raises NotRun if the source, a disposable clone at `ref`, lacks a part of the pack."""
    names = []
    for gap in gaps_in(survey(setup.source)):
        if is_part_of_pack(setup, setup.source, gap.path):
            names.append(setup.relative(gap.path))
    if names:
        remedy = "`git submodule update --init --recursive` for a submodule, or `git lfs pull` for a Git LFS file"
        raise NotRun(f"this clone lacks the content of {some_of(names)} at {ref}; check it out once, and run {remedy}")


def describe(gaps: list[Gap], setup: Setup) -> Iterator[str]:
    """For each kind of gap, a few names and the remedy."""
    for kind, (cause, remedy) in _CAUSES.items():
        names = [setup.relative(gap.path) for gap in gaps if gap.kind == kind]
        if names:
            yield f"{cause}: {some_of(names)}. {remedy}"


def some_of(names: Iterable[str]) -> str:
    return printable(first_few(sorted(names)))


def _lfs_pointers(taken: Survey) -> list[str]:
    """Most repositories use no Git LFS, and are spared the reading of their small files."""
    if not any(name.endswith(".gitattributes") and _names_lfs(taken.top / name) for name in taken.index):
        return []
    small = [name for name in taken.index if name in taken.stamps and taken.stamps[name][0] in lfs.POINTER_SIZES]
    return lfs.kept_in_lfs(taken.top, [name for name in small if lfs.digest_in_pointer(taken.top / name)])


def _names_lfs(attributes: Path) -> bool:
    try:
        return b"filter=lfs" in attributes.read_bytes()
    except OSError:  # Git then reads it from the index
        return True


def _named_in_config(setup: Setup) -> Iterator[Path]:
    """Places whose files each make a check, so that a missing one would go unnoticed."""
    for name in (*listed(setup.config.suites), *listed(setup.config.traces)):
        yield setup.base / name
    if setup.config.release:
        for glob in listed(setup.config.release.docs):
            yield setup.source / glob


def _words_of_commands(setup: Setup, *, builds: bool) -> set[str]:
    """Also those of the scripts that they run. One that takes a library from a submodule fails without it."""
    config = setup.config
    arguments = [argument for check in config.checks for argument in check.run]
    if config.render:
        arguments += config.render.check or []
    if config.render and builds:
        arguments += config.render.write or []
    if builds:
        for installer in listed(config.installer):
            arguments += installer.install
    texts = list(arguments)
    for name in fill(arguments, source=setup.source):
        with suppress(OSError, ValueError):
            script = setup.source / name
            if script.is_relative_to(setup.source) and script.is_file():
                with script.open("rb") as file:
                    texts.append(file.read(_LONGEST_SCRIPT).decode(errors="replace"))
    return set(re.findall(r"[\w.@+-]+", "\n".join(texts)))


def _overlaps(gap: Gap, parts: tuple[str, ...], pattern: tuple[str, ...]) -> bool:
    """Whether the gap lies at or below a match of the glob, or may be a folder that holds one."""
    if not pattern:
        return True
    if not parts:
        return pattern == ("**",) or gap.kind in ("submodule", "link")
    if pattern[0] == "**":
        return _overlaps(gap, parts, pattern[1:]) or _overlaps(gap, parts[1:], pattern)
    # A folder above the pack may have brackets in its name.
    matches = parts[0] == pattern[0] or fnmatchcase(parts[0], pattern[0])
    return matches and _overlaps(gap, parts[1:], pattern[1:])
