"""`pytest-olympus doctor`"""

from __future__ import annotations

import argparse
import platform
from textwrap import indent

import pytest

from pytest_olympus import __version__
from pytest_olympus.adoption.forecast import forecast
from pytest_olympus.adoption.machine import Machine
from pytest_olympus.adoption.workflow import needed_runtimes
from pytest_olympus.cli import add_pack_options, setup_from
from pytest_olympus.cli.output import show
from pytest_olympus.evidence.record import status_of
from pytest_olympus.live.plan import obstacles
from pytest_olympus.pack.reader import read_unbuilt
from pytest_olympus.phrases import first_few
from pytest_olympus.redaction import scrubbed
from pytest_olympus.terminal_text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pack_options(parser)


def run(args: argparse.Namespace) -> int:
    print(f"pytest-olympus {__version__}, pytest {pytest.__version__}, Python {platform.python_version()}")
    machine = Machine()
    for line in machine.examine():
        print(scrubbed(printable(line)), flush=True)
    setup = setup_from(args)
    result = forecast(setup)
    if machine.mock_fault:
        result.add(machine.mock_fault, "every check that needs a mock", status="ERROR")
    pack = read_unbuilt(setup)
    for adapter in needed_runtimes(pack):
        if fault := machine.start_faults.get(adapter.name):
            result.add(str(fault), f"every check on the real {adapter.title}", status=status_of(fault))
    for (status, reason), names in result.obstacles.items():
        show(["", f"Would be {status}: {first_few(names)}", *indent(reason, "  ").split("\n")])
    # Few machines are meant to hold the key, so this does not change the exit code.
    if setup.config.live and (lacking := obstacles(pack, setup.config.live)):
        show(["", "LIVE could not begin every case:", *(f"  {reason}" for reason in lacking)])
    if setup.config.is_generated:
        print("\nNeither `prepare` nor an installer was run, so the checks of what they make are not counted.")
    if not result.obstacles:
        print(f"\nAll {result.checks} checks have what they need.")
    return 2 if result.obstacles else 0
