"""A checkout that Git calls clean, but that lacks a part of its commit, or has more."""

import os

import pytest

from pytest_olympus.cli import main
from pytest_olympus.evidence.fingerprint import Contents
from pytest_olympus.evidence.gaps import gaps_in, gaps_of_pack
from pytest_olympus.evidence.source import survey
from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.pack.reader import read_unbuilt
from pytest_olympus.qualification.results.write_guard import WriteGuard
from pytest_olympus.qualification.subject import Subject
from pytest_olympus.sandbox.git import git
from pytest_olympus.sandbox.project import GitProject

AGENT = "---\ndescription: Works\nmode: subagent\n---\nWork.\n"
BROKEN = "---\ndescription: Works\nmode: nonsense\n---\nWork.\n"
INCOMPLETE = {"run::source_complete": "NOT RUN"}

needs_links = pytest.mark.skipif(os.name == "nt", reason="makes symlinks")


def add_submodule(repository, path, files):
    shared = GitProject.create(repository.with_name(f"shared-{path.replace('/', '-')}"), files)
    git(repository, "-c", "protocol.file.allow=always", "submodule", "add", shared.path, path)


def cloned(project, *options):
    project.commit()
    git(project.path.parent, "clone", *options, project.path, "clone")
    return project.path.parent / "clone"


def missing_from_pack(folder, builds=True):
    setup = find_setup(folder)
    gaps = gaps_of_pack(gaps_in(survey(folder)), read_unbuilt(setup), builds=builds)
    return {setup.relative(gap.path): gap.kind for gap in gaps}


def uncommitted(folder):
    pack = read_unbuilt(find_setup(folder))
    return Contents(survey(folder, [file.path for file in pack.files])).uncommitted


@pytest.fixture
def project(tmp_path):
    return GitProject.create(tmp_path / "pack [1]", {".opencode/agents/a.md": AGENT, "docs/guide.md": "Read.\n"})


def test_a_broken_agent_in_a_submodule_passes_nowhere(author):
    author.write({".opencode/agents/a.md": AGENT}).commit()
    add_submodule(author.path, ".opencode/agents/shared", {"b.md": BROKEN})
    author.commit()
    by_ref = author.qualify("FAST", "--olympus-ref=HEAD")
    assert (by_ref.statuses["agents::file[.opencode/agents/shared/b.md]"], by_ref.exit) == ("FAIL", 1)
    assert by_ref.report["source"]["dirty"] is False
    plain = cloned(GitProject(author.path))
    for options in ([], ["--olympus-ref=HEAD"]):
        run = author.qualify("FAST", *options, cwd=plain)
        assert (run.exit, run.statuses) == (2, INCOMPLETE)
        assert "git submodule update --init --recursive" in run.check("run::source_complete")["reason"]


def test_what_is_missing_beside_the_pack_or_ignored_in_it_is_said(author):
    author.write({".opencode/agents/a.md": AGENT, ".gitignore": "mine.md\n", "docs/a.md": ""}).commit()
    author.git("sparse-checkout", "set", ".opencode")
    run = author.write({".opencode/agents/mine.md": AGENT}).qualify("FAST")
    assert run.exit == 0
    assert "Not judged. Files that a sparse checkout leaves out: docs/a.md." in run.stdout
    assert "Git ignores .opencode/agents/mine.md" in run.stdout
    source = run.report["source"]
    assert (source["dirty"], source["ignored"], source["sparse"]) == (True, [".opencode/agents/mine.md"], True)


@needs_links
def test_a_submodule_counts_only_where_the_pack_is_read(project):
    for path in ("prompts", "mapped", "linked", "tests/bats"):
        add_submodule(project.path, path, {"b.md": AGENT})
    config = '{"instructions": ["prompts/*.md"], "mcp": {"fs": {"type": "local", "command": ["fs", "."]}}}'
    project.write("opencode.json", config)
    project.write(".codex/config.toml", 'model = "gpt-5"\n')
    project.write("olympus.yaml", "files: {mapped/*.md: .opencode/agents}\n")
    (project.path / ".opencode/agents/c.md").symlink_to("../../linked/b.md")
    assert missing_from_pack(cloned(project)) == dict.fromkeys(["prompts", "mapped", "linked"], "submodule")
    assert missing_from_pack(project.path) == {}


def test_all_of_the_source_counts_when_a_command_builds_the_pack(project):
    add_submodule(project.path, "tools", {"build.py": ""})
    project.write("olympus.yaml", "prepare: [make]\n")
    plain = cloned(project)
    assert (missing_from_pack(plain), missing_from_pack(plain, builds=False)) == ({"tools": "submodule"}, {})


def test_a_submodule_that_a_command_or_its_script_names_counts(project):
    for path in ("vendor/shell", "linter", "website"):
        add_submodule(project.path, path, {"lib.sh": ""})
    project.write("install.sh", '. "$(dirname "$0")/vendor/shell/lib.sh"\n')
    config = 'installer: {install: [sh, "{source}/install.sh"]}\nchecks: [{name: lint, run: [sh, linter/lib.sh]}]'
    project.write("olympus.yaml", config)
    plain = cloned(project)
    assert set(missing_from_pack(plain)) == {"vendor/shell", "linter"}
    assert set(missing_from_pack(plain, builds=False)) == {"linter"}


def test_a_sparse_checkout_that_leaves_out_agents_or_tests(project):
    for name in (".opencode/agents/more/b.md", "suites/more/test_b.py", "suites/test_a.py"):
        project.write(name, "")
    project.write("olympus.yaml", "suites: [suites]\n")
    project.commit()
    project.git("sparse-checkout", "set", "--no-cone", "/*", "!more/", "!docs/")
    assert missing_from_pack(project.path) == {
        ".opencode/agents/more/b.md": "sparse",
        "suites/more/test_b.py": "sparse",
    }


@needs_links
def test_symlinks_checked_out_as_text(project):
    project.write("src/skills/s/SKILL.md", "")
    (project.path / ".agents").symlink_to("src")
    (project.path / ".opencode/agents/b.md").symlink_to("a.md")
    (project.path / "GUIDE.md").symlink_to("docs/guide.md")
    as_text = cloned(project, "--config=core.symlinks=false")
    assert missing_from_pack(as_text) == {".agents": "link", ".opencode/agents/b.md": "link"}
    assert (missing_from_pack(project.path), uncommitted(project.path)) == ({}, set())


def test_an_lfs_pointer_is_missing_and_its_content_is_clean(project, put_in_lfs):
    for name in (".opencode/agents/b.md", "docs/demo.gif"):
        put_in_lfs(project.path, name, AGENT.encode())
    project.write(".opencode/example.txt", (project.path / "docs/demo.gif").read_text())
    project.commit()
    assert missing_from_pack(project.path) == {".opencode/agents/b.md": "lfs"}
    project.write(".opencode/agents/b.md", AGENT)
    assert (missing_from_pack(project.path), uncommitted(project.path)) == ({}, set())
    project.write(".opencode/agents/b.md", BROKEN)
    assert uncommitted(project.path) == {".opencode/agents/b.md"}


@needs_links
def test_an_ignored_link_or_target_of_a_link_is_uncommitted(project):
    project.write(".gitignore", "built/\ncommands\n")
    project.write("built/b.md", AGENT)
    (project.path / ".opencode/agents/b.md").symlink_to("../../built/b.md")
    (project.path / ".opencode/commands").symlink_to("../docs")
    project.commit()
    assert uncommitted(project.path) == {"built/b.md", ".opencode/commands"}


def test_a_pack_that_lies_wholly_in_a_missing_submodule_is_told_so(author):
    author.commit()
    add_submodule(author.path, ".opencode", {"agents/a.md": AGENT})
    run = author.qualify("FAST", cwd=cloned(GitProject(author.path)))
    assert (run.exit, "Submodules that are not checked out: .opencode." in run.output) == (4, True)


def test_a_diff_sees_into_submodules_or_refuses(project, capsys):
    add_submodule(project.path, ".opencode/agents/shared", {"b.md": AGENT})
    plain = cloned(project)
    assert [main(["diff", "HEAD", "--source", str(folder)]) for folder in (project.path, plain)] == [0, 4]
    said = capsys.readouterr()
    assert ("No change in effect" in said.out, "lacks a part of the pack" in said.err) == (True, True)


def test_an_ignored_file_is_uncommitted_also_where_a_command_builds_the_pack(project, tmp_path):
    project.write("olympus.yaml", "prepare: [make]\n")
    project.write(".gitignore", "mine.md\n")
    project.commit()
    project.write(".opencode/agents/mine.md", AGENT)
    before = WriteGuard(Subject(tmp_path / "scratch", find_setup(project.path), builds=True)).before
    assert Contents(before).uncommitted == {".opencode/agents/mine.md"}


def test_an_ignored_config_or_suite_is_uncommitted_but_one_kept_elsewhere_is_not(project, tmp_path):
    def uncommitted_with(config):
        subject = Subject(tmp_path / "scratch", find_setup(project.path, file=config), builds=True)
        return Contents(WriteGuard(subject).before).uncommitted

    project.write(".gitignore", "olympus.yaml\nsuites/\n")
    project.commit()
    project.write("olympus.yaml", "suites: [suites]\n")
    for name in ("conftest.py", "more/test_a.py", ".DS_Store"):
        project.write(f"suites/{name}", "")
    (tmp_path / "other.yaml").write_text("")

    assert uncommitted_with(None) == {"olympus.yaml", "suites/conftest.py", "suites/more/test_a.py"}
    assert uncommitted_with(tmp_path / "other.yaml") == set()
