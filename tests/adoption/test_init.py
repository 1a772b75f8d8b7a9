import re

import pytest

from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.pack.config.release import VersionSource

AGENT = "---\ndescription: Works\nmode: subagent\n---\nWork.\n"
DROPPED = "---\ndescription: Works\npermissions: {edit: deny}\n---\nWork.\n"
SOUND = {".opencode/agents/a.md": AGENT}


def with_scripts(author):
    mark = f"open({str(author.path / 'ran')!r}, 'w')  # codex --check --target --dry-run\n"
    scripts = dict.fromkeys(("install.py", "render.py", "scripts/validate.py"), mark)
    return author.write(SOUND | scripts | {"opencode.json": '{"plugin": ["from-npm"]}'})


def test_neither_init_nor_the_first_run_starts_a_guessed_script(author, init):
    with_scripts(author)
    assert "for you to check: render, installer, checks" in init("--accept-findings")[1]
    assert author.qualify("FULL").exit == 0
    assert not (author.path / "ran").exists()


def test_the_guesses_are_valid_once_their_comment_marks_are_gone(author, init):
    with_scripts(author)
    init()
    file = author.path / "olympus.yaml"
    file.write_text(re.sub(r"(?m)^# ", "", file.read_text()))
    config = find_setup(author.path).config
    assert config.installer.dry_run == ["{python}", "{source}/install.py", "--target", "{target}", "--dry-run"]
    assert config.installer.uninstall is None
    assert config.render.check == ["{python}", "{source}/render.py", "--check"]
    assert [check.name for check in config.checks] == ["validate"]
    assert config.external == "skip"
    assert config.expect.agents["a"].mode == "subagent"


def test_only_versions_that_agree_are_listed(author, init):
    versions = {"VERSION": "\ufeff1.10\r\n", "package.json": '{"version": "0.0.0"}'}
    author.write(SOUND | versions | {"pyproject.toml": '[project]\nversion = "1.10"\n'})
    init()
    sources = [VersionSource("VERSION"), VersionSource("pyproject.toml", "project.version")]
    assert find_setup(author.path).config.release.version == sources


def test_todays_findings_are_accepted_and_the_same_fault_in_a_new_file_fails(author, init):
    author.write(SOUND | {".opencode/agents/[xy] é #1.md": DROPPED})
    assert "Accepted 1 finding(s)" in init("--accept-findings")[1]
    before = author.qualify("FAST")
    assert (before.exit, before.statuses["agents::file[.opencode/agents/[xy] é #1.md]"]) == (0, "ACCEPTED")
    after = author.write({".opencode/agents/x é #1.md": DROPPED}).qualify("FAST")
    assert (after.exit, after.statuses["agents::file[.opencode/agents/x é #1.md]"]) == (1, "FAIL")


def test_a_pack_of_which_nothing_loads_cannot_be_accepted(author, init):
    author.write({".opencode/agents/a.md": DROPPED})
    init("--accept-findings")
    run = author.qualify("FAST")
    assert run.exit == 1
    assert "nothing-loads" in run.codes


def test_no_file_is_overwritten(author, init):
    mine = {"olympus.yaml": "timeout: 5\n", ".github/workflows/olympus.yml": "mine\n"}
    author.write(SOUND | mine | {".opencode/agents/b.md": DROPPED})
    assert init() == (4, "ERROR: olympus.yaml: it exists, and is left as it is\n")
    code, output = init("--ci", "--accept-findings")
    assert code == 0
    assert "  - {code: agent-dropped, file: .opencode/agents/b.md" in output
    assert {name: (author.path / name).read_text() for name in mine} == mine


def test_a_workflow_that_cannot_be_written_leaves_no_olympus_yaml_in_the_way(author, init):
    author.write(SOUND | {".github": "a file"})
    code, output = init("--ci")
    assert (code, "olympus.yml: cannot be written" in output) == (4, True)
    assert not (author.path / "olympus.yaml").exists()


@pytest.mark.parametrize("pack", [SOUND, {}], ids=["beside a pack", "alone"])
def test_a_package_json_that_cannot_be_parsed_is_named(author, init, pack):
    author.write(pack | {"package.json": '{\n"main": index.js}'})
    assert "package.json was not read: it is not valid JSON: Expecting value: line 2" in init()[1]


def test_a_checkout_as_windows_saves_it_is_read_like_a_clean_one(author, init):
    package = '\ufeff{\r\n"version": "1.0.0"\r\n}\r\n'
    agent = "\ufeff" + AGENT.replace("\n", "\r\n")
    author.write({"mon é/package.json": package, "mon é/agents/a\xa0b.md": agent, "mon é/install.sh": ""})
    assert 'Found 1 OpenCode agent with {root: "mon é"' in init()[1]
    assert find_setup(author.path).config.release.version == [VersionSource("mon é/package.json", "version")]
    assert '"{source}/mon é/install.sh"' in (author.path / "olympus.yaml").read_text(encoding="utf-8")


def test_a_files_name_stays_text(author, init):
    author.write({"kit\nprepare: [x]/.opencode/agents/a.md": AGENT, ".opencode/agents/b\x1b[2J: c.md": DROPPED} | SOUND)
    assert "\x1b" not in init("--accept-findings")[1]
    config = find_setup(author.path).config
    assert config.prepare is None
    assert config.accept[0].file.startswith(".opencode/agents/b\x1b")


@pytest.mark.parametrize(
    ("files", "guess"),
    [
        ({"install.sh": "cp -R agents ~/.config/opencode"}, 'global\n#   install: [bash, "{source}/install.sh"]'),
        (
            {"install.js": 'path.join(os.homedir(), ".agents", "skills")'}
            | {"README.md": "```\nnode install.js install one\nnode install.js install-all\n```\n"},
            'global\n#   install: [node, "{source}/install.js", install-all]',
        ),
        (
            {"install.sh": "--all) ;;\n# --project or --global", "README.md": "```\n./install.sh --set small\n```\n"},
            'project\n#   install: [bash, "{source}/install.sh", --all, --project]',
        ),
        ({"install.sh": "git fetch --all"}, 'project\n#   install: [bash, "{source}/install.sh"]'),
        ({"Makefile": "install: check\n"}, 'global\n#   install: [make, -C, "{source}", install]'),
        ({"package.json": '{"bin": "./cli.js"}', "cli.js": ""}, 'project\n#   install: [node, "{source}/cli.js"]'),
        (
            {"kit/a/bin/install-roles.sh": "", "kit/install.sh": "", "README.md": "sh $KIT/bin/install-roles.sh"}
            | {"scripts/setup-git-hooks.mjs": ""},
            'project\n#   install: [bash, "{source}/kit/a/bin/install-roles.sh"]',
        ),
    ],
)
def test_an_installer_is_found_as_a_script_a_make_target_or_a_packages_program(author, init, files, guess):
    author.write(SOUND | files)
    init()
    assert f"#   scope: {guess}" in (author.path / "olympus.yaml").read_text()


REWRITING_INSTALLER = """\
import pathlib, sys
agent = pathlib.Path(".opencode/agents/a.md")
if agent.exists() and "--force" not in sys.argv:
    sys.exit(print("already installed"))
agent.parent.mkdir(parents=True, exist_ok=True)
agent.write_text((pathlib.Path(__file__).parent / "agents/a.md").read_text().replace("mode:", "model: p/m\\nmode:"))
"""


def test_an_installer_may_add_a_model_and_one_that_installs_once_is_judged_by_its_forced_update(author, init):
    author.write({"agents/a.md": AGENT, "install.py": REWRITING_INSTALLER})
    init()
    file = author.path / "olympus.yaml"
    file.write_text(re.sub(r"(?m)^# ", "", file.read_text()))
    wanted = {
        "installer::fresh_install_loads_the_pack[project]": "PASS",
        "installer::update_keeps_a_users_edit[project]": "FAIL",
    }
    run = author.qualify("FULL", *(f"--olympus-suite={check}" for check in wanted))
    assert run.statuses == wanted
    assert "installer-loses-edit" in run.codes


def test_entries_for_an_olympus_yaml_that_accepts_some_already_can_be_pasted_in(author, init):
    broken = "---\nmode: sometimes\n---\nWork.\n"
    author.write({".opencode/agents/a.md": broken, ".opencode/agents/sound.md": "---\nmode: all\n---\nWork.\n"})
    init("--accept-findings")
    author.write({".opencode/agents/b.md": broken})
    with (author.path / "olympus.yaml").open("a") as file:
        file.write(init("--accept-findings")[1].split("\n\n")[1])
    assert author.qualify("FAST").last_line.endswith("FAIL=0; NOT RUN=0; ACCEPTED=2)")


@pytest.mark.parametrize(
    ("files", "proposed"),
    [
        ({}, "# runtimes:\n#   opencode: [1, 2]\n"),
        ({".opencode/agents/b.md": "---\ncolor: cyan\n---\nWork.\n"}, "# runtimes:\n#   opencode: [2]\n"),
        ({".opencode/plugins/p.js": "export const P = async () => ({})\n"}, "\nruntimes:\n  opencode: [1]\n"),
    ],
)
def test_the_lines_that_the_pack_is_meant_for_are_proposed(author, init, files, proposed):
    author.write(SOUND | files)
    init("--accept-findings")
    text = (author.path / "olympus.yaml").read_text()
    assert proposed in text
    assert "accept:" not in text


@pytest.mark.parametrize(
    ("files", "scope"),
    [
        ({"scripts/install-global.mjs": ""}, "global"),
        ({"install.mjs": 'join(homeDirectory, ".codex")'}, "global"),
        ({"install.sh": "exec python3 install.py", "install.py": "os.environ['CODEX_HOME']"}, "global"),
        ({"install.sh": "[ $1 = --global ] && cd ~/.config/opencode"}, "project"),
        ({"install.sh": "into=${INTO:-.opencode}  # or ~/.config/opencode"}, "project"),
    ],
)
def test_the_scope_is_guessed_from_the_name_the_options_and_the_script_that_takes_over(author, init, files, scope):
    author.write(SOUND | files)
    init()
    assert f"#   scope: {scope}\n" in (author.path / "olympus.yaml").read_text()


def test_a_script_that_needs_a_key_or_a_runtime_is_not_offered_as_a_check(author, init):
    scripts = {
        "scripts/verify-dispatch.py": "parser.add_argument('--live')",
        "scripts/verify-routing.mjs": 'spawn("codex", ["exec"])',
        "scripts/check-model.sh": "echo $OPENAI_API_KEY",
        "scripts/lint.sh": "grep -r TODO .opencode",
        "package.json": '{"scripts": {"test": "npm run all", "all": "cd evals && node run.js"}}',
    }
    author.write(SOUND | scripts)
    init()
    assert re.findall(r"- \{name: ([\w-]+)", (author.path / "olympus.yaml").read_text()) == ["lint"]


def test_instructions_go_with_loose_agents_and_what_was_taken_is_not_called_left_out(author, init):
    config = '{"agent": {"a": {"model": "p/m"}}}'
    agents = {"kit/agents/a.md": AGENT, "kit/agents/b.md": AGENT}
    author.write(agents | {"kit/AGENTS.md": "Delegate.", "kit/package.json": "{}", "opencode.json": config})
    output = init()[1]
    assert ("Found 2 OpenCode agents, AGENTS.md with" in output, "Left out" in output) == (True, False)
