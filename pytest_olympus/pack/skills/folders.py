"""Which files in a skills folder a runtime takes for skills. The two runtimes search alike, but not the same."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from pytest_olympus.findings import Finding
from pytest_olympus.opencode.reader.strays import starts_like_an_agent
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile, Runtime

_MAX_FOLDERS = 6
_MISNAMED = re.compile(r"skills?\.(?:md|markdown|md\.txt)", re.IGNORECASE)
_MATERIAL = {"assets", "templates", "examples", "references", "fixtures", "tests"}
_TITLES = {"opencode": "OpenCode", "codex": "Codex"}


def skill_files(
    files: Sequence[PackFile], root: str, runtime: Runtime, findings: list[Finding], declared: list[str]
) -> Iterator[tuple[PackFile, str]]:
    """Each file that the runtime will parse, with the name that its place gives it. The others get a finding."""
    by_path = {file.dest.removeprefix(f"{root}/"): file for file in files}
    for path, file in by_path.items():
        *folders, name = path.split("/")
        if not name.endswith(".md") and not _MISNAMED.fullmatch(name):
            continue
        owners = [end for end in range(len(folders) + 1) if "/".join((*folders[:end], "SKILL.md")) in by_path]
        problem = None
        if name == "SKILL.md":
            if runtime == "opencode" and len(owners) > 1:
                if not _MATERIAL.isdisjoint(folders[owners[0] :]):
                    continue
                problem = "it lies inside another skill's folder. Move it beside that one"
            elif runtime == "codex" and file.path.is_symlink():
                problem = "its SKILL.md is a symlink. Link the whole folder, or copy the file"
            elif any(folder.startswith(".") for folder in folders):
                problem = "it lies in a hidden folder. Rename the folder"
            elif len(folders) > _MAX_FOLDERS:
                problem = f"it lies more than {_MAX_FOLDERS} folders deep. Move it up"
        elif owners or name.startswith("."):
            continue
        elif folders and (_MISNAMED.fullmatch(name) or (name == f"{folders[-1]}.md" and starts_like_an_agent(file))):
            problem = "its file must be named exactly SKILL.md. Rename it"
        elif not folders and runtime == "codex" and starts_like_an_agent(file):
            problem = "it is a loose file. Make it the SKILL.md of a folder"
        elif folders or runtime == "codex":
            continue
        declared.append((posixpath.dirname(file.name) if folders else "") or file.name)
        if problem:
            findings.append(
                codes.SKILL_DROPPED.error(f"{_TITLES[runtime]} never sees this skill: {problem}", file.name)
            )
        else:
            yield file, posixpath.basename(posixpath.dirname(file.dest)) if name == "SKILL.md" else name[:-3]
