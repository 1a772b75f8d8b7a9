import json

import pytest

from pytest_olympus.codex.diff import changes
from pytest_olympus.formats.documents import MAX_BYTES

ROLE, CONFIG, HOOKS = ".codex/agents/scout.toml", ".codex/config.toml", ".codex/hooks.json"
COMMAND = {"type": "command", "command": "true"}


def found(pack):
    return [(each.code, each.place, "warning" if each.warning else "error") for each in pack.codex.findings]


def only(pack):
    (finding,) = pack.codex.findings
    return finding


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n")])
def test_a_role_is_read_however_it_was_saved(pack_of, role, saved):
    text = role("scout", "features = {\n  shell_tool = false,\n}", model="gpt-5.5", model_reasoning_effort="low")
    pack = pack_of({ROLE: saved(text).encode()})
    scout = pack.codex.roles["scout"]
    assert (scout.file, scout.model, scout.effort, scout.instructions) == (ROLE, "gpt-5.5", "low", "You are scout.")
    assert found(pack) == []


@pytest.mark.parametrize(
    ("lines", "line", "said"),
    [
        ("modle = 'x'", 4, "Did you mean 'model'?"),
        ("tools = ['read']", 4, "`tools` must be a table"),
        ("sandbox_mode = 'readonly'", 4, "Did you mean 'read-only'?"),
        ("instructions = '''\n[x]\na = 1\n'''\n[features]\n# b = 1\n'shell_tool' = 'no'", 10, "true or false"),
        ("[[skills.config]]\nenabled = true\n[[skills.config]]\nenabled = 1", 7, "`skills.config.1.enabled`"),
        ("[mcp_servers.docs]\nurl = 'u'\nargs = [\n]", 6, "cannot be used with `url`"),
        ("nickname_candidates = ['Zoë']", 4, "ASCII"),
        ("model = ", 4, "not valid TOML"),
    ],
)
def test_a_dropped_role_is_named_with_its_line_and_cause(pack_of, role, lines, line, said):
    pack = pack_of({ROLE: role("scout", lines), ".codex/agents/other.toml": role("other")})
    assert found(pack) == [("codex-role-dropped", f"{ROLE}:{line}", "error")]
    assert said in only(pack).message
    assert list(pack.codex.roles) == ["other"]


@pytest.mark.parametrize("value", [None, " "])
@pytest.mark.parametrize("key", ["description", "developer_instructions"])
def test_a_role_needs_its_required_keys(pack_of, role, key, value):
    pack = pack_of({ROLE: role(**{key: value})})
    assert (only(pack).code, pack.codex.roles) == ("codex-role-dropped", {})
    assert key in only(pack).message


@pytest.mark.parametrize(
    ("file", "content", "said"),
    [
        (ROLE, "a = " + "[" * 100_000, "limit of 64 levels"),
        (ROLE, "a = " + "[" * 70 + "]" * 70, "limit of 64 levels"),
        (ROLE, "a." * 100_000 + "a = 1", "limit of 64 levels"),
        (ROLE, "#" * (MAX_BYTES + 1), "the limit is"),
        (ROLE, "a = " + "9" * 5000, "too long"),
        (ROLE, "name = 'é'".encode("utf-16"), "not UTF-8"),
        (HOOKS, "[" * 100_000, "limit of 64 levels"),
        (HOOKS, '{"a":' * 70 + "1" + "}" * 70, "limit of 64 levels"),
    ],
    ids=range(8),
)
def test_a_file_past_a_limit_is_refused(pack_of, file, content, said):
    assert said in only(pack_of({file: content})).message


def test_a_backup_in_a_subfolder_beats_the_role_itself(pack_of, role):
    pack = pack_of({ROLE: role(), ".codex/agents/backup/scout.toml": role()})
    assert pack.codex.roles["scout"].file == ".codex/agents/backup/scout.toml"
    assert found(pack) == [("codex-role-duplicate", f"{ROLE}:1", "error")]


def test_a_role_declared_in_the_config_takes_its_name_and_description_from_there(pack_of):
    config = '[agents.helper]\ndescription = "Helps."\nconfig_file = "../roles/h.toml"\n'
    pack = pack_of({CONFIG: config, "roles/h.toml": 'model = "gpt-5.5"\n'})
    helper = pack.codex.roles["helper"]
    assert (helper.file, helper.description, helper.model, found(pack)) == ("roles/h.toml", "Helps.", "gpt-5.5", [])
    assert found(pack_of({CONFIG: config})) == [("codex-role-dropped", f"{CONFIG}:3", "error")]


def test_a_linked_role_cannot_be_spawned(pack_of, role, tmp_path):
    (tmp_path / "päck 0/.codex/agents").mkdir(parents=True)
    (tmp_path / "päck 0" / ROLE).symlink_to("../../scout.toml")
    assert found(pack_of({"scout.toml": role()})) == [("codex-role-linked", ROLE, "error")]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ('sandbox_mode = "read-only"', "codex-role-key-ignored"),
        ('model = "openai/gpt-5.5"', "codex-route-doubtful"),
        ('model_reasoning_effort = "hihg"', "codex-route-doubtful"),
    ],
)
def test_what_depends_on_the_version_is_a_warning(pack_of, role, line, code):
    pack = pack_of({ROLE: role("scout", line)})
    assert found(pack) == [(code, f"{ROLE}:4", "warning")]
    assert "scout" in pack.codex.roles


def test_a_file_may_have_hyphens_where_its_role_has_underscores(pack_of, role):
    assert found(pack_of({".codex/agents/pr-scout.toml": role("pr_scout")})) == []


def test_a_misnamed_file_is_reported(pack_of, role):
    pack = pack_of({ROLE: role("ranger"), ".codex/agents/loud.TOML": role("loud")})
    assert sorted(found(pack)) == [
        ("codex-file-unread", ".codex/agents/loud.TOML", "error"),
        ("codex-role-renamed", f"{ROLE}:1", "warning"),
    ]
    assert list(pack.codex.roles) == ["ranger"]


@pytest.mark.parametrize(
    ("text", "code", "line", "kind"),
    [
        ("\nmodel = 5", "codex-config-refused", 2, "error"),
        ("model = 'a", "codex-config-refused", 1, "error"),
        ("agents = 5", "codex-config-refused", 1, "error"),
        ("[agents]\nmax_concurrent_threads_per_session = 2\nmax_threads = 2", "codex-config-refused", 3, "error"),
        ("model_instructions_file = 'gone.md'", "codex-config-refused", 1, "error"),
        ("model_reasoning_efort = 'low'", "codex-setting-lost", 1, "error"),
        ("notify = ['say']", "codex-setting-lost", 1, "error"),
        ("[agents.helper]\ndescription = 'd'\nmodel = 'gpt-5.5'", "codex-setting-lost", 3, "error"),
        ("zzz = 1", "codex-setting-lost", 1, "warning"),
        ("[agents]\nmax_depth = 1", "codex-setting-lost", 2, "warning"),
    ],
)
def test_a_config_fault_is_one_finding_and_the_roles_are_still_read(pack_of, role, text, code, line, kind):
    pack = pack_of({CONFIG: text, ROLE: role()})
    assert found(pack) == [(code, f"{CONFIG}:{line}", kind)]
    assert "scout" in pack.codex.roles


def test_hooks_are_read_from_both_files(pack_of):
    config = '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "done"\n'
    hooks = json.dumps({"hooks": {"PreToolUse": [{"matcher": "*", "hooks": [COMMAND]}]}}, indent=1)
    pack = pack_of({CONFIG: config, HOOKS: hooks})
    assert [(hook.event, hook.command, hook.file.name, hook.line) for hook in pack.codex.hooks] == [
        ("PreToolUse", "true", HOOKS, 7),
        ("Stop", "done", CONFIG, 2),
    ]
    assert found(pack) == []


@pytest.mark.parametrize(
    ("content", "line", "said"),
    [
        ({"hooks": {"Stopp": [{"hooks": [COMMAND]}]}}, 3, "Did you mean 'Stop'?"),
        ({"hooks": {"Stop": [COMMAND]}}, 4, "`hooks` list"),
        ({"hooks": {"Stop": [{"hooks": [{"type": "prompt"}]}]}}, 6, "'prompt'"),
        ({"hooks": {"Stop": [{"hooks": [{"type": "command"}]}]}}, 6, "needs `command`"),
        ({"hooks": {"PreToolUse": [{"matcher": "(?!x)", "hooks": [COMMAND]}]}}, 5, "regular expression"),
        ({"hooks": {"Stop": [{"hooks": [COMMAND]}]}, "$schema": "x"}, 14, "No hook of this file loads"),
        ({"hooks": None}, 2, "must be a table"),
        ({"hooks": {"Stop": None}}, 3, "must be a list"),
        ("\ufeff{}", 1, "BOM"),
        ('{\n"hooks": {},\n}', None, "not valid JSON"),
    ],
)
def test_a_dropped_hook_is_named_with_its_line_and_cause(pack_of, content, line, said):
    pack = pack_of({HOOKS: (content if isinstance(content, str) else json.dumps(content, indent=1)).encode()})
    finding = only(pack)
    assert (finding.code, finding.line, pack.codex.hooks) == ("codex-hook-dropped", line or finding.line, ())
    assert said in finding.message


@pytest.mark.parametrize(
    ("files", "winner", "findings"),
    [
        ({}, ["TEAM.md"], []),
        ({"AGENTS.md": "General."}, ["AGENTS.md"], [("codex-file-unread", "TEAM.md", "warning")]),
        ({"AGENTS.override.md": ""}, [], [("codex-file-unread", "TEAM.md", "error")]),
        ({"TEAM.md": "line\n" * 10_000}, ["TEAM.md"], [("codex-instructions-cut", "TEAM.md:6554", "error")]),
        ({"TEAM.md": b"caf\xe9"}, ["TEAM.md"], [("codex-instructions-cut", "TEAM.md:1", "error")]),
    ],
)
def test_one_instruction_file_wins(pack_of, files, winner, findings):
    pack = pack_of({CONFIG: 'project_doc_fallback_filenames = ["TEAM.md"]', "TEAM.md": "Team.", **files})
    assert ([each.file.name for each in pack.codex.instructions], found(pack)) == (winner, findings)


def test_in_the_home_an_empty_override_falls_through(pack_of):
    pack = pack_of({"config.toml": "", "AGENTS.override.md": "", "AGENTS.md": "Mine."}, layout="codex-home")
    assert ([each.text for each in pack.codex.instructions], found(pack)) == (["Mine."], [])


def test_a_profile_file_is_read_as_a_config_and_a_wider_one_shows_in_a_diff(pack_of):
    texts = 'sandbox_mode = "read-only"\nmodel = 5\n', 'sandbox_mode = "danger-full-access"\n'
    before, after = (pack_of({"config.toml": "", "lead.config.toml": t}, layout="codex-home") for t in texts)
    assert [each.place for each in before.codex.findings if not each.warning] == ["lead.config.toml:2"]
    assert [change.weight for change in changes(before, after)] == ["widened"]


def test_a_profiles_own_roles_and_hooks_are_read_apart_from_the_packs(pack_of, role):
    profile = '[agents.scout]\nconfig_file = "other.toml"\n[agents.lost]\nconfig_file = "gone.toml"\n'
    profile += '[[hooks.Stopp]]\n[[hooks.Stop]]\nhooks = [{type = "command", command = "true"}]\n'
    files = {"agents/scout.toml": role(), "other.toml": 'model = "gpt-5.5"', "lead.config.toml": profile}
    pack = pack_of(files, layout="codex-home")
    assert found(pack) == [
        ("codex-role-dropped", "lead.config.toml:4", "error"),
        ("codex-hook-dropped", "lead.config.toml:5", "error"),
    ]
    lead = pack.codex.profiles["lead"]
    assert (lead.roles["scout"].model, lead.roles["scout"].description) == ("gpt-5.5", "Looks around.")
    assert (pack.codex.roles["scout"].model, pack.codex.hooks, len(lead.hooks)) == (None, (), 1)
