"""What belongs to the machine neither reaches the model nor is charged to the pack."""

import json
import re
import sys

import pytest

from pytest_olympus.codex.checks import limits, loading, parts, routes
from pytest_olympus.codex.driver import host
from pytest_olympus.errors import HarnessError, NotRun
from pytest_olympus.runtimes import delegate, say
from pytest_olympus.sandbox.folders import write_file

pytestmark = pytest.mark.olympus_requires("codex>=0.177")

CONFIG = ".codex/config.toml"
PYTHON = json.dumps(sys.executable)


def skill(name, description):
    return f"---\nname: {name}\ndescription: {description}\n---\nThe text of {description}\n"


def test_a_codex_that_ignores_our_home_gets_the_packs_skills_and_not_the_users(
    trial_of, wrapped_codex, role, tmp_path, monkeypatch
):
    for name in ("tidy", "diary"):
        write_file(tmp_path, f"user/.agents/skills/{name}/SKILL.md", skill(name, "Private."))
    wrapped_codex(f"os.execve(real[0], real, os.environ | {{'HOME': {str(tmp_path / 'user')!r}}})")
    monkeypatch.setattr(host, "IS_WINDOWS", True)
    name, text = ".agents/skills/tidy/SKILL.md", skill("tidy", "Shipped.")
    context = trial_of({name: text, ".codex/agents/scout.toml": role()}, installed={name: None})
    context.runtime.home.write(name, text)
    assert list(parts.judge_skill(context, "tidy")) == []
    context.runtime.start(delegate("scout", say("found")), say("done")).join()
    context.runtime.model.script_next_root(say("done"))
    context.runtime.project.run(["codex", "exec", "Look."]).check()
    sent = [request.text for request in context.runtime.model.requests]
    assert "The text of Shipped." in sent[0]
    assert not any("Private." in text or "diary" in text for text in sent)


def test_without_its_windows_sandbox_codex_gives_no_verdict_on_writes(trial_of, rewriting_codex, monkeypatch):
    rewriting_codex('"type":"workspaceWrite"', '"type":"readOnly"')
    monkeypatch.setattr(host, "IS_WINDOWS", True)
    context = trial_of({CONFIG: 'sandbox_mode = "workspace-write"\n'})
    with pytest.raises(NotRun, match="no Windows sandbox"):
        list(limits.judge_root_sandbox(context))
    with pytest.raises(NotRun, match="turns workspace-write into read-only"):
        context.runtime.start(sandbox="workspace-write")


def test_a_server_that_lacks_a_variable_or_a_program_is_not_run_and_one_that_crashes_fails(trial_of):
    config = f"""
        mcp_servers.keyed = {{command = {PYTHON}, args = ["crash.py"], env_vars = ["API_TOKEN"]}}
        mcp_servers.foreign = {{command = "no-such-program"}}
        mcp_servers.broken = {{command = {PYTHON}, args = ["crash.py"]}}
    """
    context = trial_of({CONFIG: config, "crash.py": "raise SystemExit(1)\n"})
    with pytest.raises(NotRun, match=r"mcp_env: \{API_TOKEN"):
        list(parts.judge_mcp_server(context, "keyed"))
    with pytest.raises(NotRun, match="no-such-program, which is not on PATH"):
        list(parts.judge_mcp_server(context, "foreign"))
    assert [each.code for each in parts.judge_mcp_server(context, "broken")] == ["codex-mcp-failed"]


def test_a_required_server_that_the_machine_cannot_start_is_no_fault_of_the_config(trial_of):
    context = trial_of({CONFIG: 'mcp_servers.foreign = {command = "no-such-program", required = true}\n'})
    with pytest.raises(NotRun, match="no-such-program"):
        list(loading.judge_config(context))


def test_a_codex_that_starts_no_thread_for_anyone_is_not_the_packs_fault(trial_of, rewriting_codex):
    rewriting_codex('"result":{"thread":', '"error":{"message":"sign in first","thread":')
    with pytest.raises(HarnessError, match="refused thread/start: sign in first"):
        list(loading.judge_config(trial_of({CONFIG: "[agents]\n"})))


def test_a_turn_that_ends_in_a_way_that_we_do_not_know_is_an_error(trial_of, rewriting_codex):
    rewriting_codex('"status":"completed"', '"status":"parked"')
    with pytest.raises(HarnessError, match=r"Cannot read a message .*parked"):
        trial_of({CONFIG: "[agents]\n"}).runtime.start(say("done")).join()


def test_a_list_of_roles_or_a_spawn_in_another_form_is_an_error(trial_of, role, monkeypatch):
    context = trial_of({".codex/agents/scout.toml": role()})
    monkeypatch.setattr(loading, "_LISTED", re.compile("(another) (form)"))
    with pytest.raises(HarnessError, match="Cannot read the list of roles"):
        loading.listed_roles(context.runtime)
    monkeypatch.setattr(context, "spawn", lambda name: context.start(delegate(name, retired=True), say("done")))
    with pytest.raises(HarnessError, match="did not understand our spawn"):
        routes.prove_role(context, "scout")
