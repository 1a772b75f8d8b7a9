"""Codex from a cold start, against a bare client that does the least: one scenario, and RUNTIME on large packs."""

from __future__ import annotations

import json
import os
import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from http.server import ThreadingHTTPServer
from itertools import count
from pathlib import Path
from typing import Any

from ci.benchmarks.bare_model import BareModel
from ci.benchmarks.measure import Row, medians
from ci.benchmarks.packs import generate_roles, generate_skills, python
from pytest_olympus.codex.driver.runtime import CodexRuntime
from pytest_olympus.codex.driver.service import CodexService
from pytest_olympus.codex.driver.wiring import overrides
from pytest_olympus.codex.reader.model import Config as CodexConfig
from pytest_olympus.pack.config.model import Config
from pytest_olympus.runtimes import delegate, say
from pytest_olympus.runtimes.dialect import call_item, message_item
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject

_MANY = 100
_SPAWN_ALL = "Spawn every role."
_MODEL = "gpt-5.6-terra"
_ROLE = f'name = "scout"\ndescription = "Looks."\ndeveloper_instructions = "Look."\nmodel = "{_MODEL}"\n'


def with_driver(folder: Path, server: ModelServer) -> None:
    home = Home.create(folder)
    project = GitProject.create(folder / "project", env=home.env)
    project.write(".codex/agents/scout.toml", _ROLE)
    with server.playing() as model, CodexService(project, home, server, Config()) as service:
        runtime = CodexRuntime(service, model, lambda name, data: None)
        family = runtime.start(delegate("scout", say("found")), say("done")).join()
    if family.member("scout").model != _MODEL:
        raise RuntimeError(f"the child ran on {family.member('scout').model}")


class _BareModel(BareModel):
    def reply(self, history: list[Any]) -> Mapping[str, object]:
        latest = json.dumps(history[-4:])
        if self.headers["x-codex-parent-thread-id"] or "Message Type: FINAL_ANSWER\\nTask name: /root" in latest:
            return message_item("done")
        if "function_call_output" in latest:
            return call_item("wait_agent", {"timeout_ms": 10_000}, namespace="collaboration")
        task = {"agent_type": "scout", "fork_turns": "none", "task_name": "look", "message": "Look around."}
        return call_item("spawn_agent", task, namespace="collaboration")


class _BatchingModel(BareModel):
    """A root that is asked for roles spawns them all in one reply."""

    def reply(self, history: list[Any]) -> Sequence[Mapping[str, object]]:
        if self.headers["x-codex-parent-thread-id"] or _SPAWN_ALL not in json.dumps(history[-1]):
            return [message_item("done")]
        spawns = []
        for number in range(_MANY):
            task = {"agent_type": f"role{number}", "fork_turns": "none", "task_name": f"t{number}", "message": "Go."}
            spawns.append(call_item("spawn_agent", task, namespace="collaboration"))
        return spawns


def with_bare_client(folder: Path, base_url: str) -> None:
    write_file(folder / "project", ".codex/agents/scout.toml", _ROLE)
    (folder / "project/.git").mkdir()
    _bare_turn(folder, folder / "project", base_url, [{"type": "text", "text": "go"}])
    if not any(f'"model":"{_MODEL}"' in rollout.read_text("utf-8") for rollout in folder.rglob("rollout-*.jsonl")):
        raise RuntimeError("no child ran")


def bare_roles(folder: Path, pack: Path, base_url: str) -> None:
    _bare_turn(folder, pack, base_url, [{"type": "text", "text": _SPAWN_ALL}], children=_MANY)


def bare_skills(folder: Path, pack: Path, base_url: str) -> None:
    given = [{"type": "text", "text": "go"}]
    for file in pack.resolve().glob(".agents/skills/*/SKILL.md"):
        given.append({"type": "skill", "name": file.parent.name, "path": str(file)})
    _bare_turn(folder, pack, base_url, given)
    (rollout,) = folder.rglob("rollout-*.jsonl")
    if rollout.read_text("utf-8").count("</skill>") < _MANY:
        raise RuntimeError("not every skill was invoked")


def _bare_turn(folder: Path, project: Path, base_url: str, given: list[dict[str, str]], children: int = 0) -> None:
    """One turn of a new Codex. It waits for the root, and for `children` that the root does not wait for."""
    home = folder / "home"
    for part in (home / ".codex", folder / "tmp"):
        part.mkdir(parents=True)
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(folder / "tmp")}
    argv = ["codex", "app-server", *overrides(CodexConfig(), base_url, project.resolve(), offline=True)]
    pipe = subprocess.PIPE
    with subprocess.Popen(argv, cwd=project, env=env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as codex:
        assert codex.stdin and codex.stdout
        stdin, messages = codex.stdin, map(json.loads, codex.stdout)

        def call(method: str, **params: object) -> Any:
            stdin.write(json.dumps({"id": method, "method": method, "params": params}).encode() + b"\n")
            stdin.flush()
            return next(message for message in messages if message.get("id") == method)["result"]

        call("initialize", clientInfo={"name": "bare", "version": "0"})
        root = call("thread/start", cwd=str(project), config={"agents.max_threads": _MANY})["thread"]["id"]
        call("turn/start", threadId=root, input=given)
        ended: set[str] = set()
        while root not in ended or len(ended) <= children:
            if (message := next(messages)).get("method") == "turn/completed":
                ended.add(message["params"]["threadId"])
        stdin.close()
        codex.stdout.read()


def _batches(work: Path) -> Iterator[Row]:
    """Skills cost so little that our side is mostly the start of pytest and the checks of the whole pack."""
    folders = (work / f"bare-{number}" for number in count())
    with ThreadingHTTPServer(("127.0.0.1", 0), _BatchingModel) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{model.server_port}/v1"
        for kind, generate, bare, limit in (
            ("roles", generate_roles, bare_roles, 2.0),
            ("skills", generate_skills, bare_skills, None),
        ):
            pack = generate(work / kind, _MANY)
            ours = python(pack, "-m", "pytest", "--olympus-profile=RUNTIME", "-n0")
            times = medians({"ours": ours, "bare": partial(_in_new_folder, bare, folders, pack, url)}, rounds=3)
            work_done = f"RUNTIME on {_MANY} Codex {kind}, `-n0`"
            yield Row(work_done, times["ours"], "a bare client that batches", times["bare"], at_most=limit)
        model.shutdown()


def _in_new_folder(bare: Callable[[Path, Path, str], None], folders: Iterator[Path], pack: Path, url: str) -> None:
    bare(next(folders), pack, url)


def measure(work: Path) -> Iterator[Row]:
    folders = (work / str(number) for number in count())
    with ModelServer() as server, ThreadingHTTPServer(("127.0.0.1", 0), _BareModel) as bare:
        threading.Thread(target=bare.serve_forever, daemon=True).start()
        times = medians(
            {
                "ours": lambda: with_driver(next(folders), server),
                "bare": lambda: with_bare_client(next(folders), f"http://127.0.0.1:{bare.server_port}/v1"),
            }
        )
        bare.shutdown()
    yield Row("Codex: start, spawn a role, join", times["ours"], "a bare client", times["bare"], at_most=1.5)
    yield from _batches(work)
