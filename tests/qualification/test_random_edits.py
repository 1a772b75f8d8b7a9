"""Whatever is edited, a reuse run and a changed run never pass where a full run fails."""

import json
import os
import random
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="300 runs are too slow without fork")

SUITE = """
from pathlib import Path
pytestmark = pytest.mark.fast
def sound(folder, count):
    files = sorted(Path(folder).iterdir())
    assert [path.name for path in files] == [f"{n}.txt" for n in range(count)]
    assert all(path.read_text().startswith("good") and not os.access(path, os.X_OK) for path in files)
@pytest.mark.olympus_suite("declared")
@pytest.mark.olympus_inputs("declared/*")
def test_declared(): sound("declared", 2)
@pytest.mark.olympus_suite("shared")
@pytest.mark.olympus_inputs("shared")
def test_claims_without_reading(): assert os.path.isdir("declared")
@pytest.mark.olympus_suite("undeclared")
def test_undeclared(): sound("undeclared", 2); sound("shared", 1)
"""
CONFIG = """
expect: {agents: {a: {mode: subagent}}}
checks: [{name: script, run: [tools/check.sh], inputs: [tools/data.toml]}]
release: {version: {file: VERSION}, docs: [README.md]}
"""
FILES = {
    **dict.fromkeys(["declared/0.txt", "declared/1.txt", "undeclared/0.txt", "undeclared/1.txt"], "good data"),
    "shared/0.txt": "good data",
    "tools/check.sh": "#!/bin/sh\ngrep -q good tools/data.toml\n",
    "tools/data.toml": "good = 1\n",
    "VERSION": "1.2.3",
    "README.md": "# Pack\n\nVersion 1.2.3 is very good for your use.\n",
}
SPOILT = {"good": "evil", "subagent": "sometime", "very good for your": "not yet tagged for", "1.2.3": "1.2 x"}

# One interpreter forks every run, which saves 300 start-ups. Each run is the real plugin.
FORKS_RUNS = """
import json, os, sys, pytest
def run(args):
    if not (child := os.fork()):
        os.dup2(2, 1)
        os._exit(pytest.main(args))
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
import pytest_olympus.qualification.startup.launch, pytest_olympus.pack.reader
import pytest_olympus.sandbox.processes.process, xdist.plugin
for line in sys.stdin:
    print(run(json.loads(line)), flush=True)
"""


def edit(path, chance):
    kind = chance.choice(["bytes", "bytes", "bytes", "append", "mode", "rename", "delete"])
    before, text = path.stat(), path.read_text()
    if kind == "bytes":
        old = chance.choice([word for word in SPOILT if word in text])
        path.write_text(text.replace(old, SPOILT[old]))
        assert path.stat().st_size == before.st_size
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    elif kind == "append":
        path.write_text(f"{text}\n")
    elif kind == "mode":
        path.chmod(before.st_mode ^ 0o111)
    elif kind == "rename":
        path.rename(path.with_name(f"moved-{path.name}"))
    else:
        path.unlink()
    return kind


@pytest.mark.parametrize("seed", range(2))
def test_fifty_random_edits(author, tmp_path, seed):
    author.write_suite(SUITE, CONFIG).write(FILES)
    (author.path / "tools/check.sh").chmod(0o755)
    author.commit()
    chance, failures, options = random.Random(seed), 0, {"cwd": author.path, "env": author.env, "text": True}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", FORKS_RUNS], **pipes, **options) as forker:

        def run(*args):
            print(json.dumps(["--olympus-profile=FAST", *args]), file=forker.stdin, flush=True)
            return int(forker.stdout.readline())

        # The other runs keep their evidence elsewhere, so the only results on offer for reuse are these passes.
        assert run() == 0
        elsewhere = [f"--olympus-evidence={tmp_path / name}" for name in ("full", "changed")]
        (recorded,) = author.path.glob(".olympus/*Z-*")
        for _ in range(50):
            name = chance.choice([*FILES, ".opencode/agents/a.md"])
            kind = edit(author.path / name, chance)
            if chance.random() < 0.3:
                author.git("add", "--all")
            if run(elsewhere[0]):
                failures += 1
                assert run("--olympus-reuse"), f"reuse passed after {kind} of {name}"
                assert run("--olympus-changed", elsewhere[1]), f"changed passed after {kind} of {name}"
            author.git(
                "clean",
                "-fdxq",
                "--exclude",
                recorded.name,
                "--exclude",
                "digests",
                "--exclude",
                ".gitignore",
                "--exclude",
                "__pycache__",
            )
            author.git("read-tree", "HEAD")
            author.git("checkout-index", "--all", "--force")
            author.git("clean", "-fdq")
        assert run("--olympus-reuse") == 0
    assert failures >= 25


AGENT = "---\ndescription: Works\nmode: {}\nmodel: openai/gpt-6-luna\npermission:\n  edit: deny\n---\nWork.\n"
WHOLE_PACK = {
    ".opencode/agents/lead.md": AGENT.format("primary"),
    ".opencode/agents/scout.md": AGENT.format("subagent"),
    ".opencode/commands/go.md": "---\nagent: scout\n---\nWork.\n",
    ".codex/agents/role.toml": 'name = "role"\ndescription = "Works"\ndeveloper_instructions = "Work."\n',
    "cases/one.yaml": "events: [{by: lead, prompt: Work}, {by: lead, say: Done}]\n",
    "notes/data.txt": "Work.\n",
    "olympus.yaml": """
suites: [suites]
traces: cases
rules: {root: lead, roles: {lead: {actions: [read]}}}
profiles: {ALL: fast or full or runtime}
expect: {agents: {scout: {max_context: 60000}}}
checks: [{name: script, profile: FULL, run: [grep, -q, Work, notes/data.txt], inputs: [notes/data.txt]}]
""",
    "suites/test_own.py": """
import pytest
@pytest.mark.runtime
@pytest.mark.olympus_inputs()
def test_lead_writes_nothing(opencode_runtime):
    assert opencode_runtime.loaded.decide("lead", "edit", "a.txt") == "deny"  # Work
""",
}
# Each is a fault that FAST cannot see.
FAULTS = [
    (".opencode/agents/lead.md", "edit: deny", "edit: allow"),
    (".opencode/agents/lead.md", "gpt-6-luna", "gpt-0"),
    (".opencode/agents/scout.md", "gpt-6-luna", "gpt-0"),
    (".opencode/agents/scout.md", "Work.", "Work. " * 20_000),
    (".opencode/commands/go.md", "agent: scout", "model: openai/gpt-0"),
    (".codex/agents/role.toml", 'Work."', 'Work."\nsandbox_mode = "read-only"'),
    ("cases/one.yaml", "say: Done", "edit: a.txt"),
    ("notes/data.txt", "Work", "Rest"),
    ("suites/test_own.py", '== "deny"', '== "ask"'),
]


@pytest.mark.olympus_requires("opencode", "codex")
def test_no_check_of_any_profile_that_fails_is_left_out(author, tmp_path):
    """The narrowed runs only collect. All that either would leave out is then really run, and must pass."""
    author.write(WHOLE_PACK).commit()
    whole = author.qualify("ALL")
    assert whole.exit == 0, whole
    chance, narrowed = random.Random(0), 0
    for fault in FAULTS:
        edits = [fault, (chance.choice(list(WHOLE_PACK)[:4]), "Work.", "Work hard.")]
        for name, old, new in edits:
            author.write({name: (author.path / name).read_text().replace(old, new)})
        reuse = author.qualify("ALL", "--olympus-reuse", "--collect-only")
        changed = author.qualify("ALL", "--olympus-changed", "--collect-only")
        left_out = {check["id"] for check in reuse.report["checks"] if check["reused"]}
        left_out |= reuse.statuses.keys() - changed.statuses.keys()
        narrowed += any(check.startswith("opencode::") for check in left_out)
        only = [f"--olympus-suite={check}" for check in left_out]
        rest = author.qualify("ALL", *only, f"--olympus-evidence={tmp_path / 'rest/bundle'}")
        assert rest.exit == 0, (edits, rest)
        author.git("checkout", "--", ".")
    assert narrowed >= 4
