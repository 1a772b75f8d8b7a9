import sys

import pytest

from pytest_olympus.sandbox.git import git

SUITE = """
pytestmark = pytest.mark.fast
def test_passes(evidence, pack): evidence.attach("agents.json", sorted(pack.agents))
def test_fails(pack, evidence):
    from pytest_olympus.findings import Finding
    evidence.judge([Finding("own", "wrong", "olympus.yaml", 1)])
def test_where(pack):
    with open(os.environ["WHERE"], "w") as file: file.write(str(pack.source))
"""


@pytest.fixture
def remote(author, tmp_path, loopback_service):
    """A second checkout, and the option that sends checks to a socket worker in it."""
    author.write_suite(SUITE).commit()
    git(tmp_path, "clone", "--quiet", author.path, "theirs")
    (tmp_path / "their-tmp").mkdir()
    author.env["WHERE"] = str(tmp_path / "where")
    env = author.env | {"TMPDIR": str(tmp_path / "their-tmp")}
    service = loopback_service([sys.executable, "-m", "execnet.script.socketserver", "127.0.0.1:{port}"], env=env)
    return tmp_path / "theirs", ["--dist=load", f"--tx=socket=127.0.0.1:{service.port}//chdir={tmp_path / 'theirs'}"]


def results(run):
    return [{key: check[key] for key in ("id", "status", "findings", "artifacts")} for check in run.report["checks"]]


def test_a_socket_worker_in_its_own_checkout_gives_the_same_results(author, remote, tmp_path):
    checkout, options = remote
    serial, spread = author.qualify("FAST"), author.qualify("FAST", *options)
    assert (spread.exit, results(spread)) == (1, results(serial)), spread
    assert (tmp_path / "where").read_text() == str(checkout)
    assert author.command("verify", spread.bundle).exit == 0
    assert git(checkout, "status", "--porcelain", "--", ":!*__pycache__*") == ""


@pytest.mark.parametrize("fault", ["its checkout is at", "its checkout is not clean", "need a clean commit", "sparse"])
def test_a_checkout_that_differs_is_refused(author, remote, fault):
    checkout, options = remote
    if fault == "its checkout is at":
        author.commit()
    elif fault == "sparse":
        git(checkout, "sparse-checkout", "set", ".opencode")
    else:
        ((checkout if "its" in fault else author.path) / ".opencode/agents/b.md").write_text("Extra.")
    run = author.qualify("FAST", *options)
    assert (run.exit, fault in run.output) == (4, True), run
