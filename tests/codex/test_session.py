import json
import sys

import pytest

from pytest_olympus.codex.checks.session import judge_session
from pytest_olympus.errors import NotRun
from pytest_olympus.runtimes.ordinary import Failure, due_to_pack
from pytest_olympus.sandbox.confinement.system import shortfall

pytestmark = [
    pytest.mark.olympus_requires("codex>=0.177"),
    pytest.mark.skipif(sys.platform == "win32", reason="the commands are those of a POSIX shell"),
]

HOOKS = ".codex/hooks.json"
PYTHON = f"{sys.executable} -S"
ONLY_AS_MAIN = "import os, sys\nif sys.argv[0] == os.path.realpath(__file__):\n    sys.stdin.read()\n"


def answering(decision):
    output = {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": "Sure?"}
    return f"echo '{json.dumps({'hookSpecificOutput': output})}'"


def hooks_file(hooks):
    """Each hook, given as (event, matcher, command), gets a line of its own. Returns the text, and each line's hook."""
    lines, at = ['{"hooks": {'], {}
    for event in dict.fromkeys(hook[0] for hook in hooks):
        lines.append(f'"{event}": [')
        for hook in (hook for hook in hooks if hook[0] == event):
            lines.append(json.dumps({"matcher": hook[1], "hooks": [{"type": "command", "command": hook[2]}]}) + ",")
            at[len(lines)] = hook
        lines[-1] = lines[-1].removesuffix(",") + "],"
    return "\n".join(lines).removesuffix(",") + "}}", at


@pytest.fixture
def judged(trial_of, olympus_model_server):
    """For each hook, its findings' codes, with a `?` after that of a warning."""

    def judge(hooks, files=(), link=None):
        text, at = hooks_file(list(hooks))
        context = trial_of({HOOKS: text, **dict(files)})
        if link:
            (context.service.directory / link).symlink_to(".codex")
        found = {hook: [] for hook in hooks}
        for each in judge_session(context, olympus_model_server):
            code = each.code.removeprefix("codex-")
            found.setdefault(at.get(each.line), []).append(f"{code}?" if each.warning else code)
        return found

    return judge


def test_each_hook_is_fired_and_judged_by_how_it_fares(judged, role):
    events = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PermissionRequest", "PreCompact"]
    events += ["PostCompact", "SubagentStart", "SubagentStop", "Stop", "SessionEnd"]
    wanted = {(event, None, "true"): [] for event in events} | {
        ("SessionStart", "compact", "true"): [],
        ("SessionStart", "start", "true"): ["hook-never-matches?"],
        ("SessionStart", None, "echo '{oops'"): ["hook-answer-unsupported"],
        ("SessionStart", None, f"{PYTHON} .codex/crash.py"): ["hook-failed"],
        ("SessionStart", None, f"{PYTHON} .codex/crash.py >/dev/null 2>&1 || true"): ["hook-failed?"],
        ("SessionStart", None, "sh .codex/quiet.sh; no-such-notifier 2>/dev/null || true"): [],
        ("SessionStart", None, "test -f package.json"): ["hook-failed?"],
        ("SessionStart", None, f'{PYTHON} "$PWD/linked/main.py"'): ["hook-does-nothing"],
        ("SessionStart", None, f'{PYTHON} "$PWD/.codex/main.py"'): [],
        ("SessionStart", None, "sh linked/quiet.sh"): [],
        ("SessionStart", None, 'printf %s "$CLAUDE_PROJECT_DIR"'): ["hook-does-nothing?"],
        ("SessionStart", None, 'printf %s "${CLAUDE_PROJECT_DIR:-$PWD}"'): [],
        ("PreToolUse", "shell|Read", "true"): ["hook-never-matches?"],
        ("PreToolUse", "mcp__desk__.*", "true"): ["not-exercised?"],
        ("PreToolUse", "Write", answering("ask")): ["hook-answer-unsupported?", "hook-answer-unsupported"],
        ("PreToolUse", "Write", answering("allow")): ["hook-answer-unsupported?"],
        ("PreToolUse", "Write", f"{PYTHON} .codex/edits.py"): ["hook-failed"],
        ("Interrupt", None, "sh .codex/gone.sh"): ["hook-cannot-run"],
        ("SubagentStart", "^(?:scout|other)$", "true"): [],
        ("Stop", None, "sh .codex/a.sh 2>/dev/null || sh ~/.codex/a.sh || true"): ["hook-cannot-run"],
        ("Interrupt", None, "true"): ["not-exercised?"],
    }
    files = {".codex/crash.py": "1 / 0", ".codex/main.py": ONLY_AS_MAIN, ".codex/quiet.sh": "exit 0"}
    files[".codex/edits.py"] = "import json, sys\nassert json.load(sys.stdin)['tool_name'] == 'Bash'"
    files[".codex/agents/scout.toml"] = role()
    assert judged(wanted, files, link="linked") == wanted


def test_a_refusal_is_no_fault_unless_it_is_a_crash(judged):
    wanted = {
        ("PreToolUse", None, "echo 'Make a plan first.' >&2; exit 2"): [],
        ("PreToolUse", None, answering("deny")): [],
        ("PreToolUse", "Bash", "bash .codex/dos.sh"): ["hook-cannot-run"],
        ("PreToolUse", "Bash", "bash .codex/typo.sh"): ["hook-failed"],
        ("Stop", None, "echo 'Go on.' >&2; exit 2"): [],
    }
    files = {".codex/dos.sh": b"set -e\r\nexit 0\r\n", ".codex/typo.sh": "if true; then\n"}
    assert judged(wanted, files) == wanted | {None: ["session-broken?"]}


def test_a_hook_that_refuses_the_prompt_leaves_the_others_not_exercised(judged):
    wanted = {
        ("UserPromptSubmit", None, "echo Closed. >&2; exit 2"): [],
        ("PreToolUse", None, "true"): ["not-exercised?"],
    }
    assert judged(wanted) == wanted


@pytest.mark.parametrize(
    ("script", "lack"), [("no-such-parser .a\nexit 0", "no-such-parser, which"), ("set -u\necho $DESK_KEY", "DESK_KEY")]
)
def test_a_hook_that_needs_what_the_machine_lacks_is_not_run(judged, script, lack):
    with pytest.raises(NotRun, match=lack):
        judged([("SessionStart", None, "bash .codex/a.sh")], {".codex/a.sh": script})


def test_no_hook_is_fired_if_one_writes_outside_the_disposable_folders(judged, tmp_path):
    if why := shortfall():
        pytest.skip(why)
    with pytest.raises(NotRun, match="outside the disposable"):
        judged([("SessionStart", None, f"touch {tmp_path}/stray")])
    assert not (tmp_path / "stray").exists()


def test_a_session_that_compacts_after_every_step_is_broken(trial_of, olympus_model_server):
    context = trial_of({".codex/config.toml": "model_auto_compact_token_limit = 1\n"})
    (finding,) = judge_session(context, olympus_model_server)
    assert (finding.code, finding.warning) == ("codex-session-broken", False)
    assert "compacts after every step" in finding.message


def test_what_also_fails_without_the_pack_is_not_its_fault():
    ours, shared = Failure("a turn", "TypeError"), Failure("a call", "no sandbox")
    found = due_to_pack([shared, ours], lambda: [shared], "Codex")
    assert next(found) == ours
    with pytest.raises(NotRun, match="without the pack too"):
        next(found)


def test_a_dead_matcher_and_an_unsupported_answer_are_found_by_reading(pack_of):
    dead = ["^exec_command$", "bash", "Read|Grep", "Bash(git push *)", "^(shell|local_shell)$"]
    alive = ["Bash", "^(shell|Bash)$", "Edit|MultiEdit", "view_image", "shell.*", "Bash(Output)?", "*", ""]
    hooks = [("PreToolUse", matcher, "true") for matcher in dead + alive]
    hooks += [("PreToolUse", None, f'node "$TOP/.codex/{name}.js"') for name in ("asks", "denies")]
    text, at = hooks_file(hooks)
    files = {".codex/asks.js": "say({permissionDecision: risky ? 'ask' : 'deny'})"}
    files[".codex/denies.js"] = "// Codex has no 'ask'.\nsay({permissionDecision: 'deny'})"
    found = [(each.code, at[each.line]) for each in pack_of({HOOKS: text, **files}).codex.findings]
    assert found == [
        *(("codex-hook-never-matches", hook) for hook in hooks[: len(dead)]),
        ("codex-hook-answer-unsupported", hooks[-2]),
    ]
