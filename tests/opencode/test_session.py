from contextlib import closing
from functools import partial

import pytest

from pytest_olympus.errors import NotRun
from pytest_olympus.opencode.checks import session as session_check
from pytest_olympus.opencode.checks.context import OpenCodeContext
from pytest_olympus.opencode.checks.dead_hooks import dead_hook_findings
from pytest_olympus.opencode.checks.installations import OpenCodeInstallations
from pytest_olympus.runtimes import ordinary

# One service plays every case: the plugin does what the project's file `mode` says.
PLUGIN = """import { readFileSync } from "node:fs"
export default { id: "moody", async setup(ctx) {
  const is = (mode) => readFileSync(ctx.location.directory + "/mode", "utf8").split(" ").includes(mode)
  await ctx.tool.hook("execute.before", (call) => {
    if (is("refuses")) throw new Error("Make a plan first.")
    if (is("before") && call.tool === "shell") call.params.command.trim()
    if (is("lacks") && call.tool === "read") Bun.spawnSync(["no-such-linter"])
  })
  await ctx.tool.hook("execute.after", (call) => { if (is("after") && call.tool === "read") tally(call) })
  await ctx.permission.hook("evaluate", (event) => { if (is("permission")) event.gone.length })
  for (const name of ["context", "prompt", "compaction"])
    await ctx.session.hook(name, (event) => { if (is(name)) event.gone.length })
  void (async () => {
    for await (const event of ctx.event.subscribe())
      if (event.type === "session.execution.started" && is("events")) event.properties.id
  })()
} }"""
QUIET = 'export default { id: "quiet", setup(ctx) { return void ctx.tool.hook("execute.before", () => {}) } }'
MOODY = ".opencode/plugins/moody.ts"


@pytest.fixture(scope="module")
def pack(packs):
    lead = packs.agent("primary", "openai/gpt-6-luna#low", ("shell", "*", "deny"))
    return packs.read({".opencode/agents/lead.md": lead, MOODY: PLUGIN, ".opencode/plugins/quiet.ts": QUIET})


def test_a_plugin_that_crashes_is_named_and_one_that_refuses_is_not(
    opencode_runtime, pack, olympus_opencode_pool, monkeypatch
):
    def findings(mode):
        opencode_runtime.project.write("mode", mode)
        found = session_check.session(OpenCodeContext(pack, opencode_runtime), olympus_opencode_pool)
        return [each for each in found if each.code != "opencode-not-exercised"]

    assert findings("refuses") == []
    assert any(request.compacting for request in opencode_runtime.model.requests)
    # The modes of one entry share a session, since none ends it before the others have had their turn.
    broken = {
        "before after events": ["`read`", "`shell`", "in the background"],
        "context": ["a turn"],
        "prompt": ["a prompt"],
        "compaction": ["a "],
        "permission": ["`read`"],
    }
    for modes, doings in broken.items():
        found = findings(modes)
        assert {(each.code, each.file, each.warning) for each in found} == {("opencode-session-broken", MOODY, False)}
        for doing in doings:
            assert any(doing in each.message for each in found), modes
        monkeypatch.setattr(session_check, "_play_bare", lambda *_: [])  # once is enough
    with pytest.raises(NotRun, match="needs no-such-linter"):
        findings("lacks")


def test_each_hook_that_did_not_fire_is_listed_as_not_exercised(packs, olympus_work, olympus_opencode_pool):
    plugin = """export default { id: "many", async setup(ctx) {
      await ctx.tool.hook("execute.before", (call) => { if (call.tool === "shell") throw new Error("No commands.") })
      await ctx.session.hook("compaction", () => {})
      await ctx.session.hook("retry", () => {})
      await ctx.session.hook("farewell", () => {})
      await ctx.shell.hook("create.before", () => {})
      for (const name of ["prompt"]) await ctx.session.hook(name, () => {})
    } }"""
    other = 'import { setup } from "../lib/hooks.ts"\nexport default { id: "other", setup }'
    imported = 'export function setup(c) { c.session.hook("model.request", () => {}, { providerID: "x" }) }'
    pack = packs.read({MOODY: plugin, ".opencode/plugins/other.ts": other, ".opencode/lib/hooks.ts": imported})
    with closing(OpenCodeInstallations(pack, olympus_work, olympus_opencode_pool)) as installations:
        check = partial(session_check.session, pool=olympus_opencode_pool)
        found = list(installations.check_every_scope(check, lambda *_: None))
    assert {(each.code, each.warning) for each in found} == {("opencode-not-exercised", True)}
    assert [each.place for each in found] == [*(f"{MOODY}:{n}" for n in (4, 5, 6, 7)), ".opencode/lib/hooks.ts:1"]


def test_the_hooks_of_a_plugin_from_npm_are_not_vouched_for(opencode_runtime, packs, monkeypatch):
    declared = packs.read({"opencode.json": '{"plugins": ["far-away"]}', "olympus.yaml": "external: run\n"})
    monkeypatch.setattr(session_check, "_failures", lambda context: [])
    (finding,) = session_check.session(OpenCodeContext(declared, opencode_runtime), None)
    assert (finding.code, finding.file) == ("opencode-not-exercised", "opencode.json")


def test_the_plan_agents_own_limit_on_edits_is_not_blamed_on_the_pack(opencode_runtime):
    opencode_runtime.project.write("mode", "")
    assert session_check._play(opencode_runtime, "plan", ordinary.ordinary_steps(None, None)) == []


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ('ctx.tool.hook("tool.execute.before", guard)', "It has execute.before, execute.after"),
        ('ctx.session.hook("chat.message", guard)', "no session hook 'chat.message'"),
        ('ctx.session.hook("execute.after", guard)', "no session hook 'execute.after'"),
        ("ctx.permission.hook('evalute', guard)", "It has evaluate"),
        ('ctx.tool.hook("execute.before", (call) => call.tool === "bash" && stop())', "calls 'shell'"),
        ('ctx.tool.hook("execute.before", ({tool}) => (tool == "bash" || tool == "shell") && stop())', None),
        ('ctx.session.hook("experimental.idle", rest) // not ctx.tool.hook("tool.execute.before")', None),
    ],
)
def test_a_hook_that_waits_for_a_name_that_opencode_lacks_gets_a_warning(packs, code, said):
    pack = packs.read({MOODY: f"export default {{ id: 'a', setup(ctx) {{\n{code}\n}} }}"})
    found = [(each.line, said in each.message) for each in dead_hook_findings(pack.files)]
    assert found == ([(2, True)] if said else [])
