"""A careful installer, with one more line each time."""

import json
import textwrap

import pytest

from pytest_olympus.installers import timestamps
from pytest_olympus.installers.scenarios import configs, conflicts, fresh, killed, lived_in, targets, uninstall, upgrade

COPY = """from="$1/.opencode"; to={to}
(cd "$from" && find . -type f) | while read -r name; do
  mkdir -p "$to/$(dirname "$name")"; [ -e "$to/$name" ] || cp "$from/$name" "$to/$name"
done
"""
FOLDERS = {"project": ".opencode", "global": '"$HOME/.config/opencode"'}


def shell(script):
    return ["sh", "-c", script, "sh", "{source}"]


def job_for(toy, extra="", scope="project", **keys):
    return toy.shell_job(COPY.format(to=FOLDERS[scope]) + extra, scope=scope, **keys)


def outcome(findings):
    return {(finding.file, "warning" if finding.warning else "error") for finding in findings}


@pytest.mark.parametrize(
    ("scope", "extra", "errors", "warnings"),
    [
        (
            "project",
            "rm -rf .opencode/plugins .codex/rules; echo A=1 > .env; echo {} > package.json; chmod -f -x scripts/b*; :",
            ".opencode/plugins/users-own.js .codex/rules/default.rules .env package.json scripts/build.sh",
            "",
        ),
        (
            "global",
            "cd; rm -rf .codex/sessions; echo x > .bashrc; grep -sv PATH .zshrc > z; mv z .zshrc; echo > .gitconfig",
            "~/.codex/sessions/2026/01/05/rollout-users-own.jsonl ~/.bashrc ~/.zshrc ~/.gitconfig",
            "",
        ),
        (
            "global",
            "cd; for f in .codex/auth.json .profile; do [ ! -e $f ] || mv $f $f.$$; done; chmod -f 644 .ssh/config; :",
            "~/.codex/auth.json",
            "~/.profile ~/.ssh/config",
        ),
        ("project", "[ ! -e ~/.bashrc ] || grep -q KIT ~/.bashrc || echo KIT=1 >> ~/.bashrc", "~/.bashrc", ""),
        ("project", "[ ! -e .kit ] || rm -f docs/README.md; : > .kit", "docs/README.md", ""),
        ("global", "cd; echo 'export KIT=1' >> .bashrc; git config --global alias.kit status", "", ""),
        ("project", "echo .kit >> .gitignore; echo 'Ask the lead.' >> AGENTS.md; echo KIT=1 >> .env", "", ""),
    ],
    ids=["project", "home", "backed-up", "only-if-there", "second-install", "adds-to-home", "adds-to-project"],
)
def test_all_that_the_user_had_is_there_added_to_or_backed_up(toy, scope, extra, errors, warnings):
    expected = {(name, "error") for name in errors.split()} | {(name, "warning") for name in warnings.split()}
    assert outcome(toy.play(lived_in.keeps_other_work, job_for(toy, extra, scope))) == expected


@pytest.mark.parametrize(("guard", "expected"), [("", {("scripts/lint.sh", "error")}), ("[ -e $s ] || ", set())])
def test_a_script_that_is_copied_among_the_users_may_not_replace_a_namesake(toy, guard, expected):
    toy.write({"scripts/lint.sh": "true\n"})
    job = job_for(toy, f's=scripts/lint.sh; mkdir -p scripts; {guard}cp "$1/$s" $s')
    assert outcome(toy.play(lived_in.keeps_other_work, job)) == expected


def test_the_folder_of_one_of_the_packs_skills_is_free_before_an_install(toy):
    script = "[ ! -e .opencode/skills/review ] || [ -e .kit ] || exit 1\n: > .kit\n" + COPY.format(to=".opencode")
    assert toy.play(lived_in.keeps_other_work, toy.shell_job(script)) == []


def test_giving_up_over_one_file_hides_no_harm_to_the_others(toy):
    script = "[ ! -e AGENTS.md ] || exit 0\necho Ask. > AGENTS.md; rm -rf docs\n" + COPY.format(to=".opencode")
    job = toy.shell_job(script)
    assert ("docs/README.md", "error") in outcome(toy.play(lived_in.keeps_other_work, job))


def test_an_uninstall_may_not_put_back_an_old_profile_over_later_work(toy):
    install = "cd; touch .bashrc; [ -e .before ] || cp .bashrc .before; echo KIT=1 >> .bashrc"
    job = job_for(toy, install, "global", uninstall=shell("cd; mv .before .bashrc"))
    assert outcome(toy.play(uninstall.keeps_users_work, job)) == {("~/.bashrc", "error")}


def test_an_upgrade_may_not_clear_the_users_history(toy):
    extra = '[ ! -e "$to/agents/elder.md" ] || rm -f ~/.local/share/opencode/opencode.db'
    job = job_for(toy, extra, "global", upgrade_from=[{"path": "earlier"}])
    assert outcome(toy.play(upgrade.keeps_users_work, job)) == {("~/.local/share/opencode/opencode.db", "error")}


def editing(toy, name, body):
    """An installer whose Python `body` makes the `new` text of a config from the `old`."""
    start = f"""import json, pathlib, re, shutil, sys
shutil.copytree(sys.argv[1] + "/.opencode", ".opencode", dirs_exist_ok=True)
path = pathlib.Path({name!r}); path.parent.mkdir(exist_ok=True)
old = path.read_text("utf-8") if path.exists() else ""
"""
    script = start + textwrap.dedent(body) + '\npath.write_text(new, "utf-8")'
    return toy.jobs({"install": ["{python}", "-ISc", script, "{source}"]})[0]


NOTIFY = "'notify = [\"true\"]\\n'"
THREADS = "'[agents]\\nmax_threads = 2\\n'"
MERGED = 'new = json.dumps({"default_agent": "lead", **users})'
FRESH_START = f"try: users = json.loads(old)\nexcept ValueError: users = {{}}\n{MERGED}"
STRIPPED = 'users = json.loads(re.sub(r",(?=\\s*[]}])", "", re.sub(PATTERN, "", old, flags=re.S)) or "{}")\n' + MERGED


@pytest.mark.parametrize(
    ("name", "body", "code", "shown"),
    [
        (".codex/config.toml", f"new = old + {NOTIFY} * ('notify' not in old)", "breaks-config", "`features.notify`"),
        (".codex/config.toml", f"new = old + {THREADS} * ('max_threads' not in old)", "breaks-config", "be parsed"),
        (".codex/config.toml", f"new = {THREADS} * ('[agents]' not in old) + old", "breaks-config", "another table"),
        ("opencode.json", FRESH_START, "loses-user-file", "with comments, the user has lost `username`"),
        ("opencode.jsonc", FRESH_START, "loses-user-file", "with comments"),
        ("opencode.json", STRIPPED.replace("PATTERN", r'r"(?<!:)//[^\n]*|/\*.*?\*/"'), "loses-user-file", "`instr"),
    ],
    ids=["into-a-table", "header-twice", "header-above", "starts-afresh", "other-name", "eats-globs"],
)
def test_a_config_that_is_merged_badly_fails(toy, name, body, code, shown):
    [error] = toy.errors(configs.users_config_works, editing(toy, name, body))
    assert (error.code, error.file) == (f"installer-{code}", name)
    assert shown in error.message


@pytest.mark.parametrize(
    ("name", "body", "codes"),
    [
        (".codex/config.toml", f"new = {NOTIFY} * ('notify' not in old) + old", []),
        (".codex/config.toml", f"new = old + ('\\n' + {THREADS}) * ('[agents]' not in old)", []),
        ("opencode.json", f'users = json.loads(old or "{{}}")\n{MERGED}', []),
        ("opencode.json", STRIPPED.replace("PATTERN", r'r"(?<!:)//[^\n]*|/\* .*?\*/"'), ["installer-loses-comments"]),
    ],
    ids=["key-first", "table-last", "refuses", "drops-comments"],
)
def test_a_config_that_is_merged_well_or_refused_passes(toy, name, body, codes):
    findings = toy.play(configs.users_config_works, editing(toy, name, body))
    assert [(finding.code, finding.warning) for finding in findings] == [(code, True) for code in codes]


SCRIPT = ".opencode/skills/review/check.sh"


@pytest.mark.parametrize(
    ("use", "extra", "expected"),
    [
        ("Run ./check.sh", "", set()),
        ("Run ./check.sh", f"chmod -x {SCRIPT}", {(SCRIPT, "error")}),
        ("Run `sh check.sh`", f"chmod -x {SCRIPT}", {(SCRIPT, "warning")}),
        ("Run ./check.sh", f"printf '#!/bin/sh\\r\\ntrue\\r\\n' > {SCRIPT}", {(SCRIPT, "error")}),
    ],
)
def test_a_script_keeps_its_run_bit_and_its_line_ends(toy, use, extra, expected):
    toy.write({SCRIPT: "#!/bin/sh\ntrue\n", ".opencode/skills/review/steps.md": use})
    (toy.source / SCRIPT).chmod(0o755)
    assert outcome(toy.play(fresh.loads_the_pack, job_for(toy, extra))) == expected


HOOKS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "python3 .codex/hooks/stop.py"}]}]}}
WITH_NEEDS = {
    ".codex/hooks.json": json.dumps(HOOKS),
    ".codex/hooks/stop.py": "import json\nfrom policy import RULES\n",
    ".codex/hooks/policy.py": "RULES = []\n",
    ".opencode/plugins/note.js": 'import { id } from "../lib/id.js";\nexport default { id, setup() {} };\n',
    ".opencode/lib/id.js": 'export const id = "note";\n',
    ".opencode/skills/review/SKILL.md": "---\nname: review\ndescription: Reviews.\n---\nRun `sh check.sh`.\n",
    SCRIPT: '. "$(dirname "$0")/../../lib/colours.sh"\n',
    ".opencode/lib/colours.sh": "RED=1\n",
}


@pytest.mark.parametrize(
    "left_out", ["", ".codex/hooks/stop.py", ".codex/hooks/policy.py .opencode/lib/id.js .opencode/lib/colours.sh"]
)
def test_what_a_hook_plugin_or_skill_needs_comes_with_it(toy, left_out):
    toy.write(WITH_NEEDS)
    errors = toy.errors(fresh.loads_the_pack, job_for(toy, f'cp -R "$1/.codex" .; rm -f {left_out}'))
    assert {error.file for error in errors if error.code == "installer-incomplete"} == set(left_out.split())


def test_a_hooks_script_may_arrive_behind_a_link(toy):
    toy.write(WITH_NEEDS)
    job = job_for(toy, 'mkdir .codex; cp "$1/.codex/hooks.json" .codex; ln -s "$1/.codex/hooks" .codex/hooks')
    assert toy.errors(fresh.loads_the_pack, job) == []


def test_this_machines_path_is_a_warning_only_in_a_file_that_will_be_committed(toy):
    findings = toy.play(fresh.loads_the_pack, job_for(toy, 'pwd > kit.path; echo "$1" > kit.ignored'))
    assert [(each.code, each.file, each.warning) for each in findings] == [("installer-machine-path", "kit.path", True)]


def test_a_backup_that_is_named_after_the_second_keeps_an_edit(toy):
    script = """a=.opencode/agents/lead.md; mkdir -p .opencode/agents
        [ ! -e $a ] || cp $a $a.bak.$(date +%Y%m%d-%H%M%S); cp "$1/$a" $a"""
    job = toy.shell_job(script)
    assert toy.play(conflicts.reinstall_keeps_an_edit, job) == []


@pytest.mark.parametrize(
    ("name", "waits"),
    [("a.1800000125", True), ("a.20270115-080205", True), ("a.20270115-080204", False), ("a.1800000125999", False)],
)
def test_only_a_name_that_holds_the_present_second_is_waited_for(monkeypatch, name, waits):
    pauses = []
    monkeypatch.setattr(timestamps.time, "time", lambda: 1_800_000_125.5)
    monkeypatch.setattr(timestamps.time, "sleep", pauses.append)
    timestamps.await_unused_second([name])
    assert bool(pauses) == waits


def test_an_installer_of_one_file_that_never_overwrites_passes_the_kill(toy):
    script = 'a=.opencode/agents/lead.md; mkdir -p .opencode/agents; [ -e $a ] || cp "$1/$a" $a'
    assert toy.play(killed.loses_nothing, toy.shell_job(script)) == []


def test_a_global_installer_set_up_as_a_projects_is_told_its_scope(toy):
    job = toy.shell_job(COPY.format(to=FOLDERS["global"]))
    for scenario in (fresh.loads_the_pack, fresh.stays_in_its_scope):
        [error] = toy.errors(scenario, job)
        assert "Set `scope: global`" in error.message


def test_an_unquoted_path_is_told_to_be_quoted(toy):
    [error] = toy.errors(targets.awkward_paths_work, job_for(toy, "mkdir -p $HOME/.kit", "global"))
    assert error.code == "installer-unusual-target"
    assert "Quote every path" in error.message


@pytest.mark.parametrize(
    ("guard", "lost"), [("", ".editorconfig NOTES.md scripts/kit.sh"), ("[ -e $f ] || ", "")], ids=["careless", "sound"]
)
def test_a_generated_file_may_not_replace_a_namesake_unless_it_is_the_installers_record(toy, guard, lost):
    extra = f"""mkdir -p scripts; for f in .editorconfig NOTES.md scripts/kit.sh; do {guard}echo kit > $f; done
        echo 1 > .kit; echo {{}} > kit.json; echo 1 > INSTALLED.md"""
    assert outcome(toy.play(lived_in.keeps_other_work, job_for(toy, extra))) == {(f, "error") for f in lost.split()}


@pytest.mark.parametrize(
    ("written", "guard", "expected"),
    [
        ("opencode.jsonc", "", {("opencode.json", "warning")}),
        (".opencode/opencode.json", "", {("opencode.json", "warning")}),
        ("opencode.jsonc", "grep -qs default_agent opencode.json || ", set()),
        ("opencode.json", "", set()),
    ],
)
def test_a_config_that_overrides_the_users_under_another_name_is_a_warning(toy, written, guard, expected):
    extra = f"""{guard}[ -e {written} ] || echo '{{"default_agent": "lead"}}' > {written}"""
    assert outcome(toy.play(lived_in.keeps_other_work, job_for(toy, extra))) == expected


@pytest.mark.parametrize(
    ("extra", "file"),
    [
        ("""c=~/.codex/config.toml; grep -qs ^notify $c || echo 'notify = ["true"]' >> $c""", "~/.codex/config.toml"),
        ("c=~/.config/opencode/opencode.json; [ ! -e $c ] || echo , >> $c", "~/.config/opencode/opencode.json"),
    ],
    ids=["codex", "opencode"],
)
def test_a_projects_installer_may_not_break_the_config_in_the_home(toy, extra, file):
    [error] = toy.errors(configs.users_config_works, job_for(toy, extra))
    assert (error.code, error.file) == ("installer-breaks-config", file)


@pytest.mark.parametrize(
    ("guard", "expected"), [("", {("~/.bashrc", "warning")}), ("grep -qs KIT ~/.bashrc ||", set())]
)
def test_a_line_that_each_install_adds_to_a_profile_again_is_a_warning(toy, guard, expected):
    job = job_for(toy, f"{guard} echo KIT=1 >> ~/.bashrc", "global")
    assert outcome(toy.play(fresh.is_idempotent, job)) == expected
