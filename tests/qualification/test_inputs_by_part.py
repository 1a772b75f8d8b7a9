"""An edit to one part runs that part's checks, and an edit that others can see runs them all.

The runs only collect: the plan is what is judged here, and test_edits.py holds it against real runs.
"""

import pytest

AGENT = "---\ndescription: Works\nmode: subagent\npermission:\n  edit: deny\n---\nWork on {}.\n"
ROLE = 'name = "{0}"\ndescription = "Works"\ndeveloper_instructions = "Work on {0}."\n'
SKILL = "---\nname: {0}\ndescription: Helps\n---\nWork on {0}.\n"
FILES = {
    **{f".opencode/agents/{name}.md": AGENT.format(name) for name in "abc"},
    **{f".codex/agents/{name}.toml": ROLE.format(name) for name in "rs"},
    **{f".agents/skills/{name}/SKILL.md": SKILL.format(name) for name in ("tidy", "lint")},
    ".opencode/commands/go.md": "---\nagent: b\n---\nWork on it.\n",
    ".opencode/commands/stop.md": "Work no more.\n",
    "cases/one.yaml": "events: [{agent: a, say: Work done}]\n",
    "suites/test_one.py": "import pytest\n@pytest.mark.fast\n@pytest.mark.olympus_inputs()\ndef test_a(): 'Work'\n",
    "suites/test_two.py": "import pytest\n@pytest.mark.fast\n@pytest.mark.olympus_inputs()\ndef test_b(): 'Work'\n",
    "olympus.yaml": "suites: [suites]\ntraces: cases\n",
}
BY_PART = ("agent_runs[", "::command[", "::skill[", "::role[")


@pytest.fixture
def author(author):
    author.write(FILES).commit()
    return author


def picked_after(author, file, old="Work ", new="Toil "):
    text = (author.path / file).read_text()
    assert old in text
    run = author.write({file: text.replace(old, new)}).pytest("--olympus-changed", "--collect-only")
    return set(run.statuses)


def parts_of(checks):
    return {check for check in checks if any(kind in check for kind in BY_PART)}


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (".opencode/agents/b.md", {"opencode::agent_runs[b]", "opencode::command[go]"}),
        (".opencode/commands/stop.md", {"opencode::command[stop]"}),
        (".codex/agents/r.toml", {"codex::role[project-r]"}),
        (".agents/skills/tidy/SKILL.md", {"opencode::skill[tidy]", "codex::skill[project-tidy]"}),
    ],
)
def test_an_edited_prompt_picks_its_own_part_and_the_checks_of_the_whole_pack(author, file, expected):
    picked = picked_after(author, file)
    assert parts_of(picked) == expected
    assert {"opencode::roster", "agents::pack"} <= picked
    assert [check for check in picked if check.startswith("agents::file")] == [
        f"agents::file[{file.removesuffix('/SKILL.md')}]"
    ]


def test_a_rule_on_edits_is_the_agents_own(author):
    picked = picked_after(author, ".opencode/agents/a.md", "edit: deny", "edit: ask")
    assert parts_of(picked) == {"opencode::agent_runs[a]"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("edit: deny", "task: deny"),
        ("mode: subagent", "mode: primary"),
        ("description: Works", "description: Rests"),
        ("edit: deny", "edit: never"),
    ],
)
def test_what_other_parts_can_see_picks_them_all(author, old, new):
    picked = picked_after(author, ".opencode/agents/a.md", old, new)
    assert {"opencode::agent_runs[c]", "opencode::command[stop]", "opencode::skill[lint]"} <= picked


@pytest.mark.parametrize(
    "rules", ["permission: {edit: never}", "permissions: [{action: edit, resource: x, effect: never}]"]
)
def test_mending_the_rule_that_dropped_an_agent_picks_those_who_can_now_reach_it(author, rules):
    author.write({".opencode/agents/a.md": f"---\ndescription: Works\nmode: subagent\n{rules}\n---\nWork.\n"}).commit()
    assert "opencode::delegation[c]" in picked_after(author, ".opencode/agents/a.md", "never", "deny")


def test_a_part_depends_on_what_its_text_refers_to(author):
    author.write({".opencode/commands/stop.md": "Follow .agents/skills/lint/SKILL.md now.\n"}).commit()
    assert "opencode::command[stop]" in picked_after(author, ".agents/skills/lint/SKILL.md")


def test_a_trace_case_belongs_to_the_traces_suite(author):
    assert picked_after(author, "cases/one.yaml") == {"traces::case[one]"}


def test_a_test_file_picks_only_its_own_tests_unless_another_imports_it(author):
    assert picked_after(author, "suites/test_one.py", "Work", "Toil") == {"one::a"}
    author.write({"suites/test_two.py": f"import test_one\n{FILES['suites/test_two.py']}"}).commit()
    assert "two::b" in picked_after(author, "suites/test_one.py", "Toil", "Work")


def test_reuse_runs_only_the_edited_file_and_the_edited_test(author):
    author.qualify("FAST")
    author.write({".opencode/agents/a.md": AGENT.format("more"), "suites/test_two.py": FILES["suites/test_one.py"]})
    ran = {check["id"] for check in author.qualify("FAST", "--olympus-reuse").report["checks"] if not check["reused"]}
    assert ran == {"agents::pack", "agents::file[.opencode/agents/a.md]", "two::a"}


@pytest.mark.parametrize("file", ["kit/rules.md", "kit/guard.js"])
def test_a_file_beside_a_skill_that_others_may_load_picks_every_part(author, file):
    config = "files: {kit: .agents/skills/, kit/rules.md: AGENTS.md}\n"
    kit = {"kit/SKILL.md": SKILL.format("kit"), "kit/page.md": "Work more.\n", file: "// Work less.\n"}
    author.write({"olympus.yaml": FILES["olympus.yaml"] + config, "kit/rules.md": "Rest.\n"} | kit).commit()
    assert "opencode::agent_runs[a]" not in picked_after(author, "kit/page.md")
    assert "opencode::agent_runs[a]" in picked_after(author, file)


def test_a_trace_case_may_be_the_renderers_output(author):
    author.write({"olympus.yaml": FILES["olympus.yaml"] + "render: {check: [render, --check]}\n"}).commit()
    assert picked_after(author, "cases/one.yaml") == {"traces::case[one]", "render::check_passes"}


@pytest.mark.parametrize(
    ("code", "is_picked"),
    [('ctx.tool.hook("execute.before", () => {})', False), ('Bun.file(".agents/skills/lint/SKILL.md").text()', True)],
)
def test_a_plugin_that_may_read_a_part_makes_every_agent_depend_on_it(author, code, is_picked):
    author.write({".opencode/plugins/p.js": f'export default {{ id: "p", async setup(ctx) {{ await {code} }} }}'})
    author.commit()
    assert ("opencode::edits[a]" in picked_after(author, ".agents/skills/lint/SKILL.md")) == is_picked
