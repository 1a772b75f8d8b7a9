"""The scripted model: a script for each session, and a record of what each was asked."""

from __future__ import annotations

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from textwrap import shorten
from typing import TYPE_CHECKING

from pytest_olympus.errors import HarnessError, NotRun, OlympusError, PackFault
from pytest_olympus.runtimes.dialect import Child, Dialect, Item
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.request import Request, strings_in
from pytest_olympus.runtimes.steps import (
    DEADLINE,
    Action,
    ByName,
    Delegate,
    Error,
    Hold,
    Repeat,
    Step,
    Summary,
    Together,
    Usage,
    checked,
)

if TYPE_CHECKING:
    from pytest_olympus.traces.model import Family

_SHOWN = 40

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reply:
    items: Sequence[Item]
    input_tokens: int = 1
    output_tokens: int = 1


@dataclass
class _Exchange:
    request: Request
    answer: str = "(not answered yet)"


@dataclass
class _Script:
    """`child` is the delegation that it was written for; `session` is None until a session takes it."""

    steps: deque[Step] = field(default_factory=deque)
    session: str | None = None
    child: Child | None = None
    runtime: str = ""

    def take(self) -> Step | None:
        while len(self.steps) > 1 and isinstance(self.steps[0], Repeat):
            self.steps.popleft()
        if not self.steps:
            return None
        return self.steps[0].step if isinstance(self.steps[0], Repeat) else self.steps.popleft()


class LaunchedRun:
    """A root session that something else starts, such as a pack's own launcher."""

    def __init__(self, model: ScriptedModel, script: _Script) -> None:
        self._model, self._script = model, script

    def join(self, timeout: float = DEADLINE) -> Family:
        """Wait until the session has begun, and its whole family is complete and has used its scripts."""
        __tracebackhide__ = True
        session = notifier.wait_until(lambda: self._script.session, timeout)
        if not session:
            self._model.raise_faults()
            raise PackFault(f"No new root session asked the model for a reply within {timeout:g} s.")
        return self._model.joiners[self._script.runtime](session, timeout)


class ScriptedModel:
    """Plays the model's part in one test. An unscripted request or an unused step is a `PackFault`."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._exchanges: list[_Exchange] = []
        self._scripts: list[_Script] = []
        self._by_session: dict[str, _Script] = {}
        self._holds: list[tuple[str, Hold]] = []
        self._faults: list[OlympusError] = []
        self._closed = False
        self._named_calls: dict[str, dict[str, ByName]] = {}
        self._for_all_others: Step | None = None
        self.joiners: dict[str, Callable[[str, float], Family]] = {}
        """For each runtime's title, how to join a root session of its that a launcher started."""

    @property
    def requests(self) -> list[Request]:
        """Every request received, in order."""
        with self._lock:
            return [exchange.request for exchange in self._exchanges if not exchange.request.waiting]

    def requests_of(self, agent: str) -> list[Request]:
        return [request for request in self.requests if request.agent == agent]

    def script(self, session: str, *steps: Step) -> None:
        """Add steps to the script of a session."""
        with self._lock:
            if session not in self._by_session:
                self._by_session[session] = self._add(_Script(session=session))
            self._by_session[session].steps.extend(checked(*steps))

    def script_next_root(self, *steps: Step) -> LaunchedRun:
        """Script the next root session that has none, such as one that a pack's own launcher starts."""
        return LaunchedRun(self, self._add(_Script(deque(checked(*steps)))))

    def script_all_others(self, step: Step) -> None:
        """Answer each request of a session that has no script with `step`."""
        (self._for_all_others,) = checked(step)

    def script_next_child(self, parent: str, *steps: Step) -> None:
        """Script the next child of `parent` that no `delegate` step accounts for, such as a command's."""
        with self._lock:
            self._add(_Script(deque(checked(*steps)), child=Child(len(self._scripts), parent, None, "")))

    def children(self, parent: str) -> list[Child]:
        """The children that the script of `parent` has asked for, whether or not they came to be."""
        with self._lock:
            return [script.child for script in self._scripts if script.child and script.child.parent == parent]

    def held(self) -> set[str]:
        """The sessions that are waiting for a reply which the test has not released."""
        with self._lock:
            return {session for session, hold in self._holds if not hold.released}

    def raise_faults(self) -> None:
        """Raise what has gone wrong since the last call."""
        __tracebackhide__ = True
        with self._lock:
            faults, self._faults = self._faults, []
        if not faults:
            return
        # Once the harness has failed or given up, what goes wrong next says nothing about the pack.
        message = "\n".join([*dict.fromkeys(map(str, faults)), self.conversation()])
        if any(isinstance(fault, HarnessError) for fault in faults):
            raise HarnessError(message)
        for fault in faults:
            if isinstance(fault, NotRun):
                raise fault
        raise PackFault(message)

    def verify(self, sessions: Iterable[str] | None = None) -> None:
        """Raise for an unscripted request or an unused step, of these sessions and their children or of all."""
        __tracebackhide__ = True
        within = None if sessions is None else set(sessions)
        with self._lock:
            for script in self._scripts:
                unused = [step for step in script.steps if not isinstance(step, Repeat)]
                owner = script.session or (script.child and script.child.parent)
                if unused and (within is None or owner in within):
                    listed = ", ".join(shorten(repr(step), 100) for step in unused)
                    hint = " Does the test wait for it with join()?" if within is None else ""
                    self._faults.append(PackFault(f"{self._owner(script)} left steps unused: {listed}.{hint}"))
                    script.steps.clear()
        self.raise_faults()

    def conversation(self) -> str:
        """The latest requests and their answers, as a failure shows them."""
        with self._lock:
            lines = ["The conversation:" if self._exchanges else "The model received no request."]
            for number, exchange in list(enumerate(self._exchanges, 1))[-_SHOWN:]:
                request = exchange.request
                route = "/".join(filter(None, (request.model, request.effort)))
                lines.append(f"  {number}. {self._name(request.session)} on {route}, after: {_latest(request)}")
                lines.append(f"     -> {exchange.answer}")
            return "\n".join(lines)

    def close(self) -> None:
        """Refuse further requests and let every held one go."""
        with self._lock:
            self._closed = True
            self.joiners.clear()  # they refer back to this model, and would keep its requests in memory
            for _, hold in self._holds:
                hold.release()

    def report(self, fault: OlympusError) -> None:
        """Keep a fault from another thread for the test's next wait."""
        log.debug("fault: %s", fault)
        with self._lock:
            self._faults.append(fault)
        notifier.notify()

    def claims(self, request: Request) -> bool:
        """Whether the request is for this model, among several that play side by side."""
        with self._lock:
            for script in self._scripts:
                if script.session and script.session in (request.session, request.parent):
                    return True
                awaits_child = script.session is None and script.child and script.child.parent == request.parent
                if awaits_child and _fits(script.child, request, request.text):
                    return True
        return False

    def answer(self, request: Request, dialect: Dialect) -> Reply | Error:
        """The reply to one request. It blocks while the reply is held."""
        exchange = _Exchange(request)
        with self._lock:
            self._exchanges.append(exchange)
            script = self._by_session.get(request.session) or self._bind(request, dialect)
            log.debug("%s asks %s for a reply", self._name(request.session), request.model)
        notifier.notify()
        try:
            self._confirm_offered(request, dialect)
            if not request.compacting and (items := dialect.interject(request, self.children(request.session))):
                exchange.answer = "(waits for a child)"
                log.debug("%s waits for a child", request.session)
                return Reply(items)
            with self._lock:
                step = script.take() if script else self._for_all_others
            if step is None:
                exchange.answer = "NO STEP LEFT"
                wanted = "a compaction summary" if request.compacting else "a reply"
                raise PackFault(f"{self._name(request.session)} asked for {wanted}, but its script has no step left.")
            return self._play(step, exchange, dialect)
        except OlympusError as fault:
            self.report(fault)
            return Error(400, str(fault))

    def _confirm_offered(self, request: Request, dialect: Dialect) -> None:
        """A call of a misspelt tool does nothing, which must not pass for a guard that held."""
        for call_id, action in self._named_calls.pop(request.session, {}).items():
            result = request.result_of(call_id) or ""
            if dialect.says_not_offered(result):
                raise PackFault(
                    f"{self._name(request.session)} was not offered {action!r}: {shorten(result, 300)}\n"
                    "If the test expects that, put the step in even_if_not_offered()."
                )

    def _play(self, step: Step, exchange: _Exchange, dialect: Dialect) -> Reply | Error:
        request = exchange.request
        exchange.answer = shorten(repr(step), 200)
        log.debug("%s gets the step %s", request.session, type(step).__name__)
        if isinstance(step, Hold):
            with self._lock:
                self._holds.append((request.session, step))
                if self._closed:
                    step.release()
            log.debug("the reply to %s is held until the test releases it", request.session)
            step.keep(request)
            return Error(400, "the test has ended") if self._closed else self._play(step.step, exchange, dialect)
        if isinstance(step, Usage):
            reply = self._play(step.step, exchange, dialect)
            return reply if isinstance(reply, Error) else Reply(reply.items, step.input_tokens, step.output_tokens)
        if isinstance(step, Repeat):
            raise PackFault("repeat() must be the outermost part of a step.")
        if isinstance(step, Error):
            return step
        if callable(step):
            try:
                (chosen,) = checked(step(request))
            except Exception as problem:
                raise PackFault(f"A step of {self._name(request.session)} raised {problem!r}.") from problem
            return self._play(chosen, exchange, dialect)
        if request.compacting != isinstance(step, Summary):
            wanted = "a compaction summary" if request.compacting else "an ordinary reply"
            raise PackFault(f"{self._name(request.session)} asked for {wanted}, but its next step is {step!r}.")
        actions = step.actions if isinstance(step, Together) else [step]
        return Reply([self._item(action, request, dialect) for action in actions])

    def _item(self, action: Action, request: Request, dialect: Dialect) -> Item:
        if not isinstance(action, Delegate):
            item = dialect.item(action, request)
            if isinstance(action, ByName) and action.must_be_offered:
                self._named_calls.setdefault(request.session, {})[item.get("call_id", "")] = action
            return item
        with self._lock:
            number = len(self._scripts)
            prompt = action.prompt or f"Scripted task {number}."
            child = Child(number, request.session, action.agent, prompt, action.background)
            if action.again:
                earlier = [c for c in self.children(request.session) if c.agent == action.agent and c.session]
                if not earlier:
                    raise PackFault(f"{self._name(request.session)} has no child of {action.agent!r} to follow up.")
                child.number, child.session = earlier[-1].number, earlier[-1].session
                self.script(str(child.session), *action.steps)
                self._add(_Script(session=child.session, child=child))
            elif action.answered_by:
                self._add(_Script(session="", child=child))  # listed among the children, but no session can take it
                action.answered_by._add(_Script(deque(action.steps), child=child))
            else:
                self._add(_Script(deque(action.steps), child=child))
        return dialect.delegation(action, child, request)

    def _add(self, script: _Script) -> _Script:
        with self._lock:
            self._scripts.append(script)
        return script

    def _bind(self, request: Request, dialect: Dialect) -> _Script | None:
        """Find a new session's script. Its prompt is only needed this once, so compaction cannot lose it."""
        text = request.text
        free = [script for script in self._scripts if script.session is None and _fits(script.child, request, text)]
        # A refused delegation leaves an empty script behind, which must not capture a retry with the same prompt.
        script = max(free, key=lambda s: (len(s.child.prompt) if s.child else 0, bool(s.steps)), default=None)
        if script:
            script.runtime, script.session = dialect.title, request.session
            self._by_session[request.session] = script
            if script.child:
                script.child.session = request.session
                script.child.agent = script.child.agent or request.agent
        return script

    def _name(self, session: str) -> str:
        seen = [exchange.request for exchange in self._exchanges if exchange.request.session == session]
        agent = seen[-1].agent if seen else None
        return f"{agent} ({session})" if agent else f"Session {session}"

    def _owner(self, script: _Script) -> str:
        if script.session:
            return self._name(script.session)
        if script.child:
            return f"The child {script.child.agent or 'session'} of {self._name(script.child.parent)} never ran and"
        return "The next root session never ran and"


def _fits(child: Child | None, request: Request, text: str) -> bool:
    if child is None:
        return request.parent is None
    same_agent = None in (child.agent, request.agent) or child.agent == request.agent
    return child.parent == request.parent and same_agent and child.prompt in text


def _latest(request: Request) -> str:
    return repr(" ".join(strings_in(request.body.get("input", [])[-1:]))[:300])
