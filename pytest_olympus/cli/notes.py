"""`pytest-olympus notes VERSION`: one release's notes, as the body to publish."""

from __future__ import annotations

import argparse
import sys

from pytest_olympus.cli import add_pack_options, setup_from
from pytest_olympus.pack.config.release import Notes
from pytest_olympus.release.notes import notes_text
from pytest_olympus.release.version import version_named
from pytest_olympus.terminal_text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("version", metavar="VERSION", help="the number, such as 1.2.3, or the tag")
    add_pack_options(parser)


def run(args: argparse.Namespace) -> int:
    setup = setup_from(args)
    notes, tag_format = Notes(), "v{version}"
    if release := setup.config.release:
        notes, tag_format = release.notes or notes, release.tag
    text = notes_text(setup.source, notes, version_named(args.version, tag_format))
    if sys.stdout.isatty():
        print(printable(text))
    else:  # a host wants UTF-8, whatever the system's code page
        sys.stdout.buffer.write(f"{text}\n".encode())
    return 0
