import json

import pytest

from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.pack.reader import read_pack

AGENT = "---\ndescription: Works\nmode: subagent\n---\nWork.\n"
CLAUDE_AGENT = "---\nname: a\ndescription: Works\ntools: Read, Grep\n---\nWork.\n"
COMMAND = "---\ndescription: Goes\n---\nGo.\n"
SKILL = "---\nname: s\ndescription: Helps\n---\nHelp.\n"


def role(name):
    return f'name = "{name}"\ndescription = "Works"\ndeveloper_instructions = "Work."\n'


SHAPES = {
    "project": ({".opencode/agents/a.md": AGENT}, "1 OpenCode agent in place"),
    "opencode's global folder": (
        {"opencode.json": "{}", "agent/a.md": AGENT, "command/c.md": COMMAND},
        "1 OpenCode agent, 1 command with {layout: opencode-home}",
    ),
    "codex's global folder": (
        {"config.toml": 'approval_policy = "never"\n', "agents/a.toml": role("a"), "skills/s/SKILL.md": SKILL},
        "1 Codex role, 1 skill with {layout: codex-home}",
    ),
    "a subfolder, beside a stray .opencode": (
        {".opencode/notes.md": "Notes.", "opencode/opencode.json": "{}", "opencode/agents/a.md": AGENT},
        "1 OpenCode agent with {root: opencode, layout: opencode-home}",
    ),
    "dotfiles": (
        {".config/opencode/opencode.json": "{}", ".config/opencode/agents/a.md": AGENT},
        "1 OpenCode agent with {root: .config/opencode, layout: opencode-home}",
    ),
    "a project in a subfolder": (
        {"my pack/.codex/agents/a.toml": role("a"), "tests/x/.codex/agents/b.toml": role("b")},
        '1 Codex role with {root: "my pack"}',
    ),
    "bare skills": ({"skills/s/SKILL.md": SKILL}, '1 skill with {files: {"skills/*": .agents/skills}}'),
    "skills in the root": ({"s/SKILL.md": SKILL, "src/x.py": ""}, "1 skill with {files: {s: .agents/skills}}"),
    "skills sorted into folders": (
        {"kit/skills/x/s/SKILL.md": SKILL, "kit/skills/y/z/t/SKILL.md": SKILL.replace("name: s", "name: t")},
        '2 skills with {files: {"kit/skills/*": .agents/skills}}',
    ),
    "variants of the same skills": (
        {"skills/big/s/SKILL.md": SKILL, "skills/small/s/SKILL.md": SKILL},
        '1 skill with {files: {"skills/big/*": .agents/skills}}',
    ),
    "a folder for each agent, beside the repository's own tools": (
        {"agents/a/agent.md": AGENT, "agents/a/README.md": "A.", "tools/lint.js": ""}
        | {"commands/c.md": "---\nagent: a\n---\nGo.\n"},
        '1 OpenCode agent, 1 command with {files: {agents/a/agent.md: .opencode/agents/a.md, "commands/*": '
        ".opencode/commands}}",
    ),
    "a Claude Code agent in the folder of OpenCode's": (
        {"agents/a.md": AGENT, "agents/more/b.md": AGENT, "agents/c.md": "---\nname: c\nmodel: opus\n---\nWork.\n"},
        '2 OpenCode agents with {files: {agents/a.md: .opencode/agents, "agents/more/*": .opencode/agents/more}}',
    ),
    "one skill": ({"SKILL.md": SKILL}, '1 skill with {files: {".": .agents/skills/s}}'),
    "one skill with no name": ({"SKILL.md": COMMAND}, '1 skill with {files: {".": .agents/skills/pack}}'),
    "variants of the same skills, beside agents to copy": (
        {"agents/a.md": AGENT, "skills/en/s/SKILL.md": SKILL, "skills/zh/s/SKILL.md": SKILL},
        '1 OpenCode agent, 1 skill with {files: {"agents/*": .opencode/agents, "skills/en/*": .agents/skills}}',
    ),
    "a role that users declare in their config": (
        {"roles/a.toml": 'developer_instructions = "Work."', "README.md": 'config_file = "agents/a.toml"'}
        | {"skills/s/SKILL.md": SKILL},
        '1 skill with {files: {"skills/*": .agents/skills}}.\nLeft out: 1 file(s)',
    ),
    "only hooks": (
        {".codex/hooks.json": '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}'},
        "1 Codex hook in place",
    ),
    "a codex plugin": (
        {".codex-plugin/plugin.json": '{"skills": "./lore/"}', "lore/s/SKILL.md": SKILL},
        '1 skill with {files: {"lore/*": .codex/skills}}',
    ),
    "a catalogue of roles": (
        {"kinds/x/a.toml": role("a"), "kinds/y/b.toml": role("b"), "kinds/meta.toml": "x = 1\n"},
        "2 Codex roles with {files: ",
    ),
    "variants of the same roles": (
        {"tiers/big/a.toml": role("a"), "tiers/small/a.toml": role("a")},
        '1 Codex role with {files: {"tiers/big/*.toml": .codex/agents}}',
    ),
    "agents to copy, under a name with glob marks": (
        {"[kit]/agents/a.md": AGENT, "[kit]/commands/c.md": COMMAND},
        "1 OpenCode agent, 1 command with {files: ",
    ),
    "a package of its own, beside its maintainers' config": (
        {"opencode.json": '{"default_agent": "gone"}', "kit/package.json": "{}", "kit/agents/a.md": AGENT},
        '1 OpenCode agent with {root: kit, files: {"kit/agents/*": .opencode/agents}}',
    ),
    "another tool's agents beside the pack": (
        {".codex/agents/a.toml": role("a"), "agents/a.md": CLAUDE_AGENT},
        "1 Codex role in place",
    ),
    "a renderer's sources beside its output": (
        {".opencode/agents/a.md": AGENT, "core/agents/a.md": AGENT, "core/agents/b.md": AGENT},
        "1 OpenCode agent in place",
    ),
}


@pytest.mark.parametrize(("files", "found"), SHAPES.values(), ids=SHAPES)
def test_a_sound_pack_of_any_shape_is_found_and_has_no_fault(author, init, files, found):
    author.write(files)
    code, output = init()
    assert code == 0
    assert f"Found {found}" in output
    pack = read_pack(find_setup(author.path))
    assert pack.declared
    assert [finding for finding in pack.findings if not finding.warning] == []


def test_a_pack_that_was_passed_over_is_named(author, init):
    author.write({"kit/.codex/agents/a.toml": role("a"), ".agents/skills/s/SKILL.md": SKILL})
    output = init()[1]
    assert "Found 1 Codex role with {root: kit}" in output
    assert "Left out: 1 skill in place" in output


def test_parts_that_are_in_no_pack_are_counted(author, init):
    left = {"data/agents/b.md": "Work.", "more/t/SKILL.md": SKILL, "x/r.toml": role("r")}
    others = {
        "data/agents/README.md": "Read.",
        "data/agents/a.md": "Work.",
        "pyproject.toml": "",
        "tests/u/SKILL.md": SKILL,
    }
    author.write({".agents/skills/s/SKILL.md": SKILL, ".codex/agents/a.toml": role("a")} | left | others)
    assert "Left out: 3 file(s) that may be agents, roles or skills, such as x/r.toml." in init()[1]


def test_tools_go_with_the_agents_beside_them_and_make_the_pack_one_for_opencode_1(author, init):
    author.write({"agents/a.md": AGENT, "tools/t.ts": 'import { tool } from "@opencode-ai/plugin"'})
    output = init()[1]
    assert "Left out" not in output
    assert "load only in OpenCode 1" in output
    pack = read_pack(find_setup(author.path))
    assert pack.findings == ()
    assert [(f.code, f.file) for f in pack.opencode.as_release("2.2.5").findings] == [("file-unread", "tools/t.ts")]


def test_what_git_ignores_is_not_taken_for_the_pack(author, init):
    built = {f"out/.opencode/agents/{name}.md": AGENT for name in "bc"}
    author.write({".gitignore": "out\n", "kit/.opencode/agents/a.md": AGENT, **built}).commit()
    assert "with {root: kit}" in init()[1]


def test_a_plugin_package_is_built_and_loaded_so_that_its_own_skills_do_not_pass_for_it(author, init):
    package = {"name": "@me/crew", "main": "dist/index.js", "scripts": {"build": "tsc"}}
    package["dependencies"] = {"@opencode-ai/plugin": "1"}
    author.write({"package.json": json.dumps(package), "bun.lock": "", ".agents/skills/s/SKILL.md": SKILL})
    assert "a copy of the checkout, with [[bun, install], [bun, run, build]]" in init()[1]
    config = find_setup(author.path).config
    assert config.prepare == [["bun", "install"], ["bun", "run", "build"]]
    assert config.files == {"package.json": ".opencode/plugins/crew", "dist": ".opencode/plugins/crew"}


def test_a_pack_that_only_its_installer_makes_is_not_run_until_that_is_set(author, init):
    author.write({"install.sh": "echo generating"})
    assert init()[0] == 0
    assert author.qualify("FAST").exit == 2
    full = author.qualify("FULL")
    assert full.exit == 4
    assert "`layout: installed` needs an `installer`" in full.output


def test_a_checkout_with_no_pack_is_refused_and_nothing_is_written(author, init):
    author.write({"agents/a.md": CLAUDE_AGENT, "package.json": "[", "config.toml": "title = 'site'"})
    code, output = init("--ci")
    assert code == 4
    assert "No pack in" in output
    assert "Left out: 1 file(s) that may be agents, roles or skills, such as agents/a.md" in output
    assert sorted(path.name for path in author.path.iterdir()) == ["agents", "config.toml", "package.json"]
