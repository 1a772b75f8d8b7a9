import pytest

from pytest_olympus.errors import NotRun
from pytest_olympus.opencode.checks import session as session_check
from pytest_olympus.opencode.checks.context import OpenCodeContext

# One service plays every case: the plugin does what the project's file `mode` says.
PLUGIN = """import { readFileSync } from "node:fs"
export default { id: "moody", async setup(ctx) {
  const mode = () => readFileSync(ctx.location.directory + "/mode", "utf8")
  await ctx.tool.hook("execute.before", (call) => {
    if (mode() === "refuses") throw new Error("Make a plan first.")
    if (mode() === "before" && call.tool === "shell") call.params.command.trim()
    if (mode() === "lacks" && call.tool === "read") Bun.spawnSync(["no-such-linter"])
  })
  await ctx.tool.hook("execute.after", (call) => { if (mode() === "after" && call.tool === "read") tally(call) })
  await ctx.permission.hook("evaluate", (event) => { if (mode() === "permission") event.gone.length })
  for (const name of ["context", "prompt", "compaction"])
    await ctx.session.hook(name, (event) => { if (mode() === name) event.gone.length })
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
        return list(session_check.session(OpenCodeContext(pack, opencode_runtime), olympus_opencode_pool))

    assert findings("refuses") == []
    assert any(request.compacting for request in opencode_runtime.model.requests)
    broken = {"before": "`shell`", "after": "`read`", "context": "a turn", "prompt": "a prompt", "compaction": "a "}
    for mode, doing in (broken | {"permission": "`read`"}).items():
        first = findings(mode)[0]
        assert (first.code, first.file, first.warning) == ("opencode-session-broken", MOODY, False), mode
        assert doing in first.message
        monkeypatch.setattr(session_check, "_play_bare", lambda *_: [])  # once is enough
    with pytest.raises(NotRun, match="needs no-such-linter"):
        findings("lacks")
