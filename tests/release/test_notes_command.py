import pytest

from pytest_olympus.cli import main

ENTRY = "### Fixed\n\n- A café, see [the guide].\n\n```sh\n## 1.0.0\n```"
CHANGELOG = f"""# Changelog

## Unreleased

- Not yet.

## [1.1.0] - 2026-01-02

{ENTRY}

1.0.0
-----

The first.

## 0.9.0

## 0.8.0

[The guide]: https://example.test/guide
[1.1.0]: https://example.test/1.1.0
"""


@pytest.fixture
def notes(author, capsys):
    def notes(version):
        exit_code = main(["notes", version, "--source", str(author.path)])
        said = capsys.readouterr()
        return exit_code, said.out, said.err

    return notes


@pytest.mark.parametrize("saved", [CHANGELOG, "\ufeff" + CHANGELOG.replace("\n", "\r\n")], ids=["plain", "BOM, CRLF"])
def test_an_entry_is_printed_as_written_with_the_links_that_it_uses(author, notes, saved):
    author.write({"CHANGELOG.md": saved})
    assert notes("1.1.0") == (0, f"{ENTRY}\n\n[The guide]: https://example.test/guide\n", "")
    assert notes("v1.0.0") == (0, "The first.\n", "")


def test_a_release_s_own_file_is_found_by_number_or_tag(author, notes):
    config = "release: {version: {file: VERSION}, tag: 'hive-{version}', notes: {file: 'notes/{tag}.md'}}"
    author.write({"olympus.yaml": config, "notes/hive-2.0.0.md": "# Two\n"})
    assert notes("hive-2.0.0") == notes("2.0.0") == (0, "# Two\n", "")


@pytest.mark.parametrize(("version", "said"), [("1.1", "no notes"), ("0.9.0", "no notes"), ("../a", "not a version")])
def test_notes_that_are_not_there_are_an_error_and_no_empty_body(author, notes, version, said):
    author.write({"CHANGELOG.md": CHANGELOG})
    exit_code, printed, error = notes(version)
    assert (exit_code, printed, said in error) == (4, "", True)
