"""Show what the changes since a Git ref do to agents, models, delegation and permissions."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pytest_olympus.cli import add_pack_options, setup_from
from pytest_olympus.cli.output import show
from pytest_olympus.errors import InputError
from pytest_olympus.evidence.gaps import require_whole
from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.diff.change import WEIGHTS, Change, Weight
from pytest_olympus.pack.diff.compare import compare
from pytest_olympus.pack.diff.size import size_changes
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import NoPack, read_pack
from pytest_olympus.sandbox.folders import disposable_folder
from pytest_olympus.sandbox.history import clone

_TITLES: dict[Weight, str] = {
    "widened": "Authority widened, or may be",
    "narrowed": "Authority narrowed",
    "changed": "Other changes",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ref", metavar="REF", help="the commit, tag or branch to compare the working tree with")
    parser.add_argument("--format", choices=("text", "markdown"), default="text")
    add_pack_options(parser)


def run(args: argparse.Namespace) -> int:
    setup = setup_from(args)
    with disposable_folder("diff") as work:
        after = _pack(setup, work / "after")
        try:
            before = _pack(_setup_at(setup, args.ref, work / "clone"), work / "before")
        except NoPack:
            before = Pack(setup)
        changes = compare(before, after)
        sizes = list(size_changes(before, after))
    render = _markdown if args.format == "markdown" else _text
    show(render(changes, sizes, args.ref))
    return 0


def _pack(setup: Setup, scratch: Path) -> Pack:
    if not setup.config.is_generated:
        pack = read_pack(setup)
        require_whole(pack, builds=False)
        return pack
    from pytest_olympus.installers.source import declared_pack

    require_whole(Pack(setup), builds=True)
    scratch.mkdir()
    return declared_pack(setup, scratch)


def _setup_at(setup: Setup, ref: str, into: Path) -> Setup:
    """The revision with its own olympus.yaml, since `root` and `files` may have moved; failing that, with today's."""
    source = clone(setup.source, ref, into)
    file = (source / setup.relative(setup.file)).resolve() if setup.file else None
    if file and file.is_relative_to(into) and file.is_file():
        with suppress(InputError):
            return find_setup(source, source, file)
    return replace(setup, source=source)


def _sections(changes: list[Change], sizes: list[str]) -> Iterator[tuple[str, list[str]]]:
    """One line for each change, with all the agents that it is the same for."""
    for weight in WEIGHTS:
        names: dict[tuple[str, str], list[str]] = {}
        for change in changes:
            if change.weight == weight:
                names.setdefault((change.kind, change.text), []).append(change.name)
        lines = [f"{kind} {', '.join(each)}: {text}" for (kind, text), each in names.items()]
        if lines:
            yield _TITLES[weight], lines
    if sizes:
        yield "The pack's own text in each first request", sizes


def _text(changes: list[Change], sizes: list[str], ref: str) -> Iterator[str]:
    for title, lines in _sections(changes, sizes):
        yield from (f"{title}:", *(f"  {line}" for line in lines), "")
    yield _summary(changes, ref)


def _markdown(changes: list[Change], sizes: list[str], ref: str) -> Iterator[str]:
    # An indented block has no end mark that a pack's text could hold.
    yield from ("## Effect of the change", "", f"    {_summary(changes, ref)}")
    for title, lines in _sections(changes, sizes):
        yield from ("", f"### {title}", "", *(f"    {line}" for line in lines))


def _summary(changes: list[Change], ref: str) -> str:
    if not changes:
        return f"No change in effect since {ref}."
    counts = ", ".join(f"{sum(change.weight == weight for change in changes)} {weight}" for weight in WEIGHTS)
    return f"Since {ref}: {counts}."
