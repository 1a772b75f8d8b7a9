"""docs/olympus-contracts.md names checks that exist, under the evidence class that they have."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PROFILE_OF = {"STATIC": "FAST", "SYNTHETIC": "FULL", "RUNTIME": "RUNTIME"}


def named_checks():
    rows = re.findall(
        r"\| (STATIC|SYNTHETIC|RUNTIME) \| (`.*`) \|", (ROOT / "docs/olympus-contracts.md").read_text("utf-8")
    )
    return [(kind, check) for kind, cell in rows for check in re.findall("`([^`]+)`", cell)]


def test_every_check_on_the_page_exists_in_the_profile_of_its_class(author):
    collected = {}
    for profile in PROFILE_OF.values():
        run = author.qualify(profile, f"--olympus-config={ROOT / 'olympus.yaml'}", "--collect-only")
        collected[profile] = {name for check in run.statuses for name in (check, check.partition("[")[0])}
    collected["FULL"] -= collected["FAST"]
    assert len(named_checks()) > 100
    assert [check for kind, check in named_checks() if check not in collected[PROFILE_OF[kind]]] == []


def test_every_case_of_the_corpus_is_on_the_page():
    corpus = ROOT / "corpus/traces"
    cases = {f"traces::case[{file.relative_to(corpus).with_suffix('').as_posix()}]" for file in corpus.rglob("*.yaml")}
    assert cases - {check for _, check in named_checks()} == set()
