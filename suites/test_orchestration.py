"""Kael's family in real OpenCode. Where the runtime enforces nothing, the test records that and a rule catches it."""

import pytest

from pytest_olympus.runtimes import ask, delegate, error, follow_up, hold, repeat, say, together

pytestmark = pytest.mark.runtime

DONE = "STATUS: SUCCESS"


def test_child_can_neither_delegate_nor_ask(opencode_runtime, scripted_model):
    run = opencode_runtime.start(delegate("kovan", delegate("nox"), ask("May I?"), say(DONE)), say("Done."))
    family = run.join()
    assert family.route == ["kael", "kovan"]
    assert {"subagent", "question"}.isdisjoint(scripted_model.requests_of("kovan")[0].tools)


def test_depth_limit_holds_even_for_a_child_that_is_allowed_to_delegate(opencode_runtime):
    agent = opencode_runtime.project.path / ".opencode/agents/thales.md"
    allowed = '\n  - {action: subagent, resource: "*", effect: allow}\n---\n'
    agent.write_text(agent.read_text(encoding="utf-8").replace("\n---\n", allowed, 1), encoding="utf-8")
    family = opencode_runtime.start(delegate("thales", delegate("nox"), say(DONE)), say("Done.")).join()
    assert family.route == ["kael", "thales"]
    assert "depth" in next(call.error for call in family.calls if call.agent == "thales")


def test_thales_is_continued_in_the_same_session_with_the_evidence(opencode_runtime, scripted_model, judge):
    request = "STATUS: EVIDENCE_REQUEST\nTARGET_ROLE: nox\nQUESTION: Does it fail with one worker?"
    run = opencode_runtime.start(
        delegate("thales", say(request)),
        delegate("nox", say(f"{DONE}\nRESULTS: It passes with one worker.")),
        follow_up("thales", say(f"{DONE}\nDIAGNOSIS: A race."), prompt="It passes with one worker."),
        say("It is a race."),
    )
    judge(run.join(), route=["kael", "thales", "nox"])
    first, second = scripted_model.requests_of("thales")
    assert first.session == second.session
    assert request in second.text and "It passes with one worker." in second.text


def test_question_after_the_family_has_settled_is_answered(opencode_runtime, scripted_model, judge):
    run = opencode_runtime.start(delegate("veyra", say(DONE)), ask("Which store?", "SQLite", "Files"), say("Done."))
    question = run.next_question()
    assert question.agent == "kael"
    question.answer("SQLite")
    judge(run.join())
    assert "SQLite" in scripted_model.requests_of("kael")[-1].results[-1]


def test_runtime_lets_a_question_race_a_running_child(opencode_runtime, judge, capability):
    working = hold(say(DONE))
    run = opencode_runtime.start(delegate("veyra", working, background=True), ask("Go on?"), say("IN PROGRESS"))
    child, question = working.reached().session, run.next_question()
    assert child in run.running()
    question.answer("Yes")
    run.wait_idle()
    run.model.script(run.session, say("Done."))
    working.release()
    assert judge.codes(run.join()) == {"question-with-child-outstanding"}
    assert capability("opencode", "QUESTION_BARRIER") == "GAP"


@pytest.mark.parametrize(
    ("interim", "codes"),
    [("IN PROGRESS", set()), ("All done.", {"answer-before-completion"})],
    ids=["as-progress", "as-final-answer"],
)
def test_idle_root_is_not_a_complete_family(opencode_runtime, judge, capability, interim, codes):
    working = hold(say(DONE))
    run = opencode_runtime.start(delegate("nox", working, background=True), say(interim), say("The tests pass."))
    child = working.reached().session
    assert run.wait_idle().running() == {child}
    assert run.family().root.state == "succeeded"
    assert child in run.unconfirmed()
    assert capability("opencode", "COMPLETION_GATE") == "GAP"
    working.release()
    family = run.join()
    assert family.answer == "The tests pass."
    assert judge.codes(family) == codes


def fan_out(opencode_runtime, roles):
    """The family, after all of `roles` were seen running at once."""
    working = {role: hold(say(DONE)) for role in roles}
    run = opencode_runtime.start(together(*(delegate(role, reply) for role, reply in working.items())), say("Done."))
    assert {reply.reached().session for reply in working.values()} == run.running() - {run.session}
    for reply in working.values():
        reply.release()
    return run.join()


def test_four_children_run_in_parallel(opencode_runtime, judge):
    judge(fan_out(opencode_runtime, ["veyra", "orin", "nox", "argus"]))


def test_runtime_lets_a_fifth_child_start(opencode_runtime, judge, capability):
    family = fan_out(opencode_runtime, ["veyra", "orin", "nox", "argus", "talos"])
    assert judge.codes(family) == {"too-many-open-children"}
    assert capability("opencode", "CONCURRENCY_LIMIT") == "GAP"


def test_runtime_lets_the_root_override_a_roles_model(opencode_runtime, scripted_model, pack, judge, capability):
    other = pack.agents["kael"].model
    family = opencode_runtime.start(delegate("nox", say(DONE), model=other), say("Done.")).join()
    assert f"openai/{scripted_model.requests_of('nox')[0].model}" == other != pack.agents["nox"].model
    assert judge.codes(family) == {"spawn-overrides-role", "ran-on-other-model", "ran-on-other-effort"}
    assert capability("opencode", "MODEL_ROUTING") == "PARTIAL"


def test_failed_child_does_not_fail_the_root(opencode_runtime):
    family = opencode_runtime.start(delegate("nox", error()), say("Nox failed.")).join()
    assert [member.state for member in family.members] == ["succeeded", "failed"]


def test_restart_resumes_a_background_child_and_delivers_its_result(opencode_runtime, scripted_model, judge):
    lost = hold(say("Never heard."))
    run = opencode_runtime.start(delegate("nox", lost, say(DONE), background=True), say("IN PROGRESS"), say("Done."))
    lost.reached()
    run.wait_idle()
    opencode_runtime.restart()
    judge(run.join(), route=["kael", "nox"])
    assert DONE in scripted_model.requests_of("kael")[-1].text


def test_restart_leaves_a_foreground_child_unconfirmed(opencode_runtime, capability):
    lost, resumed = hold(say("Never heard.")), hold(say("COMPLETION_UNCONFIRMED"))
    run = opencode_runtime.start(delegate("nox", lost, repeat(say(DONE))), resumed, repeat(say("Done.")))
    lost.reached()
    opencode_runtime.restart()
    resumed.reached()
    resumed.release()
    if [int(part) for part in opencode_runtime.version.split(".")[:2]] >= [2, 3]:
        # No child runs in the foreground there, so this one is resumed like any other.
        assert [member.state for member in run.join().members] == ["succeeded", "succeeded"]
    else:
        assert run.wait_idle().running() == set()
        assert [member.state for member in run.family().members] == ["succeeded", "unconfirmed"]
    assert capability("opencode", "RESULT_RECONCILIATION") == "PARTIAL"
