"""A skill's agents/openai.yaml, which can keep Codex from offering the skill to the model."""

from __future__ import annotations

import codecs
from collections.abc import Iterator

import yaml

from pytest_olympus.codex.reader import codes
from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import Loader, check_yaml_limits, read_text
from pytest_olympus.pack.files import PackFile, head

_KEY = "allow_implicit_invocation"
_FLAGS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_OFFERED = "so Codex offers the skill to the model"


def is_offered(policy: PackFile | None, findings: list[Finding]) -> bool:
    """Codex loads the skill without this file if it cannot use it."""
    if policy is None:
        return True
    has_mark = head(policy).startswith(codecs.BOM_UTF8)
    try:
        text = read_text(policy.path)
        if has_mark:  # Codex 0.177 counts a byte order mark as one column of indentation
            text = f" {text}"
        check_yaml_limits(text)
        root = yaml.compose(text, Loader)
    except (InputError, yaml.YAMLError) as error:
        mark = getattr(error, "problem_mark", None)
        message = f"Codex ignores this file: {getattr(error, 'problem', 'it is not valid YAML')}"
        if has_mark:
            message += ". Save it as UTF-8 without a byte order mark"
        findings.append(codes.SETTING_LOST.error(message, policy.name, mark.line + 1 if mark else None))
        return True
    offered = True
    for section, key, value in _entries(root):
        if key.value.replace("-", "_") != _KEY:
            continue
        flag = _FLAGS.get(value.value) if isinstance(value, yaml.ScalarNode) and not value.style else None
        if (section, key.value) != ("policy", _KEY):
            problem = f"this counts only as `{_KEY}` under `policy`, {_OFFERED}"
        elif flag is None:
            problem = f"`{_KEY}` must be true or false, without quotes, {_OFFERED}"
        else:
            offered = flag
            continue
        if flag is not True:
            findings.append(codes.SETTING_LOST.error(problem, policy.name, key.start_mark.line + 1))
    return offered


def _entries(root: yaml.Node | None) -> Iterator[tuple[str | None, yaml.Node, yaml.Node]]:
    """The keys at the top and those one level down, each with the key above it and its value."""
    for key, value in _pairs(root):
        yield None, key, value
        for inner_key, inner_value in _pairs(value):
            yield key.value, inner_key, inner_value


def _pairs(node: yaml.Node | None) -> list[tuple[yaml.Node, yaml.Node]]:
    if not isinstance(node, yaml.MappingNode):
        return []
    return [(key, value) for key, value in node.value if isinstance(key, yaml.ScalarNode)]
