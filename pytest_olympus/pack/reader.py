"""Reads what a pack declares, from a checkout or from where it is installed."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Mapping
from pathlib import Path

import msgspec

from pytest_olympus.adapters import Adapter, adapters
from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.pack import codes
from pytest_olympus.pack.config.model import Config
from pytest_olympus.pack.config.runtimes import Runtimes
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.discovery import gather_installed, gather_source
from pytest_olympus.pack.files import SHARED_SKILLS, PackFile
from pytest_olympus.pack.layout_hints import mapped_in_vain, misnamed_config, no_pack_message, unread_beside_config
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reading import Reading
from pytest_olympus.pack.references.follow import follow
from pytest_olympus.pack.references.paths import Paths
from pytest_olympus.pack.references.unread import unread_files
from pytest_olympus.pack.tree import Tree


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
        if setup.config.marketplace:
            message = "only RUNTIME judges the plugins of this marketplace, and the pack has nothing else"
            return Pack(setup, findings=(codes.LEFT_TO_RUNTIME.warning(message, *setup.place("marketplace")),))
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


def read_installed(project: Path | None, env: Mapping[str, str], runtimes: Runtimes | None = None) -> Pack:
    """What the runtimes would read in a project, and in the home that `env` gives. It may be empty.

    `runtimes` is that key of olympus.yaml.
    """
    tree = gather_installed(project, env)
    setup = Setup(project or tree.mounts[-1].folder, Config(runtimes=dict(runtimes or {})))
    return _read(setup, tree) if tree.files or tree.findings or tree.dangling else Pack(setup)


def _read(setup: Setup, tree: Tree) -> Pack:
    readings = {adapter.name: adapter.reading.read(tree, setup) for adapter in _runtimes_served(tree)}
    declared = {name for reading in readings.values() for name in reading.declared}
    config = setup.config
    is_whole = not (config.files or config.installer or config.is_generated)
    followed = follow(readings.values(), Paths(tree, is_whole=is_whole))
    findings = dict.fromkeys([*_findings(setup, tree, readings.values()), *followed.findings])
    return Pack(
        setup,
        files=tuple(sorted(tree.files.values(), key=lambda file: (file.scope, file.dest))),
        readings=readings,
        declared=tuple(sorted(declared)),
        findings=tuple(sorted(findings, key=lambda finding: (finding.file or "", finding.line or 0))),
        sought=frozenset(tree.sought),
        references=followed.references,
    )


def _runtimes_served(tree: Tree) -> list[Adapter]:
    """Those that have a file of their own. A pack of shared skills alone serves all that read them."""
    files = tree.files.values()
    served = [adapter for adapter in adapters() if any(_is_own(file, adapter) for file in files)]
    if served:
        return served
    names = {name for file in files if file.dest.startswith(f"{SHARED_SKILLS}/") for name in file.runtimes}
    return [adapter for adapter in adapters() if adapter.name in names]


def _is_own(file: PackFile, adapter: Adapter) -> bool:
    return file.runtime == adapter.name and posixpath.basename(file.dest) not in adapter.layout.leftovers


def _findings(setup: Setup, tree: Tree, readings: Collection[Reading]) -> list[Finding]:
    findings: list[Finding] = []
    read: set[str | None] = set()
    for reading in readings:
        findings += reading.findings
        read.update(reading.declared, reading.included, (finding.file for finding in reading.findings))
    in_vain = list(mapped_in_vain(setup, tree, read))
    findings += in_vain
    # Either of the other two faults already says why files are not read.
    if not in_vain and any(reading.loads for reading in readings):
        findings += unread_files(setup, tree, read, any(reading.may_add_names for reading in readings))
    findings += tree.dangling.values()
    if tree.built_later:
        findings = [_unless_built(finding) for finding in findings]
    if not any(reading.loads for reading in readings):
        message = "no agent, role, command, skill, plugin or setting of the pack loads"
        findings.append(codes.NOTHING_LOADS.error(message))
    return [*tree.findings, *findings]


def _unless_built(finding: Finding) -> Finding:
    """A missing file is only a warning while `prepare` may still make it."""
    if finding.code == codes.REFERENCE_MISSING.name:
        return msgspec.structs.replace(finding, warning=True)
    return finding
