"""The commit under the gate: its own olympus.yaml, its version and its archive."""

from __future__ import annotations

import os
import shutil
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from pytest_olympus.errors import PackFault
from pytest_olympus.evidence.gaps import ARCHIVE_SETTING, Gap, gaps_of_pack
from pytest_olympus.evidence.record import Source
from pytest_olympus.pack.config.release import Release
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.reader import read_unbuilt
from pytest_olympus.release.gate.archive import Unpacked, unpack
from pytest_olympus.release.gate.steps import listing
from pytest_olympus.release.version import Version, read_version
from pytest_olympus.sandbox import lfs
from pytest_olympus.sandbox.git import git
from pytest_olympus.sandbox.history import submodules_of


@dataclass(frozen=True)
class Target:
    """`setup` describes `clone`, a disposable checkout of `commit`."""

    commit: str
    clone: Path
    setup: Setup
    release: Release
    version: Version

    @property
    def source(self) -> Source:
        """What a bundle for this commit says of its source."""
        folder = self.setup.source.relative_to(self.clone).as_posix()
        return Source(self.commit, folder=folder, config=self.setup.digest)

    @property
    def profiles(self) -> list[str]:
        """The `release` suite is in FAST, and so in FULL. No gate goes without it."""
        names = list(dict.fromkeys(name.upper() for name in self.release.profiles))
        return names if {"FAST", "FULL"} & set(names) else ["FAST", *names]

    @cached_property
    def submodules(self) -> list[str]:
        return list(submodules_of(self.clone))

    def unpack_own(self, work: Path) -> Unpacked:
        """The archive that a host makes of the commit: `export-ignore` and `export-subst` apply.

        Its `contents` are those of Git LFS pointers. On disk are the files themselves, as far as the clone has them.
        """
        file = work / "own.tar.gz"
        prefix = f"--prefix=pack-{self.version.number}/"
        git(self.clone, "-c", "core.eol=lf", "archive", "--format=tar.gz", prefix, f"--output={file}", self.commit)
        archive = unpack(file, work / "own")
        for name in self._pointers_in(archive):
            shutil.copyfile(self.clone / name, archive.root / name)
        return archive

    def pointers_in_pack(self, archive: Unpacked) -> list[str]:
        """The files of the pack for which an archive has only a Git LFS pointer."""
        pointers = [Gap("lfs", archive.root / name) for name in self._pointers_in(archive)]
        if not pointers:
            return []
        setup = self.setup_in(archive)
        return [setup.relative(gap.path) for gap in gaps_of_pack(pointers, read_unbuilt(setup), builds=True)]

    def _pointers_in(self, archive: Unpacked) -> list[str]:
        names = [name for name in archive.contents if lfs.digest_in_pointer(archive.root / name)]
        return lfs.kept_in_lfs(self.clone, names)

    def lend_history(self, root: Path) -> bool:
        """Give an unpacked archive the clone's `.git`, for checks that ask Git. True if it is the whole commit."""
        shutil.copytree(self.clone / ".git", root / ".git")
        git(root, "config", ARCHIVE_SETTING, "true")
        # What `export-ignore` or `export-subst` did is no uncommitted change.
        exported = git(root, "diff", "--name-only", "--ignore-submodules", "-z")
        exported += git(root, "ls-files", "--deleted", "-z")  # `diff` does not look at the clone's LFS files
        git(root, "update-index", "--skip-worktree", "-z", "--stdin", stdin=os.fsencode(exported))
        return not (exported or self.submodules)

    def setup_in(self, archive: Unpacked) -> Setup:
        """The pack in an archive, with the commit's olympus.yaml and suites. Refuses another version's archive."""
        tag = self.version.tag
        if not archive.root.name.endswith((f"-{tag.replace('/', '-')}", f"-{self.version.number}")):
            raise PackFault(f"the archive's root is {archive.root.name}, which does not end in the tag {tag}")
        setup = replace(self.setup, source=archive.root / self.source.folder)
        embedded = version_of(setup, self.release, "the archive")
        if embedded != self.version:
            raise PackFault(f"the archive holds the version {embedded.number}, but the tag is {tag}")
        return setup


def read_target(setup: Setup, commit: str, clone: Path) -> Target:
    """`setup` is that of the commit, checked out in `clone`."""
    release = setup.config.release
    if release is None:
        raise PackFault(f"olympus.yaml has no `release` key at {commit[:12]}; the gate needs `release.version`")
    return Target(commit, clone, setup, release, version_of(setup, release, "the commit"))


def version_of(setup: Setup, release: Release, where: str) -> Version:
    version, findings = read_version(setup.source, release)
    faults = [finding for finding in findings if finding not in setup.accepted]
    if version is None or faults:
        raise PackFault(listing(f"{where} does not state one version", findings))
    return version
