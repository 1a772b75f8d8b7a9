import json
from random import Random

import pytest

from ci.agreement.opencode import compare
from ci.agreement.opencode_inputs import pack_files
from pytest_olympus.errors import PackFault
from pytest_olympus.opencode.reader.wildcard import matches


def agent(matter):
    return f"---\n{matter}\n---\nCheck.\n"


@pytest.mark.olympus_requires("opencode>=2.2")
def test_the_reader_agrees_with_the_real_opencode(olympus_work):
    comparison = compare(olympus_work, seed=7, agent_files=200, questions=300)
    assert comparison.disagreements == []
    assert len(comparison.counts) == 10
    assert min(comparison.counts.values()) >= 5


def test_no_generated_file_makes_the_reader_raise(pack_of):
    files = {
        name: {"text": data.decode("latin-1"), "encoding": "latin-1"}
        for name, data in pack_files(Random(3), 600).items()
    }
    pack = pack_of(files | {".codex/config.toml": ""})
    errors = [finding for finding in pack.findings if finding.code == "agent-dropped"]
    assert len(errors) > 100
    assert all(finding.line and finding.file in pack.declared for finding in errors)


def test_declarations_merge_from_global_to_project_and_from_json_to_markdown(pack_of):
    files = {
        "global/a.md": agent("hidden: true\nmodel: a/global\npermission: {edit: ask}"),
        "opencode.json": '{"permission": {"bash": "ask"}, "agent": {"a": {"model": "a/json", "variant": "low"}}}',
        ".opencode/agents/a.md": agent(
            "mode: subagent\npermissions:\n  - {action: edit, resource: 'x/*', effect: deny}"
        ),
    }
    merged = pack_of(files, files={"global/*": "~/.config/opencode/agents"}).agents["a"]
    assert (merged.mode, merged.hidden, merged.model, merged.variant) == ("subagent", True, "a/json", "low")
    assert [(str(rule), rule.place) for rule in merged.permissions if rule.file] == [
        ('shell "*": ask', "opencode.json:1"),
        ('edit "*": ask', "global/a.md:4"),
        ('edit "x/*": deny', ".opencode/agents/a.md:4"),
    ]


def test_decide_gives_the_effect_and_the_deciding_rule(pack_of):
    pack = pack_of({".opencode/agents/a.md": agent("permission:\n  edit:\n    '*': ask\n    '~/.ssh/*': deny")})
    effect, rule = pack.decide("a", "edit", "~/.ssh/id")
    assert (effect, str(rule), rule.place) == ("deny", 'edit "~/.ssh/*": deny', ".opencode/agents/a.md:5")
    assert pack.decide("a", "edit", "src/a.py").rule.line == 4
    assert pack.decide("a", "read", ".env") == ("ask", ("read", "*.env", "ask", None, None, None))


def test_a_policy_denies_what_the_agents_rules_allow(pack_of):
    pack = pack_of(
        {"opencode.json": '{"policies": [{"action": "tool.use", "resource": "shell:rm *", "effect": "deny"}]}'}
    )
    assert pack.decide("build", "shell", "rm x").rule.place == "opencode.json:1"
    assert [pack.decide("build", "shell", command).effect for command in ("rm x", "ls")] == ["deny", "allow"]


@pytest.mark.parametrize(("name", "why"), [("b", "drops .opencode/agents/b.md"), ("biuld", "Did you mean 'build'")])
def test_decide_has_no_answer_for_an_agent_that_does_not_load(pack_of, name, why):
    with pytest.raises(PackFault, match=why):
        pack_of({".opencode/agents/b.md": agent("mode: child")}).decide(name, "edit", "x")


@pytest.mark.parametrize(
    ("pattern", "hits", "misses"),
    [
        ("src/*", ["src/a/b", "src/", "src\\a"], ["src", "SRC/a"]),
        ("**/z", ["a/z"], ["z"]),
        ("git push *", ["git push", "git push -f"], ["git pushy"]),
        ("a?[b]", ["a.[b]"], ["a[b]", "axb"]),
        ("*a*a*a*a*a*a*a*a*a*b", ["a" * 9 + "b"], ["a" * 5000]),
    ],
)
def test_patterns_match_as_opencodes_do(pattern, hits, misses):
    assert [text for text in hits + misses if matches(text, pattern)] == hits


def test_parts_that_need_the_network_are_told_from_local_ones(pack_of):
    servers = {
        "web": {"type": "remote", "url": "https://example.invalid"},
        "off": {"type": "remote", "url": "https://example.invalid", "enabled": False},
        "fetched": {"type": "local", "command": ["sh", "-c", "npx -y server"]},
        "local": {"type": "local", "command": ["node", "db.js"]},
    }
    config = {"mcp": servers, "plugin": [["team", {}], "-opencode.goal"], "instructions": ["https://example.invalid/a"]}
    external = pack_of({"opencode.json": json.dumps(config)}).opencode.external
    assert sorted((part.kind, part.name) for part in external) == [
        ("instructions", "https://example.invalid/a"),
        ("mcp", "fetched"),
        ("mcp", "web"),
        ("plugin", "team"),
    ]


@pytest.mark.parametrize(
    ("code", "is_dropped"),
    [
        ("export default async () => ({})", True),
        ("export default function plugin() {}", True),
        ("export const Mine: Plugin = async (ctx) => ({})\r\nexport default Mine;\r\n", True),
        ('const mine = { id: "a", async setup() {} }\nexport default mine\n', False),
        ('export default ({ id: "a", setup: () => {} })', False),
        ("const make = async () => ({})\nexport default await make()\n", False),
        ('const sample = `\nexport default async () => {}\n`\nexport default { id: "a", setup() {} }', False),
    ],
)
def test_a_plugin_whose_default_export_is_a_function_is_dropped(pack_of, code, is_dropped):
    pack = pack_of({".opencode/plugins/a.ts": code})
    assert any("its default export is a function" in finding.message for finding in pack.findings) == is_dropped


def test_an_id_without_its_folder_fails_although_the_pack_has_plugins(pack_of):
    files = {"opencode.json": '{"plugin": ["from-npm"]}', ".opencode/agents/team/a.md": agent("mode: subagent")}
    (finding,) = pack_of(files | {".opencode/commands/c.md": agent("agent: a")}).findings
    assert (finding.warning, finding.message) == (False, "there is no agent 'a'. Its id includes its folder: 'team/a'")
