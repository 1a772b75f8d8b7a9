"""Permission maps in 1.x. Where 2.x joins the rule lists of several files, 1.x merges their maps key by key."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pytest_olympus.findings import Finding
from pytest_olympus.formats.lines import Table, javascript_order
from pytest_olympus.opencode.reader import rule_forms
from pytest_olympus.opencode.reader.permissions import Rule

_TAKE_NO_PATTERN = (*rule_forms.TAKE_NO_PATTERN, "todowrite", "webfetch")


class ToolRules(NamedTuple):
    """What a map says of one tool: one effect, or else an effect for each pattern."""

    by_pattern: dict[str, Rule]
    has_patterns: bool


RuleMap = dict[str, ToolRules]


def rule_map(table: Table, file: str, findings: list[Finding]) -> tuple[RuleMap, list[Rule]]:
    """The `tools` and `permission` of a table, and the rules that only switch a tool on. Raises `InputError`."""
    by_tool, switched_on = rule_forms.rules_by_tool(table, file, findings, _TAKE_NO_PATTERN)
    permission = table.get("permission")
    mapped: RuleMap = {}
    for tool, rules in by_tool.items():
        has_patterns = isinstance(permission, Table) and isinstance(permission.get(tool), Table)
        mapped[tool] = ToolRules({rule.resource: rule for rule in rules}, has_patterns)
    return mapped, switched_on


def merged(maps: Iterable[Mapping[str, ToolRules]]) -> RuleMap:
    """A later effect takes the place of an earlier one for the same tool or pattern, and keeps its position."""
    whole: RuleMap = {}
    for each in maps:
        for tool, rules in each.items():
            earlier = whole.get(tool)
            if earlier and earlier.has_patterns and rules.has_patterns:
                whole[tool] = ToolRules(earlier.by_pattern | rules.by_pattern, has_patterns=True)
            else:
                whole[tool] = rules
    return whole


def in_order(mapped: RuleMap) -> list[Rule]:
    rules: list[Rule] = []
    for tool in sorted(mapped, key=javascript_order):
        by_pattern = mapped[tool].by_pattern
        rules += (by_pattern[pattern] for pattern in sorted(by_pattern, key=javascript_order))
    return rules
