"""Which files in a skills folder a runtime takes for skills. The runtimes search alike, but not the same."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pytest_olympus.adapters import adapter_for
from pytest_olympus.findings import Finding
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile, starts_like_an_agent
from pytest_olympus.pack.layout import SkillSearch

_MAX_FOLDERS = 6
_MISNAMED = re.compile(r"skills?\.(?:md|markdown|md\.txt)", re.IGNORECASE)
_MATERIAL = {"assets", "templates", "examples", "references", "fixtures", "tests"}


def skill_files(
    files: Sequence[PackFile], root: str, runtime: str, findings: list[Finding], declared: list[str]
) -> Iterator[tuple[PackFile, str]]:
    """Each file that the runtime will parse, with the name that its place gives it. The others get a finding."""
    adapter = adapter_for(runtime)
    search = adapter.layout.skills
    for candidate in _candidates(files, root):
        if not _is_meant_as_skill(candidate, search):
            continue
        file = candidate.file
        folder = posixpath.dirname(file.name) if candidate.folders else ""
        declared.append(folder or file.name)
        if problem := _why_unseen(candidate, search):
            findings.append(codes.SKILL_DROPPED.error(f"{adapter.title} never sees this skill: {problem}", file.name))
        elif candidate.name == "SKILL.md":
            yield file, posixpath.basename(posixpath.dirname(file.dest))
        else:
            yield file, candidate.name.removesuffix(".md")


class _Candidate(NamedTuple):
    """A Markdown file below a skills folder. `owners` has the depth of each folder above it that has a SKILL.md."""

    file: PackFile
    folders: list[str]
    name: str
    owners: list[int]

    @property
    def is_nested(self) -> bool:
        return len(self.owners) > 1


def _candidates(files: Sequence[PackFile], root: str) -> Iterator[_Candidate]:
    by_path = {file.dest.removeprefix(f"{root}/"): file for file in files}
    for path, file in by_path.items():
        *folders, name = path.split("/")
        if name.endswith(".md") or _MISNAMED.fullmatch(name):
            owners = [end for end in range(len(folders) + 1) if "/".join((*folders[:end], "SKILL.md")) in by_path]
            yield _Candidate(file, folders, name, owners)


def _is_meant_as_skill(candidate: _Candidate, search: SkillSearch) -> bool:
    file, folders, name, owners = candidate
    if name == "SKILL.md":
        is_material = candidate.is_nested and not _MATERIAL.isdisjoint(folders[owners[0] :])
        return search.finds_nested or not is_material
    if owners or name.startswith("."):
        return False
    if folders:
        return bool(_MISNAMED.fullmatch(name)) or (name == f"{folders[-1]}.md" and starts_like_an_agent(file))
    return search.takes_loose_files or starts_like_an_agent(file)


def _why_unseen(candidate: _Candidate, search: SkillSearch) -> str | None:
    if candidate.name != "SKILL.md":
        if candidate.folders:
            return "its file must be named exactly SKILL.md. Rename it"
        return None if search.takes_loose_files else "it is a loose file. Make it the SKILL.md of a folder"
    if candidate.is_nested and not search.finds_nested:
        return "it lies inside another skill's folder. Move it beside that one"
    if not search.follows_linked_file and candidate.file.path.is_symlink():
        return "its SKILL.md is a symlink. Link the whole folder, or copy the file"
    if any(folder.startswith(".") for folder in candidate.folders):
        return "it lies in a hidden folder. Rename the folder"
    if len(candidate.folders) > _MAX_FOLDERS:
        return f"it lies more than {_MAX_FOLDERS} folders deep. Move it up"
    return None
