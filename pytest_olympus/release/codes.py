"""The findings of the `release` suite."""

from pytest_olympus.findings import Code

UNREADABLE = Code(
    "release-file-unreadable",
    "release",
    "A file that `release` names is missing, too large or not UTF-8, or a glob matches nothing.",
    "Correct the path in olympus.yaml, which is relative to the source, or save the file as UTF-8.",
)
VERSION_MISSING = Code(
    "release-version-missing",
    "release",
    "A version source holds no version at the place that olympus.yaml gives.",
    "Write a version such as 1.2.3 there, or correct `key` or `pattern`.",
)
VERSION_MISMATCH = Code(
    "release-version-mismatch",
    "release",
    "Two version sources state different versions, or the commit has the tag of another version.",
    "Write the same version in every source.",
)
STATE_CLAIM = Code(
    "release-state-claim",
    "release",
    "A document says that this version is upcoming, untagged or already published. "
    "The same bytes are read before and after tagging, so the claim is false at one of those times.",
    "Say what the version holds, and leave out how far its release has come.",
)
STALE_VERSION = Code(
    "release-stale-version",
    "release",
    "A document calls another version the current one.",
    "Name this version, or put the sentence in the past tense.",
)
NOTES_MISSING = Code(
    "release-notes-missing",
    "release",
    "The changelog has no heading for this version.",
    "Add a heading that names the version, with its notes below.",
)
NOTES_SECTION = Code(
    "release-notes-section",
    "release",
    "A required section of the notes is missing, empty or there twice.",
    "Give the notes each section of `release.notes` exactly once.",
)
NOTES_UNPINNED = Code(
    "release-notes-unpinned",
    "release",
    "A section of the notes has no command that names this tag, or has one that names another version.",
    "Write each command with this release's tag.",
)
NOTES_BRANCH = Code(
    "release-notes-branch",
    "release",
    "A command in the notes fetches a branch, so what it installs changes after the release.",
    "Fetch this release's tag instead.",
)
