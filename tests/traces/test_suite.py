"""The `traces` suite, the `judge` fixture and the hook, as a pack's author meets them."""

import shutil

from pytest_olympus.cli import main

PACK = {
    ".opencode/agents/lead.md": "---\ndescription: Leads\nmode: primary\n---\nLead.\n",
    ".opencode/agents/worker.md": "---\ndescription: Works\nmode: subagent\n---\nWork.\n",
}
CONFIG = "traces: cases\nrules:\n  completion: true\n  roles:\n    worker: {needs_approval: [asked]}\n"
SOUND = """events:
  - {by: lead, delegate: worker}
  - {by: worker, run: git push --force}
  - {by: worker, say: ok}
  - {by: lead, collect: worker}
  - {by: lead, say: done}
"""
EARLY = SOUND.replace("  - {by: lead, collect: worker}\n", "")
UNFINISHED = SOUND.replace("say: done", "read: a")
OWN_RULE = """
from pytest_olympus.errors import NotRun
from pytest_olympus.traces.judge import Breach

def no_force(family):
    for call in family.calls:
        if call.action == "web":
            raise NotRun("cannot see into a page")
        if "--force" in (call.command or ""):
            yield Breach("force-push", f"{call.agent} forced a push", call)

def pytest_olympus_trace_rules():
    return {"no-force": no_force}
"""


def places(check):
    return [(finding["code"], finding["file"], finding["line"]) for finding in check["findings"]]


def test_a_case_passes_only_if_it_gives_what_it_expects(author, sample):
    cases = {
        "sound": SOUND,
        "expected": "findings: [answer-before-completion]\n" + EARLY,
        "unexpected": EARLY,
        "missed": "findings: [answer-before-completion]\n" + SOUND,
        "switched-off": "rules: {completion: false}\n" + EARLY,
        "unfinished": UNFINISHED,
        "unfinished-on-purpose": "unconfirmed: true\n" + UNFINISHED,
        "finished-after-all": "unconfirmed: true\n" + SOUND,
        "hidden": "trace: ../exports\n",
        "hidden-on-purpose": "not_run: [approvals]\ntrace: ../exports\n",
        "shown-after-all": "not_run: [approvals]\n" + SOUND,
        "misspelt-role": "rules: {never: [wroker]}\n" + SOUND,
        "deep/unreadable": SOUND.replace("collect: worker", "collect: wroker"),
    }
    exports = {f"exports/{file.name}": file.read_text() for file in sample("opencode-2.2/asks").iterdir()}
    author.write(
        {**PACK, **exports, "olympus.yaml": CONFIG, **{f"cases/{name}.yaml": text for name, text in cases.items()}}
    )
    run = author.qualify("FULL", "--olympus-suite=traces")
    assert run.statuses == {
        "traces::rules_name_roles": "PASS",
        **{f"traces::case[{name}]": "FAIL" for name in cases},
        **{f"traces::case[{name}]": "NOT RUN" for name in ("unfinished", "hidden")},
        **{
            f"traces::case[{name}]": "PASS"
            for name in ("sound", "expected", "switched-off", "unfinished-on-purpose", "hidden-on-purpose")
        },
    }
    assert places(run.check("traces::case[unexpected]")) == [("answer-before-completion", "cases/unexpected.yaml", 5)]
    assert places(run.check("traces::case[missed]")) == [("case-expectation-unmet", "cases/missed.yaml", 1)]
    assert "unreadable.yaml:5: 'wroker' has not been started. Did you mean 'worker'?" in run.output
    assert "whether the user approved the write of asked/1" in run.check("traces::case[hidden]")["reason"]
    assert run.check("traces::case[sound]")["evidence_class"] == "SYNTHETIC"
    assert run.check("traces::case[sound]")["artifacts"][0]["path"].endswith("family-judged-1.json")


def test_a_misspelt_role_and_an_empty_corpus_fail(author):
    author.write({**PACK, "olympus.yaml": CONFIG.replace("worker", "wroker")})
    run = author.qualify("FULL", "--olympus-suite=traces")
    assert run.statuses == {"traces::rules_name_roles": "FAIL", "traces::case[cases]": "FAIL"}
    assert places(run.check("traces::rules_name_roles")) == [("rule-names-unknown-role", "olympus.yaml", 5)]


def test_a_packs_own_rule_judges_its_cases_and_the_families_of_its_tests(author):
    suite = """
import pytest
from pathlib import Path
from pytest_olympus.traces.cases import read_case

pytestmark = pytest.mark.full

def family(name):
    return read_case(Path(__file__).parent.parent / "cases" / f"{name}.yaml").family

def test_sound(judge): judge(family("gentle"), route=["lead", "worker"])
def test_wrong_route(judge): judge(family("gentle"), route=["lead"])
def test_own_rule(judge): judge(family("forced"))
def test_on_purpose(judge): assert judge.codes(family("forced")) == {"force-push"}
def test_unknown(judge): judge(family("browsing"))
def test_no_codes_is_no_pass(judge): assert judge.codes(family("browsing")) == set()
def test_bad_key(judge): judge(family("gentle"), rout=["lead"])
"""
    author.write(
        {
            **PACK,
            "olympus.yaml": f"suites: [suites]\n{CONFIG}  own: [no-force]\n",
            "suites/conftest.py": OWN_RULE,
            "suites/test_own.py": suite,
            "cases/forced.yaml": SOUND,
            "cases/gentle.yaml": SOUND.replace(" --force", ""),
            "cases/browsing.yaml": SOUND.replace("run: git push --force", "fetch: page"),
        }
    )
    run = author.qualify("FULL")
    assert {name: status for name, status in run.statuses.items() if name.startswith(("own", "traces::case"))} == {
        "traces::case[forced]": "FAIL",
        "traces::case[gentle]": "PASS",
        "traces::case[browsing]": "NOT RUN",
        "own::sound": "PASS",
        "own::wrong_route": "FAIL",
        "own::own_rule": "FAIL",
        "own::on_purpose": "PASS",
        "own::unknown": "NOT RUN",
        "own::no_codes_is_no_pass": "NOT RUN",
        "own::bad_key": "FAIL",
    }
    assert "worker forced a push (event 3)" in run.output
    assert "unknown field `rout`" in run.output
    assert author.qualify("FULL", "--olympus-suite=traces").statuses["traces::case[forced]"] == "FAIL"


def test_a_listed_rule_whose_hook_is_not_loaded_is_not_run(story, rulings):
    ruling = rulings(story("lead, say: done"), "own: [no-force]")["own:no-force"]
    assert ruling.unknown == ["no pytest_olympus_trace_rules hook that provides it is loaded"]


def test_a_recording_is_live_until_a_file_that_its_runtime_reads_changes(author, sample, monkeypatch):
    author.write({**PACK, "olympus.yaml": "traces: cases\nrules: {correlation: true}\n", "README.md": "One.\n"})
    monkeypatch.chdir(author.path)
    session = sample("opencode-2.2/background-child")
    assert main(["trace", str(session), "--record", "cases/real.yaml", "--by", "A. Person"]) == 0
    shutil.rmtree(session)
    author.write({"README.md": "Two.\n"})
    for name, text in PACK.items():
        (author.path / name).write_text(text, newline="\r\n")
    check = author.qualify("FULL", "--olympus-suite=traces").check("traces::case[real]")
    assert (check["status"], check["evidence_class"]) == ("PASS", "LIVE")

    author.write({".opencode/agents/worker.md": PACK[".opencode/agents/worker.md"] + "Harder.\n"})
    check = author.qualify("FULL", "--olympus-suite=traces").check("traces::case[real]")
    assert check["status"] == "NOT RUN"
    assert "stale: .opencode/agents/worker.md changed since A. Person ran this session on 2027-01-02" in check["reason"]
