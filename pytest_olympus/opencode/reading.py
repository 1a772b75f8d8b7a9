"""Reads a pack as each release of OpenCode that it is meant for does."""

from __future__ import annotations

from dataclasses import replace

import msgspec

from pytest_olympus.findings import Finding
from pytest_olympus.opencode import versions
from pytest_olympus.opencode.adapter import ADAPTER
from pytest_olympus.opencode.reader import advice, outlines, texts, write_access
from pytest_olympus.opencode.reader.model import OpenCodePack
from pytest_olympus.opencode.reader.read import read_target
from pytest_olympus.opencode.reader.releases import Release
from pytest_olympus.pack.config.runtimes import is_version, numbers, release_line, targets
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.outlines import skill_outliners
from pytest_olympus.pack.reading import Reading
from pytest_olympus.pack.releases import Span, across_releases
from pytest_olympus.pack.tree import Tree


def read(tree: Tree, setup: Setup) -> Reading:
    """The model is that of the last line or version that is named, and of a line its first release."""
    tree.pull("project", "AGENTS.md", "opencode")
    meant_for = targets(setup.config.runtimes, ADAPTER)
    serves_line_1 = release_line(meant_for[0]) == "1"
    settled = [name for name, wanted in setup.config.expect.agents.items() if wanted.read_only is not None]
    by_release: dict[str, dict[Span, Reading]] = {}
    findings: dict[str, dict[Span, list[Finding]]] = {}
    for target in meant_for:
        by_release[target], findings[target] = {}, {}
        for span, model in read_target(tree, target).items():
            by_release[target][span] = _reading(model)
            findings[target][span] = [*_advised(model, serves_line_1), *write_access.loopholes(model, settled)]
    every = [reading for by_span in by_release.values() for reading in by_span.values()]
    main = next(iter(by_release[meant_for[-1]].values()))
    parts = texts.parts(main.model, {file.name: file for file in tree.files.values()})
    in_texts = [finding for part in parts for finding in texts.placeholder_findings(part)]
    names: dict[tuple[str, str], tuple[str, ...]] = {}
    for reading in every:
        names |= texts.names(reading.model)
    return replace(
        main,
        parts=parts,
        names=names,
        outliners=lambda: skill_outliners(main.skills, tree.files.values()) | outlines.outliners(main.model),
        may_add_names=any(reading.may_add_names for reading in every),
        loads=any(reading.loads for reading in every),
        findings=[*across_releases(ADAPTER.title, findings), *in_texts],
        declared=[name for reading in every for name in reading.declared],
        included=[name for reading in every for name in reading.included],
        by_release=by_release,
        releases=" and ".join(_described(target) for target in meant_for),
    )


def _reading(model: OpenCodePack) -> Reading:
    return Reading(
        model,
        loads=model.loads,
        findings=model.findings,
        declared=model.declared,
        included=[file.name for file in (*model.instructions, *model.included)],
        may_add_names=model.has_plugins or any(part.kind == "skills" for part in model.external),
        skills=tuple(model.skills.values()),
        can_run=not Release(model.release).is_line_1,
    )


def _advised(model: OpenCodePack, serves_line_1: bool) -> list[Finding]:
    if not serves_line_1:
        return list(model.findings)
    return [msgspec.structs.replace(each, message=advice.for_both_lines(each.message)) for each in model.findings]


def _described(target: str) -> str:
    """A line or a version, with the releases from which our knowledge of it comes."""
    line = release_line(target)
    oldest = versions.READ_AS[line]
    newest = max((oldest, *versions.READER_CHANGES.values()), key=numbers) if line == "2" else oldest
    if not is_version(target):
        return f"{line} ({oldest})" if oldest == newest else f"{line} ({oldest} to {newest})"
    if numbers(target) < numbers(oldest):
        return f"{target} (read as {oldest})"
    if numbers(target) > numbers(newest):
        return f"{target} (read as {newest})"
    return target
