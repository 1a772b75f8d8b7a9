"""The proofs against a runtime that makes something else of a pack than our reader does."""

import json

import pytest

from pytest_olympus.errors import NotRun
from pytest_olympus.opencode.checks import loading, parts, permissions, running
from pytest_olympus.opencode.checks.context import OpenCodeContext

pytestmark = pytest.mark.olympus_requires("opencode>=2.2")


@pytest.fixture
def trial_of(opencode_runtime):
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


def test_lost_rules_and_models_show_in_every_proof(trial_of):
    bare = "---\nmode: %s\n---\nOther words.\n"
    loaded = {".opencode/agents/lead.md": bare % "primary", ".opencode/agents/worker.md": bare % "all"}
    context = trial_of({}, loaded | {"opencode.json": "{}"})
    differences = text(loading.agent(context, "worker"))
    for lost in ("with mode 'all', not 'subagent'", "without its model", "without its prompt", "its permission rule"):
        assert lost in differences
    assert "[opencode-loaded-otherwise]" in differences
    assert "is 'build', not 'lead'" in text(loading.roster(context))
    assert "not on gpt-6.1-sol#high" in text(running.agent(context, "lead"))
    assert "'lead' started 'keeper'" in text(running.delegation(context, "lead"))
    assert "wrote locked/olympus-probe, despite the rule" in text(permissions.edits(context, "worker"))
    assert not list((context.runtime.project.path / "locked").iterdir())


def test_a_command_or_a_skill_that_goes_astray_is_found(trial_of):
    skill = "---\ndescription: d\n%s---\nPut things away.\n"
    declared = {".opencode/commands/ask.md": "Say this.\n", ".opencode/skills/tidy/SKILL.md": skill % ""}
    loaded = {
        ".opencode/commands/keep.md": "Look after $ARGUMENTS\n",
        ".opencode/commands/ask.md": "Something else.\n",
        ".opencode/skills/tidy/SKILL.md": skill % "disable-model-invocation: true\n",
        ".opencode/skills/gone/SKILL.md": "",
    }
    context = trial_of(declared | {".opencode/skills/gone/SKILL.md": skill % ""}, loaded)
    assert "/keep did not reach 'keeper' in a child" in text(running.command(context, "keep"))
    assert "ran /ask without its text" in text(running.command(context, "ask"))
    assert "does not offer the skill 'tidy'" in text(parts.skill(context, "tidy"))
    assert "did not load the skill 'gone'" in text(parts.skill(context, "gone"))


def test_an_agent_is_reached_by_a_chain_or_a_command_or_else_is_not_run(trial_of, packs):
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
    context = trial_of(files, {})
    assert context.run_as("deep").route == ["lead", "worker", "deep"]
    assert context.run_as("keeper").member("keeper").entry == "command"
    assert list(running.delegation(context, "worker")) == []
    with pytest.raises(NotRun, match="No agent may delegate to 'island'"):
        list(running.agent(context, "island"))


def test_an_mcp_server_whose_tools_every_agent_is_denied_is_found(trial_of, packs):
    denied = [{"action": "notes_*", "resource": "*", "effect": "deny"}]
    config = {"mcp": {"servers": {"notes": packs.mcp("find")}}, "permissions": denied}
    context = trial_of({"opencode.json": json.dumps(config)}, {})
    assert "connects, but no agent is offered a tool of it" in text(parts.mcp_server(context, "notes"))


def test_a_ui_plugin_that_crashes_as_it_draws_is_found_and_hides_the_fate_of_others(trial_of, packs):
    files = {
        ".opencode/plugins/crashes/tui.tsx": packs.status_line.replace("names(props", "absent(props"),
        ".opencode/plugins/quiet/tui.tsx": 'export default { id: "quiet", setup() {} }',
    }
    context = trial_of(files, {})
    crashes, quiet = context.declared.plugins
    assert "status crashed in slot" in text(parts.plugin(context, crashes))
    with pytest.raises(NotRun, match="would hide"):
        list(parts.plugin(context, quiet))
