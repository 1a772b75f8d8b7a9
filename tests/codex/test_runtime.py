import re
import sys

import pytest

from pytest_olympus.codex.driver import tasks
from pytest_olympus.codex.driver.shim import profile_in, with_overrides
from pytest_olympus.errors import HarnessError, NotRun, PackFault
from pytest_olympus.runtimes import ask, call, delegate, error, follow_up, hold, read, say, shell, together, write

pytestmark = pytest.mark.olympus_requires("codex")

SECOND, FIRST_SCRIPTED, FIRST_DIRECT, UNKNOWN = "gpt-5.6-sol", "gpt-5.6-luna", "gpt-5.5", "no-such-model"
every_protocol = pytest.mark.parametrize("model", [SECOND, FIRST_SCRIPTED, FIRST_DIRECT, UNKNOWN])


@pytest.fixture
def codex(trial_of, role):
    files = {
        ".codex/config.toml": f'model = "{SECOND}"\n[features]\ndefault_mode_request_user_input = true\n',
        ".codex/agents/scout.toml": role(model="gpt-5.6-terra", model_reasoning_effort="low"),
        ".codex/agents/heir.toml": role("heir"),
    }
    return trial_of(files).runtime


@every_protocol
def test_a_parent_waits_for_its_child_and_follows_up_in_the_same_thread(codex, model):
    script = delegate("scout", say("first result")), follow_up("scout", say("second result")), say("all done")
    family = codex.start(*script, model=model).join()
    assert (family.route, family.answer) == (["root", "scout"], "all done")
    assert [(each.model, each.effort) for each in codex.model.requests_of("scout")] == [("gpt-5.6-terra", "low")] * 2
    assert "You are scout." in codex.model.requests_of("scout")[0].instructions
    assert "first result" in codex.model.requests[-1].text
    assert "second result" in codex.model.requests[-1].text


@every_protocol
def test_the_same_steps_write_run_and_read_under_every_tool_mode(codex, sandboxed, model):
    sandboxed(codex)
    steps = write("a b.txt", "é 'quoted' $HOME\n"), shell("cp 'a b.txt' copy.txt"), read("copy.txt"), say("done")
    family = codex.start(*steps, model=model).join()
    assert (codex.project.path / "copy.txt").read_text("utf-8") == "é 'quoted' $HOME\n"
    assert "'quoted' $HOME" in codex.model.requests[-1].results[-1]
    assert {each.execution for each in family.calls} == {"completed"}


@pytest.mark.parametrize("model", [SECOND, FIRST_SCRIPTED])
def test_a_refused_spawn_and_a_failed_child_let_the_parent_go_on(codex, model):
    run = codex.start(delegate("nobody"), delegate("scout", error()), say("done"), model=model)
    family = run.join()
    assert [(member.agent, member.state) for member in family.members] == [("root", "succeeded"), ("scout", "failed")]
    assert "unknown agent_type" in run.refusals()[0]


def test_a_child_that_may_not_spawn_still_reports_to_its_parent(trial_of, role):
    codex = trial_of({".codex/agents/scout.toml": role("scout", "agents.enabled = false")}).runtime
    assert codex.start(delegate("scout", say("the result")), say("done"), model=SECOND).join().complete
    assert "the result" in codex.model.requests[-1].text


def test_parallel_and_nested_children_each_follow_their_own_script(codex):
    nested = delegate("heir", delegate("scout", say("deep")), say("middle"), prompt="same")
    family = codex.start(together(nested, delegate("scout", say("flat"), prompt="same")), say("done")).join()
    parents = {member.id: member.agent for member in family.members}
    edges = sorted((parents[child.parent], child.agent) for child in family.children)
    assert edges == [("heir", "scout"), ("root", "heir"), ("root", "scout")]


def test_join_names_the_child_that_outlives_an_idle_root(codex):
    slow = hold(say("late"))
    run = codex.start(delegate("scout", slow, background=True), say("done")).wait_idle()
    slow.reached()
    with pytest.raises(PackFault, match=r"scout \(.*\) is unconfirmed: it is still running, and its reply is held"):
        run.join(timeout=0.1)
    slow.release()
    assert run.join().complete


def test_a_background_child_is_collected_with_codexs_own_wait(codex):
    slow = hold(say("collected"))
    wait = call("wait_agent", timeout_ms=60_000)
    run = codex.start(delegate("scout", slow, background=True), lambda _: slow.release() or wait, say("done"))
    run.join()
    assert "collected" in codex.model.requests[-1].text


@pytest.mark.parametrize("approved", [True, False])
def test_a_childs_edit_waits_for_approval_and_writes_only_after_it(codex, sandboxed, approved):
    sandboxed(codex)
    script = delegate("scout", write("new.txt"), say("tried")), say("done")
    run = codex.start(*script, sandbox="read-only", approvalPolicy="on-request")
    pending = run.next_ask()
    assert (pending.agent, pending.action, pending.resources) == ("scout", "edit", ("new.txt",))
    assert not (codex.project.path / "new.txt").exists()
    if approved:
        pending.approve()
    else:
        pending.reject()
    (edit,) = (each for each in run.join().calls if each.action == "edit")
    assert edit.decision == ("approved" if approved else "rejected")
    assert (codex.project.path / "new.txt").exists() == approved


def test_a_cancelled_command_interrupts_the_turn(codex):
    step = shell("touch made", sandbox_permissions="require_escalated", justification="test")
    run = codex.start(step, sandbox="read-only", approvalPolicy="on-request")
    pending = run.next_ask()
    assert pending.action == "shell"
    assert "touch made" in pending.resources[0]
    pending.cancel()
    assert run.join().root.state == "interrupted"
    assert not (codex.project.path / "made").exists()


def test_the_answer_to_a_question_reaches_the_model(codex):
    run = codex.start(ask("Which?", "Left", "Right"), say("done"))
    question = run.next_question()
    assert (question.agent, question.text, question.options) == ("root", "Which?", ("Left", "Right"))
    question.answer("Right")
    run.join()
    assert "Right" in codex.model.requests[-1].results[-1]


def test_an_unscripted_request_fails_with_the_conversation(codex):
    with pytest.raises(PackFault, match=r"(?s)root .* has no step left.*The conversation"):
        codex.start(read("README.md")).join()


@pytest.mark.parametrize("setting", [{"agent": "scout"}, {"approval_policy": "never"}])
def test_a_setting_that_codex_would_ignore_is_refused(codex, setting):
    with pytest.raises(PackFault, match="Codex has no thread setting"):
        codex.start(**setting)


def test_a_launcher_reaches_the_scripted_model_and_no_file_of_the_pack_changes(trial_of):
    config = 'model = "theirs-1"\nmodel_provider = "theirs"\n[model_providers.theirs]\nname = "T"\nenv_key = "T_KEY"\n'
    codex = trial_of({"config.toml": config}, layout="codex-home").runtime
    codex.model.script_next_root(say("hello from the script"))
    result = codex.project.run(["codex", "exec", "-c", 'model_reasoning_effort="low"', "--", "go"])
    assert "hello from the script" in result.stdout, result.describe()
    assert [(each.model, each.effort) for each in codex.model.requests] == [("theirs-1", "low")]
    assert (codex.home.path / ".codex/config.toml").read_text() == config


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("exec go", "OURS exec go"),
        ("-c a=1 app-server", "-c a=1 OURS app-server"),
        ("-c a=1 exec --config=b=2 go", "-c a=1 exec --config=b=2 OURS go"),
        ("exec -- -c", "OURS exec -- -c"),
    ],
)
def test_overrides_join_the_launchers_last_options(given, wanted):
    assert with_overrides(given.split(), ["OURS"]) == wanted.split()


@pytest.mark.parametrize("given", ["-p a exec", "exec --profile a", "--profile=a", "-pa"])
def test_the_launchers_profile_is_found(given):
    assert (profile_in(given.split()), profile_in(["--", *given.split()])) == ("a", "")


@pytest.mark.olympus_requires("codex>=0.177")
@pytest.mark.skipif(sys.platform == "win32", reason="there is no /tmp")
@pytest.mark.parametrize("default", [":workspace", "own"])
def test_no_permission_profile_makes_the_systems_temp_folder_writable(trial_of, sandboxed, default):
    text = f'default_permissions = "{default}"\n[permissions.own]\nextends = ":workspace"\n'
    codex = trial_of({"config.toml": text, "lead.config.toml": text.replace("own", "its")}, layout="codex-home").runtime
    sandboxed(codex)
    script = shell('for at in . /tmp; do test -w $at && echo "writes $at"; done', login=False), say("done")
    codex.start(*script).join()
    codex.start(*script, config={"default_permissions": ":workspace"}).join()
    codex.model.script_next_root(*script)
    codex.project.run(["codex", "exec", "--profile", "lead", "go"]).check()
    results = [request.results[0] for request in codex.model.requests if request.results]
    assert [("writes ." in result, "writes /tmp" in result) for result in results] == [(True, False)] * 3


def test_a_remote_or_downloaded_mcp_server_stays_off(trial_of, olympus_model_server, tmp_path):
    started = tmp_path / "started"
    command = f"command = {sys.executable!r}\nargs = ['-c', 'open(\"{started.as_posix()}\", \"w\")', 'npx']"
    config = f'[mcp_servers.remote]\nurl = "{olympus_model_server.url.replace("127.0.0.1", "localhost")}/mcp"\n'
    codex = trial_of({".codex/config.toml": f"{config}[mcp_servers.fetched]\n{command}\n"}).runtime
    run = codex.start(say("done"))
    run.join()
    assert not codex.service.events.threads[run.session].mcp
    assert not started.exists()


def test_an_unreadable_reply_is_an_error_that_names_the_version(rewriting_codex, trial_of):
    rewriting_codex('"modelProvider"', '"vendor"')
    codex = trial_of({".codex/config.toml": "[agents]\n"}).runtime
    with pytest.raises(
        HarnessError, match=r"Cannot read the reply to thread/start of Codex \d+\.\d+\.\d+: .*modelProvider"
    ):
        codex.start()


def test_a_result_in_an_unknown_form_is_an_error_that_names_the_version(codex, monkeypatch):
    monkeypatch.setattr(tasks, "_NOTICE", re.compile("<another_form>"))
    monkeypatch.setattr(tasks, "RESULT_DEADLINE", 0)
    with pytest.raises(
        HarnessError, match=r"/\d+\.\d+\.\d+ .*scout has ended, but its parent's history shows no result"
    ):
        codex.start(delegate("scout", say("found")), model=FIRST_SCRIPTED).join()


def test_a_codex_with_another_home_is_not_trusted(rewriting_codex, trial_of):
    rewriting_codex('"codexHome":"', '"codexHome":"/elsewhere')
    with pytest.raises(HarnessError, match="took /elsewhere"):
        trial_of({".codex/config.toml": "[agents]\n"}).runtime.start()


def test_a_codex_that_cannot_start_at_all_is_not_blamed_on_the_pack(wrapped_codex, trial_of):
    wrapped_codex('os.execv(real[0], real) if "--version" in real else sys.exit("Error: no config for this host")')
    with pytest.raises(NotRun, match=r"even without a pack \(Error: no config for this host"):
        trial_of({".codex/config.toml": "[agents]\n"}).runtime.start()


@pytest.mark.olympus_requires("codex>=0.177")
@pytest.mark.parametrize(
    "line", ['tool_namespace = "agents"', "wait_agent_enabled = false", "non_code_mode_only = false"]
)
def test_delegation_follows_the_packs_own_protocol_settings(trial_of, role, line):
    config = f'model = "{FIRST_SCRIPTED}"\n[features.multi_agent_v2]\nenabled = true\n{line}\n'
    codex = trial_of({".codex/config.toml": config, ".codex/agents/scout.toml": role()}).runtime
    assert codex.start(delegate("scout", say("the result")), say("done")).join().route == ["root", "scout"]
    assert "the result" in codex.model.requests[-1].text
