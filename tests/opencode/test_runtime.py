"""`opencode_runtime` on the real binary."""

import json
from contextlib import closing

import pytest

from pytest_olympus.errors import PackFault
from pytest_olympus.opencode.driver.installation import Installation
from pytest_olympus.opencode.driver.runtime import OpenCodeRuntime
from pytest_olympus.runtimes import (
    ask,
    call,
    delegate,
    error,
    follow_up,
    hold,
    read,
    repeat,
    say,
    shell,
    summary,
    together,
    usage,
    write,
)
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject
from pytest_olympus.traces.artifact import decode_family

pytestmark = pytest.mark.olympus_requires("opencode>=2.2")


def test_a_child_runs_on_its_own_route_and_the_family_is_evidence(opencode_runtime, scripted_model, evidence):
    steps = [together(*(delegate("worker", say(f"part {n}")) for n in range(4))), follow_up("worker", say("more"))]
    family = opencode_runtime.start(*steps, say("done")).join()
    assert (family.route, family.answer) == (["lead", *["worker"] * 4], "done")
    routes = {(request.agent, request.model, request.effort) for request in scripted_model.requests}
    assert routes == {("lead", "gpt-6.1-sol", "high"), ("worker", "gpt-6-luna", "max")}
    assert "part 2" in scripted_model.requests[-1].results[2]
    assert family.calls[-1].delegation.follow_up
    ((name, data),) = evidence.artifacts
    assert (name, decode_family(data).family) == ("family-1.json", family)


def test_an_ask_writes_only_after_approval(opencode_runtime):
    asked = opencode_runtime.project.path / "asked"
    run = opencode_runtime.start(delegate("worker", write("asked/1", "one\n"), write("asked/2")), say("done"))
    first = run.next_ask()
    assert (first.agent, first.action, first.resources) == ("worker", "edit", ("asked/1",))
    assert not asked.exists()
    first.approve()
    with pytest.raises(PackFault, match="no longer waiting"):
        first.reject()
    run.next_ask().reject()
    family = run.join()
    assert {file.name: file.read_text() for file in asked.iterdir()} == {"1": "one\n"}
    assert [each.decision for each in family.calls if each.action == "edit"] == ["approved", "rejected"]


def test_a_question_can_be_answered_or_dismissed_while_a_child_runs(opencode_runtime, scripted_model):
    child = hold(say("late"))
    run = opencode_runtime.start(delegate("worker", child, background=True), ask("Which?", "A", "B"), repeat(say("ok")))
    question = run.next_question()
    assert (question.agent, question.text, question.options) == ("lead", "Which?", ("A", "B"))
    assert child.reached().session in run.running()
    with pytest.raises(PackFault, match=r"lead .* waits for an answer to 'Which\?'"):
        run.join(timeout=0)
    question.answer("B")
    child.release()
    run.join()
    assert '"B"' in scripted_model.requests_of("lead")[-1].results[-1]
    run.prompt(ask("Sure?")).next_question().cancel()
    assert run.join().root.state == "interrupted"


@pytest.mark.parametrize("ending", [say("late"), error()], ids=["succeeds", "fails"])
def test_an_idle_root_is_not_a_complete_family(opencode_runtime, ending):
    child = hold(ending)
    run = opencode_runtime.start(delegate("worker", child, background=True), say("early"), say("final"))
    child.reached()
    with pytest.raises(
        PackFault, match=r"worker \(ses_\w+\) is unconfirmed: it is still running, and its reply is held"
    ):
        run.wait_idle().join(timeout=0)
    child.release()
    assert run.join().answer == "final"


def test_join_waits_for_a_background_command(opencode_runtime):
    waits = shell("until [ -e go ]; do sleep 0.05; done", background=True)
    run = opencode_runtime.start(waits, say("early"), say("final")).wait_idle()
    with pytest.raises(PackFault, match="background command"):
        run.join(timeout=0)
    opencode_runtime.project.write("go", "")
    assert run.join().answer == "final"


def test_waits_end_at_once_when_they_cannot_succeed(opencode_runtime):
    with pytest.raises(PackFault, match="The family is complete, and nobody asked for permission"):
        opencode_runtime.start(write("free"), say("done")).next_ask(timeout=3600)
    with pytest.raises(PackFault, match=r"(?s)worker .* has no step left.*The conversation"):
        opencode_runtime.start(delegate("worker"), repeat(hold(say("never")))).join(timeout=3600)
    with pytest.raises(PackFault, match="loaded no agent 'nobody'"):
        opencode_runtime.start(agent="nobody")
    with pytest.raises(PackFault, match="could not run /nothing"):
        opencode_runtime.command("nothing")


def test_a_denied_delegation_leaves_the_child_s_steps_unused(opencode_runtime):
    with pytest.raises(PackFault, match=r"(?s)The child keeper of lead .* never ran.*Permission denied"):
        opencode_runtime.start(delegate("keeper", say("hello")), say("done")).join()


@pytest.mark.parametrize("how", ["manual", "automatic"])
def test_a_command_s_child_keeps_its_script_through_compaction(opencode_runtime, scripted_model, how):
    first = hold(usage(read("README.md"), input_tokens=1_000_000 if how == "automatic" else 1))
    run = opencode_runtime.command(
        "keep", say("relayed"), arguments="the garden", child=[first, summary("S1"), say("x")]
    )
    child = first.reached().session
    if how == "manual":
        run.compact(session=child)
    first.release()
    assert run.join().member("keeper").entry == "command"
    before, compacting, after = scripted_model.requests_of("keeper")
    assert "Look after the garden" in before.text
    assert compacting.compacting
    assert "S1" in after.text
    assert "the garden" not in after.text


def test_an_idle_root_can_be_compacted_and_prompted_again(opencode_runtime, scripted_model):
    run = opencode_runtime.start(say("one"))
    run.join()
    run.compact(summary("so far")).join()
    assert run.prompt(say("two"), prompt="go on").join().answer == "two"
    assert "so far" in scripted_model.requests[-1].text


def test_a_restart_resumes_background_work_or_leaves_it_unconfirmed(opencode_runtime):
    lost, lost_again = hold(say("lost")), hold(say("lost again"))
    run = opencode_runtime.start(delegate("worker", lost, say("resumed"), background=True), say("early"), say("final"))
    lost.reached()
    run.wait_idle()
    opencode_runtime.restart()
    assert run.join().answer == "final"
    run.prompt(lost_again)
    lost_again.reached()
    opencode_runtime.restart(resume=False)
    with pytest.raises(PackFault, match=r"lead .* is not running, but its last turn has no recorded end"):
        run.join(timeout=0)


def test_a_native_worktree_runs_its_setup_and_sessions(opencode_runtime):
    opencode_runtime.project.commit()
    worktree = opencode_runtime.worktree(setup="echo ready > marker")
    assert opencode_runtime.start(write("made"), say("done"), directory=worktree).join().route == ["lead"]
    assert {"marker", "made"} <= {file.name for file in worktree.iterdir()}
    with pytest.raises(PackFault, match="could not set up the worktree"):
        opencode_runtime.worktree("second", setup="exit 3")


def test_a_launcher_s_session_follows_the_script_for_the_next_root(opencode_runtime, scripted_model):
    scripted_model.script_next_root(delegate("worker", say("part")), say("launched"))
    launcher = ["opencode", "run", "--server", opencode_runtime.url, "begin"]
    assert "launched" in opencode_runtime.project.run(launcher, env=opencode_runtime.env).check().stdout
    assert [request.agent for request in scripted_model.requests] == ["lead", "worker", "lead"]


def test_an_mcp_tool_is_there_from_the_first_turn(opencode_runtime, scripted_model, packs):
    servers = {"mcp": {"servers": {"notes": packs.mcp("find", codemode=False)}}}
    opencode_runtime.project.write(".opencode/opencode.json", json.dumps(servers))
    opencode_runtime.start(call("notes_find"), say("done")).join()
    assert scripted_model.requests[-1].results == ["a note"]


@pytest.fixture
def one_test(pack, olympus_work, olympus_opencode_pool, olympus_model_server):
    """Plays a whole test on the shared pool, and gives its service."""

    def play(name, body):
        home, project = Home.create(olympus_work / name), GitProject.create(olympus_work / name / "project")
        pack.place(project.path, home.path)
        with (
            olympus_model_server.playing() as model,
            closing(Installation(project, home, olympus_opencode_pool)) as installation,
            closing(OpenCodeRuntime(installation, model, lambda *_: None)) as runtime,
        ):
            body(runtime)
            return installation.service

    return play


def test_a_shared_service_keeps_no_approval_session_or_location(one_test):
    def approve_always(runtime):
        stuck = hold(say("never"))
        run = runtime.start(delegate("worker", write("asked/1"), write("asked/2"), stuck))
        run.next_ask().approve(always=True)
        stuck.reached()
        assert (runtime.project.path / "asked/2").exists()

    first, second = one_test("first", approve_always), one_test("second", approve_always)
    assert first is second
    assert second.client.data(list, "GET", "/session") == []
    assert second.client.read(list, "GET", "/debug/location") == []


def test_a_service_whose_home_a_test_changed_is_not_shared_again(one_test):
    first = one_test("first", lambda runtime: runtime.start(shell("touch ~/left"), say("done")).join())
    assert not first.alive
    assert not first.home.path.exists()


def test_a_service_that_has_grown_large_starts_afresh_and_still_serves_its_folders(opencode_runtime, monkeypatch):
    assert opencode_runtime.loaded.decide("worker", "edit", "locked/x") == "deny"
    service = opencode_runtime.installation.service
    before = service.process.pid
    with monkeypatch.context() as patch:
        patch.setattr("pytest_olympus.opencode.driver.service.MOST_MEMORY", 1)
        service.shed_memory()
    assert service.process.pid != before
    assert opencode_runtime.loaded.decide("worker", "edit", "free") == "allow"
    assert opencode_runtime.start(say("hello")).join().route == ["lead"]
