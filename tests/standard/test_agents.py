AGENT = "---\nmode: subagent\npermission:\n  edit: deny\n---\nCheck.\n"
EXPECT = """\
expect:
  agents:
    a: {mode: subagent}
    ghost: {}
  permissions:
    - {agent: a, action: edit, resource: x, effect: deny}
    - {agent: a, action: edit, resource: x, effect: allow}
"""


def test_each_declared_file_and_expectation_is_a_check_of_its_own(author):
    author.write(
        {
            ".opencode/agents/a.md": AGENT,
            ".opencode/agents/b.md": "---\nmode: child\n---\n",
            ".opencode/agents/c.MD": AGENT,
            ".codex/agents/r.toml": 'name = "r"\n',
            ".agents/skills/tidy/SKILL.md": "---\nname: tidy\n---\n",
            "olympus.yaml": EXPECT,
        }
    )
    run = author.qualify("FAST")
    assert run.exit == 1
    assert run.statuses == {
        "agents::pack": "FAIL",
        "agents::file[.agents/skills/tidy]": "FAIL",
        "agents::file[.codex/agents/r.toml]": "FAIL",
        "agents::file[.opencode/agents/a.md]": "PASS",
        "agents::file[.opencode/agents/b.md]": "FAIL",
        "agents::expect_agent[a]": "PASS",
        "agents::expect_agent[ghost]": "FAIL",
        "agents::expect_permission[a edit x]": "PASS",
        "agents::expect_permission[a edit x #2]": "FAIL",
    }
    assert "must be one of primary, subagent, all" in run.output


def test_what_a_plugin_may_register_is_neither_passed_nor_failed_in_fast(author):
    author.write(
        {
            ".opencode/plugins/team.js": "export default {id: 'team', setup() {}}\n",
            "olympus.yaml": "expect: {agents: {ghost: {mode: subagent}}}\n",
        }
    )
    run = author.qualify("FAST")
    assert run.statuses == {"agents::pack": "PASS", "agents::file[.opencode/plugins/team.js]": "PASS"}
    assert "left-to-runtime" in run.output


def test_fast_says_that_it_leaves_the_actions_to_runtime(author):
    config = "expect: {actions: [{agent: a, shell: git push, outcome: blocked}]}"
    run = author.write({".opencode/agents/a.md": AGENT, "olympus.yaml": config}).qualify("FAST", "-q")
    assert (run.exit, "`expect.actions` was not judged" in run.output) == (0, True), run
