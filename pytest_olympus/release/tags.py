"""Whether the tags of the commit at hand name the version that it states."""

from __future__ import annotations

import re
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.pack.config.release import Release
from pytest_olympus.pack.config.section import listed
from pytest_olympus.release import codes
from pytest_olympus.release.version import NUMBER, Version, version_named
from pytest_olympus.sandbox.git import GitError, query


def release_tags(source: Path, release: Release) -> list[str]:
    """The tags of HEAD that have the form of `release.tag`.

    There are none in a subfolder, whose version need not be the repository's, or once a version has been edited.
    """
    if not (source / ".git").exists():
        return []
    before, after = map(re.escape, release.tag.split("{version}"))
    try:
        names = query(source, "tag", "--no-column", "--points-at", "HEAD").split()
    except (GitError, NotRun):  # there is no commit yet, or no Git
        return []
    tags = [name for name in names if re.fullmatch(f"{before}{NUMBER}{after}", name)]
    files = [entry.file for entry in listed(release.version)]
    if tags and query(source, "status", "--porcelain", "--", *files):
        return []
    return tags


def judge_tag(tag: str, release: Release, version: Version) -> list[Finding]:
    tagged = version_named(tag, release.tag).number
    is_prerelease = re.match(rf"{re.escape(version.number)}[^\d.]", tagged)
    is_moving = f"{version.number}.".startswith(f"{tagged}.")  # as v1.2 is for 1.2.3
    is_set_on_publishing = version.number.startswith("0.0.0")
    if tagged == version.number or is_prerelease or is_moving or is_set_on_publishing:
        return []
    message = f"this commit is tagged {tag}, but the version is {version.number}. Correct it, and tag a new version"
    return [codes.VERSION_MISMATCH.error(message, listed(release.version)[0].file)]
