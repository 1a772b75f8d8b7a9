import json
from itertools import product
from random import Random

import pytest

from pytest_olympus.opencode.reader import witnesses as search
from pytest_olympus.opencode.reader.permissions import EFFECTS, Rule, decide
from pytest_olympus.pack.diff.compare import compare

ROLE = 'name = "a"\ndescription = "d"\ndeveloper_instructions = "Work."\n'


def agent(matter, name="a"):
    return {f".opencode/agents/{name}.md": f"---\n{matter}\n---\nCheck.\n"}


def edits(*rules):
    return agent("permissions: " + json.dumps([{"action": "edit", "resource": r, "effect": e} for r, e in rules]))


def config(**settings):
    return {"opencode.json": json.dumps({"model": "a/b", **settings})}


def codex(text):
    return {".codex/config.toml": text, ".codex/agents/a.toml": ROLE}


@pytest.fixture
def changes(pack_of):
    return lambda old, new: [(c.weight, f"{c.name}: {c.text}") for c in compare(pack_of(old), pack_of(new))]


WIDENINGS = {
    "deny removed": (edits(("x/*", "deny")), edits(), 'a: edit on "x/x": deny -> allow'),
    "deny made ask": (edits(("x", "deny")), edits(("x", "ask")), "deny -> ask"),
    "rules reordered": (
        edits(("*.md", "allow"), ("x/*", "deny")),
        edits(("x/*", "deny"), ("*.md", "allow")),
        '"x/.md"',
    ),
    "deny tightened": (edits(("x*", "deny")), edits(("x?*", "deny")), 'edit on "x": deny -> allow'),
    "bare command": (agent("permission: {bash: {'rm *': deny}}"), agent("permission: {bash: {'rm ?*': deny}}"), '"rm"'),
    "home under a deny": (edits(("/home/*", "deny")), edits(("/home/*", "deny"), ("~/x", "allow")), "deny -> allow"),
    "any action": (agent("permission: deny"), agent("permission: {'*': deny, 'db_*': allow}"), "other tools"),
    "frontmatter displaced": (
        agent("permission: deny"),
        {".opencode/agents/a.md": "\n---\npermission: deny\n---\n"},
        "shell",
    ),
    "top-level rule": (config(permission={"bash": "ask"}), config(), "build: shell"),
    "policy": (config(policies=[{"action": "tool.use", "resource": "shell:*", "effect": "deny"}]), config(), "shell:"),
    "new agent": (config(), config() | agent("permission: {bash: deny}"), "at most: edit allow, shell deny"),
    "new child in reach": (agent("mode: primary"), agent("mode: subagent"), "build: can now delegate to a (allow)"),
    "default agent": (config(default_agent="plan"), config(), "plan -> build"),
    "depth": (config(), config(experimental={"subagent_depth": 2}), "subagent_depth: 1 -> 2"),
    "step limit": (agent("steps: 5"), agent("mode: primary"), "step limit 5 -> none"),
    "command's agent": (
        config(),
        config(commands={"go": {"template": "Go", "agent": "general"}}),
        "go: new, for general",
    ),
    "command's shell": (config(), config(commands={"go": {"template": "!`make`"}}), "runs the shell command make"),
    "mcp server": (config(), config(mcp={"db": {"type": "local", "command": ["db"]}}), "mcp.db"),
    "npm plugin": (config(), config(plugins=["team"]), "team: new"),
    "plugin code": (
        {".opencode/plugins/p.js": "export default 1"},
        {".opencode/plugins/p.js": "export default 2"},
        "p.js",
    ),
    "codex role": ({".codex/config.toml": 'model = "m"'}, codex('model = "m"'), "a: new"),
    "codex sandbox": (
        codex('sandbox_mode = "read-only"'),
        codex('sandbox_mode = "workspace-write"'),
        "read-only -> work",
    ),
    "codex sandbox unset": (codex('sandbox_mode = "read-only"'), codex(""), "read-only -> none"),
    "codex network": (codex(""), codex("[sandbox_workspace_write]\nnetwork_access = true"), "none -> true"),
    "codex approvals": (codex(""), codex('approval_policy = "never"'), "none -> never"),
    "codex cap": (codex("agents.max_threads = 2"), codex("agents.max_threads = 8"), "2 -> 8"),
    "codex hooks off": (codex(""), codex("features.hooks = false"), "features.hooks"),
    "codex rules": (codex(""), codex("") | {".codex/rules/a.rules": "x"}, "a.rules: new"),
    "codex hook": (codex(""), codex('[[hooks.Stop]]\nhooks = [{type = "command", command = "x"}]'), "now runs x"),
}


@pytest.mark.parametrize(("old", "new", "said"), WIDENINGS.values(), ids=WIDENINGS)
def test_a_widening_is_reported_first(changes, old, new, said):
    found = changes(old, new)
    assert found[0][0] == "widened"
    assert any(said in text for weight, text in found if weight == "widened"), found


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        (edits(("x/*", "deny"), ("y", "ask")), edits(("y", "ask"), ("x/**", "deny"), ("x/a", "deny")), []),
        (agent("permission: {edit: deny}"), edits(("*", "deny")), []),
        (agent("model: a/b#low"), agent("model: a/b#max"), [("changed", "a: model a/b#low -> a/b#max")]),
        (agent("description: x"), agent("description: y"), [("changed", "a: its description differs")]),
        (codex(""), codex('sandbox_mode = "read-only"'), [("narrowed", "sandbox_mode: none -> read-only")]),
        (codex(""), {**codex(""), ".codex/agents/a.toml": ROLE + 'model = "m"'}, [("changed", "a: model none -> m")]),
    ],
)
def test_a_change_that_grants_nothing_is_not_called_a_widening(changes, old, new, wanted):
    assert changes(old, new) == wanted


def test_a_new_deny_is_a_narrowing_with_its_rule(changes):
    [(weight, text)] = changes(
        edits((".opencode/*", "ask")), edits((".opencode/*", "ask"), (".opencode/setup.ps1", "deny"))
    )
    assert weight == "narrowed"
    assert '".opencode/setup.ps1": ask -> deny' in text
    assert "(.opencode/agents/a.md:2)" in text


def test_a_secret_that_changes_is_not_printed(changes):
    server = '[mcp_servers.db]\ncommand = "db"\nenv = {{TOKEN = "{}"}}'
    assert changes(codex(server.format("one")), codex(server.format("two"))) == [
        ("widened", "mcp_servers.db.env.TOKEN: differs")
    ]


def test_rules_too_intricate_to_search_count_as_widened(changes, monkeypatch):
    monkeypatch.setattr(search, "MAX_STEPS", 10)
    assert ("widened", "a: its rules differ, and overlap in too many ways to compare. Read them as widened") in changes(
        edits(), edits(("x", "deny"))
    )


def test_the_search_finds_every_kind_of_difference_that_trying_all_short_texts_does():
    random = Random(5)
    texts = ["".join(chars) for length in range(5) for chars in product("ab x", repeat=length)]

    def rule():
        return Rule(
            random.choice(["edit", "*"]),
            "".join(random.choices("ab *?", k=random.randint(1, 4))),
            random.choice(EFFECTS),
        )

    for _ in range(120):
        old = [Rule("*", "*", "allow"), *(rule() for _ in range(4))]
        new = [old[0], *random.sample([*old[1:], rule()], 4)]
        tried = {(decide(old, "edit", text).effect, decide(new, "edit", text).effect) for text in texts}
        found = {(w.before.effect, w.after.effect) for w in search.witnesses(old, new) if w.action == "edit"}
        assert found >= {pair for pair in tried if pair[0] != pair[1]}, (old, new)


def test_another_small_model_is_a_change_on_line_1(changes):
    before, after = (config(small_model=name) | {"olympus.yaml": "runtimes: {opencode: 1}"} for name in ("a/c", "a/d"))

    assert changes(before, after) == [("changed", "small_model: its value differs")]
