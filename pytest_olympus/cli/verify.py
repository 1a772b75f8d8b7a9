"""`pytest-olympus verify DIR`"""

from __future__ import annotations

import argparse
from pathlib import Path

from pytest_olympus.evidence import bundle
from pytest_olympus.terminal_text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the bundle")


def run(args: argparse.Namespace) -> int:
    if problems := bundle.verify(args.folder):
        print(printable("\n".join([*problems, "The bundle is not intact."])))
        return 1
    print(printable(f"The bundle is intact. It records: {bundle.load(args.folder).headline}"))
    return 0
