"""The three ways to write permission rules: a V2 `permissions` list, and V1's `permission` and `tools` maps."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import Any

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.lines import Items, Table
from pytest_olympus.opencode.reader import advice, shapes
from pytest_olympus.opencode.reader.permissions import RENAMED_ACTIONS, Rule
from pytest_olympus.pack import codes

EFFECT = shapes.one_of("allow", "ask", "deny")
RULE_LIST = shapes.Shape(
    "a list of {action, resource, effect}. For a map of tools, name the key `permission`", shapes.LIST.accepts
)
PERMISSION = shapes.Shape(
    f"allow, ask, deny, or a mapping. {advice.NAME_THE_LIST}",
    lambda value: EFFECT.accepts(value) or isinstance(value, dict),
)
TOOLS = shapes.Shape("a mapping of each tool to true or false", shapes.MAPPING.accepts)
RULE_ITEM = shapes.Shape("a list of {action, resource, effect}", shapes.MAPPING.accepts)

_RULE = {"action": shapes.TEXT, "resource": shapes.TEXT, "effect": EFFECT}
TAKE_NO_PATTERN = ("question", "websearch", "doom_loop")


def listed_rule(item: Any, file: str, line: int) -> Rule:
    shapes.require("permissions", item, RULE_ITEM, line)
    shapes.require_all(item, _RULE, *_RULE)
    return Rule(item["action"], item["resource"], item["effect"], file, line)


def mapped_rule(tool: str, resource: str, effect: Any, file: str, line: int) -> Rule:
    shapes.require(tool if resource == "*" else resource, effect, EFFECT, line)
    return Rule(tool, resource, effect, file, line)


def in_v2_names(rules: Iterable[Rule]) -> list[Rule]:
    """2.x translates the names of tools in V1's maps."""
    translated = []
    for rule in rules:
        if rule.action in RENAMED_ACTIONS:
            translated.append(rule._replace(action=RENAMED_ACTIONS[rule.action], alias=rule.action))
        else:
            translated.append(rule)
    return translated


def tool_rule(tool: str, enabled: object, file: str, line: int) -> Rule:
    shapes.require(tool, enabled, shapes.FLAG, line)
    return mapped_rule("edit" if tool in ("write", "patch") else tool, "*", "allow" if enabled else "deny", file, line)


def permission_entries(table: Table) -> Iterator[tuple[str, list[tuple[str, Any, int]]]]:
    """Each tool in `table`'s `permission`, with the resource, effect and line of each of its rules."""
    value = table.get("permission", Table())
    tools = value.entries() if isinstance(value, Table) else [("*", value, table.lines["permission"])]
    for tool, inner, line in tools:
        yield tool, list(inner.entries()) if isinstance(inner, Table) else [("*", inner, line)]


def v1_agent_rules(table: Table, file: str, findings: list[Finding]) -> tuple[list[Rule], list[Rule]]:
    """The rules of a V1 agent in 2.x, and those of them that only switch a tool on."""
    by_tool, switched_on = rules_by_tool(table, file, findings, TAKE_NO_PATTERN)
    return in_v2_names(chain.from_iterable(by_tool.values())), in_v2_names(switched_on)


def both_forms_agree(table: Table) -> bool:
    """Whether an agent gives the same rules as a list and as maps, so that nothing is lost with either."""
    listed, mapped = table.get("permissions"), table.get("permission", Table())
    if not (isinstance(listed, Items) and PERMISSION.accepts(mapped) and TOOLS.accepts(table.get("tools", Table()))):
        return False
    try:
        from_list = [listed_rule(item, "", 0) for item in listed]
        from_maps, _ = v1_agent_rules(table, "", [])
    except InputError:
        return False
    return [str(rule) for rule in from_list] == [str(rule) for rule in from_maps]


def rules_by_tool(
    table: Table, file: str, findings: list[Finding], take_no_pattern: Collection[str]
) -> tuple[dict[str, list[Rule]], list[Rule]]:
    """The rules in `tools` and `permission`, and those of them that only switch a tool on.

    OpenCode gathers them by tool name, so a later entry takes the place of an earlier one, and its position.
    """
    by_tool: dict[str, list[Rule]] = {}
    for tool, enabled, line in table.get("tools", Table()).entries():
        rule = tool_rule(tool, enabled, file, line)
        for earlier in by_tool.get(rule.action, []):
            if earlier.effect != rule.effect:
                message = (
                    f"write, edit and patch are one permission, and `{tool}` on line {line} sets it. Make them agree"
                )
                findings.append(codes.SETTING_REPLACED.error(message, file, earlier.line))
        by_tool[rule.action] = [rule]
    switched_on = [rules[0] for rules in by_tool.values() if rules[0].effect == "allow"]
    for tool, entries in permission_entries(table):
        if tool in take_no_pattern and isinstance(table["permission"][tool], Table):
            raise InputError(
                f"`{tool}` takes allow, ask or deny, and no patterns", line=table["permission"].lines[tool]
            )
        rules = [mapped_rule(tool, resource, effect, file, line) for resource, effect, line in entries]
        for earlier in by_tool.get(tool, []):
            if earlier.effect == "deny" and not any(rule.resource == "*" and rule.effect == "deny" for rule in rules):
                message = f'`permission.{tool}` replaces this entry, so the tool stays on. Start it with "*": deny'
                findings.append(codes.SETTING_REPLACED.error(message, file, earlier.line))
        by_tool[tool] = rules
    return by_tool, switched_on
