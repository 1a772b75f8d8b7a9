"""A program that passes a mock's call to the pytest process, and plays back the reply. `relay_server.py` answers.

Arguments: the port, the mock's key, then those of the call. It imports next to nothing, since each call starts it.
"""

import _socket
import os
import sys

UNANSWERED = 97


def _relay(port: str, key: str, *args: str) -> int:
    variables = [f"{name}={value}" for name, value in os.environ.items()]
    connection = _socket.socket()
    connection.connect(("127.0.0.1", int(port)))
    connection.sendall(key.encode() + os.fsencode("\0".join([os.getcwd(), str(len(args)), *args, *variables])))
    connection.shutdown(_socket.SHUT_WR)
    exit_code, size, output = b"".join(iter(lambda: connection.recv(1 << 16), b"")).split(b" ", 2)
    sys.stdout.buffer.write(output[: int(size)])
    sys.stderr.buffer.write(output[int(size) :])
    return int(exit_code)


if __name__ == "__main__":
    try:
        sys.exit(_relay(*sys.argv[1:]))
    except (OSError, ValueError):
        print("pytest-olympus: the test that made this mock is over", file=sys.stderr)
        sys.exit(UNANSWERED)
