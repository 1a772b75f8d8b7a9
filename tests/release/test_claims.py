import pytest

from pytest_olympus.release.claims import judge_document
from pytest_olympus.release.version import Version

VERSION = Version("1.2.3", "v{version}")


def found(text, version=VERSION):
    return [(finding.code, finding.line) for finding in judge_document(text, "README.md", version)]


@pytest.mark.parametrize(
    "text",
    [
        "v1.2.3 is not yet tagged",
        "Version 1.2.3 has not been released.",
        "`v1.2.3` hasn’t been published yet.",
        "**v1.2.3** is _upcoming_.",
        "[v1.2.3](https://example.test/v1.2.3) remains untagged.",
        "The v1.2.3 tag does not exist yet.",
        "The v1.2.3 tag has not been created yet.",
        "v1.2.3 not yet tagged",
        "v1.2.3 upcoming release",
        "v1.2.3 is the current published release.",
        "v1.2.3 will be published next week.",
        "v1.2.3 is the next release.",
        "The next release is v1.2.3.",
        "The upcoming 1.2.3 adds a reviewer.",
        "Do not publish v1.2.3.",
        "v1.2.3 must not be published.",
        "v1.2.3 is pending publication.",
        "Publication of v1.2.3 is pending.",
        "v1.2.3 has already been published.",
        "v1.2.3 is tagged and on the releases page.",
        "We have released v1.2.3.",
        "v1.2.3 is now available!",
        "Use v1.2.3, which is not yet tagged.",
        "These are the options of v1.2.3, which is not yet tagged.",
        "The cache came in v1.2.3 (which is unreleased).",
        "Use v1.2.3 (unreleased).",
        "v1.2.3 adds a reviewer but is not yet published.",
        "v1.2.3 adds a reviewer. It is not yet published.",
        "Until v1.2.3 is tagged, install from a clone.",
        "There is no tag for v1.2.3.",
        "A reviewer is coming in v1.2.3.",
        "## [1.2.3] - Unreleased",
        "## Unreleased (v1.2.3)",
        "| v1.2.3 | Upcoming |",
        "> - v1.2.3: pending",
        "<p>v1.2.3 is <b>unreleased</b></p>",
        "This release is not yet tagged.",
    ],
)
def test_a_claim_about_this_versions_release_is_found(text):
    assert found(text) == [("release-state-claim", 1)]


@pytest.mark.parametrize(
    "text",
    [
        "v1.2.2 is not yet tagged.",
        "v1.2.2 was tagged but never published; v1.2.3 replaces it.",
        "v1.2.3 replaces v1.2.2, which was never published.",
        "v1.2.3 follows v1.2.2. It was never published.",
        "v1.2.30 is upcoming, 11.2.3 is untagged, and v1.2.3-rc.1 is already published.",
        "v1.2.3 keeps pending approvals.",
        "v1.2.3 has pending approvals that survive a restart.",
        "v1.2.3: pending approvals survive a restart.",
        "v1.2.3 supports the upcoming OpenCode 2.3.",
        "v1.2.3 is future-proof.",
        "v1.2.3 is released under the MIT licence.",
        "The review of the cache added in v1.2.3 is still pending.",
        "See the review of the cache in v1.2.3, which is still pending.",
        "Once v1.2.3 is tagged, run the gate.",
        "Install from the tagged v1.2.3 archive.",
        "The current version is v1.2.3.",
        "This is v1.2.3. Codex support is planned.",
        "## Unreleased\n\n## 1.2.3 - 2027-01-02\n\n[Unreleased]: https://example.test/compare/v1.2.3...HEAD",
        "## v1.2.2\n\nThis release is not yet tagged. The current release is v1.2.2.",
        "| v1.2.2 | never published |\n| v1.2.3 | adds a reviewer |\n| v2.0.0 | planned |",
        "- v1.2.3\n- pending",
        "```\nv1.2.3 is not yet tagged\n```",
        "<!-- v1.2.3 is not yet tagged -->",
        "Node 22.1.0 is the latest release.",
        "OpenCode's current version is 2.2.5.",
        "v1.0.0 is the latest release that supports Codex.",
    ],
)
def test_history_conditions_and_other_subjects_pass(text):
    assert found(text) == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_claim_is_found_wherever_it_is_wrapped(line_end):
    words = ["Note", "that", "v1.2.3", "is", "not", "yet", "tagged."]
    for cut in range(1, len(words)):
        text = line_end.join(["# Pack", "", "> " + " ".join(words[:cut]), "> " + " ".join(words[cut:])])
        [finding] = judge_document(text, "README.md", VERSION)
        assert finding.line == (3 if cut > 2 else 4)
        assert finding.message.startswith('"Note that v1.2.3 is not yet tagged." is false either before or after')


def test_a_status_line_belongs_to_the_entry_above_it():
    assert found("## v1.2.3\n\nStatus: unreleased\n\n## v1.2.2\n\nStatus: unreleased") == [("release-state-claim", 3)]


@pytest.mark.parametrize(
    "text",
    [
        "The current release is v1.2.3-beta.5.",
        "**Current version:** 1.2.2",
        "v1.2.2 is the latest stable release.",
        "Hive v1.2.2 is the current beta.",
    ],
)
def test_calling_another_version_current_is_found(text):
    assert found(f"# Hive\n\n{text}") == [("release-stale-version", 3)]


def test_a_tag_of_the_packs_own_format_names_the_version():
    assert found("hive-1.2.3 is upcoming.", Version("1.2.3", "hive-{version}")) == [("release-state-claim", 1)]


def test_one_huge_paragraph_is_read_to_its_end():
    assert found("v1.2.3 adds one, and\n" * 5000 + "v1.2.3 is upcoming.")[-1] == ("release-state-claim", 5001)
