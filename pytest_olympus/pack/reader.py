"""Reads what a pack declares, from a checkout or from where it is installed."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import msgspec

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.opencode.reader.read import read_opencode
from pytest_olympus.pack import codes
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.discovery import gather_installed, gather_source
from pytest_olympus.pack.layout_hints import mapped_in_vain, misnamed_config, no_pack_message, unread_beside_config
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.skills.model import Skill
from pytest_olympus.pack.tree import Tree

# OpenCode writes these into a config folder by itself.
_LEFT_BY_OPENCODE = ("/.gitignore", "/package.json", "/package-lock.json", "/bun.lock")


class NoPack(InputError):
    """The source holds nothing that a runtime would read."""


def read_pack(setup: Setup, *, built: bool = False) -> Pack:
    """The pack in a checkout. Raises `NoPack` if there is none; a broken file is a finding.

    Until the source is `built`, a missing file that `prepare` may make is a mere warning.
    With `layout: installed` it is empty: the pack is then what `read_installed` finds after the installer has run.
    """
    if setup.config.layout == "installed":
        return Pack(setup)
    tree = gather_source(setup, built_later=setup.config.prepare is not None and not built)
    tree.findings += unread_beside_config(setup, tree)
    if not (tree.files or tree.dangling) and all(finding.code == codes.FILES_ENTRY.name for finding in tree.findings):
        raise NoPack(no_pack_message(setup, tree))
    tree.findings += misnamed_config(tree)
    return _read(setup, tree)


def read_unbuilt(setup: Setup) -> Pack:
    """The pack as far as it can be read while none of its commands has run. If they make all of it, it is empty."""
    try:
        return read_pack(setup)
    except NoPack:
        if not setup.config.is_generated:
            raise
        return Pack(setup)


def read_installed(project: Path | None, env: Mapping[str, str]) -> Pack:
    """What the runtimes would read in a project, and in the home that `env` gives. It may be empty."""
    tree = gather_installed(project, env)
    setup = Setup(project or tree.mounts[-1].folder)
    return _read(setup, tree) if tree.files or tree.findings or tree.dangling else Pack(setup)


def _read(setup: Setup, tree: Tree) -> Pack:
    files = list(tree.files.values())
    runtimes = {file.runtime for file in files if not file.dest.endswith(_LEFT_BY_OPENCODE)} - {"both"}
    if not runtimes and any(file.dest.startswith(".agents/skills/") for file in files):
        runtimes = {"opencode", "codex"}
    opencode = codex = None
    findings: list[Finding] = []
    declared: list[str] = []
    codex_skills: tuple[Skill, ...] = ()
    if "opencode" in runtimes:
        tree.pull("project", "AGENTS.md", "opencode")
        opencode = read_opencode(tree)
        findings += opencode.findings
        declared += opencode.declared
    if "codex" in runtimes:
        from pytest_olympus.codex.reader.read import read_codex
        from pytest_olympus.codex.reader.references import pull_codex_references
        from pytest_olympus.codex.reader.skills import read_codex_skills

        codex_skills = read_codex_skills(tree, findings, declared)
        pull_codex_references(tree)
        codex = read_codex([file for file in tree.files.values() if file.runtime != "opencode"])
    if codex:
        findings += codex.findings
        declared += codex.declared
    read = {
        *declared,
        *(finding.file for finding in findings),
        *(file.name for file in (opencode.instructions if opencode else ())),
    }
    findings += [*mapped_in_vain(setup, tree, read), *tree.dangling.values()]
    if tree.built_later:
        missing = codes.REFERENCE_MISSING.name
        findings = [msgspec.structs.replace(f, warning=True) if f.code == missing else f for f in findings]
    loads = bool(codex_skills or (codex and codex.loads) or (opencode and opencode.loads))
    if not loads:
        findings.append(
            codes.NOTHING_LOADS.error("no agent, role, command, skill, plugin or setting of the pack loads")
        )
    return Pack(
        setup,
        files=tuple(sorted(tree.files.values(), key=lambda file: (file.scope, file.dest))),
        opencode=opencode,
        codex=codex,
        codex_skills=codex_skills,
        declared=tuple(sorted(set(declared))),
        findings=tuple(sorted(dict.fromkeys((*tree.findings, *findings)), key=lambda f: (f.file or "", f.line or 0))),
    )
