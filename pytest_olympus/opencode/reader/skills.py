"""Skills as OpenCode 2 loads them."""

from __future__ import annotations

import filecmp
from collections.abc import Iterator
from functools import partial

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.lines import Table
from pytest_olympus.opencode.reader import shapes
from pytest_olympus.opencode.reader.frontmatter import Markdown, misreadings
from pytest_olympus.opencode.reader.markdown_files import read_markdown
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile, Scope
from pytest_olympus.pack.skills.folders import skill_files
from pytest_olympus.pack.skills.model import Skill
from pytest_olympus.pack.tree import Tree

BORROWED_FOLDERS: list[tuple[Scope, str]] = [
    *(("home", ".claude/skills"), ("project", ".claude/skills")),
    *(("home", ".agents/skills"), ("project", ".agents/skills")),
]
SKILL_KEYS = {"name": shapes.TEXT, "description": shapes.TEXT}
_SWITCH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def read_opencode_skills(
    tree: Tree, own_folders: list[tuple[Scope, str]], findings: list[Finding], declared: list[str]
) -> dict[str, Skill]:
    """Of two skills in folders of one name, the later wins; OpenCode's own folders come last."""
    skills: dict[str, Skill] = {}
    for scope, root in dict.fromkeys(BORROWED_FOLDERS + own_folders):
        for file, name in skill_files(tree.under(scope, root), root, "opencode", findings, declared):
            if not (skill := read_markdown(file, codes.SKILL_DROPPED, findings, partial(_skill, file, name))):
                continue
            if name in skills:
                message = f"OpenCode loads {file.name} in its place, since the folders share a name. Rename one"
                findings += replaced_skill(skills[name].source, file, root, message)
            skills[name] = skill
    return skills


def replaced_skill(earlier: PackFile, later: PackFile, root: str, message: str) -> Iterator[Finding]:
    """`later` lies in the skills folder `root`. An earlier copy in another tool's folder is there for that tool."""
    if earlier.scope == later.scope and not filecmp.cmp(earlier.path, later.path, shallow=False):
        borrowed = earlier.dest.startswith((".claude/", ".agents/")) and not earlier.dest.startswith(root)
        report = codes.SETTING_REPLACED.warning if borrowed else codes.SETTING_REPLACED.error
        yield report(message, earlier.name)


def _skill(file: PackFile, name: str, markdown: Markdown, findings: list[Finding]) -> Skill:
    if not markdown.text:
        raise InputError("the file is empty")
    if not isinstance(markdown.data, Table):
        raise InputError("its frontmatter must be `key: value` lines", line=2)
    table = markdown.table
    shapes.require_all(table, SKILL_KEYS)
    findings += misreadings(markdown, file.name, SKILL_KEYS, "OpenCode never offers the skill to the model")
    metadata = table.get("metadata")
    wanted = _switch(metadata.get("opencode/autoinvoke")) if isinstance(metadata, Table) else None
    if wanted is None:
        wanted = not _switch(table.get("disable-model-invocation"))
    description = table.get("description")
    if description is None and wanted and all(finding.warning for finding in findings):
        if file.dest.endswith("/SKILL.md") or markdown.fenced:
            message = "it has no `description`, so OpenCode never offers it to the model. Add one"
            findings.append(codes.SKILL_NOT_OFFERED.error(message, file.name, 1))
        else:
            message = "OpenCode lists each loose .md file in a skills folder as a skill. Move it elsewhere"
            findings.append(codes.SKILL_NOT_OFFERED.warning(message, file.name, 1))
    if table.get("name", name) != name:
        message = "OpenCode calls a skill by its folder's name, and not by this one. Make them the same"
        findings.append(codes.SKILL_NAME.warning(message, file.name, table.lines["name"]))
    return Skill(name, table.get("name", name), description, wanted and description is not None, "opencode", file)


def _switch(value: object) -> bool | None:
    return _SWITCH.get(str(value).strip().lower()) if isinstance(value, str | int) else None
