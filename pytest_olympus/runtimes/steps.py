"""What a script can tell the model to do. Each step answers one request, on either runtime."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeAlias

from pytest_olympus.errors import PackFault
from pytest_olympus.runtimes.request import Request

if TYPE_CHECKING:
    from pytest_olympus.runtimes.model import ScriptedModel

DEADLINE = 60.0
"""Seconds that any one wait on a runtime may take. It is shorter than a check's default time limit."""
PROMPT = "Follow the script."


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class Summary:
    text: str


@dataclass(frozen=True)
class Read:
    path: str


@dataclass(frozen=True)
class Write:
    path: str
    text: str

    @property
    def patch(self) -> str:
        """The write in the patch format that both runtimes offer to GPT models."""
        added = "".join(f"+{line}\n" for line in self.text.removesuffix("\n").split("\n"))
        return f"*** Begin Patch\n*** Add File: {self.path}\n{added}*** End Patch"


@dataclass(frozen=True)
class Shell:
    command: str
    arguments: Mapping[str, object]


@dataclass(frozen=True)
class Ask:
    question: str
    options: tuple[str, ...]


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Mapping[str, object]
    must_be_offered: bool = field(default=True, repr=False)


@dataclass(frozen=True)
class Skill:
    name: str
    must_be_offered: bool = field(default=True, repr=False)


@dataclass(frozen=True)
class Mcp:
    server: str
    tool: str
    arguments: Mapping[str, object]
    must_be_offered: bool = field(default=True, repr=False)


@dataclass(frozen=True)
class Delegate:
    """With `again`, the task goes to the caller's latest child of that agent instead of a new one.

    `answered_by` is the child's model, where that is not its caller's.
    """

    agent: str
    steps: tuple[Step, ...] = field(repr=False)
    prompt: str | None
    background: bool
    arguments: Mapping[str, object]
    again: bool = False
    answered_by: ScriptedModel | None = field(default=None, repr=False)


ByName: TypeAlias = Call | Skill | Mcp
"""The actions in which a test names what to call, and so could misspell it."""
Action: TypeAlias = Say | Summary | Read | Write | Shell | Ask | ByName | Delegate


@dataclass(frozen=True)
class Together:
    actions: tuple[Action, ...]


@dataclass(frozen=True)
class Error:
    status: int
    message: str


@dataclass(frozen=True)
class Usage:
    step: Step
    input_tokens: int
    output_tokens: int


@dataclass(frozen=True)
class Repeat:
    step: Step


class Hold:
    """A reply that the model keeps back until the test releases it."""

    def __init__(self, step: Step) -> None:
        self.step = step
        self._request: Request | None = None
        self._reached = threading.Event()
        self._released = threading.Event()

    def __repr__(self) -> str:
        return f"Hold({self.step!r})"

    def reached(self, timeout: float = DEADLINE) -> Request:
        """Wait until a session is waiting for this reply, and give its request."""
        __tracebackhide__ = True
        self._reached.wait(timeout)
        if self._request is None:
            raise PackFault(f"No session reached {self!r} within {timeout:g} s.")
        return self._request

    def release(self) -> None:
        """Let the reply go, now or whenever it is reached."""
        self._released.set()

    @property
    def released(self) -> bool:
        return self._released.is_set()

    def keep(self, request: Request) -> None:
        """Block the model's thread until the release."""
        self._request = request
        self._reached.set()
        self._released.wait()


Step: TypeAlias = "Action | Together | Error | Usage | Repeat | Hold | Callable[[Request], Step]"


def checked(*steps: Step) -> tuple[Step, ...]:
    """Refuse what is not a step where the script is written, since the model's thread has nobody to tell."""
    __tracebackhide__ = True
    for step in steps:
        if not (callable(step) or isinstance(step, Action | Together | Error | Usage | Repeat | Hold)):
            raise PackFault(f"{step!r} is not a step. Use say(TEXT) for a reply, or prompt=TEXT for a prompt.")
    return steps


def say(text: str) -> Say:
    """Reply with text. Alone, it ends the session's turn."""
    return Say(text)


def summary(text: str = "Earlier work is done.") -> Summary:
    """Answer a request to compact the conversation."""
    return Summary(text)


def read(path: str | os.PathLike[str]) -> Read:
    """Read a file."""
    return Read(os.fspath(path))


def write(path: str | os.PathLike[str], text: str = "scripted\n") -> Write:
    """Create a file, with whichever editing tool the runtime offers to the model."""
    return Write(os.fspath(path), text)


def shell(command: str, **arguments: object) -> Shell:
    """Run a shell command. `arguments` go to the runtime's own tool as they are."""
    return Shell(command, arguments)


def ask(question: str, *options: str) -> Ask:
    """Ask the user a question. The options are Yes and No unless given."""
    return Ask(question, options or ("Yes", "No"))


def call(tool: str, /, **arguments: object) -> Call:
    """Call any tool by the runtime's own name for it."""
    return Call(tool, arguments)


def skill(name: str) -> Skill:
    """Load a skill, as the runtime tells its model to."""
    return Skill(name)


def mcp(server: str, tool: str, /, **arguments: object) -> Mcp:
    """Call a tool of an MCP server, directly or inside a script, as the runtime offers it."""
    return Mcp(server, tool, arguments)


def even_if_not_offered(step: ByName) -> ByName:
    """Make a `call`, `skill` or `mcp` step although the runtime may not offer it, as when a rule takes it away."""
    if not isinstance(step, ByName):
        raise PackFault(f"even_if_not_offered() takes call(), skill() or mcp(), not {step!r}.")
    return replace(step, must_be_offered=False)


def delegate(
    agent: str, *steps: Step, prompt: str | None = None, background: bool = False, **arguments: object
) -> Delegate:
    """Give a task to a new child, which follows `steps`. With no steps, no child is expected."""
    return Delegate(agent, checked(*steps), prompt, background, arguments)


def follow_up(agent: str, *steps: Step, prompt: str | None = None, background: bool = False) -> Delegate:
    """Give another task to this session's latest child of `agent`, in the child's same session."""
    return Delegate(agent, checked(*steps), prompt, background, {}, again=True)


def together(*actions: Action) -> Together:
    """Several actions in one reply, which the runtime runs in parallel."""
    for action in actions:
        if not isinstance(action, Action):
            raise PackFault(f"together() takes text and tool calls, not {action!r}. Put that around together().")
    return Together(actions)


def hold(step: Step) -> Hold:
    """Keep `step` back until `.release()`. This makes a race repeatable."""
    return Hold(*checked(step))


def error(status: int = 400, message: str = "scripted failure") -> Error:
    """Fail the request with an HTTP status. A 400 fails the turn at once; a 500 may be retried."""
    return Error(status, message)


def usage(step: Step, *, input_tokens: int, output_tokens: int = 1) -> Usage:
    """Report token usage with `step`, for instance to fill the context window."""
    return Usage(checked(step)[0], input_tokens, output_tokens)


def repeat(step: Step) -> Repeat:
    """Answer any number of requests with `step`, none included, until later steps are given to the session."""
    return Repeat(*checked(step))
