"""Makes up resources that an agent's rules decide."""

from __future__ import annotations

import posixpath

from pytest_olympus.opencode.reader.model import OpenCodePack
from pytest_olympus.opencode.reader.permissions import Rule
from pytest_olympus.opencode.reader.wildcard import matches

ANYTHING = "olympus-probe"


def example(pattern: str, anything: str = ANYTHING) -> str:
    return pattern.replace("**", "*").replace("*", anything).replace("?", "x")


def guarded_paths(pack: OpenCodePack, name: str, anything: str = ANYTHING) -> dict[str, Rule]:
    """For each rule that denies an edit in the project, or asks about it, a path that it decides."""
    paths = {}
    for rule in pack.roster[name].permissions:
        path = example(rule.resource, anything).replace("\\", "/")
        inside = posixpath.normpath(path) == path and not path.startswith(("/", "~", "$", "..")) and ":" not in path
        if rule.file and rule.effect != "allow" and matches("edit", rule.action) and inside and path.isprintable():
            decision = pack.decide(name, "edit", path)
            if decision.effect != "allow" and path != ".":
                paths[path] = decision.rule
    return paths
