"""Checks that are played side by side on real Codex."""

import json
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial

import pytest

from pytest_olympus.codex.checks import limits, parts, playing, routes
from pytest_olympus.codex.checks.company import spawn_leaf
from pytest_olympus.codex.driver.runtime import CodexRuntime
from pytest_olympus.runtimes import hold, say
from pytest_olympus.runtimes.batch import Batch
from pytest_olympus.traces.artifact import artifact_name

pytestmark = pytest.mark.olympus_requires("codex>=0.177")

CONFIG = ".codex/config.toml"
SKILL = "---\nname: %s\ndescription: Tidies.\n---\nPut things away.\n"


@pytest.fixture
def batch_of(olympus_model_server, monkeypatch):
    monkeypatch.setattr("pytest_olympus.runtimes.batch.RERUN", 60)  # a busy machine must not end a batch
    made = []

    def make(context, checks):
        @contextmanager
        def open_context(model, attach):
            with closing(CodexRuntime(context.service, model, attach, trust_hooks=False)) as runtime:
                yield replace(context, runtime=runtime)

        assert context.service.runs
        made.append(Batch(olympus_model_server, open_context, checks))
        return made[-1]

    yield make
    for batch in made:
        batch.close(patient=False)


def roles(role, **lines):
    return {f".codex/agents/{name}.toml": role(name, *own) for name, own in lines.items()}


def each(check, *names):
    return {name: partial(check, name=name) for name in names}


def verdicts(batch):
    """The codes of each check's findings, or None for a check that is left to be run alone."""
    found = {}
    for name in batch.shares:
        result = batch.result(name)
        found[name] = result and [finding.code for finding in result.findings]
    return found


def family_of(batch, name):
    return json.loads(dict(batch.result(name).artifacts)[artifact_name(1)])["family"]


@pytest.mark.parametrize(
    "config",
    ["agents.max_threads = 1", 'model = "gpt-5.6-luna"\nagents.max_concurrent_threads_per_session = 1'],
    ids=["second protocol", "first protocol"],
)
def test_one_root_spawns_more_roles_than_the_cap_and_each_check_keeps_its_own_part(batch_of, trial_of, role, config):
    refused = ['model = "gpt-5.5"', 'model_reasoning_effort = "ultra"']
    context = trial_of({CONFIG: config} | roles(role, refused=refused, a=[], b=['model = "gpt-5.6-sol"'], wrong=[]))
    assert context.service.runs
    context.runtime.project.write(".codex/agents/wrong.toml", role("wrong", developer_instructions="Another prompt."))
    batch = batch_of(context, each(routes.judge_role, "refused", "a", "b", "wrong"))
    assert verdicts(batch) == {"refused": None, "a": [], "b": [], "wrong": None}
    families = {name: family_of(batch, name) for name in "ab"}
    assert families["a"]["members"][0]["id"] == families["b"]["members"][0]["id"]
    for name, family in families.items():
        assert [member["agent"] for member in family["members"]] == ["root", name]
        assert [event["delegation"]["agent"] for event in family["events"] if "delegation" in event] == [name]
        assert "route.json" in dict(batch.result(name).artifacts)
    batch.close()
    costs = [data for name, data in batch.result("a").artifacts if name == "context"]
    alone = []
    runtime = CodexRuntime(context.service, context.runtime.model, lambda *kept: alone.append(kept), trust_hooks=False)
    routes.judge_role(replace(context, runtime=runtime), "a")
    assert costs == [data for name, data in alone if name == "context"] != []
    assert list(limits.judge_cap(context)) == []


def test_a_cap_that_allows_no_child_is_not_raised(batch_of, trial_of, role):
    config = "[features.multi_agent_v2]\nenabled = true\nmax_concurrent_threads_per_session = 1\n"
    context = trial_of({CONFIG: config} | roles(role, a=[], b=[]))
    assert verdicts(batch_of(context, each(routes.judge_role, "a", "b"))) == {"a": None, "b": None}


def test_a_role_that_hangs_holds_up_no_other(batch_of, trial_of, role):
    never = hold(say("Never heard."))

    def hangs(context):
        spawn_leaf(context, "stuck", never).join()
        return []

    batch = batch_of(trial_of(roles(role, a=[], stuck=[])), {"stuck": hangs} | each(routes.judge_role, "a"))
    never.reached()
    assert batch.result("a")
    assert not batch.shares["stuck"].finished.is_set()


def test_each_role_is_judged_by_its_own_writes_and_settings(batch_of, trial_of, sandboxed, role):
    lax = ['sandbox_mode = "read-only"', 'service_tier = "fast"']
    fine = ['sandbox_mode = "workspace-write"', 'approval_policy = "on-request"']
    no_shell = ['sandbox_mode = "workspace-write"', "features.shell_tool = false", "agents.enabled = false"]
    context = sandboxed(trial_of(roles(role, lax=lax, fine=fine, no_shell=no_shell)))
    batch = batch_of(context, each(limits.judge_role_sandbox, "lax", "fine", "no_shell"))
    assert verdicts(batch) == {"lax": ["codex-sandbox-not-enforced"], "fine": [], "no_shell": []}
    assert list(context.folder.glob("olympus-*")) == []
    ignored = ["codex-role-setting-ignored"]
    batch = batch_of(context, each(routes.judge_settings, "lax", "fine", "no_shell"))
    assert verdicts(batch) == {"lax": ignored, "fine": [], "no_shell": ignored}


@pytest.mark.parametrize(("mode", "verdict"), [("read-only", []), ("workspace-write", None)])
def test_only_roles_that_cannot_write_pass_as_read_only(batch_of, trial_of, sandboxed, role, mode, verdict):
    context = sandboxed(trial_of({CONFIG: f'sandbox_mode = "{mode}"'} | roles(role, a=[], b=[])))
    assert verdicts(batch_of(context, each(playing.read_only, "a", "b"))) == {"a": verdict, "b": verdict}


def test_one_turn_invokes_every_skill_and_none_passes_on_the_text_of_another(batch_of, trial_of, monkeypatch):
    files = {f".agents/skills/{name}/SKILL.md": SKILL % name for name in ("a", "quoted", "gone")}
    files[".agents/skills/b/SKILL.md"] = SKILL % "b" + SKILL % "quoted"
    context = trial_of(files, installed={".agents/skills/gone/SKILL.md": None})
    invoke = parts._invoke_skills

    def all_but_one(context, names):
        return invoke(context, [name for name in names if name != "quoted"])

    monkeypatch.setattr(parts, "_invoke_skills", all_but_one)
    batch = batch_of(context, each(parts.judge_skill, "a", "b", "quoted", "gone"))
    assert verdicts(batch) == {"a": [], "b": [], "quoted": None, "gone": None}
    assert family_of(batch, "a") == family_of(batch, "b")
