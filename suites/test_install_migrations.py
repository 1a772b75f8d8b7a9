"""Upgrades that retire an agent: Sorin for Thales, and Maintenance for Aegis."""

from pathlib import Path

import pytest

RELEASES = Path(__file__).parents[1] / "corpus/releases"

pytestmark = [
    pytest.mark.full,
    pytest.mark.parametrize(("release", "retired"), [("0.1", "sorin"), ("0.2", "maintenance")]),
]


def test_upgrade_removes_the_retired_agent_and_renews_the_manifest(install_py, release, retired):
    install_py.succeeds(source=RELEASES / release)
    old = {"0.1": "ROSTER_MISMATCH", "0.2": "INSTALLED_VERSION_MISMATCH"}
    assert install_py.refuses("--verify") == old[release]
    assert install_py.succeeds()["FILES_TO_REMOVE"] == f".opencode/agents/{retired}.md"
    owned = {Path(entry["path"]).stem for entry in install_py.manifest()["managed_files"]}
    assert owned & {retired, "thales", "aegis"} == {"thales", "aegis"}
    install_py.succeeds("--verify")


def test_edited_retired_agent_is_drift(install_py, git_project, release, retired):
    install_py.succeeds(source=RELEASES / release)
    git_project.write(f".opencode/agents/{retired}.md", "Mine.\n")
    assert install_py.refuses() == "MANAGED_FILE_DRIFT"


def test_unowned_successor_or_retired_agent_is_a_conflict(install_py, git_project, release, retired):
    unowned = git_project.write(f".opencode/agents/{retired}.md", "Mine.\n")
    assert install_py.refuses() == "INSTALL_CONFLICT"
    unowned.unlink()
    install_py.succeeds(source=RELEASES / release)
    git_project.write(f".opencode/agents/{'thales' if retired == 'sorin' else 'aegis'}.md", "Mine.\n")
    assert install_py.refuses() == "INSTALL_CONFLICT"
