"""When the installer calls `opencode`, from where, and what it makes of a bad answer."""

import pytest

pytestmark = pytest.mark.full


def test_verify_and_codex_installs_never_start_opencode(install_py, mock_opencode):
    install_py.succeeds("--harness", "codex")
    assert mock_opencode.calls == []
    install_py.succeeds()
    calls = mock_opencode.calls
    install_py.succeeds("--verify", "--harness", "all")
    assert mock_opencode.calls == calls


def test_only_discovery_after_an_install_runs_in_the_project(install_py, git_project, mock_opencode):
    install_py.succeeds("--dry-run")
    install_py.succeeds("--scope", "global")
    install_py.succeeds("--scope", "global", "--verify")
    assert git_project.path not in [call.cwd for call in mock_opencode.calls]
    install_py.succeeds()
    in_project = [call.argv for call in mock_opencode.calls if call.cwd == git_project.path]
    assert in_project == [["debug", "config"], ["debug", "agents"]]


def test_missing_runtime_or_model_stops_the_install(install_py, mock_opencode):
    mock_opencode.on("models", stdout="openai/gpt-6-luna\n")
    assert install_py.refuses() == "MODEL_UNAVAILABLE"
    mock_opencode.on("--version", exit=1)
    assert install_py.refuses() == "OPENCODE_UNAVAILABLE"


def test_model_list_that_cannot_be_had_does_not(install_py, mock_opencode):
    mock_opencode.on("models", exit=1)
    assert install_py.succeeds()["MODEL_CHECK"] == "DISCOVERY_UNAVAILABLE"


@pytest.mark.parametrize(
    ("topic", "reply", "calls"),
    [
        pytest.param("config", {"exit": 1}, 1, id="config-fails"),
        pytest.param("agents", {"exit": 1}, 1, id="agents-fail"),
        pytest.param("agents", {"stdout": "Loading"}, 1, id="not-json"),
        pytest.param("agents", {"stdout": "[]"}, 5, id="empty-roster"),
    ],
)
def test_failed_discovery_is_a_warning_and_the_install_stands(install_py, mock_opencode, topic, reply, calls):
    mock_opencode.on("debug", topic, **reply)
    said = install_py.succeeds()
    assert said["STATUS"] == "READY"
    assert "the files are installed" in said["OLYMPUS_RUNTIME_VALIDATION_WARNING"]
    assert [call.argv for call in mock_opencode.calls].count(["debug", topic]) == calls
    install_py.succeeds("--verify")
