"""Give a finding code's cause and fix, or the decision for an agent, an action and a resource."""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator

from pytest_olympus.cli import add_pack_options, setup_from
from pytest_olympus.errors import InputError
from pytest_olympus.findings import catalogue
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.opencode.reader.dead_rules import meant_action
from pytest_olympus.opencode.reader.permissions import matching
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import read_pack
from pytest_olympus.terminal_text import printable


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
    print(printable("\n".join(lines)))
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
    assert pack.opencode
    yield f"{effect}: {agent} {action} {resource}"
    yield f"Decided by {deciding} ({deciding.place})"
    for rule in matching(pack.opencode.roster[agent].permissions, action, resource):
        if rule is not deciding:
            yield f"  overrules {rule} ({rule.place})"
    if meant := meant_action(action):
        yield f"Note: no tool asks for `{action}`. Ask about `{meant}`."
    if action in ("read", "edit") and resource.startswith("./"):
        yield "Note: OpenCode asks with the path from the project, without ./"
    if action in ("read", "edit") and resource.startswith(("/", "~/", "../")):
        yield "Note: a path in the project is judged relative to it, and one outside it needs `external_directory` too."
    if action == "shell" and re.search(r"[;&|`\n]|\$\(", resource):
        yield "Note: OpenCode judges each command of a line by itself, and one denial refuses them all. Ask about each."
    if action == "subagent" and effect != "deny" and resource not in pack.opencode.delegates(agent):
        yield f"Note: {resource} cannot run as a child all the same: it is a primary agent, or does not load."
    if any(plugin.changes_agents for plugin in pack.opencode.plugins):
        yield "Note: the pack's plugins may change this."
