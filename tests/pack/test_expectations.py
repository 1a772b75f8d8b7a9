import pytest

from pytest_olympus.pack import expectations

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
