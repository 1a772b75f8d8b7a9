"""What users wrote or stored for release 0.1.0 still works. project/test_doc_examples.py runs its manual's examples."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_olympus.findings import catalogue
from pytest_olympus.sandbox.git import hermetic_environment

ROOT = Path(__file__).parents[2]
SAMPLES = Path(__file__).parent / "0.1.0"


def words_in(name):
    return set((SAMPLES / name).read_text("utf-8").split())


@pytest.fixture
def olympus(author):
    """Today's Olympus pack, with the config and the trace cases of then."""
    for folder in ("fixtures/olympus", "corpus/releases"):
        shutil.copytree(ROOT / folder, author.path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(SAMPLES / "traces", author.path / "corpus/traces")
    shutil.copy(SAMPLES / "olympus.yaml", author.path)
    suite = "import pytest\n@pytest.mark.fast\ndef test_roster(pack): assert 'kael' in pack.agents\n"
    return author.write({"suites/test_own.py": suite})


@pytest.fixture
def bundled(author):
    """The very commit that the stored bundle is about."""
    shutil.copytree(SAMPLES / "bundled", author.path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    author.git("init", "--quiet")
    author.git("add", "--all")
    dates = dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], "2027-01-01T00:00:00Z")
    subprocess.run(["git", "commit", "-qm", "Release"], cwd=author.path, env=hermetic_environment() | dates, check=True)
    return author


def test_its_config_and_trace_cases_still_pass(olympus):
    run = olympus.qualify("FULL", "-n0", "--olympus-suite=agents", "--olympus-suite=release", "--olympus-suite=traces")
    assert run.exit == 0, run
    cases = {f"traces::case[{case.stem}]" for case in SAMPLES.glob("traces/*.yaml")}
    assert cases and cases <= run.statuses.keys()


def test_its_check_ids_and_finding_codes_are_still_there(olympus):
    checks = set()
    for profile in ("FULL", "RUNTIME"):
        checks |= {check.partition("[")[0] for check in olympus.qualify(profile, "--collect-only").statuses}
    assert words_in("check-ids.txt") - checks == set()
    assert words_in("finding-codes.txt") - set(catalogue()) == set()


def test_its_live_case_is_still_fresh(bundled):
    shutil.copy(SAMPLES / "live-case.yaml", bundled.path)
    bundled.write({"olympus.yaml": "traces: live-case.yaml\nrules: {completion: true}"})
    run = bundled.pytest("--olympus-suite=traces::case")
    assert [(check["status"], check["evidence_class"]) for check in run.report["checks"]] == [("PASS", "LIVE")], run


def test_its_bundle_verifies_and_passes_the_gate(bundled, tmp_path):
    verified = bundled.command("verify", SAMPLES / "bundle")
    assert verified.exit == 0, verified

    bundled.git("init", "--quiet", "--bare", tmp_path / "remote.git")
    bundled.git("remote", "add", "origin", tmp_path / "remote.git")
    gated = bundled.command("gate", "candidate", "--bundles-only", "--bundle", SAMPLES / "bundle")
    assert gated.exit == 0, gated
    assert "all 5 checks held" in gated.stdout


def test_its_install_manifest_still_tells_the_packs_files_from_a_users_edit(git_project):
    shutil.copytree(SAMPLES / "installed", git_project.path, dirs_exist_ok=True)
    install = [sys.executable, ROOT / "fixtures/olympus/install.py", "--target", git_project.path, "--harness", "codex"]
    role = git_project.path / ".codex/agents/vera.toml"
    as_installed = role.read_bytes()

    role.write_bytes(as_installed + b"# Mine.\n")
    assert "MANAGED_FILE_DRIFT" in git_project.run(install).stderr

    role.write_bytes(as_installed)
    git_project.run(install).check()
    git_project.run([*install, "--verify"]).check()
    assert role.read_bytes() == (ROOT / "fixtures/olympus/.codex/agents/vera.toml").read_bytes()
