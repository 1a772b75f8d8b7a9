"""A script for a real runtime, and what the Olympus pack's rules should make of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from pytest_olympus.pack.config.rules import Rules
from pytest_olympus.runtimes import Step, delegate, say, write
from pytest_olympus.runtimes.steps import Delegate
from pytest_olympus.traces.model import Family

DONE = say("Done.")
OK = say("STATUS: SUCCESS")


@dataclass(frozen=True)
class Scenario:
    """`play` takes the fixture of its runtime."""

    name: str
    about: str
    play: Callable[[Any], Family]
    findings: list[str] = field(default_factory=list)
    rules: Rules = field(default_factory=Rules)
    unconfirmed: bool = False
    runtime: Literal["opencode", "codex"] = "opencode"


def script(*steps: Step) -> Callable[[Any], Family]:
    """The root follows `steps` and answers, with no part for the user."""

    def play(runtime: Any) -> Family:
        family: Family = runtime.start(*steps, DONE).join()
        return family

    return play


def writer(path: str, task: str = "Make the change.") -> Delegate:
    """Kovan, granted the one path that it writes."""
    return delegate("kovan", write(path), OK, prompt=f"{task}\nscope: {path}")
