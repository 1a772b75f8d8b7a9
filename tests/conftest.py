"""Fixtures that several folders share. `author` writes a checkout and runs the plugin on it as a user would."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
from functools import cached_property
from pathlib import Path

import msgspec
import pytest
import yaml

from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.pack.config.rules import Rules
from pytest_olympus.pack.reader import read_pack
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.git import git
from pytest_olympus.traces.judge import judge

pytest_plugins = ["pytester"]

AGENT = "---\ndescription: Works\nmode: subagent\n---\nWork.\n"


class Run:
    def __init__(self, done, bundle):
        self.exit = done.returncode
        self.stdout = done.stdout
        self.output = done.stdout + done.stderr
        self.bundle = bundle

    def __repr__(self):
        return f"<exit {self.exit}>\n{self.output}"

    @property
    def last_line(self):
        return self.stdout.splitlines()[-1]

    @cached_property
    def report(self):
        assert self.bundle, self.output
        return json.loads((self.bundle / "report.json").read_bytes())

    @property
    def statuses(self):
        return {check["id"]: check["status"] for check in self.report["checks"]}

    @property
    def codes(self):
        return {finding["code"] for check in self.report["checks"] for finding in check["findings"]}

    def check(self, check_id):
        assert check_id in self.statuses, self.output
        return next(check for check in self.report["checks"] if check["id"] == check_id)


class Author:
    def __init__(self, folder):
        self.path = folder / "pack"
        self.path.mkdir()
        (folder / "tmp").mkdir()
        ours = ("PYTEST_", "GITHUB_", "FORCE_COLOR", "PY_COLORS")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env |= {"TMPDIR": str(folder / "tmp"), "COLUMNS": "120"}
        # A run takes workers only if its test asks, whatever the machine has. The other tests keep the cores busy.
        self.env["PYTEST_XDIST_AUTO_NUM_WORKERS"] = "1"

    def write(self, files):
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def write_suite(self, code, config="", name="suites/test_own.py"):
        """A sound pack of one agent, with one test file of its own."""
        files = {name: f"import os, sys, pytest\n{textwrap.dedent(code)}", ".opencode/agents/a.md": AGENT}
        return self.write(files | {"olympus.yaml": f"suites: [suites]\n{textwrap.dedent(config)}"})

    def git(self, *args):
        return git(self.path, *args).strip()

    def commit(self, message="Change the pack"):
        if not (self.path / ".git").exists():
            self.git("init", "--quiet")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def qualify(self, profile, *args, **options):
        return self.pytest(*([f"--olympus-profile={profile}"] if profile else []), *args, **options)

    def pytest(self, *args, cwd=None, env=None, stdin=""):
        cwd = Path(cwd or self.path)
        before = set(cwd.glob(".olympus/*/report.json"))
        done = self.run_module("pytest", args, cwd, env, stdin)
        named = [cwd / str(arg).partition("=")[2] for arg in args if str(arg).startswith("--olympus-evidence=")]
        made = [path.parent for path in set(cwd.glob(".olympus/*/report.json")) - before]
        run = Run(done, next(iter(named + made), None))
        if run.bundle and (run.bundle / "report.json").is_file() and run.exit != 4:
            run.report  # noqa: B018 (read now: a later run may replace it)
        return run

    def command(self, *args, cwd=None, env=None):
        """Run `pytest-olympus`."""
        return Run(self.run_module("pytest_olympus.cli", args, cwd or self.path, env, ""), None)

    def run_module(self, module, args, cwd, env, stdin):
        argv = [sys.executable, "-m", module, *args]
        options = {"capture_output": True, "encoding": "utf-8", "errors": "replace", "timeout": 300}
        return subprocess.run(argv, cwd=cwd, env=self.env | (env or {}), input=stdin, **options)


@pytest.fixture
def author(tmp_path):
    return Author(tmp_path)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("CI") and "is not on PATH" in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"In CI a missing program is a failure: {report.longrepr[2]}"
    return report


@pytest.fixture
def put_in_lfs():
    """Leaves a file as a checkout without Git LFS has it, a pointer, and its content in the store. Gives that path."""

    def put(repository, name, content):
        digest = hashlib.sha256(content).hexdigest()
        pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(content)}\n"
        write_file(repository, name, pointer)
        with open(repository / ".gitattributes", "a") as attributes:
            attributes.write(f"{name} filter=lfs diff=lfs merge=lfs -text\n")
        return write_file(repository, f".git/lfs/objects/{digest[:2]}/{digest[2:4]}/{digest}", content)

    return put


@pytest.fixture
def pack_of(tmp_path):
    """Write a pack and read it. A file is text, `{text, encoding}` or `{link}`; keywords are keys of olympus.yaml."""

    def read(files, /, **olympus):
        source = Path(tempfile.mkdtemp(dir=tmp_path))
        for name, content in (files | ({"olympus.yaml": yaml.safe_dump(olympus)} if olympus else {})).items():
            if isinstance(content, str):
                write_file(source, name, content.encode())
            elif "link" in content:
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                (source / name).symlink_to(content["link"])
            else:
                write_file(source, name, content["text"].encode(content["encoding"]))
        return read_pack(find_setup(source, source))

    return read


@pytest.fixture
def rulings():
    """Judge a family by rules given as YAML, and give each ruling by its rule's name."""

    def run(family, rules, own=None):
        trace = judge(family, msgspec.convert(yaml.safe_load(rules), Rules), own)
        return {ruling.rule: ruling for ruling in trace.rulings}

    return run


@pytest.fixture
def sample(tmp_path):
    """A copy of a folder in traces/samples/, which the test may damage."""
    return lambda name: shutil.copytree(Path(__file__).parent / "traces/samples" / name, tmp_path / "séance one" / name)
