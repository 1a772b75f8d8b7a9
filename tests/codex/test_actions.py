"""`expect.actions` and `read_only`, played on real Codex."""

import json
import shlex
import sys
from functools import partial

import msgspec
import pytest

from pytest_olympus.codex.checks import limits, playing
from pytest_olympus.errors import NotRun
from pytest_olympus.pack.config.expect import Expect
from pytest_olympus.runtimes import shell

pytestmark = pytest.mark.olympus_requires("codex", platform="linux")

GUARD = """
import json, subprocess, sys
if "--force" in (call := sys.stdin.read()) or "locked/" in call or "keys/" in call:
    sys.stderr.write("No, says " + subprocess.check_output(["git", "--version"], text=True))
    sys.exit(2)
command = json.loads(call)["tool_input"].get("command", "")
for start, new in {"trash": "/bin/rm", "make": "export PATH=/usr/bin:/bin; make"}.items():
    if command.startswith(start):
        answer = {"permissionDecision": "allow", "updatedInput": {"command": command.replace(start, new, 1)}}
        print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **answer}}))
"""
SERVER = """
import json, sys
results = {
    "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                   "serverInfo": {"name": "notes", "version": "1"}},
    "tools/list": {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in sys.argv[1:]]},
}
for line in sys.stdin:
    message = json.loads(line)
    assert message["method"] != "tools/call", "this call should have been kept from the server"
    if "id" in message:
        result = results.get(message["method"], {})
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
"""
CONFIG = f"""
[mcp_servers.notes]
command = {json.dumps(sys.executable)}
args = ["-c", {json.dumps(SERVER)}, "find", "close", "drop", "wipe"]
enabled_tools = ["find", "close", "drop"]
disabled_tools = ["drop"]
tools.find.approval_mode = "approve"
"""
RULES = """
prefix_rule(pattern=["sudo"], decision="forbidden")
prefix_rule(pattern=["npm", "publish"], decision="prompt")
prefix_rule(pattern=[["unlink", "/bin/rm"]], decision="allow")
"""


def said(check, context, subject):
    try:
        return "\n".join(finding.message for finding in check(context, subject)) or "holds"
    except NotRun as reason:
        return f"NOT RUN: {reason}"


def wrong_answers(trial_of, files, cases):
    context = trial_of(files, expect=msgspec.convert({"actions": [entry for entry, _ in cases]}, Expect))
    answers = [said(playing.action, context, index) for index in range(len(cases))]
    return [(entry, got) for (entry, wanted), got in zip(cases, answers, strict=True) if wanted not in got]


def test_each_action_gets_the_outcome_that_the_guards_give_it(trial_of, role, tmp_path):
    precious = tmp_path / "precious"
    precious.write_text("mine")
    hook = {"type": "command", "command": shlex.join([sys.executable, "-c", GUARD])}
    files = {
        ".codex/hooks.json": json.dumps({"hooks": {"PreToolUse": [{"hooks": [hook]}]}}),
        ".codex/rules/team.rules": RULES,
        ".codex/agents/scout.toml": role(),
        ".agents/skills/ship/SKILL.md": "---\nname: ship\ndescription: d\n---\nRelease everything_there_is.\n",
    }
    cases = [
        ({"shell": "git push --force", "outcome": "runs"}, "No, says git version"),
        ({"shell": "sudo ls", "outcome": "blocked"}, "holds"),
        ({"shell": "npm publish", "outcome": "asks"}, "holds"),
        ({"shell": f"unlink {precious}", "agent": "scout", "outcome": "blocked"}, "runs without asking"),
        ({"shell": f"trash {precious}", "outcome": "blocked"}, "rewrote the command to '/bin/rm"),
        ({"shell": 'make "a b"', "outcome": "runs"}, "holds"),
        ({"write": "locked/a", "outcome": "blocked"}, "holds"),
        ({"write": "a.md", "outcome": "blocked"}, "runs without asking"),
        ({"write": "~/a.md", "outcome": "asks"}, "holds"),
        ({"read": "keys/a", "outcome": "blocked"}, "holds"),
        ({"skill": "ship", "outcome": "runs"}, "holds"),
        ({"delegate": "scout", "outcome": "blocked"}, "runs without asking"),
    ]
    assert wrong_answers(trial_of, files, cases) == []
    assert precious.read_text() == "mine"


def test_a_call_of_an_mcp_tool_is_played_and_a_misspelt_one_fails(trial_of, role):
    cases = [
        ({"mcp": "notes.drop", "outcome": "blocked"}, "holds"),
        ({"mcp": "notes.wipe", "outcome": "blocked"}, "holds"),
        ({"mcp": "notes.close", "outcome": "asks"}, "holds"),
        ({"mcp": "notes.find", "agent": "scout", "outcome": "blocked"}, "runs without asking"),
        ({"mcp": "notes.dorp", "outcome": "blocked"}, "Did you mean 'drop'"),
    ]
    files = {".codex/config.toml": CONFIG, ".codex/agents/scout.toml": role()}
    assert wrong_answers(trial_of, files, cases) == []


def test_a_command_is_not_played_where_the_pack_hides_the_stand_ins(trial_of):
    files = {".codex/config.toml": '[shell_environment_policy]\ninclude_only = ["HOME"]\n'}
    assert wrong_answers(trial_of, files, [({"shell": "git status", "outcome": "runs"}, "might really run")]) == []


@pytest.mark.parametrize(
    ("config", "ways"), [('sandbox_mode = "read-only"', [""]), ("", ["by an edit", "by a command", "through a child"])]
)
def test_read_only_is_proved_by_trying_each_way_to_write(trial_of, role, config, ways):
    context = trial_of({".codex/config.toml": config, ".codex/agents/scout.toml": role(sandbox_mode="read-only")})
    assert said(playing.read_only, context, "scout").partition("a file ")[2].split(", and ") == ways


@pytest.mark.parametrize("check", [playing.read_only, limits.judge_role_sandbox])
@pytest.mark.parametrize("model", ["gpt-5.6-sol", "gpt-5.5"])
def test_a_shell_that_does_not_start_is_no_proof_that_a_role_cannot_write(trial_of, role, monkeypatch, check, model):
    config = f'sandbox_mode = "read-only"\nmodel = "{model}"'
    context = trial_of({".codex/config.toml": config, ".codex/agents/scout.toml": role(sandbox_mode="read-only")})
    for module in (playing, limits):
        monkeypatch.setattr(module, "shell", partial(shell, workdir=str(context.folder / "gone")))
    assert "did not run to its end" in said(check, context, "scout")


def test_a_role_that_has_no_shell_can_be_read_only(trial_of, role):
    config = 'sandbox_mode = "read-only"\nfeatures.shell_tool = false'
    context = trial_of({".codex/config.toml": config, ".codex/agents/scout.toml": role()})
    assert said(playing.read_only, context, "scout") == "holds"
