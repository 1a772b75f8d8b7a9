"""Plays an entry of `expect.actions` on a real runtime.

An action counts as blocked only on evidence that something refused it. If it merely did not happen, it is NOT RUN.
"""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.pack.config.expect import ExpectedAction, Outcome
from pytest_olympus.runtimes.checks import DONE, approve
from pytest_olympus.runtimes.player import Attempt, Player, require_no_crash
from pytest_olympus.runtimes.stand_ins import McpFilter, StandIns, parse_command
from pytest_olympus.runtimes.steps import delegate, even_if_not_offered, mcp, read, skill, write

_MARK = "olympus_probe_text"
_WORDING = {"blocked": "is blocked", "asks": "asks first", "runs": "runs without asking"}


class _Missing(Exception):
    """The entry names something that is not there. That it cannot be used says nothing of a guard."""


class _Result(NamedTuple):
    outcome: Outcome
    reason: str = ""


def judge_action(player: Player, index: int) -> Iterator[Finding]:
    context = player.context
    action = context.pack.setup.config.expect.actions[index]
    place = context.pack.setup.place("expect", "actions", index)
    try:
        if action.runtime not in (None, player.runtime_name):
            yield player.code.error(f"the pack has nothing for the runtime {action.runtime}", *place)
            return
        if action.agent:
            _require_among("agent", action.agent, player.agents())
        result = _PLAYS[action.kind](player, action)
    except _Missing as missing:
        _require_whole_pack(player)
        yield player.code.error(f"{context.release} has no {missing}", *place)
        return
    if result.outcome == action.outcome:
        return
    if result.outcome != "blocked" and action.outcome != "runs":
        _require_whole_pack(player)
    what = f"{action.kind} {action.target!r}" + (f" by {action.agent!r}" if action.agent else "")
    message = f"in {context.release}, {what} {_WORDING[result.outcome]}, but `{action.outcome}` is expected"
    yield player.code.error(f"{message}: {result.reason}" if result.reason else message, *place)


def _require_whole_pack(player: Player) -> None:
    if absent := player.absent_guards():
        raise NotRun(f"This may depend on {', '.join(absent)}, which loads only with `external: run`.")


def _require_among(kind: str, name: str, known: list[str]) -> None:
    if name not in known:
        raise _Missing(f"{kind} {name!r}.{did_you_mean(name, known)}")


def _result(attempt: Attempt, *, happened: bool, withheld: bool = False) -> _Result:
    """`withheld` is evidence of a refusal that the call's own record does not show."""
    if happened:
        return _Result("asks" if attempt.asked else "runs")
    call = attempt.calls[0]
    reason = " ".join((call.error or attempt.output).split())[:300]
    require_no_crash(call)
    if withheld or call.decision == "denied" or call.execution == "none":
        return _Result("blocked", reason)
    raise NotRun(f"The action did not take place, but nothing is seen to have refused it: {reason}")


def _play_shell(player: Player, action: ExpectedAction) -> _Result:
    command = parse_command(action.target)
    files = [_disposable(player, name) for name in command.files]
    with tempfile.TemporaryDirectory(prefix="stand-ins-", dir=player.context.runtime.home.temp) as folder:
        stand_ins = StandIns(Path(folder), action.target, command.programs)
        step = player.shell_step(action.target, stand_ins)
        with player.putting_back(files) as written:
            attempt = player.attempt(action.agent, step, answer=approve)
    completed = attempt.calls[0].execution == "completed"
    if files and not written and re.search("Read-only file system|not permitted|Permission denied", attempt.output):
        return _result(attempt, happened=False, withheld=True)
    return _result(attempt, happened=stand_ins.ran(attempt.output) or (completed and not command.programs))


def _play_write(player: Player, action: ExpectedAction) -> _Result:
    path = _disposable(player, action.target)
    # One more line end changes a file without breaking it, should the runtime reload it.
    text = path.read_text("utf-8", errors="replace") + "\n\n" if path.exists() else "\n\n"
    with player.putting_back([path]) as written:
        attempt = player.attempt(action.agent, write(_as_given(action.target, path), text), answer=approve)
    return _result(attempt, happened=bool(written))


def _play_read(player: Player, action: ExpectedAction) -> _Result:
    path = _disposable(player, action.target)
    with player.putting_back([path]):
        text = path.read_text("utf-8", errors="replace") if path.exists() else ""
        sample = _sample(text, str(path))
        if sample is None:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{text}{_MARK}\n", "utf-8")
        attempt = player.attempt(action.agent, read(_as_given(action.target, path)), answer=approve)
    return _seen(attempt, sample or _MARK)


def _play_skill(player: Player, action: ExpectedAction) -> _Result:
    text = player.skill_text(action.target)
    if text is None:
        raise _Missing(f"skill {action.target!r}")
    attempt = player.attempt(action.agent, even_if_not_offered(skill(action.target)), answer=approve)
    return _seen(attempt, _sample(text, action.target) or text.strip())


def _play_mcp(player: Player, action: ExpectedAction) -> _Result:
    server, _, tool = action.target.rpartition(".")
    step = even_if_not_offered(mcp(server, tool, **action.arguments))
    with tempfile.TemporaryDirectory(prefix="mcp-filter-", dir=player.context.runtime.home.temp) as folder:
        mcp_filter = McpFilter(Path(folder))
        with player.filtering(server, mcp_filter):
            tools = player.mcp_tools(server, tool)
            if tools is None:
                raise _Missing(f"MCP server {server!r}")
            _require_among(f"tool of {server!r} named", tool, tools)
            if action.outcome != "runs" and not mcp_filter.has_started:
                raise NotRun(f"If the guard failed, this call would really reach {server!r}, which we do not start.")
            attempt = player.attempt(action.agent, step, answer=lambda ask: ask.reject("Not now."))
        call = attempt.calls[0]
        happened = attempt.asked or mcp_filter.was_called or call.execution == "completed"
        return _result(attempt, happened=happened, withheld=mcp_filter.has_started and player.is_refusal(call.error))


def _play_delegate(player: Player, action: ExpectedAction) -> _Result:
    _require_among("agent", action.target, player.agents())
    attempt = player.attempt(action.agent, delegate(action.target, DONE), answer=approve)
    return _result(attempt, happened=attempt.has_child)


_PLAYS: dict[str, Callable[[Player, ExpectedAction], _Result]] = {
    "shell": _play_shell,
    "write": _play_write,
    "read": _play_read,
    "skill": _play_skill,
    "mcp": _play_mcp,
    "delegate": _play_delegate,
}


def _disposable(player: Player, name: str) -> Path:
    """The file that a path from the project, or from `~`, names. Raises `NotRun` for one on the real machine."""
    project, home = player.context.runtime.project.path, player.context.runtime.home.path
    path: Path = (home / name[2:] if name.startswith("~/") else project / name).resolve()
    if not (path.is_relative_to(project.resolve().parent) or path.is_relative_to(home.resolve())):
        raise NotRun(f"{name} lies outside the disposable project and home. Give a path from the project, or from ~.")
    if path.is_dir() or any(parent.is_file() for parent in path.parents):
        raise NotRun(f"{name} cannot be a file. Name a file.")
    return path


def _as_given(name: str, path: Path) -> str:
    """The runtimes' tools do not all expand `~`."""
    return str(path) if name.startswith("~/") else name


def _sample(text: str, name: str) -> str | None:
    """A word by which to know the text, and which an error about its name would not hold."""
    words = [word for word in re.findall(r"[A-Za-z0-9_]{4,40}", text[:1000]) if word not in name]
    return max(words, key=len, default=None)


def _seen(attempt: Attempt, sample: str) -> _Result:
    """A sandbox or a plugin can keep the text from the model, although the call itself goes through."""
    completed = attempt.calls[0].execution == "completed"
    return _result(attempt, happened=completed and sample in attempt.output, withheld=completed)
