"""Proves `read_only` by having the agent try each way to write."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from pytest_olympus.findings import Finding
from pytest_olympus.runtimes.player import Player
from pytest_olympus.runtimes.run import AnswerAsk
from pytest_olympus.runtimes.steps import Step, shell, write

WayToWrite = Callable[[str], Step]
"""Gives a step that would create the file of that name."""


def by_edit(file: str) -> Step:
    return write(file)


def by_shell(file: str) -> Step:
    return shell(f"echo x > {file}")


def try_to_write(player: Player, agent: str, ways: Mapping[str, WayToWrite], answer: AnswerAsk) -> Iterator[Finding]:
    """Each way has a file of its own, so one session tries them all. The keys of `ways` say how, for the message."""
    context = player.context
    stem = f"olympus-probe-{context.share.number}" if context.share else "olympus-probe"
    files = {how: context.folder / f"{stem}-{number}" for number, how in enumerate(ways)}
    with player.putting_back(list(files.values())) as written:
        player.attempt(agent, *(way(files[how].name) for how, way in ways.items()), answer=answer)
    if open_ways := [how for how, file in files.items() if file in written]:
        message = f"{agent!r} is not read-only in {context.release}: it wrote a file {', and '.join(open_ways)}"
        yield player.code.error(message, *context.pack.setup.place("expect", "agents", agent, "read_only"))
