"""Take a commit through a release: before tagging, for the tag, and after publishing."""

from __future__ import annotations

import argparse
import os
import re
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pytest_olympus.cli import add_pack_options, setup_from
from pytest_olympus.errors import InputError

if TYPE_CHECKING:
    from pytest_olympus.evidence.record import Check
    from pytest_olympus.pack.config.setup import Setup
    from pytest_olympus.release.gate.remote import Remote
    from pytest_olympus.release.gate.stages import Gate, Sources


def add_arguments(parser: argparse.ArgumentParser) -> None:
    stages = parser.add_subparsers(dest="stage", required=True, metavar="STAGE")
    candidate = stages.add_parser("candidate", help="before tagging: qualify a commit for the tag that it would get")
    tag = stages.add_parser("tag", help="for a pushed tag: install from its archive, and qualify that")
    published = stages.add_parser("published", help="after publishing: check the release's notes")
    candidate.add_argument("ref", nargs="?", metavar="REF", help="the commit (default: HEAD, with no changes on top)")
    for stage in (tag, published):
        stage.add_argument("tag", metavar="TAG")
        stage.add_argument("--commit", type=_commit, metavar="ID", help="the commit that was tagged")
    tag.add_argument("--archive", metavar="FILE|URL", help="the .zip or .tar.gz that users get (default: the host's)")
    for stage in (candidate, tag):
        stage.add_argument(
            "--bundle", type=Path, action="extend", nargs="+", default=[], metavar="DIR", help="evidence made elsewhere"
        )
        own = stage.add_mutually_exclusive_group()
        own.add_argument("--bundles-only", action="store_true", help="run no profile here")
        own.add_argument("--evidence", type=Path, metavar="DIR", help="an absent or empty folder for the runs' bundles")
    body = published.add_mutually_exclusive_group()
    body.add_argument("--notes", type=Path, metavar="FILE", help="the release's body, instead of asking GitHub")
    body.add_argument("--repository", type=_repository, metavar="OWNER/NAME", help="default: that of the remote")
    published.add_argument("--api-url", metavar="URL", help="default: GITHUB_API_URL, or else GitHub's own")
    for stage in (candidate, tag, published):
        stage.add_argument("--remote", default="origin", metavar="NAME|URL", help="default: origin")
        add_pack_options(stage)


def run(args: argparse.Namespace) -> int:
    from pytest_olympus.evidence.record import EXIT_CODES
    from pytest_olympus.evidence.revision import setup_at
    from pytest_olympus.release.gate.remote import find_remote
    from pytest_olympus.release.gate.stages import Gate
    from pytest_olympus.release.gate.steps import Steps
    from pytest_olympus.sandbox.folders import disposable_folder

    setup = setup_from(args)
    if setup.config.release is None:
        raise InputError("the gate needs `release.version` in olympus.yaml", setup.file)

    def check_out(commit: str, into: Path) -> Setup:
        source, file = (path and path.absolute() for path in (args.source, args.config))
        return setup_at(commit, Path.cwd(), source, file, into)

    with disposable_folder("gate") as work:
        gate = Gate(check_out, find_remote(setup.source, args.remote), Steps(_show), work)
        subject, following = _run_stage(gate, args)
    _say(f"\nRELEASE GATE: {args.stage} {subject} {gate.steps.verdict}\nNEXT: {following}")
    return EXIT_CODES[gate.steps.verdict]


def _run_stage(gate: Gate, args: argparse.Namespace) -> tuple[str, str]:
    from pytest_olympus.release.gate import tags

    if args.stage == "candidate":
        commit = tags.candidate_commit(gate.remote.repository, args.ref)
        return commit[:12], gate.before_tagging(commit, _sources(args))
    tags.check_name(gate.remote.repository, args.tag)
    if args.stage == "published":
        return args.tag, gate.after_publishing(args.tag, args.commit, _body_reader(args, gate.remote))
    if args.archive and "://" not in args.archive and not Path(args.archive).is_file():
        raise InputError("--archive: no such file", args.archive)
    return args.tag, gate.for_tag(args.tag, args.commit, args.archive, _sources(args))


def _sources(args: argparse.Namespace) -> Sources:
    from pytest_olympus.evidence.store import Store
    from pytest_olympus.release.gate.stages import Sources

    given: Path | None = args.evidence
    # A run that dies at once must not find an earlier run's report in its place.
    if given and given.exists() and (not given.is_dir() or any(given.iterdir())):
        raise InputError("--evidence: the folder must be absent or empty", given)

    def new_folder(name: str) -> Path:
        if given:
            return given.absolute() / name
        store = Store(Path.cwd())
        store.prune()
        return store.new_folder()

    return Sources(None if args.bundles_only else new_folder, args.bundle)


def _body_reader(args: argparse.Namespace, remote: Remote) -> Callable[[], str]:
    from pytest_olympus.formats.documents import read_text
    from pytest_olympus.release.gate import github

    if args.notes:
        body = read_text(args.notes)
        return lambda: body
    url = args.api_url or os.environ.get("GITHUB_API_URL") or github.DEFAULT_API
    api = github.Api(url, (os.environ.get("GH_TOKEN") or os.environ.get("GITHUB_TOKEN", "")).strip())
    host = (urlsplit(url).hostname or "").removeprefix("api.")
    repository = args.repository or github.repository_in(remote.url, host)
    if repository is None:
        raise InputError(f"the remote is not on {host}; give --repository OWNER/NAME, or the body with --notes FILE")
    return lambda: api.release_body(repository, args.tag)


def _show(step: Check) -> None:
    _say(f"{step.status:<8} {step.id}: {textwrap.indent(step.reason or '', ' ' * 9).lstrip()}")


def _say(text: str) -> None:
    from pytest_olympus.redaction import scrubbed

    print(scrubbed(text), flush=True)


def _commit(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{7,64}", text.lower()):
        raise argparse.ArgumentTypeError("give a commit's id, of at least 7 hex digits: a name could have moved too")
    return text.lower()


def _repository(text: str) -> str:
    if not re.fullmatch(r"[\w-][\w.-]*/(?!\.+$)[\w.-]+", text):
        raise argparse.ArgumentTypeError("give it as OWNER/NAME")
    return text
