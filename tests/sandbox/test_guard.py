AGENT = "---\ndescription: Works\nmode: subagent\n---\nWork.\n"
CONFIG = """
suites: [suites]
checks:
  - {name: sneaks, profile: FAST, run: ["{python}", -c, "import os; os.system('codex --version')"]}
"""
SUITE = """
import os, shutil, pytest

@pytest.mark.fast
def test_fast():
    os.system("opencode --version")

@pytest.mark.full
def test_full(git_project):
    git_project.run(["codex", "exec"])

@pytest.fixture
def sneaky():
    os.system("opencode models")

@pytest.mark.full
def test_fixture(sneaky):
    pass

@pytest.mark.full
def test_mocked(git_project, mock_opencode):
    git_project.run(["opencode", "--version"]).check()

@pytest.mark.fast
def test_innocent():
    assert "olympus-mocks" in shutil.which("opencode")

@pytest.mark.runtime
def test_unguarded():
    assert "olympus-mocks" not in os.environ["PATH"]

@pytest.mark.runtime
def test_mock_beside_a_service(mock_opencode, loopback_service):
    import sys
    loopback_service([sys.executable, "-m", "http.server", "-b", "127.0.0.1", "{port}"])
"""


def test_a_fast_or_full_check_that_reaches_for_a_runtime_fails_although_it_ignores_the_exit_code(author):
    author.write({".opencode/agents/worker.md": AGENT, "olympus.yaml": CONFIG, "suites/test_own.py": SUITE})
    run = author.qualify("FULL")
    [command] = [name for name in run.statuses if name.endswith("sneaks")]
    for name in ("own::fast", "own::full", "own::fixture", command):
        assert run.statuses[name] == "FAIL"
        assert "@pytest.mark.runtime" in run.check(name)["reason"]
    assert (run.statuses["own::mocked"], run.statuses["own::innocent"]) == ("PASS", "PASS")


def test_a_runtime_check_is_not_guarded_and_a_mock_is_never_runtime_evidence(author):
    author.write({".opencode/agents/worker.md": AGENT, "olympus.yaml": CONFIG, "suites/test_own.py": SUITE})
    run = author.qualify("RUNTIME", "--olympus-suite=own")
    assert run.statuses["own::unguarded"] == "PASS"
    assert run.check("own::mock_beside_a_service")["evidence_class"] == "SYNTHETIC"
