"""Cases, what their trials add up to, and when they may run at all. No runtime is started here."""

import os
import random
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import pytest
import yaml

from pytest_olympus.errors import InputError, NotRun
from pytest_olympus.live import confinement
from pytest_olympus.live.cases import Case, NamedCase, find_cases, read_case
from pytest_olympus.live.comparison import Pair
from pytest_olympus.live.judging import TrialJudge
from pytest_olympus.live.record import Trial
from pytest_olympus.live.series import Series
from pytest_olympus.live.skills import SkillWatch
from pytest_olympus.live.statistics import chance_of_difference, wilson
from pytest_olympus.pack.config.live import Live
from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.pack.reader import read_pack
from pytest_olympus.runtimes.provider import ReplyLost
from pytest_olympus.runtimes.request import Request
from pytest_olympus.traces.model import Call, End, Family, Member, Prompt

SKILL = "---\nname: {0}\ndescription: Does {0}.\n---\n# Steps\n{1}\n"
FILES = {
    ".opencode/agents/scout.md": "---\ndescription: Looks around.\nmode: subagent\n---\nLook.\n",
    ".opencode/skills/haiku/SKILL.md": SKILL.format("haiku", 'Count "five".\nName a season.'),
    ".opencode/skills/bare/SKILL.md": SKILL.format("bare", ""),
}
ROUTE = {"route": ["build", "scout"]}


def trial(*children, ending="finished", skills=(), unseen=()):
    members = [Member("root", "build", "succeeded"), *(Member(name, name, "succeeded", "root") for name in children)]
    family = Family("opencode", members, [], doubts=[] if ending == "finished" else ["stopped"])
    return Trial(family, ending, list(skills), list(unseen), {}, 1.0, "host", ["model"], "1", "today")


HIT, MISS = trial("scout"), trial()


@dataclass
class Recorded:
    """Stands for a `TrialRunner`, and gives these trials or raises these errors."""

    pack: object
    outcomes: list
    scratch: Path | None = None
    settings: Live = field(default_factory=lambda: Live("http://localhost", 1))

    @property
    def setup(self):
        return self.pack.setup

    def run(self, case, runtime, is_settled):
        outcome = self.outcomes.pop(0)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


@pytest.fixture
def series_of(pack_of, tmp_path):
    def make(outcomes, files=(), model=None, readable=(), **keys):
        runner = Recorded(pack_of(FILES | dict(files)), list(outcomes), Path(tempfile.mkdtemp(dir=tmp_path)))
        runner.settings.model, runner.settings.readable = model, list(readable)
        named = NamedCase("case", msgspec.convert({"prompt": "Go.", "rules": ROUTE, **keys}, Case))
        judge = TrialJudge(named, runner, {})
        judge.check_case(named.runtime_in(runner.pack))
        return Series(named, runner, judge, tmp_path / ".olympus")

    return make


def outcome_of(series):
    series.run_until_settled()
    if series.has_passed:
        return "PASS", len(series.trials)
    return "FAIL" if series.has_failed else "NOT RUN", len(series.trials)


@pytest.mark.parametrize(
    ("outcomes", "expected"),
    [
        ([HIT] * 5, ("PASS", 4)),
        ([HIT, MISS, HIT, HIT, HIT], ("PASS", 5)),
        ([MISS] * 5, ("FAIL", 2)),
        ([HIT, MISS, trial("scout", ending="timeout"), HIT, HIT], ("NOT RUN", 5)),
        ([trial(ending="max_calls")] * 5, ("NOT RUN", 5)),
        ([trial("general", ending="max_calls")] * 5, ("FAIL", 2)),
        ([ReplyLost("cut"), HIT, ReplyLost("cut"), HIT, HIT, HIT], ("PASS", 4)),
        ([ReplyLost("cut")] * 3, ("NOT RUN", 0)),
        ([HIT, MISS, NotRun("spent")], ("NOT RUN", 2)),
    ],
)
def test_four_of_five(outcomes, expected, series_of):
    assert outcome_of(series_of(outcomes, trials=5, at_least=4)) == expected


@pytest.mark.parametrize(
    ("skills", "shown", "expected"),
    [
        (["haiku"], trial(skills=["haiku"]), "PASS"),
        (["haiku"], trial(), "FAIL"),
        ([], trial(skills=["haiku"]), "FAIL"),
        ([], trial(ending="timeout"), "NOT RUN"),
        (["bare"], trial(unseen=["bare"]), "NOT RUN"),
    ],
)
def test_skills(skills, shown, expected, series_of):
    assert outcome_of(series_of([shown], trials=1, rules={}, skills=skills)) == (expected, 1)


def test_a_skill_is_loaded_only_when_its_text_reaches_the_model(pack_of):
    watch = SkillWatch(pack_of(FILES), "opencode", [])

    def loaded_after(**item):
        names = {"session": "s", "parent": None, "agent": None, "model": "m", "effort": None, "tier": None}
        watch.read(Request(**names, tools=(), instructions="", body={"input": [item]}))
        return watch.loaded

    assert not loaded_after(output="SKILL.md:7: Name a season.")
    assert not loaded_after(role="assistant", content='Count "five".\nName a season.')
    assert loaded_after(output='{"output": "6: Count \\"five\\".\\n7: Name a season."}') == {"haiku"}
    assert watch.unseen == ["bare"]


@pytest.mark.parametrize(
    ("change", "is_reused"),
    [
        ({"files": {"README.md": "News.", ".codex/config.toml": 'model = "other"'}}, True),
        ({"rules": {"route": ["build"]}}, True),
        ({"files": {".opencode/agents/scout.md": FILES[".opencode/agents/scout.md"] + "Twice."}}, False),
        ({"files": {"AGENTS.md": "Be brief."}}, False),
        ({"prompt": "Go on."}, False),
        ({"model": "small"}, False),
        ({"readable": ["~/.rustup"]}, False),
    ],
)
def test_a_trial_is_kept_until_what_it_rests_on_changes(change, is_reused, series_of):
    assert outcome_of(series_of([HIT], trials=1)) == ("PASS", 1)
    later = series_of([MISS], trials=1, **change)

    later.run_until_settled()

    assert later.trials[0].is_reused == is_reused
    assert later.has_failed == ("rules" in change or not is_reused)


INSTALL = """cd "$(dirname "$0")"
cp -R .opencode "$1"
echo "Read $1/notes/policy.md. Installed from $PWD on $(date +%FT%T.%N). {}" > "$1/AGENTS.md"
mkdir "$1/notes" && cp policy.txt "$1/notes/policy.md"
echo $$ > "$1/.opencode/manifest.json"
"""


def test_a_trial_is_kept_until_what_the_installer_writes_changes(series_of):
    config = 'installer: {install: [sh, "{source}/install.sh", "{target}"]}'
    files = {"olympus.yaml": config, "install.sh": INSTALL.format("Be brief."), "policy.txt": "Ask."}
    assert outcome_of(series_of([HIT], files, trials=1)) == ("PASS", 1)

    assert series_of([], files | {"README.md": "News."}, trials=1).kept() == 1
    assert series_of([], files | {"install.sh": INSTALL.format("Never delegate.")}, trials=1).kept() == 0
    assert series_of([], files | {"policy.txt": "Never ask."}, trials=1).kept() == 0


@pytest.mark.parametrize(("child", "kept"), [("general", 1), ("scout", 0)])
def test_a_trial_that_timed_out_is_kept_only_if_it_had_failed(child, kept, series_of):
    series_of([trial(child, ending="timeout")], trials=1).run_until_settled()

    assert series_of([], trials=1).kept() == kept


@pytest.mark.parametrize(("paused", "expected"), [(0, "FAIL"), (45, "PASS")])
def test_the_wait_for_a_rate_limit_is_not_the_packs_time(paused, expected, series_of):
    slow = msgspec.structs.replace(trial(), paused=paused)
    slow.family.events += [Prompt("root", 0, "Go."), End("root", 50_000, "succeeded")]

    assert outcome_of(series_of([slow], trials=1, rules={"budget": {"seconds": 10}})) == (expected, 1)


def test_doctor_says_what_live_lacks(live_pack, provider):
    author = live_pack("codex", {"build": {"prompt": "Build.", "then": ["no-such-tool"]}}, {"unconfined": True})

    said = author.command("doctor", env={"BANANA": "", "PATH": os.defpath}).stdout

    assert "key in the variable BANANA" in said and "`then` needs no-such-tool" in said, said
    assert not provider.turns


@pytest.mark.parametrize(("execution", "expected"), [("running", "NOT RUN"), ("completed", "FAIL")])
def test_a_stopped_trial_is_not_failed_for_a_call_that_is_still_running(execution, expected, series_of):
    stopped = trial(ending="max_calls")
    stopped.family.events.append(Call("root", 1, "call", "shell", "shell", execution, agent="build"))

    assert outcome_of(series_of([stopped], trials=1, rules={"roles": {"build": {"actions": ["read"]}}})) == (
        expected,
        1,
    )


def test_a_trial_that_was_stopped_for_other_rules_is_run_again(series_of):
    assert outcome_of(series_of([trial("general", ending="settled")], trials=1)) == ("FAIL", 1)
    assert outcome_of(series_of([trial("general")], trials=1, rules={"never": ["scout"]})) == ("PASS", 1)


@pytest.mark.parametrize(
    ("rate", "trials", "words"), [(0.7, 5, "too few to tell"), (0, 5, "less often"), (0.7, 40, "less often")]
)
def test_a_comparison_runs_every_trial_and_says_what_they_show(rate, trials, words, series_of):
    chance = random.Random(1)
    ours = series_of([HIT if chance.random() < rate else MISS for _ in range(trials)], trials=trials)
    pair = Pair("case", ours, series_of([HIT] * trials, model="other", trials=trials))

    pair.run()

    assert pair.is_complete
    assert words in list(pair.lines("ours", "other"))[-1]
    assert pair.is_worse == (words == "less often")


def test_the_statistics_agree_with_published_values():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe 1998
    assert chance_of_difference((3, 4), (1, 4)) == pytest.approx(34 / 70)  # Fisher's tea tasting


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"rules": {}}, "nothing would be judged"),
        ({"rules": {"never": ["scuot"]}}, "no role 'scuot'"),
        ({"skills": ["hiaku"]}, "no skill 'hiaku'"),
        ({"agent": "nobody"}, "no agent 'nobody'"),
        ({"runtime": "codex"}, "nothing for a runtime"),
    ],
)
def test_a_case_that_could_not_pass_or_fail_is_refused(keys, words, series_of):
    with pytest.raises(InputError, match=words):
        series_of([], **keys)


@pytest.mark.parametrize(
    "text", ["trials: 2", "{prompt: a, at_least: 4}", "{prompt: a, files: {../x: b}}", "{prompt: a, files: {/x: b}}"]
)
def test_a_bad_case_file_is_named(text, pack_of):
    pack = pack_of(FILES | {"case.yaml": text})
    with pytest.raises(InputError, match=r"case\.yaml"):
        read_case("case", pack.source / "case.yaml", pack.setup)


def test_init_drafts_sound_cases(author, series_of):
    assert author.write(FILES).command("init", "--live").exit == 0

    setup = find_setup(author.path)
    drafts = {path.name: path.read_text("utf-8") for path in find_cases(setup).values()}
    assert sorted(drafts) == ["agent-scout.yaml", "no-help.yaml", "skill-bare.yaml", "skill-haiku.yaml"]
    assert series_of([], **yaml.safe_load(drafts["agent-scout.yaml"])).case.prompt.endswith("Looks around.")


def test_the_olympus_packs_cases_are_sound():
    pack = read_pack(find_setup(Path(__file__).parents[2]))
    cases = find_cases(pack.setup)

    assert len(cases) >= 12
    for name, path in cases.items():
        named = read_case(name, path, pack.setup)
        TrialJudge(named, Recorded(pack, []), {}).check_case(named.runtime_in(pack))


def test_without_confinement_live_needs_leave(monkeypatch):
    monkeypatch.setattr(confinement, "confinement_fault", lambda: "install bubblewrap")
    confinement.require_confinement(Live("http://localhost", 1, unconfined=True))
    with pytest.raises(NotRun, match=r"install bubblewrap.*live\.unconfined"):
        confinement.require_confinement(Live("http://localhost", 1))


def test_nothing_but_the_live_profile_spends(live_pack, provider):
    own = """import pytest
@pytest.mark.live
@pytest.mark.fast
def test_marked(live_case):
    live_case(prompt="Hello", skills=[])
@pytest.mark.fast
def test_unmarked(live_case):
    live_case(prompt="Hello", skills=[])
"""
    cases = {"hello": {"prompt": "Hello", "skills": []}}
    author = live_pack("codex", cases, suites=["suites"], profiles={"paid": "live or fast"})
    author.write({"suites/test_own.py": own}).commit()

    custom = author.qualify("PAID")

    assert custom.statuses["own::unmarked"] == "NOT RUN"
    assert not {"own::marked", "live::case[hello]"} & custom.statuses.keys()
    assert "2 skipped" in author.pytest("suites", "-k", "marked").last_line
    for options in (["--olympus-suite=live"], ["--olympus-profile=LIVE", "--olympus-changed"]):
        refused = author.pytest(*options)
        assert refused.exit == 4 and "LIVE" in refused.output, refused
    assert not provider.turns


@pytest.mark.parametrize("options", [[], ["-n1"]], ids=["serial", "worker"])
def test_the_packs_tests_do_not_inherit_the_key_in_another_profile(options, live_pack):
    own = """import os, pytest
AT_IMPORT = dict(os.environ)
@pytest.mark.fast
def test_looks():
    assert "CHERRY" in AT_IMPORT and "BANANA" not in {*AT_IMPORT, *os.environ}
"""
    author = live_pack("codex", {}, suites=["suites"]).write({"suites/test_own.py": own})
    run = author.qualify("FAST", "--olympus-suite=own", *options, env={"CHERRY": "ripe"})
    assert run.statuses == {"own::looks": "PASS"}, run


def test_a_conftest_that_a_command_loads_does_not_inherit_the_key(live_pack, tmp_path):
    seen = tmp_path / "seen"
    conftest = f"import os\nprint('BANANA' in os.environ, file=open({str(seen)!r}, 'a'), flush=True)"
    files = {"suites/conftest.py": conftest, "suites/test_own.py": "", "hi.yaml": "events: [{by: root, say: Hi}]"}
    author = live_pack("codex", {}, suites=["suites"]).write(files)
    author.command("trace", "hi.yaml", "--route=root")
    author.command("doctor", env={"PATH": os.defpath})
    assert seen.read_text().split() == ["False", "False"]


def test_without_the_live_key_the_name_and_the_marker_are_the_packs_own(author):
    author.write_suite("@pytest.mark.live\ndef test_online(): pass", "profiles: {live: live}")
    assert author.qualify("LIVE").statuses == {"own::online": "PASS"}
