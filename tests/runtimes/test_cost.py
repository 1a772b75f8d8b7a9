"""What each agent's first request weighs on the real runtimes, and its budget."""

import json
import sys

import pytest

from tests.mcp_stub import mcp_server

PROMPT = "Review the change. " * 50 + "Stop."
ROLE = f'name = "reviewer"\ndescription = "Reviews"\ndeveloper_instructions = "{PROMPT}"'
INSTRUCTIONS = "Keep it short. " * 200
SERVER = mcp_server("close")
CHECKS = ("opencode::agent_runs[reviewer]", "codex::role[project-reviewer]", "codex::root[project]")


@pytest.fixture
def pack_author(author, tmp_path):
    (tmp_path / "server.py").write_text(SERVER)
    python, server = json.dumps(sys.executable), json.dumps(str(tmp_path / "server.py"))
    local = {"type": "local", "command": [sys.executable, str(tmp_path / "server.py")]}
    return author.write(
        {
            "AGENTS.md": INSTRUCTIONS,
            ".agents/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies up.\n---\nTidy.\n",
            "opencode.json": json.dumps({"mcp": {"servers": {"tickets": local}}}),
            ".opencode/agents/reviewer.md": f"---\ndescription: Reviews\nmode: primary\n---\n{PROMPT}\n",
            ".codex/config.toml": f"[mcp_servers.tickets]\ncommand = {python}\nargs = [{server}]\n",
            ".codex/agents/reviewer.toml": ROLE,
        }
    )


def weigh(author, reviewer, root):
    agents = f"{{reviewer: {{max_context: {reviewer}}}, root: {{max_context: {root}}}}}"
    author.write({"olympus.yaml": f"expect:\n  agents: {agents}\n"})
    run = author.qualify(None, *(f"--olympus-suite={check}" for check in CHECKS))
    return run, [run.check(check)["context"][-1]["parts"] for check in CHECKS]


@pytest.mark.olympus_requires("opencode", "codex")
def test_a_first_request_is_weighed_by_part_wherever_it_runs_and_held_to_its_budget(pack_author, tmp_path):
    run, weights = weigh(pack_author, 10**6, 10**6)
    assert set(run.statuses.values()) == {"PASS"}, run.output
    assert [parts.get("prompt") for parts in weights] == [len(PROMPT), len(PROMPT), None]
    for parts in weights:
        assert 0 <= parts["instructions"] - len(INSTRUCTIONS) < 120
        assert min(parts["skills"], parts["tools"], parts["mcp"], parts["runtime"]) > 0
    opencode, role, root = (sum(parts.values()) for parts in weights)
    assert f"First requests: {opencode:,} to {max(role, root):,} characters" in run.output

    deep = tmp_path / "a much longer name" / "for the temporary folder"
    deep.mkdir(parents=True)
    pack_author.env["TMPDIR"] = str(deep)
    run, again = weigh(pack_author, opencode, root - 1)
    assert again == weights
    assert [run.statuses[check] for check in CHECKS] == ["PASS", "FAIL", "FAIL"]
    assert {finding["code"] for finding in run.check(CHECKS[2])["findings"]} == {"context-over-budget"}


def test_fast_says_that_it_leaves_the_budgets_and_takes_no_other_key_for_the_root(pack_author):
    pack_author.write({"olympus.yaml": "expect: {agents: {root: {max_context: 1}}}\n"})
    run = pack_author.qualify("FAST")
    assert run.statuses["agents::expect_agent[root]"] == "PASS"
    assert "`max_context` was not judged for root" in run.output
    pack_author.write({"olympus.yaml": "expect: {agents: {root: {max_context: 1, model: gpt-6-sol}}}\n"})
    assert pack_author.qualify("FAST").statuses["agents::expect_agent[root]"] == "FAIL"
