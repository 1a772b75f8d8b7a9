from pathlib import Path

import pytest
import yaml

from pytest_olympus.findings import Code
from pytest_olympus.pack import codes

CORPUS = Path(__file__).parents[2] / "corpus/agents"
CASES = {
    f"{file.stem}/{name}": case
    for file in sorted(CORPUS.glob("*.yaml"))
    for name, case in yaml.safe_load(file.read_text(encoding="utf-8")).items()
}
# In test_expectations.py, test_programs.py and runtimes/test_cost.py.
TESTED_ELSEWHERE = {"expectation-false", "expectation-unproved", "mcp-command-joined", "context-over-budget"}


def files_of(case):
    files = dict(case.get("files", {}))
    if "agent" in case:
        files[".opencode/agents/a.md"] = f"---\n{case['agent'].rstrip()}\n---\nCheck the work.\n"
    if "config" in case:
        files["opencode.json"] = case["config"]
    return files


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_each_case_gets_its_findings_and_no_others(case, pack_of):
    pack = pack_of(files_of(case), **{"runtimes": {"opencode": "2.2.5"}} | case.get("olympus", {}))
    fails = case.get("fails", [])
    errors = [finding for finding in pack.findings if not finding.warning]
    if len(errors) > 1:
        errors = [finding for finding in errors if finding.code != "nothing-loads"]
    with_lines = any(":" in code for code in fails)

    assert sorted(f"{f.code}:{f.line}" if with_lines else f.code for f in errors) == sorted(fails), pack.findings
    assert [finding.code for finding in pack.findings if finding.warning] == case.get("warns", [])
    assert case.get("says", "") in "\n".join(finding.message for finding in pack.findings)
    assert sum(map(len, pack.findings_by_file.values())) == len(pack.findings)


def test_every_code_of_the_reader_has_a_case():
    declared = {code.name for code in vars(codes).values() if isinstance(code, Code)}
    cased = {
        code.partition(":")[0] for case in CASES.values() for code in case.get("fails", []) + case.get("warns", [])
    }
    assert declared - cased <= TESTED_ELSEWHERE
