"""One declaration of an agent or a command, as 1.x reads it. Each function raises `InputError` if it is refused."""

from __future__ import annotations

from dataclasses import dataclass, field

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.lines import Table
from pytest_olympus.opencode.reader import advice, entries, rule_forms, shapes
from pytest_olympus.opencode.reader.entries import AgentEntry
from pytest_olympus.opencode.reader.model import Command
from pytest_olympus.opencode.reader.shapes import ANY, MAPPING, TEXT, Shape
from pytest_olympus.opencode.reader.v1 import rules
from pytest_olympus.opencode.reader.v1.fatal import fatal
from pytest_olympus.opencode.reader.values import shown
from pytest_olympus.pack import codes

PERMISSION = Shape("allow, ask, deny, or a mapping of tools", rule_forms.PERMISSION.accepts)
AGENT = entries.V1_AGENT | {"permission": PERMISSION}
COMMAND = {**entries.V1_COMMAND, "name": ANY}

_V2_AGENT = {key: shape for key, shape in entries.V2_AGENT.items() if key != "permissions"} | {
    "color": entries.HEX_COLOR
}
_V2_COMMAND = {key: shape for key, shape in entries.V2_COMMAND.items() if key != "subagent"}
# A key is taken for a misspelt `model` only if its value is one.
_MEANT_AS_MODEL = {"model": shapes.MODEL}
_LOST_IN_AGENT = {
    **entries.OTHER_TOOLS_KEYS,
    "permissions": f"The agent loads without these rules. {advice.RULES_IN_MAP}",
    **dict.fromkeys(("request", "system", "disabled"), f"It is a V2 key. {advice.V1_FORM}"),
}
_LOST_IN_COMMAND = {"subagent": "Write `subtask`"}


@dataclass
class Entry(AgentEntry):
    """`values` also has `variant` and `disable`, which merge like all others, and its `model` is text."""

    rule_map: rules.RuleMap = field(default_factory=dict)


def agent(entry: Entry, table: Table, findings: list[Finding]) -> Entry:
    file = entry.source.name
    shapes.require_all(table, AGENT)
    entry.rule_map, entry.switched_on = rules.rule_map(table, file, findings)
    entry.rules = rules.in_order(entry.rule_map)
    entry.set("steps", table.get("maxSteps"), table.line_of("maxSteps"))
    entry.take(table, "description", "mode", "hidden", "steps", "model", "variant", "disable")
    entry.set("system", table.get("prompt"), table.line_of("prompt"))
    _check_name(table, file, findings)
    check_model(table, "model", file, findings)
    known = AGENT | dict.fromkeys(entries.MODEL_OPTIONS, ANY) | _MEANT_AS_MODEL
    if rule_forms.both_forms_agree(table):
        known["permissions"] = ANY
    findings += shapes.unknown_keys(table, known, _LOST_IN_AGENT, file)
    return entry


def v2_agent(entry: Entry, table: Table, findings: list[Finding]) -> Entry:
    """An entry under `agents` in JSON, which 1.x translates."""
    shapes.require_all(table, _V2_AGENT)
    shapes.require_all(table.get("request", Table()), {"headers": shapes.TEXT_BY_NAME, "body": MAPPING})
    entry.take(table, "description", "mode", "hidden", "steps", "system")
    entry.set("disable", table.get("disabled"), table.line_of("disabled"))
    if route := shapes.route_of(table.get("model")):
        entry.set("model", route.model, table.lines["model"])
        entry.set("variant", route.variant, table.lines["model"])
    lost = dict.fromkeys((*entries.V1_AGENT.keys() - {"name"}, *entries.MODEL_OPTIONS), advice.V1_FORM)
    findings += shapes.unknown_keys(table, _V2_AGENT, lost, entry.source.name)
    return entry


def command(name: str, table: Table, file: str, findings: list[Finding], v2: bool = False) -> Command:
    known = _V2_COMMAND if v2 else COMMAND
    shapes.require_all(table, known, "template")
    findings += shapes.unknown_keys(
        table, known | _MEANT_AS_MODEL, {} if "subtask" in table else _LOST_IN_COMMAND, file
    )
    model = table.get("model")
    if not v2:
        check_model(table, "model", file, findings)
    elif route := shapes.route_of(model):
        model = route.model
    return entries.command_from(name, table, file, model, None, table.get("subtask"))


def _check_name(table: Table, file: str, findings: list[Finding]) -> None:
    """1.x takes any `name`, and then fails to list its agents."""
    name, line = table.get("name", ""), table.line_of("name")
    if name is None:
        findings.append(codes.SETTING_LOST.error("`name` is empty. Give the agent's id, or remove the key", file, line))
    elif not isinstance(name, str) and not table.get("disable"):
        findings.append(fatal(InputError(f"`name` is {shown(name)}, but must be {TEXT.wanted}", line=line), file))


def check_model(table: Table, key: str, file: str, findings: list[Finding]) -> None:
    """1.x takes any text for a model, and fails when it is used."""
    written = table.get(key)
    if not written:
        return
    route = shapes.route_of(written)
    if route is None:
        fix = "Write provider/model, or remove the key"
    elif route.variant:
        fix = "The #variant is taken for a part of its id. Give an agent's variant in a `variant` key"
    else:
        return
    message = f"there is no model {shown(written)}, so each turn with it fails. {fix}"
    findings.append(codes.SETTING_LOST.error(message, file, table.lines[key]))
