import pytest

from pytest_olympus.installers.commands import Commands
from pytest_olympus.installers.scenarios import read_only

COPY = 'cp -Rp "$1/.opencode" . && chmod 750 .opencode/agents/lead.md'
VERIFY = 'diff -r "$1/.opencode" .opencode && test -x .opencode/agents/lead.md'


@pytest.mark.parametrize(
    ("leaves", "needs", "installs"),
    [
        ("true", "true", 2),
        ("pwd | cksum > .kit", 'test "$(pwd | cksum)" = "$(cat .kit)"', 4),
        ("echo > ~/.cache/kit", "test -e ~/.cache/kit", 4),
        ('echo > "$1/built"', 'test -e "$1/built"', 4),
    ],
    ids=["same-bytes", "its-path", "a-cache", "its-source"],
)
def test_an_install_is_spared_only_if_its_files_are_all_that_it_leaves(toy, monkeypatch, leaves, needs, installs):
    install, verify = (
        ["sh", "-c", script, "sh", "{source}"] for script in (f"{COPY}; {leaves}", f"{VERIFY} && {needs}")
    )
    [job] = toy.jobs({"install": install, "verify": verify})
    commands, run = [], Commands.run
    monkeypatch.setattr(Commands, "run", lambda self, command: commands.append(command) or run(self, command))
    for _ in range(3):
        assert toy.play(read_only.verify_passes, job) == []
    assert commands.count(install) == installs
