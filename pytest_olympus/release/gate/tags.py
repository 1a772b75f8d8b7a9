"""A tag names one commit for good: it is never taken twice, moved or deleted."""

from __future__ import annotations

import os
from pathlib import Path
from urllib.parse import quote

from pytest_olympus.errors import HarnessError, InputError, NotRun, PackFault
from pytest_olympus.release.gate.remote import Remote
from pytest_olympus.release.gate.steps import Remediable
from pytest_olympus.release.version import Version, next_patch
from pytest_olympus.sandbox import history
from pytest_olympus.sandbox.git import GitError, query

_NOTED = "the gate's first look"


def advice_to_advance(tag: str) -> str:
    return f"Keep {tag} as it is. Advance the patch version to {next_patch(tag)}, fix the cause, and gate that commit."


def candidate_commit(repository: Path, ref: str | None) -> str:
    """With no `ref`, uncommitted changes are refused: the verdict would be taken to cover them."""
    if ref is None and query(repository, "status", "--porcelain", "--untracked-files=no"):
        raise InputError("there are uncommitted changes; commit them, or name the commit to qualify, such as HEAD")
    try:
        return history.resolve(repository, ref or "HEAD")
    except NotRun as error:
        raise InputError(str(error)) from None


def check_name(repository: Path, tag: str) -> None:
    try:
        query(repository, "check-ref-format", f"refs/tags/{tag}")
    except GitError:
        raise InputError(f"{tag!r} cannot be the name of a tag") from None


def require_free(remote: Remote, version: Version, commit: str) -> str:
    """The tag may exist only if it already names `commit`."""
    tag = version.tag

    def refuse_other(witness: str, seen: str | None) -> None:
        if seen not in (None, commit):
            raise Remediable(f"{tag} is spent: it names {seen[:12]}, by {witness}", advice_to_advance(tag))

    for witness, seen in _sightings(remote.repository, tag).items():
        refuse_other(witness, seen)
    pushed = remote.commit_of(tag)
    refuse_other("the remote", pushed)
    return f"the remote has {tag} at this commit already" if pushed else f"the remote has no {tag}"


def take(remote: Remote, tag: str) -> str:
    """The commit that the remote's tag names, fetched."""
    commit = remote.commit_of(tag)
    if commit is None and _note(remote.repository, tag).exists():
        raise PackFault(f"{tag} has been deleted from the remote since {_NOTED}")
    if commit is None:
        raise Remediable(f"the remote has no tag {tag}", f"Push the tag {tag}, and run this stage again.")
    remote.fetch(tag, commit)
    return commit


def require_unmoved(tag: str, commit: str | None, sightings: dict[str, str]) -> str:
    for witness, seen in sightings.items():
        if not (commit or "").startswith(seen):
            now = f"names {commit[:12]} on the remote" if commit else "is gone from the remote"
            raise PackFault(f"{tag} has moved: it {now}, but {seen[:12]} by {witness}")
    return f"it agrees with {' and '.join(sightings)}"


def compare_and_remember(repository: Path, tag: str, commit: str, expected: str | None) -> str:
    sightings = _sightings(repository, tag) | ({"--commit": expected} if expected else {})
    if not sightings:
        raise NotRun(f"nothing here says which commit was tagged as {tag}; give it with --commit")
    agreement = require_unmoved(tag, commit, sightings)
    if _NOTED not in sightings:
        _remember(_note(repository, tag), commit)
    return agreement


def _sightings(repository: Path, tag: str) -> dict[str, str]:
    """The commits that this clone has known the tag to name, by witness."""
    sightings = {}
    if (note := _note(repository, tag)).exists():
        sightings[_NOTED] = note.read_text(encoding="utf-8").strip()
    if not history.missing_ref(repository, f"refs/tags/{tag}"):
        sightings["the local tag"] = history.resolve(repository, f"refs/tags/{tag}")
    return sightings


def _note(repository: Path, tag: str) -> Path:
    """Whoever moves a tag moves the local one too, so the gate keeps a note of its own."""
    common = query(repository, "rev-parse", "--git-common-dir").removesuffix("\n")
    return repository / common / "olympus-tags" / quote(tag, safe="")


def _remember(note: Path, commit: str) -> None:
    draft = note.with_name(f"{note.name}.{os.getpid()}.lock")
    try:
        note.parent.mkdir(exist_ok=True)
        draft.write_text(f"{commit}\n", encoding="utf-8")
        draft.replace(note)
    except OSError as error:
        raise HarnessError(f"cannot note the tag's commit in {note.parent}: {error.strerror}") from None
