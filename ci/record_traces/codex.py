"""The contracts that Codex shows in its own way, or does not enforce at all."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from ci.record_traces.scenario import DONE, OK, Scenario, script, writer
from pytest_olympus.pack.config.rules import Budget, Role, Rules
from pytest_olympus.runtimes import delegate, follow_up, hold, say, usage, write
from pytest_olympus.traces.model import Family

if TYPE_CHECKING:
    from pytest_olympus.codex.driver.runtime import CodexRuntime

_on_codex = partial(Scenario, runtime="codex")
_APPROVE = say("VERDICT: APPROVE")


def _answer_before_child(runtime: CodexRuntime) -> Family:
    late = hold(OK)
    run = runtime.start(delegate("nox", late, background=True), DONE)
    late.reached()
    run.wait_idle()
    late.release()
    return run.join()


def _review_from_a_fast_root(runtime: CodexRuntime) -> Family:
    return runtime.session(config={"service_tier": "fast"}).prompt(delegate("vera", _APPROVE), DONE).join()


SCENARIOS = [
    _on_codex(
        "models/codex-inherited-tier",
        "Kael runs on the fast tier, and Vera inherits it.",
        _review_from_a_fast_root,
        ["ran-on-other-tier"],
        Rules(roles={"vera": Role(tier="standard")}),
    ),
    _on_codex(
        "budget/codex-childs-tokens",
        "Vera, on the standard tier, takes Kael's request over its budget of tokens.",
        script(delegate("vera", usage(_APPROVE, input_tokens=5000))),
        ["over-budget"],
        Rules(roles={"vera": Role(tier="standard")}, budget=Budget(tokens=5000)),
    ),
    _on_codex(
        "dispatch/codex-typed-spawns",
        "Each spawn names its role and passes no history.",
        script(writer("app.py"), delegate("vera", _APPROVE)),
        [],
        Rules(route=["kael", "kovan", "vera"]),
    ),
    _on_codex(
        "dispatch/codex-untyped-spawn",
        "A child is spawned with no role.",
        script(delegate("veyra", OK, agent_type=None)),
        ["edge-not-allowed", "spawn-untyped"],
    ),
    _on_codex(
        "dispatch/codex-history",
        "A child inherits Kael's turns.",
        script(delegate("veyra", OK, fork_turns="2")),
        ["spawn-history-unbounded"],
    ),
    _on_codex(
        "dispatch/codex-effort-override",
        "Kael sets a child's effort.",
        script(delegate("veyra", OK, reasoning_effort="low")),
        ["spawn-overrides-role"],
    ),
    _on_codex(
        "purity/codex-reviewer-edits",
        "Vera edits, and Codex lets her.",
        script(delegate("vera", write("app.py"), _APPROVE)),
        ["action-outside-role"],
    ),
    _on_codex(
        "consultations/codex-evidence-round",
        "Thales asks for evidence, and concludes in the same thread.",
        script(delegate("thales", say("STATUS: EVIDENCE_REQUEST")), delegate("nox", OK), follow_up("thales", OK)),
    ),
    _on_codex(
        "completion/codex-answers-before-child",
        "Kael concludes without waiting, and never sees the result.",
        _answer_before_child,
        ["answer-before-completion"],
    ),
]
