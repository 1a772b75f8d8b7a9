"""How Codex talks to a model: with tools offered directly or inside a script, and with two agent protocols."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from pytest_olympus.codex.driver.tasks import Task, Tasks
from pytest_olympus.errors import PackFault
from pytest_olympus.runtimes.dialect import Child, Dialect, Item, call_item, message_item
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.request import Request, strings_in
from pytest_olympus.runtimes.steps import Action, Ask, Call, Delegate, Mcp, Read, Say, Shell, Skill, Summary, Write

_V1 = "multi_agent_v1"
_DESCRIBED = re.compile(r"^### `(\w+)__(\w+)`", re.MULTILINE)
_WAIT_MS = 10_000  # the shortest that Codex allows
# After 10 s Codex would hand a script or a command back unfinished, also while its user is being asked.
_SCRIPT_HEAD = '// @exec: {"yield_time_ms": 3600000}'
_COMMAND_MS = 30_000
_NOT_OFFERED = re.compile(r"\Aunsupported (custom tool )?call|Script error:\nTypeError: tools\.\w+ is not a function")
_SKILL_ROOT = re.compile(r"^- `(r\d+)` = `(.+)`$", re.MULTILINE)


class CodexDialect(Dialect):
    """`permit` may refuse a role by raising, and `status` gives that of a session's latest turn."""

    title = "Codex"

    def __init__(self, root: str, permit: Callable[[str], None], status: Callable[[str], str | None]) -> None:
        self.tasks = Tasks()
        self._root, self._permit, self._status = root, permit, status

    def read(self, headers: Mapping[str, str], body: Mapping[str, Any]) -> Request:
        session, parent = headers["thread-id"], headers.get("x-codex-parent-thread-id")
        history = body["input"]
        told = [item for item in history if item.get("role") == "developer" and item["type"] == "message"]
        return Request(
            session=session,
            parent=parent,
            agent=self.tasks.hear(session, parent, history) if parent else self._root,
            model=body["model"],
            effort=(body.get("reasoning") or {}).get("effort"),
            tier=body.get("service_tier"),
            tools=tuple(name for name, _ in offered(body)),
            instructions="\n".join(strings_in([body.get("instructions"), *told])),
            compacting=json.loads(headers.get("x-codex-turn-metadata", "{}")).get("request_kind") == "compaction",
            body=body,
        )

    def item(self, action: Action, request: Request) -> Item:
        match action:
            case Say(text) | Summary(text):
                return message_item(text)
            case Read(path):
                return self.item(Shell(f"cat {shlex.quote(path)}", {}), request)
            case Write() if "apply_patch" in request.tools:
                return _custom_item("apply_patch", action.patch)
            case Write() if "exec" in request.tools:
                return _script_item("apply_patch", action.patch)
            case Write():
                # A model that the catalogue lacks gets no patch tool, but Codex takes over this command.
                return self.item(Shell(f"apply_patch <<'OLYMPUS_END'\n{action.patch}\nOLYMPUS_END", {}), request)
            case Shell(command, arguments):
                return _tool_item("exec_command", {"cmd": command, "yield_time_ms": _COMMAND_MS, **arguments}, request)
            case Ask(question, labels):
                options = [{"label": label, "description": label} for label in labels]
                asked = {"id": "question", "header": "Question", "question": question, "options": options}
                return call_item("request_user_input", {"questions": [asked]})
            case Call("exec", {"input": str(script)}):
                return _custom_item("exec", script)
            case Call(tool, arguments):
                return _tool_item(tool, arguments, request)
            case Skill():
                return self.item(Read(_skill_file(action, request)), request)
            case Mcp(server, tool, arguments):
                server, tool = (re.sub(r"[^A-Za-z0-9_]", "_", name) for name in (server, tool))
                return _tool_item(f"mcp__{server}.{tool}", arguments, request)
        raise TypeError(action)

    def says_not_offered(self, result: str) -> bool:
        return bool(_NOT_OFFERED.search(result))

    def delegation(self, step: Delegate, child: Child, request: Request) -> Item:
        self._permit(step.agent)
        namespace = _v2_namespace(request)
        name = str(step.arguments.get("task_name", f"task_{child.number}"))
        arguments: Mapping[str, object]
        if step.again:
            name = self.tasks.name_of(str(child.session))
            tool, arguments = (
                ("followup_task", {"target": name}) if namespace else ("send_input", {"target": child.session})
            )
        else:
            # By default a child would copy the whole history, which Codex 0.147 refuses for a role.
            typed = {"task_name": name, "fork_turns": "none"} if namespace else {}
            tool, arguments = "spawn_agent", {"agent_type": step.agent, **typed}
        arguments = {**arguments, "message": child.prompt, **step.arguments}
        given = {key: value for key, value in arguments.items() if value is not None}
        item = _tool_item(f"{namespace or _V1}.{tool}", given, request)
        role = step.agent if step.again else given.get("agent_type")
        self.tasks.add(
            Task(child, item["call_id"], name, role if isinstance(role, str) else None, bool(namespace), step.again)
        )
        return item

    def interject(self, request: Request, children: Sequence[Child]) -> Sequence[Item]:
        """A spawn returns at once, so the parent is made to wait for each child that is not in the background."""
        for task in self.tasks.awaited(request.session, request.body["input"]):
            status = self._status(task.session) if task.session and task.heard else None
            if status == "interrupted":
                continue
            task.expect_result(child_is_idle=status not in (None, "inProgress"))
            if task.v2:
                return [self._v2_wait(task, request)]
            task.wait_until_heard()
            wait = _tool_item(f"{_V1}.wait_agent", {"targets": [task.session], "timeout_ms": _WAIT_MS}, request)
            task.wait = wait["call_id"]
            return [wait]
        return ()

    def _v2_wait(self, task: Task, request: Request) -> Item:
        namespace = _v2_namespace(request)
        if f"{namespace}.wait_agent" in _callable(request):
            return _tool_item(f"{namespace}.wait_agent", {"timeout_ms": _WAIT_MS}, request)
        # A config can take the tool away. Then we wait, and any call brings the result in.
        notifier.wait_until(lambda: task.heard and self._status(str(task.session)) != "inProgress", _WAIT_MS / 1000)
        return _tool_item(f"{namespace}.list_agents", {}, request)


def offered(body: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Each tool that a request offers directly, by `name` or `namespace.name`."""
    added = (tool for item in body["input"] if item["type"] == "additional_tools" for tool in item["tools"])
    for tool in (*(body.get("tools") or ()), *added):
        if tool["type"] != "namespace":
            yield tool.get("name", tool["type"]), tool
        else:
            yield from (
                (f"{tool['name']}.{inner['name']}".removeprefix("functions."), inner) for inner in tool["tools"]
            )


def _skill_file(step: Skill, request: Request) -> str:
    """Codex has no tool for skills. It lists their files, and its model reads one."""
    entry = rf"^- (?:[\w-]+:)?{re.escape(step.name)}: .*?\(file: (.+)\)$"
    if listed := re.search(entry, request.instructions, re.MULTILINE):
        root, _, rest = listed[1].partition("/")
        return f"{dict(_SKILL_ROOT.findall(request.instructions)).get(root, root)}/{rest}"
    if step.must_be_offered:
        raise PackFault(f"Codex did not offer {step!r}. If the test expects that, use even_if_not_offered().")
    return f"not-offered/{step.name}/SKILL.md"


def _v2_namespace(request: Request) -> str | None:
    """The root's model picks the protocol, and a config can rename the second one's namespace."""
    return next((tool.rpartition(".")[0] for tool in _callable(request) if tool.endswith(".followup_task")), None)


def _callable(request: Request) -> list[str]:
    """The tools that are offered directly, and the namespaced ones that the script tool describes."""
    described = "".join(tool["description"] for name, tool in offered(request.body) if name == "exec")
    return [*request.tools, *(f"{space}.{name}" for space, name in _DESCRIBED.findall(described))]


def _tool_item(tool: str, arguments: Mapping[str, object], request: Request) -> Item:
    direct = next((name for name in request.tools if tool in (name, name.rpartition(".")[2])), None)
    if direct is None and "exec" in request.tools:
        return _script_item(tool.replace(".", "__"), arguments)
    namespace, _, name = (direct or tool).rpartition(".")
    return call_item(name, arguments, **({"namespace": namespace} if namespace else {}))


def _script_item(tool: str, argument: object) -> Item:
    return _custom_item("exec", f"{_SCRIPT_HEAD}\ntext(await tools.{tool}({json.dumps(argument)}))")


def _custom_item(tool: str, text: str) -> Item:
    return {"type": "custom_tool_call", "call_id": call_item(tool, {})["call_id"], "name": tool, "input": text}
