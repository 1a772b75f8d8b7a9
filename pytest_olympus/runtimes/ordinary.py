"""An ordinary session: it reads, edits, runs a command, loads a skill, delegates, compacts and stops."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from pytest_olympus.errors import NotRun
from pytest_olympus.runtimes.checks import approve
from pytest_olympus.runtimes.request import Request
from pytest_olympus.runtimes.run import Run
from pytest_olympus.runtimes.steps import (
    Step,
    delegate,
    error,
    even_if_not_offered,
    read,
    repeat,
    say,
    shell,
    skill,
    summary,
    write,
)
from pytest_olympus.sandbox.folders import disposable_folder
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject
from pytest_olympus.traces.crashes import is_crash
from pytest_olympus.traces.model import Family

NOTES = "olympus-notes.txt"
READ, EDIT, COMMAND = read("README.md"), write(NOTES), shell("echo hello")
ENDLESS = "the model was sent back to work each time that it stopped"
ALWAYS_FULL = "the session compacts after every step, although it holds next to nothing. Raise the context's limit"
_MOST_STOPS = 12
_MOST_COMPACTIONS = 2
_LAST_WORDS = 4000

_LACKS = {
    r"([\w.+-]+): (?:command )?not found|env: .?([\w.+-]+).?: No such file|command not found: ([\w.+-]+)"
    r"""|Executable not found in \$PATH: "([\w.+-]+)|spawn(?:Sync)? ([\w.+-]+) ENOENT"""
    r"|(?s:in _execute_child.*No such file or directory: '([\w.+-]+)')": "{}, which is not on PATH. Install it",
    r"No module named '?([\w.]+)|Cannot find (?:module|package) '([@\w][^']*)'": "the package {}. Install it",
    r"\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)\b[^\n]{0,30}(?:unbound variable|not set|is required|must be set|is missing)"
    r"|(?:KeyError: '|[Mm]issing (?:env\w* )?(?:var\w* )?|process\.env\.)([A-Z][A-Z0-9_]{2,})\b": (
        "the variable {0}, and a runtime gets none of yours. Give a stand-in in olympus.yaml: `mcp_env: {{{0}: x}}`"
    ),
    r"(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|URLError|Connection refused|Could not resolve|fetch failed|Unable to connect"
    r"|[Tt]unnel (?:connection )?failed)": "the network ({}). Set `external: run` in olympus.yaml",
}


@dataclass(frozen=True)
class Failure:
    """What went wrong while the session was `doing` something, in the runtime's `words`."""

    doing: str
    words: str
    ends_session: bool = False

    @property
    def is_certain(self) -> bool:
        """Other words may be those of a guard, which objects to what a tool did."""
        return is_crash(self.words) or (self.ends_session and ENDLESS not in self.words)


def ordinary_steps(skill_name: str | None, child: str | None) -> list[Step]:
    steps: list[Step] = [READ, EDIT, COMMAND]
    if skill_name:
        steps.append(even_if_not_offered(skill(skill_name)))
    if child:
        steps.append(delegate(child, following()))
    return steps


def following(*steps: Step) -> Step:
    """A script that takes whatever a hook adds to a session: a compaction, or another turn after it has stopped."""
    left = [*steps, *[say("Done.")] * _MOST_STOPS]
    summaries = [summary()] * _MOST_COMPACTIONS

    def next_step(request: Request) -> Step:
        if request.compacting:
            return summaries.pop() if summaries else error(400, ALWAYS_FULL)
        return left.pop(0) if left else error(400, ENDLESS)

    return repeat(next_step)


def play(run: Run, steps: Sequence[Step], compact: Callable[[], object]) -> Family:
    """The session goes on after the compaction, since some hooks only fire then."""
    run.model.script_all_others(lambda request: summary() if request.compacting else say("Done."))
    family = run.answering(approve).prompt(following(*steps)).join()
    if family.root.state == "succeeded":
        compact()
        run.join()
        family = run.prompt(following()).join()
    return family


@contextmanager
def empty_place() -> Iterator[tuple[GitProject, Home]]:
    """A project and a home without the pack."""
    with disposable_folder("bare") as folder:
        home = Home.create(folder)
        yield GitProject.create(folder / "project", env=home.env), home


def due_to_pack(failures: list[Failure], without_pack: Callable[[], list[Failure]], release: str) -> Iterator[Failure]:
    """Those that the bare runtime does not have. Raises NotRun after them, if it has any of the others."""
    if not failures:
        return
    bare = {failure.doing: failure for failure in without_pack()}
    yield from (failure for failure in failures if failure.doing not in bare)
    for failure in failures:
        if failure.doing in bare:
            raise NotRun(f"On this machine {failure.doing} fails in {release} without the pack too: {failure.words}")


def what_is_lacking(words: str) -> str | None:
    """What an error says that the machine lacks, with the remedy."""
    for pattern, lack in _LACKS.items():
        if found := re.search(pattern, words[-_LAST_WORDS:]):
            return lack.format(found[found.lastindex or 0])
    return None
