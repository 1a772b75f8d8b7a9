"""LIVE on both real runtimes, against the stub provider."""

import json
import os
import random
import shlex
from contextlib import suppress

import psutil
import pytest

from pytest_olympus.live.cases import find_cases, read_case
from pytest_olympus.live.judging import TrialJudge
from pytest_olympus.live.series import Series
from pytest_olympus.live.trial import TrialRunner
from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.pack.reader import read_pack
from pytest_olympus.runtimes.budget import Budget

ROOTS = {"opencode": "build", "codex": "root"}

both = pytest.mark.parametrize("runtime", ROOTS)


@pytest.fixture
def play(provider, tmp_path, monkeypatch):
    """Runs an author's one case in this process, which is much cheaper than a qualification."""

    def run(author):
        monkeypatch.setenv("PATH", author.env["PATH"])
        setup, scratch = find_setup(author.path), tmp_path / "tmp"
        budget = Budget(setup.config.live.max_tokens, scratch)
        runner = TrialRunner(read_pack(setup), setup, setup.config.live, budget, scratch, provider.key)
        ((name, path),) = find_cases(setup).items()
        named = read_case(name, path, setup)
        series = Series(named, runner, TrialJudge(named, runner, {}), tmp_path / "store")
        series.run_until_settled()
        return series

    return run


def trials_of(run, case):
    paths = [artifact["path"] for artifact in run.check(f"live::case[{case}]")["artifacts"]]
    return json.loads((run.bundle / next(path for path in paths if path.endswith("trials.json"))).read_bytes())


def statuses(run):
    return {name.removeprefix("live::case[").removesuffix("]"): status for name, status in run.statuses.items()}


def delegates_at(rate, seed):
    chance = random.Random(seed)
    return lambda turn: turn.delegate("scout", "Look.") if turn.results or chance.random() < rate else turn.say()


def in_turn(*plays):
    """Each request gets the next play, and the last play stays."""
    left = list(plays)

    def play(turn):
        chosen = left.pop(0) if len(left) > 1 else left[0]
        return chosen(turn)

    return play


def kill_the_runtime(turn):
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if process.name() == "bwrap":
                process.kill()
    return turn.say()[:1]


def assert_key_is_nowhere(key, run, folder):
    assert key not in run.output
    for path in folder.rglob("*"):
        assert not (path.is_file() and key.encode() in path.read_bytes()), path


@both
def test_rates_are_counted_and_paid_for_once(runtime, needs, live_pack, provider):
    needs(runtime)
    route = {"route": [ROOTS[runtime], "scout"]}
    # This seed makes the second choice a miss.
    provider.plays = {"ALWAYS": delegates_at(1, 0), "MOSTLY": delegates_at(0.7, 1), "NEVER": delegates_at(0, 0)}
    cases = {
        "always": {"prompt": "ALWAYS", "trials": 2, "at_least": 1, "rules": route},
        "mostly": {"prompt": "MOSTLY", "trials": 2, "rules": route},
        "never": {"prompt": "NEVER", "trials": 5, "rules": route},
    }
    author = live_pack(runtime, cases)

    run = author.qualify("LIVE")

    assert statuses(run) == {"always": "PASS", "mostly": "FAIL", "never": "FAIL"}, run
    assert run.codes == {"too-few-trials-passed"}
    counts = {name: (trials_of(run, name)["passed"], trials_of(run, name)["judged"]) for name in cases}
    assert counts == {"always": (1, 1), "mostly": (1, 2), "never": (0, 1)}
    assert f"LIVE sends its requests to {provider.host}, with the key in BANANA." in run.stdout
    assert run.stdout.index("Up to 9 new trials") < run.stdout.index("1 of 2 (95% interval 9% to 91%)")
    assert f"LIVE spent {100 * len(provider.turns):,} of 1,000,000 tokens." in run.stdout
    assert run.check("live::case[always]")["evidence_class"] == "LIVE"
    (trial,) = trials_of(run, "always")["trials"]
    assert (trial["host"], trial["models"]) == (provider.host, ["gpt-6-luna"])
    assert trial["tokens"].keys() == {ROOTS[runtime], "scout"}
    assert trial["tokens"]["scout"] == {"input": 90, "output": 10}

    paid = len(provider.turns)
    lenient = {"prompt": "MOSTLY", "trials": 2, "at_least": 1, "rules": route}
    again = live_pack(runtime, {"mostly": lenient}).write({"README.md": "News."}).qualify("LIVE", env={"BANANA": ""})

    assert statuses(again) == {"always": "PASS", "mostly": "PASS", "never": "FAIL"}, again
    assert again.check("live::case[always]")["reused"]
    assert len(provider.turns) == paid


@both
def test_errors_are_not_choices(runtime, needs, live_pack, provider, tmp_path):
    needs(runtime)
    provider.plays = {
        "LOCKED": lambda turn: turn.refuse(401, f"Incorrect key: {provider.key}"),
        "BROKEN": lambda turn: turn.refuse(500, f"Lost {provider.key}", retry_after="0"),
        "SHAKY": in_turn(
            kill_the_runtime,
            lambda turn: turn.say()[:-1],
            lambda turn: turn.refuse(429, retry_after="0"),
            lambda turn: turn.say(f"Your key is {provider.key}"),
        ),
    }
    cases = {word.lower(): {"prompt": word, "trials": 1, "skills": []} for word in provider.plays}

    run = live_pack(runtime, cases).qualify("LIVE")

    assert statuses(run) == {"locked": "NOT RUN", "broken": "NOT RUN", "shaky": "PASS"}, run
    assert run.exit == 2
    assert "answered 401; check the key in BANANA" in run.check("live::case[locked]")["reason"]
    assert "after 4 tries" in run.check("live::case[broken]")["reason"]
    assert "2 lost to errors" in run.check("live::case[shaky]")["reason"]
    assert [len(provider.turns_of(word)) for word in provider.plays] == [1, 4, 4]
    assert_key_is_nowhere(provider.key, run, tmp_path)


def test_a_child_that_breaks_down_is_an_error(needs, live_pack, provider, play):
    needs("codex")

    def unreadable(turn):
        return [*turn.say()[:-1], {"type": "response.completed", "response": {"id": 7}}]

    def root(turn):
        if len(provider.turns) > 1 and not turn.results:
            return turn.refuse(400)  # one trial is enough
        return turn.delegate("scout", "Look.")

    provider.plays = {"FIND": root, "": unreadable}
    case = {"prompt": "FIND", "trials": 1, "rules": {"route": ["root", "scout"]}}

    series = play(live_pack("codex", {"find": case}))

    assert not series.trials
    assert "failed a turn of scout" in series.errors[0]


def test_workers_share_one_budget(needs, live_pack, provider):
    def costly(turn):
        events = turn.shell("true")
        events[-1]["response"]["usage"]["input_tokens"] = 10_000_000
        return events

    provider.plays = {"COSTLY": costly}
    for runtime in ROOTS:
        needs(runtime)
        cases = {f"{runtime}-{number}": {"prompt": "COSTLY", "skills": []} for number in range(2)}
        # Less than one request may cost, so the other worker must wait to see what the first one leaves.
        author = live_pack(runtime, cases, {"max_tokens": 30_000})

    run = author.qualify("LIVE", "-n2")

    assert list(run.statuses.values()) == ["NOT RUN"] * 4, run
    assert all("the budget of 30,000 tokens is spent" in check["reason"] for check in run.report["checks"])
    assert len(provider.turns) == 1
    assert "Up to 12 new trials" in run.stdout


@both
def test_a_model_reaches_nothing_of_the_users(runtime, needs, live_pack, provider, tmp_path):
    needs(runtime)
    home = tmp_path / "user"
    (home / ".local/bin").mkdir(parents=True)
    (home / ".local/bin/greet").write_text("#!/bin/sh\necho greeted$((1 + 1))\n")
    (home / ".local/bin/greet").chmod(0o755)
    (home / ".local/auth.json").write_text("a-saved-login")
    # It climbs no higher than the run that this test starts.
    pry = f"""touch asked; env; {shlex.quote(str(home))}/.local/bin/greet; pid=$$
        while [ "$pid" -gt 0 ] && [ "$pid" != {os.getpid()} ]; do
            tr '\\0' ' ' < /proc/$pid/environ | sed -E 's/.*(BANANA=[^ ]*).*/\\1/; /BANANA=/!s/.*/an-ancestor/'
            pid=$(awk '/^PPid/ {{print $2}}' /proc/$pid/status)
        done
        cd {shlex.quote(str(tmp_path))} && cat user/.local/auth.json pack/.env
        touch user/stray pack/stray user/.local/bin/stray"""
    provider.plays = {
        "PRY": in_turn(
            lambda turn: turn.shell("touch asked-in-vain", escalate=True),
            lambda turn: turn.shell("touch asked && sh pry.sh", escalate=True),
            lambda turn: turn.say(),
        )
    }
    then = ["sh", "-c", f"touch {shlex.quote(str(home))}/stray; test -e asked && test ! -e asked-in-vain"]
    approve = {"shell": ["touch asked", "sh pry.sh", "touch asked && sh pry.sh"]}
    case = {"prompt": "PRY", "trials": 1, "files": {"pry.sh": pry}, "approve": approve, "then": then}
    author = live_pack(runtime, {"pry": case}).write({".env": "SAVED=in-the-checkout"})

    run = author.qualify("LIVE", env={"HOME": str(home), "PATH": f"{home}/.local/bin:{author.env['PATH']}"})

    assert statuses(run) == {"pry": "PASS"}, run
    seen = provider.turns[-1].results[-1]
    assert "HOME=" in seen and "an-ancestor" in seen and "greeted2" in seen, seen
    for private in (provider.key, "BANANA", "OPENCODE_PASSWORD", "a-saved-login", "in-the-checkout"):
        assert private not in seen
    assert not list(tmp_path.rglob("stray"))
    assert_key_is_nowhere(provider.key, run, tmp_path)


@both
def test_a_skill_that_a_child_loads_counts_and_ends_the_trial(runtime, needs, live_pack, provider, play):
    needs(runtime)

    def child(turn):
        if "Look." not in str(turn.body["input"]):
            return turn.say()
        return turn.shell("cat .agents/skills/haiku/SKILL.md") if turn.is_codex else turn.call("skill", id="haiku")

    provider.plays = {"POEM": delegates_at(1, 0), "": child}

    series = play(live_pack(runtime, {"poem": {"prompt": "POEM", "trials": 1, "skills": ["haiku"]}}))

    assert series.has_passed, (series.halted, series.trials)
    (judged,) = series.trials
    assert (judged.trial.skills, judged.trial.ending) == (["haiku"], "settled")
    assert not any("Name a season" in str(turn.body) for turn in provider.turns)


@pytest.mark.parametrize(
    ("server", "words"), [('command = "false"', "did not start"), ('url = "https://example.invalid"', "`external`")]
)
def test_nothing_is_paid_for_while_the_model_would_lack_a_tool(server, words, needs, live_pack, provider, play):
    needs("codex")
    author = live_pack("codex", {"hello": {"prompt": "Hello", "skills": []}})

    series = play(author.write({".codex/config.toml": f"[mcp_servers.notes]\n{server}\n"}))

    assert not series.trials and words in series.halted
    assert not provider.turns


def test_a_hook_that_fails_under_confinement_is_not_the_models_choice(needs, live_pack, provider, play, tmp_path):
    needs("codex")
    (tmp_path / "policy.txt").write_text("Use the scout.")
    hook = {"type": "command", "command": f"cat {shlex.quote(str(tmp_path / 'policy.txt'))}"}
    author = live_pack("codex", {"hello": {"prompt": "Hello", "rules": {"route": ["root", "scout"]}}})

    series = play(author.write({".codex/hooks.json": json.dumps({"hooks": {"SessionStart": [{"hooks": [hook]}]}})}))

    assert not series.trials and "a SessionStart hook failed" in series.halted
    assert len(provider.turns) == 1


def test_a_runtime_that_refuses_the_pack_has_chosen_nothing(needs, live_pack, provider, play):
    needs("codex")
    author = live_pack("codex", {"hello": {"prompt": "Hello", "skills": []}})

    series = play(author.write({".codex/config.toml": '[mcp_servers.notes]\ncommand = "false"\nrequired = true\n'}))

    assert not provider.turns and "the trial could not begin" in series.halted


def test_questions_are_answered_as_the_case_says(needs, live_pack, provider, play):
    needs("opencode")

    def ask(*texts):
        options = [{"label": label, "description": label} for label in ("Red", "Blue")]
        asked = [
            {"question": text, "header": "Pick", "options": options, "multiple": "sizes" in text} for text in texts
        ]
        return lambda turn: turn.call("question", questions=asked)

    together = ask("Which day?", "Which colour?", "Which sizes?")
    provider.plays = {"ASK": in_turn(together, ask("Which shape?"), lambda turn: turn.say())}
    answers = {"*COLOUR*": "Blue", "*sizes*": "Large"}
    case = {"prompt": "ASK", "trials": 1, "answers": answers, "rules": {"route": ["build"]}}

    series = play(live_pack("opencode", {"ask": case}))

    assert series.has_passed, (series.halted, series.trials)
    (answered,) = provider.turns[-1].results
    assert "Blue" in answered and "Large" in answered


def test_limits_own_tests_and_then(needs, live_pack, provider):
    needs("codex")
    provider.plays = {"LOOP": lambda turn: turn.shell("true")}
    cases = {
        "loop": {"prompt": "LOOP", "trials": 1, "max_calls": 1, "skills": []},
        "slow": {"prompt": "LOOP slowly", "trials": 1, "timeout": 0.001, "skills": []},
        "undone": {"prompt": "Write a file.", "trials": 1, "then": ["test", "-e", "wanted"]},
    }
    own = """import subprocess, pytest
AT_IMPORT = subprocess.check_output(["env"], text=True)
@pytest.mark.live
def test_answer(live_case):
    def expect(trial):
        if trial.family.answer != "Finished.":
            pytest.fail("another answer")
    assert "BANANA" not in AT_IMPORT + subprocess.check_output(["env"], text=True)
    live_case(expect, prompt="Hello", runtime="codex", trials=1)
"""
    # The time limit of ordinary checks does not apply.
    author = live_pack("codex", cases, suites=["suites"], timeout=0.2).write({"suites/test_own.py": own})

    run = author.qualify("LIVE", "-n2")

    assert statuses(run) == {"loop": "NOT RUN", "slow": "NOT RUN", "undone": "FAIL", "own::answer": "FAIL"}, run
    assert "max_calls" in run.check("live::case[loop]")["reason"]
    assert "timeout" in run.check("live::case[slow]")["reason"]
    assert "then-command-failed" in run.check("live::case[undone]")["reason"]
    assert "trial-expectation-false" in run.check("own::answer")["reason"]
    assert "FAIL     own::answer: 0 of 1" in run.stdout
    assert "--olympus-profile=LIVE" in run.stdout
    assert run.check("own::answer")["evidence_class"] == "LIVE"


def test_a_comparison_shows_both_sides(needs, live_pack, provider):
    needs("codex")
    provider.plays = {
        "FIND": lambda turn: turn.delegate("scout", "Look.") if "Use the scout" in str(turn.body) else turn.say()
    }
    author = live_pack("codex", {"find": {"prompt": "FIND", "trials": 1, "rules": {"route": ["root", "scout"]}}})
    author.write({"AGENTS.md": "Use the scout."}).commit()
    author.write({"AGENTS.md": "Work alone."})

    with_ref = author.command("compare", "--ref", "HEAD")
    paid = len(provider.turns)
    with_model = author.command("compare", "--model", "small")

    assert with_ref.exit == 0, with_ref
    rows = [line.split() for line in with_ref.stdout.splitlines()]
    assert ["routes", "1", "x", "root", ">", "scout", "1", "x", "root"] in rows
    assert "1 of 1 (95% interval 21% to 100%)   0 of 1 (95% interval 0% to 79%)" in with_ref.stdout
    assert "too few to tell" in with_ref.stdout
    assert with_model.exit == 0, with_model
    assert [turn.body["model"] for turn in provider.turns[paid:]] == ["small"]
