"""The identity of what is installed, from a folder or a tag archive."""

import shutil

import pytest

pytestmark = pytest.mark.full

CODEX = ("--harness", "codex")


@pytest.fixture
def tagged(source_copy, git_project, olympus_work):
    """Commits the pack as v1.2.3 in a repository of its own, and gives the commit and `git archive` of it."""

    def archive(folder=".", root="olympus-1.2.3", suffix="zip"):
        (source_copy.path / "VERSION").write_text("1.2.3\n")
        repository = git_project.create(olympus_work / "repository")
        shutil.copytree(source_copy.path, repository.path / folder, dirs_exist_ok=True)
        commit, path = repository.commit(), olympus_work / f"tag.{suffix}"
        repository.git("archive", f"--prefix={root}/", "--output", path, commit)
        return commit, path

    return archive


@pytest.mark.parametrize(("folder", "suffix"), [(".", "zip"), ("packs/olympus", "tar.gz")], ids=["root", "subfolder"])
def test_tag_archive_installs_and_verifies_with_its_commit(install_py, tagged, folder, suffix):
    commit, archive = tagged(folder, suffix=suffix)
    arguments = ("--source-archive", archive, "--version", "v1.2.3", "--harness", "all")
    install_py.succeeds(*arguments)
    assert install_py.succeeds(*arguments, "--verify")["OLYMPUS_VERIFY"] == "v1.2.3 PASS"
    manifest = install_py.manifest()
    assert (manifest["installed_version"], manifest["installed_from_commit"]) == ("v1.2.3", commit)
    assert install_py.refuses("--verify") == "INSTALLED_VERSION_MISMATCH"


def test_checkout_gives_its_commit(install_py, tagged, olympus_work):
    commit, _ = tagged("pack")
    install_py.succeeds(*CODEX, "--source-root", olympus_work / "repository/pack")
    assert install_py.manifest(".codex")["installed_from_commit"] == commit


def test_archive_unpacked_in_the_project_does_not_take_the_projects_commit(install_py, tagged, git_project):
    shutil.unpack_archive(tagged()[1], git_project.path)
    install_py.succeeds(*CODEX, source=git_project.path / "olympus-1.2.3")
    assert install_py.manifest(".codex")["installed_from_commit"] == "unknown"


@pytest.mark.parametrize("root", ["olympus-1.2.4", "olympus-11.2.3", "olympus-main"])
def test_archive_named_for_something_else_is_refused(install_py, tagged, root):
    assert install_py.refuses("--source-archive", tagged(root=root)[1]) == "SOURCE_VERSION_MISMATCH"


def test_cut_archive_and_foreign_folder_are_refused(install_py, tagged, xdg_home):
    _, archive = tagged(suffix="tar.gz")
    archive.write_bytes(archive.read_bytes()[:5000])
    assert install_py.refuses("--source-archive", archive) == "SOURCE_INVALID"
    assert install_py.refuses("--source-root", xdg_home.temp) == "SOURCE_INVALID"


def test_requested_version_must_be_well_formed_and_the_sources(install_py):
    assert {install_py.refuses("--version", version) for version in ("main", "1.2.3", "v1.2.3-pre")} == {
        "VERSION_INVALID"
    }
    assert install_py.refuses("--version", "v9.0.0-rc.1") == "SOURCE_VERSION_MISMATCH"


DAMAGE = {
    "SOURCE_VERSION_INVALID": ("VERSION", "next\n"),
    "SOURCE_FILE_MISSING": ("opencode.jsonc", None),
    "SOURCE_AGENT_ROSTER_INVALID": (".opencode/agents/nox.md", None),
    "SOURCE_INVALID": (".opencode/commands/mine.md", "Not generated.\n"),
}


@pytest.mark.parametrize("word", DAMAGE)
def test_damaged_source_is_refused(install_py, source_copy, word):
    name, text = DAMAGE[word]
    if text:
        (source_copy.path / name).write_text(text)
    else:
        (source_copy.path / name).unlink()
    assert install_py.refuses(source=source_copy.path) == word


@pytest.mark.parametrize("harness", ["opencode", "codex"])
def test_model_map_that_was_not_rendered_is_refused(install_py, source_copy, harness):
    source_copy.replace("core/models.toml", '"xhigh"', '"low"')
    assert install_py.refuses("--harness", harness, source=source_copy.path) == "SOURCE_AGENT_MODEL_INVALID"
