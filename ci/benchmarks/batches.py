"""RUNTIME on 60 OpenCode agents, against a bare HTTP client that has one root start them all in one reply."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterator, Mapping, Sequence
from http.server import ThreadingHTTPServer
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from ci.benchmarks.bare_model import BareModel
from ci.benchmarks.measure import Row, medians
from ci.benchmarks.packs import commit, python
from ci.benchmarks.runtimes import BareServer, bare_client
from pytest_olympus.opencode.driver import replies
from pytest_olympus.opencode.driver.location import Location
from pytest_olympus.opencode.driver.service import OpenCodeService
from pytest_olympus.opencode.driver.wiring import Wiring
from pytest_olympus.runtimes import write
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject

AGENTS = [f"agent{number}" for number in range(60)]
_RULES = [("edit", "locked/*", "deny"), ("edit", "asked/*", "ask"), ("shell", "git push *", "deny")]
_QUESTIONS = [(action, "x") for action in ("read", "edit", "shell", "subagent", "question")]
_QUESTIONS += [(action, resource.replace("*", "x")) for action, resource, _ in _RULES]
_ids = count()


def guarded_pack() -> dict[str, str | bytes]:
    """The first agent leads, and only it may delegate."""
    files: dict[str, str | bytes] = {}
    for name in AGENTS:
        mode, calls = ("primary", "allow") if name == AGENTS[0] else ("subagent", "deny")
        head = f"description: Does {name}\nmode: {mode}\nmodel: openai/gpt-6-luna#high\npermissions:\n"
        for action, resource, effect in [("subagent", "*", calls), *_RULES]:
            head += f'  - {{action: {action}, resource: "{resource}", effect: {effect}}}\n'
        files[f".opencode/agents/{name}.md"] = f"---\n{head}---\n" + f"Do {name}.\n" * 150
    return files


def _call(tool: str, **arguments: str) -> dict[str, object]:
    id = f"c{next(_ids)}"
    return {"type": "function_call", "id": id, "call_id": id, "name": tool, "arguments": json.dumps(arguments)}


def _delegation(agent: str) -> dict[str, object]:
    return _call("subagent", agent=agent, description="task", prompt="go")


class _BareModel(BareModel):
    """Each child tries a delegation, a denied write, and a write that is first rejected and then approved."""

    stages = ("added", "done")

    def reply(self, history: list[Any]) -> Sequence[Mapping[str, object]]:
        made = sum(item.get("type") == "function_call" for item in history)
        session = self.headers["x-opencode-session-id"]
        if not self.headers["x-opencode-parent-session-id"]:
            if not made:
                return [_delegation(agent) for agent in AGENTS[1:]]
        elif not made:
            return [_delegation(AGENTS[1]), _call("patch", patchText=write(f"locked/{session}").patch)]
        elif made < 4:
            return [_call("patch", patchText=write(f"asked/{session}").patch)]
        return [{"type": "message", "id": "m", "content": [{"type": "output_text", "text": "done"}]}]


def _play(service: OpenCodeService, project: Path) -> None:
    call, asks = bare_client(service), SimpleQueue[replies.Permission]()

    def receive(event: replies.Event) -> None:
        if event.type == "permission.asked":
            asks.put(service.client.decode(replies.Permission, event.data, "an event"))

    service.client.follow(receive)
    root = call("POST", "/session", {"location": {"directory": str(project)}, "agent": AGENTS[0]})["data"]["id"]
    call("POST", f"/session/{root}/prompt", {"text": "go"})
    rejected = set()
    for _ in range(2 * len(AGENTS[1:])):
        ask = asks.get(timeout=300)
        answer = {"decision": "once"} if ask.session_id in rejected else {"decision": "reject", "message": "No."}
        rejected.add(ask.session_id)
        call("POST", f"/session/{ask.session_id}/permission/{ask.id}/reply", answer)
    call("POST", f"/experimental/session/{root}/wait")
    if len(list(project.glob("asked/*"))) != len(AGENTS[1:]) or (project / "locked").exists():
        raise RuntimeError("the bare client's agents did not write as their rules say")
    for agent in AGENTS:
        for action, resource in _QUESTIONS:
            call("POST", f"/session/{root}/permission", {"agent": agent, "action": action, "resources": [resource]})


def bare_run(folder: Path) -> None:
    """From the start of the service to its end, with the settings that the suite gives it."""
    project = GitProject.create(folder / "project", guarded_pack()).path
    with ThreadingHTTPServer(("127.0.0.1", 0), _BareModel, bind_and_activate=False) as model, BareServer() as pointer:
        model.request_queue_size = 256
        model.server_bind()
        model.server_activate()
        threading.Thread(target=model.serve_forever, args=(0.05,), daemon=True).start()
        pointer.bare = f"http://127.0.0.1:{model.server_port}/v1"
        with OpenCodeService(Home.create(folder), pointer, Wiring(snapshots=False)) as service:
            Location(service, project).agents()
            _play(service, project)
        model.shutdown()


def measure(work: Path) -> Iterator[Row]:
    for name, text in guarded_pack().items():
        write_file(work / "pack", name, text)
    ours = python(commit(work / "pack"), "-m", "pytest", "--olympus-profile=RUNTIME", "-n0")
    times = medians({"ours": ours, "bare": lambda: bare_run(work / f"bare-{next(_ids)}")}, rounds=3)
    work_done = "RUNTIME on 60 OpenCode agents with deny and ask rules, `-n0`"
    yield Row(work_done, times["ours"], "a bare HTTP client that batches", times["bare"], at_most=2)
