"""Global installs: where they go, and their own status words."""

import json

import pytest

pytestmark = pytest.mark.full

GLOBAL = ("--scope", "global", "--harness", "all")


def test_variables_redirect_both_folders(install_py, xdg_home, mock_opencode):
    folders = {"opencode": xdg_home.path / "new/opencode", "codex": xdg_home.path / "new/codex"}
    xdg_home.env.update(OPENCODE_CONFIG_DIR=str(folders["opencode"]), CODEX_HOME=str(folders["codex"]))
    assert install_py.succeeds(*GLOBAL)["OLYMPUS_GLOBAL_INSTALL"].endswith(" READY_OR_NO_CHANGES")
    for harness, folder in folders.items():
        manifest = json.loads((folder / "olympus/orchestrator-install.json").read_bytes())
        assert (manifest["scope"], manifest["installed_harnesses"]) == ("global", [harness])
    assert install_py.succeeds(*GLOBAL, "--verify")["OLYMPUS_GLOBAL_VERIFY"].endswith(" PASS")
    assert mock_opencode.calls == []


def test_users_config_and_instructions_are_no_obstacle(install_py, xdg_home):
    for name in (".config/opencode/opencode.jsonc", ".codex/config.toml", ".codex/AGENTS.md"):
        xdg_home.write(name, "\n")
    before = xdg_home.snapshot()
    assert install_py.succeeds(*GLOBAL)["STATUS"] == "READY"
    install_py.succeeds(*GLOBAL, "--uninstall")
    assert xdg_home.snapshot() == before


def test_conflict_in_one_harness_leaves_the_other_unwritten(install_py, xdg_home):
    xdg_home.write(".codex/agents/nox.toml", "# Mine\n")
    before = xdg_home.snapshot()
    assert install_py.refuses(*GLOBAL) == "GLOBAL_INSTALL_CONFLICT"
    assert xdg_home.snapshot() == before


def test_verify_fails_when_only_the_manifest_is_gone(install_py, xdg_home):
    install_py.succeeds(*GLOBAL)
    (xdg_home.path / ".config/opencode/olympus/orchestrator-install.json").unlink()
    before = xdg_home.snapshot()
    assert install_py.refuses(*GLOBAL, "--verify") == "GLOBAL_MANIFEST_MISSING"
    assert xdg_home.snapshot() == before


def test_drift_of_version_file_and_manifest_each_has_its_word(install_py, xdg_home, source_copy):
    install_py.succeeds(*GLOBAL)
    (source_copy.path / "VERSION").write_text("9.0.0\n")
    assert install_py.refuses(*GLOBAL, "--verify", source=source_copy.path) == "GLOBAL_VERSION_DRIFT"
    xdg_home.write(".codex/agents/nox.toml", "# Mine\n")
    assert install_py.refuses(*GLOBAL) == install_py.refuses(*GLOBAL, "--verify") == "GLOBAL_MANAGED_FILE_DRIFT"
    xdg_home.write(".codex/olympus/orchestrator-install.json", "{")
    assert install_py.refuses(*GLOBAL) == "GLOBAL_MANIFEST_INVALID"


def test_projects_own_installation_is_named_and_left_alone(install_py, git_project):
    install_py.succeeds("--harness", "all")
    before = git_project.snapshot()
    assert "PROJECT_LOCAL_OVERRIDE" in install_py.succeeds(*GLOBAL)
    assert install_py.succeeds(*GLOBAL, "--uninstall")["OLYMPUS_GLOBAL_UNINSTALL"].endswith(" READY")
    assert git_project.snapshot() == before


def test_unknown_or_unsafe_folder_is_refused(install_py, xdg_home, mock_opencode):
    for folder in ("relative", str(xdg_home.path)):
        xdg_home.env["CODEX_HOME"] = folder
        assert install_py.refuses(*GLOBAL) == "GLOBAL_PATH_UNSAFE"
    mock_opencode.on("debug", "paths", stdout="data  /somewhere\n")
    assert install_py.refuses(*GLOBAL) == "OPENCODE_PATH_DISCOVERY_FAILED"
