import pytest

from pytest_olympus.findings import Finding
from pytest_olympus.pack.config.accept import Accept, Acceptance

FILE = ".opencode/agents/a[1].md"


@pytest.mark.parametrize("file", [None, ".", "./", ".opencode", "./.opencode/agents/", FILE, "*.md", "**/a[[]1].md"])
def test_an_entry_matches_its_code_in_a_file_a_folder_or_a_glob(file):
    entries = Acceptance([Accept("other", "why", file), Accept("code", "why", file)])
    assert entries.matching(Finding("code", "bad", FILE)) == [1]


@pytest.mark.parametrize("file", [".open", ".opencode/agent", "agents", "*.toml", ".opencode/agents/a1.md"])
def test_an_entry_matches_no_other_file_and_no_finding_without_one(file):
    entries = Acceptance([Accept("code", "why", file)])
    assert Finding("code", "bad", FILE) not in entries
    assert Finding("code", "bad") not in entries
