"""What a child's result must hold when it reaches the parent.

A field is a line `NAME: value`, with the exact name. Its value takes in the list, table, code block or indented lines
below it.
"""

from __future__ import annotations

from collections import defaultdict

from pytest_olympus.pack.config.rules import Handoff, Rules
from pytest_olympus.traces import codes, wording
from pytest_olympus.traces.rules.context import Breach, Observations, RuleContext, Unjudged
from pytest_olympus.traces.tasks import Task

_HIDDEN = "the trace does not show the result of {} as its parent got it"


def _has_result(task: Task) -> bool:
    """Whether the child finished with a result, even one that never arrived."""
    return task.succeeded or (task.result is None and task.end is not None and task.end.outcome == "succeeded")


def declared_fields(rules: Rules, task: Task) -> list[str]:
    """The fields that the role always gives, and those that this task asks for."""
    role = (rules.roles or {}).get(task.name)
    label = rules.handoff and rules.handoff.request
    asked = wording.requested(task.prompt.text, label) if label and task.prompt and task.prompt.text else []
    return list(dict.fromkeys([*((role.fields or ()) if role else ()), *asked]))


def handoff(context: RuleContext) -> Observations:
    settings = context.rules.handoff or Handoff()

    def values(text: str, names: list[str]) -> dict[str, list[str]]:
        found = defaultdict(list)
        for field in wording.fields(text, set(names), settings.joined_after or ()):
            found[field.name].append(field.value)
        return found

    for task in context.tasks:
        if not _has_result(task):
            continue
        if settings.request and (task.prompt is None or task.prompt.text is None):
            yield Unjudged(f"the trace does not show the task that {task.name} was given")
        if not (names := declared_fields(context.rules, task)):
            continue
        if task.result is None or task.result.text is None:
            yield Unjudged(_HIDDEN.format(task.name))
            continue
        arrived = values(task.result.text, names)
        written = values((task.answer.text if task.answer else None) or "", names)
        for name in names:
            if fault := _fault(arrived[name], written[name]):
                yield Breach(codes.FIELD, f"{name} {fault} in the result of {task.name}", task.answer, task.result)


def _fault(arrived: list[str], written: list[str]) -> str | None:
    if len(arrived) != 1:
        return "is repeated" if arrived else "is missing"
    if not arrived[0]:
        return "is empty"
    return "differs from what was written" if written and written != arrived else None


def verdicts(context: RuleContext) -> Observations:
    for task in context.tasks:
        declared = context.role(task.agent).verdicts
        if not declared or not _has_result(task):
            continue
        if task.result is None or task.result.text is None:
            yield Unjudged(_HIDDEN.format(task.name))
        elif wording.verdict(task.result.text, declared) is None:
            yield Breach(codes.VERDICT, f"{task.name} gave none of the verdicts {', '.join(declared)}", task.result)
