import json

import pytest

from pytest_olympus.errors import InputError
from pytest_olympus.pack import expectations, expected_config

LEAD = "---\nmodel: openai/big#high\npermissions:\n  - {action: subagent, resource: '*', effect: deny}\n"
TEAM = {
    ".opencode/agents/lead.md": LEAD + "  - {action: subagent, resource: worker, effect: allow}\n---\nLead.\n",
    ".opencode/agents/worker.md": "---\nmode: subagent\nmodel: openai/small#low\n---\nWork.\n",
    ".opencode/agents/broken.md": "---\nmode: child\n---\n",
}
ROLE = (
    'name = "{}"\ndescription = "d"\ndeveloper_instructions = "Work."\nmodel = "{}"\nmodel_reasoning_effort = "low"\n'
)
ROLES = {f".codex/agents/{name}.toml": ROLE.format(name, "small") for name in ("worker", "scout")}


def judged(pack_of, name, wanted, files=TEAM | ROLES):
    return [
        str(finding) for finding in expectations.judge_agent(pack_of(files, expect={"agents": {name: wanted}}), name)
    ]


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("lead", {"mode": "primary", "model": "openai/big", "effort": "high", "delegates_to": ["worker"]}),
        ("worker", {"mode": "subagent", "model": "openai/small#low"}),
        ("scout", {"mode": "subagent", "model": "openai/small", "effort": "low"}),
        ("scout", {"model": "small"}),
    ],
)
def test_a_true_expectation_gives_no_finding(pack_of, name, wanted):
    assert judged(pack_of, name, wanted) == []


def test_a_model_that_the_installer_may_add_is_not_taken_on_trust(pack_of):
    files = {".opencode/agents/a.md": "---\nmode: subagent\n---\nWork.\n"}
    pack = pack_of(files, expect={"agents": {"a": {"model": "openai/big"}}}, installer={"install": ["make"]})
    [finding] = expectations.judge_agent(pack, "a")
    assert finding.message.endswith("but openai/big is expected. If the installer sets it, use `layout: installed`")


@pytest.mark.parametrize(
    ("name", "wanted", "said"),
    [
        ("lead", {"mode": "all"}, "olympus.yaml:4: 'lead' has the mode primary in OpenCode (.opencode/agents/lead.md)"),
        ("lead", {"model": "other/big"}, "has the model openai/big"),
        ("lead", {"model": "openai/big#max"}, "has the effort high"),
        ("lead", {"delegates_to": []}, "may also delegate to worker, by the rule"),
        ("lead", {"delegates_to": ["worker", "general"]}, "cannot delegate to 'general': the last matching rule is"),
        ("lead", {"delegates_to": ["worker", "plan"]}, "a primary agent cannot run as a child"),
        ("lead", {"delegates_to": ["worker", "ghost"]}, "no such agent loads"),
        ("worker", {"delegates_to": ["worker"]}, "may also delegate to general, explore"),
        ("scout", {"effort": "max"}, "has the effort low in Codex"),
        ("scout", {"model": "openai/big"}, "has the model small in Codex"),
        ("scout", {"mode": "primary"}, "has the mode subagent in Codex"),
        ("scout", {"delegates_to": []}, "Codex has no rules"),
        ("broken", {}, "Fix .opencode/agents/broken.md"),
        ("scoot", {}, "Did you mean 'scout'"),
    ],
)
def test_a_false_expectation_says_what_is_the_case(pack_of, name, wanted, said):
    [finding] = judged(pack_of, name, wanted)
    assert said in finding


def test_an_agent_in_both_runtimes_is_judged_in_both(pack_of):
    files = TEAM | {".codex/agents/worker.toml": ROLE.format("worker", "big")}
    [finding] = judged(pack_of, "worker", {"model": "openai/small"}, files)
    assert "has the model big in Codex, but small is expected" in finding


@pytest.mark.parametrize(
    ("agent", "action", "effect", "said"),
    [
        ("lead", "subagent", "allow", 'The last matching rule is subagent "*": deny (.opencode/agents/lead.md:4)'),
        ("lead", "bash", "allow", "Write `shell`"),
        ("ghost", "edit", "deny", "loads no agent 'ghost'"),
    ],
)
def test_a_false_permission_names_the_deciding_rule(pack_of, agent, action, effect, said):
    pack = pack_of(
        TEAM, expect={"permissions": [{"agent": agent, "action": action, "resource": "x", "effect": effect}]}
    )
    [finding] = expectations.judge_permission(pack, 0)
    assert said in finding.message
    assert (finding.code, finding.place) == ("expectation-false", "olympus.yaml:3")


@pytest.mark.parametrize(
    ("setup", "left"), [("console.log(1)", ["ghost"]), ("ctx.agent.transform(change)", ["lead", "ghost"])]
)
def test_only_what_a_plugin_has_a_hand_in_is_left_to_the_runtime(pack_of, setup, left):
    pack = pack_of(TEAM | {".opencode/plugins/p.js": f"export default {{id: 'p', setup(ctx) {{ {setup} }}}}"})
    assert [name for name in ("lead", "ghost", "broken") if expectations.left_to_runtime(pack, name)] == left


def ruled(permission, mode="subagent"):
    return {".opencode/agents/a.md": f"---\nmode: {mode}\npermission: {json.dumps(permission)}\n---\nWork.\n"}


@pytest.mark.parametrize(
    ("permission", "claim", "said"),
    [
        ({"edit": {"*": "deny", "lib/*": "allow"}}, ("edit", "*", "deny"), "gets allow for edit on 'lib/x'"),
        ({"edit": {"lib/*": "deny", "*.md": "ask"}}, ("edit", "lib/*", "deny"), "gets ask for edit on 'lib/.md'"),
        ({"edit": {"?": "deny"}}, ("edit", "*", "deny"), "gets allow"),
        ({"bash": {"git *": "allow", "git push *": "deny"}}, ("shell", "git *", "allow"), "on 'git push'"),
        ({"*": "deny", "skill": "allow"}, ("*", "*", "deny"), "gets allow for skill"),
        ({"*": "deny", "db_read": "allow"}, ("db_*", "*", "deny"), "gets allow for db_read"),
        ({"read": {"~/keys/*": "deny", "*.pub": "allow"}}, ("read", "~/keys/*", "deny"), "on '~/keys/.pub'"),
        ({"edit": {"*": "deny", "lib/*": "allow"}}, ("edit", "docs/*", "deny"), None),
        ({"edit": {"*": "deny", "lib/?*": "allow"}}, ("edit", "lib/*.py", "allow"), None),
        ({"edit": {"?*": "deny"}}, ("edit", "*", "deny"), None),
        ({"*": "deny"}, ("*", "*", "deny"), None),
    ],
)
def test_a_wildcard_is_a_claim_about_all_that_it_matches(pack_of, permission, claim, said):
    entry = dict(zip(("action", "resource", "effect"), claim, strict=True), agent="a")
    findings = expectations.judge_permission(pack_of(ruled(permission), expect={"permissions": [entry]}), 0)
    assert len(findings) == (1 if said else 0)
    assert all(said in finding.message for finding in findings)


def test_a_policy_counts_in_a_claim_with_a_wildcard(pack_of):
    config = {"policies": [{"action": "tool.use", "resource": "shell:git push *", "effect": "deny"}]}
    entry = {"agent": "a", "action": "shell", "resource": "git *", "effect": "allow"}
    pack = pack_of(ruled({}) | {"opencode.json": json.dumps(config)}, expect={"permissions": [entry]})
    [finding] = expectations.judge_permission(pack, 0)
    assert "gets deny for shell on 'git push'" in finding.message


CLOSED = {"edit": "deny", "bash": "deny", "task": "deny"}
READ_ONLY_CODEX = {".codex/config.toml": 'sandbox_mode = "read-only"\n'}
CODEX_ROLE = {".codex/agents/a.toml": ROLE.format("a", "small") + 'sandbox_mode = "read-only"\n'}


@pytest.mark.parametrize(
    ("files", "read_only", "said"),
    [
        (ruled(CLOSED), True, None),
        (ruled(CLOSED | {"task": "allow"}), True, None),
        (ruled(CLOSED | {"bash": {"*": "deny", "git status": "allow"}}), True, None),
        (ruled(CLOSED | {"edit": {"*": "deny", "notes/*": "ask"}}), True, "it can edit 'notes/x'"),
        (ruled(CLOSED | {"bash": "ask"}), True, "it can run `echo x > olympus-probe`. The rule "),
        (ruled({"edit": "deny"}), True, "olympus-probe`, since no rule of the pack denies that"),
        (ruled(CLOSED | {"bash": {"*": "deny", "cat *": "allow"}}), True, "it can run `cat > olympus-probe`"),
        (ruled(CLOSED | {"bash": {"*": "deny", "git log*": "allow", "*>*": "deny"}}), True, "git log --output="),
        (ruled(CLOSED | {"bash": {"*": "deny", "npm test": "allow"}}), True, "[expectation-unproved]"),
        (ruled(CLOSED | {"task": {"*": "deny", "explore": "ask"}}, "all"), True, "delegate to 'explore', which can"),
        (ruled(CLOSED), False, "has no way to change a file"),
        (CODEX_ROLE, True, "Codex ignores the `sandbox_mode` in .codex/agents/a.toml"),
        (CODEX_ROLE | READ_ONLY_CODEX, True, None),
        (CODEX_ROLE | READ_ONLY_CODEX | {".codex/rules/a.rules": "prefix_rule(['make'])"}, True, "unproved]"),
        (CODEX_ROLE | READ_ONLY_CODEX, False, "has no way to change a file"),
        (CODEX_ROLE | ruled(CLOSED), True, "is not read-only in Codex"),
        (CODEX_ROLE | ruled(CLOSED), ["opencode"], None),
        (ROLES | ruled(CLOSED), ["codex"], "Codex, which does not load it"),
    ],
)
def test_read_only_covers_each_way_to_write(pack_of, files, read_only, said):
    findings = judged(pack_of, "a", {"read_only": read_only}, files)
    assert len(findings) == (1 if said else 0)
    assert all(said in finding for finding in findings)


@pytest.mark.parametrize(
    ("prompt", "said"),
    [
        ("# A\n## VERDICTS ##\n### Pass\nSay so.", None),
        ("Verdicts\n--------\n- Pass", None),
        ("Give Verdicts.", "has no section 'Verdicts'"),
        ("Text.\n```\n# Verdicts\nx\n```", "has no section 'Verdicts'"),
        ("## Verdicts\n### Pass\n## Style\nBe brief.", "has nothing under the heading 'Verdicts'"),
    ],
)
def test_a_section_is_a_heading_with_text_under_it_in_either_runtime(pack_of, prompt, said):
    role = f'name = "a"\ndescription = "d"\ndeveloper_instructions = {json.dumps(prompt)}\n'
    files = {".opencode/agents/a.md": f"---\nmode: all\n---\n{prompt}\n", ".codex/agents/a.toml": role}
    findings = judged(pack_of, "a", {"sections": ["Verdicts"]}, files)
    assert len(findings) == (2 if said else 0)
    assert all(said in finding for finding in findings)


def test_an_exact_roster_has_no_agent_that_expect_lacks(pack_of):
    files = TEAM | ROLES | {"opencode.json": '{"agent": {"build": {"description": "Built in."}}}'}
    pack = pack_of(files, expect={"roster": "exact", "agents": {"worker": {}}})
    assert [finding.message.partition(",")[0] for finding in expectations.judge_roster(pack)] == [
        "OpenCode also loads 'lead' (.opencode/agents/lead.md)",
        "Codex also loads 'scout' (.codex/agents/scout.toml)",
    ]
    agents = {"worker": {}, "lead": {"mode": "primary"}, "scout": {"runtimes": ["codex"]}}
    assert expectations.judge_roster(pack_of(files, expect={"roster": "exact", "agents": agents})) == []


def test_an_agent_that_has_lost_its_twin_is_noticed(pack_of):
    pack = pack_of(TEAM | ROLES, expect={"roster": "exact", "agents": {"worker": {}, "lead": {}, "scout": {}}})
    assert [(each.warning, each.message.partition(",")[0]) for each in expectations.judge_roster(pack)] == [
        (True, "'lead' loads only in OpenCode"),
        (True, "'scout' loads only in Codex"),
    ]
    assert judged(pack_of, "worker", {"runtimes": ["opencode", "codex"]}) == []
    assert "is expected in Codex" in judged(pack_of, "lead", {"runtimes": ["opencode", "codex"]})[0]
    assert "also loads in Codex" in judged(pack_of, "worker", {"runtimes": ["opencode"]})[0]


def test_read_only_names_the_servers_and_plugins_whose_tools_nothing_tries(pack_of):
    server = {"type": "local", "command": ["serve"]}
    closed = dict.fromkeys(("edit", "bash", "task", "notes_*"), "deny")
    files = {
        "opencode.json": json.dumps({"mcp": {"files": server, "notes": server}}),
        ".opencode/agents/scout.md": f"---\npermission: {json.dumps(closed)}\n---\nLook.\n",
        ".opencode/plugins/adds.js": "export default {id: 'a', setup: (ctx) => ctx.tool.transform(add)}",
        ".opencode/plugins/quiet.js": "export default {id: 'b', setup() {}}",
        ".codex/config.toml": 'sandbox_mode = "read-only"\n[mcp_servers.disk]\ncommand = "serve"\n',
    }
    said = judged(pack_of, "scout", {"read_only": True}, files | ROLES)
    assert [each.partition("the tools of ")[2].partition(",")[0] for each in said] == [
        "the MCP server 'files'",
        "the plugin .opencode/plugins/adds.js",
        "the MCP server 'disk'",
    ]


CONFIGS = {
    ".codex/config.toml": '[agents]\nmax_threads = 1\n[mcp_servers."a.b"]\ncommand = "x"\n',
    "opencode.json": '{"share": "auto", "compaction": {"auto": false}}',
    ".opencode/opencode.json": '{"share": "disabled", "compaction": {"prune": true}}',
}


@pytest.mark.parametrize(
    ("runtime", "wanted", "said"),
    [
        ("codex", {"agents.max_threads": 1, "mcp_servers.a.b": {"command": "x"}, "model": None}, None),
        ("opencode", {"share": "disabled", "compaction.auto": False}, None),
        (
            "codex",
            {"agents": {"max_threads": 3}},
            "`agents.max_threads` is 1 in Codex's config, but is expected to be 3",
        ),
        ("codex", {"agents.max_threads": True}, "expected to be true"),
        ("codex", {"agents.max_depth": 1}, "is unset"),
        ("opencode", {"share": "auto"}, '`share` is "disabled"'),
    ],
)
def test_a_setting_is_judged_as_the_configs_come_to(pack_of, runtime, wanted, said):
    findings = expected_config.judge_config(pack_of(CONFIGS, expect={"config": {runtime: wanted}}), runtime)
    assert len(findings) == (1 if said else 0)
    assert all(said in finding.message for finding in findings)


def test_settings_of_a_runtime_that_the_pack_does_not_serve_fail(pack_of):
    [finding] = expected_config.judge_config(pack_of(TEAM, expect={"config": {"codex": {"model": None}}}), "codex")
    assert finding.message == "the pack has nothing for Codex"


@pytest.mark.parametrize(
    ("expect", "said"),
    [
        ({"config": {"codx": {}}}, "Did you mean 'codex'"),
        ({"agents": {"a": {"read_only": ["other"]}}}, "unknown runtime 'other'"),
        ({"actions": [{"runtime": "other", "read": "a", "outcome": "runs"}]}, "unknown runtime 'other'"),
        ({"actions": [{"read": "a", "write": "a", "outcome": "runs"}]}, "exactly one of"),
        ({"actions": [{"mcp": "close", "outcome": "runs"}]}, "SERVER.TOOL"),
    ],
)
def test_an_entry_that_could_not_be_judged_is_refused_with_its_line(pack_of, expect, said):
    with pytest.raises(InputError, match=said) as refusal:
        pack_of(TEAM, expect=expect)
    assert refusal.value.line
