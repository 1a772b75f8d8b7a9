"""An OpenCode service that we own, in a disposable home, wired to the scripted model.

No answer counts until we have confirmed that the process is ours, that its data lies in that home, that it read no
config from elsewhere, and that its plugins are active.
"""

from __future__ import annotations

import logging
import secrets
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec
import psutil

from pytest_olympus.errors import HarnessError, NotRun
from pytest_olympus.opencode.driver import replies
from pytest_olympus.opencode.driver.client import Client, Refused
from pytest_olympus.opencode.driver.dialect import OpenCodeDialect
from pytest_olympus.opencode.driver.foreground import Foreground
from pytest_olympus.opencode.driver.wiring import Overlay, Wiring
from pytest_olympus.runtimes.dialect import WentAway
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.runtimes.steps import DEADLINE
from pytest_olympus.sandbox.clock import waiting
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.processes.process import OwnedProcess
from pytest_olympus.sandbox.tools import find_program, require_start
from pytest_olympus.traces.observed import Ask

log = logging.getLogger(__name__)

_ENDINGS = ("session.execution.succeeded", "session.execution.failed", "session.execution.interrupted")
_NEWS = (*_ENDINGS, "permission.", "form.", "mcp.", "plugin.", "session.inbox.")

MOST_MEMORY = 700 << 20


class OpenCodeService:
    """Starts at once; use it in a `with`. One service loads any number of folders, each as a `Location`.

    `asks` holds each request for permission that a tool made, by its id, with what became of it.
    `default_agents` and `flags` are kept for each folder until it is evicted. `working`, `rested` (has ended a turn)
    and `asking` are what the events last said, which may lag: they spare a wait its calls, and prove nothing.
    """

    client: Client

    def __init__(self, home: Home, server: ModelServer, wiring: Wiring | None = None) -> None:
        program = find_program("opencode")
        if program is None:
            raise NotRun("opencode is not on PATH")
        self.program, self.home, self.wiring = program, home, wiring or Wiring()
        self.asks: dict[str, Ask] = {}
        self.default_agents: dict[str, str | None] = {}
        self.flags: dict[str, set[str]] = {}
        self.crashed = False
        self._foreground = Foreground(lambda: self.client)
        dialect = OpenCodeDialect(self._agent_of, self._flags_of, self._foreground)
        self._overlay = Overlay(self.wiring, server.mount(dialect), server.offline_env("localhost"))
        self._ready = threading.Event()
        self._start(registered=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def version(self) -> str:
        return self.client.version

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    @property
    def env(self) -> dict[str, str]:
        """The whole environment for a client of this service."""
        return self._environment(self.client.password)

    def reroute(self, named: Iterable[str], catalogue: Iterable[replies.Model]) -> bool:
        """Send the `named` models, and all of the catalogue, to the scripted one. Says whether that took a restart."""
        used = {*self.wiring.models, *named}
        if not (self._overlay.enable(used) | self._overlay.reroute(catalogue, used)):
            return False
        log.debug("restarting, to route more providers to the scripted model")
        self._restart()
        return True

    def shed_memory(self) -> None:
        """Start afresh if it has grown large. No session may be running."""
        if self.memory() > MOST_MEMORY:
            self._restart()

    def recover(self) -> None:
        """Start afresh if it has ended or stopped answering, as one agent's plugin can make it."""
        if not self.alive or self.client.has_failed:
            self._restart()

    def _restart(self) -> None:
        self.stop()
        self._start(registered=False)

    def crash(self, *, resume: bool) -> None:
        """Kill the service, and start it on the same data. Only as the user's background service does it resume."""
        self.crashed = True
        if not resume:
            self._foreground.forget()
        self._ready.clear()
        self.process.kill()
        self._start(registered=resume)

    def stop(self) -> None:
        # Its data is disposable, and an orderly exit takes half a second.
        self.process.kill()

    def is_alone(self) -> bool:
        """Whether all that it has started, such as shell commands and MCP servers, has ended."""
        return len(self.process.members()) <= self._own_processes

    def memory(self) -> int:
        """Resident bytes of the service and all that it started."""
        total = 0
        for member in self.process.members():
            with suppress(psutil.Error):
                total += member.memory_info().rss
        return total

    def log(self) -> str:
        """OpenCode's own log, which is the only place for most of its complaints."""
        file = Path(self.home.env["XDG_DATA_HOME"], "opencode/log/opencode.log")
        return file.read_text(encoding="utf-8", errors="replace") if file.exists() else ""

    def _environment(self, password: str) -> dict[str, str]:
        return self.home.env | self._overlay.environment() | {"OPENCODE_PASSWORD": password}

    def _command(self, form: str) -> list[str]:
        return [self.program, "serve", form, "--hostname", "127.0.0.1", "--port", "0"]

    def _start(self, *, registered: bool) -> None:
        self.working: set[str] = set()
        self.rested: set[str] = set()
        self.asking: dict[str, replies.Permission] = {}
        password = secrets.token_hex(16)
        form = "--service" if registered else "--stdio"
        self.process = OwnedProcess(
            self._command(form),
            cwd=self.home.temp,
            env=self._environment(password),
            pipe_stdin=True,
            confinement=self.home.confinement,
        )
        log.debug("started %s serve %s as process %s in %s", self.program, form, self.process.pid, self.home.path)
        try:
            with waiting():
                self.client = self._connect(password, registered)
                self._confirm_identity()
                log.debug("OpenCode %s answers at %s", self.version, self.client.url)
                self.client.follow(self._receive)
                self._own_processes = len(self.process.members())
        except BaseException:
            self.process.kill()
            raise
        finally:
            self._ready.set()

    def _connect(self, password: str, registered: bool) -> Client:
        def announced() -> Client | None:
            if self.process.poll() is not None:
                env = self._overlay.environment() | {"OPENCODE_PASSWORD": password}
                require_start("opencode", self._command("--stdio"), env)
                raise HarnessError(f"OpenCode's service ended as it started: {self.process.stop().describe()}")
            with suppress(OSError, msgspec.DecodeError, KeyError):
                if not registered:
                    line = self.process.log("stdout").partition("\n")[0]
                    return Client(msgspec.json.decode(line, type=dict[str, str])["url"], password)
                file = Path(self.home.env["XDG_STATE_HOME"], "opencode/service.json")
                entry = msgspec.json.decode(file.read_bytes(), type=replies.Registration)
                return Client(entry.url, entry.password) if self._owns(entry.pid) else None
            return None

        client = notifier.wait_until(announced, DEADLINE, quiet=0.02)
        if client is None or not client.url.startswith("http://127.0.0.1:"):
            raise HarnessError(f"OpenCode's service named no address on loopback: {self.process.log()[-2000:]}")
        return client

    def _owns(self, pid: int) -> bool:
        return any(member.pid == pid for member in self.process.members())

    def _confirm_identity(self) -> None:
        def answers() -> dict[str, object] | None:
            try:
                return self.client.read(dict[str, object], "GET", "/info")
            except Refused as refusal:
                if refusal.status != 503:  # `serve --service` registers itself before it is ready
                    raise
                return None

        about = notifier.wait_until(answers, DEADLINE, quiet=0.02)
        if about is None:
            raise HarnessError(f"OpenCode's service was not ready within {DEADLINE:g} s.")
        self.client.version = str(about.get("version", self.client.version))
        info = self.client.decode(replies.Info, msgspec.json.encode(about), "GET /api/info")
        # Under bubblewrap it numbers processes anew. Its address came from its own output then.
        is_renumbered = self.home.confinement and self.home.confinement.bubblewrap
        if not (is_renumbered or self._owns(info.pid)):
            raise HarnessError(f"The service at {self.client.url} is process {info.pid}, which we did not start.")
        data = Path(self.home.env["XDG_DATA_HOME"], "opencode")
        if not (Path(info.paths.tmp).resolve().is_relative_to(self.home.temp.resolve()) and data.is_dir()):
            raise HarnessError(f"OpenCode {self.version} does not keep its data in the disposable home.")

    def _agent_of(self, session: str) -> str | None:
        self._ready.wait(DEADLINE)  # a resumed session can call the model before we know the new address
        try:
            info = self.client.data(replies.Session, "GET", f"/session/{session}")
        except Refused as refusal:
            if refusal.status != 404:
                raise
            raise WentAway(f"The session {session} was deleted while its request was on the way.") from None
        if info.agent:
            return info.agent
        directory = info.location.directory
        if not self.default_agents.get(directory):  # the list is empty while the folder's plugins start
            listed = self.client.data(list[replies.Identified], "GET", "/agent", **{"location[directory]": directory})
            self.default_agents[directory] = next((agent.id for agent in listed), None)
        return self.default_agents[directory]

    def _flags_of(self, session: str) -> set[str]:
        """The experimental features that are on in a session's folder. OpenCode 2.2.5 has no route for them."""
        directory = self.client.data(replies.Session, "GET", f"/session/{session}").location.directory
        if directory not in self.flags:
            self.flags[directory] = self._flags_in(directory)
        return self.flags[directory]

    def _flags_in(self, directory: str) -> set[str]:
        try:
            flags = self.client.data(dict[str, bool], "GET", "/experimental/flag", **{"location[directory]": directory})
        except Refused as refusal:
            if refusal.status != 404:
                raise
            return set()
        return {name for name, is_on in flags.items() if is_on}

    def _receive(self, event: replies.Event) -> None:
        if event.type == "session.execution.started":
            self.working.add(msgspec.json.decode(event.data, type=replies.Execution).session_id)
        elif event.type in _ENDINGS:
            session = msgspec.json.decode(event.data, type=replies.Execution).session_id
            self.working.discard(session)
            self.rested.add(session)
        elif event.type == "permission.asked":
            asked = msgspec.json.decode(event.data, type=replies.Permission)
            self.asking[asked.id] = asked
            if asked.source:
                self.asks[asked.id] = Ask(asked.session_id, asked.source.id, "pending")
        elif event.type == "permission.replied":
            replied = msgspec.json.decode(event.data, type=replies.PermissionReply)
            self.asking.pop(replied.request_id, None)
            if ask := self.asks.get(replied.request_id):
                ask.decision = "rejected" if replied.reply == "reject" else "approved"
        if event.type.startswith(_NEWS):
            log.debug("event %s; at work: %s; asking: %s", event.type, sorted(self.working), list(self.asking))
            notifier.notify()
