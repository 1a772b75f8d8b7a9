"""An owned `codex app-server`, which speaks one JSON object a line on its standard streams."""

from __future__ import annotations

import json
import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from pytest_olympus import __version__
from pytest_olympus.codex.driver import replies
from pytest_olympus.errors import HarnessError, PackFault
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.steps import DEADLINE
from pytest_olympus.sandbox.clock import waiting
from pytest_olympus.sandbox.confinement.policy import Confinement
from pytest_olympus.sandbox.processes import process
from pytest_olympus.sandbox.processes.output import excerpt

T = TypeVar("T")
Message = dict[str, Any]

_LAST_WORDS = 5.0

log = logging.getLogger(__name__)


class Exited(HarnessError):
    """The server ended by itself."""

    def __init__(self, version: str, result: process.Result) -> None:
        super().__init__(f"Codex {version} exited with {result.exit}:\n{excerpt(result.stderr)}")
        self.version, self.result = version, result


class Refused(HarnessError):
    """The server answered a call with an error."""

    def __init__(self, version: str, method: str, problem: str) -> None:
        super().__init__(f"Codex {version} refused {method}: {problem[:500]}")
        self.problem = problem


class Client:
    """`listen` gets each notification and each request of the server's, on the reading thread."""

    def __init__(
        self,
        argv: Sequence[str],
        cwd: Path,
        env: Mapping[str, str],
        listen: Callable[[Message], None],
        confinement: Confinement | None = None,
    ) -> None:
        self._ask_version = partial(process.run, [argv[0], "--version"], cwd=cwd, env=env)
        self._version: str | None = None
        self._listen = listen
        self._ids = count(1)
        self._replies: dict[object, Message] = {}
        self._writing = threading.Lock()
        self._unread: Exception | None = None
        self._ended = threading.Event()
        log.debug("starting %s in %s", " ".join(argv[:2]), cwd)
        self._process = process.OwnedProcess(
            argv, cwd=cwd, env=env, pipe_stdin=True, pipe_stdout=True, confinement=confinement
        )
        threading.Thread(target=self._read, name="olympus-codex", daemon=True).start()
        try:
            self._initialize(Path(env["CODEX_HOME"]))
        except BaseException:
            self.stop()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def version(self) -> str:
        self._version = self._version or self._ask_version().stdout.strip().rpartition(" ")[2] or "of unknown version"
        return self._version

    def call(self, shape: type[T], method: str, /, **params: object) -> T:
        __tracebackhide__ = True
        # The server's own request ids are numbers, so ours are text.
        id = f"olympus-{next(self._ids)}"
        log.debug("calling %s as %s", method, id)
        self.send(id=id, method=method, params=params)

        def replied() -> Message | None:
            if id not in self._replies:
                self.raise_faults()
            return self._replies.pop(id, None)

        if not (reply := notifier.wait_until(replied, DEADLINE)):
            raise PackFault(f"Codex {self.version} did not answer {method} within {DEADLINE:g} s.")
        try:
            if "error" in reply:
                raise Refused(self.version, method, str(reply["error"]["message"]))
            return msgspec.convert(reply["result"], shape)
        except (msgspec.ValidationError, LookupError, TypeError) as error:
            raise self.unreadable(f"the reply to {method}", error) from None

    def pages(self, shape: type[T], method: str, /, **params: object) -> list[T]:
        found: list[T] = []
        while True:
            page = self.call(replies.Page[shape], method, **params)  # type: ignore[valid-type]
            found += page.data
            if not page.next_cursor or not page.data:
                return found
            params["cursor"] = page.next_cursor

    def only_one(self, found: list[T], method: str) -> T:
        """The entry of a reply that has one for each folder, when one folder was asked about."""
        if len(found) != 1:
            raise self.unreadable(f"the reply to {method}", ValueError(f"it has {len(found)} entries for one folder"))
        return found[0]

    def send(self, **message: object) -> None:
        assert self._process.stdin
        # If the server has gone, the next wait says so, with its last words.
        with self._writing, suppress(OSError, ValueError):
            self._process.stdin.write(f"{json.dumps(message)}\n".encode())
            self._process.stdin.flush()

    def raise_faults(self) -> None:
        """Raise if the server has ended, or has sent something that we could not read."""
        __tracebackhide__ = True
        if self._unread:
            raise self.unreadable("a message", self._unread)
        if self._ended.is_set():
            raise Exited(self.version, self._process.finish(_LAST_WORDS))

    def unreadable(self, what: str, error: Exception) -> HarnessError:
        return HarnessError(f"Cannot read {what} of Codex {self.version}: {error}")

    def stop(self) -> None:
        self._process.kill()

    def _initialize(self, home: Path) -> None:
        me = {"name": "pytest-olympus", "version": __version__}
        with waiting():
            reply = self.call(replies.Initialized, "initialize", clientInfo=me, capabilities={"experimentalApi": True})
        self._version = reply.user_agent.partition("/")[2].partition(" ")[0]
        if Path(reply.codex_home).resolve() != home.resolve():
            raise HarnessError(f"Codex {self.version} took {reply.codex_home} for its home, and not {home}.")
        self.send(method="initialized")

    def _read(self) -> None:
        assert self._process.stdout
        with suppress(OSError, ValueError):  # the pipe was closed by stop()
            for line in self._process.stdout:
                try:
                    message = msgspec.json.decode(line, type=Message)
                    _log_message(message)
                    if "method" in message:
                        self._listen(message)
                    else:
                        self._replies[message["id"]] = message
                except (msgspec.MsgspecError, LookupError, TypeError, AttributeError) as error:
                    log.debug("cannot read a message: %s", error)
                    self._unread = error
                notifier.notify()
        log.debug("the app server has closed its output")
        self._ended.set()
        notifier.notify()


def _log_message(message: Message) -> None:
    """Only names and ids are logged: the rest of a message may hold a secret from the pack's config."""
    if "method" not in message:
        log.debug("%s was %s", message.get("id"), "refused" if "error" in message else "answered")
    elif not message["method"].lower().endswith("delta"):
        thread = (message.get("params") or {}).get("threadId", "no thread")
        log.debug("%s %s (%s)", "waiting for our answer to" if "id" in message else "told", message["method"], thread)
