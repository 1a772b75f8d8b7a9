"""The `agents` suite: all that the pack declares takes effect, and `expect` holds."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import pytest

from pytest_olympus.pack import expectations, expected_config

if TYPE_CHECKING:
    from pytest_olympus.pack.model import Pack
    from pytest_olympus.qualification.results.evidence import Evidence

pytestmark = [pytest.mark.fast, pytest.mark.olympus_inputs()]


def expected_agents(pack: Pack) -> list[str]:
    return [name for name in pack.setup.config.expect.agents if not expectations.left_to_runtime(pack, name)]


def expected_permissions(pack: Pack) -> dict[str, int]:
    indexes, seen = {}, Counter[str]()
    for index, wanted in enumerate(pack.setup.config.expect.permissions):
        if not expectations.left_to_runtime(pack, wanted.agent):
            name = f"{wanted.agent} {wanted.action} {wanted.resource}"
            seen[name] += 1
            indexes[name if seen[name] == 1 else f"{name} #{seen[name]}"] = index
    return indexes


def _file_inputs(pack: Pack, name: str) -> list[str]:
    return ["pack" if pack.setup.config.is_generated else f"declared:{name}"]


def test_pack(pack: Pack, evidence: Evidence) -> None:
    evidence.judge([*pack.findings_by_file[None], *expectations.deferred(pack)])


@pytest.mark.olympus_each("name", lambda pack: pack.declared)
@pytest.mark.olympus_depends.with_args(_file_inputs)
def test_file(name: str, pack: Pack, evidence: Evidence) -> None:
    evidence.judge(pack.findings_by_file[name])


@pytest.mark.olympus_each("name", expected_agents)
def test_expect_agent(name: str, pack: Pack, evidence: Evidence) -> None:
    evidence.judge(expectations.judge_agent(pack, name))


@pytest.mark.olympus_each("index", expected_permissions)
def test_expect_permission(index: int, pack: Pack, evidence: Evidence) -> None:
    evidence.judge(expectations.judge_permission(pack, index))


@pytest.mark.olympus_when.with_args(lambda pack: pack.setup.config.expect.roster)
def test_expect_roster(pack: Pack, evidence: Evidence) -> None:
    evidence.judge(expectations.judge_roster(pack))


@pytest.mark.olympus_each("runtime", lambda pack: list(pack.setup.config.expect.config))
def test_expect_config(runtime: str, pack: Pack, evidence: Evidence) -> None:
    evidence.judge(expected_config.judge_config(pack, runtime))
