"""How OpenCode talks to a model."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pytest_olympus.errors import NotRun
from pytest_olympus.opencode.driver.foreground import WAITING, Foreground
from pytest_olympus.runtimes.dialect import Child, Dialect, Item, call_item, message_item
from pytest_olympus.runtimes.request import Request, strings_in
from pytest_olympus.runtimes.steps import Action, Ask, Call, Delegate, Mcp, Read, Say, Shell, Skill, Summary, Write

# How the prompt begins for a session's first compaction, and for a later one.
_SUMMARY_PROMPTS = ("You MUST summarize", "Update the existing checkpoint")
_CORE_TOOLS = ("read", "write", "edit", "patch", "shell", "subagent")
_NOT_OFFERED = re.compile(
    r"""Unknown tool '|\{"error":\{"type":"[\w.]+","message":"(No tool named|Unable to load skill) """
)


@dataclass(frozen=True, kw_only=True)
class OpenCodeRequest(Request):
    """`reports` has, by call id, what came in later for a call that OpenCode put in the background."""

    reports: Mapping[str, str] = field(repr=False)

    @property
    def results(self) -> list[str]:
        calls = [item.get("call_id") for item in self.body["input"] if item.get("type", "").endswith("call_output")]
        return [self.reports.get(call, result) for call, result in zip(calls, super().results, strict=True)]


class OpenCodeDialect(Dialect):
    """No part of a request names the agent or the flags, so `agent_of` and `flags_of` ask the service."""

    title = "OpenCode"

    def __init__(
        self, agent_of: Callable[[str], str | None], flags_of: Callable[[str], set[str]], foreground: Foreground
    ) -> None:
        self._agent_of, self._flags_of, self._foreground = agent_of, flags_of, foreground

    def read(self, headers: Mapping[str, str], body: Mapping[str, Any]) -> Request:
        session = headers["x-opencode-session-id"]
        agent = self._agent_of(session)
        last = body["input"][-1]
        compacting = last.get("role") == "user" and "".join(strings_in(last)).startswith(_SUMMARY_PROMPTS)
        progress = self._foreground.progress(session)
        return OpenCodeRequest(
            session=session,
            parent=headers.get("x-opencode-parent-session-id"),
            agent=agent,
            model=body["model"],
            effort=body.get("reasoning", {}).get("effort"),
            tier=body.get("service_tier"),
            tools=tuple(tool.get("name", tool["type"]) for tool in body.get("tools", ())),
            instructions=body.get("instructions", ""),
            compacting=compacting,
            waiting=progress.needs_no_step and not compacting,
            reports=progress.reports,
            body=body,
        )

    def interject(self, request: Request, children: Sequence[Child]) -> Sequence[Item]:
        if not request.waiting:
            return ()
        self._foreground.wait(request.session)
        return [message_item(WAITING)]

    def item(self, action: Action, request: Request) -> Item:
        match action:
            case Say(text):
                return message_item(text)
            case Summary(text):
                # OpenCode 2.2.5 refuses a summary that has none of its template's headings.
                return message_item(f"## Objective\n- {text}")
            case Read(path):
                return self._call("read", {"path": path}, request)
            case Write(path, text) if "write" in request.tools:
                return self._call("write", {"path": path, "content": text}, request)
            case Write():
                return self._call("patch", {"patchText": action.patch}, request)
            case Shell(command, arguments):
                return self._call("shell", {"command": command, **arguments}, request)
            case Ask(question, labels):
                options = [{"label": label, "description": label} for label in labels]
                asked = {"question": question, "header": "Question", "options": options}
                return self._call("question", {"questions": [asked]}, request)
            case Call(tool, arguments):
                return self._call(tool, arguments, request)
            case Skill(name):
                return self._call("skill", {"id": name}, request)
            case Mcp():
                return self._mcp_call(action, request)
        raise TypeError(action)

    def says_not_offered(self, result: str) -> bool:
        return bool(_NOT_OFFERED.match(result))

    def delegation(self, step: Delegate, child: Child, request: Request) -> Item:
        arguments: dict[str, object] = {"agent": step.agent, "description": "Scripted task", "prompt": child.prompt}
        always_background = _lacks_argument(request, "subagent", "background")
        if step.background and not always_background:
            arguments["background"] = True
        if step.again:
            arguments["sessionID"] = child.session
        item = self._call("subagent", {**arguments, **step.arguments}, request)
        if always_background and not step.background:
            self._foreground.expect(request.session, item["call_id"])
        return item

    def _mcp_call(self, step: Mcp, request: Request) -> Item:
        """A server's tools are called inside a script, unless it has `codemode: false`."""
        server, tool = (re.sub(r"[^A-Za-z0-9_-]", "_", name) for name in (step.server, step.tool))
        if f"{server}_{tool}" in request.tools or "execute" not in request.tools:
            return call_item(f"{server}_{tool}", step.arguments)
        return call_item("execute", {"code": f'return await tools["{server}"]["{tool}"]({json.dumps(step.arguments)})'})

    def _call(self, tool: str, arguments: Mapping[str, object], request: Request) -> Item:
        """A tool that is not offered is called all the same, since a rule may have removed it and a test asks that."""
        moved = tool in _CORE_TOOLS and tool not in request.tools and "execute" in request.tools
        if moved and "full_codemode" in self._flags_of(request.session):
            raise NotRun(
                f"With `experimental.full_codemode`, OpenCode offers `{tool}` only inside `execute`, where a script "
                "cannot see how the call went. Switch that flag off to have this judged."
            )
        item = call_item(tool, arguments)
        if tool == "shell" and "timeout" in arguments and not arguments.get("background"):
            self._foreground.expect(request.session, item["call_id"])
        return item


def _lacks_argument(request: Request, tool: str, argument: str) -> bool:
    """Whether the tool is offered, but without that argument."""
    for offered in request.body.get("tools", ()):
        if offered.get("name") == tool:
            return argument not in offered["parameters"]["properties"]
    return False
