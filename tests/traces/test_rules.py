"""Each rule, on a trace that keeps it and on traces that break it. A trace is its events, with ` | ` between them."""

import pytest

from pytest_olympus.findings import Code
from pytest_olympus.traces import codes
from pytest_olympus.traces.judge import RULES
from pytest_olympus.traces.model import Answer, Prompt, Result

DONE = "lead, say: done"


def task(role, *work, name=None, more="", result="ok"):
    me = name or role
    steps = [f"{me}, {step}" for step in work]
    return " | ".join([f"lead, delegate: {role}, name: {me}{more}", *steps, back(me, result)])


def again(role, result="ok"):
    return f"lead, follow_up: {role} | {back(role, result)}"


def back(name, result="ok"):
    return f'{name}, say: "{result}" | lead, collect: {name}'


def trace(*parts):
    return " | ".join([*parts, DONE])


EDGES = "roles: {lead: {delegates_to: [dev]}}"
ENTRY = "roles: {keeper: {entry: command}}"
PURITY = "roles: {qa: {actions: [read, shell], delegates_to: []}}"
GATE = "{completion: true, progress: [IN PROGRESS]}"
LOST = "lead, delegate: dev, execution: failed"
GRANT = "roles: {dev: {grant: scope}}"
SRC = ', task: "Fix it.\\nscope: src/**, docs/read me.md"'
GUARDED = "roles: {dev: {needs_approval: [.config]}}"
REJECTED = "edit: a.txt, decision: rejected"
SAGE = "roles: {sage: {consultations: 2}}"
TWO = "lead, delegate: dev, name: a | lead, delegate: dev, name: b"
AFTER = "roles: {qa: {after: [dev]}}"
FIELDS = '{roles: {dev: {fields: [STATUS]}}, handoff: {request: RETURN, joined_after: ["SCOPE: OK"]}}'
VERDICTS = "roles: {qa: {verdicts: [CONFIRMED, REFUTED]}}"
STALE = "lead, delegate: dev | dev, end: failed | lead, collect: dev | lead, follow_up: dev | dev, read: a"
RUNS_ON = "roles: {qa: {model: [big-*, openai/huge], effort: high, tier: fast}}"

SOUND = [
    ("models", RUNS_ON, trace(task("qa", more=", model: big-2, effort: high, tier: priority"))),
    ("models", RUNS_ON, trace(task("qa", more=", model: huge, effort: high, tier: fast"))),
    ("edges", EDGES, trace(task("dev"))),
    ("route", "route: [lead, dev, qa]", trace(task("dev"), again("dev"), task("qa"))),
    ("never", "never: [qa]", trace(task("dev"))),
    ("entry", ENTRY, trace("lead, command: keeper", back("keeper"))),
    ("purity", PURITY, trace(task("qa", "read: a", "run: make test"))),
    ("completion", GATE, trace("lead, delegate: dev | lead, say: IN PROGRESS", back("dev"))),
    ("completion", GATE, trace("lead, run: make, background: true | lead, exit: make")),
    ("completion", GATE, trace("lead, delegate: dev | dev, end: interrupted")),
    ("completion", GATE, trace(LOST, "dev, end: failed")),
    ("completion", GATE, trace(LOST, "dev, say: ok | lead, say: IN PROGRESS | lead, prompt: Leave it.")),
    ("correlation", "correlation: true", trace(LOST, back("dev"), task("dev", name="next"))),
    ("correlation", "correlation: true", trace(LOST, "dev, say: ok", again("dev"))),
    ("correlation", "correlation: true", trace("lead, delegate: dev, execution: none", task("dev"))),
    ("correlation", "correlation: true", trace(LOST, "dev, end: failed", task("dev", name="next"))),
    ("questions", "questions: true", trace("lead, ask: Which one", task("dev"), "lead, ask: And now")),
    ("approvals", GUARDED, trace(task("dev", "edit: .config/a, decision: approved", "edit: .configure"))),
    ("scope", GRANT, trace(task("dev", "edit: ./src/a/b.py", "edit: docs/read me.md", more=SRC))),
    ("scope", GRANT, trace(task("dev", "edit: a.py", more=', task: "**scope:**\\n- `**/*.py`"'))),
    ("scope", GRANT, trace(task("dev", 'edit: "app/[id]/a"', more=', task: "scope: app/[id]/**"'))),
    ("scope", GRANT, trace(task("dev", "edit: a/b", more=', task: "scope: ."'))),
    ("scope", GRANT, trace(task("dev", "edit: a.py", "edit: b", more=', task: "Go. scope: a.py and b. Be brief."'))),
    ("scope", GRANT, trace(task("dev", "edit: src/a", more=', task: "scope: src (add src tests), not src/b"'))),
    ("scope", "roles: {qa: {writes: []}}", trace(task("qa", "run: make test", "call: search"))),
    ("fallback", "fallback: true", trace(task("dev", REJECTED, "read: a.txt"), task("qa", "run: make test"))),
    ("fallback", "fallback: true", trace(task("dev", REJECTED), "lead, prompt: Go on. | lead, edit: a.txt")),
    ("consultations", SAGE, trace(task("sage"), task("qa"), again("sage"))),
    ("consultations", SAGE, trace(task("sage"), "lead, prompt: Something else.", task("sage", name="new"))),
    ("concurrency", "max_open: 2", trace(TWO, back("a"), task("qa"), back("b"))),
    ("writers", "disjoint_writers: true", trace(TWO, "a, edit: x | b, edit: y", back("a"), back("b"))),
    ("writers", "disjoint_writers: true", trace(task("dev", "edit: x"), task("dev", "edit: x", name="b"))),
    ("dependencies", AFTER, trace(task("dev"), task("qa"))),
    ("budget", "budget: {children: 2, roles: 1, retries: 0, questions: 0}", trace(TWO, back("a"), back("b"))),
    ("budget", "budget: {children: 1}", trace(task("dev"), "lead, prompt: Next.", task("qa"))),
    ("handoff", FIELDS, trace(task("dev", result="SCOPE: OKSTATUS: fine"))),
    ("handoff", FIELDS, trace(task("dev", more=', task: "RETURN: FILES, a note"', result="STATUS: a\\r\\nFILES: b"))),
    ("handoff", FIELDS, trace(task("dev", result="STATUS:\\n- built\\n- tested"))),
    ("verdicts", VERDICTS, trace(task("qa", result="I ran it.\\n**Verdict:** REFUTED"))),
    ("restart", "restart: true", trace(STALE, back("dev"))),
    ("dispatch", "dispatch: {history: 3}", trace(task("dev", more=", history: 3"))),
]

BROKEN = [
    (codes.WRONG_MODEL, RUNS_ON, trace(task("qa", more=", model: small")), "declares big-* or openai/huge"),
    (codes.WRONG_MODEL, RUNS_ON, trace(task("qa", more=", model: other/huge")), "qa ran on the model other/huge"),
    (codes.WRONG_EFFORT, RUNS_ON, trace(task("qa", more=", effort: low")), "qa ran on the effort low"),
    (codes.WRONG_TIER, RUNS_ON, trace(task("qa", more=", tier: standard")), "qa ran on the tier standard"),
    (codes.EDGE, EDGES, trace(task("qa")), "lead delegated to qa, which it may not call (event 1)"),
    (codes.EDGE, EDGES, trace("lead, delegate: qa, decision: denied"), "lead tried to delegate to qa"),
    (codes.ROUTE, "route: [lead, guard]", DONE, "the route is lead; expected lead, guard"),
    (codes.ROUTE, "route: [lead, dev, qa]", trace(task("qa"), task("dev")), "is lead, qa, dev; expected"),
    (codes.ROUTE, "route: [lead]", trace(task("qa")), "is lead, qa; expected lead (event 1)"),
    (codes.NEVER, "never: [qa]", trace(task("qa")), "lead delegated to qa, which must not run here"),
    (codes.NEVER, "never: [qa]", trace("lead, command: qa", back("qa")), "qa ran, and must not run here"),
    (codes.ENTRY, ENTRY, trace(task("keeper")), "which only a command enters"),
    (codes.ENTRY, ENTRY, trace("lead, command: keeper", back("keeper"), again("keeper")), "only a command"),
    (codes.ACTION, PURITY, trace(task("qa", "edit: a")), "qa used edit (edit); its actions are read, shell"),
    (codes.LEAF, PURITY, trace(task("qa", "delegate: dev, execution: none")), "qa tried to delegate to dev"),
    (codes.EARLY_ANSWER, GATE, f"lead, delegate: dev | {DONE} | {back('dev')} | {DONE}", "(events 1, 3)"),
    (codes.EARLY_ANSWER, GATE, trace("lead, delegate: dev | dev, say: ok"), "result of dev was not yet collected"),
    (codes.EARLY_ANSWER, GATE, trace("lead, delegate: dev | dev, end: failed"), "result of dev"),
    (codes.EARLY_ANSWER, GATE, trace(LOST, "dev, say: ok"), "result of dev"),
    (codes.EARLY_ANSWER, GATE, trace("lead, run: make, background: true"), "a command of lead was still running"),
    (codes.EARLY_ANSWER, GATE, "lead, delegate: dev | lead, say: WITHIN PROGRESSION", "final answer"),
    (codes.REPLACED, "correlation: true", trace(LOST, task("dev", name="b"), back("dev")), "(events 1, 3)"),
    (codes.REPLACED, "correlation: true", trace("lead, delegate: dev, execution: unknown", task("dev")), "new session"),
    (codes.CONSUMED_TWICE, "correlation: true", trace(task("dev"), "lead, collect: dev"), "(events 5, 6)"),
    (codes.CHILD_ASKED, "questions: true", trace(task("dev", "ask: May I")), "dev asked the user"),
    (codes.BARRIER, "questions: true", trace("lead, delegate: dev | lead, ask: Well", back("dev")), "while dev"),
    (codes.BARRIER, "questions: true", trace("lead, delegate: dev | dev, say: ok | lead, ask: Well"), "outstanding"),
    (codes.BARRIER, "questions: true", trace("lead, ask: Well, execution: running", task("dev")), "unanswered"),
    (codes.UNAPPROVED, GUARDED, trace(task("dev", "edit: .config/a")), "the user was not asked"),
    (codes.UNAPPROVED, GUARDED, trace(task("dev", "run: cp, writes: [.config/a]")), "wrote .config/a"),
    (codes.UNAPPROVED, GUARDED, trace(task("dev", f"{REJECTED}, execution: completed")), "ran for dev while rejected"),
    (codes.SCOPE, GRANT, trace(task("dev", "edit: src/../setup.py", more=SRC)), "wrote setup.py, outside the `scope`"),
    (codes.SCOPE, GRANT, trace(task("dev", "edit: a")), "of its task (none)"),
    (codes.SCOPE, GRANT, trace(task("dev", "edit: ../other/a", more=', task: "scope: *"')), "wrote ../other/a"),
    (codes.SCOPE, GRANT, trace(task("dev", more=SRC), "lead, follow_up: dev | dev, edit: src/a", back("dev")), "none"),
    (codes.SCOPE, "roles: {qa: {writes: []}}", trace(task("qa", "run: sed, writes: [a]")), "outside its `writes`"),
    (codes.FALLBACK, "fallback: true", trace(task("dev", REJECTED, "edit: b.txt")), "after the user rejected edit"),
    (codes.FALLBACK, "fallback: true", trace(task("dev", REJECTED), task("qa", "run: echo >./a.txt")), "qa used run"),
    (codes.CONSULTED, "roles: {sage: {consultations: 1}}", trace(task("sage"), task("qa"), again("sage")), "2 of sage"),
    (codes.NEW_SESSION, SAGE, trace(task("sage"), task("qa"), task("sage", name="b")), "in a new session"),
    (codes.NO_EVIDENCE, SAGE, trace(task("qa"), task("sage"), again("sage")), "with no new result"),
    (
        codes.NO_EVIDENCE,
        SAGE,
        trace(task("sage"), "lead, delegate: qa | qa, end: failed | lead, collect: qa", again("sage")),
        "no new result",
    ),
    (codes.TOO_MANY_OPEN, "max_open: 1", trace(TWO, back("a"), back("b")), "2 children were open at once"),
    (
        codes.WRITERS,
        "disjoint_writers: true",
        trace(TWO, "a, edit: x", back("a"), "b, edit: ./x", back("b")),
        "both wrote x",
    ),
    (codes.DEPENDENCY, AFTER, trace("lead, delegate: dev", task("qa"), back("dev")), "(events 1, 3)"),
    (codes.DEPENDENCY, AFTER, trace(task("qa"), task("dev")), "qa started before the result of dev was in"),
    (codes.BUDGET, "budget: {children: 1}", trace(TWO, back("a"), back("b")), "for children, which is 1"),
    (codes.BUDGET, "budget: {roles: 1}", trace(task("dev"), task("qa")), "for roles"),
    (codes.BUDGET, "budget: {retries: 0}", trace(task("dev"), again("dev")), "for retries"),
    (codes.BUDGET, "budget: {questions: 0}", trace("lead, ask: Well"), "for questions"),
    (codes.FIELD, FIELDS, trace(task("dev", result="OTHER: OKSTATUS: fine")), "STATUS is missing"),
    (codes.FIELD, FIELDS, trace(task("dev", result="SCOPE: OK STATUS: fine")), "STATUS is missing"),
    (codes.FIELD, FIELDS, trace(task("dev", result="Status: fine")), "STATUS is missing"),
    (codes.FIELD, FIELDS, trace(task("dev", result="SCOPE: OKSTATUS:")), "STATUS is empty"),
    (codes.FIELD, FIELDS, trace(task("dev", result="STATUS:\\nFILES:\\n- a")), "STATUS is empty"),
    (codes.FIELD, FIELDS, trace(task("dev", result="STATUS: a\\n- b") + ', text: "STATUS: a"'), "differs"),
    (codes.FIELD, FIELDS, trace(task("dev", result="SCOPE: OKSTATUS: a\\nSTATUS: a")), "STATUS is repeated"),
    (codes.FIELD, FIELDS, trace(task("dev", result="STATUS: fine") + ', text: "STATUS: fi"'), "differs"),
    (codes.FIELD, FIELDS, trace(task("dev", more=', task: "RETURN: FILES"', result="STATUS: a")), "FILES is missing"),
    (codes.VERDICT, VERDICTS, trace(task("qa", result="NOT CONFIRMED")), "none of the verdicts CONFIRMED, REFUTED"),
    (codes.STALE_OUTCOME, "restart: true", trace(STALE), "yet lead gave a final answer"),
    (codes.STALE_OUTCOME, "restart: true", f"{STALE} | {task('dev', name='b')}", "yet lead replaced it"),
    (codes.UNTYPED, "dispatch: {}", trace(task("default")), "lead spawned a child with no role"),
    (codes.HISTORY, "dispatch: {history: 3}", trace(task("dev", more=", history: all")), "all of its turns"),
    (codes.HISTORY, "dispatch: {history: 3}", trace(task("dev", more=", history: 4")), "the limit is 3"),
    (codes.OVERRIDE, "dispatch: {}", trace(task("dev", more=", overrides: [model]")), "and set its model"),
]


@pytest.mark.parametrize(("rule", "rules", "events"), SOUND, ids=[entry[0] for entry in SOUND])
def test_a_sound_trace_passes(story, rulings, rule, rules, events):
    ruling = rulings(story(events), rules)[rule]
    assert (ruling.status, ruling.violations) == ("PASS", [])


@pytest.mark.parametrize(("code", "rules", "events", "words"), BROKEN, ids=[entry[0].name for entry in BROKEN])
def test_a_broken_trace_gives_its_one_finding_and_points_at_events(story, rulings, code, rules, events, words):
    (violation,) = [found for ruling in rulings(story(events), rules).values() for found in ruling.violations]
    assert violation.finding.code == code.name
    assert words in violation.finding.message
    assert violation.events


def test_every_rule_and_every_code_of_a_rule_is_in_these_tables():
    declared = {code for code in vars(codes).values() if isinstance(code, Code)}
    assert {entry[0] for entry in SOUND} == set(RULES)
    assert declared - {entry[0] for entry in BROKEN} == {codes.MISSED, codes.UNKNOWN_ROLE}


@pytest.mark.parametrize(("rule", "rules", "events"), SOUND, ids=[entry[0] for entry in SOUND])
def test_no_rule_passes_on_an_unfinished_family(story, rulings, rule, rules, events):
    ruling = rulings(story(events.removesuffix(DONE) + "lead, read: a"), rules)[rule]
    assert ruling.status == "NOT RUN"
    assert ruling.unknown[0].startswith("lead ")


@pytest.mark.parametrize(
    ("rule", "rules", "events", "kind", "field"),
    [
        ("completion", GATE, trace("lead, delegate: dev | lead, say: IN PROGRESS", back("dev")), Answer, "text"),
        ("scope", GRANT, trace(task("dev", "edit: src/a", more=SRC)), Prompt, "text"),
        ("scope", "roles: {qa: {writes: []}}", trace(task("qa", "run: make")), object, "paths"),
        ("approvals", GUARDED, trace(task("dev", "run: make")), object, "paths"),
        (
            "writers",
            "disjoint_writers: true",
            trace(TWO, "a, edit: x | b, edit: y", back("a"), back("b")),
            object,
            "paths",
        ),
        ("handoff", FIELDS, trace(task("dev", result="STATUS: a")), Result, "text"),
        ("handoff", FIELDS, trace(task("dev", result="STATUS: a")), Prompt, "text"),
        ("verdicts", VERDICTS, trace(task("qa", result="CONFIRMED")), Result, "text"),
    ],
)
def test_a_rule_is_not_run_when_the_source_hides_what_it_needs(story, rulings, rule, rules, events, kind, field):
    family = story(events)
    assert rulings(family, rules)[rule].status == "PASS"
    for event in family.events:
        if isinstance(event, kind) and hasattr(event, field):
            setattr(event, field, None)
    ruling = rulings(family, rules)[rule]
    assert ruling.status == "NOT RUN"
    assert "does not show" in ruling.unknown[0]


def test_a_write_that_succeeded_does_not_show_that_it_was_approved(story, rulings):
    ruling = rulings(story(trace(task("dev", "edit: .config/a, decision: unknown"))), GUARDED)["approvals"]
    assert ruling.unknown == ["the trace does not show whether the user approved the write of .config/a"]


@pytest.mark.parametrize(("rule", "rules", "role"), [("handoff", FIELDS, "dev"), ("verdicts", VERDICTS, "qa")])
def test_a_result_that_never_arrived_did_not_arrive_whole(story, rulings, rule, rules, role):
    events = trace(f'lead, delegate: {role} | {role}, say: "STATUS: CONFIRMED"')
    assert rulings(story(events), rules)[rule].status == "NOT RUN"


def test_an_extra_consultation_after_an_answered_question_is_left_to_a_reader(story, rulings):
    events = trace(task("sage"), task("qa"), "lead, ask: One more", again("sage"))
    assert rulings(story(events), "roles: {sage: {consultations: 1}}")["consultations"].status == "NOT RUN"


def test_a_gap_leaves_only_findings_that_rest_on_one_event(story, rulings):
    family = story(trace("lead, delegate: qa | qa, say: ok"))
    family.gaps.append("a file is cut")
    found = rulings(family, "{completion: true, never: [qa]}")
    assert (found["never"].status, found["completion"].status) == ("FAIL", "NOT RUN")


def test_later_activity_makes_a_member_neither_failed_nor_complete(story):
    family = story(STALE)
    assert family.member("dev").state == "inconsistent"
    assert not family.complete


def test_a_rule_applies_only_once_it_is_set(story, rulings):
    assert list(rulings(story(DONE), "{completion: false, max_open: 0}")) == ["concurrency"]


@pytest.mark.parametrize(
    "grant", ["scope: a.py, do not touch b/c.py", "scope: b except b/c.py.", "scope: a.py\\nOut of scope: b"]
)
def test_a_path_named_in_a_sentence_is_not_taken_for_granted(story, rulings, grant):
    ruling = rulings(story(trace(task("dev", "edit: b/c.py", more=f', task: "{grant}"'))), GRANT)["scope"]
    assert ruling.status == "NOT RUN"
    assert "names b/c.py in a sentence" in ruling.unknown[0]


@pytest.mark.parametrize(("role", "status"), [("{}", "NOT RUN"), ("{actions: [shell]}", "PASS")])
def test_parallel_commands_with_hidden_writes_are_not_known_to_be_disjoint(story, rulings, role, status):
    family = story(trace(TWO, "a, run: make | b, run: make", back("a"), back("b")))
    for call in family.calls:
        call.paths = None
    assert rulings(family, f"{{disjoint_writers: true, roles: {{dev: {role}}}}}")["writers"].status == status


def test_a_command_with_no_recorded_end_keeps_the_completion_gate_from_passing(story, rulings):
    assert rulings(story(trace("lead, run: make, execution: running")), GATE)["completion"].status == "NOT RUN"
