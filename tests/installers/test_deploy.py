import pytest

from pytest_olympus.errors import PackFault
from pytest_olympus.installers.deploy import NotInScope, deployed_in_scope, scopes
from pytest_olympus.pack.reader import read_installed, read_pack


@pytest.fixture
def deploy(toy, git_project, xdg_home):
    def deploy(*entries, runtime="opencode", scope=None):
        pack = read_pack(toy.setup(installer=list(entries)))
        with deployed_in_scope(pack, toy.scratch, git_project.path, xdg_home, runtime, scope) as ran:
            return [installer.name for installer in ran], read_installed(git_project.path, xdg_home.env)

    return deploy


def test_a_pack_with_no_installer_is_copied_into_place(deploy):
    ran, installed = deploy()
    assert (ran, sorted(installed.agents)) == ([], ["lead", "worker"])


def test_the_packs_own_installer_is_used_and_its_mocks_do_not_stay(toy, deploy, xdg_home):
    ran, installed = deploy(toy.entry("adds-a-model", "wants-a-version", name="toy", env={"TOY_CODEX": "0.177.4"}))
    assert (ran, installed.agents["worker"].model) == (["toy"], "openai/gpt-6.1-sol")
    assert not (xdg_home.mocks.bin / "codex").exists()


def test_the_entry_is_chosen_by_runtime(toy, deploy):
    toy.write(toy.role)
    entries = toy.entry("opencode-only", name="one"), toy.entry("codex-only", "global", name="other")
    ran, installed = deploy(*entries, runtime="codex")
    assert (ran, [file.name for file in installed.files]) == (["other"], ["~/.codex/agents/scout.toml"])


def test_the_entry_is_chosen_by_scope(toy, deploy):
    ran, installed = deploy(toy.entry(name="one"), toy.entry("global", name="other"), scope="global")
    assert (ran, {file.scope for file in installed.files}) == (["other"], {"home"})


@pytest.mark.parametrize("needs", [{"platform": "win32"}, {"requires": ["no-such-program"]}])
def test_an_installer_that_cannot_run_here_gives_way_to_a_copy(toy, deploy, needs):
    ran, installed = deploy(toy.entry("crashes", **needs))
    assert (ran, sorted(installed.agents)) == ([], ["lead", "worker"])


def test_a_copy_does_not_stand_in_for_another_scope(deploy):
    with pytest.raises(NotInScope, match="in OpenCode's global scope"):
        deploy(scope="global")


def test_an_installer_that_refuses_is_a_fault_with_its_output(toy, deploy, git_project):
    git_project.write(".opencode/agents/lead.md", "In the way.")
    with pytest.raises(PackFault, match=r"(?s)could not be installed.*refused: "):
        deploy(toy.entry())


def test_scopes_come_from_the_installers_or_else_from_the_layout(toy):
    assert scopes(read_pack(toy.setup())) == ["project"]
    assert scopes(read_pack(toy.setup(root=".opencode", layout="opencode-home"))) == ["global"]
    assert scopes(read_pack(toy.setup(installer=[toy.entry("global"), toy.entry()]))) == ["global", "project"]


@pytest.mark.parametrize(("leaves_out", "skills"), [([], []), (["plugin"], []), (["skill"], ["review"])])
def test_only_a_kind_that_users_get_another_way_is_copied_beside_the_install(toy, deploy, leaves_out, skills):
    _, installed = deploy(toy.entry("skips-skills", "skips-an-agent", leaves_out=leaves_out))
    assert (list(installed.skills), list(installed.agents)) == (skills, ["lead"])
