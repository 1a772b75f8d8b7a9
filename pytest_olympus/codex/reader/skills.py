"""Skills as Codex 0.177 loads them. Its YAML is libyaml's, as PyYAML's is."""

from __future__ import annotations

import posixpath
import re

import yaml

from pytest_olympus.codex.reader.skill_policy import is_offered
from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import Loader, check_yaml_limits, decoded, read_bytes
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile, Scope
from pytest_olympus.pack.skills.folders import skill_files
from pytest_olympus.pack.skills.model import Skill
from pytest_olympus.pack.tree import Tree

_FOLDERS: tuple[tuple[Scope, str], ...] = (
    *(("project", ".codex/skills"), ("project", ".agents/skills")),
    *(("home", ".codex/skills"), ("home", ".agents/skills")),
)
_MAX_NAME, _MAX_SENT = 64, 1024
_PAIR = re.compile(r"( *+)([^:]++):\s++(\S.*)")


def read_codex_skills(tree: Tree, findings: list[Finding], declared: list[str]) -> tuple[Skill, ...]:
    """Codex keeps every skill, also where two share a name."""
    skills: list[Skill] = []
    first: dict[str, str] = {}
    for scope, root in _FOLDERS:
        for file, folder in skill_files(tree.under(scope, root), root, "codex", findings, declared):
            try:
                name, description = _described(file)
                policy = tree.get(scope, f"{posixpath.dirname(file.dest)}/agents/openai.yaml")
            except InputError as error:
                message = f"Codex drops this skill: {error.problem}"
                findings.append(codes.SKILL_DROPPED.error(message, file.name, error.line or 1))
                continue
            name = name or folder
            if first.setdefault(name, file.name) != file.name:
                message = f"Codex lists this skill and {first[name]} under the same name. Rename one"
                findings.append(codes.SKILL_NAME.warning(message, file.name))
            if len(description) > _MAX_SENT:
                message = f"Codex sends only the first {_MAX_SENT:,} characters of a description. Shorten it"
                findings.append(codes.TEXT_CHANGED.warning(message, file.name))
            skills.append(Skill(name, name, description, is_offered(policy, findings), "codex", file))
    return tuple(skills)


def _described(file: PackFile) -> tuple[str, str]:
    if (text := decoded(read_bytes(file.path))).startswith("\ufeff"):
        raise InputError("the file starts with a byte order mark. Save it as UTF-8 without one")
    lines = re.split(r"\r?\n", text)
    fences = [index for index, line in enumerate(lines) if line.strip() == "---"]
    if len(fences) < 2 or fences[0] != 0:
        raise InputError("it needs frontmatter between a --- on the very first line and another. Add or move it")
    matter = ["", *lines[1 : fences[1]]]
    try:
        name, description = _fields("\n".join(matter))
    except InputError as error:
        try:
            name, description = _fields("\n".join(_quote_prose(matter)))
        except InputError:
            raise error from None
    if len(name) > _MAX_NAME:
        raise InputError(f"its `name` is longer than {_MAX_NAME} characters. Shorten it")
    if not description:
        raise InputError("it has no `description`. Add one")
    return name, description


def _fields(matter: str) -> tuple[str, str]:
    fields = _known(_compose(matter), "the frontmatter", ("name", "description", "metadata"))
    _text(_known(fields.get("metadata"), "`metadata`", ("short-description",)), "short-description")
    return _text(fields, "name"), _text(fields, "description")


def _compose(text: str) -> yaml.Node | None:
    try:
        check_yaml_limits(text)
        node: yaml.Node | None = yaml.compose(text, Loader)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "a control character")
        fix = "Type a plain space for each no-break space" if "\xa0" in text else "Put the value in quotes"
        message = f"its frontmatter is not valid YAML: {problem}. {fix}"
        raise InputError(message, line=mark.line + 1 if mark else None) from None
    return node


def _known(node: yaml.Node | None, what: str, keys: tuple[str, ...]) -> dict[str, yaml.Node]:
    if node is None or (node.value == "" and node.tag.endswith(":null")):
        return {}
    if not isinstance(node, yaml.MappingNode):
        raise InputError(f"{what} must be `key: value` lines", line=node.start_mark.line + 1)
    found = {}
    for key, value in (pair for pair in node.value if pair[0].value in keys):
        if key.value in found:
            raise InputError(f"the key {key.value!r} appears twice; remove one", line=key.start_mark.line + 1)
        found[key.value] = value
    return found


def _text(fields: dict[str, yaml.Node], key: str) -> str:
    node = fields.get(key)
    if node is not None and not isinstance(node, yaml.ScalarNode):
        raise InputError(f"`{key}` must be text; put it in quotes", line=node.start_mark.line + 1)
    return "" if node is None or node.tag.endswith(":null") else " ".join(node.value.split())


def _quote_prose(lines: list[str]) -> list[str]:
    """Codex's second try: it quotes each value that holds `: `, or that starts like a collection and is not one."""
    mended, block_indent = [], None
    for line in lines:
        if block_indent is not None and line.strip() and len(line) - len(line.lstrip(" ")) <= block_indent:
            block_indent = None
        pair = _PAIR.fullmatch(line) if block_indent is None else None
        value = re.split(r"(?:^|\s)#", pair[3], maxsplit=1)[0].strip() if pair else ""
        if pair and value.startswith(("|", ">")):
            block_indent = len(pair[1])
        elif pair and value[:1] not in "'\"" and (re.search(r":\s", value) or _is_broken_flow(value)):
            mended.append("{}{}: '{}'".format(pair[1], pair[2], value.replace("'", "''")))
            continue
        mended.append(line)
    return mended


def _is_broken_flow(value: str) -> bool:
    try:
        _compose(value if value[0] in "[{@`" else "")
    except InputError:
        return True
    return False
