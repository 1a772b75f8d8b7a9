"""Makes each edit in corpus/edits/ to a copy of the Olympus pack, and says which profile fails and what agnix reports.

Exits with 0 if every defect was caught and every harmless edit passed, and with 1 if not.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ci.benchmarks.packs import copy_olympus
from ci.detection.agnix import Diagnostic
from ci.detection.edits import PROFILES, Edit, read_edits, read_files
from ci.detection.trials import Outcome, Trials
from pytest_olympus.errors import InputError, OlympusError
from pytest_olympus.sandbox.folders import disposable_folder

_FOR_DEFECT = {"FAIL": "caught by", "PASS": "MISSED up to", "UNKNOWN": "NO VERDICT from"}
_FOR_HARMLESS = {"FAIL": "FAILED", "PASS": "passed up to", "UNKNOWN": "NO VERDICT from"}


class Result(NamedTuple):
    edit: Edit
    outcome: Outcome
    diagnostics: list[Diagnostic]

    @property
    def right(self) -> bool:
        return self.outcome.status == ("PASS" if self.edit.harmless else "FAIL")

    @property
    def linted(self) -> tuple[str, list[str]]:
        """The gravest level of agnix's new diagnostics, and their rules."""
        for level in ("error", "warning"):
            if rules := {each.rule for each in self.diagnostics if each.level == level}:
                return level, sorted(rules)
        return "nothing", []

    def describe(self) -> str:
        status, profile, detail = self.outcome
        level, rules = self.linted
        ours = [(_FOR_HARMLESS if self.edit.harmless else _FOR_DEFECT)[status], profile, *filter(None, [detail])]
        return f"{self.edit.layer}/{self.edit.name}: {' '.join(ours)}; agnix: {' '.join([level, *rules])}"


def measure(trials: Trials, edits: list[Edit]) -> Iterator[Result]:
    # The harmless edits go first: they need the unedited pack to pass whole profiles, which covers every single suite.
    outcomes = trials.harmless([edit for edit in edits if edit.harmless])
    for edit in sorted(edits, key=lambda edit: not edit.harmless):
        yield Result(edit, outcomes[edit.name] if edit.harmless else trials.defect(edit), trials.new_diagnostics(edit))


def scores(results: list[Result]) -> Iterator[str]:
    yield "| Layer | Edits | Failed FAST | Failed FULL | Failed RUNTIME | Passed | agnix: error | agnix: warning only |"
    yield "|---" + "|--:" * 7 + "|"
    defects = [result for result in results if not result.edit.harmless]
    rows = {each.edit.layer: [other for other in defects if other.edit.layer == each.edit.layer] for each in defects}
    rows |= {"all defects": defects, "harmless": [result for result in results if result.edit.harmless]}
    for name, row in rows.items():
        failed = [result.outcome.profile for result in row if result.outcome.status == "FAIL"]
        passed = sum(result.outcome.status == "PASS" for result in row)
        levels = [result.linted[0] for result in row]
        counts = [len(row), *map(failed.count, PROFILES), passed, levels.count("error"), levels.count("warning")]
        yield f"| {name} | {' | '.join(map(str, counts))} |"


def select(edits: dict[str, Edit], names: list[str]) -> list[Edit]:
    if unknown := set(names) - edits.keys() - {edit.layer for edit in edits.values()}:
        raise InputError(f"corpus/edits/ has no edit or layer named {', '.join(sorted(unknown))}")
    return [edit for edit in edits.values() if not names or edit.name in names or edit.layer in names]


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m ci.detection", description=__doc__)
    parser.add_argument("names", nargs="*", help="edits or layers (default: all)")
    parser.add_argument("--up-to", type=str.upper, choices=PROFILES, default="RUNTIME", help="the last profile to try")
    arguments = parser.parse_args(argv)
    results = []
    try:
        with disposable_folder("edits") as work:
            edits = select(read_edits(), arguments.names)
            files = read_files(copy_olympus(work / "unedited"))
            trials = Trials(files, PROFILES[: PROFILES.index(arguments.up_to) + 1], work)
            for result in measure(trials, edits):
                print(result.describe(), flush=True)
                results.append(result)
    except OlympusError as error:
        print(error, file=sys.stderr)
        return 4
    print("", *scores(results), sep="\n")
    return 0 if all(result.right for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
