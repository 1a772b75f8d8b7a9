"""Fixtures for the Olympus pack's own suites, in suites/. They are built on the plugin's public ones."""

import json
import shutil
import sys

import pytest

# All of the pack but its hand-written pages.
CODE = ("*.py", "*.toml", "*.jsonc", "VERSION", "CODEX.md", "core", "global", "harnesses", ".opencode", ".codex")


def pytest_collection_modifyitems(items):
    for item in items:
        if not item.get_closest_marker("olympus_documents"):
            item.add_marker(pytest.mark.olympus_inputs(*CODE, "docs/capabilities.md"))


class Installer:
    """The pack's install.py, run in a disposable project with a disposable home."""

    def __init__(self, source, project):
        self.source, self.project = source, project

    def __call__(self, *arguments, source=None):
        return self.project.run(
            [sys.executable, (source or self.source) / "install.py", "--target", self.project.path, *arguments]
        )

    def succeeds(self, *arguments, source=None):
        """The `WORD: text` lines of a run that must exit with 0."""
        result = self(*arguments, source=source).check()
        return dict(line.split(": ", 1) for line in result.output.splitlines())

    def refuses(self, *arguments, source=None):
        """The word for the refusal of a run that must exit with 1 and leave the project as it was."""
        before = self.project.snapshot()
        result = self(*arguments, source=source)
        assert result.exit == 1, result.describe()
        assert self.project.snapshot() == before
        return result.stderr.splitlines()[-1].partition(": ")[0]

    def manifest(self, folder=".opencode"):
        return json.loads((self.project.path / folder / "orchestrator-install.json").read_bytes())


class SourceCopy:
    """A copy of the pack that a test may change."""

    def __init__(self, path, project):
        self.path, self._project = path, project

    def replace(self, name, old, new):
        text = (self.path / name).read_text(encoding="utf-8")
        assert old in text
        (self.path / name).write_text(text.replace(old, new), encoding="utf-8")

    def render(self, *arguments):
        return self._project.run([sys.executable, self.path / "render.py", *arguments])


@pytest.fixture
def install_py(pack, git_project, mock_opencode):
    return Installer(pack.source, git_project)


@pytest.fixture
def source_copy(pack, git_project, olympus_work):
    left_by_runs = shutil.ignore_patterns(".olympus", "__pycache__")
    return SourceCopy(shutil.copytree(pack.source, olympus_work / "source", ignore=left_by_runs), git_project)


@pytest.fixture(scope="session")
def core(pack):
    """Core's tables, by file name."""
    import tomllib

    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in pack.source.glob("core/*.toml")}


@pytest.fixture
def capability(core):
    """`capability(harness, contract)` is the state in the capability table, which must own up to what a test saw."""
    return lambda harness, contract: core["capabilities"][harness][contract][0]
