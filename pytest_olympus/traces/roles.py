"""Checks that the rules name roles which the pack has: a misspelt name would switch a rule off in silence."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_olympus.adapters import adapter_for
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.formats.lines import KeyPath, Lines, line_of
from pytest_olympus.pack.config.rules import Rules
from pytest_olympus.pack.model import Pack
from pytest_olympus.traces import codes


def unknown_roles(pack: Pack, rules: Rules, file: str | None = None, lines: Lines | None = None) -> Iterator[Finding]:
    """`file` and `lines` are those of the document whose `rules` key this is."""
    root = (pack.setup.config.rules or rules).root
    served = [adapter_for(runtime).records for runtime in pack.readings]
    known = {role for records in served for role in records.roles(pack, root)}
    open_ended = any(records.may_have_more_roles(pack) for records in served)
    report = codes.UNKNOWN_ROLE.warning if open_ended else codes.UNKNOWN_ROLE.error
    for keys, name in _names(rules):
        if name not in known:
            line = line_of(lines or {}, ["rules", *keys])
            yield report(f"the pack has no role {name!r}.{did_you_mean(name, known)}", file, line)


def _names(rules: Rules) -> Iterator[tuple[KeyPath, str]]:
    lists: dict[KeyPath, list[str] | None] = {("route",): rules.route, ("never",): rules.never}
    for name, role in (rules.roles or {}).items():
        yield ("roles", name), name
        lists |= {("roles", name, "delegates_to"): role.delegates_to, ("roles", name, "after"): role.after}
    for keys, names in lists.items():
        yield from (((*keys, index), name) for index, name in enumerate(names or ()))
