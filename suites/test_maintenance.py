"""The maintenance plane in real OpenCode: who can enter Aegis, and what it keeps."""

import pytest

from pytest_olympus.runtimes import delegate, hold, read, say, summary, usage, write

pytestmark = pytest.mark.runtime

TASK = "Leave a note for the agents. EXPECTED_OUTPUT: NOTE"
RESULT = "MAINTENANCE_AUTH: VALID\nAEGIS_SCOPE: ACCEPTED\nSTATUS: SUCCESS\nNOTE: left"
NOTE = ".opencode/agents/note.txt"


def refusals(family):
    return [(call.delegation.agent, call.decision) for call in family.calls if call.delegation]


@pytest.mark.parametrize("root", ["kael", "build"])
def test_root_is_denied_aegis(opencode_runtime, root):
    family = opencode_runtime.start(delegate("aegis"), say("Use /maintain."), agent=root).join()
    assert family.route == [root]
    assert refusals(family) == [("aegis", "denied")]


def test_every_child_is_denied_aegis(opencode_runtime, pack):
    children = list(pack.opencode.delegates("kael"))
    attempts = [delegate(child, delegate("aegis"), say("STATUS: BLOCKED")) for child in children]
    assert opencode_runtime.start(*attempts, say("Use /maintain.")).join().route == ["kael", *children]
    assert {opencode_runtime.loaded.decide(child, "subagent", "aegis") for child in children} == {"deny"}


def test_maintain_enters_aegis_who_may_change_managed_folders(opencode_runtime, scripted_model, judge):
    run = opencode_runtime.command("maintain", say(RESULT), arguments=TASK, child=[write(NOTE), say(RESULT)])
    family = run.join()
    judge(family, route=["kael", "aegis"])
    assert family.member("aegis").entry == "command"
    assert (opencode_runtime.project.path / NOTE).exists()
    assert TASK in scripted_model.requests_of("aegis")[0].text
    assert RESULT in scripted_model.requests_of("kael")[-1].text


def test_aegis_resumes_after_a_restart_with_its_task_and_authority(opencode_runtime, scripted_model):
    lost = hold(say("Never heard."))
    run = opencode_runtime.command("maintain", say(RESULT), arguments=TASK, child=[lost, write(NOTE), say(RESULT)])
    before = lost.reached()
    opencode_runtime.restart()
    assert run.join().member("aegis").state == "succeeded"
    resumed = scripted_model.requests_of("aegis")[1]
    assert (resumed.session, resumed.instructions) == (before.session, before.instructions)
    assert TASK in resumed.text
    assert (opencode_runtime.project.path / NOTE).exists()


@pytest.mark.parametrize("trigger", ["manual", "automatic"])
def test_compaction_drops_the_command_but_not_the_authority(opencode_runtime, scripted_model, pack, trigger):
    first = hold(usage(read("README.md"), input_tokens=1_000_000 if trigger == "automatic" else 1))
    script = [first, summary("A note is to be left."), write(NOTE), say(RESULT)]
    run = opencode_runtime.command("maintain", say(RESULT), arguments=TASK, child=script)
    aegis = first.reached().session
    if trigger == "manual":
        run.compact(session=aegis)
    first.release()
    run.join()

    entered, summarising, compacted, _ = scripted_model.requests_of("aegis")
    assert summarising.compacting
    assert TASK in entered.text and TASK in summarising.text
    assert TASK not in compacted.text
    prompt = pack.agents["aegis"].system.strip()
    assert all(request.instructions.startswith(prompt) for request in (entered, summarising, compacted))
    assert (opencode_runtime.project.path / NOTE).exists()
