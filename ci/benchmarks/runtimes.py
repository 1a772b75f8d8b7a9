"""The OpenCode driver against a bare HTTP client and the CLI, and the service's memory on a large pack."""

from __future__ import annotations

import base64
import json
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from http.server import ThreadingHTTPServer
from itertools import count
from pathlib import Path
from typing import Any

from ci.benchmarks.bare_model import BareModel
from ci.benchmarks.measure import Row, medians
from pytest_olympus.opencode.checks import running
from pytest_olympus.opencode.checks.context import OpenCodeContext
from pytest_olympus.opencode.driver.installation import Installation
from pytest_olympus.opencode.driver.location import Location
from pytest_olympus.opencode.driver.pool import ServicePool
from pytest_olympus.opencode.driver.runtime import OpenCodeRuntime
from pytest_olympus.opencode.driver.service import OpenCodeService
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.reader import read_pack
from pytest_olympus.runtimes import delegate, say
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.processes.process import run
from pytest_olympus.sandbox.project import GitProject

SCENARIOS = 5
_HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def pack_of(agents: int) -> dict[str, str | bytes]:
    worker = "---\ndescription: Works\nmode: subagent\nmodel: openai/gpt-6-luna#low\n---\n" + "Do the work.\n" * 200
    return {
        "opencode.json": '{"default_agent": "lead"}',
        ".opencode/agents/lead.md": "---\nmode: primary\nmodel: openai/gpt-6.1-sol#high\n---\nLead.\n",
        **{f".opencode/agents/worker{number}.md": worker for number in range(1, agents)},
    }


class _BareModel(BareModel):
    """A root's first request gets a delegation, and any other a text."""

    stages = ("added", "done")

    def reply(self, history: list[Any]) -> Mapping[str, object]:
        if len(history) > 1 or self.headers["x-opencode-parent-session-id"]:
            return {"type": "message", "id": "m", "content": [{"type": "output_text", "text": "done"}]}
        task = json.dumps({"agent": "worker1", "description": "task", "prompt": "go"})
        return {"type": "function_call", "id": "f", "call_id": "c", "name": "subagent", "arguments": task}


class BareServer(ModelServer):
    """Points a service at the bare model, so that both contenders' services start alike."""

    bare = ""

    def mount(self, dialect: object) -> str:
        return self.bare


def bare_client(service: OpenCodeService) -> Callable[..., Any]:
    login = base64.b64encode(f"opencode:{service.client.password}".encode()).decode()
    headers = {"content-type": "application/json", "authorization": f"Basic {login}"}

    def call(method: str, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        with _HTTP.open(
            urllib.request.Request(f"{service.client.url}/api{path}", data, headers, method=method)
        ) as reply:
            return json.loads(reply.read() or "null")

    return call


def bare_scenario(service: OpenCodeService, project: Path) -> None:
    call = bare_client(service)
    root = call("POST", "/session", {"location": {"directory": str(project)}})["data"]["id"]
    call("POST", f"/session/{root}/prompt", {"text": "go"})
    call("POST", f"/experimental/session/{root}/wait")
    if [child["outcome"] for child in call("GET", f"/session?parentID={root}")["data"]] != ["succeeded"]:
        raise RuntimeError("the bare scenario did not delegate")


def our_scenario(runtime: OpenCodeRuntime) -> None:
    if runtime.start(delegate("worker1", say("done")), say("done")).join().route != ["lead", "worker1"]:
        raise RuntimeError("our scenario did not delegate")


def _installation(folder: Path, agents: int, pool: ServicePool) -> closing[Installation]:
    return closing(Installation(GitProject.create(folder / "project", pack_of(agents)), Home.create(folder), pool))


def scenario_times(work: Path, pool: ServicePool) -> dict[str, float]:
    project = GitProject.create(work / "bare-project", pack_of(12)).path
    with ThreadingHTTPServer(("127.0.0.1", 0), _BareModel) as model, BareServer() as pointer:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        pointer.bare = f"http://127.0.0.1:{model.server_port}/v1"
        with (
            OpenCodeService(Home.create(work / "bare"), pointer) as service,
            Location(service, project),
            _installation(work / "ours", 12, pool) as installation,
            pool.server.playing() as scripted,
        ):
            runtime = OpenCodeRuntime(installation, scripted, lambda *_: None)

            def ours() -> None:
                for _ in range(SCENARIOS):
                    our_scenario(runtime)

            def bare() -> None:
                for _ in range(SCENARIOS):
                    bare_scenario(service, project)

            times = medians({"ours": ours, "bare": bare})
        model.shutdown()
    return {name: seconds / SCENARIOS for name, seconds in times.items()}


def loading_times(work: Path, server: ModelServer) -> dict[str, float]:
    numbers, home = count(), Home.create(work / "cli")

    def fresh() -> Path:
        return GitProject.create(work / f"loaded-{next(numbers)}", pack_of(12)).path

    with OpenCodeService(Home.create(work / "warm"), server) as service:

        def ours() -> float:
            project, began = fresh(), time.perf_counter()
            with Location(service, project) as location:
                location.agents()["worker11"]
                return time.perf_counter() - began

        def cli() -> float:
            project, began = fresh(), time.perf_counter()
            run([service.program, "debug", "agents", "--standalone"], cwd=project, env=service.env | home.env).check()
            return time.perf_counter() - began

        return medians({"ours": ours, "cli": cli})


def peak_megabytes(work: Path, pool: ServicePool) -> float:
    """While each agent of a 200-agent pack is run, as the suite does."""
    peak = 0
    with _installation(work / "large", 200, pool) as installation:
        pack = read_pack(Setup(installation.project.path))
        for name in pack.agents:
            with (
                pool.server.playing() as model,
                closing(OpenCodeRuntime(installation, model, lambda *_: None)) as runtime,
            ):
                if findings := list(running.agent(OpenCodeContext(pack, runtime), name)):
                    raise RuntimeError(str(findings[0]))
                peak = max(peak, installation.service.memory())
    return peak / 1e6


def measure(work: Path) -> Iterator[Row]:
    with ModelServer() as server, closing(ServicePool(server)) as pool:
        scenario = scenario_times(work, pool)
        loading = loading_times(work, server)
        memory = peak_megabytes(work, pool)
    yield Row("An OpenCode delegation, joined", scenario["ours"], "a bare HTTP client", scenario["bare"], at_most=1.5)
    cli = "`opencode debug agents --standalone`"
    yield Row("Load 12 agents into a warm OpenCode", loading["ours"], cli, loading["cli"], times_faster=3)
    yield Row("OpenCode's memory, running 200 agents", memory, "the limit", 1000, at_most=1, unit="MB")
