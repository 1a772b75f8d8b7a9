"""The `pytest-olympus` command."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from pytest_olympus import __version__
from pytest_olympus.disk import disk_full_reason, is_disk_full
from pytest_olympus.errors import OlympusError

if TYPE_CHECKING:
    from pytest_olympus.pack.config.setup import Setup

_COMMANDS = {
    "run": "qualify a pack, without the plugins and settings of its pytest.ini",
    "init": "write an olympus.yaml for a checkout",
    "doctor": "say what is installed, and what would be NOT RUN",
    "explain": "explain a finding code, or a permission decision",
    "diff": "show what a change does to the pack's effect",
    "trace": "judge a recorded session and draw its timeline",
    "compare": "pay a real model to run the live cases on this pack and on a ref or another model",
    "verify": "check that an evidence bundle is intact",
    "gate": "take a release through its gates",
    "notes": "print a release's notes",
    "schema": "print the JSON Schema of olympus.yaml or report.json",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # argparse's own code, 2, means PARTIAL here.
        self.print_usage(sys.stderr)
        self.exit(4, f"{self.prog}: error: {message}\n")


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = _Parser(prog="pytest-olympus", description="To qualify a pack, run pytest --olympus-profile=FAST.")
    parser.add_argument("--version", action="version", version=f"pytest-olympus {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in argv[:1]:  # only the chosen command is imported
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run_command=module.run)
    args, unknown = parser.parse_known_args(argv)
    if "passed_on" in args:
        args.passed_on = unknown
    elif unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        code = int(args.run_command(args))
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OlympusError as error:
        return _refuse(str(error))
    except OSError as error:
        if not is_disk_full(error):
            raise
        return _refuse(disk_full_reason(error))
    except KeyboardInterrupt:
        return 130
    return code


def _refuse(message: str) -> int:
    from pytest_olympus.redaction import redact
    from pytest_olympus.terminal_text import hanging

    print(f"ERROR: {hanging(redact(message))}", file=sys.stderr)
    return 4


def add_pack_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--source", type=Path, metavar="DIR", help="the pack's checkout")
    parser.add_argument("--config", type=Path, metavar="FILE", help="an olympus.yaml kept outside the checkout")


def setup_from(args: argparse.Namespace) -> Setup:
    from pytest_olympus.pack.config.load import find_setup

    setup = find_setup(Path.cwd(), args.source, args.config)
    setup.learn_secrets()
    return setup
