import json
import sys

import pytest

from pytest_olympus.codex.checks import additions, limits, loading, parts, profiles, routes
from pytest_olympus.errors import HarnessError, NotRun
from tests.mcp_stub import mcp_server

pytestmark = pytest.mark.olympus_requires("codex>=0.177")

ROLE, CONFIG = ".codex/agents/scout.toml", ".codex/config.toml"
CAP = "max_concurrent_threads_per_session"
SKILL = {".agents/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies.\n---\nPut things away.\n"}
HOOK = '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "true"\n'
MCP_SERVER = mcp_server("note")


def found(findings):
    return [(each.code, each.place) for each in findings]


def test_a_stale_key_is_one_finding_and_the_roles_are_still_judged(trial_of, role):
    context = trial_of({CONFIG: "[features]\nchild_agents_md = true\n", ROLE: role(model="gpt-5.5")})
    (finding,) = loading.judge_config(context)
    assert (finding.code, finding.place) == ("codex-config-invalid", f"{CONFIG}:2")
    assert "child_agents_md" in finding.message
    proof, findings = routes.prove_role(context, "scout")
    assert ({model for model, _ in proof.values()}, len(proof), findings) == ({"gpt-5.5"}, 3, [])


@pytest.mark.parametrize(
    "text", ["model = ", "model = 5", 'approval_policy = "untrusted"', 'default_permissions = "x"']
)
def test_a_config_that_stops_codex_is_a_finding(trial_of, text):
    context = trial_of({CONFIG: text})
    (finding,) = loading.judge_config(context)
    assert (finding.code, finding.file, context.service.runs) == ("codex-config-invalid", CONFIG, False)


def test_a_missing_method_is_an_error_that_names_the_version(wrapped_codex, trial_of):
    wrapped_codex('os.execv(real[0], [word for word in real if word != "--experimental"])')
    with pytest.raises(HarnessError, match=r"Codex \d+\.\d+\.\d+ lacks thread/settings/update"):
        loading.confirm_methods(trial_of({CONFIG: "[agents]"}))


def test_a_role_that_codex_drops_or_that_was_not_installed_is_a_finding(trial_of, role):
    files = {
        ROLE: role("scout", "typo = 1"),
        ".codex/agents/lost.toml": role("lost"),
        ".codex/agents/ok.toml": role("ok"),
    }
    context = trial_of({**files, CONFIG: 'model = "gpt-5.6-luna"'}, installed={".codex/agents/lost.toml": None})
    findings = list(loading.judge_roles(context, loading.listed_roles(context.runtime)))
    assert found(findings) == [("codex-role-not-loaded", ROLE), ("codex-role-not-loaded", ".codex/agents/lost.toml")]
    assert "unknown field `typo`" in findings[0].message
    with pytest.raises(NotRun):
        routes.prove_role(context, "lost")


def test_the_catalogue_must_have_the_model_and_its_effort(trial_of, role):
    scout = role(model="gpt-5.5", model_reasoning_effort="max")
    context = trial_of({ROLE: scout, ".codex/agents/old.toml": role("old", model="gpt-1")})
    assert found(loading.judge_catalogue(context)) == [
        ("codex-not-in-catalogue", ".codex/agents/old.toml:4"),
        ("codex-not-in-catalogue", f"{ROLE}:5"),
    ]
    _, (finding,) = routes.prove_role(context, "scout")
    assert (finding.code, finding.file) == ("codex-role-not-spawned", ROLE)
    assert "max" in finding.message


def test_an_effort_that_is_sent_under_another_name_is_still_proved(trial_of, role):
    route = 'model = "gpt-5.6-sol"\nmodel_reasoning_effort = "ultra"'
    context = trial_of({ROLE: role("scout", route), CONFIG: route})
    assert routes.prove_role(context, "scout")[1] == routes.prove_root(context)[1] == []


def test_a_route_that_codex_does_not_take_is_a_finding(trial_of, role):
    config = 'model = "gpt-5.5"\ndeveloper_instructions = "Lead."\n'
    context = trial_of({ROLE: role(model="gpt-5.5"), CONFIG: config})
    assert context.service.runs
    context.runtime.project.write(ROLE, role(model="gpt-5.6-terra", developer_instructions="Another prompt."))
    context.runtime.project.write(CONFIG, 'model = "gpt-5.6-sol"')
    findings = routes.prove_role(context, "scout")[1]
    assert found(findings) == [("codex-route-differs", f"{ROLE}:4"), ("codex-route-differs", f"{ROLE}:3")]
    assert "the request has 'gpt-5.6-terra', the rollout has 'gpt-5.6-terra', the app server has" in findings[0].message
    assert [each.place for each in routes.prove_root(context)[1]] == [f"{CONFIG}:1", f"{CONFIG}:2"]


@pytest.mark.parametrize("line", ['sandbox_mode = "read-only"', 'default_permissions = ":read-only"'])
def test_read_only_holds_for_a_session_but_not_for_a_role(trial_of, sandboxed, role, line):
    context = sandboxed(trial_of({ROLE: role("scout", line)}))
    before = context.runtime.project.status()
    (finding,) = limits.judge_role_sandbox(context, "scout")
    assert (finding.code, finding.place) == ("codex-sandbox-not-enforced", f"{ROLE}:4")
    assert "could write in the project" in finding.message
    assert context.runtime.project.status() == before
    context = trial_of({ROLE: role("scout", line), CONFIG: line})
    assert [*limits.judge_root_sandbox(context), *limits.judge_role_sandbox(context, "scout")] == []


def test_a_read_only_role_without_a_shell_still_writes_by_patch(trial_of, sandboxed, role):
    context = sandboxed(trial_of({ROLE: role("scout", 'sandbox_mode = "read-only"', "features.shell_tool = false")}))
    assert found(limits.judge_role_sandbox(context, "scout")) == [("codex-sandbox-not-enforced", f"{ROLE}:4")]


def test_a_profile_protects_its_paths_for_the_session_only(trial_of, sandboxed, role):
    profile = '[permissions.guarded]\nextends = ":workspace"\nfilesystem.":workspace_roots"."README.md" = "read"\n'
    context = sandboxed(trial_of({CONFIG: f'default_permissions = "guarded"\n{profile}'}))
    assert list(limits.judge_root_sandbox(context)) == []
    context = trial_of(
        {CONFIG: f'default_permissions = ":workspace"\n{profile}', ROLE: role(default_permissions="guarded")}
    )
    (finding,) = limits.judge_role_sandbox(context, "scout")
    assert "could write to README.md" in finding.message


def test_of_two_sandboxes_for_the_session_the_one_that_loses_is_a_finding(trial_of, sandboxed):
    context = sandboxed(trial_of({CONFIG: 'sandbox_mode = "read-only"\ndefault_permissions = ":workspace"\n'}))
    assert [each.code for each in limits.judge_root_sandbox(context)] == ["codex-sandbox-not-enforced"]


def test_a_host_without_a_sandbox_gives_no_verdict(rewriting_codex, trial_of, role):
    rewriting_codex('"exitCode":0', '"exitCode":1')
    with pytest.raises(NotRun, match="sandbox does not work on this host"):
        list(limits.judge_role_sandbox(trial_of({ROLE: role(sandbox_mode="read-only")}), "scout"))


def test_each_session_setting_that_a_role_cannot_have_is_a_finding(trial_of, role):
    lines = 'service_tier = "fast"', 'approval_policy = "never"', 'model_provider = "ollama"'
    scout = role("scout", *lines, 'mcp_servers.own.command = "true"', "agents.enabled = false")
    context = trial_of({ROLE: scout, ".codex/agents/same.toml": role("same", approval_policy="on-request")})
    assert found(routes.judge_settings(context, "scout")) == [
        ("codex-role-setting-ignored", f"{ROLE}:{n}") for n in range(4, 9)
    ]
    assert list(routes.judge_settings(context, "same")) == []


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f"[agents]\n{CAP} = 2", []),
        ('model = "gpt-5.6-luna"\n[agents]\nmax_threads = 2', []),
        (f"[agents]\n{CAP} = 2\n[features.multi_agent_v2]\n{CAP} = 2", [2]),
    ],
)
def test_the_cap_is_tried_with_one_child_too_many(trial_of, text, lines):
    assert found(limits.judge_cap(trial_of({CONFIG: text}))) == [("codex-cap-differs", f"{CONFIG}:{n}") for n in lines]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("[agents]\nmax_depth = 1", [2]),
        ("[features]\nmulti_agent = false", [2]),
        ("[agents]\nenabled = false", []),
        ('model = "gpt-5.6-luna"\n[agents]\nmax_depth = 1', []),
    ],
)
def test_the_depth_is_tried_with_one_level_too_many(trial_of, text, lines):
    wanted = [("codex-depth-not-enforced", f"{CONFIG}:{n}") for n in lines]
    assert found(limits.judge_depth(trial_of({CONFIG: text}))) == wanted


def test_instructions_must_win_and_arrive_whole(trial_of):
    context = trial_of({CONFIG: 'project_doc_fallback_filenames = ["TEAM.md"]', "TEAM.md": "Work as a team.\r\n"})
    assert list(parts.judge_instructions(context)) == []
    context.runtime.project.write("AGENTS.md", "Work alone.")
    (finding,) = parts.judge_instructions(context)
    assert (finding.code, finding.file) == ("codex-instructions-not-sent", "TEAM.md")
    assert "read AGENTS.md instead" in finding.message


def test_an_unlisted_hook_is_a_finding_and_an_untrusted_one_is_not(trial_of):
    context = trial_of({CONFIG: HOOK})
    assert found(parts.judge_hooks(context)) == []
    context.runtime.project.write(CONFIG, HOOK.replace("Stop", "Stopp"))
    assert [each.code for each in parts.judge_hooks(context)] == ["codex-hook-not-loaded"]


def test_a_skill_whose_name_is_a_common_word_is_not_taken_for_offered(trial_of):
    skill = {".agents/skills/the/SKILL.md": "---\nname: the\ndescription: Helps.\n---\nHelp.\n"}
    context = trial_of(skill | {".codex/config.toml": "[skills]\ninclude_instructions = false\n"})
    assert [finding.message.partition(" does ")[2] for finding in parts.judge_skill(context, "the")] == [
        "not tell the model of it"
    ]


def test_a_skill_must_reach_the_model(trial_of):
    assert list(parts.judge_skill(trial_of(SKILL), "tidy")) == []
    context = trial_of(SKILL, installed=dict.fromkeys(SKILL, "No frontmatter."))
    assert found(parts.judge_skill(context, "tidy")) == [("codex-skill-not-sent", *SKILL)]


@pytest.mark.parametrize("model", ["gpt-5.6-sol", "gpt-5.5"])
def test_a_local_mcp_server_must_start_and_offer_its_tools(trial_of, model):
    python = json.dumps(sys.executable)
    servers = [f"[mcp_servers.{name}]\ncommand = {python}\nargs = ['{name}.py']\n" for name in ("my-notes", "gone")]
    servers[0] += "startup_timeout_sec = 0.001\n"  # as on a very busy host
    context = trial_of({CONFIG: f'model = "{model}"\n{"".join(servers)}', "my-notes.py": MCP_SERVER})
    for _ in ("the first thread", "a thread for which Codex knows the tools already"):
        assert list(parts.judge_mcp_server(context, "my-notes")) == []
    assert found(parts.judge_mcp_server(context, "gone")) == [("codex-mcp-failed", f"{CONFIG}:6")]


def test_an_mcp_command_that_holds_its_arguments_is_the_packs_fault(trial_of):
    context = trial_of({CONFIG: '[mcp_servers.notes]\ncommand = "sh server.sh"\n'})
    (finding,) = parts.judge_mcp_server(context, "notes")
    assert "each argument as an item of its own" in finding.message


def test_a_start_that_codex_cancels_is_not_the_servers_fault(rewriting_codex, trial_of):
    rewriting_codex('"status":"failed"', '"status":"cancelled"')
    with pytest.raises(NotRun, match="cancelled the start"):
        list(parts.judge_mcp_server(trial_of({CONFIG: '[mcp_servers.notes]\ncommand = "false"\n'}), "notes"))


def test_an_external_part_is_not_run_unless_the_pack_says_to_skip_it(trial_of):
    files = {CONFIG: '[mcp_servers.far]\ncommand = "npx"\n[plugins.far]\nenabled = true\n'}
    for judge in (parts.judge_mcp_server, parts.judge_plugin):
        with pytest.raises(NotRun, match="external: skip"):
            list(judge(trial_of(files), "far"))
    findings = loading.judge_config(trial_of(files, external="skip"))
    assert [(each.code, each.warning) for each in findings] == [("codex-not-exercised", True)] * 2


def test_what_only_the_installer_writes_is_judged_too(trial_of, role):
    context = trial_of({ROLE: role()}, installed={CONFIG: f"{HOOK}[agents]\nmax_depth = 1\n"})
    assert [each.code for each in additions.judge_additions(context)] == ["codex-depth-not-enforced"]


def test_a_declaration_that_the_installer_loses_does_not_pass_in_silence(trial_of, role):
    files = {CONFIG: f"{HOOK}[agents]\n{CAP} = 2\n", ROLE: role(sandbox_mode="read-only")}
    context = trial_of(files, installed={CONFIG: "", ROLE: role()})
    findings = [*parts.judge_hooks(context), *limits.judge_cap(context), *limits.judge_role_sandbox(context, "scout")]
    assert {each.code for each in findings} == {"codex-not-installed"}
    assert [(each.place, each.warning) for each in findings] == [
        (f"{CONFIG}:2", False),
        (f"{CONFIG}:6", False),
        (f"{ROLE}:4", False),
    ]


def test_a_profile_file_is_held_to_its_route_and_its_limits(trial_of):
    files = {
        "config.toml": 'model = "gpt-5.5"\n',
        "sound.config.toml": f'model = "gpt-5.6-sol"\ndeveloper_instructions = "Lead."\n[agents]\n{CAP} = 1\n',
        "wrong.config.toml": 'model = "gpt-5.6-sol"\nreview_model = "gpt-1"\ntypo = 1\n[agents]\nmax_depth = 1\n',
        "fatal.config.toml": 'approval_policy = "untrusted"\n',
    }
    context = trial_of(files, layout="codex-home")
    assert list(profiles.judge_profile(context, "sound")) == []
    assert found(profiles.judge_profile(context, "wrong")) == [
        ("codex-config-invalid", "wrong.config.toml:3"),
        ("codex-not-in-catalogue", "wrong.config.toml:2"),
        ("codex-depth-not-enforced", "wrong.config.toml:5"),
    ]
    assert found(profiles.judge_profile(context, "fatal")) == [("codex-config-invalid", "fatal.config.toml")]


def test_a_profiles_own_roles_are_listed_and_proved(trial_of, role):
    def table(name):
        return f'[agents.{name}]\ndescription = "Helps."\nconfig_file = "roles/{name}.toml"\n'

    files = {
        "agents/scout.toml": role(model="gpt-5.5"),
        "agents/broken.toml": "typo = 1",
        "sound.config.toml": f'approval_policy = "never"\n{table("scout")}{table("far")}',
        "roles/scout.toml": 'model = "gpt-5.6-terra"',
        "roles/far.toml": 'developer_instructions = "Go far."\napproval_policy = "never"',
        "wrong.config.toml": "".join(map(table, ("typo", "eager", "fast"))),
        "roles/typo.toml": "typo = 1",
        "roles/eager.toml": 'model = "gpt-5.5"\nmodel_reasoning_effort = "max"',
        "roles/fast.toml": 'service_tier = "fast"',
    }
    context = trial_of(files, layout="codex-home")
    assert context.service.runs
    assert list(profiles.judge_profile(context, "sound")) == []
    assert {request.agent: request.model for request in context.runtime.model.requests}["scout"] == "gpt-5.6-terra"
    assert found(profiles.judge_profile(context, "wrong")) == [
        ("codex-not-in-catalogue", "roles/eager.toml:2"),
        ("codex-role-not-loaded", "roles/typo.toml"),
        ("codex-role-not-spawned", "roles/eager.toml"),
        ("codex-role-setting-ignored", "roles/fast.toml:1"),
    ]


def test_a_profiles_own_servers_and_hooks_are_judged_or_listed_as_not_exercised(trial_of, tmp_path):
    (server := tmp_path / "notes.py").write_text(MCP_SERVER)
    text = f"[mcp_servers.notes]\ncommand = {json.dumps(sys.executable)}\nargs = [{json.dumps(str(server))}]\n"
    text += '[mcp_servers.gone]\ncommand = "./gone"\n[mcp_servers.far]\ncommand = "npx"\n'
    files = {"own.config.toml": text + HOOK.replace("true", "~/.codex/gone.sh")}
    findings = profiles.judge_profile(trial_of(files, layout="codex-home", external="skip"), "own")
    assert [(each.code, each.line, each.warning) for each in findings] == [
        ("codex-hook-cannot-run", 9, False),
        ("codex-not-exercised", 9, True),
        ("codex-not-exercised", 6, True),
        ("codex-mcp-failed", 4, False),
    ]
    context = trial_of({"own.config.toml": '[mcp_servers.far]\ncommand = "npx"\n'}, layout="codex-home")
    with pytest.raises(NotRun, match="external: skip"):
        list(profiles.judge_profile(context, "own"))


def test_broken_rules_are_not_blamed_on_a_profile(trial_of):
    context = trial_of({"own.config.toml": "", "rules/a.rules": "typo()"}, layout="codex-home")
    with pytest.raises(NotRun, match="see codex::rules"):
        list(profiles.judge_profile(context, "own"))


def test_a_codex_that_would_follow_a_roles_own_provider_does_not_spawn_it(rewriting_codex, trial_of, role):
    rewriting_codex('"userAgent":"pytest-olympus/', '"userAgent":"pytest-olympus/0.147.0 ')
    context = trial_of({ROLE: role(model_provider="elsewhere")})
    with pytest.raises(NotRun, match=r"Codex 0\.147\.0 would use the provider"):
        routes.prove_role(context, "scout")
    assert context.runtime.model.requests == []


def test_roles_with_unusual_names_and_sources_are_listed_and_proved(trial_of, role):
    config = '[agents.bare]\ndescription = "No file."\n[agents.far]\ndescription = "d"\nconfig_file = "../far.toml"\n'
    odd = role("Rôle 1.0", description="Gives:\nresult: {\nx\n}\nand more.", developer_instructions="Say «é».\r\n")
    files = {CONFIG: config, "far.toml": 'model = "gpt-5.5"', ROLE: odd, ".codex/agents/e.toml": role("explorer")}
    context = trial_of(files)
    assert list(loading.judge_roles(context, loading.listed_roles(context.runtime))) == []
    assert {name: routes.prove_role(context, name)[1] for name in context.declared.roles} == {
        name: [] for name in ("Rôle 1.0", "bare", "explorer", "far")
    }
