"""The `checks` suite: each of the pack's existing scripts is one check."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import pytest

from pytest_olympus.pack.config.model import CommandCheck
from pytest_olympus.pack.config.section import fill
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.model import Pack
from pytest_olympus.qualification.results.evidence import Evidence
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.processes.process import run

# pytest-timeout is only the backstop: the command's own deadline comes first, and keeps its output.
_BACKSTOP_S = 30


def commands(pack: Pack) -> dict[str, object]:
    config, source = pack.setup.config, pack.setup.source
    return {
        check.name: pytest.param(
            check,
            marks=[
                getattr(pytest.mark, check.profile.lower()),
                pytest.mark.olympus_suite(check.suite, name=check.name),
                pytest.mark.olympus_requires(*check.requires, platform=check.platform),
                pytest.mark.timeout((check.timeout or config.timeout) + _BACKSTOP_S),
                *(
                    []
                    if check.inputs is None
                    else [pytest.mark.olympus_inputs(*check.inputs, *_scripts(check, source))]
                ),
            ],
        )
        for check in config.checks
    }


def _scripts(check: CommandCheck, source: Path) -> list[str]:
    """The files of the source that the command names are inputs, whether or not `inputs` says so."""
    names = (argument.rpartition("=")[2].removeprefix("{source}/") for argument in check.run)
    return [Path(name).as_posix() for name in names if not os.path.isabs(name) and os.path.isfile(source / name)]


@pytest.mark.olympus_each("check", commands)
def test_command(check: CommandCheck, olympus_setup: Setup, olympus_work: Path, evidence: Evidence) -> None:
    home, target = Home.create(olympus_work), olympus_work / "target"
    target.mkdir()
    places = {"source": olympus_setup.source, "target": target, "home": home.path, "python": sys.executable}
    env = home.env | dict(zip(check.env, fill(list(check.env.values()), **places), strict=True))
    deadline = check.timeout or olympus_setup.config.timeout
    result = run(fill(check.run, **places), cwd=olympus_setup.source, env=env, timeout=deadline)
    for name, text in (("stdout.txt", result.stdout), ("stderr.txt", result.stderr)):
        if text:
            evidence.attach(name, text)
    result.check()
