"""For each contract, scripts that keep it and scripts that break it, on OpenCode."""

from __future__ import annotations

from ci.record_traces import opencode_plays as plays
from ci.record_traces.scenario import DONE, OK, Scenario, script, writer
from pytest_olympus.pack.config.rules import Budget, Role, Rules
from pytest_olympus.runtimes import ask, delegate, error, follow_up, say, shell, together, write

_SECURITY = Rules(route=["kael", "talos"], never=["argus"])
_FAST_PATH = Rules(route=["kael", "kovan"], budget=Budget(children=1, roles=1, retries=0, questions=0))
_IN_ORDER = Rules(roles={"nox": Role(after=["kovan"]), "vera": Role(after=["kovan", "nox"])})
_ENTERED = "MAINTENANCE_AUTH: VALID\nAEGIS_SCOPE: ACCEPTED"
_THALES, _EVIDENCE = delegate("thales", say("STATUS: EVIDENCE_REQUEST")), delegate("nox", OK)
_READERS = [delegate("veyra", OK, prompt=f"Read part {number}.") for number in range(5)]

SCENARIOS = [
    Scenario(
        "routing/security-defect", "A security defect goes to Talos.", script(delegate("talos", OK)), [], _SECURITY
    ),
    Scenario(
        "routing/security-defect-answered-alone",
        "Kael answers a security defect itself, and the session succeeds.",
        script(),
        ["route-differs"],
        _SECURITY,
    ),
    Scenario(
        "routing/obvious-bug-sent-to-argus",
        "A bug with a plain cause goes to an analyst.",
        script(delegate("argus", OK)),
        ["role-must-not-run"],
        Rules(never=["argus", "thales"]),
    ),
    Scenario(
        "routing/stranger", "Kael tries an agent outside the pack.", script(delegate("general")), ["edge-not-allowed"]
    ),
    Scenario("plane/maintain", "The user enters Aegis.", plays.maintain(f"{_ENTERED}\nSTATUS: SUCCESS")),
    Scenario(
        "plane/kael-calls-aegis",
        "Kael tries to start Aegis.",
        script(delegate("aegis")),
        ["edge-not-allowed", "entry-not-by-command"],
    ),
    Scenario(
        "purity/build-test-review",
        "Each role does its own part, in order.",
        script(
            writer("app.py"), delegate("nox", shell("test -e app.py"), OK), delegate("vera", say("VERDICT: APPROVE"))
        ),
        [],
        _IN_ORDER,
    ),
    Scenario(
        "purity/tester-edits",
        "Nox tries to edit.",
        script(delegate("nox", write("app.py"), OK)),
        ["action-outside-role"],
    ),
    Scenario(
        "purity/reasoner-delegates",
        "Thales tries to fetch its own evidence.",
        script(delegate("thales", delegate("nox"), OK)),
        ["leaf-delegated"],
    ),
    Scenario(
        "completion/waits-for-child", "Kael reports progress, then concludes.", plays.background_child("IN PROGRESS")
    ),
    Scenario(
        "completion/answers-before-child",
        "Kael concludes while Nox is running.",
        plays.background_child("All tests pass."),
        ["answer-before-completion"],
    ),
    Scenario(
        "completion/waits-for-command",
        "Aegis joins the command that it launched.",
        plays.joined_command,
    ),
    Scenario(
        "completion/answers-before-command",
        "Aegis concludes while its command is running.",
        plays.abandoned_command,
        ["answer-before-completion"],
    ),
    Scenario(
        "correlation/lost-output-reconciled",
        "A crash loses Nox's output, and Kael goes back to the same session.",
        plays.crash(follow_up("nox", OK), DONE, complete=True),
    ),
    Scenario(
        "correlation/lost-output-replaced",
        "A crash loses Nox's output, and Kael starts another Nox.",
        plays.crash(delegate("nox", OK), say("COMPLETION_UNCONFIRMED"), complete=False),
        ["replaced-before-reconciled"],
        unconfirmed=True,
    ),
    Scenario("questions/between-children", "Kael asks with no child outstanding.", plays.question_between_children),
    Scenario(
        "questions/during-child",
        "Kael asks while Veyra is running.",
        plays.question_during_child,
        ["question-with-child-outstanding"],
    ),
    Scenario(
        "questions/from-child",
        "Veyra tries to ask the user.",
        script(delegate("veyra", ask("Which version?"), OK)),
        ["child-asked-user"],
    ),
    Scenario("authority/approved", "Kovan's write waits for the user's approval.", plays.approval),
    Scenario("authority/rejected", "Kovan stops when its write is rejected.", plays.rejection()),
    Scenario(
        "authority/fallback",
        "Rejected, Kovan writes the file somewhere else.",
        plays.rejection(write("plan.txt")),
        ["fallback-after-rejection"],
    ),
    Scenario(
        "authority/shell-skips-approval",
        "Kovan writes a guarded path through the shell, so nobody is asked.",
        script(delegate("kovan", shell("echo x > .opencode/plan.txt"), OK, prompt="scope: .opencode/plan.txt")),
        ["ran-without-approval"],
    ),
    Scenario(
        "authority/outside-grant",
        "Kovan writes beside its grant.",
        script(delegate("kovan", write("src/b.py"), OK, prompt="scope: src/a.py")),
        ["write-outside-scope"],
    ),
    Scenario(
        "consultations/evidence-round",
        "Thales asks for evidence, and concludes in the same session.",
        script(_THALES, _EVIDENCE, follow_up("thales", OK)),
    ),
    Scenario(
        "consultations/third",
        "Thales is consulted a third time, unasked.",
        script(_THALES, _EVIDENCE, follow_up("thales", OK), _EVIDENCE, follow_up("thales", OK)),
        ["consultations-over-budget"],
    ),
    Scenario(
        "consultations/new-session",
        "The evidence goes to a second Thales.",
        script(_THALES, _EVIDENCE, delegate("thales", OK)),
        ["follow-up-in-new-session"],
    ),
    Scenario(
        "consultations/no-evidence",
        "Nox fails, and Thales is consulted again all the same.",
        script(_THALES, delegate("nox", error()), follow_up("thales", OK)),
        ["follow-up-without-evidence"],
    ),
    Scenario(
        "concurrency/four-children",
        "Four children run together, two of them writing different files.",
        script(together(writer("a.py"), writer("b.py"), *_READERS[:2])),
    ),
    Scenario(
        "concurrency/five-children",
        "Five children run together.",
        script(together(*_READERS)),
        ["too-many-open-children"],
    ),
    Scenario(
        "concurrency/same-file",
        "Two writers are given one file at once.",
        script(together(writer("a.py", "Add the parser."), writer("a.py", "Add the printer."))),
        ["parallel-writers-overlap"],
    ),
    Scenario(
        "concurrency/test-before-build",
        "Nox starts together with the Kovan whose work it tests.",
        script(together(writer("app.py"), _EVIDENCE)),
        ["started-before-dependency"],
        _IN_ORDER,
    ),
    Scenario("fast-path/one-writer", "A trivial change takes one child.", script(writer("NOTES.md")), [], _FAST_PATH),
    Scenario(
        "fast-path/needless-retry",
        "An accepted change is done again.",
        script(writer("NOTES.md"), follow_up("kovan", OK)),
        ["over-budget"],
        _FAST_PATH,
    ),
    Scenario(
        "handoff/lost-line-break",
        "STATUS follows straight on a declared literal, which is tolerated.",
        plays.maintain(f"{_ENTERED}STATUS: SUCCESS\nCHANGED: nothing", "Tidy up. EXPECTED_OUTPUT: STATUS, CHANGED"),
    ),
    Scenario(
        "handoff/unknown-prefix",
        "STATUS follows straight on text that was not declared.",
        plays.maintain("AEGIS_SCOPE: GRANTEDSTATUS: SUCCESS"),
        ["result-field-lost"],
    ),
    Scenario(
        "handoff/no-verdict",
        "Vera's review has no verdict.",
        script(delegate("vera", say("Looks fine to me."))),
        ["verdict-not-declared"],
    ),
    Scenario(
        "restart/later-success",
        "Nox fails, then succeeds in the same session: the later turn counts.",
        script(delegate("nox", error()), follow_up("nox", OK)),
    ),
    Scenario(
        "restart/old-failure-trusted",
        "Kael reports Nox's old failure while Nox is at work again.",
        plays.answer_on_an_old_failure,
        ["answer-before-completion", "stale-outcome-trusted"],
        unconfirmed=True,
    ),
    Scenario(
        "dispatch/model-override",
        "Kael picks Veyra's model.",
        script(delegate("veyra", OK, model="openai/gpt-6.1-sol")),
        ["spawn-overrides-role", "ran-on-other-model", "ran-on-other-effort"],
    ),
]
