"""The `release` suite: this commit can be tagged as it stands."""

from __future__ import annotations

import pytest

from pytest_olympus.errors import NotRun
from pytest_olympus.pack.config.release import Release
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.model import Pack
from pytest_olympus.qualification.results.evidence import Evidence
from pytest_olympus.release.docs import judge_docs
from pytest_olympus.release.notes import judge_notes_file
from pytest_olympus.release.tags import judge_tag, release_tags
from pytest_olympus.release.version import Version, read_version


def _has_release(pack: Pack) -> bool:
    return pack.setup.config.release is not None


def _tags(pack: Pack) -> list[str]:
    release = pack.setup.config.release
    return release_tags(pack.setup.source, release) if release else []


def _has_documents(pack: Pack) -> bool:
    release = pack.setup.config.release
    return bool(release and (release.docs or release.notes))


def _has_notes(pack: Pack) -> bool:
    release = pack.setup.config.release
    return bool(release and release.notes)


# A README can be a version source, so all of them read documents.
pytestmark = [pytest.mark.fast, pytest.mark.olympus_documents]


@pytest.mark.olympus_when.with_args(_has_release)
def test_versions_agree(olympus_setup: Setup, evidence: Evidence) -> None:
    assert olympus_setup.config.release
    evidence.judge(read_version(olympus_setup.source, olympus_setup.config.release)[1])


@pytest.mark.olympus_each("tag", _tags)
def test_tag_names_this_version(tag: str, olympus_setup: Setup, evidence: Evidence) -> None:
    evidence.judge(judge_tag(tag, *_release(olympus_setup)))


@pytest.mark.olympus_when.with_args(_has_documents)
def test_documents_survive_tagging(olympus_setup: Setup, evidence: Evidence) -> None:
    evidence.judge(judge_docs(olympus_setup, *_release(olympus_setup)))


@pytest.mark.olympus_when.with_args(_has_notes)
def test_notes_install_this_tag(olympus_setup: Setup, evidence: Evidence) -> None:
    release, version = _release(olympus_setup)
    assert release.notes
    evidence.judge(judge_notes_file(olympus_setup.source, release.notes, version))


def _release(setup: Setup) -> tuple[Release, Version]:
    assert setup.config.release
    version, _ = read_version(setup.source, setup.config.release)
    if version is None:
        raise NotRun("no source in `release.version` states a version")
    return setup.config.release, version
