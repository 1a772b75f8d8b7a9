import os

import pytest

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import MAX_BYTES
from pytest_olympus.pack import tree
from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.pack.reader import read_installed, read_pack

AGENT = "---\nmode: subagent\n---\nCheck.\n"
ROLE = 'name = "a"\ndescription = "Checks"\ndeveloper_instructions = "Check."\n'
SKILL = "---\ndescription: Tidies\n---\nTidy.\n"


def dests(pack):
    return {f"~/{file.dest}" if file.scope == "home" else file.dest for file in pack.files}


def test_a_pack_holds_what_its_configs_refer_to_and_no_more(pack_of):
    referred = {
        "opencode.json": """{"instructions": ["rules/*.md"], "agents": {"a": {"system": "{file:prompts/a.txt}"}},
            "plugins": ["./addons/one"], "mcp": {"db": {"type": "local", "command": ["node", "servers/db.js"]}}}""",
        ".codex/config.toml": 'project_doc_fallback_filenames = ["CODEX.md"]\nagents.b.config_file = "../roles/b.toml"',
        ".codex/hooks.json": """{"hooks": {"Stop": [{"hooks": [
            {"type": "command", "command": "sh '$(pwd)/hooks/stop.sh'"}]}]}}""",
        **dict.fromkeys(["rules/a.md", "prompts/a.txt", "addons/one/index.js", "servers/db.js", "servers/lib.js"], "x"),
        **dict.fromkeys(["AGENTS.md", "CODEX.md", "roles/b.toml", "hooks/stop.sh"], ""),
    }
    others = ["README.md", "rules/b.txt", "prompts/b.txt", "roles/c.toml", ".opencode/node_modules/x/index.js"]
    assert dests(pack_of(referred | dict.fromkeys(others, "x"))) == set(referred)


def test_logins_and_runtime_state_are_never_part_of_a_pack(pack_of):
    state = dict.fromkeys(["auth.json", "sessions/a.jsonl", "state_5.sqlite", ".env", "skills/.system/x/SKILL.md"], "x")
    assert dests(pack_of({"agents/a.toml": ROLE, **state}, layout="codex-home")) == {"~/.codex/agents/a.toml"}


def test_a_config_cannot_pull_in_a_file_from_outside_the_source(pack_of, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    prompts = '{"agents": {"a": {"system": "{file:../private.txt}"}, "b": {"system": "{file:%s}"}}}'
    pack = pack_of({"opencode.json": prompts % (tmp_path / "private.txt").as_posix()})
    assert [agent.system for agent in pack.agents.values()] == ["", ""]
    assert dests(pack) == {"opencode.json"}


def test_a_symlink_out_of_the_repository_is_refused(pack_of, tmp_path):
    (tmp_path / "outside.md").write_text(AGENT)
    pack = pack_of({".opencode/agents/a.md": AGENT, ".opencode/agents/b.md": {"link": "../../../outside.md"}})
    assert list(pack.agents) == ["a"]
    assert [(f.file, f.code) for f in pack.findings] == [(".opencode/agents/b.md", "file-refused")]


def test_prepare_cannot_make_the_target_of_a_link_that_leaves_the_source(pack_of, tmp_path):
    (tmp_path / ".git").mkdir()
    pack = pack_of(
        {".opencode/agents/a.md": AGENT, ".opencode/agents/b.md": {"link": "../../../b.md"}}, prepare=["make"]
    )
    assert [(f.code, f.warning) for f in pack.findings] == [("link-dangling", False)]


@pytest.mark.parametrize(
    ("pattern", "target", "wanted"),
    [
        ("x/*/*.md", ".opencode/agents", {".opencode/agents/a.md"}),
        ("x/**/*.md", ".opencode/agents", {".opencode/agents/one/a.md", ".opencode/agents/top.md"}),
        ("x/**", ".opencode/agents", {".opencode/agents/one/a.md", ".opencode/agents/top.md"}),
        ("x/one", ".opencode/agents/", {".opencode/agents/one/a.md"}),
        ("./x/top.md", ".opencode/agents/renamed.md", {".opencode/agents/renamed.md"}),
        ("x/top.md", "~/.config/opencode/agents", {"~/.config/opencode/agents/top.md"}),
    ],
)
def test_files_sends_each_match_to_its_place(pack_of, pattern, target, wanted):
    files = dict.fromkeys(["x/one/a.md", "x/top.md", "x/node_modules/b.md"], AGENT)
    pack = pack_of(files, files={pattern: target})
    assert dests(pack) == wanted
    assert {agent.file for agent in pack.agents.values()} <= set(files)


@pytest.mark.parametrize("target", ["../up", "/etc", "C:/x", "~/../x"])
def test_files_cannot_lead_out_of_the_project(pack_of, target):
    with pytest.raises(InputError, match=r"olympus.yaml:2: files: .* a path in the project"):
        pack_of({"a.md": AGENT}, files={"a.md": target})


@pytest.mark.parametrize(
    ("files", "olympus", "hint"),
    [
        ({"README.md": "x", "AGENTS.md": "x"}, {}, "it has no .opencode/"),
        ({"packs/one/.opencode/agents/a.md": AGENT}, {}, "in packs/one, set `root`"),
        ({"skills/tidy/SKILL.md": SKILL}, {}, '"skills/*": .agents/skills'),
        ({"a.md": AGENT}, {"files": {"*.toml": ".codex/agents"}}, "lead to no file"),
        ({"a.md": AGENT}, {"root": "gone"}, "olympus.yaml:1: root: there is no folder"),
    ],
)
def test_a_source_with_no_pack_says_what_to_set(pack_of, files, olympus, hint):
    with pytest.raises(InputError) as raised:
        pack_of(files, **olympus)
    assert hint in str(raised.value)


def test_a_placed_pack_reads_as_its_source_did(pack_of, tmp_path):
    files = {"agents/a.md": AGENT, "skills/tidy/SKILL.md": SKILL, "more/a.toml": ROLE, "commands/go.md": "Go."}
    pack = pack_of(files, layout="opencode-home", files={"more/*": ".codex/agents"})
    pack.place(tmp_path / "project", tmp_path / "home")
    installed = read_installed(tmp_path / "project", {"HOME": str(tmp_path / "home")})
    assert dests(installed) == dests(pack)
    assert installed.agents["a"].file == "~/.config/opencode/agents/a.md"
    assert [*installed.skills, *installed.commands, *installed.codex.roles] == ["tidy", "go", "a"]


def test_a_placed_symlink_stays_one_for_codex_but_does_not_lead_to_the_source(pack_of, tmp_path):
    pack = pack_of({"a.toml": ROLE, ".codex/agents/a.toml": {"link": "../../a.toml"}})
    pack.place(tmp_path / "project", tmp_path / "home")
    placed = tmp_path / "project/.codex/agents/a.toml"
    assert placed.is_symlink()
    assert placed.resolve().is_relative_to(tmp_path.resolve() / "project")
    assert placed.read_text() == ROLE


@pytest.mark.parametrize(("variable", "folder"), [("XDG_CONFIG_HOME", "opencode"), ("OPENCODE_CONFIG_DIR", ".")])
def test_an_installed_pack_is_found_where_the_environment_says(tmp_path, variable, folder):
    env = {"HOME": str(tmp_path / "home"), variable: str(tmp_path / "moved")}
    assert read_installed(None, env).files == ()
    (tmp_path / "moved" / folder / "agents").mkdir(parents=True)
    (tmp_path / "moved" / folder / "agents/a.md").write_text(AGENT)
    assert list(read_installed(None, env).agents) == ["a"]


def test_a_file_that_prepare_did_not_make_is_an_error(pack_of):
    unbuilt = pack_of({"opencode.json": '{"instructions": ["dist/rules.md"]}'}, prepare=["make"])
    assert [finding.warning for finding in unbuilt.findings] == [True]
    assert [finding.warning for finding in read_pack(unbuilt.setup, built=True).findings] == [False]


@pytest.mark.parametrize(
    ("name", "text", "limit"),
    [
        (".opencode/agents/b.md", "x" * (MAX_BYTES + 1), "the limit is"),
        (".opencode/agents/b.md", "---\na: " + "[" * 5000 + "\n---\n", "limit of 64 levels"),
        (".opencode/agents/b.md", "---\na:\n" + "- " * 5000 + "x\n---\n", "limit of 64 levels"),
        (".opencode/agents/b.md", "---\n" + "? " * 5000 + "x\n---\n", "limit of 64 levels"),
        ("opencode.json", '{"a": ' + "[" * 5000, "limit of 64 levels"),
        (".codex/skills/b/SKILL.md", "---\ndescription: d\na:\n" + "- " * 5000 + "x\n---\n", "limit of 64 levels"),
    ],
    ids=["size", "flow", "block", "keys", "json", "codex-skill"],
)
def test_a_file_past_a_limit_is_refused_and_the_others_are_judged(pack_of, name, text, limit):
    pack = pack_of({".opencode/agents/a.md": AGENT, name: text})
    assert list(pack.agents) == ["a"]
    assert [finding.file for finding in pack.findings if limit in finding.message and not finding.warning] == [name]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_is_refused_unopened(pack_of):
    source = pack_of({".opencode/agents/a.md": AGENT}).source
    os.mkfifo(source / ".opencode/agents/b.md")
    assert [finding.message for finding in read_pack(find_setup(source)).findings] == ["it is not a regular file"]


def test_a_pack_with_too_many_files_is_refused(pack_of, monkeypatch):
    monkeypatch.setattr(tree, "MAX_ENTRIES", 5)
    with pytest.raises(InputError, match="limit of 5 files"):
        pack_of({f".opencode/agents/{number}.md": AGENT for number in range(6)})


def test_an_entry_for_what_prepare_makes_says_which_profiles_judge_it(pack_of):
    config = "prepare: [make]\nfiles: {dist: .opencode/plugins/p}\n"
    pack = pack_of({".opencode/agents/a.md": AGENT, "olympus.yaml": config})
    [finding] = pack.findings
    assert finding.warning
    assert "before `prepare` has run, so only FULL and RUNTIME judge it" in finding.message
