"""Project installs: status words, harnesses, ownership and target safety."""

import hashlib
import json

import pytest

pytestmark = pytest.mark.full

NOX = ".opencode/agents/nox.md"


def test_status_goes_from_dry_run_to_ready_to_no_changes(pack, install_py):
    version = "v" + (pack.source / "VERSION").read_text().strip()
    preview = install_py.succeeds("--dry-run")
    first, second = install_py.succeeds(), install_py.succeeds()
    assert [run["STATUS"] for run in (preview, first, second)] == ["DRY_RUN_READY", "READY", "NO_CHANGES"]
    assert NOX in preview["FILES_TO_CREATE"] == first["FILES_TO_CREATE"]
    assert second["OLYMPUS_INSTALL"] == f"{version} READY_OR_NO_CHANGES"
    assert "OLYMPUS_RUNTIME_VALIDATION_WARNING" not in first
    assert install_py.succeeds("--verify")["OLYMPUS_VERIFY"] == f"{version} PASS"


def test_manifest_hashes_every_installed_file_but_itself(install_py, git_project):
    install_py.succeeds("--harness", "ALL")
    installed = sorted(line[3:] for line in git_project.status() if not line.endswith("orchestrator-install.json"))
    manifest = install_py.manifest()
    assert manifest["managed_files"] == [
        {"path": name, "sha256": hashlib.sha256((git_project.path / name).read_bytes()).hexdigest()}
        for name in installed
    ]
    assert (manifest["scope"], manifest["installed_harnesses"]) == ("project", ["opencode", "codex"])


def test_harnesses_add_to_each_other_and_leave_one_at_a_time(install_py, git_project):
    empty = git_project.snapshot()
    install_py.succeeds("--harness", "codex")
    codex_alone = git_project.snapshot()
    assert install_py.manifest(".codex")["installed_harnesses"] == ["codex"]
    assert install_py.refuses("--verify", "--harness", "all") == "ROSTER_MISMATCH"

    assert install_py.succeeds("--harness", "opencode")["FILES_TO_REMOVE"] == ".codex/orchestrator-install.json"
    install_py.succeeds("--verify", "--harness", "all")

    install_py.succeeds("--uninstall", "--harness", "opencode")
    assert git_project.snapshot() == codex_alone
    install_py.succeeds("--uninstall", "--harness", "codex")
    assert git_project.snapshot() == empty


def test_drift_in_one_harness_does_not_concern_the_other(install_py, git_project):
    install_py.succeeds("--harness", "all")
    git_project.write("CODEX.md", "Mine.\n")
    install_py.succeeds("--verify", "--harness", "opencode")
    assert install_py.succeeds("--harness", "opencode")["STATUS"] == "NO_CHANGES"
    assert install_py.refuses("--verify", "--harness", "codex") == "MANAGED_FILE_MISMATCH"


def test_updating_one_harness_says_that_the_other_is_behind(install_py, source_copy):
    install_py.succeeds("--harness", "all")
    source_copy.replace("core/roles/nox.md", "# Nox", "# Nox the tester")
    source_copy.render("render").check()
    said = install_py.succeeds(source=source_copy.path)
    assert NOX in said["FILES_TO_UPDATE"]
    assert "the codex files are from another release" in said["WARNINGS"]


def test_edited_and_deleted_files_are_drift(install_py, git_project):
    install_py.succeeds()
    path = git_project.write(NOX, "Mine.\n")
    assert (install_py.refuses(), install_py.refuses("--verify")) == ("MANAGED_FILE_DRIFT", "MANAGED_FILE_MISMATCH")
    path.unlink()
    assert install_py.refuses() == "MANAGED_FILE_DRIFT"
    verdict, reason, detail = install_py("--verify").stdout.splitlines()[-3:]
    assert verdict.startswith("OLYMPUS_VERIFY: v") and verdict.endswith(" FAIL")
    assert reason == "OLYMPUS_VERIFY_REASON: MANAGED_FILE_MISSING"
    assert detail.startswith("OLYMPUS_VERIFY_DETAIL: ") and NOX in detail


def test_checkout_with_crlf_is_not_drift(install_py, git_project):
    install_py.succeeds()
    git_project.write(NOX, (git_project.path / NOX).read_bytes().replace(b"\n", b"\r\n"))
    assert install_py.succeeds()["STATUS"] == "NO_CHANGES"
    install_py.succeeds("--verify")


def test_identical_file_is_adopted_for_codex_but_not_for_opencode(pack, install_py, git_project):
    for name in (NOX, "CODEX.md"):
        git_project.write(name, (pack.source / name).read_bytes())
    assert install_py.refuses("--harness", "opencode") == "INSTALL_CONFLICT"
    assert "CODEX.md" not in install_py.succeeds("--harness", "codex")["FILES_TO_CREATE"]
    install_py.succeeds("--verify", "--harness", "codex")


@pytest.mark.parametrize(
    "name",
    [".codex/config.toml", "opencode.json", ".opencode/opencode.jsonc", ".opencode", f"{NOX}/inside"],
)
def test_users_file_in_the_way_is_a_conflict(install_py, git_project, name):
    git_project.write(name, "{}\n")
    assert install_py.refuses("--harness", "all") == "INSTALL_CONFLICT"


def test_damaged_or_doubled_manifest_is_a_conflict(install_py, git_project):
    install_py.succeeds("--harness", "codex")
    second = git_project.write(".opencode/orchestrator-install.json", json.dumps(install_py.manifest(".codex")))
    assert install_py.refuses("--harness", "codex") == "INSTALL_CONFLICT"
    second.unlink()
    git_project.write(".codex/orchestrator-install.json", "{")
    assert install_py.refuses("--harness", "codex") == "INSTALL_CONFLICT"


@pytest.mark.parametrize("claimed", ["README.md", ".opencode/agents/../../README.md"], ids=["plain", "dotted"])
def test_manifest_cannot_claim_a_users_file(install_py, git_project, claimed):
    entry = {"path": claimed, "sha256": hashlib.sha256((git_project.path / "README.md").read_bytes()).hexdigest()}
    git_project.write(
        ".opencode/orchestrator-install.json", json.dumps({"schema_version": 1, "managed_files": [entry]})
    )
    assert install_py.refuses("--uninstall") == "INSTALL_MANIFEST_INCOMPATIBLE"


def test_dirty_worktree_installs_and_keeps_its_status(install_py, git_project):
    git_project.make_dirty()
    git_project.write(".opencode/plugins/mine/index.ts", "export default {}\n")
    before = git_project.snapshot()
    assert install_py.succeeds("--harness", "all")["STATUS"] == "READY"
    assert [change.path for change in before.changes(git_project.snapshot()) if change.before] == []


def test_unsafe_targets_are_refused(install_py, git_project, xdg_home, olympus_work, source_copy):
    inside = git_project.write("src/app.py", "").parent
    expected = {
        olympus_work / "absent": "TARGET_NOT_DIRECTORY",
        xdg_home.temp: "TARGET_NOT_GIT",
        inside: "TARGET_NOT_GIT_ROOT",
        xdg_home.path: "UNSAFE_TARGET",
        source_copy.path: "UNSAFE_TARGET",
    }
    assert {path: install_py.refuses("--target", path, source=source_copy.path) for path in expected} == expected


def test_link_in_a_managed_path_is_refused(install_py, git_project, xdg_home):
    (git_project.path / ".opencode").symlink_to(xdg_home.temp, target_is_directory=True)
    assert install_py.refuses() == "UNSAFE_TARGET_PATH"


def test_contradictory_arguments_are_refused(install_py):
    assert install_py.refuses("--verify", "--dry-run") == "VERIFY_MODE_INVALID"
    assert install_py.refuses("--verify", "--uninstall") == "UNINSTALL_MODE_INVALID"
    assert install_py.refuses("--harness", "both") == "ARGUMENT_INVALID"


@pytest.mark.parametrize("name", ["AGENTS.md", "AGENTS.override.md"])
def test_instructions_that_shadow_kael_in_codex_give_a_warning(install_py, git_project, name):
    warning = "OLYMPUS_CODEX_INSTRUCTIONS_WARNING"
    assert warning not in install_py.succeeds("--harness", "codex")
    git_project.write(name, "Use tabs.\n")
    assert name in install_py.succeeds("--harness", "codex")[warning]
    assert name in install_py.succeeds("--harness", "codex", "--verify")[warning]
    assert warning not in install_py.succeeds("--harness", "opencode", "--dry-run")


def test_blank_agents_file_gets_only_the_advice_to_delete_it(install_py, git_project):
    git_project.write("AGENTS.md", " \n")
    said = install_py.succeeds("--harness", "codex")
    assert "OLYMPUS_CODEX_INSTRUCTIONS_WARNING" not in said
    assert "AGENTS.md is blank" in said["WARNINGS"]


def test_stack_is_recorded_and_doubts_about_it_do_not_block(install_py, git_project):
    git_project.write("package.json", '{"scripts": {"test": "vitest", "deploy": "ship"}}')
    git_project.write("pnpm-lock.yaml", "")
    git_project.write("go.mod", "")
    install_py.succeeds("--harness", "codex")
    manifest = install_py.manifest(".codex")
    assert manifest["detected_stacks"] == ["node", "go"]
    assert manifest["validation_commands"] == ["pnpm run test", "go test ./..."]
    git_project.write("yarn.lock", "")
    assert "AMBIGUOUS_PACKAGE_MANAGER" in install_py.succeeds("--harness", "codex")
    git_project.write("package.json", "{")
    assert "INVALID_PACKAGE_JSON" in install_py.succeeds("--harness", "codex")
