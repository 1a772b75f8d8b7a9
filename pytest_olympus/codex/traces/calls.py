"""Works out the tool calls behind one request of a Codex model, from its input, its items and its output."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import Any, Literal

from pytest_olympus.codex.traces.commands import only_reads
from pytest_olympus.codex.traces.rows import Item
from pytest_olympus.codex.traces.script import COMPUTED, Script
from pytest_olympus.traces.model import Action, Call, Decision, Delegation, Execution
from pytest_olympus.traces.paths import in_project, patched

_ACTIONS: dict[str | None, Action] = {
    **dict.fromkeys(("exec_command", "shell", "shell_command", "local_shell_call"), "shell"),
    **dict.fromkeys(("spawn_agent", "followup_task", "send_input"), "delegate"),
    **dict.fromkeys(("request_user_input", "request_user_input_async"), "ask"),
    **dict.fromkeys(("web_search_call", "web__run"), "web"),
    **dict.fromkeys(("wait_agent", "list_agents", "list_agent_models", "send_message", "resume_agent"), "coordinate"),
    **dict.fromkeys(("interrupt_agent", "close_agent", "write_stdin", "update_plan", "sleep"), "coordinate"),
    "tool_search_call": "coordinate",
    "view_image": "read",
    "apply_patch": "edit",
    None: "unknown",
}
_ITEM_TOOLS = {"CommandExecution": "exec_command", "FileChange": "apply_patch"}
_OVERRIDES = ("model", "reasoning_effort", "service_tier")
_NOT_OFFERED = re.compile(r"unsupported (custom tool )?call|\w+ is unavailable|failed to parse function arguments")
_FAILED = re.compile(r"Script failed|\w+ (verification )?failed|patch rejected|aborted|Exit code: [1-9]")
_BLOCKED = re.compile(r"(Command|Tool call) blocked by PreToolUse hook")
_NO_SUCH_TOOL = re.compile(r"TypeError: tools\.\w+ is not a function")
# Codex words this in the server's place, as the whole of the tool's result.
_MCP_REFUSED = re.compile(
    r'(?:"text":"|^)(user (?:rejected|cancelled) MCP tool call|MCP tool call (?:requires approval|blocked)[^"\n]*)',
    re.MULTILINE,
)


@dataclass
class ToolRequest:
    """A direct tool call is a script of one call. `output` is `None` until the model has been answered."""

    id: str
    at: int
    script: Script
    items: list[tuple[int, Item]] = field(default_factory=list)
    output: str | None = None
    ended: int | None = None


def calls_of(request: ToolRequest, member: str, project: str) -> list[tuple[Call, Any]]:
    """Each call, with its argument. An item is proof of a call; the script shows the calls that left no item."""
    items: dict[str | None, deque[tuple[int, Item]]] = defaultdict(deque)
    for at, item in request.items:
        if tool := _tool_of(item):
            items[tool].append((at, item))
    found = []
    at = request.at
    for index, (written, argument) in enumerate(request.script.calls):
        name = written and written.removeprefix("multi_agent_v1__")
        call = _attempt(member, at, f"{request.id}.{index}" if index else request.id, name, argument, project)
        call.ended = request.ended
        if queue := items.get(name):
            at, item = queue.popleft()
            _confirm(call, at, item, project)
        else:
            _infer(call, request)
        found.append((call, argument))
    # A call in a loop leaves more items than the script has calls.
    for name, queue in items.items():
        for at, item in queue:
            call = _attempt(member, request.at, item.id, name, COMPUTED, project)
            _confirm(call, at, item, project)
            found.append((call, COMPUTED))
    return found


def _tool_of(item: Item) -> str | None:
    if item.type == "SubAgentActivity":
        return "spawn_agent" if item.kind == "started" else None
    if item.type == "CollabAgentToolCall":
        return "wait_agent" if item.tool == "wait" else item.tool
    return _ITEM_TOOLS.get(item.type)


def _attempt(member: str, at: int, call_id: str, name: str | None, argument: Any, project: str) -> Call:
    call = Call(member, at, call_id, name or "exec", _ACTIONS.get(name, "other"), "unknown")
    given = argument if isinstance(argument, dict) else None
    if call.action == "edit" and isinstance(argument, str):
        call.paths = in_project(patched(argument), project) or None
    elif call.action == "shell" and given:
        _set_command(call, _text(given.get("cmd", given.get("command"))))
    elif call.action == "delegate" and name != "spawn_agent":
        call.delegation = Delegation(follow_up=True)
    elif call.action == "delegate" and given is None:
        call.delegation = Delegation(typed=None, history=None, overrides=None)
    elif call.action == "delegate" and given is not None:
        role = given.get("agent_type")
        typed = None if role is COMPUTED else role not in (None, "", "default")
        overrides = tuple(key for key in _OVERRIDES if given.get(key))
        call.delegation = Delegation(_text(role) if role else "default", None, False, typed, _history(given), overrides)
    return call


def _set_command(call: Call, command: str | None) -> None:
    call.command = command
    call.paths = () if command and only_reads(command) else None


def _history(given: dict[str, Any]) -> int | Literal["all"] | None:
    """Only the second protocol has `task_name`, and only there is the whole history the default."""
    if "task_name" not in given:
        fork = given.get("fork_context")
        if fork is COMPUTED:
            return None
        return "all" if fork else 0
    turns = str(given.get("fork_turns") or "all").strip().lower()
    if turns == "all":
        return "all"
    if turns == "none":
        return 0
    return int(turns[:9]) if turns.isdecimal() else None


def _confirm(call: Call, at: int, item: Item, project: str) -> None:
    call.id, call.ended = item.id, at
    if item.status == "declined":
        call.decision, call.execution = "rejected", "none"
    else:
        # A command that exits with an error is "failed" here, but it ran to its end.
        call.execution = "failed" if item.status == "failed" and call.action != "shell" else "completed"
    if item.changes:
        moved = [change.get("move_path") for change in item.changes.values() if isinstance(change, dict)]
        call.paths = in_project([*item.changes, *filter(None, map(_text, moved))], project)
    if item.command:
        _set_command(call, item.command if isinstance(item.command, str) else item.command[-1])
    if call.delegation:
        call.delegation.child = item.agent_thread_id or next(iter(item.receiver_thread_ids), None)
        if call.delegation.child is None:
            call.execution = "none"


def _infer(call: Call, request: ToolRequest) -> None:
    output = request.output
    if output is None or output.startswith("Script running"):
        call.execution = "running"
    elif _NOT_OFFERED.match(output):
        call.execution, call.error = "none", output
    elif _BLOCKED.match(output):
        call.decision, call.execution, call.error = "denied", "none", output
    elif len(request.script.calls) == 1 and call.action == "other" and (refused := _MCP_REFUSED.search(output)):
        call.decision = "rejected" if refused[1].startswith("user") else "denied"
        call.execution, call.error = "none", refused[1]
    elif _FAILED.match(output):
        if len(request.script.calls) == 1:
            call.error = output.partition("Script error:\n")[2] or output
            call.decision, call.execution = _refusal(call.error)
            if call.delegation and not output.startswith("aborted"):
                call.execution = "none"
    elif call.delegation and not output.startswith(("Script completed", "{")) and output:
        call.execution, call.error = "none", output
    elif request.script.straight:
        call.execution = "completed"


def _refusal(error: str) -> tuple[Decision, Execution]:
    if re.search(r"rejected by user(?! approval settings)", error):
        return "rejected", "none"
    if _BLOCKED.match(error) or re.search(r"patch rejected|Rejected\(|approval policy", error):
        return "denied", "none"
    if _NO_SUCH_TOOL.match(error):
        # This is all that a script sees of an MCP tool that the config takes away.
        decision: Decision = "denied" if "tools.mcp__" in error else "unknown"
        return decision, "none"
    return "unknown", "failed"


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) else None
