"""The advice in the 2.x reader's messages that would break 1.x, and what to say instead to a pack that serves both.

Both lines read the V1 forms. The 1.x reader advises nothing else, so its messages need no such table.
"""

from __future__ import annotations

RULES_IN_LIST = "Write its rules in `permissions`"
NAME_THE_LIST = "For a list of rules, name the key `permissions`"
WRITE_PERMISSIONS = "have no effect. Write `permissions`"
MOVE_TO_REQUEST = "Move it to `request.body`"
INLINE_VARIANT = "Write the model as provider/model#variant"
MODEL_FORMS = "provider/model, or provider/model#variant"
PROMPT_PLACES = "The prompt is the body of a Markdown agent, or `system` in JSON"
WRITE_DISABLED = "Write `disabled`"
MOVE_TO_AGENTS = "Move the agent from `agent` to `agents`"
EXPORT_PLUGIN = "Export {id, setup} as the default"
TOOL_IN_PLUGIN = "Register the tool in a plugin"

V1_FORM = (
    "Write the whole agent in V1 form, which both lines read: with `permission`, `disable` and `options`, "
    "not `permissions`, `disabled` and `request`, and in JSON under `agent`, with `prompt`"
)
RULES_IN_MAP = "Write the rules as a `permission` map, which both lines read"
PLUGIN_FOR_BOTH = "Export {id, server, setup} as the default: OpenCode 1 calls `server`, and OpenCode 2 `setup`"

_FOR_BOTH_LINES = {
    RULES_IN_LIST: V1_FORM,
    MOVE_TO_REQUEST: V1_FORM,
    WRITE_DISABLED: V1_FORM,
    MOVE_TO_AGENTS: V1_FORM,
    PROMPT_PLACES: V1_FORM,
    NAME_THE_LIST: RULES_IN_MAP,
    WRITE_PERMISSIONS: f"have no effect. {RULES_IN_MAP}",
    "Write `permissions`": RULES_IN_MAP,
    "Write `shell`": "Write `bash`, in a `permission` map",
    "Write `subagent`": "Write `task` in a `permission` map, or `subtask` in a command",
    INLINE_VARIANT: "Remove it. Both lines read a `variant` beside the `model` of an agent in V1 form",
    MODEL_FORMS: "provider/model",
    EXPORT_PLUGIN: PLUGIN_FOR_BOTH,
    TOOL_IN_PLUGIN: f"{TOOL_IN_PLUGIN} that serves both lines",
}


def for_both_lines(message: str) -> str:
    for advice, instead in _FOR_BOTH_LINES.items():
        if advice in message:
            return message.replace(advice, instead)
    return message
