"""What render.py says and does, beyond the drift that the standard `render` suite checks."""

import tomllib

import pytest

pytestmark = pytest.mark.full

BAD_SOURCES = {
    "roster": ("core/models.toml", "nox = ", "nyx = ", "the rosters disagree"),
    "display": ("core/roles.toml", "Nox — Tester", "Vera — Reviewer", "two roles have the display name"),
    "family": ("core/models.toml", 'codex = "gpt-6-luna"', "", "family luna needs `codex`"),
    "effort": ("core/models.toml", '"xhigh"', '"extreme"', "thales: effort 'extreme' is not one of"),
    "access": ("core/roles.toml", '"shell", "edit"', '"shell", "write"', "kovan: access 'write' is not one of"),
    "two-roots": ("core/roles.toml", '"specialist"\naccess = []', '"root"\naccess = []', "exactly one role"),
    "policy": ("core/roles.toml", '"external-work"', '"absent"', "core/policies/absent.md: "),
    "max-children": ("core/roles.toml", "max_children = 4", "max_children = 9", "must be from 1 to 8"),
    "syntax": ("core/roles.toml", "[roles.nox]", "[roles.nox", "(at line "),
    "placeholder": ("core/roles/kael.md", "{{roster}}", "{{rooster}}", "kael.md: placeholder 'rooster'"),
    "capability": ("core/capabilities.toml", "[codex]", '[codex]\nFLIGHT = ["GAP", "No."]', "capability 'FLIGHT'"),
    "state": ("core/capabilities.toml", 'AEGIS = ["GAP"', 'AEGIS = ["SOON"', "AEGIS: state 'SOON'"),
    "no-state": ("core/capabilities.toml", 'AEGIS = ["GAP"', '# ["GAP"', "codex needs `AEGIS`"),
}


@pytest.mark.parametrize(("name", "old", "new", "cause"), BAD_SOURCES.values(), ids=BAD_SOURCES)
def test_bad_source_is_named_before_anything_is_written(source_copy, name, old, new, cause):
    source_copy.replace(name, old, new)
    (source_copy.path / "opencode.jsonc").unlink()
    result = source_copy.render("render")
    assert result.exit == 2
    assert result.stderr.startswith("HARNESS_RENDER: ERROR: ")
    assert cause in result.stderr
    assert not (source_copy.path / "opencode.jsonc").exists()


def test_check_names_each_difference_in_the_selected_harness(source_copy):
    source_copy.replace(".opencode/agents/nox.md", "# Nox", "# Knox")
    (source_copy.path / "opencode.jsonc").unlink()
    (source_copy.path / ".opencode/agents/mine.md").write_text("Mine.\n")
    result = source_copy.render("check")
    assert result.exit == 1
    assert result.stdout.splitlines() == [
        "DRIFT missing: opencode.jsonc",
        "DRIFT drift: .opencode/agents/nox.md",
        "DRIFT stray: .opencode/agents/mine.md",
        "HARNESS_RENDER_CHECK: FAIL",
    ]
    assert source_copy.render("check", "--harness", "Codex").exit == 0


def test_render_removes_an_old_output_but_not_a_file_that_someone_wrote(source_copy):
    agents = source_copy.path / ".opencode/agents"
    (agents / "old.md").write_bytes((agents / "nox.md").read_bytes())
    (agents / "mine.md").write_text("Mine.\n")
    assert "HARNESS_RENDER: PASS (0 written" in source_copy.render("render").check().stdout
    assert [(agents / name).exists() for name in ("old.md", "mine.md")] == [False, True]


def test_one_edit_of_the_model_map_reaches_both_harnesses(source_copy):
    source_copy.replace("core/models.toml", "gpt-6.1-sol", "gpt-6.2-sol")
    source_copy.render("render").check()
    texts = {path: path.read_text(encoding="utf-8") for path in source_copy.path.rglob("*") if path.is_file()}
    assert [path for path, text in texts.items() if "gpt-6.1-sol" in text] == []
    moved = {path.name for path, text in texts.items() if "gpt-6.2-sol" in text}
    assert moved >= {"kael.md", "opencode.jsonc", "thales.toml", "config.toml", "olympus.config.toml"}


def test_quotes_and_backslashes_in_a_prompt_reach_codex_unchanged(source_copy):
    awkward = 'Say """" in C:\\new\\'
    source_copy.replace("core/roles/nox.md", "# Nox", awkward)
    source_copy.render("render").check()
    role = tomllib.loads((source_copy.path / ".codex/agents/nox.toml").read_text(encoding="utf-8"))
    assert role["developer_instructions"].splitlines()[0] == awkward


def test_core_saved_with_a_bom_and_crlf_renders_the_same(source_copy):
    for path in [*source_copy.path.glob("core/**/*.*"), *source_copy.path.glob("harnesses/*/*.*")]:
        path.write_text(path.read_text(encoding="utf-8-sig"), encoding="utf-8-sig", newline="\r\n")
    assert source_copy.render("check").check().stdout.startswith("HARNESS_RENDER_CHECK: PASS")
