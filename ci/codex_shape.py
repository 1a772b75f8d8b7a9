"""Brings codex/reader/shape.yaml up to date with the Codex on PATH: `python -m ci run -m ci.codex_shape`.

The program ships no schema of its config, so it is asked. `config/read` names every top-level key, and a role file
with a wrong value makes it say what it expects there. It names no nested keys, and nothing of a value that may have
several forms: those stay as the file has them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from pytest_olympus.codex.driver.service import CodexService
from pytest_olympus.codex.reader import shape
from pytest_olympus.formats.toml_text import toml_value
from pytest_olympus.pack.config.model import Config
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.folders import disposable_folder
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject

FILE = Path(shape.__file__).with_suffix(".yaml")

_HEAD = """\
# What Codex {version} accepts in config.toml, and so in a role file. `python -m ci.codex_shape` writes the top-level
# keys and the kinds of the values. Add a nested key by hand, and run it again.
#
# A value is a kind (see shape.py), `one of` some words, or alternatives joined by `|`. `[x]` is a list of x.
# In a table, `*` stands for any other key; without it other keys are ignored. The top level takes no other key.
# `$needs` names the required keys, and `$or` says what passes in place of the table.
"""
_ANYTHING = "text | bool | int | seconds | list | table"
_WRONG_VALUES = ("no-such-choice", -1.5)
_KINDS = {
    "a boolean": "bool",
    "u8": "byte",
    "u16|u32|u64|usize": "count",
    r"a nonzero u\w+": "positive",
    "i32|i64": "int",
    "f64": "seconds",
    "a string|path string": "text",
    "a sequence": "list",
    r"a map|struct \w+": "table",
}


class Leaf(NamedTuple):
    """A place in the shape that names a kind: `owner[keys[-1]]`."""

    owner: Any
    keys: tuple[str | int, ...]


class _Dumper(yaml.SafeDumper):
    def represent_list(self, data: Any) -> yaml.SequenceNode:
        return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=isinstance(data[0], str))


_Dumper.add_representer(list, _Dumper.represent_list)


def derived(known: dict[str, Any]) -> str:
    """The text of shape.yaml, from the shape that is `known` so far."""
    with _codex({}) as service:
        version = service.client.version
        top_level = service.client.call(dict[str, Any], "config/read")["config"]
    found = {key: value for key, value in deepcopy(known).items() if key in top_level}
    for key in sorted(top_level):
        found.setdefault(key, _ANYTHING)
    leaves = list(_leaves(found, ()))
    for leaf, complaints in zip(leaves, _complaints(leaves), strict=True):
        key = leaf.keys[-1]
        if complaints:
            leaf.owner[key] = _kind(complaints, leaf.owner[key])
        elif len(leaf.keys) > 1 and isinstance(key, str):
            leaf.owner.pop(key, None)  # Codex no longer reads it
    return _HEAD.format(version=version) + yaml.dump(found, Dumper=_Dumper, sort_keys=False, width=120)


def _leaves(owner: Any, above: tuple[str | int, ...]) -> Iterator[Leaf]:
    for key, inner in owner.items() if isinstance(owner, dict) else enumerate(owner):
        if str(key).startswith("$"):
            continue
        if isinstance(inner, str):
            yield Leaf(owner, (*above, key))
        else:
            yield from _leaves(inner, (*above, key))


def _complaints(leaves: list[Leaf]) -> list[list[str]]:
    """For each leaf, what Codex says of the wrong values there."""
    files = {}
    for number, leaf in enumerate(leaves):
        for attempt, value in enumerate(_WRONG_VALUES):
            name = f"leaf-{number}-{attempt}"
            files[f".codex/agents/{name}.toml"] = _role(name, leaf.keys, value)
    with _codex(files) as service:
        service.new_thread(ephemeral=True)
        warnings = sorted(set(service.events.warnings))
    complaints: list[list[str]] = [[] for _ in leaves]
    for warning in warnings:
        if about := re.search(r"leaf-(\d+)-\d\.toml: (.*)", warning):
            complaints[int(about[1])].append(about[2])
    return complaints


def _role(name: str, keys: tuple[str | int, ...], value: Any) -> str:
    for key in reversed(keys):
        value = [value] if isinstance(key, int) else {key: value}
    settings = {"name": name, "description": "A probe.", "developer_instructions": "Probe.", **value}
    return "".join(f"{key} = {toml_value(each)}\n" for key, each in settings.items())


def _kind(complaints: list[str], before: str) -> str:
    for complaint in complaints:
        expected = complaint.partition(", expected ")[2]
        # The complaint does not show which choices carry settings, and so must be written as a table.
        if complaint.startswith("unknown variant"):
            if before.startswith("table | "):
                return before
            return f"one of {' '.join(re.findall(r'`([^`]+)`', expected))}"
        for pattern, kind in _KINDS.items():
            if re.fullmatch(pattern, expected):
                return before if (before, kind) == ("word", "text") else kind
    return before


@contextmanager
def _codex(files: dict[str, str]) -> Iterator[CodexService]:
    with disposable_folder("shape") as work, ModelServer() as server:
        home = Home.create(work)
        project = GitProject.create(work / "project", env=home.env)
        for name, text in files.items():
            project.write(name, text)
        with CodexService(project, home, server, Config()) as service:
            yield service


if __name__ == "__main__":
    FILE.write_text(derived(shape.config_shape()), "utf-8", newline="\n")
