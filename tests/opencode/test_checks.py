"""The checks against a runtime that makes something else of a pack than our reader does."""

import json

import pytest

from pytest_olympus.errors import HarnessError, NotRun
from pytest_olympus.opencode.checks import loading, mcp, parts, permissions, running
from pytest_olympus.opencode.checks.context import OpenCodeContext
from pytest_olympus.runtimes import call, say

pytestmark = pytest.mark.olympus_requires("opencode>=2.2")


@pytest.fixture
def context_of(opencode_runtime):
    """The reader sees the `declared` files, and then OpenCode is given the `loaded` ones."""

    def make(declared, loaded):
        for name, text in declared.items():
            opencode_runtime.project.write(name, text)
        pack = opencode_runtime.installation.pack
        for name, text in loaded.items():
            opencode_runtime.project.write(name, text)
        return OpenCodeContext(pack, opencode_runtime)

    return make


def text(findings):
    return "\n".join(map(str, findings))


def test_lost_rules_and_models_show_in_every_check(context_of):
    bare = "---\nmode: %s\n---\nOther words.\n"
    loaded = {".opencode/agents/lead.md": bare % "primary", ".opencode/agents/worker.md": bare % "all"}
    context = context_of({}, loaded | {"opencode.json": "{}"})
    differences = text(loading.agent(context, "worker"))
    for lost in ("with mode 'all', not 'subagent'", "without its model", "without its prompt", "its permission rule"):
        assert lost in differences
    assert "[opencode-loaded-otherwise]" in differences
    assert "is 'build', not 'lead'" in text(loading.roster(context))
    assert "not on gpt-6.1-sol#high" in text(running.agent(context, "lead"))
    assert "'lead' started 'keeper'" in text(running.delegation(context, "lead"))
    assert "wrote locked/olympus-probe, despite the rule" in text(permissions.edits(context, "worker"))
    assert not list((context.runtime.project.path / "locked").iterdir())


def test_a_command_or_a_skill_that_goes_astray_is_found(context_of):
    skill = "---\ndescription: d\n%s---\nPut things away.\n"
    declared = {".opencode/commands/ask.md": "Say this.\n", ".opencode/skills/tidy/SKILL.md": skill % ""}
    loaded = {
        ".opencode/commands/keep.md": "Look after $ARGUMENTS\n",
        ".opencode/commands/ask.md": "Something else.\n",
        ".opencode/skills/tidy/SKILL.md": skill % "disable-model-invocation: true\n",
        ".opencode/skills/gone/SKILL.md": "",
    }
    context = context_of(declared | {".opencode/skills/gone/SKILL.md": skill % ""}, loaded)
    assert "/keep did not reach 'keeper' in a child" in text(running.command(context, "keep"))
    assert "ran /ask without its text" in text(running.command(context, "ask"))
    assert "does not offer the skill 'tidy'" in text(parts.skill(context, "tidy"))
    assert "did not load the skill 'gone'" in text(parts.skill(context, "gone"))


def test_an_agent_is_reached_by_a_chain_or_a_command_or_else_is_not_run(context_of, packs):
    config = {
        "default_agent": "lead",
        "permissions": [{"action": "subagent", "resource": "*", "effect": "deny"}],
        "experimental": {"subagent_depth": 2},
    }
    files = {
        "opencode.json": json.dumps(config),
        ".opencode/agents/worker.md": packs.agent("subagent", "openai/gpt-6-luna", ("subagent", "deep", "allow")),
        ".opencode/agents/deep.md": packs.agent("subagent"),
        ".opencode/agents/island.md": packs.agent("subagent"),
    }
    context = context_of(files, {})
    assert context.run_as("deep").route == ["lead", "worker", "deep"]
    assert context.run_as("keeper").member("keeper").entry == "command"
    assert list(running.delegation(context, "worker")) == []
    with pytest.raises(NotRun, match="No agent may delegate to 'island'"):
        list(running.agent(context, "island"))


def test_an_mcp_server_whose_tools_every_agent_is_denied_is_found(context_of, packs):
    denied = [{"action": "notes_*", "resource": "*", "effect": "deny"}]
    config = {"mcp": {"servers": {"notes": packs.mcp("find")}}, "permissions": denied}
    context = context_of({"opencode.json": json.dumps(config)}, {})
    assert "connects, but no agent is offered a tool of it" in text(mcp.server(context, "notes"))


def test_a_ui_plugin_that_crashes_as_it_draws_is_found_and_hides_the_fate_of_others(context_of, packs):
    files = {
        ".opencode/plugins/crashes/tui.tsx": packs.status_line.replace("names(props", "absent(props"),
        ".opencode/plugins/quiet/tui.tsx": 'export default { id: "quiet", setup() {} }',
    }
    context = context_of(files, {})
    crashes, quiet = context.declared.plugins
    assert "status crashed in slot" in text(parts.plugin(context, crashes))
    with pytest.raises(NotRun, match="would hide"):
        list(parts.plugin(context, quiet))


def test_an_mcp_server_is_blamed_only_for_what_is_the_packs(context_of, packs):
    slow = packs.mcp("find", timeout={"startup": 1})
    servers = {
        "token": {"type": "local", "command": ["sh", "-c", "exit 1"], "environment": {"KEY": "{env:API_TOKEN}"}},
        "program": {"type": "local", "command": ["no-such-program"]},
        "missing": {"type": "local", "command": ["sh", "tools/absent.sh"], "environment": {"KEY": "{env:API_TOKEN}"}},
        "crashes": {"type": "local", "command": ["sh", "-c", "exit 1"]},
        "joined": {"type": "local", "command": ["sh server.sh"]},
    }
    context = context_of({"opencode.json": json.dumps({"mcp": {"servers": servers | {"slow": slow}}})}, {})
    with pytest.raises(NotRun, match=r"needs API_TOKEN.*mcp_env"):
        list(mcp.server(context, "token"))
    with pytest.raises(NotRun, match="needs no-such-program, which is not on PATH"):
        list(mcp.server(context, "program"))
    for name in ("missing", "crashes"):
        assert f"{name!r} is failed" in text(mcp.server(context, name))
    assert "each argument as an item of its own" in text(mcp.server(context, "joined"))
    assert list(mcp.server(context, "slow")) == []


def test_what_either_side_does_not_understand_is_an_error_and_no_finding(context_of, monkeypatch):
    context = context_of({}, {})
    with pytest.raises(HarnessError, match="does not understand our call of `read`"):
        context.run_as("lead", call("read", file="README.md"))
    run = context.runtime.start(say("done"))
    run.join()
    (export,) = run.exports()
    export["messages"].append({"type": "novelty", "time": {"created": 0}})
    monkeypatch.setattr(run, "_export", lambda _: export)
    with pytest.raises(HarnessError, match=r"Cannot read what OpenCode .* 'novelty'"):
        run.join()
