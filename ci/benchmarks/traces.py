"""Reading and judging a family by every rule, at two sizes, beside parsing its JSON alone. Times are CPU time."""

from __future__ import annotations

import itertools
import json
import time
import tracemalloc
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from ci.benchmarks.growth import MOST_GROWTH
from ci.benchmarks.measure import Row, medians
from pytest_olympus.pack.config.rules import Budget, Dispatch, Handoff, Role, Rules
from pytest_olympus.traces.judge import RULES, judge
from pytest_olympus.traces.sources import read_family

_SMALL, _LARGE = 10_000, 100_000
_EDITS = 20
_EVENTS_A_CHILD = _EDITS + 5
_TASK, _RESULT = "scope: src\nRETURN: STATUS", "STATUS: DONE"

Json = dict[str, Any]
Work = Callable[[], None]


def _rules(children: int) -> Rules:
    worker = Role(
        delegates_to=[],
        actions=["edit"],
        writes=["src"],
        grant="scope",
        needs_approval=[".config"],
        after=[],
        fields=["STATUS"],
        verdicts=["DONE"],
        model="*",
    )
    return Rules(
        root="lead",
        roles={
            "lead": Role(delegates_to=["worker"]),
            "worker": worker,
            "keeper": Role(entry="command", consultations=1),
        },
        route=["lead", *["worker"] * children],
        never=["keeper"],
        completion=True,
        correlation=True,
        questions=True,
        fallback=True,
        max_open=4,
        disjoint_writers=True,
        budget=Budget(roles=1),
        handoff=Handoff("RETURN"),
        restart=True,
        dispatch=Dispatch(),
    )


def _patch(child: int, edit: int) -> str:
    """Here and in ids a child's number has one width, so that an event is as long in either family."""
    return f"*** Begin Patch\n*** Add File: src/{child:04}/{edit}.py\n+value = {edit}\n*** End Patch"


def _write_exports(folder: Path, children: int) -> None:
    clock = itertools.count(1_800_000_000_000)

    def message(kind: str, **fields: object) -> Json:
        at = next(clock)
        return {"id": f"msg_{at}", "type": kind, "time": {"created": at}, **fields}

    def step(agent: str, finish: str, part: Json) -> Json:
        model = {"id": "model", "providerID": "provider", "variant": "high"}
        return message("assistant", agent=agent, model=model, finish=finish, content=[part])

    def use(agent: str, tool: str, given: Json, output: str, metadata: Json) -> Json:
        state = {
            "status": "completed",
            "input": given,
            "content": [{"type": "text", "text": output}],
            "metadata": metadata,
        }
        return step(agent, "tool-calls", {"type": "tool", "id": f"call_{next(clock)}", "name": tool, "state": state})

    def save(session: str, agent: str, messages: list[Json], **info: str) -> None:
        messages += [step(agent, "stop", {"type": "text", "text": _RESULT}), message("idle", outcome="succeeded")]
        about = {"id": session, "time": messages[0]["time"], "location": {"directory": "/project"}, **info}
        (folder / f"{session}.json").write_text(json.dumps({"info": about, "messages": messages}))

    root = [message("user", text="Go.")]
    for child in range(children):
        root.append(
            use("lead", "subagent", {"agent": "worker", "prompt": _TASK}, _RESULT, {"sessionID": f"ses_{child:04}"})
        )
        messages = [message("user", text=_TASK)]
        messages += [
            use("worker", "patch", {"patchText": _patch(child, edit)}, "Success.", {}) for edit in range(_EDITS)
        ]
        save(f"ses_{child:04}", "worker", messages, parentID="root")
        root[-1]["time"]["completed"] = next(clock)
    save("root", "lead", root)


def _write_rollouts(folder: Path, children: int) -> None:
    clock = itertools.count(1_800_000_000_000)

    def row(row_type: str, /, **payload: object) -> Json:
        return {
            "timestamp": datetime.fromtimestamp(next(clock) / 1000, UTC).isoformat(),
            "type": row_type,
            "payload": payload,
        }

    def begin(thread: str, **meta: object) -> list[Json]:
        first = row("session_meta", id=thread, cwd="/project", cli_version="0.177.4", **meta)
        return [first, row("event_msg", type="task_started", turn_id=thread)]

    def mail(author: str, kind: str, text: str) -> Json:
        content = [{"text": f"Message Type: {kind}\nPayload:\n{text}"}]
        return row("response_item", type="agent_message", author=author, content=content)

    def use(item: Json, output: str, **call: str) -> list[Json]:
        return [
            row("response_item", call_id=item["id"], **call),
            row("event_msg", type="item_completed", item=item),
            row("response_item", type=f"{call['type']}_output", call_id=item["id"], output=output),
        ]

    def save(thread: str, rows: list[Json]) -> None:
        rows.append(row("event_msg", type="task_complete", last_agent_message=_RESULT))
        (folder / f"{thread}.jsonl").write_text("".join(f"{json.dumps(entry)}\n" for entry in rows))

    root = begin("root")
    spawned = {"subagent": {"thread_spawn": {"parent_thread_id": "root"}}}
    for child in range(children):
        thread = f"thread_{child:04}"
        arguments = json.dumps({"task_name": thread, "agent_type": "worker", "fork_turns": "none", "message": _TASK})
        started = {"type": "SubAgentActivity", "id": thread, "kind": "started", "agent_thread_id": thread}
        root += use(started, "{}", type="function_call", name="spawn_agent", arguments=arguments)
        rows = begin(thread, agent_role="worker", agent_path=f"/root/{thread}", source=spawned)
        rows.append(mail("/root", "NEW_TASK", _TASK))
        for edit in range(_EDITS):
            change = {"type": "FileChange", "id": str(edit), "changes": {f"/project/src/{child:04}/{edit}.py": {}}}
            script = f"text(await tools.apply_patch({json.dumps(_patch(child, edit))}))"
            rows += use(change, "Script completed", type="custom_tool_call", name="exec", input=script)
        save(thread, rows)
        root.append(mail(f"/root/{thread}", "FINAL_ANSWER", _RESULT))
    save("root", root)


_WRITERS = {"OpenCode exports": _write_exports, "Codex rollouts": _write_rollouts}


def _judge(folder: Path, events: int) -> None:
    trace = judge(read_family(folder), _rules(events // _EVENTS_A_CHILD))
    passed = [ruling.rule for ruling in trace.rulings or () if ruling.status == "PASS"]
    if passed != list(RULES) or len(trace.family.events) < events:
        raise RuntimeError(f"the generated family is not sound: {trace.rulings}")


def _parse(folder: Path) -> None:
    parsed: list[object] = []
    for file in folder.iterdir():
        parsed += map(json.loads, file.read_bytes().splitlines())


def _seconds(work: Work) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def _megabytes(work: Work) -> float:
    tracemalloc.start()
    work()
    return tracemalloc.get_traced_memory()[1] / 1e6


def _afresh(gauge: Callable[[Work], float], work: Work) -> float:
    """In a new process, as the command runs. In a used one, only the larger family would pay to be given memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(gauge, work).result()


def measure(work: Path) -> Iterator[Row]:
    for source, write in _WRITERS.items():
        folders = {size: work / f"{source} {size}" for size in (_SMALL, _LARGE)}
        for size, folder in folders.items():
            folder.mkdir()
            write(folder, size // _EVENTS_A_CHILD)
        jobs: dict[str, Work] = {
            "small": partial(_judge, folders[_SMALL], _SMALL),
            "large": partial(_judge, folders[_LARGE], _LARGE),
            "parse": partial(_parse, folders[_LARGE]),
        }
        times = medians({name: partial(_afresh, _seconds, job) for name, job in jobs.items()}, rounds=5)
        peaks = {name: _afresh(_megabytes, job) for name, job in jobs.items()}
        label = f"Read and judge {_LARGE:,} events from {source}"
        for what, cost, unit in ((label, times, "s"), (f"{label}, peak memory", peaks, "MB")):
            yield Row(what, cost["large"], f"{_SMALL:,} events", cost["small"], at_most=MOST_GROWTH, unit=unit)
            yield Row(what, cost["large"], "json.loads alone", cost["parse"], unit=unit)
