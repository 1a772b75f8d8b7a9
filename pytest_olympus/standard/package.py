"""The `package` suite: what `npm pack` holds is whole."""

from __future__ import annotations

from pathlib import Path

import pytest

from pytest_olympus.installers.commands import Job
from pytest_olympus.installers.npm_installer import judge_packed_install, packaged_installers
from pytest_olympus.installers.npm_package import judge_contents, tarball_of
from pytest_olympus.pack.config.installer import Installer
from pytest_olympus.pack.model import Pack
from pytest_olympus.qualification.results.evidence import Evidence
from pytest_olympus.qualification.selection.requirements import require
from pytest_olympus.qualification.subject import subject_of


@pytest.mark.full
@pytest.mark.olympus_requires("npm")
def test_contents(pack: Pack, pytestconfig: pytest.Config, evidence: Evidence) -> None:
    tarball = tarball_of(pack.setup, subject_of(pytestconfig).scratch)
    evidence.attach("files.json", sorted(tarball.names))
    evidence.judge(judge_contents(pack, tarball))


@pytest.mark.full
@pytest.mark.olympus_requires("npm")
@pytest.mark.olympus_each("installer", packaged_installers)
def test_installs(
    installer: Installer, pack: Pack, pytestconfig: pytest.Config, olympus_work: Path, evidence: Evidence
) -> None:
    require(pytestconfig, *installer.requires, platform=installer.platform)
    evidence.judge(judge_packed_install(Job(pack, installer, subject_of(pytestconfig).scratch), olympus_work))
