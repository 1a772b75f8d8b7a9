"""One declaration of an agent or a command, from frontmatter or from JSON, in V2 or V1 form.

Each function raises `InputError` where OpenCode would drop the declaration, and appends to `findings` what it loses.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from pytest_olympus.findings import Finding
from pytest_olympus.formats.lines import Table
from pytest_olympus.opencode.reader import advice, rule_forms, shapes
from pytest_olympus.opencode.reader.model import Command
from pytest_olympus.opencode.reader.permissions import Rule
from pytest_olympus.opencode.reader.releases import Change, Release
from pytest_olympus.opencode.reader.shapes import ANY, COUNT, FLAG, MAPPING, MODEL, NUMBER, TEXT, Route, Shape
from pytest_olympus.opencode.reader.values import shown
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile

_THEME_COLORS = ("primary", "secondary", "accent", "success", "warning", "error", "info")
HEX_COLOR = Shape('"#rrggbb"', lambda value: isinstance(value, str) and re.fullmatch("#[0-9a-fA-F]{6}", value))
_V1_COLOR = Shape(
    f'"#rrggbb" in quotes, or one of {", ".join(_THEME_COLORS)}',
    lambda value: value in _THEME_COLORS or HEX_COLOR.accepts(value),
)
_SHARED = {"description": TEXT, "mode": shapes.one_of("primary", "subagent", "all"), "hidden": FLAG, "steps": COUNT}
V2_ONLY = {"permissions": rule_forms.RULE_LIST, "request": MAPPING, "system": TEXT, "disabled": FLAG}
V2_AGENT = {**_SHARED, "model": MODEL, "color": ANY, **V2_ONLY}
V1_AGENT = {
    **_SHARED,
    "model": TEXT,
    "variant": TEXT,
    "prompt": TEXT,
    "name": ANY,
    "color": _V1_COLOR,
    "disable": FLAG,
    "temperature": NUMBER,
    "top_p": NUMBER,
    "maxSteps": COUNT,
    "options": MAPPING,
    "permission": rule_forms.PERMISSION,
    "tools": rule_forms.TOOLS,
}
MODEL_OPTIONS = ("reasoningEffort", "reasoningSummary", "textVerbosity", "thinking")
OTHER_TOOLS_KEYS = dict.fromkeys(("allowed-tools", "disallowedTools"), "Write it as permission rules")
_LOST_IN_V2 = {
    **OTHER_TOOLS_KEYS,
    **dict.fromkeys(("permission", "tools"), f"It is a V1 key in a V2 agent. {advice.RULES_IN_LIST}"),
    **dict.fromkeys(
        ("temperature", "top_p", "options", *MODEL_OPTIONS), f"It is a V1 key in a V2 agent. {advice.MOVE_TO_REQUEST}"
    ),
    "variant": advice.INLINE_VARIANT,
    "prompt": advice.PROMPT_PLACES,
    "disable": advice.WRITE_DISABLED,
    "maxSteps": "Write `steps`",
}
_LOST_IN_V1 = OTHER_TOOLS_KEYS | dict.fromkeys(V2_ONLY, f"It is a V2 key. {advice.MOVE_TO_AGENTS}")

_SHARED_COMMAND = {"template": TEXT, "description": TEXT, "agent": TEXT, "subtask": FLAG}
V2_COMMAND = {**_SHARED_COMMAND, "model": MODEL, "subagent": FLAG}
V1_COMMAND = {**_SHARED_COMMAND, "model": TEXT, "variant": TEXT}
_LOST_IN_COMMAND = {"variant": _LOST_IN_V2["variant"], "subagent": "Write `subtask`"}

_RENAMED_PROVIDERS = {"azure-cognitive-services": "azure", "google-vertex-anthropic": "google-vertex"}


@dataclass
class AgentEntry:
    """`values` has those of mode, hidden, description, system, steps and model (a `Route`) that are set."""

    id: str
    source: PackFile
    line: int
    values: dict[str, Any] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)
    switched_on: list[Rule] = field(default_factory=list)
    disabled: bool = False

    def set(self, key: str, value: object, line: int) -> None:
        if value is not None:
            self.values[key], self.lines[key] = value, line

    def take(self, table: Table, *keys: str) -> None:
        for key in keys:
            self.set(key, table.get(key), table.line_of(key))

    def make_primary(self, findings: list[Finding]) -> None:
        """For an agent in the modes folder."""
        if self.values.get("mode", "primary") != "primary":
            message = "an agent in the modes folder is always primary. Move it to the agents folder"
            findings.append(codes.SETTING_LOST.error(message, self.source.name, self.lines["mode"]))
        self.set("mode", "primary", 1)


def v2_agent(entry: AgentEntry, table: Table, findings: list[Finding]) -> AgentEntry:
    file = entry.source.name
    shapes.require_all(table, V2_AGENT)
    shapes.require_all(table.get("request", Table()), {"headers": shapes.TEXT_BY_NAME, "body": MAPPING})
    if "permissions" in table:
        entry.rules = [rule_forms.listed_rule(item, file, line) for item, line in table["permissions"].entries()]
    entry.take(table, *_SHARED, "system")
    entry.set("model", shapes.route_of(table.get("model")), table.line_of("model"))
    entry.disabled = table.get("disabled", False)
    known = dict(V2_AGENT)
    if rule_forms.both_forms_agree(table):
        known |= {"permission": ANY, "tools": ANY}
    findings += shapes.unknown_keys(table, known, _LOST_IN_V2, file)
    return entry


def v1_agent(entry: AgentEntry, table: Table, findings: list[Finding], why_v1: str, release: Release) -> AgentEntry:
    file = entry.source.name
    shapes.require_all(table, V1_AGENT)
    entry.rules, entry.switched_on = rule_forms.v1_agent_rules(table, file, findings)
    entry.set("steps", table.get("maxSteps"), table.line_of("maxSteps"))
    entry.take(table, *_SHARED)
    entry.set("system", table.get("prompt"), table.line_of("prompt"))
    entry.set("model", v1_route(table, "model", file, findings, why_v1, release), table.line_of("model"))
    entry.disabled = table.get("disable", False)
    findings += shapes.unknown_keys(table, V1_AGENT | dict.fromkeys(MODEL_OPTIONS, ANY), _LOST_IN_V1, file)
    return entry


def v1_route(table: Table, key: str, file: str, findings: list[Finding], why_v1: str, release: Release) -> Route | None:
    written, variant = table.get(key), table.get("variant")
    route = shapes.route_of(written)
    if route and route.variant and release.has(Change.V1_MODEL_KEEPS_VARIANT):
        return route
    if route and not route.variant:
        provider, _, model = route.model.partition("/")
        if variant and "#" in variant:
            findings.append(codes.SETTING_LOST.error("`variant` cannot hold a #", file, table.lines["variant"]))
        kept = variant if variant and "#" not in variant else None
        return Route(f"{_RENAMED_PROVIDERS.get(provider, provider)}/{model}", kept)
    if route:
        message = f"the model is lost: {why_v1}, which has no #variant. Put the variant in a `variant` key"
        findings.append(codes.SETTING_LOST.error(message, file, table.lines[key]))
    elif written is not None:
        # Without a model, an agent does inherit one.
        report = codes.SETTING_LOST.warning if written == "inherit" else codes.SETTING_LOST.error
        findings.append(report(f"the model {shown(written)} is lost. Write provider/model", file, table.lines[key]))
    elif variant:
        message = "`variant` has no effect without a `model` beside it. Add the model"
        findings.append(codes.SETTING_LOST.error(message, file, table.lines["variant"]))
    return None


def command(name: str, table: Table, file: str, findings: list[Finding], release: Release, v1: bool = False) -> Command:
    known = V1_COMMAND if v1 else V2_COMMAND
    shapes.require_all(table, known, "template")
    findings += shapes.unknown_keys(table, known, _LOST_IN_COMMAND, file)
    if v1:
        route = v1_route(table, "model", file, findings, "`command` is the V1 form", release)
    else:
        route = shapes.route_of(table.get("model"))
    model, variant = route or (None, None)
    subagent = table.get("subtask" if v1 or "subagent" not in table else "subagent")
    return command_from(name, table, file, model, variant, subagent)


def command_from(
    name: str, table: Table, file: str, model: str | None, variant: str | None, subagent: bool | None
) -> Command:
    """The last three are the values that the two lines read differently."""
    return Command(
        name,
        table["template"],
        file,
        table.line_of("agent"),
        description=table.get("description"),
        agent=table.get("agent"),
        model=model,
        variant=variant,
        subagent=subagent,
        model_line=table.line_of("model"),
    )
