"""A script for a real runtime, and what the Olympus pack's rules should make of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from pytest_olympus.pack.config.rules import Rules, overlay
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

    @property
    def stored_rules(self) -> Rules:
        """A recording that is not about models must not fail once a role gets another model."""
        if self.name.startswith("models/") or any(code.startswith("ran-on-") for code in self.findings):
            return self.rules
        return overlay(self.rules, Rules(models=False))


def script(*steps: Step) -> Callable[[Any], Family]:
    """The root follows `steps` and answers, with no part for the user."""

    def play(runtime: Any) -> Family:
        family: Family = runtime.start(*steps, DONE).join()
        return family

    return play


def writer(path: str, task: str = "Make the change.") -> Delegate:
    """Kovan, granted the one path that it writes."""
    return delegate("kovan", write(path), OK, prompt=f"{task}\nscope: {path}")
