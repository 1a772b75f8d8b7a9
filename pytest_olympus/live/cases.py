"""A live case: what is asked, and what must hold in how many trials."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Annotated

import msgspec

from pytest_olympus.adapters import adapter_for, adapters
from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import did_you_mean, load_yaml
from pytest_olympus.formats.lines import Lines, line_of
from pytest_olympus.pack.config.rules import Rules
from pytest_olympus.pack.config.section import Argv, Seconds, Section, Text, listed
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.model import Pack
from pytest_olympus.traces.corpus import case_files

MOST_TRIALS = 100

TrialCount = Annotated[int, msgspec.Meta(ge=1, le=MOST_TRIALS)]


class Case(Section):
    """With `command`, `prompt` is its arguments. `then` must succeed in the project once the family has ended.

    `approve` has globs of resources for each action, and `answers` has an answer for each glob of a question.
    """

    prompt: str = ""
    about: str | None = None
    runtime: Text | None = None
    agent: Text | None = None
    command: Text | None = None
    files: dict[str, str] = {}
    approve: dict[str, list[Text] | Text] = {}
    answers: dict[str, Text] = {}
    trials: TrialCount = 3
    at_least: TrialCount | None = None
    rules: Rules = msgspec.field(default_factory=Rules)
    skills: list[Text] | None = None
    then: Argv | None = None
    timeout: Seconds = 600
    max_calls: Annotated[int, msgspec.Meta(ge=0)] = 100

    def __post_init__(self) -> None:
        if not (self.prompt.strip() or self.command):
            raise ValueError("a case needs a `prompt` or a `command`")
        if self.needed > self.trials:
            raise ValueError(f"`at_least` is {self.at_least}, but there are only {self.trials} `trials`")
        for name in self.files:
            path = PureWindowsPath(name)  # it knows both kinds of separator and of root
            if path.anchor or not path.parts or {"..", ".git"} & {part.lower() for part in path.parts} or "\0" in name:
                raise ValueError(f"`files` has {name!r}, which is no path inside the project")
            if any(parent.as_posix() in self.files for parent in path.parents):
                raise ValueError(f"`files` has {name!r}, and also a file in the place of its folder")

    @property
    def needed(self) -> int:
        return self.at_least or self.trials


@dataclass(frozen=True)
class NamedCase:
    """`file` is how findings call the place where it is written."""

    name: str
    case: Case
    file: str | None = None
    lines: Lines = field(default_factory=dict)

    def fault(self, problem: str, key: str) -> InputError:
        return InputError(problem, self.file, line_of(self.lines, [key]))

    def runtime_in(self, pack: Pack) -> str:
        """The case's own, or else the first of the pack's that can begin it."""
        served = [adapter.name for adapter in adapters() if adapter.name in pack.readings]
        named = self.case.runtime
        if named and named not in served:
            raise self.fault(f"the pack has nothing for a runtime {named!r}.{did_you_mean(named, served)}", "runtime")
        objections = []
        for name in [named] if named else served:
            objection = adapter_for(name).live.objection(self.case, pack)
            if objection is None:
                return name
            objections.append(objection)
        raise self.fault(
            " ".join(objections) or "the pack serves no runtime", "command" if self.case.command else "agent"
        )


def find_cases(setup: Setup) -> dict[str, Path]:
    return case_files(setup.base, listed(setup.config.live.cases)) if setup.config.live else {}


def read_case(name: str, path: Path, setup: Setup) -> NamedCase:
    if path.is_dir():
        raise InputError("this folder is listed under `live.cases`, but holds no case (*.yaml)", path)
    case, lines = load_yaml(path, Case)
    return NamedCase(name, case, setup.relative(path), lines)
