import json

AGENT = "---\ndescription: Works\nmode: subagent\n---\nWork.\n"


def command(name, code, **more):
    return {"name": name, "run": ["{python}", "-c", code], **more}


def qualify(author, checks, *args, profile="FULL", **options):
    author.write({".opencode/agents/a.md": AGENT, "olympus.yaml": json.dumps({"checks": checks})}).commit()
    return author.qualify(profile, *args, **options)


def test_only_a_declared_missing_prerequisite_is_not_run(author):
    run = qualify(
        author,
        [
            command("passes", "import os; assert os.path.exists('olympus.yaml')"),
            command("exits-2", "print('what went wrong'); raise SystemExit(2)", profile="full"),
            command("hangs", "import time; print('so far', flush=True); time.sleep(600)", timeout=3),
            {"name": "undeclared", "run": ["no-such-program"]},
            {"name": "declared", "run": ["no-such-program"], "requires": ["no-such-program"]},
            command("other-profile", "raise SystemExit(1)", profile="RUNTIME"),
        ],
    )
    assert {name: status for name, status in run.statuses.items() if name.startswith("checks::")} == {
        "checks::passes": "PASS",
        "checks::exits-2": "FAIL",
        "checks::hangs": "FAIL",
        "checks::undeclared": "FAIL",
        "checks::declared": "NOT RUN",
    }
    assert "    what went wrong\n" in run.output
    assert "    so far\n" in run.output
    assert "Traceback" not in run.output
    assert [run.check(f"checks::{name}")["evidence_class"] for name in ("passes", "exits-2")] == ["STATIC", "SYNTHETIC"]
    assert list(author.qualify(None, "--olympus-suite=checks::passes").statuses) == ["checks::passes"]


def test_a_command_gets_no_secret_no_real_home_and_no_input(author):
    code = "import os, sys; print(dict(os.environ), repr(sys.stdin.read()))"
    secrets = {"MY_API_KEY": "hunter2hunter2", "HTTPS_PROXY": "proxy-setting", "UNLISTED": "unlisted-value"}
    run = qualify(author, [command("env", code, env={"GIVEN": "yes"})], "-s", env=secrets, stdin="typed by the user")
    seen = (run.bundle / run.check("checks::env")["artifacts"][0]["path"]).read_text()
    assert "'GIVEN': 'yes'" in seen
    assert seen.endswith("} ''\n")
    assert "'HOME': '~'" not in seen
    assert not any(name in seen for name in secrets)


def test_a_flood_of_output_keeps_its_start_and_end(author):
    code = "import sys; print('FIRST'); [print('x' * 999_999) for _ in range(50)]; print('LAST'); exit(1)"
    run = qualify(author, [command("flood", code)])
    kept = (run.bundle / run.check("checks::flood")["artifacts"][0]["path"]).read_text()
    assert (kept[:6], kept[-5:]) == ("FIRST\n", "LAST\n")
    assert len(kept) < 3_000_000
    assert len(run.output) < 20_000


def test_a_fast_command_that_starts_a_runtime_fails_even_if_it_ignores_the_refusal(author):
    run = qualify(author, [command("sneaks", "import subprocess; subprocess.run('opencode models', shell=True)")])
    assert (run.statuses["checks::sneaks"], "profile: RUNTIME" in run.output) == ("FAIL", True)


def test_a_check_can_ask_for_the_installed_pack_and_the_scripted_model(author):
    launch = (
        "import os, shutil, subprocess, sys; os.chdir(sys.argv[1]); assert os.path.exists('.opencode/agents/a.md');"
        "said = subprocess.check_output([shutil.which(sys.argv[2]), *sys.argv[3:], 'Go.'], text=True);"
        "assert 'All is well.' in said, said"
    )
    launchers = {"codex": ["exec"], "opencode": ["run", "--server", "{url}"]}
    checks = [command(name, launch, runtime=name, reply="All is well.") for name in launchers]
    for check in checks:
        check["run"] += ["{target}", check["name"], *launchers[check["name"]]]
    run = qualify(author, checks, "--olympus-suite=checks", profile="RUNTIME")
    assert run.statuses == {"checks::codex": "PASS", "checks::opencode": "PASS"}
