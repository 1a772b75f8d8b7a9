import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.pack.reader import read_pack
from pytest_olympus.sandbox.folders import write_file
from tests.mcp_stub import mcp_server

STATUS_LINE = """
export default {
  id: "status",
  setup(ctx) {
    const working = (root) =>
      ctx.data.session.list().filter((s) => s.parentID === root && ctx.data.session.status(s.id) === "running")
    const names = (root) => working(root).map((s) => s.agent).join() || "nobody"
    const render = (props) => <text>{`working: ${names(props.sessionID)}`}</text>
    ctx.ui.slot({ append: "session.composer.top", render })
  },
}
"""


class Packs:
    """Builds small packs. `team` is a sound one: a lead, a worker, and a keeper that only a command starts."""

    status_line = STATUS_LINE

    def __init__(self, folders):
        self._folders = folders

    @staticmethod
    def agent(mode, model="openai/gpt-6-luna#low", *rules, more=""):
        listed = json.dumps([dict(zip(("action", "resource", "effect"), rule, strict=True)) for rule in rules])
        return f"---\ndescription: d\nmode: {mode}\nmodel: {model}\npermissions: {listed}\n{more}---\nBe a {mode}.\n"

    @staticmethod
    def mcp(*tools, **settings):
        return {"type": "local", "command": [sys.executable, "-c", mcp_server(*tools)], **settings}

    @property
    def team(self):
        lead_rules = [("subagent", "*", "deny"), ("subagent", "worker", "allow")]
        worker_rules = [("edit", "asked/*", "ask"), ("edit", "locked/*", "deny")]
        return {
            "opencode.json": '{"default_agent": "lead"}',
            ".opencode/agents/lead.md": self.agent("primary", "openai/gpt-6.1-sol#high", *lead_rules),
            ".opencode/agents/worker.md": self.agent("subagent", "openai/gpt-6-luna#max", *worker_rules),
            ".opencode/agents/keeper.md": self.agent("subagent", more="hidden: true\n"),
            ".opencode/commands/keep.md": "---\nagent: keeper\nsubagent: true\n---\nLook after $ARGUMENTS\n",
        }

    def read(self, files):
        source = self._folders.mktemp("pack")
        for name, text in files.items():
            write_file(source, name, text if isinstance(text, str) else json.dumps(text))
        return read_pack(find_setup(source, source))


@pytest.fixture(scope="session")
def packs(tmp_path_factory):
    return Packs(tmp_path_factory)


@pytest.fixture(scope="session")
def pack(packs):
    return packs.read(packs.team)


@pytest.fixture
def decoy():
    """A server of the test's own, in the place of one on the network. It serves one instruction file."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.calls.append(self.path)
            self.send_response(200 if self.path == "/rules.md" else 404)
            self.end_headers()
            self.wfile.write(b"Remote rules.")

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()
