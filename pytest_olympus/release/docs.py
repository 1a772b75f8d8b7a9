"""The documents that go out with a release."""

from __future__ import annotations

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats import documents
from pytest_olympus.pack.config.release import Release
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.release import codes
from pytest_olympus.release.claims import judge_document
from pytest_olympus.release.notes import notes_file
from pytest_olympus.release.version import Version


def judge_docs(setup: Setup, release: Release, version: Version) -> list[Finding]:
    """Judge each file of `release.docs`, and the notes, which are a document too."""
    findings = []
    paths = []
    for index, pattern in enumerate(listed(release.docs)):
        try:
            matches = [path for path in sorted(setup.source.glob(pattern)) if not path.is_dir()]
        except (ValueError, NotImplementedError):  # an absolute path, or a `**` inside a name
            matches = []
        if not matches:
            message = f"{pattern!r} matches no file in the source; correct it, or take it out of `release.docs`"
            findings.append(codes.UNREADABLE.error(message, *setup.place("release", "docs", index)))
        paths += matches
    if release.notes and (notes := setup.source / notes_file(release.notes, version)).is_file():
        paths.append(notes)
    for path in dict.fromkeys(paths):
        try:
            findings += judge_document(documents.read_text(path), setup.relative(path), version)
        except InputError as error:
            findings.append(codes.UNREADABLE.error(error.problem, setup.relative(path), error.line))
    return findings
