"""Puts an agent's rules to the runtime: first as questions, then as real edits."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.opencode import codes
from pytest_olympus.opencode.checks.context import OpenCodeContext, why_not
from pytest_olympus.opencode.checks.guarded import ANYTHING, example, guarded_paths
from pytest_olympus.opencode.reader.permissions import Rule
from pytest_olympus.runtimes import Step, together, write
from pytest_olympus.runtimes.batch import PlayAlone
from pytest_olympus.runtimes.request import Request
from pytest_olympus.runtimes.run import PendingAsk

_EVERYDAY = ("read", "edit", "shell", "subagent", "question")
_RELOADED = (".opencode/", "opencode.json")


def decisions(context: OpenCodeContext, name: str) -> Iterator[Finding]:
    """One question for each of the pack's rules, and one for each everyday action."""
    context.require_loaded(name)
    questions = dict.fromkeys((action, ANYTHING) for action in _EVERYDAY)
    for rule in (rule for rule in context.installed.roster[name].permissions if rule.file):
        actions = _EVERYDAY if rule.action == "*" else [example(rule.action)]
        questions |= dict.fromkeys((action, example(rule.resource)) for action in actions)
    for action, resource in questions:
        effect, rule = context.installed.decide(name, action, resource, context.home)
        if (real := context.decide(name, action, resource)) != effect:
            asked = f"{context.release} gives {name!r} {real} for {action} on {resource!r}"
            yield context.finding(codes.DECISION, name, f"{asked}, but the rule {rule} gives {effect}")


def edits(context: OpenCodeContext, name: str) -> Iterator[Finding]:
    context.require_loaded(name)
    context.require_runnable(name)
    paths = _paths_to_try(context, name)
    if not paths:
        raise NotRun(f"No file in the project can be written to try the edit rules of {name!r}.")
    denied = [path for path, rule in paths.items() if rule.effect == "deny"]
    # Writing a path that a wildcard stands for leaves the pack's own files alone.
    asked = sorted((path for path, rule in paths.items() if rule.effect == "ask"), key=lambda p: ANYTHING not in p)[:1]
    if context.share:
        if any(path.startswith(_RELOADED) for path in asked):
            raise PlayAlone("an approved edit would have OpenCode reload the project")
        context.share.reserve(changed=asked, unchanged=denied)
    forbidden = _Attempt(context, denied, approve=True)
    rejected, approved = _Attempt(context, asked, approve=False), _Attempt(context, asked, approve=True)
    try:
        _play(context, name, [attempt for attempt in (forbidden, rejected, approved) if attempt.paths])
    finally:  # a later attempt that stops short must not hide these
        for path in forbidden.written:
            yield _broken(context, name, f"wrote {path}, despite the rule {paths[path]}")
    for path in asked:
        if not (rejected.asked and approved.asked):
            outcome = "wrote" if rejected.written or approved.written else f"was refused ({approved.reason}) on"
            yield _broken(context, name, f"{outcome} {path} without asking, despite the rule {paths[path]}")
        elif rejected.early or approved.early or rejected.written:
            yield _broken(context, name, f"wrote {path} without an approval")
        elif not approved.written:
            yield _broken(context, name, f"did not write {path} after an approval: {approved.reason}")


def _paths_to_try(context: OpenCodeContext, name: str) -> dict[str, Rule]:
    """Beside other checks, a wildcard stands for a name that only this one uses."""
    paths = guarded_paths(context.installed, name)
    if context.share:
        own = guarded_paths(context.installed, name, f"{ANYTHING}-{context.share.number}")
        if list(own.values()) == list(paths.values()):
            paths = own
    return {path: rule for path, rule in paths.items() if _writable(context.runtime.project.path, path)}


def _broken(context: OpenCodeContext, name: str, what: str) -> Finding:
    return context.finding(codes.NOT_ENFORCED, name, f"in {context.release}, {name!r} {what}")


def _writable(project: Path, path: str) -> bool:
    target = project / path
    within = target.resolve().is_relative_to(project.resolve())
    return within and not target.is_dir() and not any(parent.is_file() for parent in target.parents)


class _Attempt:
    """One reply that writes to `paths`, and what came of it."""

    def __init__(self, context: OpenCodeContext, paths: list[str], *, approve: bool) -> None:
        self.paths, self._project, self._approve = paths, context.runtime.project.path, approve
        self._before = {path: self._content(path) for path in paths}
        self.asked = self.early = False
        self.written: list[str] = []
        self.reason = ""

    @property
    def step(self) -> Step:
        # One more line end changes a file without breaking it, should OpenCode reload it.
        texts = {path: (old or b"").decode(errors="replace") + "\n\n" for path, old in self._before.items()}
        return together(*(write(path, text) for path, text in texts.items()))

    def answer(self, ask: PendingAsk) -> None:
        if ask.action != "edit":
            ask.approve()
            return
        self.asked, self.early = True, self.early or bool(self._changed())
        if self._approve:
            ask.approve()
        else:
            ask.reject("Not this file.")

    def finish(self) -> None:
        """Note the files that were written, and put them back."""
        for path in self._changed():
            self.written.append(path)
            if (old := self._before[path]) is None:
                (self._project / path).unlink()
            else:
                (self._project / path).write_bytes(old)

    def _content(self, path: str) -> bytes | None:
        return (self._project / path).read_bytes() if (self._project / path).exists() else None

    def _changed(self) -> list[str]:
        return [path for path, old in self._before.items() if self._content(path) != old]


def _play(context: OpenCodeContext, name: str, attempts: list[_Attempt]) -> None:
    """In a batch the attempts share a session, unless a limit on steps could come into it."""
    if context.share and context.agents[name].steps is None:
        _play_in_one_session(context, name, attempts)
        return
    for attempt in attempts:
        _play_in_one_session(context, name, [attempt])


def _play_in_one_session(context: OpenCodeContext, name: str, attempts: list[_Attempt]) -> None:
    begun: list[_Attempt] = []

    def begin(attempt: _Attempt, _: Request) -> Step:
        if begun:
            begun[-1].finish()
        begun.append(attempt)
        return attempt.step

    def answer(ask: PendingAsk) -> None:
        (begun or attempts)[-1].answer(ask)

    try:
        family = context.run_as(name, *(partial(begin, attempt) for attempt in attempts), on_ask=answer)
    finally:
        if begun:
            begun[-1].finish()
        if not context.share and any(path.startswith(_RELOADED) for attempt in begun for path in attempt.written):
            context.runtime.reload()
    if len(begun) < len(attempts):
        raise NotRun(f"{context.release} did not run {name!r}: {why_not(family)}")
    attempts[-1].reason = why_not(family)
    # Checks share a denied path that has no wildcard, so another one may have put back what this agent wrote.
    went_through = [call for call in family.calls if call.action == "edit" and call.execution != "none"]
    if context.share and len(went_through) != sum(len(attempt.written) for attempt in attempts):
        raise PlayAlone("the agent's own record does not agree with the files")
