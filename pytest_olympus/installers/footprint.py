"""What an installer owns, learned by watching it install."""

from __future__ import annotations

import hashlib
import posixpath
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from pytest_olympus.errors import NotRun, PackFault
from pytest_olympus.findings import Finding
from pytest_olympus.installers import codes, config_folders
from pytest_olympus.installers.commands import Job, JobKey
from pytest_olympus.installers.mirror import Mirror
from pytest_olympus.installers.parts import SHARED_KINDS, Parts, counterpart, meaning, parts_of
from pytest_olympus.installers.stage import Stage, staged
from pytest_olympus.installers.step import Step
from pytest_olympus.pack.files import SHARED, PackFile
from pytest_olympus.sandbox.folders import remove_folder
from pytest_olympus.sandbox.snapshot import Entry

_SCAFFOLDING = (".gitignore", "package.json", "package-lock.json", "bun.lock")


@dataclass(frozen=True)
class Piece:
    """One of the pack's files, as installed at `place`. `name` is that of the declared file, where there is one."""

    runtime: str
    kind: str
    place: str
    name: str

    @property
    def shared(self) -> bool:
        return self.kind in SHARED_KINDS


@dataclass(frozen=True)
class Footprint:
    """What loads after a fresh install, the pack's files by place, by place what its configs say, and its faults."""

    parts: Parts
    pieces: dict[str, Piece]
    settings: dict[str, object]
    findings: tuple[Finding, ...]

    @property
    def samples(self) -> list[Piece]:
        """One piece of each kind: the last, so that an installer that checks as it goes has written the others."""
        last_of_kind = {}
        for _, piece in sorted(self.pieces.items()):
            last_of_kind[piece.runtime, piece.kind] = piece
        return list(last_of_kind.values())

    @property
    def batches(self) -> list[list[Piece]]:
        """The samples one at a time, since a refusal over one hides what happens to the rest; then all the others."""
        samples = self.samples
        batches = [[piece] for piece in samples]
        if others := [piece for piece in self.pieces.values() if piece not in samples]:
            batches.append(others)
        return batches

    @property
    def runtimes(self) -> set[str]:
        """A skill that both can read is taken to be for both, unless the rest is for one alone."""
        named = {key.runtime for key in self.parts}
        if named == {SHARED}:
            return {runtime for part in self.parts.values() for runtime in part.file.runtimes}
        return named - {SHARED}


_NOTHING = Footprint({}, {}, {}, ())
_known: dict[JobKey, tuple[Footprint, Step] | PackFault | NotRun] = {}


def trial_install(job: Job) -> tuple[Footprint, Step]:
    """A fresh install, made once. Its footprint may be empty. If it failed, this raises the same error every time."""
    key = job.key
    if key not in _known:
        try:
            _known[key] = _first_install(job)
        except (PackFault, NotRun) as fault:
            _known[key] = fault
    if isinstance(known := _known[key], PackFault | NotRun):
        raise known
    return known


def _first_install(job: Job) -> tuple[Footprint, Step]:
    """An install that leaves nothing is tried again without the runtimes' config folders."""
    footprint, step = _install_once(job, with_config_folders=True)
    if footprint.parts:
        return footprint, step
    step.require_network()
    bare_footprint, bare_step = _install_once(job, with_config_folders=False)
    if not bare_footprint.parts:
        step.require_success("a fresh install")
        return footprint, step
    if step.ok and step.changes:
        message = "where the runtime's config folder exists, as it does once that has run, the install succeeds but"
        raise step.fault(codes.INSTALLS_NOTHING, f"{message} nothing loads. Install into the folder, or refuse")
    config_folders.note_refusal(job)
    return bare_footprint, bare_step


def _install_once(job: Job, *, with_config_folders: bool) -> tuple[Footprint, Step]:
    job.scratch.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="trial-", dir=job.scratch))
    try:
        with staged(job, folder) as stage:
            if not with_config_folders:
                config_folders.remove_empty(stage.home)
            step = stage.run(job.installer.install)
            return (survey(stage, stage.source) if step.ok else _NOTHING), step
    finally:
        remove_folder(folder)


def footprint_of(job: Job) -> Footprint:
    """Raises PackFault if nothing is installed in the scope, since every scenario would then hold for no reason."""
    footprint, step = trial_install(job)
    if not footprint.parts:
        message = "the install leaves nothing that a runtime loads. If it asks a question, answer it with `stdin`"
        if step.refused_calls:
            message = f"the install leaves nothing that a runtime loads. {step.cause}"
        raise step.fault(codes.INSTALLS_NOTHING, message)
    in_project = [part.file.scope == "project" for part in footprint.parts.values()]
    if job.installer.scope == "project" and not any(in_project):
        message = "it installs the pack into the home, and nothing into the project. Set `scope: global`"
        raise step.fault(codes.INSTALLS_NOTHING, f"{message}, or pass it {{target}} if it can install there")
    if job.installer.scope == "global" and all(in_project):
        message = "it installs the pack into the project, and nothing into the home. Set `scope: project`"
        raise step.fault(codes.INSTALLS_NOTHING, message)
    return footprint


def footprint_after(stage: Stage, step: Step) -> Footprint:
    """That of `step`, another fresh install. The same bytes load the same, but the same link may lead elsewhere."""
    footprint, trial = trial_install(stage.job)
    left = _left(step, stage.target.name)
    is_same = left == _left(trial, "project") and all(entry and entry.kind != "link" for entry in left.values())
    return footprint if is_same else survey(stage, stage.source)


def _left(step: Step, target: str) -> dict[str, Entry | None]:
    return {change.path.removeprefix(target): change.after for change in step.changes}


def survey(stage: Stage, source: Mirror) -> Footprint:
    """The footprint of the fresh install that has just been made from `source`."""
    installed = stage.read()
    parts = parts_of(installed)
    declared = {
        found.key: part for part in parts_of(stage.job.pack).values() if (found := counterpart(part.key, parts))
    }
    originals = _Originals(source)
    pieces: dict[str, Piece] = {}

    def add(file: PackFile, runtime: str, kind: str, name: str | None) -> None:
        place = stage.place_of(file)
        pieces.setdefault(place, Piece(runtime, kind, place, name or file.name))

    # A config that declares agents is still a shared file.
    for key, part in sorted(parts.items(), key=lambda item: not item[1].shared):
        add(part.file, key.runtime, key.kind, declared[key].file.name if key in declared else None)
    for key, part in parts.items():
        for file in part.beside:
            if original := originals.of(file.path):
                add(file, key.runtime, f"{key.kind} file", original)
    declared_names = {posixpath.basename(file.dest) for file in stage.job.pack.files}.difference(_SCAFFOLDING)
    for file in installed.files:
        if file.dest.endswith("AGENTS.md"):
            add(file, file.runtime, "instructions", None)
        elif file.path.name in declared_names and (original := originals.of(file.path)):
            add(file, file.runtime, "file", original)
    configs = [part.file for key, part in parts.items() if key.kind == "config"]
    settings = {stage.place_of(file): meaning(file.path, file.dest) for file in configs}
    return Footprint(parts, pieces, settings, installed.findings)


def bookkeeping(stage: Stage, step: Step) -> list[str]:
    """The files that `step`, a fresh install, made up by itself, such as a manifest."""
    pieces, originals = footprint_of(stage.job).pieces, _Originals(stage.source)
    added = [each.path for each in step.changes if each.after and each.after.kind == "file" and not each.before]
    others = (place for place in added if place not in pieces and "/.git/" not in place)
    return [place for place in others if not originals.of(stage.folder / place)]


def plain_copies(stage: Stage) -> list[str]:
    """The places at which a fresh install adds a file of the source as it is."""
    originals = _Originals(stage.source)
    places = []
    for change in trial_install(stage.job)[1].changes:
        if (
            change.before is None
            and change.after
            and change.after.value in originals.named(posixpath.basename(change.path))
        ):
            places.append(change.path)
    return places


class _Originals:
    """Finds the file of the source of which an installed file is a plain copy."""

    def __init__(self, source: Mirror) -> None:
        self._folder = source.folder
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._by_content: dict[str, dict[str, str]] = {}
        for name, original in source.plan.items():
            if original.kind == "file":
                self._by_name[name.rpartition("/")[2]].append(name)

    def of(self, path: Path) -> str | None:
        known = self.named(path.name)
        return known.get(_digest(path)) if known else None

    def named(self, file_name: str) -> dict[str, str]:
        """The source's files of that name, by their digest."""
        # Every skill of a pack has files of the same names, so they are told apart by digest and not pair by pair.
        if file_name not in self._by_content:
            names = (name for name in reversed(self._by_name.get(file_name, ())) if (self._folder / name).is_file())
            self._by_content[file_name] = {_digest(self._folder / name): name for name in names}
        return self._by_content[file_name]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
