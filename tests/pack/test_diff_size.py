from pytest_olympus.pack.diff.size import size_changes

SKILL = {".agents/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies up.\n---\nTidy.\n"}


def files(prompt="Check.", instructions="Be brief.\n", matter=""):
    return {
        "AGENTS.md": instructions,
        ".opencode/agents/a.md": f"---\nmode: primary\n{matter}---\n{prompt}\n",
        ".codex/agents/a.toml": f'name = "a"\ndescription = "d"\ndeveloper_instructions = "{prompt}"\n',
    }


def test_the_change_in_size_is_given_by_agent_and_part(pack_of):
    assert list(size_changes(pack_of(files()), pack_of(files("Check." + "!" * 1200, "Be.\n")))) == [
        "OpenCode a: +1,194 characters (prompt +1,200, instruction files -6)",
        "OpenCode build: -6 characters (instruction files -6)",
        "Codex a: +1,194 characters (prompt +1,200, instruction files -6)",
        "Codex root: -6 characters (instruction files -6)",
    ]


def test_line_ends_change_no_size(pack_of):
    assert list(size_changes(pack_of(files(instructions="A\nB\n")), pack_of(files(instructions="A\r\nB\r\n")))) == []


def test_a_skill_weighs_only_on_agents_that_may_load_it(pack_of):
    denied = files(matter="permission: {skill: deny}\n")
    assert "OpenCode a, build: +" in " ".join(size_changes(pack_of(files()), pack_of(files() | SKILL)))
    assert "OpenCode build: +" in " ".join(size_changes(pack_of(denied), pack_of(denied | SKILL)))
