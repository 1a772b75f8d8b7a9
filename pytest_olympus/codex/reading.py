"""Reads a pack as Codex does."""

from __future__ import annotations

from pytest_olympus.codex.reader import outlines, texts
from pytest_olympus.codex.reader.model import CodexPack
from pytest_olympus.codex.reader.read import instruction_warnings, read_codex
from pytest_olympus.codex.reader.references import pull_codex_references
from pytest_olympus.codex.reader.skills import read_codex_skills
from pytest_olympus.findings import Finding
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.outlines import skill_outliners
from pytest_olympus.pack.reading import Reading
from pytest_olympus.pack.references.placeholders import unfilled_arguments
from pytest_olympus.pack.tree import Tree


def read(tree: Tree, setup: Setup) -> Reading:
    """A pack of skills alone has no model."""
    findings: list[Finding] = []
    declared: list[str] = []
    skills = read_codex_skills(tree, findings, declared)
    pull_codex_references(tree)
    files = [file for file in tree.files.values() if "codex" in file.runtimes]
    model = read_codex(files)
    if model:
        findings += model.findings
        declared += model.declared
    elif skills:
        findings += instruction_warnings(files)
    loads = bool(skills or (model and model.loads))
    found = model or CodexPack()
    parts = texts.parts(found, skills)
    for part in parts:
        if part.source.runtime == "codex" or part.kind == "agent":
            findings += unfilled_arguments(part)
    findings += texts.retired_prompts(tree)
    return Reading(
        model,
        loads=loads,
        findings=findings,
        declared=declared,
        included=[file.name for file in found.rules],
        skills=skills,
        parts=parts,
        names=texts.names(found, skills),
        outliners=lambda: skill_outliners(skills, tree.files.values()) | outlines.outliners(found),
        may_add_names=bool(found.config.enabled("plugins")),
    )
