"""A script means the same on OpenCode 2.2.5 and on later releases, which next_release/shim.py imitates."""

import json
import os
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from pytest_olympus.errors import NotRun
from pytest_olympus.opencode.checks import loading
from pytest_olympus.opencode.checks.context import OpenCodeContext
from pytest_olympus.opencode.driver.pool import ServicePool
from pytest_olympus.opencode.traces.read import read_exports
from pytest_olympus.pack.config.rules import Rules
from pytest_olympus.runtimes import delegate, error, follow_up, hold, read, say, shell, summary, together, usage, write
from pytest_olympus.traces.judge import judge
from pytest_olympus.traces.model import Answer, Result

pytestmark = pytest.mark.olympus_requires("opencode>=2.2", platform="linux")


@pytest.fixture(scope="module", params=["pinned", "imitated"])
def release(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "imitated":
            patch.setenv("PATH", str(Path(__file__).parent / "next_release"), prepend=os.pathsep)
        yield request.param


@pytest.fixture(scope="module")
def olympus_opencode_pool(release, olympus_model_server):
    with closing(ServicePool(olympus_model_server)) as pool:
        yield pool


only_imitated = pytest.mark.parametrize("release", ["imitated"], indirect=True)


def breaches(family):
    rulings = judge(family, msgspec.convert({"completion": True, "correlation": True}, Rules)).rulings
    assert [ruling.unknown for ruling in rulings] == [[], []]
    return [violation.finding.code for ruling in rulings for violation in ruling.violations]


def answers(family):
    return [event.text for event in family.events if isinstance(event, Answer) and event.member == family.root.id]


def test_a_parent_s_next_step_waits_for_its_children_however_they_end(opencode_runtime, scripted_model, release):
    slow = hold(say("one"))
    both = together(delegate("worker", slow), delegate("worker", write("asked/1")), delegate("keeper"))
    run = opencode_runtime.start(both, delegate("worker", error()), follow_up("worker", say("two")), say("done"))
    run.next_ask().reject()
    assert slow.reached().session in run.running()
    slow.release()
    family = run.join()
    assert (answers(family), breaches(family)) == (["done"], [])
    assert [event.text for event in family.events if isinstance(event, Result) and not event.failed] == ["one", "two"]
    _, second, _, last = scripted_model.requests_of("lead")
    assert "one" in second.results[0]
    assert "two" in last.results[-1]
    # As a recorded session has it, the parent ended its turn to wait, which is no early answer either.
    recorded = read_exports(run.exports())
    assert (len(answers(recorded)) > 1, breaches(recorded)) == (release == "imitated", [])


def test_an_answer_before_a_background_child_s_result_is_early(opencode_runtime):
    child = hold(say("late"))
    run = opencode_runtime.start(delegate("worker", child, background=True), say("All done."), say("final"))
    child.reached()
    run.wait_idle()
    child.release()
    assert breaches(run.join()) == ["answer-before-completion"]


def test_a_child_that_its_own_background_work_wakes_costs_its_parent_no_step(opencode_runtime, release):
    waits = shell("until [ -e go ]; do sleep 0.05; done", background=True)
    run = opencode_runtime.start(delegate("worker", waits, say("early"), say("late")), say("done")).wait_idle()
    opencode_runtime.project.write("go", "")
    family = run.join()
    assert (answers(family), set(breaches(family))) == (["done"], {"answer-before-completion"})
    # Only a later release passes on the child's last word, and then that is its result.
    results = [event.text for event in family.events if isinstance(event, Result)]
    assert results == ["late" if release == "imitated" else "early"]


def test_a_command_ends_at_its_timeout(opencode_runtime):
    family = opencode_runtime.start(shell("sleep 600", timeout=50), say("done")).join()
    assert (answers(family), breaches(family)) == (["done"], [])


def test_summaries_are_asked_for_only_at_the_limit_and_each_time(opencode_runtime, scripted_model):
    limit = opencode_runtime.loaded.models()["openai/gpt-6.1-sol"].limit
    near = usage(read("README.md"), input_tokens=int(limit.get("input", limit["context"]) * 0.78))
    full = usage(read("README.md"), input_tokens=5_000_000)
    opencode_runtime.start(read("README.md"), near, near, full, summary("S1"), full, summary("S2"), say("x")).join()
    assert "S2" in scripted_model.requests[-1].text


@only_imitated
def test_no_answer_is_taken_while_plugins_start_and_a_renamed_action_keeps_its_rule(opencode_runtime, packs):
    slow = 'export default { id: "slow", async setup() { await new Promise((done) => setTimeout(done, 300)) } }'
    rule = ("experimental_image_generate", "*", "deny")
    opencode_runtime.project.write(".opencode/plugins/slow.js", slow)
    opencode_runtime.project.write(".opencode/agents/artist.md", packs.agent("primary", "openai/gpt-6-luna", rule))
    loaded = opencode_runtime.loaded
    assert opencode_runtime.version == "2.5.1"
    assert [plugin.id for plugin in loaded.plugins()] == ["slow"]
    assert loaded.decide("worker", "edit", "free") == "allow"
    assert loaded.decide("artist", "experimental_image_generate", "x") == "deny"


@only_imitated
def test_a_script_is_not_run_where_the_core_tools_lie_inside_execute(opencode_runtime):
    opencode_runtime.project.write(".opencode/opencode.json", json.dumps({"experimental": {"full_codemode": True}}))
    with pytest.raises(NotRun, match="full_codemode"):
        opencode_runtime.start(write("locked/x")).join()


@pytest.mark.parametrize("listed_as", ["painter", "artist"], ids=["by-file", "by-name"])
def test_checks_find_an_agent_under_the_id_that_the_binary_gives_it(opencode_runtime, release, listed_as):
    """The shim cannot change how files load, so OpenCode is given the file that a later release makes of this one."""
    project, rule = opencode_runtime.project, "permission: {experimental_image_generate: deny}"
    project.write(".opencode/agents/painter.md", f"---\nname: artist\nmode: primary\n{rule}\n---\nPaint.\n")
    pack = opencode_runtime.installation.pack
    file = project.path / ".opencode/agents/painter.md"
    file.rename(file.with_stem(listed_as))
    assert listed_as in opencode_runtime.loaded.known_agents
    file.with_stem(listed_as).rename(file)
    context = OpenCodeContext(pack, opencode_runtime)
    assert context.agent_id("painter") == listed_as
    assert [*loading.agent(context, listed_as), *loading.roster(context)] == []
