"""Whatever is edited, a reuse run and a changed run never pass where a full run fails."""

import json
import os
import random
import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="so many runs are too slow without fork")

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
DATA = ["declared/0.txt", "undeclared/0.txt", "shared/0.txt"]
FILES = {
    **dict.fromkeys([*DATA, "declared/1.txt", "undeclared/1.txt"], "good data"),
    "tools/check.sh": "#!/bin/sh\ngrep -q good tools/data.toml\n",
    "tools/data.toml": "good = 1\n",
    "VERSION": "1.2.3",
    "README.md": "# Pack\n\nVersion 1.2.3 is very good for your use.\n",
}
# One file for each way in which a check can depend on a file.
NEEDED = [*DATA, "tools/check.sh", "tools/data.toml", "VERSION", "README.md", ".opencode/agents/a.md"]
SPOILT = {"very good for your": "not yet tagged for", "good": "evil", "subagent": "sometime", "1.2.3": "1.2 x"}

FORKS_RUNS = """
import gc, json, os, sys, pytest, xdist.plugin
import pytest_olympus.qualification.startup.launch, pytest_olympus.qualification.startup.session
import pytest_olympus.opencode.reading, pytest_olympus.codex.reading, pytest_olympus.release.claims
import pytest_olympus.sandbox.processes.process, pytest_olympus.sandbox.home
gc.freeze()
for line in sys.stdin:
    log, args = json.loads(line)
    if not (child := os.fork()):
        with open(log, "w") as file:
            os.dup2(file.fileno(), 1)
            os.dup2(file.fileno(), 2)
        code = pytest.main(args)
        sys.stdout.flush()
        os._exit(code)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


@pytest.fixture
def author(author, tmp_path):
    """One interpreter imports the plugin and forks every run. Starting afresh would take longer than the checks do."""
    log = tmp_path / "run.log"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", FORKS_RUNS], cwd=author.path, env=author.env, **pipes) as forker:

        def run_module(module, args, *_):
            assert module == "pytest"
            print(json.dumps([str(log), args]), file=forker.stdin, flush=True)
            exit_code = int(forker.stdout.readline())
            return subprocess.CompletedProcess(args, exit_code, log.read_text("utf-8"), "")

        author.run_module = run_module
        yield author


def spoil(path):
    """The file keeps its size and its time."""
    before, text = path.stat(), path.read_text()
    old = next(word for word in SPOILT if word in text)
    path.write_text(text.replace(old, SPOILT[old]))
    assert path.stat().st_size == before.st_size
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def flip_run_bit(path):
    path.chmod(path.stat().st_mode ^ 0o111)


def rename(path):
    path.rename(path.with_name(f"moved-{path.name}"))


def undo_edits(author):
    # `git reset` goes by sizes and times, and so could miss what `spoil` did.
    author.git("read-tree", "HEAD")
    author.git("checkout-index", "--all", "--force")
    author.git("clean", "-fdq")


@pytest.mark.parametrize(
    ("edit", "names", "is_staged"),
    [
        pytest.param(spoil, NEEDED, False, id="bytes"),
        pytest.param(spoil, NEEDED, True, id="staged bytes"),
        pytest.param(flip_run_bit, [*DATA, "tools/check.sh"], False, id="mode"),
        pytest.param(rename, NEEDED, True, id="staged rename"),
        pytest.param(os.remove, NEEDED, False, id="deletion"),
    ],
)
def test_an_edit_that_breaks_a_check_fails_a_reuse_run_and_a_changed_run(author, edit, names, is_staged):
    author.write_suite(SUITE, CONFIG).write(FILES)
    (author.path / "tools/check.sh").chmod(0o755)
    author.commit()
    assert author.qualify("FAST").exit == 0
    for name in names:
        edit(author.path / name)
        if is_staged:
            author.git("add", "--all")
        for option in ("--olympus-reuse", "--olympus-changed"):
            run = author.qualify("FAST", option)
            assert run.exit != 0, (name, option, run)
            # A later failure would veto the first run's pass, which must stay on offer.
            if run.bundle:
                shutil.rmtree(run.bundle)
        undo_edits(author)
    restored = author.qualify("FAST", "--olympus-reuse")
    assert (restored.exit, restored.check("declared::declared")["reused"]) == (0, True), restored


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
