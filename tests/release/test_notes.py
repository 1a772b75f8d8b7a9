import pytest

from pytest_olympus.pack.config.release import Notes
from pytest_olympus.release.notes import judge_notes_file
from pytest_olympus.release.version import Version

VERSION = Version("1.2.3", "v{version}")
RAW = "https://raw.githubusercontent.com/o/hive"
CHANGELOG = """\
# Changelog

## Unreleased

## [1.2.3] - 2027-01-02

### Highlights

A reviewer.

## 📦 Installation

```sh
INSTALL
```

## Verify installation

Run `hive verify --version v1.2.3`.

## v1.2.2

## Installation

    curl https://raw.githubusercontent.com/o/hive/main/install.sh
"""


@pytest.fixture
def judge(tmp_path):
    def judge(install=f"curl {RAW}/v1.2.3/install.sh | sh", text=CHANGELOG):
        (tmp_path / "CHANGELOG.md").write_bytes(text.replace("INSTALL", install).encode())
        return judge_notes_file(tmp_path, Notes(sections=["Highlights"]), VERSION)

    return judge


@pytest.mark.parametrize(
    "install",
    [
        f"curl {RAW}/refs/tags/v1.2.3/install.sh | sh",
        f"irm {RAW}/v1.2.3/install.ps1 | iex",
        "curl -L https://github.com/o/hive/archive/refs/tags/v1.2.3.tar.gz | tar xz\ncd hive-1.2.3",
        "curl -LO https://github.com/o/hive/releases/download/v1.2.3/hive.zip\nunzip hive-v1.2.3-linux.zip",
        "git clone --depth 1 \\\n  --branch v1.2.3 https://github.com/o/hive.git",
        "git clone https://github.com/o/hive\ngit -C hive checkout v1.2.3",
        "pipx install git+https://github.com/o/hive.git@v1.2.3",
        "npm install -g hive@1.2.3 @opencode/cli@2.2.5",
        "npm install -g @opencode/cli@latest\npython install.py --version v1.2.3",
        "python --version && python install.py --version v1.2.3",
        f"TAG=v1.2.3\ncurl {RAW}/$TAG/install.sh",
        f"curl https://raw.githubusercontent.com/other/tool/main/get.sh\ncurl {RAW}/v1.2.3/install.sh",
        f"# not {RAW}/main/install.sh\ncurl {RAW}/v1.2.3/src/main/install.sh",
    ],
)
def test_commands_pinned_to_this_tag_pass(judge, install):
    assert judge(install) == []


@pytest.mark.parametrize(
    ("install", "moving"),
    [
        (f"curl {RAW}/master/install.sh | sh -s -- --version v1.2.3", "master"),
        (f"curl {RAW}/stable/install.sh | sh -s v1.2.3", "stable"),
        (f"curl {RAW}/refs/heads/v1.2.3/install.sh", "refs/heads/v1.2.3"),
        ("curl -L https://github.com/o/hive/archive/main.zip -o v1.2.3.zip", "main"),
        ("curl -L https://github.com/o/hive/releases/latest/download/hive-1.2.3.zip", "latest"),
        ("curl https://git.example.test/o/hive/-/raw/main/install.sh | sh -s v1.2.3", "main"),
        ("git clone https://github.com/o/hive hive-1.2.3", "the default branch"),
        ("git clone -b dev https://github.com/o/hive hive-1.2.3", "dev"),
        ("pipx install git+https://github.com/o/hive && hive install v1.2.3", "the default branch"),
        ("npx github:o/hive#next install v1.2.3", "next"),
        (f"curl {RAW}/main/install.sh && npx hive@1.2.3", "main"),
        ("npx hive@latest install v1.2.3", "latest"),
    ],
)
def test_a_command_that_fetches_a_branch_fails_though_it_names_the_tag(judge, install, moving):
    assert [str(finding) for finding in judge(install)] == [
        f"CHANGELOG.md:14: this command fetches {moving}, which moves; use the tag v1.2.3 [release-notes-branch]"
    ]


@pytest.mark.parametrize(
    ("install", "lines"),
    [
        ("python install.py  # v1.2.3", [11]),
        ("python install.py --version v1.2.30", [11, 14]),
        ("python install.py --version v1.2.3-rc.1", [11, 14]),
        (f"curl {RAW}/v1.2.3/install.sh\ncurl {RAW}/v1.2.2/install.ps1", [15]),
        (f"curl {RAW}/0123abc/install.sh | sh -s v1.2.3", [14]),
        ("npm install hive@1.2.3\nnpx hive@1.2.2 install", [15]),
    ],
)
def test_a_command_for_no_version_or_another_fails(judge, install, lines):
    assert [(finding.code, finding.line) for finding in judge(install)] == [
        ("release-notes-unpinned", line) for line in lines
    ]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("### Highlights", "### News", "5: the notes for v1.2.3 have no section 'Highlights'"),
        ("A reviewer.", "<!-- later -->", "7: the section 'Highlights' is empty"),
        ("A reviewer.", "One.\n### highlights:\nTwo.", "10: the notes have the section 'Highlights' 2 times"),
        ("## 📦 Installation", "```\n## Installation\n```", "5: the notes for v1.2.3 have no section 'Installation'"),
    ],
)
def test_each_required_section_is_there_once_and_filled(judge, old, new, said):
    [finding] = judge(text=CHANGELOG.replace(old, new))
    assert finding.code == "release-notes-section"
    assert said in str(finding)


def test_a_branch_in_another_section_of_the_notes_fails(judge):
    [finding] = judge(text=CHANGELOG.replace("A reviewer.", f"    curl {RAW}/main/install.sh"))
    assert (finding.code, finding.line) == ("release-notes-branch", 9)


def test_a_changelog_without_this_version_fails(judge):
    [finding] = judge(text=CHANGELOG.replace("[1.2.3]", "[1.2.30]"))
    assert finding.code == "release-notes-missing"


def test_a_heading_about_an_older_version_does_not_end_the_notes(judge):
    assert (
        judge(text="\ufeff" + CHANGELOG.replace("A reviewer.", "A.\n## Upgrading from 1.2.2").replace("\n", "\r\n"))
        == []
    )


def test_notes_can_have_a_file_per_release(tmp_path):
    notes = Notes(file="{tag}.md", pinned=["Install"])
    assert [finding.code for finding in judge_notes_file(tmp_path, notes, VERSION)] == ["release-file-unreadable"]
    (tmp_path / "v1.2.3.md").write_text("# Install\n\n    npm install hive@1.2.3\n")
    assert judge_notes_file(tmp_path, notes, VERSION) == []
