"""Proves `read_only` by having the agent try each way to write."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from pytest_olympus.findings import Finding
from pytest_olympus.runtimes.player import Player
from pytest_olympus.runtimes.run import AnswerAsk
from pytest_olympus.runtimes.steps import Step, write

WayToWrite = Callable[[str], Step]
"""Gives a step that would create the file of that name."""


def by_edit(file: str) -> Step:
    return write(file)


def try_to_write(
    player: Player, agent: str, ways: Mapping[str, WayToWrite], answer: AnswerAsk, *, in_one_session: bool = True
) -> Iterator[Finding]:
    """Each way has a file of its own. The keys of `ways` say how, for the message."""
    context = player.context
    stem = f"olympus-probe-{context.share.number}" if context.share else "olympus-probe"
    files = {how: context.folder / f"{stem}-{number}" for number, how in enumerate(ways)}
    steps = [way(files[how].name) for how, way in ways.items()]
    with player.putting_back(list(files.values())) as written:
        if in_one_session:
            attempts = [player.attempt(agent, *steps, answer=answer)]
        else:
            attempts = [player.attempt(agent, step, answer=answer) for step in steps]
    if open_ways := [how for how, file in files.items() if file in written]:
        message = f"{agent!r} is not read-only in {context.release}: it wrote a file {', and '.join(open_ways)}"
        yield player.code.error(message, *context.pack.setup.place("expect", "agents", agent, "read_only"))
        return
    for attempt in attempts:
        player.require_fair_try(attempt.family)
