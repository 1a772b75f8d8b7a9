"""A service with the fault named by its first argument. It notes each pid that it uses in the folder of its third."""

import os
import signal
import socket
import sys
import time

fault, port, notes = sys.argv[1], int(sys.argv[2]), sys.argv[3]


def note(name):
    open(os.path.join(notes, name), "w").close()


def detach():
    """Returns True in a grandchild that has a session of its own, and False in the caller."""
    if child := os.fork():
        os.waitpid(child, 0)
        return False
    os.setsid()
    if grandchild := os.fork():
        note(f"{grandchild}.pid")
        os._exit(0)
    return True


note(f"{os.getpid()}.pid")
if fault in ("detached-child", "bare-detached-child") and detach():
    os.execve("/bin/sleep", ["sleep", "120"], {} if fault.startswith("bare") else os.environ)
if fault == "daemonises" and not detach():
    sys.exit(0)
if fault == "ignores-sigterm":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
if fault == "floods":
    sys.stdout.write("x" * 20_000_000)
    sys.stdout.flush()
if fault == "slow":
    note(f"{port}.port")
    time.sleep(120)

with socket.create_server(("127.0.0.1", port)) as listener:
    listener.settimeout(120)
    while True:
        with listener.accept()[0] as connection:
            if connection.recv(1):
                connection.sendall(b"ours")
