"""Where real OpenCode finds the pack: in its own worktrees, and everywhere after a global install."""

import shlex
import sys

import pytest

from pytest_olympus.runtimes import delegate, say, write

pytestmark = pytest.mark.runtime

globally = pytest.mark.parametrize("opencode_runtime", ["global"], indirect=True)


def test_native_worktree_has_the_pack_only_with_the_start_command(opencode_runtime, pack):
    bare = opencode_runtime.worktree("bare")
    assert "kael" not in opencode_runtime.loaded_in(bare).agents()

    setup = f'{shlex.quote(sys.executable)} "$OPENCODE_WORKTREE_BASE/.opencode/scripts/worktree_setup.py"'
    worktree = opencode_runtime.worktree("provisioned", setup=setup)
    assert opencode_runtime.loaded_in(worktree).agents().keys() >= pack.agents.keys()
    run = opencode_runtime.start(delegate("kovan", write("a.txt"), say("Done.")), say("Done."), directory=worktree)
    assert run.join().route == ["kael", "kovan"]
    assert [(folder / "a.txt").exists() for folder in (worktree, opencode_runtime.project.path)] == [True, False]


@globally
def test_global_install_is_found_in_a_bare_project_with_kael_opt_in(opencode_runtime, pack):
    assert opencode_runtime.project.status() == []
    agents = opencode_runtime.loaded.agents()
    assert agents.keys() >= pack.agents.keys()
    assert next(iter(agents)) != "kael"
    assert "maintain" in opencode_runtime.loaded.commands()
    run = opencode_runtime.start(delegate("aegis"), delegate("nox", say("Done.")), say("Done."), agent="kael")
    assert run.join().route == ["kael", "nox"]


@globally
def test_global_agents_are_denied_to_the_writer_even_once_outside_is_approved(opencode_runtime):
    intruder = opencode_runtime.home.path / ".config/opencode/agents/intruder.md"
    run = opencode_runtime.start(delegate("kovan", write(intruder), say("Denied.")), say("Denied."), agent="kael")
    run.next_ask().approve()
    assert [call.decision for call in run.join().calls if call.action == "edit"] == ["denied"]
    assert not intruder.exists()


@globally
def test_global_install_does_not_keep_other_agents_from_aegis(opencode_runtime, capability):
    assert opencode_runtime.loaded.decide("build", "subagent", "aegis") == "allow"
    assert capability("opencode", "GLOBAL_INSTALL") == "PARTIAL"


def test_installer_can_read_the_real_programs_answers(opencode_runtime, pack):
    project, home = opencode_runtime.project, opencode_runtime.home
    opencode_runtime.restart()  # as the home's background service, so that the installer's calls start no other
    install, env = [sys.executable, pack.source / "install.py"], opencode_runtime.installation.service.env
    result = project.run(install, env=env).check()
    assert {"MODEL_CHECK: PASS", "STATUS: NO_CHANGES"} <= set(result.stdout.splitlines())
    assert result.stderr == ""
    preview = project.run([*install, "--scope", "global", "--dry-run"], env=env).check()
    assert f"TARGET: {(home.path / '.config/opencode').resolve()}" in preview.stdout.splitlines()
