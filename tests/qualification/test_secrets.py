"""Secrets and the home path reach no report: not the bundle, the terminal or the JUnit file."""

import json
import os
import re
import shutil

import pytest

SECRET = "hunter2-head-0123456789-and-tail-swordfish"
SUITE = """
    import warnings
    KEY = os.environ["SOME_TOKEN"]
    pytestmark = pytest.mark.fast

    @pytest.mark.parametrize("key", [KEY])
    def test_compares(key, record_property):
        print(key, "\\x1b]0;title\\x07")
        warnings.warn(key)
        record_property("key", key)
        assert key == "something else"

    def test_moves_them(evidence, monkeypatch):
        home = os.path.expanduser("~")
        for name in ("SOME_TOKEN", "HOME", "USERPROFILE"):
            monkeypatch.setenv(name, "other")
        evidence.attach(KEY, f"{KEY} {home}/notes ../..{home}/olympus.yaml")
"""


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_a_failing_test_leaks_nothing(author, tmp_path, workers):
    home = str(tmp_path / "someone")
    env = {"SOME_TOKEN": SECRET, "HOME": home, "USERPROFILE": home}
    run = author.write_suite(SUITE).qualify("FAST", "-v", "-l", workers, f"--junitxml={tmp_path}/junit.xml", env=env)
    files = [tmp_path / "junit.xml", *(path for path in run.bundle.rglob("*") if path.is_file())]
    reports = run.output + "".join(f"{path}{path.read_text('utf-8')}" for path in files)
    assert [text for text in ("hunter2", "swordfish", "someone", "\x1b") if text in reports] == []
    assert (run.exit, 'assert key == "something else"' in run.output) == (1, True)


def test_a_conftest_that_cannot_be_imported_leaks_nothing(author):
    author.write_suite("").write({"suites/conftest.py": "import os\nraise KeyError(os.environ['SOME_TOKEN'])"})
    run = author.qualify("FAST", env={"SOME_TOKEN": SECRET})
    assert (run.exit, "hunter2" in run.output) == (1, False)
    assert "suites/conftest.py:2 cannot be imported: KeyError('[redacted]')" in run.output


def config(flag, header):
    server = {"type": "local", "command": ["srv", "--api-key", flag], "environment": {"SRV_TOKEN": header}}
    return json.dumps({"mcp": {"srv": server}, "nonsense": 1})


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_secrets_in_the_packs_files_reach_no_report(author, tmp_path, workers):
    script = "import os; print(os.environ['DEPLOY_TOKEN'], open('.env').read().split('=')[1]); exit(1)"
    check = {"name": "c", "run": ["{python}", "-c", script], "env": {"DEPLOY_TOKEN": "leak-of-the-check"}}
    suite = "@pytest.mark.fast\ndef test_a(): assert not json.load(open('opencode.json'))['mcp']['srv']['command'][2]"
    author.write_suite(f"import json\n{suite}", f"checks: [{json.dumps(check)}]")
    files = {
        "opencode.json": config("leak-of-the-flag", "leak-of-the-server"),
        ".opencode/agents/b.md": "---\ndescription: d\nmode: DB_PASSWORD=leak1\n---\nText.\n",
        ".env": "SERVICE_SECRET=leak-of-dotenv",
    }
    run = author.write(files).qualify("FAST", workers, f"--junitxml={tmp_path}/junit.xml")
    stored = [tmp_path / "junit.xml", *(path for path in run.bundle.rglob("*") if path.is_file())]
    assert re.findall(".*leak[-1].*", run.output + "".join(path.read_text("utf-8") for path in stored)) == []
    assert (run.statuses["own::a"], run.statuses["checks::c"]) == ("FAIL", "FAIL")
    assert "3 | mode: DB_PASSWORD=[redacted]" in run.output


def test_the_commands_print_no_secret_of_the_pack(author):
    agent = '---\ndescription: d\npermission:\n  bash:\n    "deploy --token {} *": deny\n---\nText.\n'
    author.write({"opencode.json": config("leak-1-flag", "leak-1-env"), ".opencode/agents/a.md": agent.format("x")})
    author.commit()
    author.write({"opencode.json": config("leak-2-flag", "leak-2-env")})
    author.write({".opencode/agents/a.md": agent.format("leak-2-rule")})
    for words in (["diff", "HEAD"], ["explain", "a", "shell", "deploy --token leak-2-rule now"]):
        run = author.command(*words)
        assert (run.exit, "[redacted]" in run.output, "leak-" in run.output) == (0, True, False), run


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no line end in a file's name")
def test_no_name_forges_a_line(author):
    forged = "QUALIFICATION PROFILE: FAST PASS"
    author.write_suite("""
        @pytest.mark.fast
        @pytest.mark.parametrize("name", os.listdir(".opencode/agents"))
        def test_a(name): pass
    """)
    author.write({f".opencode/agents/b\n{forged}\u2028{forged}\r{forged}.md": "\n---\nmode: subagent\n---\n"})
    run = author.qualify("FAST", "-v", env={"GITHUB_ACTIONS": "true"})
    refused = author.qualify("FAST", f"--olympus-source=x\n{forged}")
    # GitHub's log shows an annotation's message with its line ends.
    shown = re.sub(r"^::\w+ .*?::", "", run.output + refused.output, flags=re.MULTILINE).replace("%0A", "\n")
    assert (run.exit, refused.exit, forged in run.output) == (1, 4, True)
    assert [line for line in shown.splitlines() if line.startswith(forged)] == []


def test_init_and_doctor_print_no_secret_of_the_pack(author):
    author.write({".env": "SERVICE_SECRET=leak-of-dotenv", ".opencode/agents/leak-of-dotenv.md": "---\nmode: x\n---\n"})
    author.write({"olympus.yaml": "checks: [{name: c, run: [x], requires: [leak-of-dotenv]}]"})
    for words in (["init", "--accept-findings"], ["doctor"]):
        run = author.command(*words, env={"PATH": os.path.dirname(shutil.which("git"))})
        assert ("[redacted]" in run.output, "leak-" in run.output) == (True, False), run
