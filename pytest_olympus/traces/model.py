"""A session family: a root session, its descendants, and what each did, in one order.

What a source does not show is `None` or `"unknown"`, never a guess. Times are milliseconds since the epoch;
a recording counts them from its first event, and in an authored trace they only give the order.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Literal

import msgspec

from pytest_olympus.adapters import adapters

if TYPE_CHECKING:
    Origin = str
else:
    Origin = Literal[*(adapter.name for adapter in adapters()), "authored"]

Outcome = Literal["succeeded", "failed", "interrupted"]
State = Literal["succeeded", "failed", "interrupted", "unconfirmed", "inconsistent"]
Action = Literal["read", "edit", "shell", "web", "ask", "delegate", "coordinate", "other", "unknown"]
Decision = Literal["allowed", "denied", "pending", "approved", "rejected", "unknown"]
Execution = Literal["none", "running", "completed", "failed", "unknown"]

WRITING = ("edit", "shell", "other")
"""The actions that can change a file."""


class Settings(msgspec.Struct, omit_defaults=True, frozen=True):
    """What a member ran on. `agent` is given where a session can change it between turns."""

    agent: str | None = None
    model: str | None = None
    effort: str | None = None
    tier: str | None = None
    provider: str | None = None


class Usage(msgspec.Struct, omit_defaults=True, gc=False):
    """The tokens of one reply, input and output, cached or not. `at` is None for those that belong to no reply.

    `seconds` is how long a step of an authored trace took.
    """

    member: str
    at: int | None = None
    tokens: int | None = None
    seconds: float = 0


class Member(msgspec.Struct, omit_defaults=True):
    """One session. `model` and `effort` are those of its last turn, and `model` has no provider.

    The state is "unconfirmed" while its last turn has no recorded end, and "inconsistent" if the runtime
    meanwhile reports the outcome of an earlier turn. `entry` says whether an agent or a user's command began it.
    `settings` has each combination that it ran on, oldest first.
    """

    id: str
    agent: str | None
    state: State
    parent: str | None = None
    model: str | None = None
    effort: str | None = None
    entry: Literal["delegation", "command"] | None = None
    settings: list[Settings] = []

    @property
    def name(self) -> str:
        return self.agent or "?"


class Event(msgspec.Struct, tag_field="kind", tag=str.lower, omit_defaults=True, gc=False):
    """Something that happened in the session whose id is `member`."""

    member: str
    at: int


class Prompt(Event):
    """Input from the user, or a task from the parent. Only a child's text is kept."""

    text: str | None = None


class Delegation(msgspec.Struct, omit_defaults=True):
    """What a delegating call asked for, and the child that it reached.

    `history` is how many of the parent's turns the child inherits. `overrides` names the arguments that
    replace the role's own settings; it is `None` where the arguments are not shown.
    """

    agent: str | None = None
    child: str | None = None
    follow_up: bool = False
    typed: bool | None = True
    history: int | Literal["all"] | None = 0
    overrides: tuple[str, ...] | None = ()


class Call(Event):
    """An attempt to use a tool. The permission `decision` and the `execution` are separate facts.

    A decision is "allowed" or "denied" if the rules settled it, and "approved" or "rejected" if the user did.
    Success alone does not show that nobody was asked, so it leaves the decision "unknown".
    An execution of "none" is positive evidence that the tool did not run.
    `paths` are the files that it writes, relative to the project if they are inside it.
    `background` marks a command that was still running when its call returned.
    """

    id: str
    tool: str
    action: Action
    execution: Execution
    decision: Decision = "unknown"
    agent: str | None = None
    ended: int | None = None
    paths: tuple[str, ...] | None = None
    command: str | None = None
    background: bool = False
    delegation: Delegation | None = None
    error: str | None = None


class Answer(Event):
    """Text with which the agent meant to end its turn.

    `waiting` marks a turn that it ended to wait for work which the runtime, and not the agent, put in the background.
    """

    text: str | None = None
    waiting: bool = False


class End(Event):
    """The runtime ended the member's turn."""

    outcome: Outcome


class Result(Event):
    """A child's result, or the news that it failed, reached its parent."""

    child: str
    text: str | None = None
    failed: bool = False


class Exit(Event):
    """The background command of the call with the id `call` ended, and its owner was told."""

    call: str


AnyEvent = Prompt | Call | Answer | End | Result | Exit


class Family(msgspec.Struct, omit_defaults=True):
    """`members` holds the root and then its descendants, in start order.

    `gaps` are holes in the record itself, such as a missing or cut file. `doubts` are other reasons not to take
    the record as final. `project` is the folder in which the root ran.
    """

    runtime: Origin
    members: list[Member]
    events: list[AnyEvent]
    gaps: list[str] = []
    doubts: list[str] = []
    project: str = ""
    usage: list[Usage] = []

    @property
    def root(self) -> Member:
        return self.members[0]

    @property
    def children(self) -> list[Member]:
        """Every descendant of the root, in start order."""
        return self.members[1:]

    @property
    def route(self) -> list[str]:
        """The root's agent, then each child's, in start order. A follow-up adds nothing."""
        return [member.name for member in self.members]

    @property
    def calls(self) -> list[Call]:
        return [event for event in self.events if isinstance(event, Call)]

    @property
    def answer(self) -> str | None:
        """The text of the root's last answer."""
        answers = [event for event in self.events if isinstance(event, Answer) and event.member == self.root.id]
        return answers[-1].text if answers else None

    @property
    def unconfirmed(self) -> list[str]:
        """Why the family cannot be called complete; empty if it can."""
        names = {member.id: member.name for member in self.members}
        reasons = [
            *self.gaps,
            *self.doubts,
            *(f"{member.name} {_OPEN[member.state]}" for member in self.members if member.state in _OPEN),
            *(
                f"nothing shows whether a delegation by {names[call.member]} started a child"
                for call in self.calls
                if call.delegation and call.delegation.child is None and call.execution != "none"
            ),
        ]
        return list(dict.fromkeys(reasons))

    @property
    def complete(self) -> bool:
        return not self.unconfirmed

    def member(self, agent: str) -> Member:
        """The one member that runs as `agent`."""
        found = [member for member in self.members if member.agent == agent]
        if len(found) != 1:
            raise LookupError(f"{len(found)} members run as {agent!r}; the route is {', '.join(self.route)}")
        return found[0]


_OPEN = {
    "unconfirmed": "has a turn with no recorded end",
    "inconsistent": "was active after its recorded outcome, so it is neither failed nor complete",
}


def named_child(event: AnyEvent) -> str:
    """The id of the child that a delegation reached, or that a result came from. Empty if there is none."""
    if isinstance(event, Call) and event.delegation:
        return event.delegation.child or ""
    return event.child if isinstance(event, Result) else ""


def state_after(lane: Sequence[AnyEvent]) -> State:
    """The state that one member's own events prove."""
    last = next((event for event in reversed(lane) if not isinstance(event, Exit)), None)
    return last.outcome if isinstance(last, End) else "unconfirmed"


def interleave(lanes: Iterable[Sequence[AnyEvent]]) -> list[AnyEvent]:
    """One order for all members' events, which keeps each member's own order."""
    events: list[AnyEvent] = []
    times: list[int] = []
    for lane in lanes:
        events += lane
        times += accumulate((event.at for event in lane), max)
    return [events[index] for index in sorted(range(len(events)), key=times.__getitem__)]
