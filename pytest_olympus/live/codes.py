"""The finding codes of the `live` suite."""

from __future__ import annotations

from functools import partial

from pytest_olympus.findings import Code

_code = partial(Code, suite="live")

RATE = _code(
    "too-few-trials-passed",
    cause="With a real model, so many trials of a case failed that `at_least` cannot be reached.",
    fix="Read the failed trials in the report, and change the prompt or description that misled the model.",
)
SKILL_MISSED = _code(
    "skill-not-loaded",
    cause="No member of the family loaded a skill that the case lists under `skills`.",
    fix="Say in the skill's description when it is to be used, in the words that a user would choose.",
)
SKILL_UNWANTED = _code(
    "skill-must-not-load",
    cause="A member loaded one of the pack's skills, in a case with `skills: []`.",
    fix="Narrow that skill's description.",
)
COMMAND = _code(
    "then-command-failed",
    cause="The case's `then` command failed in the project after the agents had finished.",
    fix="Read its output in the trial's record, and the family's timeline.",
)
EXPECTATION = _code(
    "trial-expectation-false",
    cause="The function that a test gave to `live_case` failed an assertion on a trial.",
    fix="Read the trial in the report, and change the pack or the assertion.",
)
