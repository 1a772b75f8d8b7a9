"""How OpenCode talks to a model."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from pytest_olympus.runtimes.dialect import Child, Dialect, Item, call_item, message_item
from pytest_olympus.runtimes.request import Request, strings_in
from pytest_olympus.runtimes.steps import Action, Ask, Call, Delegate, Read, Say, Shell, Summary, Write


class OpenCodeDialect(Dialect):
    """No part of a request names the agent, so `agent_of` asks the service about the session."""

    def __init__(self, agent_of: Callable[[str], str | None]) -> None:
        self._agent_of = agent_of

    def read(self, headers: Mapping[str, str], body: Mapping[str, Any]) -> Request:
        session = headers["x-opencode-session-id"]
        last = body["input"][-1]
        return Request(
            session=session,
            parent=headers.get("x-opencode-parent-session-id"),
            agent=self._agent_of(session),
            model=body["model"],
            effort=body.get("reasoning", {}).get("effort"),
            tier=body.get("service_tier"),
            tools=tuple(tool.get("name", tool["type"]) for tool in body.get("tools", ())),
            instructions=body.get("instructions", ""),
            compacting=last.get("role") == "user" and "".join(strings_in(last)).startswith("You MUST summarize"),
            body=body,
        )

    def item(self, action: Action, request: Request) -> Item:
        match action:
            case Say(text):
                return message_item(text)
            case Summary(text):
                # OpenCode 2.2.5 refuses a summary that has none of its template's headings.
                return message_item(f"## Objective\n- {text}")
            case Read(path):
                return call_item("read", {"path": path})
            case Write(path, text) if "write" in request.tools:
                return call_item("write", {"path": path, "content": text})
            case Write():
                return call_item("patch", {"patchText": action.patch})
            case Shell(command, arguments):
                return call_item("shell", {"command": command, **arguments})
            case Ask(question, labels):
                options = [{"label": label, "description": label} for label in labels]
                asked = {"question": question, "header": "Question", "options": options}
                return call_item("question", {"questions": [asked]})
            case Call(tool, arguments):
                return call_item(tool, arguments)
        raise TypeError(action)

    def delegation(self, step: Delegate, child: Child, request: Request) -> Item:
        arguments: dict[str, object] = {"agent": step.agent, "description": "Scripted task", "prompt": child.prompt}
        if step.background:
            arguments["background"] = True
        if step.again:
            arguments["sessionID"] = child.session
        return call_item("subagent", {**arguments, **step.arguments})
