import pytest

from pytest_olympus.pack.config.release import Release, VersionSource
from pytest_olympus.release.tags import release_tags

NOTES = "## v1.2.3\n\n### Installation\n\n    npx hive@1.2.3\n\n### Verify installation\n\n    npx hive@1.2.3 verify\n"
PACK = {
    ".opencode/agents/lead.md": "---\ndescription: Leads\nmode: primary\n---\nLead.\n",
    "olympus.yaml": (
        "release:\n  version: [{file: VERSION}, {file: package.json, key: version}]\n"
        "  docs: [README.md, 'docs/**/*.md']\n  notes: {}\n"
    ),
    "VERSION": "1.2.3\n",
    "package.json": '{"version": "1.2.3"}',
    "README.md": "v1.2.2 was never published.\n",
    "docs/a/b.md": "The current version is v1.2.3.\n",
    "CHANGELOG.md": NOTES,
}
CHECKS = ["release::versions_agree", "release::documents_survive_tagging", "release::notes_install_this_tag"]


@pytest.mark.parametrize(
    ("changes", "statuses", "said"),
    [
        ({}, ["PASS"] * 3, []),
        (
            {
                "package.json": '{"version": "1.2.2"}',
                "docs/a/b.md": "\ufeffSee v1.2.3, which is\r\nupcoming.\r\n",
                "CHANGELOG.md": NOTES.replace("npx hive@1.2.3\n", "npx hive@latest\n") + "\nThis release is pending.\n",
                "olympus.yaml": PACK["olympus.yaml"].replace("README.md", "READ.md"),
            },
            ["FAIL"] * 3,
            ["is 1.2.2 here", "v1.2.3, which is upcoming", "This release is pending", "fetches latest", "'READ.md'"],
        ),
        ({"VERSION": "", "package.json": "{}"}, ["FAIL", "NOT RUN", "NOT RUN"], ["there is no key 'version'"]),
    ],
    ids=["sound", "each check fails", "no version"],
)
def test_the_release_suite_judges_versions_documents_and_notes(author, changes, statuses, said):
    author.write(PACK | changes)
    run = author.qualify("FAST", "--olympus-suite=release")
    assert run.statuses == dict(zip(CHECKS, statuses, strict=True))
    for words in said:
        assert words in " ".join(run.output.split())


def test_each_tag_of_the_commit_must_name_its_version_until_that_is_edited(author):
    author.write(PACK).commit()
    for tag in ("v1.2.3", "v1.2.3-rc.1", "v1.2", "v1.2.30", "docs-9.0.0"):
        author.git("tag", tag)
    run = author.qualify("FAST", "--olympus-suite=release")
    assert run.statuses == dict.fromkeys(CHECKS, "PASS") | {
        "release::tag_names_this_version[v1.2.3]": "PASS",
        "release::tag_names_this_version[v1.2.3-rc.1]": "PASS",
        "release::tag_names_this_version[v1.2]": "PASS",
        "release::tag_names_this_version[v1.2.30]": "FAIL",
    }
    author.write({"VERSION": "1.3.0\n"})
    assert release_tags(author.path, Release(VersionSource("VERSION"))) == []
