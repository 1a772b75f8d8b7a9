import json
import os

import pytest
import requests

from pytest_olympus.errors import PackFault
from pytest_olympus.opencode.mock.program import MockOpenCode
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.processes.process import OwnedProcess
from pytest_olympus.sandbox.project import GitProject

WORKER = """---
description: Does the work
mode: subagent
model: openai/gpt-6.1-sol#high
steps: 3
permissions:
  - {action: edit, resource: "~/notes/*", effect: deny}
---
Work.
"""


def install(project, home):
    project.write(".opencode/agents/worker.md", WORKER)
    project.write(".opencode/agents/broken.md", "---\nmode: nonsense\n---\n")
    project.write("opencode.json", '{"agents": {"lead": {"mode": "all"}}}')
    project.write(
        ".opencode/opencode.jsonc", '{"permissions": [{"action": "shell", "resource": "*", "effect": "ask"}]}'
    )
    project.write(".opencode/plugins/one.ts", "export default {id: 'pack.one', setup() {}}")
    project.write(".opencode/plugins/two/index.ts", 'export default {id: "pack.two", setup() {}}')
    project.write(".opencode/plugins/hud/tui.tsx", "export default {id: 'pack.hud', setup() {}}")
    home.write(".config/opencode/agents/everywhere.md", "---\nhidden: true\n---\nHide.")
    home.write(".config/opencode/plugins/global.js", "export default {id: 'global', setup() {}}")


def roster(project, **options):
    return [agent["id"] for agent in json.loads(project.run(["opencode", "debug", "agents"], **options).check().stdout)]


def test_it_lists_what_is_installed_at_the_time_of_the_call(mock_opencode, git_project, xdg_home):
    before = roster(git_project)
    install(git_project, xdg_home)
    assert "build" in before
    assert set(roster(git_project)) - set(before) == {"worker", "lead", "everywhere"}
    mock_opencode.catalogue.append("vendor/other")
    assert git_project.run(["opencode", "models"]).stdout.split() == ["openai/gpt-6.1-sol", "vendor/other"]
    assert [call.argv for call in mock_opencode.calls] == [["debug", "agents"], ["debug", "agents"], ["models"]]


def test_a_caller_with_the_user_s_home_is_shown_the_disposable_one(mock_opencode, git_project, xdg_home):
    install(git_project, xdg_home)
    assert "everywhere" in roster(git_project, env=os.environ)


def test_the_early_empty_roster_passes(mock_opencode, git_project):
    mock_opencode.empty_roster(times=2)
    assert [bool(roster(git_project)) for _ in range(3)] == [False, False, True]


@pytest.mark.parametrize("fault", ["cut_output", "garble"])
def test_spoilt_output_comes_with_exit_zero(mock_opencode, git_project, fault):
    getattr(mock_opencode, fault)("debug", "agents")
    with pytest.raises(json.JSONDecodeError):
        roster(git_project)
    assert json.loads(git_project.run(["opencode", "debug", "config"]).stdout)


def test_a_failure_a_side_effect_and_a_replaced_answer(mock_opencode, git_project):
    mock_opencode.fail("models", exit=7).side_effect("debug", writes=".serena/state").on("--version", stdout="1.0")
    assert git_project.run(["opencode", "models"]).exit == 7
    assert git_project.run(["opencode", "--version"]).stdout == "1.0"
    assert git_project.status() == []
    assert roster(git_project)
    assert git_project.status() == ["?? .serena/state"]


def test_a_command_that_it_does_not_know_is_refused(mock_opencode, git_project, xdg_home):
    assert git_project.run(["opencode", "run", "hello"]).exit == 97
    with pytest.raises(PackFault, match="opencode run hello"):
        xdg_home.mocks.verify()


@pytest.mark.runtime
@pytest.mark.olympus_requires("opencode>=2.2")
def test_its_answers_are_those_of_the_real_opencode(olympus_work):
    home = Home.create(olympus_work)
    project = GitProject.create(olympus_work / "project", env=home.env)
    install(project, home)
    overlay = {
        "providers": {"openai": {"settings": {"apiKey": "none"}}},
        "plugins": [f"-opencode.provider.{name}" for name in ("ollama", "lmstudio", "vllm")],
    }
    offline = {f"OPENCODE_DISABLE_{name}": "1" for name in ("MODELS_FETCH", "FREE_MODELS", "AUTOUPDATE")}
    env = home.env | offline | {"OPENCODE_PASSWORD": "test", "OPENCODE_CONFIG_CONTENT": json.dumps(overlay)}
    local, served = ["--version", "debug paths"], ["debug agents", "debug config", "models", "plugin list"]

    def ask(commands, *options):
        return {each: project.run(["opencode", *each.split(), *options], env=env).check().stdout for each in commands}

    serve = ["opencode", "serve", "--stdio", "--hostname", "127.0.0.1", "--port", "0"]
    with OwnedProcess(serve, cwd=home.temp, env=env, pipe_stdin=True, pipe_stdout=True) as service:
        url = json.loads(service.stdout.readline())["url"]
        with requests.Session() as http:
            http.trust_env, http.auth = False, ("opencode", "test")
            http.get(f"{url}/api/integration", params={"location[directory]": project.path}).raise_for_status()
        real = ask(local) | ask(served, "--server", url)
    opencode = MockOpenCode(home, version=real["--version"].split(" v")[1].strip())
    mock = ask(local + served)

    assert len(opencode.calls) == 6
    for command in (*local, "plugin list"):
        assert mock[command] == real[command]
    assert {"openai/gpt-6.1-sol"} == set(mock["models"].split()) <= set(real["models"].split())
    assert json.loads(mock["debug config"]) == [each for each in json.loads(real["debug config"]) if "path" in each]
    ours, theirs = (json.loads(answers["debug agents"]) for answers in (mock, real))
    assert [agent["id"] for agent in ours] == [agent["id"] for agent in theirs]
    for our, their in zip(ours, theirs, strict=True):
        is_built_in = their["name"] != their["id"]
        left_out = {"request", "system", "description"} if is_built_in else {"request"}
        assert our == {key: value for key, value in their.items() if key not in left_out}
