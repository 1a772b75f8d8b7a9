from pathlib import Path
from random import Random

import pytest

from ci.agreement.opencode_inputs import pack_files
from pytest_olympus.codex.driver import replies
from pytest_olympus.codex.driver.service import CodexService
from pytest_olympus.pack.config.model import Config
from pytest_olympus.pack.reader import read_installed
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject

SKILL = "---\ndescription: Tidies\n{}---\nTidy.\n"


@pytest.mark.olympus_requires("codex>=0.177")
def test_the_reader_agrees_with_the_real_codex_on_generated_skills(olympus_work):
    home = Home.create(olympus_work / "home")
    project = GitProject.create(olympus_work / "project", env=home.env)
    for name, content in pack_files(Random(11), 4000).items():
        if "/skill" in name:
            project.write(f".agents/skills/{name.split('/', 2)[2]}", content)
    ours = read_installed(project.path, home.env).codex_skills
    with ModelServer() as server, CodexService(project, home, server, Config()) as service:
        (listed,) = service.client.pages(replies.Skills, "skills/list", cwds=[str(service.directory)])
    real = {(Path(skill.path), skill.name) for skill in listed.skills if Path(skill.path).is_relative_to(project.path)}
    assert {(skill.source.path, skill.name) for skill in ours} == real
    assert min(len(real), len(listed.errors)) > 100


def test_each_runtime_heeds_only_its_own_switch_for_hiding_a_skill(pack_of):
    pack = pack_of(
        {
            ".agents/skills/one/SKILL.md": SKILL.format("disable-model-invocation: true\n"),
            ".agents/skills/two/SKILL.md": SKILL.format(""),
            ".agents/skills/two/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
        }
    )
    assert [skill.id for skill in pack.opencode.skills.values() if skill.offered] == ["two"]
    assert [skill.id for skill in pack.codex_skills if skill.offered] == ["one"]


def test_codex_keeps_two_skills_of_one_name_and_cuts_a_long_description(pack_of):
    pack = pack_of(
        {
            ".codex/skills/one/SKILL.md": SKILL.format("name: tidy\n"),
            ".codex/skills/two/SKILL.md": f"---\nname: tidy\ndescription: {'x' * 1025}\n---\n",
        }
    )
    assert [skill.id for skill in pack.codex_skills] == ["tidy", "tidy"]
    assert [(finding.code, finding.warning) for finding in pack.findings] == [
        ("skill-name", True),
        ("text-changed", True),
    ]
