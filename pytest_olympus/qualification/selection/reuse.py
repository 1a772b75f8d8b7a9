"""`--olympus-reuse`: a recorded pass counts again only if nothing that it depended on has changed."""

from __future__ import annotations

import os
import platform
import posixpath
import re
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

import msgspec

import pytest_olympus
from pytest_olympus.adapters import programs
from pytest_olympus.errors import InputError, OlympusError
from pytest_olympus.evidence import bundle
from pytest_olympus.evidence.fingerprint import Contents, content_of, digest_of
from pytest_olympus.evidence.record import Check, Inputs, Record
from pytest_olympus.evidence.source import walk
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.formats.globs import matcher
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.outlines import Outliner
from pytest_olympus.qualification.selection.inputs import SourceFiles
from pytest_olympus.qualification.subject import Subject
from pytest_olympus.sandbox.environment import base_environment
from pytest_olympus.sandbox.git import query
from pytest_olympus.sandbox.tools import check_tool, parse


class Keys:
    """Digests of what a result depends on. No key holds the commit: only content counts.

    Every key covers olympus.yaml, the suites' shared code, this plugin, the installed packages, every program on PATH
    and the platform. `depends` adds what `inputs` describes.
    """

    def __init__(self, subject: Subject, contents: Contents, *, asks_runtimes: bool) -> None:
        self._subject, self._setup, self._contents = subject, subject.setup, contents
        self._asks_runtimes = asks_runtimes
        self._values: dict[str, str] = {}
        self._sorted = SourceFiles(subject)
        self._common = digest_of(self._shared(), _machine())

    def inputs(self, depends: list[str]) -> Inputs:
        for name in depends:
            if name not in self._values:
                self._values[name] = digest_of(self._value(*name.partition(":")[::2]))
        return Inputs(depends, digest_of(self._common, [(name, self._values[name]) for name in depends]))

    def holds(self, inputs: Inputs | None) -> bool:
        return inputs is not None and self.inputs(inputs.depends) == inputs

    def _value(self, kind: str, name: str) -> object:
        if kind in ("source", "product", "roster", "pack", "declared"):
            is_built = self._subject.is_generated and self._subject.builds
            return self._of_the_source(kind, name), self._folder, is_built
        if kind == "file":
            return self._content(self._setup.source / name)
        if kind in ("test-data", "corpus"):
            return self._contents_of(self._sorted.corpus if kind == "corpus" else self._sorted.test_data)
        if kind == "glob":
            # A glob that matches nothing may be mistyped, and then the check reads some other file.
            return self._matches(posixpath.normpath(posixpath.join(self._folder, name))) or self._contents.digest
        if kind in ("ref", "refs"):
            return self._git("show-ref", "--head") if kind == "refs" else self._commit(name)
        if kind == "release-tags":
            return self._release_tags()
        return self._version(name)

    def _of_the_source(self, kind: str, name: str) -> object:
        if kind == "source":
            return self._contents.digest
        if kind == "product" or self._subject.is_generated:
            return self._without(self._sorted.not_product)
        pack = self._subject.pack
        if kind == "declared":
            return self._content(self._setup.source / name), pack.findings_by_file.get(name)
        if kind == "pack":
            return [(file.name, file.dest, self._content(file.path)) for file in pack.files], pack.findings
        outliners = self._sorted.outliners
        outlines = [(self._setup.relative(path), _outline(path, outliners[path])) for path in sorted(outliners)]
        return self._without({*self._sorted.not_product, *outliners}), outlines

    def _without(self, paths: set[Path]) -> object:
        left_out = set(map(self._contents.survey.name_of, paths))
        if not left_out:
            return self._contents.digest
        return sorted(item for item in self._contents.files.items() if item[0] not in left_out)

    def _content(self, path: Path) -> str:
        return self._contents.files.get(self._contents.survey.name_of(path)) or content_of(path)

    def _contents_of(self, paths: Iterable[Path]) -> object:
        return sorted((self._setup.relative(path), self._content(path)) for path in paths)

    def _version(self, requirement: str) -> object:
        """A launcher, such as a pyenv shim, stays the same when the program behind it is upgraded."""
        try:
            return check_tool(requirement) if self._asks_runtimes or parse(requirement)[0] not in programs() else None
        except OlympusError as error:
            return str(error)

    def _matches(self, glob: str) -> object:
        matches = matcher(glob)
        taken, known = self._contents.survey, self._contents.files
        found = {name: content for name, content in known.items() if matches(name)}
        # Declared, yet ignored by Git, as a build's output is.
        fixed = posixpath.dirname(re.split(r"[*?\[]", glob)[0]) if re.search(r"[*?\[]", glob) else glob
        is_narrow = fixed not in ("", ".", self._folder)
        for name in map(taken.name_of, walk(taken.top / fixed) if is_narrow or (fixed and not found) else ()):
            if name not in known and (matches(name) or os.path.isabs(glob)) and os.path.lexists(taken.top / name):
                found[name] = content_of(taken.top / name)
        return sorted(found.items())

    @cached_property
    def _folder(self) -> str:
        return self._contents.survey.name_of(self._setup.source)

    def _shared(self) -> object:
        setup, config = self._setup, self._setup.config
        paths = sorted(self._sorted.shared_code)
        if config.live:
            paths += [setup.base / name for name in listed(config.live.cases)]
        releases = [release for installer in listed(config.installer) for release in installer.earlier_releases]
        paths += [setup.base / release.path for release in releases if release.path]
        # A script that olympus.yaml names by its full path may lie outside the source.
        paths += [
            Path(text) for text in _strings(msgspec.to_builtins(config)) if os.path.isabs(text) and os.path.isfile(text)
        ]
        commits = [self._commit(release.ref) for release in releases if release.ref]
        return setup.digest, [_tree(path) for path in paths], commits

    def _release_tags(self) -> object:
        release = self._setup.config.release
        if release is None:
            return None
        from pytest_olympus.release.tags import release_tags

        try:
            return release_tags(self._setup.source, release)
        except OlympusError as error:
            return str(error)

    def _commit(self, ref: str) -> str | None:
        return self._git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def _git(self, *args: str) -> str | None:
        try:
            return query(self._setup.source, *args)
        except OlympusError:
            return None


class Recorded:
    """The passes of earlier bundles that still hold. The newest result under a key decides, so a failure vetoes."""

    def __init__(self, folders: Iterable[Path]) -> None:
        records = [(record, folder) for folder in folders if (record := _loaded(folder))]
        # Verifying reads every artifact, so it waits until a bundle has something to give.
        self._is_intact = cache(_is_intact)
        self._records = sorted(records, key=lambda pair: pair[0].started or "", reverse=True)

    def set_aside(self, folder: Path, copy: Path) -> None:
        """Keep a copy of a bundle that this run is about to write over."""
        for index, (record, place) in enumerate(self._records):
            if place == folder:
                self._records[index] = (
                    record,
                    shutil.copytree(folder, copy, symlinks=True, ignore=lambda *_: [bundle.LOCK]),
                )
                return

    def passes(self, keys: Keys) -> dict[str, tuple[Check, Record, Path]]:
        newest: dict[str, tuple[Check, Record, Path]] = {}
        for record, folder in self._records:
            for check in record.checks:
                if check.id not in newest and keys.holds(check.inputs) and self._is_intact(folder):
                    newest[check.id] = (check, record, folder)
        return {name: found for name, found in newest.items() if found[0].held}

    def whole_run(self, profile: str | None, keys: Keys) -> Record | None:
        """An earlier run that owed exactly the checks that this one would collect."""
        runs = (run for run in self._records if run[0].scope.complete and run[0].scope.profile == profile)
        return next((record for record, folder in runs if keys.holds(record.inputs) and self._is_intact(folder)), None)


def _loaded(folder: Path) -> Record | None:
    with suppress(InputError):
        return bundle.load(folder)
    return None


def _is_intact(folder: Path) -> bool:
    with suppress(InputError, OSError):
        return not bundle.verify(folder)
    return False


def _outline(path: Path, outliner: Outliner) -> object:
    try:
        return outliner(read_bytes(path))
    except InputError:
        return content_of(path)


def _machine() -> object:
    """Asking every program for its version is out of the question, so size and times stand for it."""
    programs = [_listing(folder) for folder in dict.fromkeys(map(os.path.realpath, os.get_exec_path()))]
    packages = [
        sorted(name for name in os.listdir(folder) if name.endswith("-info"))
        for folder in sys.path
        if os.path.isdir(folder)
    ]
    plugin = _tree(Path(pytest_olympus.__file__).parent)
    settings = {name: value for name, value in base_environment().items() if name != "PATH"}
    return [*filter(None, programs)], [*filter(None, packages)], plugin, settings, sys.version, platform.uname()[2:5]


def _listing(folder: str) -> list[tuple[str, int, int, int]]:
    found = []
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                status = entry.stat()
                if stat.S_ISREG(status.st_mode) and (status.st_mode & 0o111 or os.name == "nt"):
                    found.append((entry.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return sorted(found)


def _tree(top: Path) -> list[tuple[str, str]]:
    start = len(str(top))
    return sorted((str(path)[start:], content_of(path)) for path in walk(top))


def _strings(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for value in data.values() if isinstance(data, dict) else data:
            yield from _strings(value)
