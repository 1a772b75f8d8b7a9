"""What each role may do, as the runtimes will read it."""

import pytest

pytestmark = pytest.mark.fast

SPECIALISTS = {"veyra", "orin", "atlas", "kovan", "argus", "nox", "vera", "talos", "thales", "helios"}
ROLES = {"kael", "aegis", *SPECIALISTS}
READERS = ROLES - {"atlas", "argus", "talos", "helios"}


def who(pack, effect, action, resource):
    return {role for role in pack.agents if pack.decide(role, action, resource).effect == effect}


def test_kael_is_the_root_and_only_aegis_is_hidden(pack):
    assert set(pack.agents) == ROLES
    assert pack.opencode.default_agent == "kael"
    assert {agent.id for agent in pack.agents.values() if agent.mode != "subagent"} == {"kael"}
    assert {agent.id for agent in pack.agents.values() if agent.hidden} == {"aegis"}


def test_only_kael_delegates_and_only_to_specialists(pack):
    edges = {(role, child) for role in ROLES for child in pack.opencode.delegates(role)}
    assert edges == {("kael", specialist) for specialist in SPECIALISTS}


def test_only_the_maintain_command_reaches_aegis(pack):
    assert [agent for agent in pack.opencode.roster if "aegis" in pack.opencode.delegates(agent)] == []
    assert {name: (c.agent, c.subagent) for name, c in pack.commands.items()} == {"maintain": ("aegis", True)}


@pytest.mark.parametrize(
    ("action", "resource", "allowed"),
    [
        pytest.param("edit", "src/app.py", {"kovan", "aegis"}, id="edit"),
        pytest.param("shell", "git push origin main", {"kovan", "nox", "aegis"}, id="run"),
        pytest.param("question", "*", {"kael"}, id="ask"),
        pytest.param("read", "src/app.py", READERS, id="read"),
        pytest.param("read", "service/.env.example", READERS, id="read-example"),
        pytest.param("read", "service/.env", {"aegis"}, id="read-secrets"),
        pytest.param("webfetch", "*", {"veyra", "orin", "aegis"}, id="browse"),
        pytest.param("execute", "*", set(), id="execute"),
        pytest.param("tracker_close_issue", "*", set(), id="mcp"),
    ],
)
def test_action_is_denied_to_all_other_roles(pack, action, resource, allowed):
    assert who(pack, "allow", action, resource) == allowed
    assert who(pack, "deny", action, resource) == ROLES - allowed


def test_every_managed_path_is_denied_to_the_writer(pack):
    rendered = [*pack.source.glob(".opencode/**/*"), *pack.source.glob(".codex/**/*")]
    managed = {path.relative_to(pack.source).as_posix() for path in rendered if path.is_file()}
    managed |= {"opencode.jsonc", "CODEX.md", ".opencode/orchestrator-install.json", ".codex/orchestrator-install.json"}
    assert {path: who(pack, "deny", "edit", path) for path in managed} == dict.fromkeys(managed, ROLES - {"aegis"})


def test_writer_cannot_reconfigure_the_runtime_or_touch_git_and_secrets(pack):
    paths = ["opencode.json", ".opencode/opencode.json", ".opencode/opencode.jsonc", ".opencode/agent/kovan.md"]
    paths += ["~/.config/opencode/agents/nox.md", "~/.codex/agents/nox.toml", ".git", ".git/hooks/pre-commit", ".env"]
    assert [path for path in paths if pack.decide("kovan", "edit", path).effect != "deny"] == []


def test_projects_own_opencode_files_need_approval(pack):
    paths = [".opencode/plugins/mine/index.ts", ".opencode/commands/deploy.md", "sub/.opencode/agents/x.md"]
    assert [path for path in paths if who(pack, "ask", "edit", path) != {"kovan"}] == []


def test_destructive_git_needs_approval(pack):
    commands = ["git push --force", "git push origin main -f", "git reset --hard HEAD~1", "git clean -fd"]
    commands += ["git push --force origin main", "git push -f origin main", "git push --force-with-lease"]
    commands += ["git reset HEAD~1 --hard", "git clean -d --force"]
    assert [command for command in commands if who(pack, "ask", "shell", command) != {"kovan", "nox"}] == []


def test_only_aegis_leaves_the_project_unasked(pack):
    assert who(pack, "allow", "external_directory", "/srv/sibling/*") == {"aegis"}
    assert who(pack, "ask", "external_directory", "/srv/sibling/*") == READERS - {"aegis"}


def routes(core, harness):
    families = core["models"]["families"]
    return {name: (families[r["family"]][harness], r["effort"]) for name, r in core["models"]["roles"].items()}


def test_model_map_reaches_opencode(pack, core):
    assert {agent.id: (agent.model, agent.variant) for agent in pack.agents.values()} == routes(core, "opencode")


def test_model_map_reaches_codex_which_has_no_aegis(pack, core):
    declared = {name: (role.model, role.effort) for name, role in pack.codex.roles.items()}
    assert declared == {name: route for name, route in routes(core, "codex").items() if name in SPECIALISTS}


def test_capability_table_gives_each_contract_a_state_on_each_runtime(core):
    table = core["capabilities"]
    for harness in ("opencode", "codex"):
        assert table[harness].keys() == table["contracts"].keys()
        assert {state for state, _ in table[harness].values()} <= table["states"].keys()
