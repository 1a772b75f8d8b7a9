"""A root session of real OpenCode, and its family."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pytest_olympus.errors import InputError, PackFault
from pytest_olympus.opencode.driver import replies
from pytest_olympus.opencode.driver.client import Refused
from pytest_olympus.opencode.driver.foreground import as_scripted
from pytest_olympus.opencode.driver.location import Location
from pytest_olympus.opencode.traces.read import read_exports
from pytest_olympus.opencode.traces.session import UNREADABLE
from pytest_olympus.runtimes.model import ScriptedModel
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.run import AnswerAsk, PendingAsk, PendingQuestion, Run
from pytest_olympus.runtimes.server import ForwardingModel
from pytest_olympus.runtimes.steps import PROMPT, Step
from pytest_olympus.traces.model import Family
from pytest_olympus.traces.observed import add_asks

_EVENT_LAG = 2.0


class NoLongerPending(PackFault):
    """It has had its answer. OpenCode also settles a session's other requests when one is rejected."""


def _send_answer(location: Location, method: str, path: str, body: object = None) -> None:
    __tracebackhide__ = True
    try:
        location.client.send(method, path, body)
    except Refused as refusal:
        if refusal.status != 404:
            raise
        raise NoLongerPending("OpenCode is no longer waiting for this answer.") from None


@dataclass(frozen=True, kw_only=True)
class OpenCodeAsk(PendingAsk):
    location: Location = field(repr=False)

    def approve(self, *, always: bool = False) -> None:
        self._reply(decision="always" if always else "once")

    def reject(self, message: str | None = None) -> None:
        """With a message the session goes on. Without one OpenCode stops it, so it needs no further step."""
        self._reply(decision="reject", **({"message": message} if message else {}))

    def _reply(self, **body: str) -> None:
        _send_answer(self.location, "POST", f"/session/{self.session}/permission/{self.id}/reply", body)


@dataclass(frozen=True, kw_only=True)
class OpenCodeQuestion(PendingQuestion):
    location: Location = field(repr=False)
    fields: Sequence[replies.Field] = field(repr=False)

    def answer_each(self, choices: Mapping[str, str]) -> None:
        answers: dict[str, object] = {}
        for asked in self.fields:
            if asked.description in choices:
                choice = choices[asked.description]
                answers[asked.key] = [choice] if asked.type == "multiselect" else choice
        _send_answer(self.location, "POST", f"/session/{self.session}/form/{self.id}/reply", {"answer": answers})

    def cancel(self) -> None:
        """OpenCode then stops the session, so it needs no further step."""
        _send_answer(self.location, "DELETE", f"/session/{self.session}/form/{self.id}")


class OpenCodeRun(Run):
    _last_read: Family
    in_company = False
    """Whether the families of other models are at work in the same folder."""

    def __init__(
        self, location: Location, session: str, model: ScriptedModel, joined: Callable[[Family], None]
    ) -> None:
        super().__init__(session, model, joined)
        self.location = location

    def expect(self, *steps: Step, child: Sequence[Step] = ()) -> None:
        """Add `steps` to the root's script, and script its next child that no delegation starts, without prompting."""
        self.model.script(self.session, *steps)
        if child:
            self.model.script_next_child(self.session, *child)

    def prompt(self, *steps: Step, prompt: str = PROMPT) -> OpenCodeRun:
        """Prompt the root session, which then follows `steps`."""
        self.expect(*steps)
        self.location.client.send("POST", f"/session/{self.session}/prompt", {"text": prompt})
        return self

    def command(self, name: str, *steps: Step, arguments: str = "", child: Sequence[Step] = ()) -> OpenCodeRun:
        """Run a slash command. The root follows `steps`; the command's subagent, if it has one, follows `child`."""
        __tracebackhide__ = True
        self.expect(*steps, child=child)
        try:
            self.location.client.send("POST", f"/session/{self.session}/command", {"name": name, "text": arguments})
        except Refused as refusal:
            if refusal.status != 500 and "CommandNotFound" not in refusal.text:
                raise
            raise PackFault(f"OpenCode could not run /{name}: {refusal.text or refusal.status}") from None
        return self

    def compact(self, *steps: Step, session: str | None = None) -> OpenCodeRun:
        """Compact the root, or another member, at its next step boundary.

        A session that is at work needs `summary()` at that place in its script. For an idle one, give it here.
        """
        session = session or self.session
        self.model.script(session, *steps)
        self.location.client.send("POST", f"/session/{session}/compact", {})
        return self

    def running(self) -> set[str]:
        """The members that are at work now. One that waits for the user, or for a held reply, is among them."""
        return self._active() & self.members().keys()

    def wait_idle(self, session: str | None = None) -> OpenCodeRun:
        """Wait until the root alone, or another member, is idle. Its family may still be at work."""
        self.location.client.send("POST", f"/experimental/session/{session or self.session}/wait")
        self.model.raise_faults()
        return self

    def delete(self) -> None:
        """Stop the family, and remove it from the service."""
        try:
            self.location.client.send("DELETE", f"/session/{self.session}")
        except Refused as refusal:
            if refusal.status != 404:
                raise

    def exports(self) -> list[Any]:
        """Each member's export, root first, as OpenCode gives it."""
        return [self._export(session) for session in self._sessions()]

    def asks(self) -> list[OpenCodeAsk]:
        pending = self.location.get(list[replies.Permission], "/permission/request")
        return self._own(pending, self.members() if pending else {})

    def _own(self, pending: Iterable[replies.Permission], agents: Mapping[str, str | None]) -> list[OpenCodeAsk]:
        return [
            OpenCodeAsk(
                id=ask.id,
                session=ask.session_id,
                agent=agents[ask.session_id],
                action=ask.action,
                resources=tuple(ask.resources),
                location=self.location,
            )
            for ask in pending
            if ask.session_id in agents
        ]

    def questions(self) -> list[OpenCodeQuestion]:
        pending = self.location.get(list[replies.Form], "/form")
        agents = self.members() if pending else {}
        return [
            OpenCodeQuestion(
                id=form.id,
                session=form.session_id,
                agent=agents[form.session_id],
                text=form.fields[0].description,
                texts=tuple(asked.description for asked in form.fields),
                options=tuple(option.label for option in form.fields[0].options),
                fields=form.fields,
                location=self.location,
            )
            for form in pending
            if form.session_id in agents
        ]

    def members(self) -> dict[str, str | None]:
        seen = {request.session: request.agent for request in self.model.requests}
        return {session: seen.get(session, agent) for session, agent in self._sessions().items()}

    def busy(self) -> bool:
        if not self.location.service.alive:  # no event says that its work has ended, but the next call fails
            return False
        known = {self.session, *(child.session for child in self.model.children(self.session))}
        return not known.isdisjoint(self.location.service.working.copy()) or bool(known & self._active())

    def _answer_asks(self, answer: AnswerAsk) -> None:
        service = self.location.service
        working = service.working.copy()
        announced = [ask for ask in service.asking.copy().values() if ask.session_id in working]
        if not announced:
            return
        for ask in self._new_among(announced) if self.in_company else self.asks():
            with suppress(NoLongerPending):
                answer(ask)

    def _new_among(self, announced: Iterable[replies.Permission]) -> list[OpenCodeAsk]:
        """This family's, once each. It takes no call, since every family looks whenever any of them asks."""
        agents = {request.session: request.agent for request in self.model.requests}
        new = self._own([ask for ask in announced if ask.id not in self._given], agents)
        self._given.update(ask.id for ask in new)
        return new

    def unconfirmed(self) -> dict[str, str]:
        # Work moves from an inbox, to a running session, to the record. Read in that order, none is missed.
        sessions = self._sessions()
        queued = [s for s in sessions if self.location.client.data(list[object], "GET", f"/session/{s}/inbox")]
        reasons = dict.fromkeys(queued, "has input that it has not read")
        if running := self._active() & sessions.keys():
            reasons |= dict.fromkeys(sorted(running), "is still running")
            reasons |= {ask.session: f"waits for permission to {ask.action} {ask.resources}" for ask in self.asks()}
            reasons |= {asked.session: f"waits for an answer to {asked.text!r}" for asked in self.questions()}
        if reasons:
            return reasons
        family = self._last_read = self._read(sessions)
        open_turns = [member.id for member in family.members if member.state in ("unconfirmed", "inconsistent")]
        if open_turns:
            return dict.fromkeys(open_turns, "is not running, but its last turn has no recorded end")
        return {self.session: f"is idle, but {'; '.join(family.unconfirmed)}"} if family.unconfirmed else {}

    def family(self) -> Family:
        return self._with_asks(self._read(self._sessions()))

    def _confirmed_family(self) -> Family:
        return self._with_asks(self._last_read)

    def _with_asks(self, family: Family) -> Family:
        members = {member.id for member in family.members}
        recorded = self.location.service.asks

        def undecided() -> set[str]:
            return {id for id, ask in recorded.copy().items() if ask.member in members and ask.decision == "pending"}

        if undecided():
            pending = {ask.id for ask in self.asks()}
            notifier.wait_until(lambda: undecided() <= pending, _EVENT_LAG)
        return add_asks(family, [ask for ask in recorded.copy().values() if ask.member in members])

    def _export(self, session: str) -> object:
        return self.location.client.data(object, "GET", f"/experimental/session/{session}/export")

    def _read(self, sessions: Iterable[str]) -> Family:
        try:
            family = read_exports([self._export(session) for session in sessions])
        except InputError as error:
            raise self.location.client.unreadable("a session's export", error) from None
        for gap in family.gaps:
            if UNREADABLE in gap:
                raise self.location.client.unreadable("a session's export", gap)
        return family if isinstance(self.model, ForwardingModel) else as_scripted(family)

    def _active(self) -> set[str]:
        return set(self.location.client.data(dict[str, object], "GET", "/session/active"))

    def _sessions(self) -> dict[str, str | None]:
        found: dict[str, str | None] = {self.session: None}
        parents = [self.session]
        for parent in parents:
            for child in self.location.client.pages(replies.Session, "/session", parentID=parent, order="asc"):
                found[child.id] = child.agent
                parents.append(child.id)
        return found


class BranchRun(OpenCodeRun):
    """A child of a shared root session, and all below it, as a family of its own."""

    def busy(self) -> bool:
        """Only by the events: if they lag, calls from every branch would make them lag more."""
        service = self.location.service
        return service.alive and (self.session in service.working or self.session not in service.rested)

    def _export(self, session: str) -> object:
        export: Any = super()._export(session)
        if session == self.session:
            export["info"].pop("parentID", None)
        return export
