"""The steps that name what they call, on both real runtimes."""

import json
import sys

import pytest

from pytest_olympus.errors import PackFault
from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.pack.reader import read_pack
from pytest_olympus.runtimes import call, delegate, even_if_not_offered, mcp, say, shell, skill, write
from pytest_olympus.sandbox.folders import write_file
from tests.mcp_stub import mcp_server

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the hook is a command of a POSIX shell")

SERVER = mcp_server("look-up", "close")
PLUGIN = """export default { id: "guard", async setup(ctx) {
  await ctx.tool.hook("execute.before", (c) => { if (JSON.stringify(c).includes("vault")) throw new Error("No.") })
  await ctx.tool.hook("execute.after", (c) => { if (JSON.stringify(c).includes("late")) throw new Error("No.") })
} }"""
GUARD = {"type": "command", "command": "if grep -q vault; then echo No. >&2; exit 2; fi"}
OPENCODE = {
    "permissions": [{"action": "help-desk_close", "resource": "*", "effect": "deny"}],
    "mcp": {"servers": {"help-desk": {"type": "local", "command": [sys.executable, "-c", SERVER]}}},
}
CODEX = f"""sandbox_mode = "workspace-write"
[mcp_servers.help-desk]
command = {json.dumps(sys.executable)}
args = {json.dumps(["-c", SERVER])}
disabled_tools = ["close"]
"""


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    source = tmp_path_factory.mktemp("pack")
    files = {
        ".agents/skills/sort/SKILL.md": "---\nname: sort\ndescription: Sorts imports.\n---\nShortest first.\n",
        ".codex/config.toml": CODEX,
        ".codex/hooks.json": json.dumps({"hooks": {"PreToolUse": [{"hooks": [GUARD]}]}}),
        ".opencode/opencode.json": json.dumps(OPENCODE),
        ".opencode/plugins/guard.ts": PLUGIN,
    }
    for name, text in files.items():
        write_file(source, name, text)
    return read_pack(find_setup(source, source))


def fates(family):
    return [(each.decision, each.execution) for each in family.calls]


@pytest.mark.parametrize("name", ["opencode", "codex"])
def test_a_step_reaches_its_skill_or_tool_or_is_denied_or_fails_the_test(name, request, scripted_model):
    runtime = request.getfixturevalue(f"{name}_runtime")
    run = runtime.start(skill("sort"), mcp("help-desk", "look-up", id=7), say("done"))
    run.answering(lambda ask: ask.approve()).join()
    loaded, found = scripted_model.requests[-1].results
    assert "Shortest first." in loaded
    assert "a note" in found

    closing = even_if_not_offered(mcp("help-desk", "close"))
    blocked = [closing, shell("touch vault"), write("vault"), delegate("general", prompt="Open the vault.")]
    assert fates(runtime.start(*blocked, say("done")).join()) == [("denied", "none")] * 4

    for misspelt in (call("serch"), mcp("help-desk", "lookup"), skill("srot")):
        with pytest.raises(PackFault, match="even_if_not_offered"):
            runtime.start(misspelt).join()


def test_a_plugin_that_objects_after_a_call_has_not_denied_it(opencode_runtime):
    family = opencode_runtime.start(write("late"), shell("touch later"), say("done")).join()
    assert fates(family) == [("unknown", "failed")] * 2


@pytest.mark.parametrize("model", ["gpt-6.1-sol", "gpt-5.5"])
def test_codex_asks_before_an_mcp_call(codex_runtime, model):
    look_up = mcp("help-desk", "look-up")
    run = codex_runtime.start(look_up, say("done"), model=model)
    ask = run.next_ask()
    assert (ask.action, ask.resources) == ("mcp", ("help-desk.look-up",))
    ask.reject()
    assert fates(run.join()) == [("rejected", "none")]
    never = codex_runtime.start(look_up, shell("touch vault"), say("done"), model=model, approvalPolicy="never")
    assert fates(never.join()) == [("denied", "none")] * 2


@pytest.mark.parametrize("name", ["opencode", "codex"])
def test_a_launchers_session_can_be_joined(name, request, scripted_model):
    runtime = request.getfixturevalue(f"{name}_runtime")
    launched = scripted_model.script_next_root(shell("touch vault"), say("refused"))
    with pytest.raises(PackFault, match="No new root session"):
        launched.join(timeout=0)
    argv = ["codex", "exec", "Go."] if name == "codex" else ["opencode", "run", "--server", runtime.url, "Go."]
    runtime.project.run(argv, env=runtime.env).check()
    family = launched.join()
    assert (family.answer, fates(family)) == ("refused", [("denied", "none")])
