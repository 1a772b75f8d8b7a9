"""The gate's three stages: before tagging, for a tag, and after publishing."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from pytest_olympus.adapters import adapter_for
from pytest_olympus.errors import NotRun, PackFault
from pytest_olympus.evidence.gaps import some_of
from pytest_olympus.evidence.record import Record
from pytest_olympus.findings import Finding
from pytest_olympus.pack.config import live
from pytest_olympus.pack.config.release import Notes
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.release.gate import comparison, github, runs, tags, tally
from pytest_olympus.release.gate.archive import Unpacked, unpack
from pytest_olympus.release.gate.install import install_and_verify
from pytest_olympus.release.gate.remote import Remote
from pytest_olympus.release.gate.steps import Remediable, Steps, listing
from pytest_olympus.release.gate.target import Target, read_target
from pytest_olympus.release.notes import judge_notes, notes_file
from pytest_olympus.release.outline import read_blocks

_INCLUDE_LFS = "in the repository's settings, have the host include Git LFS objects in archives"


@dataclass(frozen=True)
class Sources:
    """Where evidence comes from. `new_folder(name)` is for a run of the gate's own; with None it runs no profile."""

    new_folder: Callable[[str], Path] | None
    bundles: Sequence[Path] = ()


@dataclass
class Gate:
    """`check_out(commit, folder)` clones a commit and gives its setup. Each stage returns the next step."""

    check_out: Callable[[str, Path], Setup]
    remote: Remote
    steps: Steps
    work: Path

    def before_tagging(self, commit: str, sources: Sources) -> str:
        mend = "Commit a fix, and run this stage again. No tag is spent."
        if not (target := self._read(commit)):
            return self._unless_passed(mend)
        tag = target.version.tag
        with self.steps.step("tag is free") as step:
            step.reason = tags.require_free(self.remote, target.version, commit)
        # A tag would be spent on a fault that shows only in the archive, so the tag's stage is rehearsed now.
        if not self.steps.failed and (archive := self._unpack(target, None)):
            is_whole = self._install(target, archive)
            if not self.steps.failed:
                self._qualify(target, archive, sources)
            if not is_whole:
                self._qualify_commit(target, sources)
        return self._unless_passed(mend) or (
            f"Tag {commit[:12]} as {tag}, push the tag, and run `pytest-olympus gate tag {tag} --commit {commit[:12]}`."
        )

    def for_tag(self, tag: str, expected: str | None, archive: str | None, sources: Sources) -> str:
        if target := self._take(tag, expected):
            if archive is None and (repository := github.repository_in(self.remote.url)):
                archive = github.archive_url(repository, tag)
            if archive is None and not self.remote.is_folder:
                with self.steps.step("host's archive"):
                    raise NotRun(f"it is not known where {self.remote.url} offers it; give it with --archive")
            if unpacked := self._unpack(target, archive):
                self._install(target, unpacked)
                self._qualify(target, unpacked, sources)
                if target.submodules:  # those who clone the tag get them, and an archive does not show them
                    self._qualify_commit(target, sources)
                with self.steps.step("tag afterwards") as step:
                    step.reason = tags.require_unmoved(
                        tag, self.remote.commit_of(tag), {"the first step": target.commit}
                    )
        return self._unless_passed(tags.advice_to_advance(tag)) or (
            f"Publish the release for {tag} with its notes, and run `pytest-olympus gate published {tag}`."
        )

    def after_publishing(self, tag: str, expected: str | None, read_body: Callable[[], str]) -> str:
        if target := self._take(tag, expected):
            with self.steps.step("published notes") as step:
                notes = target.release.notes or Notes()
                # An `accept` entry for the notes in the source holds for the same notes once published.
                found = judge_notes(read_blocks(read_body()), notes_file(notes, target.version), notes, target.version)
                if faults := [each for each in found if each not in target.setup.accepted]:
                    remedy = f"Edit the release's notes, and run this stage again. The tag {tag} stays as it is."
                    raise Remediable(listing("the release's body is wrong", map(_fault_in_body, faults)), remedy)
                step.reason = f"the required sections are there, with commands pinned to {tag}"
        return self._unless_passed(tags.advice_to_advance(tag)) or f"Nothing: the published notes of {tag} hold."

    def _take(self, tag: str, expected: str | None) -> Target | None:
        commit = None
        with self.steps.step("remote tag") as step:
            commit = tags.take(self.remote, tag)
            step.reason = f"{tag} is at {commit[:12]}"
        if commit is None:
            return None
        with self.steps.step("tag has not moved") as step:
            step.reason = tags.compare_and_remember(self.remote.repository, tag, commit, expected)
        return None if self.steps.failed else self._read(commit, tag)

    def _read(self, commit: str, tag: str | None = None) -> Target | None:
        with self.steps.step("version") as step:
            clone = self.work / "clone"
            target = read_target(self.check_out(commit, clone), commit, clone)
            if tag not in (None, target.version.tag):
                raise PackFault(f"the commit's version is {target.version.number}, but the tag is {tag}")
            step.reason = f"{target.version.number} at {commit[:12]}"
            return target
        return None

    def _unpack(self, target: Target, given: str | None) -> Unpacked | None:
        """The archive, if it is the commit's."""
        with self.steps.step("archive") as step:
            own = target.unpack_own(self.work)
            archive = unpack(self._file(given), self.work / "given") if given else own
            target.setup_in(archive)
            if given and (differences := comparison.differences(archive, own, target)):
                remedy = "Give this tag's own archive with --archive, and run this stage again. The tag stays as it is."
                raise Remediable(listing("the archive's files are not the commit's", differences), remedy)
            if pointers := target.pointers_in_pack(archive):
                fix = _INCLUDE_LFS if given else f"run `git lfs fetch origin {target.commit}`"
                raise NotRun(f"it has Git LFS pointers in place of {some_of(pointers)}; {fix}")
            origin = f"{archive.root.name} has the commit's" if given else "made from the commit, with"
            step.reason = f"{origin} {len(archive.contents):,} files"
            if empty := [path for path in target.submodules if not any((archive.root / path).glob("*"))]:
                step.reason += f". Those who download it get nothing of these submodules: {some_of(empty)}"
            return archive
        return None

    def _install(self, target: Target, archive: Unpacked) -> bool:
        """As its users do, with no Git history; that is added afterwards. True if the archive is the whole commit."""
        setup = target.setup_in(archive)
        for number, installer in enumerate(listed(setup.config.installer), 1):
            # Where FULL is required, another platform's installer is owed by that platform's bundle.
            if installer.platform in (None, sys.platform) or "FULL" not in target.profiles:
                with self.steps.step(f"install {installer.name or number}") as step:
                    step.reason = install_and_verify(setup, installer, self.work)
        return target.lend_history(archive.root)

    def _file(self, archive: str) -> Path:
        if "://" not in archive:
            return Path(archive)
        github.download(archive, self.work / "download")
        return self.work / "download"

    def _qualify(self, target: Target, archive: Unpacked, sources: Sources) -> None:
        records: list[Record] = []
        for folder in sources.bundles:
            with self.steps.step(f"bundle {folder.name}") as step:
                records.append(runs.admit(folder, target))
                step.reason = tally.unless_failed(records[-1], folder)
        if sources.new_folder:
            for profile in _unpaid_profiles(target):
                records += self._run(target.setup_in(archive), profile, "archive", sources.new_folder)
        if self.steps.failed:
            return
        platforms: list[str | None] = [*target.release.platforms]
        for profile in _unpaid_profiles(target):
            for platform in platforms or [None]:
                with self.steps.step(f"{profile} on {platform or 'any platform'}") as step:
                    step.reason = f"all {tally.tally(records, profile, platform):,} checks held"
        if _unpaid_profiles(target) != target.profiles:
            with self.steps.step(f"{live.PROFILE} from a bundle") as step:
                step.reason = f"all {tally.tally(records, live.PROFILE, None):,} checks held"
        for runtime, versions in target.release.runtimes.items():
            program = adapter_for(runtime).program
            for version, platform in product(versions, platforms or [None]):
                with self.steps.step(f"{runtime} {version} on {platform or 'any platform'}") as step:
                    count = tally.tally_version(records, program, str(version), platform)
                    step.reason = f"all {count:,} checks that need it held"

    def _qualify_commit(self, target: Target, sources: Sources) -> None:
        if sources.new_folder and not self.steps.failed:
            for profile in _unpaid_profiles(target):
                self._run(target.setup, profile, "commit", sources.new_folder)

    def _run(self, setup: Setup, profile: str, where: str, new_folder: Callable[[str], Path]) -> list[Record]:
        with self.steps.step(f"run {profile} on the {where}") as step:
            folder = new_folder(f"{profile}-on-{where}")
            record = runs.qualify(setup, profile, folder)
            step.reason = tally.unless_failed(record, folder)
            if lacking := runs.incompleteness(record):
                raise NotRun(lacking)
            return [record]
        return []

    def _unless_passed(self, commit_at_fault: str) -> str:
        """The next step after a FAIL or a PARTIAL, and nothing after a PASS."""
        remedies = self.steps.remedies
        if None in remedies:
            return commit_at_fault
        if remedies:
            return remedies[0] or ""
        if self.steps.verdict == "PARTIAL":
            return "Supply what is NOT RUN above, here or with --bundle, and run this stage again."
        return ""


def _unpaid_profiles(target: Target) -> list[str]:
    """The gate spends nothing. It takes LIVE from a bundle, and one platform's is enough."""
    return [name for name in target.profiles if name != live.PROFILE or target.setup.config.live is None]


def _fault_in_body(finding: Finding) -> str:
    """A release's body is no file, so only the line is named."""
    text = f"{finding.message} [{finding.code}]"
    return f"line {finding.line}: {text}" if finding.line else text
