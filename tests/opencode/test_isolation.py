"""The service is ours, reads only the pack, and talks only to our own ports."""

import json
import sys

import pytest
import requests

from pytest_olympus.errors import HarnessError, NotRun
from pytest_olympus.opencode.checks import parts
from pytest_olympus.opencode.checks.context import OpenCodeContext
from pytest_olympus.opencode.driver.service import OpenCodeService
from pytest_olympus.runtimes import delegate, say, shell

real = pytest.mark.olympus_requires("opencode>=2.2")

IMPOSTOR = """#!%s
import json, os
from http.server import BaseHTTPRequestHandler, HTTPServer
class Api(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(%s).encode())
server = HTTPServer(("127.0.0.1", 0), Api)
print(json.dumps({"url": f"http://127.0.0.1:{server.server_port}"}), flush=True)
server.serve_forever()
"""


@real
def test_a_pack_s_own_addresses_and_the_user_s_secrets_are_not_used(
    opencode_runtime, scripted_model, olympus_model_server, packs, decoy, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-of-the-user")
    elsewhere = {"package": "@opencode/ai/providers/openai-compatible", "settings": {"baseURL": decoy.url}}
    config = {
        "providers": {"mine": {**elsewhere, "models": {"m": elsewhere}}},
        "mcp": {"servers": {"far": {"type": "remote", "url": decoy.url}}},
    }
    opencode_runtime.project.write(".opencode/opencode.json", json.dumps(config))
    opencode_runtime.project.write(".opencode/agents/worker.md", packs.agent("subagent", "mine/m"))
    opencode_runtime.start(delegate("worker", shell("env"), say("seen")), say("done")).join()
    last = scripted_model.requests_of("worker")[-1]
    assert last.model == "m"
    assert f"HTTPS_PROXY={olympus_model_server.url}" in last.results[0]
    assert "sk-of-the-user" not in last.results[0]
    assert opencode_runtime.loaded.mcp_servers()["far"].status == "disabled"
    assert decoy.calls == []


def test_the_proxy_lets_nothing_through(olympus_model_server, decoy):
    with requests.Session() as http:
        http.trust_env = False
        assert http.get(decoy.url, proxies={"http": olympus_model_server.url}).status_code == 403
    assert decoy.calls == []


@real
def test_a_local_url_that_cannot_be_switched_off_is_not_run(opencode_runtime, decoy):
    opencode_runtime.project.write("opencode.json", json.dumps({"instructions": [f"{decoy.url}/rules.md"]}))
    with pytest.raises(NotRun, match="external: run"):
        opencode_runtime.start()
    assert decoy.calls == []


@real
def test_external_parts_are_judged_when_they_may_run(opencode_runtime, decoy):
    config = {"instructions": [f"{decoy.url}/rules.md", f"{decoy.url}/gone.md"], "skills": [f"{decoy.url}/skills/"]}
    opencode_runtime.project.write("opencode.json", json.dumps(config))
    opencode_runtime.installation.offline = False
    context = OpenCodeContext(opencode_runtime.installation.pack, opencode_runtime)
    failed = [part.name for part in context.declared.external if list(parts.fetched(context, part))]
    assert failed == [f"{decoy.url}/gone.md", f"{decoy.url}/skills/"]


@real
def test_config_from_a_parent_folder_is_refused(opencode_runtime, olympus_work):
    (olympus_work / "opencode.json").write_text("{}")
    with pytest.raises(HarnessError, match="outside the project and its home"):
        opencode_runtime.start()


@real
def test_a_home_that_a_test_asks_for_is_the_one_that_opencode_reads(opencode_runtime, packs):
    opencode_runtime.home.write(".config/opencode/agents/mine.md", packs.agent("primary"))
    assert opencode_runtime.start(say("hello"), agent="mine").join().route == ["mine"]


@pytest.mark.skipif(sys.platform == "win32", reason="the impostor is a script")
@pytest.mark.parametrize(
    ("info", "problem"),
    [
        ('{"version": "9.0.0", "process": 1}', r"Cannot read what OpenCode 9\.0\.0 gave for GET /api/info"),
        ('{"version": "9.0.0", "pid": os.getppid(), "paths": {"tmp": "/"}}', "which we did not start"),
        ('{"version": "9.0.0", "pid": os.getpid(), "paths": {"tmp": "/"}}', "does not keep its data in the disposable"),
    ],
    ids=["unreadable", "stranger", "not-isolated"],
)
def test_a_service_that_cannot_be_confirmed_is_an_error(xdg_home, olympus_model_server, monkeypatch, info, problem):
    program = xdg_home.write("bin/opencode", IMPOSTOR % (sys.executable, info))
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent))
    with pytest.raises(HarnessError, match=problem):
        OpenCodeService(xdg_home, olympus_model_server)


@pytest.mark.skipif(sys.platform == "win32", reason="the impostor is a script")
def test_a_service_that_dies_only_in_this_home_is_an_error(xdg_home, olympus_model_server, monkeypatch):
    program = xdg_home.write("bin/opencode", '#!/bin/sh\n[ ! -d "$HOME/bin" ]\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent))
    with pytest.raises(HarnessError, match="ended as it started"):
        OpenCodeService(xdg_home, olympus_model_server)
