import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from pytest_olympus.opencode.driver.client import Client


class DropsKeptConnections(BaseHTTPRequestHandler):
    """Its idle time always runs out just as a second call arrives."""

    protocol_version = "HTTP/1.1"
    has_answered = False

    def do_GET(self):
        if self.has_answered:
            self.close_connection = True
            return
        self.has_answered = True
        self.send_response_only(200)
        self.send_header("Content-Length", "2")
        self.send_header("Connection", self.headers["Connection"])
        self.end_headers()
        self.wfile.write(b"ok")


def test_no_call_is_lost_when_the_service_drops_an_idle_connection():
    with HTTPServer(("127.0.0.1", 0), DropsKeptConnections) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        client = Client(f"http://127.0.0.1:{server.server_port}", "password")
        replies = [client.send("GET", "/info") for _ in range(3)]
        server.shutdown()
    assert replies == [b"ok"] * 3
