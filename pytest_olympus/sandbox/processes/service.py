"""A service on loopback, which counts as ready only once its own process tree holds the listener."""

from __future__ import annotations

import ipaddress
import random
import socket
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self, TypeVar

import psutil

from pytest_olympus.errors import HarnessError, PackFault
from pytest_olympus.sandbox.clock import waiting
from pytest_olympus.sandbox.environment import base_environment
from pytest_olympus.sandbox.processes.process import DEFAULT_TIMEOUT, Argv, OwnedProcess, Result, words_of

T = TypeVar("T")

_LOOPBACK = ((socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1"))
# Below every system's ephemeral range, so that nothing is handed the port between our choice and the service's bind.
_PORTS = range(20_000, 30_000)


class Service:
    """Starts `argv`, with `{port}` filled in there and in `env`, and returns when it listens on that port.

    Raises PackFault if it exits first, is late or listens beyond loopback, and HarnessError if a stranger has the port.
    """

    def __init__(
        self,
        argv: Argv,
        *,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        port: int | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self._claim = ExitStack()
        with ExitStack() as unless_ready:
            unless_ready.push(self._claim)
            self.port = port or self._claim.enter_context(free_port())
            if port and _accepts(port):
                raise self._stranger()
            argv = [self._fill(word) for word in words_of(argv)]
            env = {name: self._fill(str(value)) for name, value in (base_environment() if env is None else env).items()}
            self.process = unless_ready.enter_context(OwnedProcess(argv, cwd=cwd, env=env))
            self.pid = self.process.pid
            with waiting():
                host = self._await_listener(timeout)
            self.url = f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"
            unless_ready.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def log(self) -> str:
        return self.process.log()

    def stop(self) -> Result:
        """End its whole tree. Raises HarnessError unless that is confirmed."""
        with self._claim:
            return self.process.stop()

    def _fill(self, text: str) -> str:
        return text.replace("{port}", str(self.port))

    def _await_listener(self, timeout: float) -> str:
        started = time.monotonic()
        while not _accepts(self.port):
            waited = time.monotonic() - started
            if waited > timeout:
                raise self._fault(f"did not listen on loopback port {self.port} within {timeout:g} s")
            exit_code = self.process.poll()
            # A service that puts itself in the background exits with 0 and leaves a descendant.
            if exit_code or (exit_code == 0 and not self._look_for(self.process.members)):
                if _accepts(self.port):
                    break
                raise self._fault(f"ended before it listened on port {self.port}")
            time.sleep(min(0.001 + waited / 50, 0.05))
        hosts = self._look_for(self._own_listeners)
        if not hosts and _accepts(self.port):
            raise self._stranger()
        if not hosts:
            raise self._fault(f"stopped listening on port {self.port} at once")
        if exposed := [host for host in hosts if not _is_loopback(host)]:
            raise self._fault(f"listens on {exposed[0]}, which other machines can reach; bind it to 127.0.0.1")
        return min(hosts, key=lambda host: ":" in host)

    @staticmethod
    def _look_for(find: Callable[[], list[T]]) -> list[T]:
        """A walk of the tree can miss a process that is being adopted just then, so an empty result is checked."""
        for _ in range(3):
            if found := find():
                return found
            time.sleep(0.01)
        return []

    def _own_listeners(self) -> list[str]:
        hosts = []
        for member in self.process.members():
            with suppress(psutil.Error):
                sockets = member.net_connections("tcp")
                hosts += [s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN and s.laddr.port == self.port]
        return hosts

    def _fault(self, problem: str) -> PackFault:
        return PackFault(f"the service {problem}\n{self.process.stop().describe()}")

    def _stranger(self) -> HarnessError:
        return HarnessError(f"port {self.port} is held by a process that this test did not start; it was left alone")


def _is_loopback(host: str) -> bool:
    return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback


def _accepts(port: int) -> bool:
    for family, host in _LOOPBACK:
        with suppress(OSError), socket.socket(family) as probe:
            probe.settimeout(0.25)  # Windows takes 2 s to refuse
            probe.connect((host, port))
            return True
    return False


@contextmanager
def free_port() -> Iterator[int]:
    """A free port. A UDP socket on a matching number is the claim on it that other workers and runs see."""
    for _ in range(100):
        port = random.SystemRandom().choice(_PORTS)
        with socket.socket(type=socket.SOCK_DGRAM) as claim:
            try:
                claim.bind(("127.0.0.1", port - len(_PORTS)))
                with socket.socket() as probe:
                    probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            yield port
            return
    raise HarnessError(f"found no free loopback port from {_PORTS.start} to {_PORTS.stop - 1}")
