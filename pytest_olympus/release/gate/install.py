"""Installs and verifies from an unpacked archive, as someone who downloaded it would."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.installers.commands import Job
from pytest_olympus.installers.footprint import footprint_of
from pytest_olympus.installers.source import declared_pack
from pytest_olympus.installers.stage import staged
from pytest_olympus.pack.config.installer import Installer
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.sandbox.tools import check_tool


def install_and_verify(setup: Setup, installer: Installer, scratch: Path) -> str:
    """Says what was done. Raises PackFault if a command fails or nothing is installed."""
    if installer.platform not in (None, sys.platform):
        raise NotRun(f"needs the platform {installer.platform}; run this stage there, with the other bundles")
    for tool in installer.requires:
        check_tool(tool)
    job = Job(declared_pack(setup, scratch), installer, scratch)
    installed = f"{len(footprint_of(job).pieces)} files installed from the archive"
    if not installer.verify:
        return f"{installed} (there is no `verify` command)"
    with staged(job, Path(tempfile.mkdtemp(prefix="verify-", dir=scratch))) as stage:
        stage.install()
        stage.succeed(installer.verify, "verifying the install")
    return f"{installed} and verified"
