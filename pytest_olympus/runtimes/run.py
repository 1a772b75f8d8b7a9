"""A root session and its family while they run. A driver says what its runtime shows; the waiting is done here."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self, TypeVar

from pytest_olympus.errors import OlympusError, PackFault
from pytest_olympus.runtimes.model import ScriptedModel
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.steps import DEADLINE, PROMPT, Step
from pytest_olympus.traces.observed import add_tiers

if TYPE_CHECKING:
    from pytest_olympus.traces.model import Family


@dataclass(frozen=True, kw_only=True)
class Pending:
    """Something that a session has put to the user, and is waiting on."""

    id: str
    session: str
    agent: str | None


@dataclass(frozen=True, kw_only=True)
class PendingAsk(Pending, ABC):
    """The runtime's own request for permission."""

    action: str
    resources: tuple[str, ...]

    @abstractmethod
    def approve(self, *, always: bool = False) -> None:
        """Allow it this once, or with `always` for the rest of the test."""

    @abstractmethod
    def reject(self, message: str | None = None) -> None:
        """Refuse it."""


@dataclass(frozen=True, kw_only=True)
class PendingQuestion(Pending, ABC):
    """A question that an agent asked with the runtime's question tool. Of several at once, `text` is the first."""

    text: str
    texts: tuple[str, ...]
    options: tuple[str, ...]

    def answer(self, choice: str) -> None:
        """Reply with an option's label."""
        __tracebackhide__ = True
        self.answer_each({self.text: choice})

    @abstractmethod
    def answer_each(self, choices: Mapping[str, str]) -> None:
        """Reply to those of `texts` that `choices` has."""

    @abstractmethod
    def cancel(self) -> None:
        """Dismiss it unanswered."""


P = TypeVar("P", bound=Pending)
AnswerAsk = Callable[[PendingAsk], None]


class Run(ABC):
    """`joined` is given each family that `join` returns. A driver calls `notifier.notify()` on the runtime's events."""

    def __init__(self, session: str, model: ScriptedModel, joined: Callable[[Family], None]) -> None:
        self.session, self.model, self._joined = session, model, joined
        self._given: set[str] = set()
        self._answer: AnswerAsk | None = None

    @abstractmethod
    def prompt(self, *steps: Step, prompt: str = PROMPT) -> Self:
        """Prompt the root session, which then follows `steps`."""

    @abstractmethod
    def running(self) -> set[str]:
        """The members that are at work now. One that waits for the user, or for a held reply, is among them."""

    @abstractmethod
    def wait_idle(self) -> Self:
        """Wait until the root alone is idle. Its family may still be at work."""

    @abstractmethod
    def asks(self) -> Sequence[PendingAsk]:
        """The family's requests for permission that are pending now."""

    @abstractmethod
    def questions(self) -> Sequence[PendingQuestion]:
        """The family's questions that are pending now."""

    @abstractmethod
    def members(self) -> Mapping[str, str | None]:
        """The family's sessions so far, root first, each with its agent."""

    @abstractmethod
    def unconfirmed(self) -> Mapping[str, str]:
        """For each member that is not known to be complete, the reason, such as "is still running"."""

    @abstractmethod
    def family(self) -> Family:
        """The family as it stands, complete or not."""

    def busy(self) -> bool:
        """A cheap test that spares `unconfirmed` while the family is plainly at work."""
        return False

    def answering(self, answer: AnswerAsk) -> Self:
        """Give every request for permission to `answer` while a wait lasts."""
        self._answer = answer
        return self

    def next_ask(self, timeout: float = DEADLINE) -> PendingAsk:
        """Wait for a request for permission, from any member, that this method has not yet given."""
        __tracebackhide__ = True
        return self._next(self.asks, "asked for permission", timeout)

    def next_question(self, timeout: float = DEADLINE) -> PendingQuestion:
        """Wait for a question, from any member, that this method has not yet given."""
        __tracebackhide__ = True
        return self._next(self.questions, "asked a question", timeout)

    def join(self, timeout: float = DEADLINE) -> Family:
        """Wait until the whole family is complete and has used its scripts."""
        __tracebackhide__ = True
        if not notifier.wait_until(self._complete, timeout) and (unconfirmed := self.unconfirmed()):
            raise self._fault(f"The family was not complete after {timeout:g} s.", unconfirmed)
        self.model.raise_faults()
        family = add_tiers(self._confirmed_family(), self.model.requests)
        self._joined(family)
        self.model.verify(member.id for member in family.members)
        return family

    def _confirmed_family(self) -> Family:
        """The family that `unconfirmed` has just found complete. A driver that read it there need not read it again."""
        return self.family()

    def _answer_asks(self, answer: AnswerAsk) -> None:
        for ask in self.asks():
            answer(ask)

    def _complete(self) -> bool:
        __tracebackhide__ = True
        if self._answer:
            self._answer_asks(self._answer)
        self.model.raise_faults()
        return not self.busy() and not self.unconfirmed()

    def _next(self, pending: Callable[[], Sequence[P]], what: str, timeout: float) -> P:
        __tracebackhide__ = True

        def fresh() -> P | None:
            __tracebackhide__ = True
            found = next((item for item in pending() if item.id not in self._given), None)
            if found is None and self._complete():
                self.model.raise_faults()
                raise self._fault(f"The family is complete, and nobody {what}.", {})
            return found

        if (item := notifier.wait_until(fresh, timeout)) is None:
            raise self._fault(f"Nobody {what} within {timeout:g} s.", self.unconfirmed())
        self._given.add(item.id)
        return item

    def _fault(self, headline: str, unconfirmed: Mapping[str, str]) -> OlympusError:
        agents, held = self.members(), self.model.held()
        lines = [
            f"  {agents.get(session) or 'session'} ({session}) is unconfirmed: it {reason}"
            + (", and its reply is held" if session in held else "")
            for session, reason in unconfirmed.items()
        ]
        return PackFault("\n".join([headline, *lines, self.model.conversation()]))
