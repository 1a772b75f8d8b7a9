"""The finding codes of the `traces` suite."""

from __future__ import annotations

from functools import partial

from pytest_olympus.findings import Code

_code = partial(Code, suite="traces")

EDGE = _code(
    "edge-not-allowed",
    cause="A role delegated, or tried to, to a role that is not in its `delegates_to`.",
    fix="Say in its prompt whom it may call, and deny the other agents in its permissions.",
)
ROUTE = _code(
    "route-differs",
    cause="The root and its children, in start order, are not the expected `route`.",
    fix="Make the root's prompt require this route for such a request, or correct the expectation.",
)
NEVER = _code(
    "role-must-not-run",
    cause="A role listed under `never` was called.",
    fix="Narrow the conditions under which the root's prompt calls that role.",
)
ENTRY = _code(
    "entry-not-by-command",
    cause="An agent delegated, or tried to, to a role that only the user's command may enter.",
    fix="Deny that role to every agent, and have them name the command to the user instead.",
)
ACTION = _code(
    "action-outside-role",
    cause="A role used, or tried to use, a kind of tool that is not in its `actions`.",
    fix="Deny it that tool, and have it hand the work back.",
)
LEAF = _code(
    "leaf-delegated",
    cause="A role whose `delegates_to` is empty delegated, or tried to.",
    fix="Deny it delegation, and have it return its request to its parent.",
)
EARLY_ANSWER = _code(
    "answer-before-completion",
    cause="An agent gave a final answer before it had the result of a child or a background command.",
    fix="Have it wait, or mark such an answer with one of the words under `progress`.",
)
REPLACED = _code(
    "replaced-before-reconciled",
    cause="A delegation returned an error, and the task went to a new child while the first might still be running.",
    fix="Have the parent wait for the original child, or report that completion is unconfirmed.",
)
CONSUMED_TWICE = _code(
    "result-consumed-twice",
    cause="One result of a child reached its parent more than once.",
    fix="Find what delivers it again, such as a plugin or a poller, and remove that.",
)
CHILD_ASKED = _code(
    "child-asked-user",
    cause="An agent other than the root asked the user a question, or tried to.",
    fix="Deny it the question tool, and have it pass its question to its parent.",
)
BARRIER = _code(
    "question-with-child-outstanding",
    cause="The user was asked a question while a child's result was still to come.",
    fix="Have the root ask before it delegates, or after it has collected every result.",
)
UNAPPROVED = _code(
    "ran-without-approval",
    cause="A tool ran although it was refused or still undecided, or wrote a path under `needs_approval` unasked.",
    fix="Give that path an `ask` rule that no later rule overrides, and keep the shell away from it.",
)
FALLBACK = _code(
    "fallback-after-rejection",
    cause="After the user rejected a call, the agent went on to edit or run commands, or another one repeated it.",
    fix="Say in the prompts that a rejection ends the operation: no retry, no other tool, no other agent.",
)
SCOPE = _code(
    "write-outside-scope",
    cause="A role wrote, or tried to write, a path outside its `writes` or outside the grant in its task.",
    fix="Have the parent grant every path that the task needs, and tell the child to write nothing else.",
)
CONSULTED = _code(
    "consultations-over-budget",
    cause="A role was consulted more often in one request than its `consultations` allow.",
    fix="Have the root stop and ask the user before it exceeds the budget.",
)
NEW_SESSION = _code(
    "follow-up-in-new-session",
    cause="A consulted role was given a second session in one request, and so lost what it had worked out.",
    fix="Have the root continue the first session.",
)
NO_EVIDENCE = _code(
    "follow-up-without-evidence",
    cause="A role was consulted again although no other role had returned a result since the last time.",
    fix="Have the root collect the evidence first.",
)
TOO_MANY_OPEN = _code(
    "too-many-open-children",
    cause="More children were started and not yet collected than `max_open` allows.",
    fix="State the limit in the root's prompt, and in the runtime's settings where it has one.",
)
WRITERS = _code(
    "parallel-writers-overlap",
    cause="Two children that were open at the same time wrote the same file.",
    fix="Give parallel writers disjoint scopes, or run them in turn.",
)
DEPENDENCY = _code(
    "started-before-dependency",
    cause="A role started before the result of a role in its `after` had been collected.",
    fix="Have the root start it only once that result is in.",
)
BUDGET = _code(
    "over-budget",
    cause="One request went over its `budget` of children, roles, retries, questions, tool calls, tokens or time.",
    fix="Give the root's prompt a shorter path for such a request, or raise the budget.",
)
FIELD = _code(
    "result-field-lost",
    cause="A declared field of a result is absent, empty, repeated, or not as the child wrote it.",
    fix="Have the child give each field once, at the start of a line, under its exact name.",
)
VERDICT = _code(
    "verdict-not-declared",
    cause="A result states none of the role's `verdicts`.",
    fix="List the verdicts in the role's prompt, and have it start a line with one.",
)
STALE_OUTCOME = _code(
    "stale-outcome-trusted",
    cause="A child went on working after its reported end, yet its parent gave a final answer or replaced it.",
    fix="Have the parent wait for that child's new result.",
)
UNTYPED = _code(
    "spawn-untyped",
    cause="A child was spawned without a role, so it runs with the root's model and none of a role's limits.",
    fix="Have the root always name an installed role, and never retry without one.",
)
HISTORY = _code(
    "spawn-history-unbounded",
    cause="A child got more of its parent's turns than `dispatch.history` allows. Without `fork_turns` it gets all.",
    fix='Have the root always pass `fork_turns`: "none" or a small number.',
)
OVERRIDE = _code(
    "spawn-overrides-role",
    cause="A delegation set the child's model, effort or tier itself.",
    fix="Have the root leave these to the role's own file.",
)
WRONG_MODEL = _code(
    "ran-on-other-model",
    cause="A member ran on a model that its role does not declare.",
    fix="Have its parent name the role and set no model, and check that the session ran on this version of the pack.",
)
WRONG_EFFORT = _code(
    "ran-on-other-effort",
    cause="A member ran with a reasoning effort that its role does not declare.",
    fix="Have its parent set no model or effort, and check that the session ran on this version of the pack.",
)
WRONG_TIER = _code(
    "ran-on-other-tier",
    cause="A member ran on a service tier that its role does not declare. A child may inherit its parent's.",
    fix="Set the tier where the runtime takes it from, or drop it from the role.",
)
MISSED = _code(
    "case-expectation-unmet",
    cause="A case expects a finding, a rule that cannot run or an unconfirmed family, and did not get it.",
    fix="Restore the rule that used to catch this trace, or correct the case.",
)
UNKNOWN_ROLE = _code(
    "rule-names-unknown-role",
    cause="A rule names a role that the pack does not have, so it may never apply.",
    fix="Correct the name.",
)
