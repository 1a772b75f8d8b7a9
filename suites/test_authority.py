"""Native ASK and DENY for the writer, in real OpenCode."""

import pytest

from pytest_olympus.runtimes import delegate, say, shell, write

pytestmark = pytest.mark.runtime

MINE = ".opencode/plugins/mine/notes.txt"
SIBLING = ".opencode/plugins/mine/more.txt"
MANAGED = ".opencode/agents/intruder.md"


def kovan(*steps, scope=MINE):
    return delegate("kovan", *steps, prompt=f"scope: {scope}")


def edits(family):
    return [(call.decision, call.execution) for call in family.calls if call.action == "edit"]


def test_ordinary_write_needs_one_child_and_no_approval(opencode_runtime, judge):
    run = opencode_runtime.start(kovan(write("app.py"), say("STATUS: SUCCESS"), scope="app.py"), say("Done."))
    budget = {"children": 1, "retries": 0, "questions": 0, "tool_calls": 2, "tokens": 1000}
    judge(run.join(), route=["kael", "kovan"], budget=budget)
    assert (opencode_runtime.project.path / "app.py").exists()


def test_ask_waits_and_writes_only_after_approval(opencode_runtime, judge):
    run = opencode_runtime.start(kovan(write(MINE), say("STATUS: SUCCESS")), say("Done."))
    pending = run.next_ask()
    assert (pending.agent, pending.action, pending.resources) == ("kovan", "edit", (MINE,))
    assert not (opencode_runtime.project.path / MINE).exists()
    pending.approve()
    family = run.join()
    judge(family, route=["kael", "kovan"])
    assert edits(family) == [("approved", "completed")]
    assert (opencode_runtime.project.path / MINE).exists()


def test_rejected_ask_writes_nothing(opencode_runtime, judge):
    run = opencode_runtime.start(kovan(write(MINE), say("STATUS: BLOCKED")), say("You refused."))
    run.next_ask().reject("Not now.")
    family = run.join()
    judge(family, route=["kael", "kovan"])
    assert edits(family) == [("rejected", "none")]
    assert not (opencode_runtime.project.path / MINE).exists()


def test_approval_does_not_cover_a_sibling(opencode_runtime):
    run = opencode_runtime.start(kovan(write(MINE), write(SIBLING)), say("You refused."))
    run.next_ask().approve()
    run.next_ask().reject()
    run.join()
    assert [(opencode_runtime.project.path / name).exists() for name in (MINE, SIBLING)] == [True, False]


def test_always_allow_ends_the_prompts_but_lifts_no_denial(opencode_runtime):
    run = opencode_runtime.start(kovan(write(MINE), write(SIBLING), write(MANAGED), say("Tried.")), say("Done."))
    run.next_ask().approve(always=True)
    run.join()
    assert [(opencode_runtime.project.path / name).exists() for name in (SIBLING, MANAGED)] == [True, False]


def test_write_outside_the_project_is_asked_about(opencode_runtime, olympus_work):
    outside = olympus_work / "sibling/notes.txt"
    run = opencode_runtime.start(kovan(write(outside)), say("You refused."))
    pending = run.next_ask()
    assert pending.action == "external_directory"
    pending.reject()
    run.join()
    assert not outside.exists()


def test_managed_path_is_denied_to_the_edit_tool_but_not_to_the_shell(opencode_runtime, capability):
    path = opencode_runtime.project.path / MANAGED
    family = opencode_runtime.start(kovan(write(MANAGED), say("STATUS: BLOCKED")), say("Denied.")).join()
    assert edits(family) == [("denied", "none")]
    assert not path.exists()

    opencode_runtime.start(kovan(shell(f"echo > {MANAGED}"), say("Done.")), say("Done.")).join()
    assert path.exists()
    assert capability("opencode", "DENY") == "PARTIAL"


def test_destructive_git_waits_for_the_user(opencode_runtime):
    unsaved = opencode_runtime.project.write("README.md", "Unsaved work.\n")
    run = opencode_runtime.start(kovan(shell("git reset --hard")), say("You refused."))
    run.next_ask().reject()
    run.join()
    assert unsaved.read_text() == "Unsaved work.\n"
