"""A root thread of real Codex, and its family."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pytest_olympus.codex.driver import replies
from pytest_olympus.codex.driver.client import Client
from pytest_olympus.codex.driver.events import COMMAND_ASK, EDIT_ASK, MCP_ASK, QUESTION, Prompt
from pytest_olympus.codex.driver.hooks import HookOutcome, outcome_of
from pytest_olympus.codex.driver.service import CodexService
from pytest_olympus.codex.reader.subjects import is_external
from pytest_olympus.codex.traces.read import read_rollouts
from pytest_olympus.errors import HarnessError, InputError, OlympusError, PackFault
from pytest_olympus.runtimes.model import ScriptedModel
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.request import Request
from pytest_olympus.runtimes.run import PendingAsk, PendingQuestion, Run
from pytest_olympus.runtimes.steps import DEADLINE, PROMPT, Step
from pytest_olympus.traces.model import Family
from pytest_olympus.traces.observed import Ask, add_asks, name_root

_IDLE = "is idle, but "
_ASKED_ACTIONS = {COMMAND_ASK: "shell", EDIT_ASK: "edit", MCP_ASK: "mcp"}


def _reply(client: Client, prompt: Prompt, **result: object) -> None:
    __tracebackhide__ = True
    if not prompt.open:
        raise PackFault("Codex is no longer waiting for this answer.")
    prompt.open = False
    client.send(id=prompt.id, result=result)


@dataclass(frozen=True, kw_only=True)
class CodexAsk(PendingAsk):
    """`action` is "shell", "edit" or "mcp"."""

    client: Client = field(repr=False)
    prompt: Prompt = field(repr=False)

    def approve(self, *, always: bool = False) -> None:
        if self.action == "mcp":
            _reply(self.client, self.prompt, action="accept", _meta={"persist": "session"} if always else None)
        else:
            _reply(self.client, self.prompt, decision="acceptForSession" if always else "accept")
        self.prompt.decision = "approved"

    def reject(self, message: str | None = None) -> None:
        """The session goes on, so it needs a further step. Codex has no way to pass on a message."""
        self._refuse("decline")

    def cancel(self) -> None:
        """Refuse it and stop the session's turn, which then needs no further step. After an MCP call it goes on."""
        self._refuse("cancel")

    def _refuse(self, how: str) -> None:
        _reply(self.client, self.prompt, **{"action" if self.action == "mcp" else "decision": how})
        self.prompt.decision = "rejected"


@dataclass(frozen=True, kw_only=True)
class CodexQuestion(PendingQuestion):
    client: Client = field(repr=False)
    prompt: Prompt = field(repr=False)

    def answer_each(self, choices: Mapping[str, str]) -> None:
        answers = {}
        for asked in self.prompt.params.questions:
            if asked.question in choices:
                answers[asked.id] = {"answers": [choices[asked.question]]}
        _reply(self.client, self.prompt, answers=answers)

    def cancel(self) -> None:
        """The session goes on without an answer, so it needs a further step."""
        _reply(self.client, self.prompt, answers={})


class CodexRun(Run):
    """`settings` is what Codex says that the root thread runs with."""

    _last_read: Family
    _only_child: str | None = None

    def __init__(
        self, service: CodexService, settings: replies.Settings, model: ScriptedModel, joined: Callable[[Family], None]
    ) -> None:
        super().__init__(settings.thread.id, model, joined)
        self.service, self.settings = service, settings
        self._threads = service.events.threads

    def prompt(self, *steps: Step, prompt: str = PROMPT, attach: Sequence[Mapping[str, str]] = ()) -> CodexRun:
        """Prompt the root, which then follows `steps`. `attach` holds further input items, such as a skill."""
        self.model.script(self.session, *steps)
        given = [{"type": "text", "text": prompt}, *attach]
        turn = self.service.client.call(replies.TurnStarted, "turn/start", threadId=self.session, input=given).turn
        self._threads[self.session].turns.setdefault(turn.id, "inProgress")
        return self

    def compact(self, *steps: Step) -> CodexRun:
        """Compact the root, which must be idle. It follows `steps`, such as `summary()`."""
        self.model.script(self.session, *steps)
        turns = self._threads[self.session].turns
        before = len(turns)
        self.service.client.call(object, "thread/compact/start", threadId=self.session)
        if not notifier.wait_until(lambda: len(turns) > before, DEADLINE):
            raise HarnessError(f"Codex {self.service.client.version} began no compaction within {DEADLINE:g} s.")
        return self

    def await_mcp(self) -> None:
        """Wait until each MCP server is up, or has failed. Codex's first turn would go without those still starting."""
        config = self.service.installed.config
        names = list(config.enabled("mcp_servers"))
        if self.service.external != "run":
            names = [name for name in names if not is_external(config.get("mcp_servers", name))]
        notifier.wait_until(lambda: all(map(self.service.events.has_settled, names)), DEADLINE)

    def end(self) -> None:
        """End the session, which fires its SessionEnd hooks. Its family can no longer be read."""
        self.service.client.call(object, "thread/archive", threadId=self.session)
        notifier.wait_until(lambda: self._threads[self.session].is_archived, DEADLINE)

    def wait_idle(self) -> CodexRun:
        """Wait until the root alone is idle. Its family may still be at work."""
        __tracebackhide__ = True
        if not notifier.wait_until(lambda: not self.busy() or self.session not in self.running(), DEADLINE):
            raise self._fault(f"The root was not idle after {DEADLINE:g} s.", self.unconfirmed())
        self.model.raise_faults()
        return self

    def running(self) -> set[str]:
        """The members that are at work now. One that waits for the user, or for a held reply, is among them."""
        return {session for session in self._sessions() if self._threads[session].status in (None, "inProgress")}

    def settings_of(self, session: str) -> replies.Settings:
        """What Codex says that a member runs with."""
        return self.service.client.call(replies.Settings, "thread/resume", threadId=session, excludeTurns=True)

    def first_request(self, session: str) -> Request | None:
        return next((request for request in self.model.requests if request.session == session), None)

    def announced(self) -> list[str]:
        """The root's own children, by the app server's account."""
        return list(self._threads[self.session].children)

    def refusals(self) -> list[str]:
        """Codex's words for each delegation of the family that it refused."""
        tasks = (task for session in self._sessions() for task in self.service.dialect.tasks.of(session))
        return [task.refusal for task in tasks if task.refusal]

    def errors(self) -> list[str]:
        """Codex's words for each turn of the family that failed."""
        return [words for session in self._sessions() for words in self._threads[session].errors.copy()]

    def hook_outcomes(self) -> list[HookOutcome]:
        """How each run of a hook has ended so far: the root's in order, and then each child's."""
        listed = self.service.hooks()
        outcomes = []
        for session in self._sessions():
            outcomes += [outcome_of(session, run, listed) for run in self._threads[session].hook_runs.copy()]
        return outcomes

    def asks(self) -> list[CodexAsk]:
        return [
            CodexAsk(
                id=str(prompt.id),
                session=session,
                agent=self.members()[session],
                action=_ASKED_ACTIONS[prompt.method],
                resources=self._resources(session, prompt),
                client=self.service.client,
                prompt=prompt,
            )
            for session, prompt in self._prompts()
            if prompt.open and prompt.method != QUESTION
        ]

    def questions(self) -> list[CodexQuestion]:
        return [
            CodexQuestion(
                id=str(prompt.id),
                session=session,
                agent=self.members()[session],
                text=prompt.params.questions[0].question,
                texts=tuple(asked.question for asked in prompt.params.questions),
                options=tuple(option.label for option in prompt.params.questions[0].options or ()),
                client=self.service.client,
                prompt=prompt,
            )
            for session, prompt in self._prompts()
            if prompt.open and prompt.method == QUESTION
        ]

    def members(self) -> dict[str, str | None]:
        seen = {request.session: request.agent for request in self.model.requests}
        return {session: seen.get(session) for session in self._sessions()} | {self.session: self.service.root}

    def busy(self) -> bool:
        __tracebackhide__ = True
        client = self.service.client
        client.raise_faults()
        for session in self._sessions():
            if unanswerable := self._threads[session].unanswerable:
                method = unanswerable[0]
                raise HarnessError(f"Codex {client.version} waits for an answer to {method}, which we cannot give.")
        return bool(self.running())

    def unconfirmed(self) -> dict[str, str]:
        tasks = (task for session in self._sessions() for task in self.service.dialect.tasks.of(session))
        unheard = [task.session for task in tasks if task.again and not (task.heard or task.refusal)]
        reasons = dict.fromkeys(filter(None, unheard), "has a follow-up that it has not read")
        reasons |= dict.fromkeys(sorted(self.running()), "is still running")
        reasons |= {ask.session: f"waits for permission to {ask.action} {ask.resources}" for ask in self.asks()}
        reasons |= {asked.session: f"waits for an answer to {asked.text!r}" for asked in self.questions()}
        if reasons:
            return reasons
        family = self._last_read = self.family()
        states = {member.id: member.state for member in family.members}
        if behind := [id for id in self._sessions() if states.get(id, "unconfirmed") == "unconfirmed"]:
            return dict.fromkeys(behind, f"{_IDLE}its rollout has no end of its last turn")
        return {self.session: f"{_IDLE}{'; '.join(family.unconfirmed)}"} if family.unconfirmed else {}

    def family(self) -> Family:
        try:
            family = read_rollouts(self.service.sessions, self.session, any_version=True, only_child=self._only_child)
        except InputError as error:
            raise self.service.client.unreadable("a rollout", error) from None
        asks = [
            Ask(session, prompt.params.item_id, prompt.decision, prompt.params.started_at_ms)
            for session, prompt in self._prompts()
            if prompt.method != QUESTION
        ]
        return add_asks(name_root(family, self.service.root), asks)

    def _confirmed_family(self) -> Family:
        return self._last_read

    def _fault(self, headline: str, unconfirmed: Mapping[str, str]) -> OlympusError:
        """If Codex says that the family is done and its rollouts do not, it is our reading of them that fails."""
        fault = super()._fault(headline, unconfirmed)
        if unconfirmed and all(reason.startswith(_IDLE) for reason in unconfirmed.values()):
            return self.service.client.unreadable("the rollouts", fault)
        return fault

    def _sessions(self) -> list[str]:
        found = [self.session]
        for session in found:
            found += [child for child in self._threads[session].children.copy() if child not in found]
        return found

    def _prompts(self) -> Iterator[tuple[str, Prompt]]:
        return ((session, prompt) for session in self._sessions() for prompt in list(self._threads[session].prompts))

    def _resources(self, session: str, prompt: Prompt) -> tuple[str, ...]:
        if prompt.method != EDIT_ASK:
            return (prompt.params.command or "",)
        top, paths = self.service.directory, map(Path, self._threads[session].edits.get(prompt.params.item_id, ()))
        return tuple((path.relative_to(top) if path.is_relative_to(top) else path).as_posix() for path in paths)


class BranchRun(CodexRun):
    """A shared root and one of its children, as a family of their own. `model` answers that child alone."""

    def __init__(self, root: CodexRun, child: str, model: ScriptedModel, joined: Callable[[Family], None]) -> None:
        super().__init__(root.service, root.settings, model, joined)
        self._root, self._only_child = root, child

    def first_request(self, session: str) -> Request | None:
        return super().first_request(session) or self._root.first_request(session)

    def announced(self) -> list[str]:
        return [child for child in super().announced() if child == self._only_child]

    def _sessions(self) -> list[str]:
        return [self.session, str(self._only_child)]
