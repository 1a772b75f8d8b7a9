"""`pytest-olympus verify DIR`"""

from __future__ import annotations

import argparse
from pathlib import Path

from pytest_olympus.cli.output import show
from pytest_olympus.evidence import bundle


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the bundle")


def run(args: argparse.Namespace) -> int:
    if problems := bundle.verify(args.folder):
        show([*problems, "The bundle is not intact."])
        return 1
    show([f"The bundle is intact. It records: {bundle.load(args.folder).headline}"])
    return 0
