"""Run the live cases on the working tree and on a ref or another model, and show both side by side."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import msgspec

from pytest_olympus.cli import add_pack_options, setup_from
from pytest_olympus.cli.output import show
from pytest_olympus.errors import InputError
from pytest_olympus.evidence.record import EXIT_CODES, Verdict
from pytest_olympus.evidence.revision import setup_at
from pytest_olympus.evidence.store import Store
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.live.cases import MOST_TRIALS, NamedCase, find_cases, read_case
from pytest_olympus.live.comparison import Pair
from pytest_olympus.live.judging import TrialJudge
from pytest_olympus.live.key import withheld_key
from pytest_olympus.live.plan import plan_lines
from pytest_olympus.live.series import Series
from pytest_olympus.live.trial import TrialRunner
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.qualification.own_rules import load_own_rules
from pytest_olympus.qualification.subject import Subject
from pytest_olympus.runtimes.budget import Budget
from pytest_olympus.sandbox.folders import disposable_folder

_OURS = "the working tree"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", nargs="*", metavar="CASE", help="the names of the cases (default: all)")
    other = parser.add_mutually_exclusive_group(required=True)
    other.add_argument("--ref", metavar="REF", help="compare with the pack at this ref")
    other.add_argument("--model", metavar="NAME", help="compare with this model in place of all that the pack names")
    parser.add_argument("--trials", type=int, metavar="N", help="on each side (default: the case's own number)")
    add_pack_options(parser)


def run(args: argparse.Namespace) -> int:
    setup, label = setup_from(args), args.ref or args.model
    if setup.config.live is None:
        raise InputError("`compare` needs the `live` key in olympus.yaml", setup.file)
    if not label:
        raise InputError("--ref and --model need a value")
    cases = _chosen_cases(setup, args.cases, args.trials)
    with withheld_key(setup.config.live) as key, disposable_folder("run") as scratch:
        budget = Budget(setup.config.live.max_tokens, scratch)
        ours = TrialRunner(Subject(scratch, setup).pack, setup, setup.config.live, budget, scratch, key)
        pairs = _pairs(cases, ours, _other_side(ours, args))
        planned = [(f"{pair.name} on {label}", pair.other) for pair in pairs]
        show(plan_lines(ours.settings, [*((pair.name, pair.ours) for pair in pairs), *planned]))
        for pair in pairs:
            sys.stdout.flush()
            pair.run()
            show(["", *pair.lines(_OURS, label)])
        verdict = _verdict(pairs)
        show(["", f"LIVE spent {budget.spent:,} of {budget.limit:,} tokens.", f"COMPARISON: {label} {verdict}"])
    return EXIT_CODES[verdict]


def _chosen_cases(setup: Setup, names: list[str], trials: int | None) -> list[NamedCase]:
    paths = find_cases(setup)
    if not paths:
        raise InputError("`live.cases` names no case", setup.file)
    if trials is not None and not 1 <= trials <= MOST_TRIALS:
        raise InputError(f"--trials takes a number from 1 to {MOST_TRIALS}")
    chosen = []
    for name in dict.fromkeys(names or paths):
        if name not in paths:
            raise InputError(f"there is no case {name!r}.{did_you_mean(name, paths)}")
        named = read_case(name, paths[name], setup)
        if trials:
            named.case.trials, named.case.at_least = trials, None
        chosen.append(named)
    return chosen


def _other_side(ours: TrialRunner, args: argparse.Namespace) -> TrialRunner:
    """The provider and the budget are always today's, whatever the ref's olympus.yaml says."""
    if args.model:
        settings = msgspec.structs.replace(ours.settings, model=args.model, models={})
        return replace(ours, settings=settings)
    source, file = (path and path.absolute() for path in (args.source, args.config))
    earlier = setup_at(args.ref, Path.cwd(), source, file, ours.scratch / "ref")
    return replace(ours, pack=Subject(ours.scratch, earlier).pack)


def _pairs(cases: list[NamedCase], ours: TrialRunner, other: TrialRunner) -> list[Pair]:
    """Both sides are held to the working tree's rules."""
    own, folder = load_own_rules(ours.setup), Store(Path.cwd()).folder
    pairs = []
    for named in cases:
        named.case.runtime = named.runtime_in(ours.pack)
        our_judge, other_judge = (TrialJudge(named, side, own) for side in (ours, other))
        our_judge.check_case(named.case.runtime)
        pairs.append(
            Pair(named.name, Series(named, ours, our_judge, folder), Series(named, other, other_judge, folder))
        )
    return pairs


def _verdict(pairs: list[Pair]) -> Verdict:
    if any(pair.is_worse for pair in pairs):
        return "FAIL"
    return "PASS" if all(pair.is_complete for pair in pairs) else "PARTIAL"
