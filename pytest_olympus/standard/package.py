"""The `package` suite: what `npm pack` holds is whole."""

from __future__ import annotations

import pytest

from pytest_olympus.installers.npm_package import judge_contents, tarball_of
from pytest_olympus.pack.model import Pack
from pytest_olympus.qualification.results.evidence import Evidence
from pytest_olympus.qualification.subject import subject_of


@pytest.mark.full
@pytest.mark.olympus_requires("npm")
def test_contents(pack: Pack, pytestconfig: pytest.Config, evidence: Evidence) -> None:
    tarball = tarball_of(pack.setup, subject_of(pytestconfig).scratch)
    evidence.attach("files.json", sorted(tarball.names))
    evidence.judge(judge_contents(pack, tarball))
