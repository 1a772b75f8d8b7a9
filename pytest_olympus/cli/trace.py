"""Judge a session by the pack's rules, draw its timeline, and keep it as live evidence."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_olympus.cli import add_pack_options, setup_from
from pytest_olympus.cli.output import show
from pytest_olympus.errors import InputError
from pytest_olympus.evidence.record import EXIT_CODES, Verdict

if TYPE_CHECKING:
    from pytest_olympus.pack.config.rules import Rules
    from pytest_olympus.pack.config.setup import Setup
    from pytest_olympus.pack.model import Pack
    from pytest_olympus.traces.judge import OwnRule
    from pytest_olympus.traces.model import Family


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", type=Path, metavar="PATH", help="a folder of a runtime's exports or rollouts, or a case"
    )
    parser.add_argument("--session", metavar="ID", help="the root session, if PATH holds several")
    parser.add_argument("--route", type=_names, metavar="ROLE,...", help="the route that this session should take")
    parser.add_argument("--never", type=_names, metavar="ROLE,...", help="roles that it should not call")
    parser.add_argument("--record", type=Path, metavar="FILE", help="keep it as a LIVE case in this .yaml file")
    parser.add_argument("--by", metavar="NAME", help="who ran the session, for --record")
    add_pack_options(parser)


def run(args: argparse.Namespace) -> int:
    from pytest_olympus.live.key import withheld_key

    setup = setup_from(args)
    with withheld_key(setup.config.live):  # the pack's own rules run in this process
        return _judge_session(args, setup)


def _judge_session(args: argparse.Namespace, setup: Setup) -> int:
    from pytest_olympus.pack.config.rules import Rules, overlay
    from pytest_olympus.qualification.own_rules import load_own_rules
    from pytest_olympus.traces.artifact import is_family_artifact
    from pytest_olympus.traces.cases import read_case
    from pytest_olympus.traces.corpus import SUFFIXES
    from pytest_olympus.traces.judge import RULES, judge
    from pytest_olympus.traces.live import family_for
    from pytest_olympus.traces.sources import read_family, was_scripted
    from pytest_olympus.traces.terminal import draw, verdicts

    if bool(args.record) != bool(args.by):
        raise InputError("--record and --by go together: live evidence is credited to whoever ran it")
    if args.record and args.record.suffix not in SUFFIXES:
        raise InputError("a case is a .yaml file", args.record)
    if args.record and (args.path.suffix in SUFFIXES or is_family_artifact(args.path.name)):
        raise InputError("only a runtime's own exports or rollouts can be recorded as live", args.path)
    changes = Rules(route=args.route, never=args.never)
    if args.path.suffix in SUFFIXES:
        found = read_case(args.path)
        changes = overlay(found.case.rules, changes)
        family = family_for(found, overlay(setup.config.rules, changes))
    else:
        family = read_family(args.path, args.session)
    if args.record and was_scripted(args.path, family):
        raise InputError("the scripted model answered in this session, so it is no live evidence", args.path)
    _check_never(setup, [name for name in args.never or () if name not in family.route])
    own = load_own_rules(setup)
    rules = overlay(setup.config.rules, changes)
    with _pack(setup) if rules.models else nullcontext() as pack:
        trace = judge(family, rules, own, pack)
    show([*draw(trace), "", *verdicts(trace.rulings or [])])
    if family.root.model and rules.models is None and not RULES["models"].applies(rules):
        show(["No rule judges the models that the members ran on. To have that, set `models: true` under `rules`."])
    if args.record:
        _record(family, setup, changes, own, args.by, args.record)
    counts = Counter(ruling.status for ruling in trace.rulings or ())
    verdict: Verdict = "PASS"
    if counts["FAIL"]:
        verdict = "FAIL"
    elif counts["NOT RUN"]:
        verdict = "PARTIAL"
    show([f"TRACE: {verdict} (PASS={counts['PASS']}; FAIL={counts['FAIL']}; NOT RUN={counts['NOT RUN']})"])
    return EXIT_CODES[verdict]


def _check_never(setup: Setup, names: list[str]) -> None:
    """No session calls a misspelt role, so the rule would pass."""
    if not names:
        return
    from pytest_olympus.pack.config.rules import Rules
    from pytest_olympus.traces.roles import unknown_roles

    with _pack(setup) as pack:
        for finding in unknown_roles(pack, Rules(never=names)):
            if not finding.warning:
                raise InputError(f"--never: {finding.message}")


@contextmanager
def _pack(setup: Setup) -> Iterator[Pack]:
    from pytest_olympus.qualification.subject import Subject
    from pytest_olympus.sandbox.folders import disposable_folder

    with disposable_folder("trace") as scratch:
        yield Subject(scratch, setup).pack


def _record(family: Family, setup: Setup, changes: Rules, own: Mapping[str, OwnRule], by: str, path: Path) -> None:
    from pytest_olympus.traces.corpus import find_cases
    from pytest_olympus.traces.live import edited_since, record

    with _pack(setup) as pack:
        record(family, pack, changes, own, by, path)
        edited = edited_since(family, pack)
    show([f"Recorded {path} as LIVE evidence by {by}. It still names files and tools: read it before you commit it."])
    if edited:
        show([f"Warning: {edited[0]} was written after the session began. If the pack has changed, delete the case."])
    if path.resolve() not in {case.resolve() for case in find_cases(setup).values()}:
        show(["Warning: no `traces` entry of olympus.yaml covers this file, so no run will judge it."])


def _names(text: str) -> list[str] | None:
    return [name.strip() for name in text.split(",") if name.strip()] or None
