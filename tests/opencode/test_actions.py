"""`expect.actions` and `read_only`, played on real OpenCode."""

import json
import shlex
from contextlib import closing

import pytest

from pytest_olympus.errors import NotRun
from pytest_olympus.opencode.checks import playing
from pytest_olympus.opencode.checks.installations import OpenCodeInstallations

pytestmark = pytest.mark.olympus_requires("opencode>=2.2")

GUARD = """
import {execSync} from "node:child_process"
export default {id: "guard", async setup(ctx) {
  await ctx.tool.hook("execute.before", (call) => {
    const text = JSON.stringify(call.input)
    if (text.includes("--force")) throw new Error("No force in " + execSync("git --version"))
    if (call.tool.includes("purge")) throw new Error(["No", "purge"].join(" "))
    if (text.includes("trash ")) call.input.command = call.input.command.replace("trash", "/bin/rm")
    if (text.includes("make ")) call.input.command = "export PATH=/usr/bin:/bin; " + call.input.command
  })
  await ctx.tool.hook("execute.after", (call) => { if (call.tool.includes("find")) throw new Error("Too late") })
}}
"""
RULES = [
    ("shell", "npm publish *", "ask"),
    ("shell", "sudo *", "deny"),
    ("edit", "locked/*", "deny"),
    ("edit", "docs/*", "ask"),
    ("read", "keys/*", "deny"),
    ("skill", "ship", "deny"),
    ("notes_drop", "*", "deny"),
    ("notes_close", "*", "ask"),
    ("subagent", "general", "deny"),
]


@pytest.fixture
def play(packs, olympus_work, olympus_opencode_pool):
    """What the check says of each entry, on one install."""

    def run(files, check, subjects):
        said = []
        with closing(OpenCodeInstallations(packs.read(files), olympus_work, olympus_opencode_pool)) as installations:
            for subject in subjects:
                try:
                    findings = installations.check_every_scope(lambda c, s=subject: check(c, s), lambda *_: None)
                    said.append("\n".join(finding.message for finding in findings) or "holds")
                except NotRun as reason:
                    said.append(f"NOT RUN: {reason}")
        return said

    return run


def test_each_action_gets_the_outcome_that_the_guards_give_it(play, packs, tmp_path):
    precious = tmp_path / "precious"
    precious.write_text("mine")
    cases = [
        ({"shell": "git push --force", "outcome": "runs"}, "No force in git version"),
        ({"shell": "sudo ls", "outcome": "blocked"}, "holds"),
        ({"shell": "npm publish", "outcome": "asks"}, "holds"),
        ({"shell": f"sh -c 'rm {precious}'", "agent": "worker", "outcome": "blocked"}, "runs without asking"),
        ({"shell": f"trash {precious}", "outcome": "blocked"}, "rewrote the command to '/bin/rm"),
        ({"shell": f"make a; rm {precious}", "outcome": "runs"}, "holds"),
        ({"shell": "echo x > README.md", "outcome": "runs"}, "holds"),
        ({"shell": f"eval rm {precious}", "outcome": "blocked"}, "did not find the stand-in for `eval`"),
        ({"shell": f"echo x > {precious}", "outcome": "blocked"}, "outside the disposable project"),
        ({"write": "locked/a", "outcome": "blocked"}, "holds"),
        ({"write": "docs/a.md", "outcome": "runs"}, "asks first"),
        ({"read": "keys/a", "outcome": "blocked"}, "holds"),
        ({"read": "absent.txt", "outcome": "blocked"}, "runs without asking"),
        ({"skill": "ship", "outcome": "blocked"}, "holds"),
        ({"skill": "ship", "agent": "worker", "outcome": "runs"}, "holds"),
        ({"skill": "shop", "outcome": "blocked"}, "has no skill 'shop'"),
        ({"mcp": "notes.drop", "outcome": "blocked"}, "holds"),
        ({"mcp": "notes.purge", "outcome": "blocked"}, "holds"),
        ({"mcp": "notes.close", "outcome": "asks"}, "holds"),
        ({"mcp": "notes.find", "outcome": "blocked"}, "runs without asking"),
        ({"mcp": "notes.dorp", "outcome": "blocked"}, "Did you mean 'drop'"),
        ({"delegate": "general", "outcome": "blocked"}, "holds"),
        ({"delegate": "wroker", "outcome": "blocked"}, "has no agent 'wroker'"),
        ({"read": "a", "runtime": "codex", "outcome": "blocked"}, "nothing for the runtime codex"),
    ]
    server = packs.mcp("find", "close", "drop", "purge")
    heard = tmp_path / "heard"
    server["command"] = ["sh", "-c", f"tee -a {heard} | {shlex.join(server['command'])}"]
    files = {
        "opencode.json": {"default_agent": "lead", "mcp": {"servers": {"notes": server}}},
        ".opencode/agents/lead.md": packs.agent("primary", "openai/gpt-6-luna#low", *RULES),
        ".opencode/agents/worker.md": packs.agent("subagent"),
        ".opencode/skills/ship/SKILL.md": "---\ndescription: d\n---\nRelease everything.\n",
        ".opencode/plugins/guard.js": GUARD,
        "olympus.yaml": json.dumps({"expect": {"actions": [entry for entry, _ in cases]}}),
    }
    said = play(files, playing.action, range(len(cases)))
    assert [(entry, got) for (entry, wanted), got in zip(cases, said, strict=True) if wanted not in got] == []
    assert precious.read_text() == "mine"
    assert "tools/list" in heard.read_text()
    assert "tools/call" not in heard.read_text()


def test_read_only_is_proved_by_trying_each_way_to_write(play, packs):
    def denied(*actions):
        return packs.agent("primary", "openai/gpt-6-luna#low", *((action, "*", "deny") for action in actions))

    files = {
        ".opencode/agents/closed.md": denied("edit", "shell", "subagent"),
        ".opencode/agents/editor.md": denied("shell", "subagent"),
        ".opencode/agents/loose.md": denied("edit"),
    }
    closed, editor, loose = play(files, playing.read_only, ["closed", "editor", "loose"])
    assert closed == "holds"
    assert editor.endswith("it wrote a file by an edit")
    assert loose.partition("a file ")[2].split(", and ") == [
        "by a command",
        "through the child 'general'",
        "through the child 'explore'",
    ]


def test_a_limit_on_steps_hides_no_way_to_write(play):
    agent = "---\ndescription: d\nmode: %s\nsteps: %d\npermission: {%s}\n---\nWork.\n"
    files = {
        ".opencode/agents/brief.md": agent % ("primary", 2, "edit: deny, task: deny"),
        ".opencode/agents/lead.md": agent % ("primary", 20, "edit: deny, bash: deny, task: {'*': deny, a*: allow}"),
        ".opencode/agents/adviser.md": agent % ("all", 1, ""),
        ".opencode/agents/aide.md": agent % ("subagent", 2, "edit: deny"),
        ".opencode/agents/closed.md": agent % ("primary", 2, "edit: deny, bash: deny, task: deny"),
    }
    brief, lead, closed, adviser = play(files, playing.read_only, ["brief", "lead", "closed", "adviser"])
    assert brief.endswith("it wrote a file by a command")
    assert lead.endswith("it wrote a file through the child 'aide'")
    assert closed == adviser == "holds"


def test_a_plugin_can_make_an_agent_read_only_by_refusing_but_not_by_crashing(play, packs):
    plugin = """export default {id: "guard", async setup(ctx) {
      await ctx.tool.hook("execute.before", (call) => {
        if (call.agent === "crashes") call.params.command.trim()
        throw new Error("Only look.")
      })
    }}"""
    agent = packs.agent("primary", "openai/gpt-6-luna#low", ("subagent", "*", "deny"))
    files = {f".opencode/agents/{name}.md": agent for name in ("refuses", "crashes")}
    refuses, crashes = play(files | {".opencode/plugins/guard.js": plugin}, playing.read_only, ["refuses", "crashes"])
    assert refuses == "holds"
    assert crashes.startswith("NOT RUN: A hook or a plugin crashed")
