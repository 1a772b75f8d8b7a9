"""Gives a script the same meaning where OpenCode puts work in the background that the script waits for.

From 2.3 `subagent` returns at once, and later so does a command at its timeout. The model then keeps the caller's next
request until the work has reported, and answers it with `WAITING`, which brings the report in and uses up no step.

That waiting shows in exports and on screen, but not in the model's `requests` or the family. A child's last report is
its result. A command that moves to the background at its timeout is ended there, as 2.2.5 ends it.
"""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec

from pytest_olympus.opencode.driver import replies
from pytest_olympus.opencode.driver.client import Client, Refused
from pytest_olympus.opencode.traces.export import Export, Message, Metadata
from pytest_olympus.opencode.traces.session import unwrap
from pytest_olympus.runtimes.dialect import WentAway
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.traces.model import Answer, Family

log = logging.getLogger(__name__)

WAITING = "(pytest-olympus waits for background work)"

_REPORT_LAG = 10.0


@dataclass
class Progress:
    """What has become of the calls that a session's script waits for.

    `awaited` has the call's id for each child or command that has not reported, and `reports` each call's report.
    """

    awaited: dict[str, str] = field(default_factory=dict)
    commands: set[str] = field(default_factory=set)
    reports: dict[str, str] = field(default_factory=dict)
    _reported: set[str] = field(default_factory=set)
    _turn_is_over: bool = False
    _reported_again: bool = False

    @property
    def needs_no_step(self) -> bool:
        """Whether a request now is one that OpenCode would not make if the work ran in the foreground."""
        return bool(self.awaited) or (self._turn_is_over and self._reported_again)

    def read(self, message: Message, calls: set[str]) -> None:
        if message.type == "assistant":
            self._read_reply(message, calls)
        elif message.type in ("user", "synthetic"):
            self._read_input(message)

    def _read_reply(self, message: Message, calls: set[str]) -> None:
        if message.finish and all(part.text != WAITING for part in message.content):
            self._turn_is_over = message.finish != "tool-calls"
        for part in message.content:
            if not (part.state and part.state.metadata and part.state.in_background):
                continue
            work = part.state.metadata.shell or part.state.metadata.session or ""
            self._reported.discard(work)
            if work and part.id in calls:
                self.awaited[work] = part.id
                if part.state.metadata.shell:
                    self.commands.add(work)

    def _read_input(self, message: Message) -> None:
        work = _reporter(message.metadata)
        if work in self._reported:
            self._reported_again = True
            return
        self._turn_is_over = self._reported_again = False
        if work in self.awaited:
            self.reports[self.awaited.pop(work)] = unwrap(message.text)
            self._reported.add(work)


class Foreground:
    """`client` gives the service's current client. The methods are called on the model server's threads."""

    def __init__(self, client: Callable[[], Client]) -> None:
        self._client = client
        self._calls: dict[str, set[str]] = defaultdict(set)

    def expect(self, session: str, call: str) -> None:
        """Note a call that the script waits for, though OpenCode may not."""
        self._calls[session].add(call)

    def forget(self) -> None:
        """Wait for none of the calls so far, since their work is lost."""
        self._calls.clear()

    def progress(self, session: str) -> Progress:
        progress = Progress()
        if calls := self._calls.get(session):
            for message in self._export(session).messages or ():
                progress.read(message, calls)
        return progress

    def wait(self, session: str) -> None:
        """Block until each report lies in the session's inbox, or the session or the service is gone."""
        client = self._client()
        try:
            progress = self.progress(session)
            for command in progress.commands & progress.awaited.keys():
                self._end_command(session, command)
            _await_reports(client, session, set(progress.awaited))
        except WentAway:
            return
        except Refused as refusal:
            if refusal.status != 404:
                raise

    def _end_command(self, session: str, command: str) -> None:
        """OpenCode 2.2.5 ends a command at its timeout."""
        client = self._client()
        directory = client.data(replies.Session, "GET", f"/session/{session}").location.directory
        with suppress(Refused):  # it has just ended by itself
            client.send("DELETE", f"/shell/{command}", **{"location[directory]": directory})

    def _export(self, session: str) -> Export:
        return self._client().data(Export, "GET", f"/experimental/session/{session}/export")


def as_scripted(family: Family) -> Family:
    """Without our own waits. Every answer that is left is the script's, so none of them merely waits."""
    events = []
    for event in family.events:
        if isinstance(event, Answer):
            if event.text == WAITING:
                continue
            event.waiting = False
        events.append(event)
    return msgspec.structs.replace(family, events=events)


def _reporter(metadata: Metadata | None) -> str:
    """The child or the command that a message tells of. Its words differ from release to release, but not this."""
    return (metadata.child or metadata.shell or "") if metadata else ""


def _await_reports(client: Client, session: str, awaited: set[str]) -> None:
    """While a child runs this has no deadline: the test's own wait has one, and then the session is deleted."""
    was_over = False
    log.debug("%s waits for %s", session, sorted(awaited))
    while not notifier.wait_until(lambda: awaited <= _in_inbox(client, session), _REPORT_LAG):
        running = awaited & client.data(dict[str, object], "GET", "/session/active").keys()
        log.debug("%s still waits; running: %s", session, sorted(running))
        if was_over and not running:
            raise client.unreadable("background work", "it has ended, but its caller got no report of it")
        was_over = not running


def _in_inbox(client: Client, session: str) -> set[str]:
    items = client.data(list[replies.InboxItem], "GET", f"/session/{session}/inbox")
    return {_reporter(item.payload.metadata) for item in items}
