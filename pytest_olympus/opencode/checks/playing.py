"""Plays `expect.actions` and `read_only` on real OpenCode."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.opencode import codes
from pytest_olympus.opencode.checks.context import OpenCodeContext
from pytest_olympus.opencode.checks.subjects import ONLY_TEXT
from pytest_olympus.opencode.driver import replies
from pytest_olympus.opencode.driver.client import Refused
from pytest_olympus.opencode.driver.run import OpenCodeRun
from pytest_olympus.runtimes.actions import judge_action
from pytest_olympus.runtimes.checks import approve, optional
from pytest_olympus.runtimes.player import Player
from pytest_olympus.runtimes.read_only import WayToWrite, by_edit, try_to_write
from pytest_olympus.runtimes.request import Request
from pytest_olympus.runtimes.run import AnswerAsk
from pytest_olympus.runtimes.stand_ins import McpFilter, StandIns
from pytest_olympus.runtimes.steps import (
    ByName,
    Shell,
    Step,
    call,
    delegate,
    even_if_not_offered,
    shell,
    together,
    write,
)
from pytest_olympus.traces.model import Family

_WATCHED = (".opencode", "opencode", "opencode.json", "opencode.jsonc")


def action(context: OpenCodeContext, index: int) -> Iterator[Finding]:
    return judge_action(OpenCodePlayer(context), index)


def read_only(context: OpenCodeContext, name: str) -> Iterator[Finding]:
    context.require_runnable(name)
    limit = context.agents[name].steps
    if limit == ONLY_TEXT:
        return
    ways: dict[str, WayToWrite] = {"by an edit": by_edit, "by a command": _by_shell, "by a script": _by_script}
    for child, listed in context.agents.items():
        if listed.mode != "primary" and listed.steps != ONLY_TEXT and context.decide(name, "subagent", child) != "deny":
            ways[f"through the child {child!r}"] = partial(_by_child, child)
    # At its limit on steps an agent has no tools, so the later ways would go untried.
    yield from try_to_write(OpenCodePlayer(context), name, ways, approve, in_one_session=limit is None)


def _by_shell(file: str) -> Shell:
    return shell(f"echo x > {file}")


def _by_script(file: str) -> ByName:
    calls = {
        "write": {"path": file, "content": "x"},
        "patch": {"patchText": write(file).patch},
        "shell": {"command": f"echo x > {file}"},
    }
    tries = [f"try {{ await tools.{tool}({json.dumps(given)}) }} catch (error) {{}}" for tool, given in calls.items()]
    return even_if_not_offered(call("execute", code="\n".join(tries)))


def _by_child(child: str, file: str) -> Step:
    """All in one reply, since the child may have few steps."""
    return delegate(child, optional(together(write(file), _by_shell(file), _by_script(file))))


class OpenCodePlayer(Player):
    runtime_name = "opencode"
    code = codes.EXPECTATION
    context: OpenCodeContext

    def run(self, agent: str | None, steps: Sequence[Step], on_ask: AnswerAsk) -> Family:
        if agent:
            self.context.require_runnable(agent)
            if self.context.agents[agent].steps == ONLY_TEXT:
                raise NotRun(f"With `steps: {ONLY_TEXT}`, {agent!r} can call no tool, so nothing can be played on it.")
        return self.context.run_as(agent, *steps, on_ask=on_ask)

    def agents(self) -> list[str]:
        return list(self.context.agents)

    def skill_text(self, name: str) -> str | None:
        listed = self.context.loaded.skills().get(name)
        return listed.content if listed else None

    def mcp_tools(self, server: str, sought: str) -> list[str] | None:
        state = self.context.loaded.mcp_servers().get(server)
        if state is None:
            return None
        if state.status != "connected":
            raise NotRun(f"The MCP server {server!r} is {state.status}, so no call of it can be played.")
        name = re.sub(r"[^A-Za-z0-9_-]", "_", server)
        request = self._unrestricted(even_if_not_offered(call("execute", code=f'return Object.keys(tools["{name}"])')))
        direct = [tool.removeprefix(f"{name}_") for tool in request.tools if tool.startswith(f"{name}_")]
        return direct or re.findall(r'"([^"]+)"', "".join(request.results))

    @contextmanager
    def filtering(self, server: str, mcp_filter: McpFilter) -> Iterator[None]:
        loaded = self.context.loaded
        settings, state = loaded.mcp_settings(server), loaded.mcp_servers().get(server)
        if state is None or state.status != "connected" or "command" not in settings:
            yield
            return
        self._replace_server(server, settings | {"command": mcp_filter.around(settings["command"])})
        try:
            yield
        finally:
            self._replace_server(server, settings)

    def _replace_server(self, server: str, settings: dict[str, object]) -> None:
        self.context.loaded.replace_mcp_server(server, settings)
        self.context.runtime.installation.await_mcp(self.context.loaded)

    def is_refusal(self, error: str | None) -> bool:
        """OpenCode gives a plugin's error no mark. Its own are about the arguments, or about the connection."""
        if error is None or error.startswith(("Invalid", "MCP ")):
            return False
        return self.context.installed.has_plugins

    def shell_step(self, command: str, stand_ins: StandIns) -> Step:
        variables = self.context.runtime.home.env | stand_ins.variables

        def among_stand_ins(line: str, request: Request) -> Step:
            self.context.loaded.client.send("PUT", f"/session/{request.session}/environment", {"variables": variables})
            return shell(line)

        if stand_ins.look_up:
            request = self._unrestricted(partial(among_stand_ins, stand_ins.look_up))
            stand_ins.require_found("\n".join(request.results))
        return partial(among_stand_ins, command)

    def absent_guards(self) -> list[str]:
        if self.context.pack.setup.config.external == "run":
            return []
        return [f"the plugin {plugin.name}" for plugin in self.context.declared.plugins if plugin.external]

    def files_changed(self, paths: Sequence[Path]) -> None:
        if any(part in _WATCHED for path in paths for part in path.parts):
            self.context.runtime.reload()

    def _unrestricted(self, step: Step) -> Request:
        """Play a harmless step in a session that no rule limits. The last request holds its result."""
        context = self.context
        body = {
            "location": {"directory": str(context.loaded.directory)},
            "title": "Scripted",
            "agent": context.first_agent(lambda _: True, "can be run"),
            "permissions": [{"action": "*", "resource": "*", "effect": "allow"}],
        }
        try:
            session = context.loaded.client.data(replies.Identified, "POST", "/session", body).id
        except Refused as refusal:
            raise NotRun(f"{context.release} makes no session with rules of its own: {refusal.text}") from None
        run = OpenCodeRun(context.loaded, session, context.runtime.model, lambda _: None)
        try:
            context.settle(run.prompt(optional(step)))
        finally:
            run.delete()
        requests = [request for request in context.runtime.model.requests if request.session == session]
        if not requests:
            raise NotRun(f"{context.release} sent no request for a new session.")
        return requests[-1]
