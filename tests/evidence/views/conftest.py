import pytest

from pytest_olympus.evidence.bundle import Bundle
from pytest_olympus.evidence.record import Authority, Check, Platform, Record, RunScope, Source, Times
from pytest_olympus.findings import Finding
from pytest_olympus.traces.artifact import Ruling, Violation, encode_family
from pytest_olympus.traces.model import Answer, Call, Delegation, End, Family, Member, Prompt, Result


def family_artifact(worker):
    members = [Member("a", "lead", "succeeded"), Member("b", worker, "succeeded", parent="a", model=worker)]
    events = [
        Prompt("a", 0),
        Call("a", 100, "1", "subagent", "delegate", "completed", delegation=Delegation(worker, "b")),
        Prompt("b", 150, "Add the plugin"),
        Call("b", 400, "2", "write", "edit", "completed", paths=(f"{worker}.ts",)),
        End("b", 500, "succeeded"),
        Result("a", 600, "b"),
        Answer("a", 900, "Done"),
        End("a", 950, "succeeded"),
    ]
    violation = Violation(Finding("trace-scope", f"{worker} wrote outside its scope"), [3])
    return encode_family(Family("opencode", members, events), [Ruling("scope", [violation]), Ruling("route")])


@pytest.fixture
def record_with(tmp_path):
    """A failed run, with its artifacts in `tmp_path`, that has `text` wherever a pack's text can be."""

    def record_with(text="worker"):
        bundle = Bundle(tmp_path, Record())
        artifacts = [
            bundle.add("route", "family-1.json", family_artifact(text)),
            bundle.add("route", "screen-1.txt", f"┌{'─' * 118}┐\n│ Allow {text}?".encode()),
        ]
        findings = [
            Finding("agent-dropped", f"{text} is dropped", f"agents/{text}.md", 4),
            Finding("unknown-key", f"{text} is unknown", "opencode.json", 2, warning=True),
            Finding("dead-rule", "the rule never applies", "opencode.json", 9),
        ]
        checks = [
            Check(f"agents::load[{text}]", "agents", "FAIL", "1 finding", findings=findings, accepted=[2]),
            Check("agents::refer", "agents", "PASS", times=Times(0.25, 0.5)),
            Check("codex::load", "codex", "NOT RUN", f"the {text} is not on PATH"),
            Check(f"{text}::route", text, "FAIL", f"assert {text}\nwas false", "RUNTIME", artifacts=artifacts),
        ]
        authority = [
            Authority("opencode", "lead", "primary", text, {"edit": "deny", text: "ask"}, {"*": "deny", text: "allow"}),
            Authority("opencode", text, "subagent", None, {"edit": "allow/ask"}, {"*": "deny"}),
            Authority("opencode", "judge", "subagent", None, {"edit": "deny"}, {"*": "deny"}),
        ]
        return Record(
            finished=True,
            scope=RunScope("FULL", complete=True),
            source=Source("0123456789abcdef", text, False),
            platform=Platform("linux"),
            tools={text: "2.2.5"},
            times=Times(None, 5.4),
            checks=checks,
            limits=[f"A scripted model played {text}."],
            authority=authority,
        )

    return record_with


@pytest.fixture
def markup():
    """Text that would act in a page, in Markdown, in a workflow log or in a terminal if it were let."""
    return (
        "\"'></pre></style><script>document.title='ran'</script><img src=x> ``` `a` | **b** [c](d) @e #1 100%25\n"
        "```\n# Title\n::error::forged ##[error]forged\x1b[2J"
    )
