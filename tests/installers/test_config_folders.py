import pytest

from pytest_olympus.installers.deploy import deployed_in_scope
from pytest_olympus.installers.scenarios import configs, conflicts, fresh, hooks, killed, lived_in, targets
from pytest_olympus.pack.reader import read_installed

SCENARIOS = [
    *(fresh.loads_the_pack, fresh.stays_in_its_scope, fresh.is_idempotent, conflicts.reinstall_keeps_an_edit),
    *(conflicts.keeps_an_own_file, conflicts.refusal_changes_nothing, lived_in.keeps_other_work),
    *(configs.users_config_works, hooks.users_hooks_survive, targets.awkward_paths_work, killed.loses_nothing),
]
REFUSES = '[ ! -e "$into" ] || { echo "it exists"; exit 1; }; cp -R "$from" "$into"'
NEEDS = '[ -d "$into" ] || exit 1; cp -Rn "$from/." "$into"'


def job_of(toy, script):
    script = f'from="$1/.opencode" into="$HOME/.config/opencode"; {script}'
    return toy.jobs({"scope": "global", "install": ["sh", "-c", script, "sh", "{source}"]})[0]


@pytest.mark.parametrize(
    "script",
    [REFUSES, '[ -e "$into" ] || ln -s "$from" "$into"', NEEDS],
    ids=["refuses the folder", "links if it is absent", "needs the folder"],
)
def test_an_installer_may_need_the_config_folder_or_refuse_it(toy, script):
    job = job_of(toy, script)
    for scenario in SCENARIOS:
        assert toy.errors(scenario, job) == [], scenario.__name__


def test_refusing_an_empty_config_folder_is_a_warning(toy):
    [finding] = toy.play(fresh.loads_the_pack, job_of(toy, REFUSES))
    assert (finding.code, finding.warning) == ("installer-refuses-user-file", True)
    assert toy.play(fresh.loads_the_pack, job_of(toy, NEEDS)) == []


@pytest.mark.parametrize("script", ['ln -s "$from" "$into"', 'cp -R "$from" "$into"'])
def test_an_install_that_lands_inside_the_folder_that_it_meant_to_make_fails(toy, script):
    [error] = toy.errors(fresh.loads_the_pack, job_of(toy, script))
    assert error.code == "installer-installs-nothing"
    assert "config folder exists" in error.message


def test_an_installer_of_the_whole_codex_folder_may_refuse_it_too(toy):
    toy.write(toy.role)
    script = '[ ! -e "$HOME/.codex" ] && cp -R "$1/.codex" "$HOME"'
    _, job = toy.jobs(toy.entry(), {"scope": "global", "install": ["sh", "-c", script, "sh", "{source}"]})
    assert toy.errors(fresh.loads_the_pack, job) == []


@pytest.mark.parametrize("script", [REFUSES, NEEDS], ids=["refuses the folder", "needs the folder"])
def test_a_runtime_gets_the_pack_from_either_kind_of_installer(toy, git_project, xdg_home, script):
    pack = job_of(toy, script).pack
    with deployed_in_scope(pack, toy.scratch, git_project.path, xdg_home, "opencode", None) as ran:
        assert ran
        assert sorted(read_installed(git_project.path, xdg_home.env).agents) == ["lead", "worker"]
        assert (xdg_home.path / ".codex").is_dir()
