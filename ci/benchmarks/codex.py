"""A whole Codex scenario, from a cold start to the family's record, against a bare client that does the least."""

from __future__ import annotations

import json
import os
import subprocess
import threading
from collections.abc import Iterator, Mapping
from http.server import ThreadingHTTPServer
from itertools import count
from pathlib import Path
from typing import Any

from ci.benchmarks.bare_model import BareModel
from ci.benchmarks.measure import Row, medians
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


def with_bare_client(folder: Path, base_url: str) -> None:
    home, project = folder / "home", folder / "project"
    for part in (home / ".codex", project / ".git", folder / "tmp"):
        part.mkdir(parents=True)
    write_file(project, ".codex/agents/scout.toml", _ROLE)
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
        root = call("thread/start", cwd=str(project))["thread"]["id"]
        call("turn/start", threadId=root, input=[{"type": "text", "text": "go"}])
        next(m for m in messages if m.get("method") == "turn/completed" and m["params"]["threadId"] == root)
        stdin.close()
        codex.stdout.read()
    if not any(f'"model":"{_MODEL}"' in rollout.read_text("utf-8") for rollout in home.rglob("rollout-*.jsonl")):
        raise RuntimeError("no child ran")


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
