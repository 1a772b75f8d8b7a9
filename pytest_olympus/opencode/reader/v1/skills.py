"""Skills as 1.x loads them: from every SKILL.md at any depth, each under its `name`."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.opencode.reader import shapes
from pytest_olympus.opencode.reader.frontmatter import Markdown
from pytest_olympus.opencode.reader.skills import BORROWED_FOLDERS, SKILL_KEYS, replaced_skill
from pytest_olympus.opencode.reader.v1.markdown_files import read_markdown
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile, Scope, starts_like_an_agent
from pytest_olympus.pack.skills.model import Skill
from pytest_olympus.pack.tree import Tree


def read_skills(
    tree: Tree, own_folders: list[tuple[Scope, str]], findings: list[Finding], declared: list[str]
) -> dict[str, Skill]:
    skills: dict[str, Skill] = {}
    for scope, root in dict.fromkeys(BORROWED_FOLDERS + own_folders):
        borrowed = (scope, root) in BORROWED_FOLDERS
        for skill in _skills_in(tree.under(scope, root), root, borrowed, findings, declared):
            if skill.id in skills:
                message = f"{skill.file} has the same `name`, and OpenCode loads only one of the two. Rename one"
                findings += replaced_skill(skills[skill.id].source, skill.source, root, message)
            skills[skill.id] = skill
    return skills


def _skills_in(
    files: Sequence[PackFile], root: str, with_hidden: bool, findings: list[Finding], declared: list[str]
) -> Iterator[Skill]:
    skill_folders = {posixpath.dirname(file.dest) for file in files if file.dest.endswith("/SKILL.md")}
    for file in files:
        folder, name = posixpath.split(file.dest)
        found: list[Finding] = []
        if name == "SKILL.md":
            skill = None
            if not with_hidden and "/." in folder.removeprefix(root):
                found.append(_dropped(InputError("it lies in a hidden folder. Rename the folder"), file.name))
            else:
                outcome = "the skill has no `name`"
                skill = read_markdown(file, SKILL_KEYS, outcome, partial(_skill, file), _dropped, _dropped, found)
            if skill:
                yield skill
            elif _is_within(posixpath.dirname(folder), skill_folders):
                continue  # It is a template or an example of the outer skill.
        elif _was_meant_as_skill(file, root) and not _is_within(folder, skill_folders):
            found.append(_dropped(InputError("it must be the SKILL.md of a folder, named exactly so"), file.name))
        else:
            continue
        declared.append(file.name if folder == root else posixpath.dirname(file.name) or file.name)
        findings += found


def _is_within(folder: str, outer_folders: Iterable[str]) -> bool:
    while folder:
        if folder in outer_folders:
            return True
        folder = folder.rpartition("/")[0]
    return False


def _was_meant_as_skill(file: PackFile, root: str) -> bool:
    folder, name = posixpath.split(file.dest)
    if name.lower() in ("skill.md", "skills.md"):
        return True
    is_placed_like_one = folder == root or name == f"{posixpath.basename(folder)}.md"
    return name.endswith(".md") and is_placed_like_one and starts_like_an_agent(file)


def _dropped(error: InputError, file: str) -> Finding:
    return codes.SKILL_DROPPED.error(f"OpenCode drops this skill: {error.problem}", file, error.line or 1)


def _skill(file: PackFile, markdown: Markdown, findings: list[Finding]) -> Skill:
    table = markdown.table
    if "name" not in table and (cause := next((each for each in findings if not each.warning), None)):
        raise InputError(cause.message, line=cause.line)
    shapes.require_all(table, SKILL_KEYS, "name")
    name, description = table["name"], table.get("description")
    if description is None:
        message = "it has no `description`, so OpenCode never offers it to the model. Add one"
        findings.append(codes.SKILL_NOT_OFFERED.error(message, file.name, 1))
    return Skill(name, name, description, description is not None, "opencode", file)
