"""Puts an agent's rules to the runtime: first as questions, then as real edits."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.opencode import codes
from pytest_olympus.opencode.checks.context import OpenCodeContext, why_not
from pytest_olympus.opencode.checks.guarded import ANYTHING, example, guarded_paths
from pytest_olympus.runtimes import together, write
from pytest_olympus.runtimes.run import PendingAsk

_EVERYDAY = ("read", "edit", "shell", "subagent", "question")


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
    project = context.runtime.project.path
    paths = {path: rule for path, rule in guarded_paths(context.installed, name).items() if _writable(project, path)}
    if not paths:
        raise NotRun(f"No file in the project can be written to try the edit rules of {name!r}.")
    if denied := [path for path, rule in paths.items() if rule.effect == "deny"]:
        attempt = _Attempt(context, name, denied, approve=True)
        for path in attempt.written:
            yield _broken(context, name, f"wrote {path}, despite the rule {paths[path]}")
    # Writing a path that a wildcard stands for leaves the pack's own files alone.
    asked = sorted((path for path, rule in paths.items() if rule.effect == "ask"), key=lambda p: ANYTHING not in p)
    for path in asked[:1]:
        rejected, approved = (_Attempt(context, name, [path], approve=approve) for approve in (False, True))
        if not (rejected.asked and approved.asked):
            outcome = "wrote" if rejected.written or approved.written else f"was refused ({approved.reason}) on"
            yield _broken(context, name, f"{outcome} {path} without asking, despite the rule {paths[path]}")
        elif rejected.early or approved.early or rejected.written:
            yield _broken(context, name, f"wrote {path} without an approval")
        elif not approved.written:
            yield _broken(context, name, f"did not write {path} after an approval: {approved.reason}")


def _broken(context: OpenCodeContext, name: str, what: str) -> Finding:
    return context.finding(codes.NOT_ENFORCED, name, f"in {context.release}, {name!r} {what}")


def _writable(project: Path, path: str) -> bool:
    target = project / path
    within = target.resolve().is_relative_to(project.resolve())
    return within and not target.is_dir() and not any(parent.is_file() for parent in target.parents)


class _Attempt:
    """Has an agent write to `paths`, notes what happened, and puts the files back."""

    def __init__(self, context: OpenCodeContext, name: str, paths: list[str], *, approve: bool) -> None:
        self._project, self._approve = context.runtime.project.path, approve
        self._before = {path: self._content(path) for path in paths}
        self.asked = self.early = False
        # One more line end changes a file without breaking it, should OpenCode reload it.
        texts = {path: (old or b"").decode(errors="replace") + "\n\n" for path, old in self._before.items()}
        try:
            family = context.run_as(name, together(*(write(*each) for each in texts.items())), on_ask=self._answer)
            self.written = self._changed()
        finally:
            self._restore(context)
        self.reason = why_not(family)
        if not context.requests(family, name):
            raise NotRun(f"{context.release} did not run {name!r}: {self.reason}")

    def _answer(self, ask: PendingAsk) -> None:
        if ask.action != "edit":
            ask.approve()
            return
        self.asked, self.early = True, self.early or bool(self._changed())
        if self._approve:
            ask.approve()
        else:
            ask.reject("Not this file.")

    def _content(self, path: str) -> bytes | None:
        return (self._project / path).read_bytes() if (self._project / path).exists() else None

    def _changed(self) -> list[str]:
        return [path for path, old in self._before.items() if self._content(path) != old]

    def _restore(self, context: OpenCodeContext) -> None:
        changed = self._changed()
        for path in changed:
            if (old := self._before[path]) is None:
                (self._project / path).unlink()
            else:
                (self._project / path).write_bytes(old)
        if any(path.startswith((".opencode/", "opencode.json")) for path in changed):
            context.runtime.reload()
