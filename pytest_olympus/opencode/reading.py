"""Reads a pack as OpenCode does."""

from __future__ import annotations

from pytest_olympus.opencode.reader.read import read_opencode
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.reading import Reading
from pytest_olympus.pack.tree import Tree


def read(tree: Tree, setup: Setup) -> Reading:
    tree.pull("project", "AGENTS.md", "opencode")
    model = read_opencode(tree)
    return Reading(
        model,
        loads=model.loads,
        findings=model.findings,
        declared=model.declared,
        included=[file.name for file in model.instructions],
        skills=tuple(model.skills.values()),
    )
