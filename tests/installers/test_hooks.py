import pytest

from pytest_olympus.installers.scenarios import hooks

ADDS = "grep -qs toy $h || echo 'toy check' >> $h; chmod +x $h"
REPLACES = "echo 'toy check' > $h; chmod +x $h"
REDIRECTS = "mkdir -p .toy; h=.toy/pre-commit; " + ADDS + "; git config core.hooksPath .toy"
TAKES_OUT = "grep -v toy $h > rest; cat rest > $h"


def findings(toy, install, uninstall=None, **keys):
    def command(script):
        return ["sh", "-ec", f'h=.git/hooks/pre-commit; {script}; cp -R "$1/.opencode" .', "sh", "{source}"]

    [job] = toy.jobs({"install": command(install), "uninstall": uninstall and command(uninstall), **keys})
    return toy.play(hooks.users_hooks_survive, job)


@pytest.mark.parametrize(
    ("install", "uninstall"),
    [
        pytest.param(ADDS, TAKES_OUT, id="adds-to-it"),
        pytest.param(f"[ -e $h ] || {{ {REPLACES}; }}", None, id="keeps-it"),
        pytest.param(f"[ ! -e $h ] || [ \"$(cat $h)\" = 'toy check' ] || exit 1; {REPLACES}", None, id="refuses"),
        pytest.param(f'[ -n "$(ls .git/hooks; git config core.hooksPath)" ] || {{ {REDIRECTS}; }}', None, id="yields"),
        pytest.param("echo .toy >> .git/info/exclude", None, id="brings-none"),
    ],
)
def test_an_installer_that_is_careful_with_hooks_passes(toy, install, uninstall):
    assert findings(toy, install, uninstall) == []


@pytest.mark.parametrize(
    ("install", "uninstall", "shown"),
    [
        (REPLACES, None, "an install lost the user's own Git hook .git/hooks/pre-commit"),
        (f"[ -e $h ] && ! grep -q toy $h || {{ {REPLACES}; }}", None, "a second install lost the user's edit"),
        (f"[ ! -e $h ] || mv $h $h.old; {REPLACES}", None, "a second install lost the user's own Git hook"),
        (ADDS, "rm -f $h", "an uninstall lost the user's own Git hook .git/hooks/pre-commit"),
        ("rm -r .git/hooks; mkdir .git/hooks", None, "an install lost the user's own Git hook .git/hooks/pre-rebase"),
        (REDIRECTS, None, "Git no longer runs the user's own hook .git/hooks/pre-rebase"),
        (f'[ -n "$(ls .git/hooks)" ] || {{ {REDIRECTS}; }}', None, "no longer runs the user's own hook users-hooks/"),
    ],
    ids=["replaces", "replaces-its-own", "reuses-its-backup", "uninstalls", "clears", "redirects", "redirects-again"],
)
def test_a_hook_that_is_lost_or_no_longer_run_fails(toy, install, uninstall, shown):
    assert shown in "\n".join(each.message for each in findings(toy, install, uninstall) if not each.warning)


@pytest.mark.parametrize(
    ("install", "uninstall"),
    [(ADDS, "grep -v toy $h > rest; mv rest $h"), (f"[ ! -e $h ] || mv $h $h.$$; {REPLACES}", "mv $h $h.$$")],
    ids=["drops-the-mode", "leaves-it-in-a-backup"],
)
def test_the_users_hook_must_still_run_after_an_uninstall(toy, install, uninstall):
    [error] = (each for each in findings(toy, install, uninstall) if not each.warning)
    assert "after an uninstall, Git no longer runs the user's own hook .git/hooks/pre-commit" in error.message


def test_a_global_hooks_folder_turns_the_projects_hooks_off(toy):
    script = "cd; git config --global core.hooksPath ~/hooks; cp -R $1/.opencode/. .config/opencode"
    [error] = findings(toy, script, scope="global")
    assert (error.file, error.warning) == (".git/hooks/pre-rebase", False)


def test_a_hook_that_was_backed_up_and_replaced_is_a_warning(toy):
    [finding] = findings(toy, f"[ ! -e $h ] || mv $h $h.$$; {REPLACES}")
    assert finding.warning
    assert "pre-commit now runs only if the installer's hook calls it" in finding.message
