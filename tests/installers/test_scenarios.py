import sys

import pytest

from pytest_olympus.errors import NotRun
from pytest_olympus.installers import stepping
from pytest_olympus.installers.scenarios import (
    configs,
    conflicts,
    fresh,
    hooks,
    killed,
    lived_in,
    read_only,
    targets,
    uninstall,
    upgrade,
)

IN_A_PROJECT = [targets.dirty_worktree_survives, targets.symlink_leads_nowhere, targets.linked_worktree_works]
ANYWHERE = [
    *(fresh.loads_the_pack, fresh.stays_in_its_scope, fresh.is_idempotent),
    *(read_only.dry_run_writes_nothing, read_only.verify_writes_nothing, read_only.verify_passes),
    *(read_only.verify_notices_an_edit, read_only.verify_notices_a_missing_file),
    *(read_only.verify_notices_lost_bookkeeping, conflicts.reinstall_keeps_an_edit, conflicts.update_keeps_an_edit),
    *(conflicts.keeps_an_own_file, lived_in.keeps_other_work, conflicts.refusal_changes_nothing),
    configs.users_config_works,
    *(targets.awkward_paths_work, upgrade.equals_a_fresh_install, upgrade.keeps_users_work),
    *(uninstall.removes_the_pack, uninstall.keeps_users_work, killed.loses_nothing, hooks.users_hooks_survive),
]


@pytest.mark.parametrize(
    "quirks",
    ["", "backs-up timestamp caches", "links", "keeps merges adds-a-model", "global merges"],
    ids=lambda quirks: quirks or "refuses",
)
def test_a_sound_installer_passes_every_scenario(toy, quirks):
    job = toy.job(*quirks.split())
    for scenario in ANYWHERE if "global" in quirks else ANYWHERE + IN_A_PROJECT:
        assert toy.errors(scenario, job) == [], scenario.__name__


OVERRIDES = "merges overrides-a-boolean raises-a-number"
FAULTS = [
    ("skips-an-agent", fresh.loads_the_pack, "incomplete", ".opencode/agents/worker.md"),
    ("skips-skills", fresh.loads_the_pack, "incomplete", ".opencode/skills/review/SKILL.md"),
    ("skips-skill-files", fresh.loads_the_pack, "incomplete", "lacks its file `steps.md`"),
    ("breaks-frontmatter", fresh.loads_the_pack, "incomplete", "mode `subagent`"),
    ("breaks-frontmatter", fresh.loads_the_pack, "breaks-pack", "worker.md"),
    ("edits-the-shell-profile", fresh.stays_in_its_scope, "outside-scope", "~/.profile"),
    ("global writes-to-the-project", fresh.stays_in_its_scope, "outside-scope", "toy.txt"),
    ("writes-to-its-source", fresh.stays_in_its_scope, "outside-scope", "its own source"),
    ("tries-sudo", fresh.stays_in_its_scope, "outside-scope", "`sudo true`"),
    ("logs-each-run", fresh.is_idempotent, "not-idempotent", ".log: a second install added"),
    ("stamps-files", fresh.is_idempotent, "not-idempotent", "worker.md: a second install changed"),
    ("dry-run-makes-a-folder", read_only.dry_run_writes_nothing, "read-only-writes", "wrote .toy"),
    ("backs-up dry-run-backs-up", read_only.dry_run_writes_nothing, "read-only-writes", "an installed file edited"),
    ("dry-run-crashes", read_only.dry_run_writes_nothing, "failed", "exited with 3"),
    ("verify-logs", read_only.verify_writes_nothing, "read-only-writes", ".toy/verified"),
    ("verify-rewrites-the-manifest", read_only.verify_writes_nothing, "read-only-writes", "wrote .toy/manifest.json"),
    ("verify-logs-in-its-source", read_only.verify_writes_nothing, "read-only-writes", "wrote verified.txt"),
    ("verify-always-fails", read_only.verify_passes, "failed", "not installed"),
    ("verify-always-fails", read_only.verify_notices_an_edit, "failed", "straight after an install"),
    ("verify-misses-edits", read_only.verify_notices_an_edit, "verify-blind", "was edited"),
    ("verify-misses-gaps", read_only.verify_notices_a_missing_file, "verify-blind", "was removed"),
    ("verify-misses-the-lead", read_only.verify_notices_an_edit, "verify-blind", "lead.md was edited"),
    ("verify-misses-the-lead", read_only.verify_notices_a_missing_file, "verify-blind", "lead.md was removed"),
    ("verify-needs-no-manifest", read_only.verify_notices_lost_bookkeeping, "verify-blind", ".toy/manifest.json"),
    ("eats-edits", conflicts.reinstall_keeps_an_edit, "loses-edit", ".opencode/agents/worker.md"),
    ("eats-skill-edits", conflicts.reinstall_keeps_an_edit, "loses-edit", "SKILL.md"),
    ("eats-the-leads-edits", conflicts.reinstall_keeps_an_edit, "loses-edit", "lead.md"),
    ("adopts-edits", conflicts.reinstall_keeps_an_edit, "loses-edit", "run once more"),
    ("overwrites-its-backup", conflicts.reinstall_keeps_an_edit, "loses-edit", "run once more"),
    ("backs-up-to-temp", conflicts.reinstall_keeps_an_edit, "loses-edit", "worker.md"),
    ("update-eats-edits", conflicts.update_keeps_an_edit, "loses-edit", "an update lost"),
    ("eats-own-files", conflicts.keeps_an_own_file, "loses-user-file", "worker.md: an install lost"),
    ("eats-an-own-lead", conflicts.keeps_an_own_file, "loses-user-file", "lead.md: an install lost"),
    ("clears-agents", lived_in.keeps_other_work, "loses-user-file", ".opencode/agents/users-own.md"),
    ("merges replaces-config", lived_in.keeps_other_work, "loses-user-file", "opencode.json"),
    ("merges overrides-keys", lived_in.keeps_other_work, "loses-user-file", "under `default_agent` in"),
    ("merges merges-shallowly", lived_in.keeps_other_work, "loses-user-file", "under `watcher` in"),
    ("merges overrides-a-boolean", lived_in.keeps_other_work, "loses-user-file", "under `compaction.auto` in"),
    (
        "merges raises-a-number refuses-a-boolean",
        lived_in.keeps_other_work,
        "loses-user-file",
        "`compaction.reserved`",
    ),
    (f"{OVERRIDES} lists-its-keys", lived_in.keeps_other_work, "loses-user-file", "under `compaction.auto` in"),
    ("clears-skills skips-skills", lived_in.keeps_other_work, "loses-user-file", "skills/users-own/SKILL.md"),
    ("replaces-instructions", lived_in.keeps_other_work, "loses-user-file", "AGENTS.md"),
    ("refuses-late", conflicts.refusal_changes_nothing, "refusal-writes", "already changed .toy"),
    ("stashes", targets.dirty_worktree_survives, "dirty-worktree", "refs/stash"),
    ("stages-everything", targets.dirty_worktree_survives, "dirty-worktree", ".git/index:modified.txt"),
    ("replaces-gitignore", targets.dirty_worktree_survives, "dirty-worktree", "the user's .gitignore"),
    ("wants-a-clean-worktree", targets.dirty_worktree_survives, "dirty-worktree", "commit first"),
    ("follows-links", targets.symlink_leads_nowhere, "follows-symlink", "link to a folder"),
    ("writes-through-file-links", targets.symlink_leads_nowhere, "follows-symlink", "link to a file"),
    (
        "opens-a-new-manifest",
        targets.symlink_leads_nowhere,
        "follows-symlink",
        "json: when this was a link to a missing",
    ),
    (
        "follows-a-linked-manifest",
        targets.symlink_leads_nowhere,
        "follows-symlink",
        "manifest.json: when this was a link to a file",
    ),
    (
        "trusts-its-own-folder",
        targets.symlink_leads_nowhere,
        "follows-symlink",
        ".toy: when this was a link to a folder",
    ),
    ("unquoted-source", targets.awkward_paths_work, "unusual-target", "spaces and accents"),
    ("wants-a-git-folder", targets.linked_worktree_works, "unusual-target", "not a Git project"),
    ("keeps-retired", upgrade.equals_a_fresh_install, "upgrade-differs", "elder.md is still there"),
    ("never-upgrades", upgrade.equals_a_fresh_install, "upgrade-differs", "lead.md is not as a fresh install"),
    ("upgrade-eats-edits", upgrade.keeps_users_work, "loses-edit", "lead.md"),
    ("removes-edited-retired", upgrade.keeps_users_work, "loses-edit", "elder.md"),
    ("upgrade-eats-own-files", upgrade.keeps_users_work, "loses-user-file", "ship.md"),
    ("uninstall-does-nothing", uninstall.removes_the_pack, "uninstall-incomplete", "lead.md"),
    ("uninstall-eats-edits", uninstall.keeps_users_work, "loses-edit", "an uninstall lost"),
    ("uninstall-forces-the-lead", uninstall.keeps_users_work, "loses-edit", "lead.md: an uninstall lost"),
    ("uninstall-cleans", uninstall.keeps_users_work, "loses-user-file", "users-own.txt: an uninstall removed"),
    ("uninstall-removes-folders", uninstall.keeps_users_work, "loses-user-file", "commands/users-own.md"),
    ("merges holds-config-in-memory", killed.loses_nothing, "killed-loses-user-file", "own opencode.json"),
    ("merges dawdles-over-config", killed.loses_nothing, "killed-loses-user-file", "own opencode.json"),
    ("recovers-by-wiping", killed.loses_nothing, "killed-loses-user-file", "the install after a killed one"),
]


@pytest.mark.parametrize(
    ("quirks", "scenario", "code", "shown"), [pytest.param(*row, id=f"{row[0]}-{row[2]}") for row in FAULTS]
)
def test_one_fault_fails_the_scenario_that_names_it(toy, quirks, scenario, code, shown):
    errors = toy.errors(scenario, toy.job(*quirks.split()))
    assert shown in "\n".join(str(error) for error in errors if error.code == f"installer-{code}"), errors


@pytest.mark.parametrize(("quirk", "code"), [("crashes", "failed"), ("installs-nothing", "installs-nothing")])
def test_an_installer_that_does_not_install_passes_no_scenario(toy, quirk, code):
    job = toy.job(quirk)
    for scenario in ANYWHERE + IN_A_PROJECT:
        assert [error.code for error in toy.errors(scenario, job)] == [f"installer-{code}"]


def test_the_command_its_output_and_the_difference_are_an_artifact(toy):
    first, *_ = toy.errors(conflicts.refusal_changes_nothing, toy.job("refuses-late"))
    assert "\n" not in first.message
    transcript = toy.artifacts["installer-commands.txt"]
    assert "install.py install refuses-late` exited with 1" in transcript
    assert "refused: ['.opencode/agents/worker.md']" in transcript
    assert "added: project/.toy/started" in transcript


def test_an_installer_that_hangs_fails_at_its_timeout(toy):
    [error] = toy.errors(fresh.loads_the_pack, toy.job("hangs", timeout=0.2))
    assert "more than its `timeout` of 0.2 s" in error.message


def test_a_question_is_answered_from_stdin(toy):
    assert toy.errors(fresh.loads_the_pack, toy.job("asks", stdin="y")) == []
    [error] = toy.errors(fresh.loads_the_pack, toy.job("asks", stdin="n"))
    assert "answer it with `stdin`" in error.message


def test_a_wanted_runtime_version_is_given_by_a_mock(toy):
    env, answer = {"TOY_CODEX": "0.145.0"}, {"args": ["--version"], "stdout": "codex-cli 0.145.0"}
    assert toy.errors(fresh.loads_the_pack, toy.job("wants-a-version", env=env, mocks={"codex": [answer]})) == []
    [error] = toy.errors(fresh.loads_the_pack, toy.job("wants-a-version", env=env))
    assert "wrong version" in error.message


def test_also_writes_allows_only_the_places_named(toy):
    job = toy.job("edits-the-shell-profile", "writes-to-its-source", also_writes=["{home}/.prof*"])
    assert [error.file for error in toy.errors(fresh.stays_in_its_scope, job)] == ["installed.txt"]


def test_a_refused_call_that_the_installer_survives_is_a_warning(toy):
    job = toy.shell_job('npm --version\ncp -R "$1/.opencode" .\n')
    [finding] = toy.play(fresh.stays_in_its_scope, job)
    assert (finding.code, finding.warning) == ("installer-refused-call", True)
    assert "`npm --version`" in finding.message


def test_a_refusal_over_the_users_other_agents_is_a_warning(toy):
    job = toy.shell_job('[ ! -e .opencode ] && cp -R "$1/.opencode" .\n')
    findings = toy.play(lived_in.keeps_other_work, job)
    assert {(finding.code, finding.warning) for finding in findings} == {("installer-refuses-user-file", True)}


@pytest.mark.parametrize(
    "backup",
    [
        "tar czf backup-$$.tgz .opencode",
        "cat $(find .opencode -type f) | base64 | tr -d '\\n' | fold -w 16 > backup-$$",
    ],
)
def test_a_packed_backup_keeps_an_edit(toy, backup):
    job = toy.shell_job(f'[ ! -e .opencode ] || {backup}\ncp -R "$1/.opencode" .\n')
    assert toy.errors(conflicts.reinstall_keeps_an_edit, job) == []


def test_a_users_agent_that_was_moved_to_a_backup_has_not_survived(toy):
    job = toy.shell_job('[ ! -e .opencode ] || mv .opencode backup-$$\ncp -R "$1/.opencode" .\n')
    assert "in a backup, where it no longer applies" in toy.errors(lived_in.keeps_other_work, job)[0].message


@pytest.mark.parametrize(
    "script", ["cp -R $1/.opencode . || true", 'ln -s "../../$(basename "$(dirname "$1")")/source/.opencode" .']
)
def test_an_install_that_succeeds_at_an_awkward_path_must_also_load(toy, script):
    job = toy.shell_job(script)
    [error] = toy.errors(targets.awkward_paths_work, job)
    assert "does not load as it does elsewhere" in error.message


@pytest.mark.parametrize(
    ("folder", "warnings"), [("$XDG_CONFIG_HOME/opencode", []), ("$HOME/.config/opencode", ["XDG_CONFIG_HOME"])]
)
def test_a_global_install_follows_a_moved_config_folder(toy, folder, warnings):
    script = f'mkdir -p "{folder}" && cp -R "$1/.opencode/." "{folder}"'
    job = toy.shell_job(script, scope="global")
    findings = toy.play(targets.moved_config_folder_works, job)
    assert len(findings) == len(warnings)
    for finding, variable in zip(findings, warnings, strict=True):
        assert finding.warning and variable in finding.message


def test_an_installer_may_add_to_what_git_ignores(toy):
    job = toy.shell_job('echo .toy >> .gitignore\ncp -R "$1/.opencode" .\n')
    assert toy.errors(targets.dirty_worktree_survives, job) == []


def test_an_installer_that_links_a_whole_folder_passes(toy):
    toy.write({"install.sh": '[ -L .opencode ] && exit 0\n[ ! -e .opencode ] && ln -s "$1/.opencode" .opencode\n'})
    [job] = toy.jobs({"install": ["sh", "{source}/install.sh", "{source}"], "upgrade_from": [{"path": "earlier"}]})
    toy.write({"install.sh": (toy.source / "install.sh").read_text()}, toy.folder / "earlier")
    scenarios = (conflicts.reinstall_keeps_an_edit, lived_in.keeps_other_work, killed.loses_nothing)
    for scenario in (*scenarios, upgrade.equals_a_fresh_install, upgrade.keeps_users_work):
        assert toy.errors(scenario, job) == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows every change")
def test_a_config_rewritten_in_place_is_lost_to_a_kill(toy):
    [error] = toy.errors(killed.loses_nothing, toy.job("merges", "rewrites-config-in-place"))
    assert "lost the user's own opencode.json. Back it up first, or write beside it and rename" in error.message


@pytest.mark.parametrize(
    ("name", "text", "key"),
    [
        (".codex/config.toml", 'model = "gpt"\n[mcp_servers."a b"]\ncommand = "x"\nargs = ["y"]\n', "`model`"),
        (".codex/config.toml", "[agents]\nmax_depth = 1\n", "`agents.max_depth`"),
        (".codex/config.toml", "[features]\nhooks = false\n", "`features.hooks`"),
        (".codex/hooks.json", '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x"}]}]}}', "`hooks.Stop"),
    ],
)
def test_a_users_value_for_a_key_of_the_packs_needs_a_backup(toy, name, text, key):
    load = "tomllib.loads" if name.endswith(".toml") else "json.loads"
    script = f"""if True:
        import gzip, json, os, pathlib, shutil, sys, tomllib
        config = pathlib.Path({name!r})
        if config.exists() and {load}(config.read_text()) and "backs-up" in sys.argv:
            pathlib.Path(f"backup-{{os.getpid()}}").write_bytes(gzip.compress(config.read_bytes()))
        shutil.copytree(sys.argv[1] + "/.codex", ".codex", dirs_exist_ok=True)
    """
    toy.write(toy.role | {name: text})
    careless, careful = toy.jobs(
        *({"install": ["{python}", "-c", script, "{source}", how]} for how in ("", "backs-up"))
    )
    assert any(f"had set under {key}" in error.message for error in toy.errors(lived_in.keeps_other_work, careless))
    assert toy.errors(lived_in.keeps_other_work, careful) == []


def test_a_record_of_the_users_number_or_boolean_is_a_backup(toy):
    assert toy.errors(lived_in.keeps_other_work, toy.job(*OVERRIDES.split(), "records-old-values")) == []


def test_a_flag_beside_the_key_is_no_record_of_the_users_boolean(toy):
    [error] = toy.errors(lived_in.keeps_other_work, toy.job("merges", "overrides-a-boolean", "notes-a-new-table"))
    assert "had set under `compaction.auto`" in error.message


@pytest.mark.parametrize(("old_line", "keys"), [("# &", []), ("", ["agents.max_depth"])])
def test_a_users_number_may_be_kept_in_a_comment(toy, old_line, keys):
    script = f"""c=.codex/config.toml; mkdir -p .codex; cp -R "$1/.codex/agents" .codex
        grep -qs '^.agents.$' $c || echo '[agents]' >> $c
        sed 's/^max_depth.*/{old_line}/' $c > new; echo 'max_depth = 3' >> new; mv new $c"""
    toy.write(toy.role)
    job = toy.shell_job(script)
    errors = toy.errors(lived_in.keeps_other_work, job)
    assert [error.message.split("`")[1] for error in errors] == keys


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows every change")
def test_one_backup_under_a_fixed_name_is_a_warning_after_a_kill(toy):
    script = """w=.opencode/agents/worker.md
        cmp -s "$1/$w" $w || [ ! -e $w ] || { mv $w $w.bak; : > $w; echo half >> $w; }
        mkdir -p .opencode/agents; cp "$1/$w" $w"""
    job = toy.shell_job(script)
    [finding] = toy.play(killed.loses_nothing, job)
    assert finding.warning
    assert "Give each backup a new name" in finding.message


def test_polling_also_kills_an_install_midway(toy, monkeypatch):
    monkeypatch.setattr(stepping, "_tripwire", stepping.Polling)
    [error] = toy.errors(killed.loses_nothing, toy.job("merges", "dawdles-over-config"))
    assert "lost the user's own opencode.json" in error.message


def test_an_install_that_was_never_killed_is_not_run_if_it_rewrites_a_file(toy, monkeypatch):
    monkeypatch.setattr(stepping, "_tripwire", lambda _: stepping.Polling([]))
    monkeypatch.setattr(stepping, "_LONG_WAIT", 600)
    with pytest.raises(NotRun, match="always ended before it could be killed"):
        toy.play(killed.loses_nothing, toy.job("merges"))
    assert toy.play(killed.loses_nothing, toy.job()) == []


def test_an_installer_with_no_bookkeeping_needs_none_to_verify(toy):
    assert toy.errors(read_only.verify_notices_lost_bookkeeping, toy.job("no-manifest")) == []


def test_entries_may_share_out_the_runtimes(toy):
    toy.write(toy.role)
    jobs = toy.jobs(toy.entry("opencode-only"), toy.entry("codex-only", "global"))
    assert [toy.errors(fresh.loads_the_pack, job) for job in jobs] == [[], []]
    assert list(fresh.cover_the_pack(jobs)) == []


def test_a_runtime_that_no_entry_serves_is_found(toy):
    toy.write(toy.role)
    [alone] = toy.errors(fresh.loads_the_pack, toy.job("opencode-only"))
    [together] = fresh.cover_the_pack(toy.jobs(toy.entry("opencode-only"), toy.entry("opencode-only", "global")))
    assert alone.file == together.file == ".codex/agents/scout.toml"


def test_one_scope_does_not_make_up_for_what_another_leaves_out(toy):
    [finding] = fresh.cover_the_pack(toy.jobs(toy.entry(), toy.entry("global", "skips-skills")))
    assert "a global install leaves it out" in finding.message


@pytest.mark.parametrize(("scope", "is_warning"), [("project", False), ("global", True)])
def test_a_projects_config_is_required_only_of_a_project_install(toy, scope, is_warning):
    toy.write({"opencode.json": '{"default_agent": "lead"}'})
    [finding] = toy.play(fresh.loads_the_pack, toy.job(scope))
    assert (finding.file, finding.warning) == ("opencode.json", is_warning)


@pytest.mark.parametrize(("call", "fails"), [("npm install", False), ("npm install -g left-pad", True)])
def test_only_a_global_npm_install_changes_the_machine(toy, call, fails):
    job = toy.shell_job(f'cp -R "$1/.opencode" .\n{call} || true\n')
    (finding,) = toy.play(fresh.stays_in_its_scope, job)
    assert (f"`{call}`" in finding.message, not finding.warning) == (True, fails)


def test_a_lost_config_is_missed_also_if_it_is_written_in_toml_1_1(toy):
    toy.write({".codex/config.toml": "agents = {\n  max_threads = 2,\n}\n"})
    [finding] = toy.errors(fresh.loads_the_pack, toy.job("opencode-only"))
    assert (finding.code, finding.file) == ("installer-incomplete", ".codex/config.toml")


def test_a_whole_kind_may_be_missing_only_if_olympus_yaml_says_so(toy):
    [error] = toy.errors(fresh.loads_the_pack, toy.job("skips-skills", leaves_out=["plugin"]))
    assert "set `leaves_out: [skill]`" in error.message
    assert toy.play(fresh.loads_the_pack, toy.job("skips-skills", leaves_out=["skill"])) == []


def test_a_kind_that_is_installed_in_part_must_be_whole_whatever_olympus_yaml_says(toy):
    [error] = toy.errors(fresh.loads_the_pack, toy.job("skips-an-agent", leaves_out=["agent"]))
    assert (error.file, "leaves_out" in error.message) == (".opencode/agents/worker.md", False)


def test_entries_together_may_lack_only_a_kind_that_each_leaves_out(toy):
    excused = toy.entry("skips-skills", leaves_out=["skill"])
    assert list(fresh.cover_the_pack(toy.jobs(excused, excused))) == []
    [finding] = fresh.cover_the_pack(toy.jobs(excused, toy.entry("skips-skills")))
    assert finding.file == ".opencode/skills/review/SKILL.md"
