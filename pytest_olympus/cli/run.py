"""Start a qualification in which pytest reads no ini file, and so loads no plugin or module that one names."""

from __future__ import annotations

import argparse
import os

import pytest

_SAYING_WHAT_TO_RUN = ("--olympus-profile", "--olympus-suite", "--olympus-changed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTION ...]"
    parser.epilog = "It takes pytest's options, such as --olympus-profile=FULL and -n 4. By default it runs FAST."
    parser.set_defaults(passed_on=[])


def run(args: argparse.Namespace) -> int:
    options = [f"--config-file={os.devnull}", *args.passed_on]
    if not any(option.startswith(_SAYING_WHAT_TO_RUN) for option in options):
        options.insert(1, "--olympus-profile=FAST")
    return pytest.main(options)
