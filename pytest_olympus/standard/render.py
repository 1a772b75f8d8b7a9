"""The `render` suite: the pack's generated files are what its renderer writes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from pytest_olympus.findings import Finding
from pytest_olympus.installers.codes import RENDER_DRIFT
from pytest_olympus.installers.commands import run_in_source
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.qualification.results.evidence import Evidence
from pytest_olympus.qualification.subject import subject_of
from pytest_olympus.sandbox.home import Home

# This suite alone spans two profiles, and FAST has no use for `installers.render`, so its FULL checks import it.
if TYPE_CHECKING:
    from pytest_olympus.installers.render import Renderer

    Play = Callable[[Callable[[Renderer], Iterable[Finding]]], None]

# A renderer may also read or write the pack's tests and trace cases.
pytestmark = pytest.mark.olympus_depends.with_args(lambda pack: ["source"])


def _with(command: str) -> pytest.MarkDecorator:
    return pytest.mark.olympus_when.with_args(lambda pack: getattr(pack.setup.config.render, command, None))


@pytest.fixture
def play(request: pytest.FixtureRequest, olympus_work: Path, evidence: Evidence) -> Play:
    from pytest_olympus.installers import render

    subject = subject_of(request.config)
    return lambda scenario: evidence.judge(render.judge(scenario, subject.pack, subject.scratch, olympus_work))


@pytest.mark.fast
@pytest.mark.olympus_documents  # a renderer may read a README, or keep a table in it
@_with("check")
def test_check_passes(request: pytest.FixtureRequest, olympus_setup: Setup, evidence: Evidence) -> None:
    source, config = olympus_setup.source, olympus_setup.config
    assert config.render and config.render.check
    # Not `olympus_work`, which would make this more than a static check.
    home = Home.create(subject_of(request.config).scratch / "render-check")
    result = run_in_source(config.render.check, source, home, config.timeout / 2)
    if result.timed_out:
        result.check()
    if result.exit:
        evidence.judge(
            [RENDER_DRIFT.error(f"`render.check` fails: {result.describe()}", *olympus_setup.place("render"))]
        )


@pytest.mark.full
@_with("write")
def test_outputs_are_current(play: Play) -> None:
    from pytest_olympus.installers import render

    play(render.outputs_are_current)


@pytest.mark.full
@_with("write")
def test_no_output_is_stray(play: Play) -> None:
    from pytest_olympus.installers import render

    play(render.no_stray_outputs)


@pytest.mark.full
@_with("write")
def test_rendering_twice_changes_nothing(play: Play) -> None:
    from pytest_olympus.installers import render

    play(render.twice_changes_nothing)


@pytest.mark.full
@_with("write")
@_with("check")
def test_check_notices_an_edited_or_missing_output(play: Play) -> None:
    from pytest_olympus.installers import render

    play(render.check_notices_damage)
