import json
import sys

import pytest

from pytest_olympus.codex.checks.hook_trial import HookTrial
from pytest_olympus.codex.checks.parts import judge_hooks
from pytest_olympus.pack.config.installer import Installer
from pytest_olympus.runtimes import delegate, say, shell

pytestmark = [
    pytest.mark.olympus_requires("codex>=0.177"),
    pytest.mark.skipif(sys.platform == "win32", reason="the commands are those of a POSIX shell"),
]

TOP = "$(git rev-parse --show-toplevel)"
SCRIPT = "#!/bin/sh\nexit 0\n"
SOUND = [
    "true",
    ".codex/hooks/ok.sh --quiet 2>/dev/null || true",
    f'"{TOP}/.codex/hooks/ok.sh" "$UNSET"',
    f"sh {TOP}/.codex/hooks/plain.sh",
    'A=1 /usr/bin/env sh "$PWD/my tools/far.sh"',
    "sh -c 'exec .codex/hooks/ok.sh'",
    ".codex/hooks/ok.sh a#b # it's quick; or (nearly) so",
    "cd .codex && hooks/ok.sh",
    "[ -x .codex/local.sh ] && .codex/local.sh",
    ".codex/local.sh || .codex/hooks/ok.sh",
    'sh -c \'"$1"/.codex/hooks/ok.sh\' sh "$PWD"',
    "TOP=$PWD sh -c '\"$TOP\"/.codex/hooks/ok.sh'",
]
BROKEN = {
    ".codex/hooks/gone.sh": "no such file",
    "# Don't skip this.\n.codex/hooks/gone.sh": "no such file",
    "hooks/ok.sh": "starts at the project",
    f'python3 -u "{TOP}/.codex/hooks/gone.py" || true': "runs .codex/hooks/gone.py, but",
    'uv run "${CODEX_HOME:-$HOME/.codex}/gone.py"': "runs ~/.codex/gone.py, but",
    'sh "$PROJECT_DIR/my tools/far.sh"': "runs /my tools/far.sh, but",
    "'$PWD/.codex/hooks/ok.sh'": "no such file",
    "/home/author/.codex/hooks/ok.sh": "no such file",
    'sh -lc "sh scripts/gone.sh" && echo done': "no such file",
    "true && sh .codex/hooks/$(echo gone).sh 2>/dev/null || true": "no such file",
    ".codex/hooks/plain.sh": "not executable",
    ".codex/hooks/crlf.sh": "CRLF",
}
UNKNOWN = ["~/.local/bin/notifier", "node_modules/.bin/lint"]


def by_command(trial_of, commands, files, name=".codex/hooks.json", **config):
    """What is found in each command."""
    handlers = ",\n".join(json.dumps({"type": "command", "command": command}) for command in commands)
    context = trial_of({name: f'{{"hooks": {{"Stop": [{{"hooks": [\n{handlers}]}}]}}}}', **files}, **config)
    for script in (*context.service.directory.rglob("ok.sh"), *context.service.directory.rglob("crlf.sh")):
        script.chmod(0o755)
    found = {command: [] for command in commands}
    for hook in context.installed.hooks:
        if finding := HookTrial(context, hook).obstacle():
            assert finding.file == name
            found[commands[finding.line - 2]].append(finding)
    return found


def test_a_hooks_script_must_be_there_and_executable_and_a_doubt_is_only_listed(trial_of):
    files = dict.fromkeys([".codex/hooks/ok.sh", ".codex/hooks/plain.sh", "my tools/far.sh"], SCRIPT)
    files[".codex/hooks/crlf.sh"] = SCRIPT.replace("\n", "\r\n").encode()
    found = by_command(trial_of, [*SOUND, *BROKEN, *UNKNOWN], files, installed={"my tools/far.sh": SCRIPT})
    assert {command: found[command] for command in SOUND if found[command]} == {}
    for command, said in BROKEN.items():
        (error,) = (each for each in found[command] if not each.warning)
        assert error.code == "codex-hook-cannot-run"
        assert said in error.message
    assert {command: [(each.code, each.warning) for each in found[command]] for command in UNKNOWN} == {
        command: [("codex-not-exercised", True)] for command in UNKNOWN
    }


def test_an_installed_hook_may_run_the_users_script_but_not_one_that_stayed_in_the_source(trial_of):
    commands, files = ["./gradlew check", "sh tools/own.sh"], {"tools/own.sh": SCRIPT}
    found = by_command(trial_of, commands, files, installed=dict.fromkeys(files), installer=Installer(install=["true"]))
    assert [[each.code for each in found[command]] for command in commands] == [
        ["codex-not-exercised"],
        ["codex-hook-cannot-run"],
    ]


def test_a_global_hook_may_run_the_projects_script_but_does_not_find_its_own_there(trial_of):
    commands = ["sh ~/.codex/hooks/own.sh", "scripts/lint.sh", "sh hooks/own.sh", 'sh "$CODEX_HOME/hooks/own.sh"']
    commands.append('sh "${CODEX_HOME:-${HOME}/.codex}/hooks/own.sh"')
    found = by_command(trial_of, commands, {"hooks/own.sh": SCRIPT}, "hooks.json", layout="codex-home")
    assert [[each.code for each in found[command]] for command in commands] == [
        [],
        ["codex-not-exercised"],
        ["codex-hook-cannot-run"],
        ["codex-hook-cannot-run"],
        [],
    ]


def hooks_file(**commands):
    table = {event: [{"hooks": [{"type": "command", "command": command}]}] for event, command in commands.items()}
    return {".codex/hooks.json": json.dumps({"hooks": table})}


def test_trusted_hooks_fire_in_a_family_and_in_a_launcher_and_their_outcomes_are_kept(trial_of, role):
    hooks = hooks_file(SessionStart="echo >> started", PreToolUse="echo Not now. >&2; exit 2", SubagentStop="exit 3")
    codex = trial_of({**hooks, ".codex/agents/scout.toml": role()}).runtime
    started = codex.service.directory / "started"
    untrusted = codex.start(say("done"))
    untrusted.join()
    assert (untrusted.hook_outcomes(), started.exists()) == ([], False)

    codex.trust_hooks = True
    run = codex.start(shell("touch made"), say("done"))
    run.join()
    first, second = run.hook_outcomes()
    assert (first.event, first.status, first.command) == ("SessionStart", "completed", "echo >> started")
    assert (second.event, second.status, second.messages) == ("PreToolUse", "blocked", (("feedback", "Not now."),))
    assert not (codex.service.directory / "made").exists()

    codex.project.write(
        ".codex/hooks.json", hooks_file(SessionStart="touch launched", SubagentStop="exit 3")[".codex/hooks.json"]
    )
    codex.model.script_next_root(say("done"))
    codex.project.run(["codex", "exec", "Look."]).check()
    assert (codex.service.directory / "launched").exists()
    run = codex.start(delegate("scout", say("found")), say("done"))
    (child,) = run.join().children
    assert (child.id, "SubagentStop", "failed") in [
        (each.session, each.event, each.status) for each in run.hook_outcomes()
    ]


def test_a_hook_for_windows_alone_is_sound_and_brings_its_script(trial_of):
    handler = {"type": "command", "command": "", "commandWindows": r"pwsh -File tools\guard.ps1"}
    hooks = json.dumps({"hooks": {"Stop": [{"hooks": [handler]}]}})
    context = trial_of({".codex/hooks.json": hooks, "tools/guard.ps1": "exit 0\n"})
    assert list(context.pack.codex.findings) == []
    assert "tools/guard.ps1" in [file.name for file in context.pack.files]
    assert [(each.code, each.warning) for each in judge_hooks(context)] == [("codex-not-exercised", True)]
