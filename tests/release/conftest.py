import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


class Host(HTTPServer):
    """A loopback host. Like GitHub, it answers 404 for what it lacks, and 403 without a User-Agent."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers = {}
        self.requests = []

    def on(self, path, status=200, body=b"", **headers):
        """Answers are given in turn, and the last is repeated."""
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.answers.setdefault(path, []).append((status, data, headers))

    def publish(self, tag, body, path="/repos/o/hive", **more):
        self.on(f"{path}/releases/tags/{tag}", body={"id": 1, "tag_name": tag, "draft": False, "body": body, **more})

    @property
    def tokens(self):
        return [headers["Authorization"] for _, headers in self.requests]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        answers = self.server.answers.get(self.path, [(404, b'{"message": "Not Found", "status": "404"}', {})])
        status, body, headers = answers.pop(0) if len(answers) > 1 else answers[0]
        self.send_response(status if self.headers["User-Agent"] else 403)
        for name, value in ({"content_length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def new_host(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    hosts = []

    def new_host():
        hosts.append(Host())
        threading.Thread(target=hosts[-1].serve_forever, args=[0.01], daemon=True).start()
        return hosts[-1]

    yield new_host
    for host in hosts:
        host.shutdown()
        host.server_close()


@pytest.fixture
def host(new_host):
    return new_host()
