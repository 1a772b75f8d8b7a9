"""Makes OpenCode 2.2.5 behave as the releases up to 2.5.1 are described. Put this folder first on PATH.

It stands on both sides of the real service, between it and its clients and between it and the model, and imitates:
- lists that are empty, and do not wait, while plugins start
- a `subagent` tool with no `background` argument, whose children always run in the background
- a further report each time that background work wakes a child
- the `background-result` tags around a child's report
- a command that moves to the background at its timeout
- a summary that is written ahead of the limit, unless `compaction.background` is false
- the new names of the image and video tools
- `full_codemode` in `.opencode/opencode.json`, as far as it takes the core tools away
"""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

VERSION = "2.5.1"
RENAMED = {"experimental_image_generate": "generate_image", "experimental_video_generate": "generate_video"}
EARLY = {"/api/integration": [], "/api/agent": [], "/api/model": [], "/api/model/default": None}
CORE_TOOLS = ("read", "write", "edit", "patch", "shell")


class Shared:
    service = model = authorization = None
    full_codemode = False
    ready = threading.Event()
    """Set once a client has shown the password. A resumed session can call the model before that."""


def send(address, method, path, body=None, headers=None):
    own = {"Authorization": Shared.authorization, "Content-Type": "application/json"}
    connection = HTTPConnection(address)
    connection.request(method, path, body, headers or own)
    return connection


def retag(text):
    """In JSON text."""
    return text.replace("<subagent ", '<background-result kind=\\"subagent\\" ').replace(
        "</subagent>", "</background-result>"
    )


class Relay(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(OSError, HTTPException):
            super().handle()

    def relay(self):
        self.serve(self.rfile.read(int(self.headers.get("content-length", 0))).decode())

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = relay

    def forward(self, address, body):
        dropped = ("host", "content-length", "accept-encoding", "connection")
        headers = {name: value for name, value in self.headers.items() if name.lower() not in dropped}
        return closing(send(address, self.command, self.path, body.encode() or None, headers))

    def reply(self, text, status=200, kind="application/json"):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


class ApiSide(Relay):
    def serve(self, body):
        url = urlsplit(self.path)
        Shared.authorization = self.headers["Authorization"]
        Shared.ready.set()
        for directory in parse_qs(url.query).get("location[directory]", ()):
            config = Path(directory, ".opencode/opencode.json")
            Shared.full_codemode = config.is_file() and b"full_codemode" in config.read_bytes()
        if url.path == "/api/experimental/flag":
            return self.reply(json.dumps({"data": {"full_codemode": Shared.full_codemode}}))
        if url.path in EARLY and self.is_ours() and self.plugins_are_starting(url.query):
            return self.reply(json.dumps({"data": EARLY[url.path]}))
        if url.path.endswith("/permission"):
            for old, new in RENAMED.items():
                body = body.replace(old, "no_such_tool").replace(new, old)
        with self.forward(Shared.service, body) as connection:
            response = connection.getresponse()
            kind = response.getheader("content-type", "application/json")
            if "event-stream" in kind:
                return self.stream(response)
            text = response.read().decode()
        return self.reply(self.as_newer(url.path, text) if response.status == 200 else text, response.status, kind)

    def is_ours(self):
        """The terminal UI and `opencode run` are still those of 2.2.5, and expect a service of their own age."""
        return self.headers.get("user-agent") == "pytest-olympus"

    def plugins_are_starting(self, query):
        with closing(send(Shared.service, "GET", f"/api/plugin?{query}")) as connection:
            return not json.load(connection.getresponse()).get("data")

    def as_newer(self, path, text):
        if path == "/api/info" and self.is_ours():
            return json.dumps(json.loads(text) | {"version": VERSION})
        if path == "/api/agent":
            for old, new in RENAMED.items():
                text = text.replace(old, new)
        if path.endswith("/export"):
            export = json.loads(retag(text))
            for message in export["data"]["messages"]:
                for part in message.get("content", ()):
                    if part.get("name") == "subagent" and isinstance(part["state"]["input"], dict):
                        part["state"]["input"].pop("background", None)
            return json.dumps(export)
        return text.replace(MODEL_SIDE.address, Shared.model)

    def stream(self, response):
        self.protocol_version = "HTTP/1.1"
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        while data := response.read1():
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))


class ModelSide(Relay):
    def serve(self, body):
        request = json.loads(retag(body))
        for tool in request.get("tools", ()):
            if tool.get("name") == "subagent":
                del tool["parameters"]["properties"]["background"]
        if Shared.full_codemode:
            request["tools"] = [tool for tool in request["tools"] if tool.get("name") not in CORE_TOOLS]
        session, parent = self.headers["x-opencode-session-id"], self.headers["x-opencode-parent-session-id"]
        if parent and was_just_woken(session):
            threading.Thread(target=report_again, args=(session, parent)).start()
        with self.forward(Shared.model, json.dumps(request)) as connection:
            response = connection.getresponse()
            text = response.read().decode()
        if response.status == 200:
            events = [json.loads(line.removeprefix("data: ")) for line in text.splitlines() if line]
            for event in events:
                if event["type"] == "response.output_item.done" and "arguments" in event["item"]:
                    self.to_background(event["item"])
            text = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
        self.reply(text, response.status, response.getheader("content-type"))

    def to_background(self, call):
        arguments = json.loads(call["arguments"])
        if call["name"] == "subagent":
            # Whether a leftover `background` is ignored or refused is not known, so it is refused.
            arguments["background"] = "refused" if "background" in arguments else True
        elif call["name"] == "shell" and "timeout" in arguments and not arguments.get("background"):
            session = self.headers["x-opencode-session-id"]
            threading.Thread(target=move_at_timeout, args=(session, call["call_id"], arguments.pop("timeout"))).start()
        call["arguments"] = json.dumps(arguments)


def move_at_timeout(session, call, timeout):
    """The command may not have started when its time is up, so ask again until its call has returned."""
    time.sleep(timeout / 1000)
    with suppress(OSError, HTTPException, KeyError):
        while not has_returned(session, call):
            post(f"/api/session/{session}/background")
            time.sleep(0.1)


def has_returned(session, call):
    parts = [part for message in messages_of(session) for part in message.get("content", ())]
    return any(part.get("id") == call and part["state"]["status"] in ("completed", "error") for part in parts)


def was_just_woken(session):
    done = [message["type"] for message in messages_of(session) if message["type"] != "assistant" or message["content"]]
    return done[-2:] == ["idle", "synthetic"]


def report_again(child, parent):
    with suppress(OSError, HTTPException, KeyError):
        post(f"/api/experimental/session/{child}/wait")
        reply = [message for message in messages_of(child) if message["type"] == "assistant"][-1]
        text = "".join(part.get("text", "") for part in reply["content"])
        report = {
            "text": f'<subagent sessionID="{child}" state="completed">\n{text}\n</subagent>',
            "metadata": {"source": "subagent", "childID": child, "state": "completed"},
        }
        post(f"/api/session/{parent}/synthetic", json.dumps(report))


def messages_of(session):
    Shared.ready.wait()
    with closing(send(Shared.service, "GET", f"/api/experimental/session/{session}/export")) as connection:
        return json.load(connection.getresponse())["data"]["messages"]


def post(path, body=None):
    with closing(send(Shared.service, "POST", path, body)) as connection:
        connection.getresponse()


def listen(handler):
    ThreadingHTTPServer.request_queue_size = 256
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    server.address = f"127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def rewired_config():
    text = os.environ["OPENCODE_CONFIG_CONTENT"]
    Shared.model = re.search(r'"baseURL": "http://(127\.0\.0\.1:\d+)', text)[1]
    config = json.loads(text.replace(Shared.model, MODEL_SIDE.address))
    if config.get("compaction", {}).get("background", True):
        config["experimental"] = {"background_compaction": True}
    return json.dumps(config)


def serve(real):
    url = f"http://{listen(ApiSide).address}"
    env = os.environ | {"OPENCODE_CONFIG_CONTENT": rewired_config()}
    if "--service" in sys.argv:
        env["XDG_STATE_HOME"] += "/opencode/real"
    with subprocess.Popen([real, *sys.argv[1:]], env=env, stdout=subprocess.PIPE) as process:
        if "--service" in sys.argv:
            register(url, process, Path(env["XDG_STATE_HOME"], "opencode/service.json"))
        else:
            Shared.service = urlsplit(json.loads(process.stdout.readline())["url"]).netloc
            print(json.dumps({"url": url}), flush=True)
        process.stdout.read()
    return process.returncode


def register(url, process, file):
    """Copy the real service's entry, with our address, to where clients look. The file may be an earlier one's."""
    while process.poll() is None:
        with suppress(OSError, ValueError):
            entry = json.loads(file.read_bytes())
            if entry["pid"] == process.pid:
                Shared.service = urlsplit(entry["url"]).netloc
                Path(os.environ["XDG_STATE_HOME"], "opencode/service.json").write_text(json.dumps(entry | {"url": url}))
                return
        time.sleep(0.02)


if __name__ == "__main__":
    folders = os.get_exec_path()
    last_own = max(index for index, folder in enumerate(folders) if Path(folder) == Path(__file__).parent)
    REAL = shutil.which("opencode", path=os.pathsep.join(folders[last_own + 1 :]))
    if sys.argv[1:] == ["--version"]:
        print(f"opencode v{VERSION}")
    elif sys.argv[1:2] == ["serve"] and "OPENCODE_CONFIG_CONTENT" in os.environ:
        MODEL_SIDE = listen(ModelSide)
        sys.exit(serve(REAL))
    else:
        os.execv(REAL, [REAL, *sys.argv[1:]])
