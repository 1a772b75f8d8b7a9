"""A stub provider on loopback, whose model plays what the test gives it for each prompt."""

import json
import os
import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml

from pytest_olympus.live.confinement import confinement_fault
from pytest_olympus.runtimes.dialect import call_item, message_item
from pytest_olympus.runtimes.request import strings_in
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.tools import check_tool

SKILL = '---\nname: haiku\ndescription: Writes a haiku.\n---\n# Haiku\n\nCount "five", seven, five.\nName a season.\n'
PACKS = {
    "opencode": {
        ".opencode/agents/scout.md": "---\ndescription: Looks around.\nmode: subagent\n---\nYou are the scout.\n",
        "opencode.json": json.dumps(
            {
                "model": "openai/gpt-6-luna",
                "permissions": [{"action": "shell", "resource": "touch asked*", "effect": "ask"}],
            }
        ),
        ".opencode/skills/haiku/SKILL.md": SKILL,
    },
    "codex": {
        ".codex/agents/scout.toml": 'name = "scout"\ndescription = "Looks."\ndeveloper_instructions = "Scout."\n',
        ".codex/config.toml": 'model = "gpt-6-luna"\n',
        ".agents/skills/haiku/SKILL.md": SKILL,
    },
}


@dataclass
class Turn:
    """One request, and the replies that a model could give to it."""

    body: dict
    headers: dict

    @property
    def results(self):
        items = [item for item in self.body["input"] if item.get("type", "").endswith("call_output")]
        return ["\n".join(strings_in(item["output"])) for item in items]

    @property
    def is_codex(self):
        return "thread-id" in self.headers

    def say(self, text="Done."):
        return self.stream(message_item(text))

    def shell(self, command, escalate=False):
        if not self.is_codex:
            return self.stream(call_item("shell", {"command": command}))
        arguments = {"cmd": command, "yield_time_ms": 30_000}
        if escalate:
            arguments |= {"sandbox_permissions": "require_escalated", "justification": "It is needed."}
        script = f'// @exec: {{"yield_time_ms": 3600000}}\ntext(await tools.exec_command({json.dumps(arguments)}))'
        return self.stream(
            {"type": "custom_tool_call", "call_id": secrets.token_hex(8), "name": "exec", "input": script}
        )

    def call(self, tool, **arguments):
        return self.stream(call_item(tool, arguments))

    def delegate(self, agent, task):
        """Call a child, wait for it, and end."""
        if not self.is_codex:
            return self.say() if self.results else self.call("subagent", agent=agent, description="Task", prompt=task)
        if not self.results:
            arguments = {"agent_type": agent, "task_name": "task", "message": task, "fork_turns": "none"}
            return self.stream(call_item("spawn_agent", arguments, namespace="collaboration"))
        if "FINAL_ANSWER" not in str([item for item in self.body["input"] if item["type"] == "agent_message"]):
            return self.stream(call_item("wait_agent", {"timeout_ms": 60_000}, namespace="collaboration"))
        return self.say()

    def stream(self, item):
        opened = {key: {"content": [], "arguments": ""}.get(key, value) for key, value in item.items()}
        events = [{"type": "response.output_item.added", "output_index": 0, "item": opened}]
        if item["type"] == "message":
            delta = {"output_index": 0, "item_id": item["id"], "delta": item["content"][0]["text"]}
            events.append({"type": "response.output_text.delta", **delta})
        events.append({"type": "response.output_item.done", "output_index": 0, "item": item})
        usage = {"input_tokens": 90, "output_tokens": 10, "total_tokens": 100}
        return [*events, {"type": "response.completed", "response": {"id": "resp_stub", "usage": usage}}]

    def refuse(self, status, message="No.", **headers):
        body = json.dumps({"error": {"message": message}}).encode()
        return status, {name.replace("_", "-"): value for name, value in headers.items()}, body


class StubProvider(ThreadingHTTPServer):
    """`plays` has a function of a `Turn` for each word that a prompt may hold. Any other prompt is just answered."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/v1"
        self.key = f"madeup{secrets.token_hex(12)}"
        self.plays, self.turns = {}, []

    def reply_to(self, turn):
        self.turns.append(turn)
        if turn.headers.get("authorization") != f"Bearer {self.key}":
            return turn.refuse(401, f"Incorrect key: {turn.headers.get('authorization')}")
        for word, play in self.plays.items():
            if turn in self.turns_of(word):
                return play(turn)
        return turn.say()

    def turns_of(self, word):
        return [turn for turn in self.turns if word in str([i for i in turn.body["input"] if i.get("role") == "user"])]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        turn = Turn(body, {name.lower(): value for name, value in self.headers.items()} | {"path": self.path})
        reply = self.server.reply_to(turn)
        if reply is None:
            return
        with suppress(ConnectionError):
            if isinstance(reply, tuple):
                self._begin(*reply[:2])
                self.wfile.write(reply[2])
                return
            self._begin(200, {"content-type": "text/event-stream"})
            for event in reply:
                self.wfile.write(f"event: {event['type']}\r\ndata: {json.dumps(event)}\r\n\r\n".encode())

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()


@pytest.fixture
def provider():
    with StubProvider() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def live_pack(author, provider):
    """Writes a pack with a scout and a skill, and its cases. The key's variable has a name that hints at no secret."""

    def write(runtime, cases, live=(), **config):
        settings = {"url": provider.url, "key_env": "BANANA", "max_tokens": 1_000_000, "cases": ["evals"], **dict(live)}
        files = {f"evals/{name}.yaml": yaml.safe_dump({"runtime": runtime, **case}) for name, case in cases.items()}
        author.env["BANANA"] = provider.key
        return author.write(PACKS[runtime] | files | {"olympus.yaml": yaml.safe_dump({"live": settings, **config})})

    return write


@pytest.fixture
def needs(author, tmp_path):
    """Skips unless this machine can run a trial on that runtime. No model here searches, so ripgrep is a stand-in."""
    write_file(tmp_path, "tools/rg", "#!/bin/sh\nexit 1\n").chmod(0o755)
    author.env["PATH"] += f"{os.pathsep}{tmp_path / 'tools'}"

    def check(runtime):
        check_tool(runtime)
        if fault := confinement_fault():
            pytest.skip(f"a working bwrap is not on PATH: {fault}")

    return check
