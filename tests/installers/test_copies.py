import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_olympus.errors import InputError, NotRun, PackFault
from pytest_olympus.installers.copies import prepared_copy, source_copy
from pytest_olympus.installers.scenarios import conflicts, fresh, upgrade
from pytest_olympus.installers.source import declared_pack
from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.sandbox.git import git
from pytest_olympus.sandbox.snapshot import snapshot
from pytest_olympus.sandbox.stamps import stamps


def test_a_copy_has_uncommitted_changes_and_tags_but_nothing_ignored(toy):
    toy.write({".gitignore": "node_modules\n", "gone.txt": "", "node_modules/big/index.js": ""})
    toy.commit(tag="v1.0.0")
    toy.write({"new.txt": "", ".opencode/commands/ship.md": "Changed."})
    (toy.source / "gone.txt").unlink()
    with source_copy(toy.setup(), toy.scratch) as copy:
        assert git(copy.folder, "status", "--porcelain") == git(toy.source, "status", "--porcelain")
        assert git(copy.folder, "describe", "--tags") == "v1.0.0\n"
        assert git(copy.folder, "remote") == ""
        assert not (copy.folder / "node_modules").exists()


def test_a_file_of_the_pack_is_copied_although_git_ignores_it(toy):
    toy.write({".gitignore": ".opencode/agents\n"})
    toy.commit()
    assert toy.errors(fresh.loads_the_pack, toy.job()) == []


@pytest.mark.parametrize("committed", [True, False])
def test_a_subfolder_becomes_the_top_of_its_copy(toy, committed):
    toy.write({".gitignore": "scratch\n"}, toy.folder)
    git(toy.folder, "init", "--quiet")
    git(toy.folder, "add", "--all" if committed else ".gitignore")
    git(toy.folder, "commit", "--quiet", "--message", "Save")
    with source_copy(toy.setup(), toy.scratch) as copy:
        assert (git(copy.folder, "status", "--porcelain") == "") == committed
        assert sorted(path.name for path in copy.folder.iterdir()) == [".git", ".opencode", "install.py"]


def test_two_folders_of_one_repository_are_each_the_top_of_their_own_copy(toy):
    toy.write({".gitignore": "scratch\n"}, toy.folder)
    toy.commit(toy.folder, "v1.0.0")
    with source_copy(toy.setup(), toy.scratch) as today, source_copy(Setup(toy.folder / "earlier"), toy.scratch) as old:
        for copy, files in ((today, toy.files), (old, toy.earlier_files)):
            assert git(copy.folder, "ls-tree", "-r", "--name-only", "HEAD").split() == sorted(files)
            assert (git(copy.folder, "status", "--porcelain"), git(copy.folder, "tag")) == ("", "v1.0.0\n")


def test_a_nested_repository_is_copied_with_its_files(toy):
    toy.commit()
    toy.write({"vendor/tool/run.sh": "true\n"})
    toy.commit(toy.source / "vendor/tool")
    with source_copy(toy.setup(), toy.scratch) as copy:
        assert (copy.folder / "vendor/tool/run.sh").read_text() == "true\n"


def test_no_link_in_a_copy_leads_to_the_checkout(toy):
    toy.write({".gitignore": "scratch\n", "shared/notes.txt": "Shared.\n"}, toy.folder)
    (toy.source / "absolute").symlink_to(toy.source / ".opencode")
    (toy.source / "sibling").symlink_to("../shared")
    (toy.source / "dangling").symlink_to("../absent")
    (toy.source / "above").symlink_to("..")
    (toy.source / "loop").symlink_to("loop")
    toy.commit(toy.folder)
    before = stamps(toy.folder, ["scratch"])
    with source_copy(toy.setup(), toy.scratch) as copy:
        assert (copy.folder / "sibling/notes.txt").read_text() == "Shared.\n"
        for name in ("absolute/agents/lead.md", "sibling/notes.txt", "dangling", "above"):
            (copy.folder / name).write_text("Overwritten.")
        git(copy.folder, "add", "--all")
    assert stamps(toy.folder, ["scratch"]) == before


def test_an_installer_that_links_and_writes_never_touches_the_checkout(toy):
    toy.commit()
    before = stamps(toy.source)
    job = toy.job("links", "writes-to-its-source")
    assert toy.errors(conflicts.reinstall_keeps_an_edit, job) == []
    assert stamps(toy.source) == before


def test_what_one_user_did_to_a_copy_is_undone_for_the_next(toy):
    toy.write({"agents/lead.md": "Not the copy's.\n"}, toy.folder / "elsewhere")
    with source_copy(toy.setup(), toy.scratch) as copy:
        first, before = copy.folder, snapshot(copy.folder)
        (first / "install.py").write_text("Overwritten.")
        (first / "new/deep").mkdir(parents=True)
        shutil.rmtree(first / ".opencode")
        (first / ".opencode").symlink_to(toy.folder / "elsewhere")
    with source_copy(toy.setup(), toy.scratch) as copy:
        assert (copy.folder, snapshot(copy.folder), copy.changed()) == (first, before, [])
    assert (toy.folder / "elsewhere/agents/lead.md").exists()


def test_two_users_at_once_get_two_copies(toy):
    with source_copy(toy.setup(), toy.scratch) as one, source_copy(toy.setup(), toy.scratch) as other:
        (one.folder / "install.py").unlink()
        assert (other.folder / "install.py").exists()


def test_an_upgrade_starts_from_a_tag_with_its_own_command(toy):
    toy.write({".opencode/agents/elder.md": toy.earlier_files[".opencode/agents/elder.md"]})
    (toy.source / "install.py").rename(toy.source / "setup.py")
    toy.commit(tag="v0.1.0")
    (toy.source / "setup.py").rename(toy.source / "install.py")
    (toy.source / ".opencode/agents/elder.md").unlink()
    release = {"ref": "v0.1.0", "install": ["{python}", "{source}/setup.py", "install"]}
    assert toy.errors(upgrade.equals_a_fresh_install, toy.job(upgrade_from=[release])) == []
    [stale] = toy.errors(upgrade.equals_a_fresh_install, toy.job("keeps-retired", upgrade_from=[release]))
    assert stale.file == ".opencode/agents/elder.md"
    [error] = toy.errors(upgrade.equals_a_fresh_install, toy.job(upgrade_from=["v0.1.0"]))
    assert "v0.1.0 could not be installed. If its command differed" in error.message


def test_an_upgrade_is_not_run_from_a_tag_that_lacks_a_submodule_of_the_pack(toy):
    toy.commit()
    for tag, submodule in (("v1", "website"), ("v2", ".opencode/agents/shared")):
        git(toy.source, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{submodule}")
        git(toy.source, "commit", "--quiet", "--message", "Add a submodule")
        git(toy.source, "tag", tag)
    toy.commit()
    assert toy.errors(upgrade.equals_a_fresh_install, toy.job(upgrade_from=["v1"])) == []
    with pytest.raises(NotRun, match=r"lacks the content of \.opencode/agents/shared at v2"):
        toy.play(upgrade.equals_a_fresh_install, toy.job(upgrade_from=["v2"]))


def test_a_release_folder_that_is_not_there_is_named(toy):
    with pytest.raises(InputError, match="there is no folder absent"):
        toy.play(upgrade.equals_a_fresh_install, toy.job(upgrade_from=[{"path": "absent"}]))


def test_prepare_runs_once_for_all_and_only_in_a_copy(toy):
    setup = toy.setup(prepare=["sh", "-c", "echo built > built.txt; echo $$ > pid"])
    with ThreadPoolExecutor(4) as workers:
        [pid] = set(workers.map(lambda _: (prepared_copy(setup, toy.scratch) / "pid").read_text(), range(4)))
    folder = prepared_copy(setup, toy.scratch)
    assert (folder / "built.txt").exists() and not (toy.source / "built.txt").exists()
    assert (folder / "pid").read_text() == pid


def test_the_commands_of_a_prepare_run_in_order_and_in_one_copy(toy):
    setup = toy.setup(prepare=[["mkdir", "dist"], ["touch", "dist/built"]])
    assert (prepared_copy(setup, toy.scratch) / "dist/built").exists()


def test_a_prepare_fails_at_its_first_failing_command(toy):
    with pytest.raises(PackFault, match="`false` exited with 1"):
        prepared_copy(toy.setup(prepare=[["false"], ["true"]]), toy.scratch)


def test_a_prepare_that_mixes_words_and_commands_is_refused(author):
    author.write({"olympus.yaml": "prepare: [npm, [npm, ci]]"})
    with pytest.raises(InputError, match="one command or a list of commands"):
        find_setup(author.path)


def test_a_failed_prepare_is_a_fault_for_everyone_with_its_output(toy):
    setup = toy.setup(prepare=["sh", "-c", "echo no compiler in $$ >&2; exit 3"])
    messages = set()
    for _ in range(2):
        with pytest.raises(PackFault, match=r"(?s)`prepare` failed.*exited with 3.*no compiler") as fault:
            prepared_copy(setup, toy.scratch)
        messages.add(str(fault.value))
    assert len(messages) == 1


def test_the_installer_gets_what_prepare_built_although_git_ignores_it(toy):
    toy.write({".gitignore": ".opencode/agents/built.md\n"})
    toy.commit()
    [job] = toy.jobs(toy.entry(), prepare=["cp", ".opencode/agents/worker.md", ".opencode/agents/built.md"])
    assert "built" in job.pack.agents
    assert toy.errors(fresh.loads_the_pack, job) == []


def test_findings_after_prepare_name_files_as_in_the_source(toy):
    prepare = ["sh", "-c", "printf -- '---\\nmode: nonsense\\n---\\n' > .opencode/agents/bad.md"]
    pack = declared_pack(toy.setup(prepare=prepare, files={"absent/*": ".codex"}), toy.scratch)
    assert {finding.file for finding in pack.findings if not finding.warning} == {
        "../olympus.yaml",
        ".opencode/agents/bad.md",
    }
    assert pack.source == toy.source


@pytest.mark.parametrize(("quirk", "name"), [("links", ".opencode"), ("global", "~/.config/opencode")])
def test_an_installed_layout_is_what_the_installer_leaves(toy, quirk, name):
    [job] = toy.jobs(toy.entry(quirk, "skips-an-agent"), layout="installed")
    assert {agent.id: agent.file for agent in job.pack.agents.values()} == {"lead": f"{name}/agents/lead.md"}
    assert toy.errors(fresh.loads_the_pack, job) == []
    assert all(file.path.is_file() for file in job.pack.files)


def test_an_installed_layout_holds_each_part_once(toy):
    toy.write(toy.role)
    entries = toy.entry("opencode-only"), toy.entry("opencode-only", "global"), toy.entry("codex-only", "global")
    pack = toy.jobs(*entries, layout="installed")[0].pack
    assert (pack.agents["lead"].files, list(pack.codex.roles)) == ((".opencode/agents/lead.md",), ["scout"])


def test_an_installed_layout_needs_an_installer_that_installs(toy):
    with pytest.raises(InputError, match="needs an `installer`"):
        declared_pack(toy.setup(layout="installed"), toy.scratch)
    with pytest.raises(PackFault, match="leaves nothing that a runtime loads"):
        toy.jobs(toy.entry("installs-nothing"), layout="installed")


@pytest.mark.parametrize("kind", ["shallow", "partial", "worktree"])
def test_an_unusual_checkout_is_copied_at_its_own_commit(toy, kind):
    toy.commit()
    toy.write({"later.txt": "Later.\n"})
    toy.commit()
    git(toy.source, "config", "uploadpack.allowFilter", "true")
    checkout = toy.folder / "checkout"
    if kind == "worktree":
        git(toy.source, "worktree", "add", "--detach", checkout, "HEAD~1")
    else:
        git(
            toy.folder,
            "clone",
            "--depth=1" if kind == "shallow" else "--filter=blob:none",
            toy.source.as_uri(),
            checkout,
        )
        git(checkout, "checkout", "--detach")
    with source_copy(Setup(checkout), toy.scratch) as copy:
        assert git(copy.folder, "rev-parse", "HEAD") == git(checkout, "rev-parse", "HEAD")
        assert git(copy.folder, "status", "--porcelain") == ""
