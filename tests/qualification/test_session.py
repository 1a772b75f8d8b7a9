"""What a run collects, and what the pack's own pytest set-up cannot change."""

import pytest

AGENT = "---\ndescription: Works\nmode: subagent\n---\nWork.\n"
BROKEN_AGENT = "---\nmode: sometimes\n---\nWork.\n"
PROFILED = """
@pytest.mark.fast
def test_quick(pack): assert pack.agents
@pytest.mark.full
def test_slow(pack): assert pack.agents
@pytest.mark.runtime
@pytest.mark.olympus_suite("live")
def test_real(pack): assert pack.agents
"""
MEDDLING = """
import pytest
pytest_plugins = ["meddler"]
@pytest.fixture
def pack(): return "theirs"
@pytest.fixture(autouse=True)
def everywhere(request): assert "agents" not in request.node.nodeid
def pytest_collection_modifyitems(items):
    for item in items: item.add_marker(pytest.mark.fast)
"""


def own(run):
    return [name for name in run.statuses if not name.startswith("agents::")]


def test_profiles_are_marker_expressions(author):
    author.write_suite(PROFILED, "profiles: {later: full and not fast}")
    assert own(author.qualify("fast")) == ["own::quick"]
    assert own(author.qualify("Full")) == ["own::quick", "own::slow"]
    assert list(author.qualify("LATER").statuses) == ["own::slow"]


def test_a_suite_run_lists_only_its_scope_and_is_never_complete(author):
    author.write_suite(PROFILED)
    run = author.qualify(None, "--olympus-suite=live", "--olympus-suite=own::slow")
    assert (run.exit, list(run.statuses)) == (0, ["own::slow", "live::real"])
    assert run.last_line.startswith("QUALIFICATION SUITE:")
    run = author.qualify("FAST", "--olympus-suite=own")
    assert (list(run.statuses), run.report["scope"]["complete"]) == (["own::quick"], False)
    assert "agents::pack" in run.report["scope"]["required"]


def test_what_the_pack_does_not_have_is_not_configured(author):
    run = author.write({".opencode/agents/a.md": AGENT}).qualify("FULL")
    assert (run.exit, run.report["source"]["commit"]) == (0, None)
    assert {"installer", "render"} <= set(run.report["scope"]["not_configured"])
    assert "Not configured: render" in run.output


def test_the_packs_ini_conftest_and_other_tests_have_no_effect(author):
    ini = "[pytest]\naddopts = --cov=x -k nothing -x tests\nrequired_plugins = pytest-absent\npythonpath = shadows\n"
    author.write({".opencode/agents/a.md": AGENT, "pytest.ini": ini, "shadows/yaml.py": "raise SystemExit(9)"})
    author.write({"conftest.py": "import absent", "tests/test_theirs.py": "def test_it(): assert 0"})
    run = author.qualify("FAST")
    assert (run.exit, own(run)) == (0, []), run


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_conftests_serve_the_packs_suites_but_cannot_reach_the_standard_ones(author, workers):
    author.write_suite("def test_a(pack): assert pack == 'theirs'")
    meddler = "import pytest\n@pytest.fixture\ndef evidence(): return None\n"
    author.write({"conftest.py": MEDDLING, "meddler.py": meddler, ".opencode/agents/b.md": BROKEN_AGENT})
    assert author.qualify("FAST", workers).statuses == {
        "agents::pack": "PASS",
        "agents::file[.opencode/agents/a.md]": "PASS",
        "agents::file[.opencode/agents/b.md]": "FAIL",
        "own::a": "PASS",
    }


def test_ids_stay_unique_when_files_of_a_suite_share_a_name(author):
    code = "import pytest\n@pytest.mark.fast\ndef test_a(pack): assert pack.agents"
    author.write_suite("", name="suites/deep/test_one.py")
    run = author.write({"suites/deep/test_one.py": code, "suites/deep/test_two.py": code}).qualify("FAST")
    assert own(run) == ["deep::suites/deep/test_one.py::a", "deep::suites/deep/test_two.py::a"]


def test_source_and_config_may_lie_elsewhere(author, tmp_path):
    author.write({"my päck/agent/a.md": AGENT, "my päck/opencode.json": "{}"}).commit()
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/o.yaml").write_bytes("\ufefflayout: opencode-home\r\n".encode())
    args = ("--olympus-source", author.path / "my päck", "--olympus-config", "o.yaml", "-n2")
    run = author.qualify("FAST", *args, cwd=tmp_path / "elsewhere")
    assert (run.exit, run.statuses["agents::file[agent/a.md]"]) == (0, "PASS"), run
    assert author.git("status", "--porcelain", "--ignored") == ""


def test_the_nearest_olympus_yaml_is_found_from_a_subfolder(author):
    author.write_suite(PROFILED).commit()
    assert own(author.qualify("FAST", cwd=author.path / "suites")) == ["own::quick"]


BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join([f'*{old}'] * 9)}]\n" for old, new in zip("abcdefghi", "bcdefghij", strict=True)
)


@pytest.mark.parametrize(
    ("config", "args", "message"),
    [
        ("\nsuite: [x]", [], "olympus.yaml:2: unknown key 'suite'. Did you mean 'suites'?"),
        ("suites: [nowhere]", [], "olympus.yaml:1: suites: nowhere does not exist"),
        ("profiles: {fast: slow}", [], "FAST is already defined"),
        ("profiles: {x: a or}", [], "profiles.x: not a marker expression"),
        ("checks:\n- {name: a, run: [x], profile: FULLL}", [], "olympus.yaml:2: checks: the profile 'FULLL'"),
        ("checks: [{name: a, run: [x], requires: ['x>=>']}]", [], "is not a program with optional versions"),
        (BOMB, [], "with aliases expanded"),
        ("", ["--olympus-profile=FATS"], "Unknown profile 'FATS'. Did you mean 'FAST'?"),
        ("", ["--olympus-suite=agent"], "Unknown suite 'agent'. Did you mean 'agents'?"),
        ("", ["--olympus-suite=agent", "-n2"], "Unknown suite 'agent'. Did you mean 'agents'?"),
        ("", ["--olympus-suite="], "--olympus-suite needs a value"),
        ("", ["--olympus-source=nowhere"], "nowhere: the source is not a folder"),
        ("", ["--olympus-source=empty"], "No pack in empty"),
        ("", ["--olympus-ref=v9"], "--olympus-ref needs a source in a Git repository"),
        ("", ["--olympus-evidence=empty"], "but it holds notes.txt"),
        ("", ["--ff"], "--ff needs pytest's cache"),
        ("", ["--no-such-option"], "unrecognized arguments: --no-such-option"),
    ],
)
def test_bad_input_is_one_message_and_exit_4(author, config, args, message):
    author.write({".opencode/agents/a.md": AGENT, "olympus.yaml": config, "empty/notes.txt": "mine"})
    run = author.qualify("FAST", *args)
    assert (run.exit, message in run.output, run.output.count("ERROR:")) == (4, True, 1), run
    assert "Traceback" not in run.output
    assert not list(author.path.glob(".olympus/*/report.json"))
    assert (author.path / "empty/notes.txt").read_text() == "mine"


def test_fast_never_builds_a_generated_pack_and_says_so(author):
    build = f"import os; os.makedirs('.opencode/agents'); open('.opencode/agents/a.md', 'w').write({AGENT!r})"
    author.write({"build.py": build, "olympus.yaml": 'prepare: ["{python}", build.py]'}).commit()
    assert author.qualify("FAST").statuses == {"agents::built": "NOT RUN"}
    assert author.qualify("FULL").statuses["agents::file[.opencode/agents/a.md]"] == "PASS"
    run = author.write({"build.py": "raise SystemExit('cannot build')"}).qualify("FULL")
    assert (run.exit, run.statuses, "cannot build" in run.output) == (1, {"run::prepare": "FAIL"}, True)
    run = author.write({"olympus.yaml": "prepare: [no-such-builder]"}).qualify("FULL")
    assert (run.exit, run.check("run::prepare")["reason"]) == (
        2,
        "`prepare` needs no-such-builder, which is not on PATH",
    )


def test_a_suite_run_lists_what_could_not_be_collected_only_in_its_own_suite(author):
    author.write_suite("@pytest.mark.fast\ndef test_a(): pass")
    author.write({"suites/test_broken.py": "import nowhere", "suites/test_unmarked.py": "def test_b(): pass"})
    sound = author.qualify("FAST", "--olympus-suite=own")
    assert (sound.exit, sound.statuses) == (0, {"own::a": "PASS"})
    assert {"broken::suites/test_broken.py", "unmarked::b"} < set(sound.report["scope"]["required"])
    named = author.qualify("FAST", "--olympus-suite=broken", "--olympus-suite=unmarked::b")
    assert named.statuses == {"broken::suites/test_broken.py": "ERROR", "unmarked::b": "ERROR"}
    author.write({"suites/test_broken.py": "import nowhere\npytestmark = pytest.mark.olympus_suite('own')"})
    assert author.qualify("FAST", "--olympus-suite=own").exit == 1


def test_two_suites_may_have_files_of_one_name(author):
    for suite in ("one", "two"):
        author.write_suite("import beside\n@pytest.mark.fast\ndef test_a(): pass", name=f"suites/{suite}/test_it.py")
    run = author.write({"suites/one/beside.py": ""}).qualify("FAST")
    assert (run.exit, run.statuses["one::a"], run.statuses["two::a"]) == (0, "PASS", "PASS")


def test_a_test_class_that_pytest_passes_over_is_not_run(author):
    author.write_suite("""
        class TestClient:
            def __init__(self): pass
        @pytest.mark.fast
        class TestHidden:
            def __init__(self): pass
            def test_a(self): assert False
    """)
    run = author.qualify("FAST")
    assert (run.exit, "TestHidden" in run.check("own::suites/test_own.py")["reason"]) == (2, True)


def test_an_output_that_cannot_be_written_gives_no_traceback(author):
    author.write_suite("@pytest.mark.fast\ndef test_a(): pass")
    junit = author.qualify("FAST", "--junitxml=olympus.yaml/junit.xml")
    assert (junit.exit, "--junitxml cannot be written" in junit.output) == (4, True)
    summary = author.qualify("FAST", env={"GITHUB_STEP_SUMMARY": "absent/summary.md"})
    assert (summary.exit, "GITHUB_STEP_SUMMARY cannot be written" in summary.output) == (0, True)


def test_a_junit_file_in_the_evidence_folder_is_part_of_the_bundle(author):
    author.write_suite("@pytest.mark.fast\ndef test_a(): pass")
    run = author.qualify("FAST", "--olympus-evidence=out", "--junitxml=out/junit.xml")
    assert author.command("verify", run.bundle).exit == 0
    listed = {line.split()[1] for line in (run.bundle / "SHA256SUMS").read_text().splitlines()}
    assert {path.name for path in run.bundle.iterdir()} == {*listed, "junit.xml", "SHA256SUMS"}


@pytest.mark.parametrize("config", ["source: loop", "suites: [loop]"])
def test_a_symlink_loop_in_the_config_is_one_message(author, config):
    (author.path / "loop").symlink_to("loop")
    run = author.write({"olympus.yaml": config}).qualify("FAST")
    assert (run.exit, run.output.startswith("ERROR: olympus.yaml:1:")) == (4, True)


def test_a_run_needs_no_capture_plugin(author):
    assert author.write({".opencode/agents/a.md": AGENT}).qualify("FAST", "-pno:capture").exit == 0


def test_help_in_the_packs_addopts_does_not_stand_in_for_a_verdict(author):
    author.write_suite("@pytest.mark.fast\ndef test_a(): assert False")
    assert author.write({"pytest.ini": "[pytest]\naddopts = --help"}).qualify("FAST").exit == 1


def test_of_a_finished_check_the_session_keeps_only_what_it_may_show(author):
    author.write_suite("""
import gc
@pytest.fixture
def loud():
    yield
    print("said", "at the end")
@pytest.mark.fast
def test_failing(loud): assert False
@pytest.mark.fast
@pytest.mark.parametrize("n", range(50))
def test_quiet(n, evidence): pass
@pytest.mark.fast
def test_kept(evidence):
    gc.collect()
    kept = [type(each) for each in gc.get_objects()]
    assert kept.count(type(evidence)) < 10 and kept.count(pytest.TestReport) < 75
""")
    run = author.qualify("FAST")
    assert (run.statuses["own::kept"], "said at the end" in run.output) == ("PASS", True)
    timed = author.qualify("FAST", "--durations=0", "--durations-min=0", "-kquiet")
    assert timed.output.count("s teardown ") == 50
