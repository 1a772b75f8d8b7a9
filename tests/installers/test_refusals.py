import socket
import sys

import pytest

from pytest_olympus.errors import NotRun, PackFault
from pytest_olympus.installers import render
from pytest_olympus.installers.copies import prepared_copy
from pytest_olympus.installers.deploy import deployed_in_scope
from pytest_olympus.installers.refusals import shows_network_failure
from pytest_olympus.installers.scenarios import conflicts, fresh, read_only
from pytest_olympus.pack.reader import read_pack
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.processes.process import Result

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux names a refused write")

INSTALL = "mkdir -p .opencode && cp -R '{source}/.opencode/.' .opencode"


@pytest.fixture
def agent(toy, monkeypatch):
    """A file in the home of the user who runs the checks, which no test here may change."""
    home = toy.folder.resolve() / "real-home"
    toy.write({"agent.md": "Mine.\n", ".cache/tool": ""}, home)
    monkeypatch.setenv("HOME", str(home))
    yield home / "agent.md"
    assert (home / "agent.md").read_text() == "Mine.\n"


def job_of(toy, install=INSTALL, *, env=None, also_writes=(), **others):
    entry = {name: ["sh", "-c", script] for name, script in {"install": install, **others}.items()}
    return toy.jobs(entry | {"env": env or {}, "also_writes": list(also_writes)})[0]


def places(findings):
    return [(finding.code, finding.file) for finding in findings]


def test_an_install_that_fails_over_a_write_to_the_real_home_is_told_why(toy, agent):
    findings = toy.errors(fresh.is_idempotent, job_of(toy, f"echo x > '{agent}' && {INSTALL}"))
    assert places(findings) == [("installer-outside-scope", str(agent)), ("installer-failed", None)]
    assert "in the real home" in findings[0].message


def test_a_swallowed_refusal_fails_the_scope_check_alone(toy, agent):
    job = job_of(toy, f"rm -f '{agent}' 2>/dev/null; {INSTALL}")
    assert places(toy.errors(fresh.stays_in_its_scope, job)) == [("installer-outside-scope", str(agent))]
    assert toy.errors(fresh.is_idempotent, job) == []


def test_a_refusal_in_another_command_fails_the_check_that_runs_it(toy, agent):
    job = job_of(toy, dry_run=f"echo x >> '{agent}'; true")
    assert places(toy.errors(read_only.dry_run_writes_nothing, job)) == [("installer-outside-scope", str(agent))]


def test_an_install_for_a_runtime_is_confined_too(toy, agent):
    # The trial install has no such file, and so does not stray.
    job = job_of(toy, f"{INSTALL} && if [ -e in-use ]; then echo x > '{agent}'; fi")
    work = toy.work()
    toy.write({"project/in-use": ""}, work)
    deployment = deployed_in_scope(job.pack, toy.scratch, work / "project", Home.create(work), "opencode", None)
    with pytest.raises(PackFault, match=f"refused: a write to {agent}"), deployment:
        pass


def test_tmp_dev_null_also_writes_and_a_tools_cache_are_no_fault(toy, agent):
    script = (
        f"echo x 2>/dev/null > '{agent.parent}/.cache/tool'; set -e; rm \"$(mktemp /tmp/toy.XXXXXX)\"; "
        f"echo x > '{{home}}/.state'; echo x > '{{source}}/../log'; {INSTALL}"
    )
    job = job_of(toy, script, also_writes=["{home}/.state", "{source}/../log"])
    assert toy.errors(fresh.stays_in_its_scope, job) == []


def test_an_entrys_own_path_keeps_the_mocks_first(toy):
    toy.write({"bin/sudo": "#!/bin/sh\n"})
    (toy.source / "bin/sudo").chmod(0o755)
    job = job_of(toy, f"sudo true; {INSTALL}", env={"PATH": "{source}/bin:/usr/bin:/bin"})
    [finding] = toy.errors(fresh.stays_in_its_scope, job)
    assert "it ran `sudo true`" in finding.message


def test_prepare_cannot_write_to_the_real_source(toy):
    setup = toy.setup(prepare=["sh", "-c", f"echo x > '{toy.source}/built'; true"])
    with pytest.raises(PackFault, match=r"`prepare` tried to write .*/source/built"):
        prepared_copy(setup, toy.scratch)
    assert not (toy.source / "built").exists()


def test_a_renderer_cannot_write_to_the_real_source(toy):
    output = toy.source.resolve() / ".opencode/agents/lead.md"
    pack = read_pack(toy.setup(render={"write": ["sh", "-c", f"echo x > '{output}'"]}))
    with pytest.raises(PackFault) as fault:
        render.judge(render.outputs_are_current, pack, toy.scratch, toy.work())
    assert places(fault.value.findings) == [("render-outside-source", str(output))]
    assert output.read_text() == toy.files[".opencode/agents/lead.md"]


def test_a_failed_download_in_prepare_is_not_run_for_everyone(toy):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        download = f"import socket; socket.create_connection({deaf.getsockname()})"
        setup = toy.setup(prepare=["{python}", "-c", download])
        for _ in range(2):
            with pytest.raises(NotRun, match="`prepare` could not download"):
                prepared_copy(setup, toy.scratch)


def test_a_package_that_does_not_exist_is_the_packs_fault(toy):
    with pytest.raises(PackFault, match="`prepare` failed"):
        prepared_copy(toy.setup(prepare=["sh", "-c", "echo npm error code E404; exit 1"]), toy.scratch)


@pytest.mark.parametrize(
    ("output", "is_the_network"),
    [
        ("npm error code ENOTFOUND", True),
        ("Error: connect ECONNREFUSED 127.0.0.1:9", True),
        ("    code: 'ECONNRESET',", True),
        ("error AggregateError [ETIMEDOUT]:", True),
        ("WARN GET https://registry.invalid/a error (EAI_AGAIN). Will retry", True),
        ("ok 1 - retries after ECONNREFUSED\nerror TS2304: Cannot find name 'x'.", False),
        ("12 | if (error.code === 'ECONNREFUSED') retry(\nSyntaxError: Unexpected end of input", False),
    ],
)
def test_the_mere_name_of_a_network_error_is_no_failed_download(output, is_the_network):
    assert shows_network_failure(Result(("npm",), 1, "", output)) is is_the_network


def test_an_install_that_fails_for_want_of_the_real_runtime_is_not_run(toy):
    with pytest.raises(NotRun, match="A mock refused `codex app-server`"):
        toy.errors(fresh.is_idempotent, job_of(toy, f"codex app-server && {INSTALL}"))


def test_failing_for_want_of_the_real_runtime_is_not_taken_for_a_refusal(toy):
    job = job_of(toy, f"if [ -e .opencode ]; then touch begun; codex app-server; else {INSTALL}; fi")
    with pytest.raises(NotRun, match="failed without the real runtime"):
        toy.errors(conflicts.refusal_changes_nothing, job)


def test_an_install_that_fails_for_want_of_sudo_is_the_packs_fault(toy):
    findings = toy.errors(fresh.is_idempotent, job_of(toy, f"sudo true && {INSTALL}"))
    assert places(findings) == [("installer-failed", None)]
