import re
import shutil
import tempfile
from pathlib import Path

import pytest

from pytest_olympus.evidence.record import Check
from pytest_olympus.qualification.results.caveats import limits_of

AGENT = "---\ndescription: Works\nmode: subagent\n---\nWork.\n"


# What npm 12 leaves of OpenCode when it blocks the install script. It has no `#!` line.
STUB = 'echo "Error: the postinstall script was not run." >&2\nexit 1\n'
INSTALL = "`npm install -g --allow-scripts=@opencode/cli @opencode/cli`"


@pytest.fixture
def machine(tmp_path):
    """Gives an environment whose PATH has Git, and programs that only tell their version or have the given text."""

    def install(**programs):
        (folder := tmp_path / "bin").mkdir(exist_ok=True)
        if not (folder / "git").exists():
            (folder / "git").symlink_to(shutil.which("git"))
        for name, text in programs.items():
            Path(folder, name).write_text(text if "\n" in text else f"#!/bin/sh\necho {text}\n")
            Path(folder, name).chmod(0o755)
        return {"PATH": str(folder)}

    return install


@pytest.fixture
def doctor(author, machine):
    return lambda **programs: author.command("doctor", env=machine(**programs))


def test_a_missing_runtime_is_named_with_its_fix_only_if_the_pack_needs_it(author, doctor):
    author.write({".opencode/agents/a.md": AGENT})
    missing = doctor(codex="0.177.4")
    assert missing.exit == 2
    assert re.search(rf"Would be NOT RUN: opencode::roster.*\n.*{INSTALL}", missing.output)
    assert missing.output.count("Would be") == 1


@pytest.mark.runtime
@pytest.mark.olympus_requires("opencode", "codex")
def test_a_machine_is_ready_once_its_runtimes_have_started_and_a_mock_has_run(author):
    ready = author.write({".opencode/agents/a.md": AGENT}).command("doctor")
    assert ready.exit == 0
    assert re.search(r"\na mock runs\n(.*\n)*opencode [\d.]+ starts\ncodex [\d.]+ starts", ready.output)
    assert re.fullmatch(r"All \d+ checks have what they need.", ready.last_line)
    assert [path.name for path in author.path.iterdir()] == [".opencode"]


def test_a_runtime_that_only_tells_its_version_is_not_called_ready(author, doctor):
    author.write({".opencode/agents/a.md": AGENT, ".codex/config.toml": ""})
    run = doctor(opencode="2.2.5", codex="0.177.4")
    assert run.exit == 2
    assert "Would be ERROR: every check on the real OpenCode\n" in run.output
    assert "Would be ERROR: every check on the real Codex\n" in run.output


def test_a_runtime_whose_server_dies_even_without_a_pack_is_not_run(author, machine, doctor):
    dying = '#!/bin/sh\n[ "$1" = --version ] && echo 2.2.5 && exit\necho "Error: no libfoo" >&2\nexit 1\n'
    author.write({".opencode/agents/a.md": AGENT, ".codex/config.toml": ""})
    run = author.qualify("RUNTIME", env=machine(opencode=dying, codex=dying))
    assert (run.exit, set(run.statuses.values())) == (2, {"NOT RUN"})
    assert "even without a pack (Error: no libfoo); install it with" in run.check("opencode::roster")["reason"]
    assert "Would be NOT RUN: every check on the real Codex\n  codex does not start" in doctor().output


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        (STUB, "opencode is on PATH but does not start"),
        (f"#!/bin/sh\n{STUB}", "does not start (Error: the postinstall script was not run.)"),
        ("1.19.5", "PATH has OpenCode 1.19.5, and RUNTIME can drive only OpenCode 2"),
    ],
)
def test_a_runtime_that_cannot_be_driven_is_not_run_with_the_remedy(author, machine, doctor, program, reason):
    run = author.write({".opencode/agents/a.md": AGENT}).qualify("RUNTIME", env=machine(opencode=program))
    assert (run.exit, set(run.statuses.values())) == (2, {"NOT RUN"})
    for said in (" ".join(run.output.split()), doctor().output):
        assert reason in said
        assert INSTALL in said


@pytest.mark.parametrize(("version", "is_newer"), [("2.2.5", False), ("2.10.0", True)])
def test_a_run_names_the_release_that_it_judged_and_says_if_that_is_newer(author, machine, version, is_newer):
    author.write_suite(
        """
        @pytest.mark.runtime
        @pytest.mark.olympus_requires("opencode")
        def test_own(evidence):
            evidence.rests_on("RUNTIME")
        """
    )
    output = author.qualify(None, "--olympus-suite=own", env=machine(opencode=version)).output
    assert f"RUNTIME judged the pack on OpenCode {version}.\n" in output
    assert (f"OpenCode {version} is newer than" in output) == is_newer


def test_a_run_does_not_name_a_runtime_whose_checks_did_not_run():
    checks = [
        Check("a::one", "a", "NOT RUN", evidence_class="RUNTIME", tools={"opencode": "2.2.5"}),
        Check("b::one", "b", "PASS", evidence_class="RUNTIME", tools={"codex": "0.177.4"}),
    ]
    assert limits_of(checks)[0] == "RUNTIME judged the pack on Codex 0.177.4."


@pytest.fixture
def mark():
    """A file that even a confined installer could write."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder, "ran")


def test_every_unmet_prerequisite_is_listed_and_nothing_is_run(author, doctor, mark):
    code = f"""
        @pytest.mark.full
        @pytest.mark.olympus_requires("opencode>=9", "absent", ref="v1")
        def test_own():
            open({str(mark)!r}, "w")
    """
    config = f"""
        installer: {{install: [touch, "{mark}"], upgrade_from: [v2]}}
        checks: [{{name: gate, run: [touch, "{mark}"], platform: win32}}]
    """
    author.write_suite(code, config).write({"opencode.json": '{"plugin": ["from-npm"]}'}).commit()
    run = doctor(opencode="2.2.5")
    assert run.exit == 2
    for said in (
        "own::own\n  needs opencode>=9, and PATH has 2.2.5",
        "own::own\n  absent is not on PATH",
        "own::own\n  the ref v1 is not in this repository; fetch it with `git fetch --tags origin`",
        "the ref v2 is not in this repository",
        "checks::gate\n  needs the platform win32",
        "plugin from-npm\n  these parts need the network; set `external: skip`",
    ):
        assert said in run.output
    assert not mark.exists()


@pytest.mark.parametrize("file", ["config.toml", "work.config.toml"])
def test_codexs_external_parts_count_until_they_are_skipped(author, doctor, file):
    author.write({file: '[mcp_servers.far]\nurl = "https://example.invalid/mcp"\n'})
    author.write({"olympus.yaml": "layout: codex-home\n"})
    assert "Would be NOT RUN: mcp far\n" in doctor(codex="0.177.4").output
    author.write({"olympus.yaml": "layout: codex-home\nexternal: skip\n"})
    assert "Would be NOT RUN" not in doctor(codex="0.177.4").output


def test_a_suite_that_cannot_be_imported_is_not_called_ready(author, doctor):
    author.write_suite("import absent_library")
    run = doctor(opencode="2.2.5")
    assert (run.exit, "absent_library" in run.output) == (2, True)
    assert "Would be ERROR: own::suites/test_own.py\n" in run.output


@pytest.mark.parametrize("needs", ['platforms="win32"', '["git"]', "ref=1.2"])
def test_a_mistyped_prerequisite_is_not_called_ready(author, doctor, needs):
    author.write_suite(f"@pytest.mark.fast\n@pytest.mark.olympus_requires({needs})\ndef test_a(): pass")
    run = doctor(opencode="2.2.5")
    assert (run.exit, "Would be FAIL: own::a\n  olympus_requires" in run.output) == (2, True)


def test_a_folder_with_no_pack_still_hears_what_is_installed(doctor):
    run = doctor(codex="0.177.4")
    assert run.exit == 4
    assert "codex 0.177.4" in run.output
    assert "No pack in" in run.output


def test_a_machine_without_git_is_not_called_ready(author, tmp_path):
    run = author.write({".opencode/agents/a.md": AGENT}).command("doctor", env={"PATH": str(tmp_path / "empty")})
    assert (run.exit, "git is not on PATH; install Git" in run.output) == (2, True)
