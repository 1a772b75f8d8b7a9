"""What a trial's runtime gets of the pack. A kept trial counts for as long as this stays the same."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from pytest_olympus.adapters import adapter_for
from pytest_olympus.evidence.fingerprint import digest_of
from pytest_olympus.evidence.source import walk
from pytest_olympus.installers.deploy import deployed_in_scope
from pytest_olympus.installers.once import once
from pytest_olympus.installers.refusals import HOME_CACHES
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import read_installed
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject
from pytest_olympus.traces.live import digests

# An installer's own records name the commit, or the other runtime's files.
_RECORD = re.compile(r"manifest|receipt|\.(json|lock|log)$", re.IGNORECASE)
_TIME = rb"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*"


def pack_digest(pack: Pack, runtime: str, scratch: Path) -> str:
    config = pack.setup.config
    parts: list[object] = [config.external, config.mcp_env, adapter_for(runtime).live.root(pack)]
    if config.layout != "installed":
        parts.append(digests(pack, runtime))
        for file in pack.files:
            if runtime in file.runtimes:
                parts.append((file.name, file.scope, file.dest, os.access(file.path, os.X_OK)))
    if config.installer:
        parts.append(_installed_digest(pack, runtime, scratch))
    return digest_of(*parts)


def _installed_digest(pack: Pack, runtime: str, scratch: Path) -> str:
    """An installer may write what no file of the pack holds, so it is run once to see."""
    varying = re.compile(re.escape(os.fsencode(scratch)) + rb"/[\w-]+|" + _TIME)

    def install(folder: Path) -> None:
        home = Home.create(folder)
        project = GitProject.create(folder / "project", None, home.env).path
        contents = []
        with deployed_in_scope(pack, scratch, project, home, runtime, None):
            for path in _installed_files(project, home, runtime):
                content = hashlib.sha256(varying.sub(b"", path.read_bytes())).hexdigest()
                contents.append((os.path.relpath(path, folder), content, os.access(path, os.X_OK)))
        (folder / "digest").write_text(digest_of(contents), "ascii")

    patience = sum(installer.timeout for installer in listed(pack.setup.config.installer))
    return (once(scratch, f"live {pack.source} {runtime}", install, patience) / "digest").read_text("ascii")


def _installed_files(project: Path, home: Home, runtime: str) -> Iterator[Path]:
    """Those that the runtime reads, and those outside any runtime's folders, to which a prompt may point."""
    installed = read_installed(project, home.env)
    known = {file.path: file for file in installed.files}
    caches = [home.path / name for name in HOME_CACHES]
    for path in sorted({*known, *walk(project), *walk(home.path)}):
        file = known.get(path)
        if file and runtime not in file.runtimes:
            continue
        is_record = _RECORD.search(path.name) and not (file and file.name in installed.declared)
        if path.is_file() and not is_record and not any(map(path.is_relative_to, caches)):
            yield path
