"""Give a finding code's cause and fix, or the decision for an agent, an action and a resource."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from pytest_olympus.adapters import adapter_for
from pytest_olympus.cli import add_pack_options, setup_from
from pytest_olympus.cli.output import show
from pytest_olympus.errors import InputError
from pytest_olympus.findings import catalogue
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import read_pack


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="CODE, or AGENT ACTION RESOURCE; none lists the codes")
    add_pack_options(parser)


def run(args: argparse.Namespace) -> int:
    match args.words:
        case []:
            lines = [
                f"{code.suite:<10} {code.name}"
                for code in sorted(catalogue().values(), key=lambda c: (c.suite, c.name))
            ]
        case [name]:
            lines = _code(name.strip("[]"))
        case [agent, action, resource]:
            setup = setup_from(args)
            if setup.config.layout == "installed":
                raise InputError("with `layout: installed` there are no rules to read until the pack is installed")
            lines = list(_decision(read_pack(setup), agent, action, resource))
        case _:
            raise InputError("give a finding code, or an agent, an action and a resource. Quote a resource with spaces")
    show(lines)
    return 0


def _code(name: str) -> list[str]:
    codes = catalogue()
    if name not in codes:
        hint = did_you_mean(name, codes) or " `pytest-olympus explain` lists them."
        raise InputError(f"there is no finding code {name!r}.{hint}")
    code = codes[name]
    return [f"{code.name} (suite {code.suite})", f"Cause: {code.cause}", f"Fix: {code.fix}"]


def _decision(pack: Pack, agent: str, action: str, resource: str) -> Iterator[str]:
    effect, deciding = pack.decide(agent, action, resource)
    yield f"{effect}: {agent} {action} {resource}"
    yield f"Decided by {deciding} ({deciding.place})"
    for runtime in pack.readings:
        yield from adapter_for(runtime).authority.remarks(pack, agent, action, resource)
