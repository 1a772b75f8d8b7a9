"""Rebuilds each bug report in corpus/reports/, and says what pytest-olympus and agnix find.

Exits with 1 if a mended twin fails, or if a report is not caught as its `caught` says, and with 0 otherwise.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence

from ci.detection.edits import PROFILES, Profile
from ci.recall.reports import Report, read_reports
from ci.recall.trial import Result, try_report
from pytest_olympus.errors import OlympusError
from pytest_olympus.sandbox.folders import disposable_folder


def is_as_labelled(report: Report, result: Result, profiles: tuple[Profile, ...]) -> bool:
    if result.mended_failed:
        return False
    if report.caught and report.caught.profile in profiles:
        return report.caught in result.catches
    return not result.catches


def describe(name: str, result: Result) -> str:
    lines = [f"{name}: {result.level or 'MISSED'}; agnix: {result.agnix_level or 'missed'}"]
    for catch, message in result.catches.items():
        lines.append(f"  {catch}: {message}")
    for diagnostic in result.agnix_diagnostics:
        lines.append(f"  agnix {diagnostic.level} {diagnostic.rule}: {diagnostic.file}")
    for fault in result.mended_faults:
        lines.append(f"  mended twin: {fault}")
    return "\n".join(lines)


def scores(results: list[Result]) -> str:
    ours = [result.level for result in results]
    theirs = [result.agnix_level for result in results]
    we_failed = sum(result.mended_failed for result in results)
    they_failed = sum(result.agnix_fails_mended for result in results)
    lines = [
        f"| Of {len(results)} | An error | A warning only | Missed | Mended twins failed |",
        "|---|--:|--:|--:|--:|",
    ]
    for tool, levels, failed in (("pytest-olympus", ours, we_failed), ("agnix", theirs, they_failed)):
        counts = [levels.count("error"), levels.count("warning"), levels.count(None), failed]
        lines.append(f"| {tool} | {' | '.join(map(str, counts))} |")
    return "\n".join(lines)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m ci.recall", description=__doc__)
    parser.add_argument("names", nargs="*", help="files of corpus/reports/, without .yaml (default: all)")
    parser.add_argument("--up-to", type=str.upper, choices=PROFILES, default="RUNTIME", help="the last profile to try")
    arguments = parser.parse_args(argv)
    profiles = PROFILES[: PROFILES.index(arguments.up_to) + 1]
    reports = read_reports()
    if unknown := set(arguments.names) - reports.keys():
        parser.error(f"corpus/reports/ has no report named {', '.join(sorted(unknown))}")
    results, unexpected = [], []
    for name in arguments.names or reports:
        try:
            with disposable_folder("report") as work:
                result = try_report(reports[name], profiles, work)
        except OlympusError as error:
            print(error, file=sys.stderr)
            return 4
        print(describe(name, result), flush=True)
        results.append(result)
        if not is_as_labelled(reports[name], result, profiles):
            unexpected.append(name)
    print(f"\n{scores(results)}")
    if unexpected:
        print(f"\nNot as labelled: {', '.join(unexpected)}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
