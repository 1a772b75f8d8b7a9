"""What has changed since a base commit, and which of it is mere documents."""

from __future__ import annotations

import os
import posixpath
import re
from contextlib import suppress

from pytest_olympus.errors import InputError, NotRun
from pytest_olympus.evidence.fingerprint import Contents, staged_since
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.formats.globs import matcher
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.qualification.messages import Changes
from pytest_olympus.qualification.selection.inputs import SourceFiles
from pytest_olympus.qualification.startup.validation import suite_paths
from pytest_olympus.qualification.subject import Subject
from pytest_olympus.sandbox.git import GitError, query
from pytest_olympus.sandbox.history import resolve

_PROSE = r"\.(md|markdown|rst|adoc|txt)"
_WELL_KNOWN = (
    "readme|changelog|changes|history|contributing|development|license|notice|security|code_of_conduct|roadmap"
)
# Other Markdown may be a prompt that a renderer or an installer reads.
_DOCUMENT = re.compile(rf"({_WELL_KNOWN})([._-][\w-]+)?{_PROSE}|({_WELL_KNOWN})|docs?/.*{_PROSE}", re.IGNORECASE)
_GENERATED = re.compile(rb"generated|rendered|do not edit", re.IGNORECASE)
_MOST_DOCUMENTS = _MOST_PARTS = 200
# These name documents as a matter of course, and neither an installer nor a renderer is written in them.
_NOT_CODE = ("*.md", "*.rst", "*.adoc", "olympus.yaml", "package.json", "pyproject.toml", "*.lock", "*-lock.*", ".git*")


def changes_since(base: str, contents: Contents, subject: Subject) -> Changes:
    survey, setup = contents.survey, subject.setup
    try:
        commit = resolve(setup.source, base)
    except NotRun as reason:
        raise InputError(f"--olympus-changed: {reason}") from None
    if not survey.in_git:
        raise InputError("--olympus-changed: Git ignores the source, so it cannot say what changed")
    names = contents.uncommitted if commit == survey.commit else contents.uncommitted | staged_since(survey, commit)
    files = {setup.relative(survey.top / name): name for name in sorted(names)}
    # Git cannot say whether these changed: an olympus.yaml kept elsewhere, or pack files that it ignores.
    untold = [file.path for file in subject.pack.files if not subject.is_generated] + list(filter(None, [setup.file]))
    for name in map(survey.name_of, untold):
        if name not in survey.index and name not in survey.untracked and not name.startswith(tuple(survey.nested)):
            files[setup.relative(survey.top / name)] = name
    taken = {file.name for file in subject.pack.files}
    data = [*suite_paths(setup), *(setup.base / name for name in listed(setup.config.traces))]
    folders = tuple(f"{setup.relative(path)}/" for path in data)
    documents = [
        file
        for file, name in files.items()
        if file not in taken and not file.startswith(folders) and _is_document(file, name, subject)
    ]
    by_hand = [file for file in documents[:_MOST_DOCUMENTS] if _is_written_by_hand(files[file], commit, contents)]
    if by_hand and _may_be_built_from(by_hand, setup):
        by_hand = []
    return Changes(commit, list(files), by_hand, _same_outline(files, commit, contents, subject))


def _same_outline(files: dict[str, str], commit: str, contents: Contents, subject: Subject) -> set[str]:
    outliners, top = SourceFiles(subject).outliners, contents.survey.top
    parts = [(file, name) for file, name in files.items() if top / name in outliners]
    same = set()
    for file, name in parts[:_MOST_PARTS]:
        outline = outliners[top / name]
        with suppress(GitError, InputError):  # a new file, or one that is too large
            before = os.fsencode(query(top, "cat-file", "blob", f"{commit}:{name}"))
            # Git may have changed the line ends as it checked the file out.
            if outline(_with_lf(before)) == outline(_with_lf(read_bytes(top / name))):
                same.add(file)
    return same


def _with_lf(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")


def _may_be_built_from(documents: list[str], setup: Setup) -> bool:
    """Whether the pack's commands may read one: `prepare` may read anything, and other code what it names."""
    config = setup.config
    if config.is_generated:
        return True
    if not (config.installer or (config.render and config.render.write)):
        return False
    words = {name.split("/")[0].partition(".")[0] for name in documents} - {""}  # README, docs
    words.update(map(posixpath.basename, documents))
    commands = repr((config.installer, config.render))
    if any(word in commands for word in words):
        return True
    search = ["grep", "--quiet", "--untracked", "--word-regexp", "--fixed-strings", "-I"]
    search += [f"-e{word}" for word in sorted(words)]
    try:
        query(setup.source, *search, "--", ".", *(f":(exclude){glob}" for glob in _NOT_CODE))
    except GitError as error:
        return error.exit != 1
    return True


def _is_document(file: str, name: str, subject: Subject) -> bool:
    release = subject.setup.config.release
    is_listed = release is not None and any(matcher(glob)(file) for glob in listed(release.docs))
    return bool(
        _DOCUMENT.fullmatch(file)
        or _DOCUMENT.fullmatch(name)
        or (is_listed and re.fullmatch(_PROSE, posixpath.splitext(file)[1]))
    )


def _is_written_by_hand(name: str, commit: str, contents: Contents) -> bool:
    """A deleted document may be one that an installer copies, and a generated one belongs to the `render` suite."""
    path = contents.survey.top / name
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(400)
    with suppress(GitError):  # a new file
        head += query(contents.survey.top, "cat-file", "blob", f"{commit}:{name}")[:400].encode(errors="replace")
    return not any(_GENERATED.search(comment) for comment in re.findall(rb"<!--.*?-->|(?m:^\.\. .*$)", head, re.DOTALL))
