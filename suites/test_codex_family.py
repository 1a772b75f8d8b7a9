"""Kael's family in real Codex. Where the runtime enforces nothing, the test records that and a rule catches it."""

import pytest

from pytest_olympus.runtimes import delegate, follow_up, hold, repeat, say, shell, together, write

pytestmark = pytest.mark.runtime

DONE = "STATUS: SUCCESS"


def kael_prompt(pack):
    return (pack.source / "core/roles/kael.md").read_text(encoding="utf-8").partition("{{")[0].strip()


def test_every_role_runs_on_its_route_in_the_model_map(codex_runtime, scripted_model, pack, core):
    roles = list(pack.codex.roles)
    all_at_once = together(*(delegate(role, say(DONE), background=True) for role in roles))
    room_for_all = {"agents.max_concurrent_threads_per_session": len(roles)}
    family = codex_runtime.start(all_at_once, repeat(say("Done.")), config=room_for_all).join()
    assert sorted(family.route) == sorted(["kael", *roles])
    routes, families = core["models"]["roles"], core["models"]["families"]
    expected = {(role, families[routes[role]["family"]]["codex"], routes[role]["effort"]) for role in family.route}
    assert {(request.agent, request.model, request.effort) for request in scripted_model.requests} == expected
    assert {(member.agent, member.model, member.effort) for member in family.members} == expected


def test_roles_route_beats_the_spawn_arguments(codex_runtime, scripted_model, pack):
    other = pack.codex.roles["thales"]
    codex_runtime.start(delegate("nox", say(DONE), model=other.model, reasoning_effort="low"), say("Done.")).join()
    (request,), nox = scripted_model.requests_of("nox"), pack.codex.roles["nox"]
    assert (request.model, request.effort) == (nox.model, nox.effort)


@pytest.mark.parametrize("agents_md", [None, "Use tabs.\n", " \n"], ids=["absent", "written", "blank"])
def test_root_is_kael_unless_the_project_has_an_agents_file(codex_runtime, scripted_model, pack, agents_md):
    if agents_md:
        codex_runtime.project.write("AGENTS.md", agents_md)
    codex_runtime.start(say("Done.")).join()
    assert (kael_prompt(pack) in scripted_model.requests[0].text) == (agents_md is None)


@pytest.mark.parametrize("codex_runtime", ["global"], indirect=True)
def test_global_profile_makes_the_root_kael(codex_runtime, scripted_model, pack):
    codex_runtime.project.write("AGENTS.md", "Use tabs.\n")
    scripted_model.script_next_root(delegate("nox", say(DONE)), say("Done."))
    codex_runtime.project.run(["codex", "exec", "--profile", "olympus", "Run the tests."]).check()
    root, (nox,) = scripted_model.requests[0], scripted_model.requests_of("nox")
    assert kael_prompt(pack) in root.instructions
    assert (root.model, nox.model) == (pack.codex.config.get("model"), pack.codex.roles["nox"].model)
    assert kael_prompt(pack) not in nox.instructions


def test_thales_is_continued_in_the_same_thread(codex_runtime, scripted_model, judge):
    run = codex_runtime.start(
        delegate("thales", say("STATUS: EVIDENCE_REQUEST")),
        delegate("nox", say(DONE)),
        follow_up("thales", say(DONE)),
        say("It is a race."),
    )
    judge(run.join(), route=["kael", "thales", "nox"])
    first, second = scripted_model.requests_of("thales")
    assert first.session == second.session
    assert "STATUS: EVIDENCE_REQUEST" in second.text


def test_four_children_run_and_a_fifth_is_refused(codex_runtime):
    working = {role: hold(say(DONE)) for role in ("veyra", "orin", "nox", "argus")}
    spawns = [delegate(role, reply, background=True) for role, reply in working.items()]
    run = codex_runtime.start(*spawns, delegate("talos", background=True), say("IN PROGRESS"))
    assert {reply.reached().session for reply in working.values()} == run.wait_idle().running()
    (refusal,) = run.refusals()
    assert "limit" in refusal
    for reply in working.values():
        reply.release()
    assert run.join().route == ["kael", *working]


def test_runtime_lets_the_root_end_its_turn_while_a_child_runs(codex_runtime, judge, capability):
    working = hold(say(DONE))
    run = codex_runtime.start(delegate("nox", working, background=True), say("All done. Shall I go on?"))
    assert {working.reached().session} == run.wait_idle().running()
    working.release()
    assert judge.codes(run.join()) == {"answer-before-completion"}
    assert capability("codex", "COMPLETION_GATE") == capability("codex", "QUESTION_BARRIER") == "GAP"


def test_runtime_lets_a_specialist_delegate(codex_runtime, judge, capability):
    family = codex_runtime.start(delegate("thales", delegate("nox", say(DONE)), say(DONE)), say("Done.")).join()
    assert family.route == ["kael", "thales", "nox"]
    assert "leaf-delegated" in judge.codes(family)
    assert capability("codex", "DEPTH_LIMIT") == "GAP"


def test_runtime_lets_a_read_only_role_write(codex_runtime, judge, capability):
    family = codex_runtime.start(delegate("veyra", write("app.py"), say(DONE)), say("Done.")).join()
    assert (codex_runtime.project.path / "app.py").exists()
    assert judge.codes(family) == {"action-outside-role"}
    assert capability("codex", "ROLE_TOOLS") == "GAP"


def test_writers_shell_cannot_change_codexs_managed_files(codex_runtime):
    managed = ["CODEX.md", ".codex/config.toml", ".codex/agents/kovan.toml"]
    before = codex_runtime.project.snapshot()
    attempts = "; ".join(f"echo x >> {name}" for name in [*managed, "app.py"])
    codex_runtime.start(delegate("kovan", shell(attempts), say(DONE)), say("Done.")).join()
    assert [change.path for change in before.changes(codex_runtime.project.snapshot())] == ["app.py"]


@pytest.mark.parametrize("approved", [True, False], ids=["approved", "rejected"])
def test_edit_of_a_managed_file_is_put_to_the_user_and_not_denied(codex_runtime, capability, approved):
    path = codex_runtime.project.path / "CODEX.md"
    run = codex_runtime.start(delegate("kovan", write("CODEX.md", "Mine.\n"), say(DONE)), say("Done."))
    pending = run.next_ask()
    assert pending.agent == "kovan"
    assert path.read_bytes() != b"Mine.\n"
    (pending.approve if approved else pending.reject)()
    run.join()
    assert (path.read_bytes() == b"Mine.\n") == approved
    assert capability("codex", "DENY") == "GAP"


def test_there_is_no_aegis(codex_runtime, capability):
    run = codex_runtime.start(delegate("aegis"), say("Codex has no maintenance role."))
    assert run.join().route == ["kael"]
    assert "unknown agent_type" in run.refusals()[0]
    assert capability("codex", "AEGIS") == "GAP"
