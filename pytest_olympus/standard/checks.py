"""The `checks` suite: each of the pack's existing scripts is one check."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pytest_olympus.adapters import adapter_for
from pytest_olympus.pack.config.model import CommandCheck
from pytest_olympus.pack.config.section import fill
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.model import Pack
from pytest_olympus.qualification.results.evidence import Evidence
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.processes.process import run

if TYPE_CHECKING:
    from pytest_olympus.runtimes.runtime import Runtime

# pytest-timeout is only the backstop: the command's own deadline comes first, and keeps its output.
_BACKSTOP_S = 30


def commands(pack: Pack) -> dict[str, object]:
    config, source = pack.setup.config, pack.setup.source
    return {
        check.name: pytest.param(
            check,
            marks=[
                getattr(pytest.mark, "runtime" if check.runtime else check.profile.lower()),
                pytest.mark.olympus_suite(check.suite, name=check.name),
                pytest.mark.olympus_requires(*_programs(check), platform=check.platform),
                pytest.mark.timeout((check.timeout or config.timeout) + _BACKSTOP_S),
                *(
                    []
                    # With a runtime it also rests on the installed pack, which may come from any file.
                    if check.inputs is None or check.runtime
                    else [pytest.mark.olympus_inputs(*check.inputs, *_scripts(check, source))]
                ),
            ],
        )
        for check in config.checks
    }


def _programs(check: CommandCheck) -> list[str]:
    return [*check.requires, adapter_for(check.runtime).program] if check.runtime else check.requires


def _scripts(check: CommandCheck, source: Path) -> list[str]:
    """The files of the source that the command names are inputs, whether or not `inputs` says so."""
    names = (argument.rpartition("=")[2].removeprefix("{source}/") for argument in check.run)
    return [Path(name).as_posix() for name in names if not os.path.isabs(name) and os.path.isfile(source / name)]


def _in_empty_folders(work: Path) -> tuple[dict[str, str], dict[str, object]]:
    home, target = Home.create(work), work / "target"
    target.mkdir()
    return home.env, {"target": target, "home": home.path}


def _with_runtime(runtime: Runtime[Any], reply: str) -> tuple[dict[str, str], dict[str, object]]:
    from pytest_olympus.runtimes import say

    runtime.model.script_all_others(say(reply))
    places = {"target": runtime.project.path, "home": runtime.home.path, **runtime.placeholders}
    return dict(runtime.env), places


@pytest.mark.olympus_each("check", commands)
def test_command(
    check: CommandCheck, olympus_setup: Setup, olympus_work: Path, evidence: Evidence, request: pytest.FixtureRequest
) -> None:
    if check.runtime:
        env, places = _with_runtime(request.getfixturevalue(adapter_for(check.runtime).runtime_fixture), check.reply)
    else:
        env, places = _in_empty_folders(olympus_work)
    places |= {"source": olympus_setup.source, "python": sys.executable}
    env = env | dict(zip(check.env, fill(list(check.env.values()), **places), strict=True))
    deadline = check.timeout or olympus_setup.config.timeout
    result = run(fill(check.run, **places), cwd=olympus_setup.source, env=env, timeout=deadline)
    for name, text in (("stdout.txt", result.stdout), ("stderr.txt", result.stderr)):
        if text:
            evidence.attach(name, text)
    result.check()
